"""Opening a table for single positions, and solving those that it lacks."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from heapbase.engine.solving.tables import TablePlan
from heapbase.teaching.explaining.words import Narrator
from heapbase_builder.progress import Progress
from heapbase_builder.rules.expressions import TRUE, Const, Op
from heapbase_builder.rules.game import Position
from heapbase_builder.rules.task import Part, Start, Task
from heapbase_builder.store.manifest import Manifest
from heapbase_builder.store.store import Draft, Store
from heapbase_queries.relations import Relations
from heapbase_queries.session import Session
from heapbase_queries.steps import RulesSql
from heapbase_queries.strategies import Tablebase

_FIRST_MOVES = Op("win", (Const(0), Const(4)))


class TaskTable(Tablebase):
    """A table, with the words in which its task is told."""

    def __init__(self, session: Session, rules: RulesSql, task: Task) -> None:
        super().__init__(session, rules)
        self.narrator = Narrator(task)


@contextmanager
def stored(store: Store, name: str, task: Task) -> Iterator[TaskTable]:
    """The stored table of a task's game."""
    manifest = store.manifest(name)
    files = manifest.files_of("positions")
    store.check(manifest, files)
    relations = Relations(manifest, store.folder(manifest), task)
    with Session() as session:
        session.define(relations, files, derived=False)
        yield TaskTable(session, relations.rules(task), task)


@contextmanager
def solved_from(task: Task, start: Start, progress: Progress) -> Iterator[TaskTable]:
    """A table for other starts than the task's. It is as wide as is quickly built, and is not kept."""
    task = replace(task, questions={"": (Part(start, _FIRST_MOVES, None, (), (), (), False),)})
    with TemporaryDirectory(prefix="heapbase-", ignore_cleanup_errors=True) as folder, Session() as session:
        tables = TablePlan(task, [start], session, progress)
        manifest = next(tables.fill(Draft(Path(folder)), Manifest(name="extra", kind="task")))
        relations = Relations(manifest, Path(folder), task)
        session.define(relations, manifest.files, derived=False)
        yield TaskTable(session, relations.rules(task), task)


@contextmanager
def covering(table: TaskTable, task: Task, position: Position, progress: Progress) -> Iterator[TaskTable]:
    """The table itself if it settles the position; otherwise one built from there, if that knows more."""
    known = table.value(position)
    if known.is_settled:
        yield table
        return
    with solved_from(task, Start((), tuple(map(Const, position)), TRUE), progress) as wider:
        found = wider.value(position)
        merits = [(one.is_settled, one.outcome != "unknown", one.min_plies or 0) for one in (known, found)]
        yield table if merits[0] > merits[1] else wider
