"""The one way to look positions up: a Tablebase, over a stored table, rows in memory or a table built in passing."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from heapbase.engine.solving.tables import TablePlan
from heapbase_builder.progress import Progress
from heapbase_builder.rules.expressions import TRUE, Const, Op
from heapbase_builder.rules.game import Game, Position
from heapbase_builder.rules.task import Part, Start, Task
from heapbase_builder.solvers.rows import Rows
from heapbase_builder.store.manifest import Manifest
from heapbase_builder.store.positions import arrow_table
from heapbase_builder.store.store import Draft, Store
from heapbase_queries.family_sql import positions_in_memory
from heapbase_queries.relations import Relations
from heapbase_queries.resources import ROWS_FOR_ONE_THREAD
from heapbase_queries.runs import samples_detail
from heapbase_queries.session import Session
from heapbase_queries.spare_sessions import borrowed_session
from heapbase_queries.steps import RulesSql
from heapbase_queries.strategies import Tablebase

_FIRST_MOVES = Op("win", (Const(0), Const(4)))


@contextmanager
def stored(store: Store, name: str, task: Task) -> Iterator[Tablebase]:
    """The stored table of a task's game."""
    manifest = store.manifest(name)
    store.check(manifest, manifest.files_of("positions"))
    with borrowed_session(manifest.name) if manifest.rows <= ROWS_FOR_ONE_THREAD else Session() as session:
        yield _opened(session, manifest, store.folder(manifest), task)


@contextmanager
def held(game: Game, rows: Rows) -> Iterator[Tablebase]:
    """Solved rows as a table, for as long as they are in memory."""
    with Session() as session:
        session.connection.register("hb_rows", arrow_table(rows, bounds=True))
        nimbers = [] if rows.grundy is None else ["grundy"]
        yield Tablebase(session, RulesSql(game, {}, positions_in_memory([*game.names, *nimbers], "hb_rows")))


def passing_tables(
    task: Task, start: Start, progress: Progress, samples: Sequence[range] = ()
) -> Generator[Tablebase, None, None]:
    """Ever wider tables for other starts than the task's, or for `samples` of them. Each lasts until the next."""
    task = replace(task, questions={"": (Part(start, _FIRST_MOVES, None, (), (), (), descending=False),)})
    wanted = Manifest(name="extra", kind="task", details=samples_detail(samples))
    with TemporaryDirectory(prefix="heapbase-", ignore_cleanup_errors=True) as folder, Session() as session:
        for manifest in TablePlan(task, [start], session, progress, samples).fill(Draft(Path(folder)), wanted):
            yield _opened(session, manifest, Path(folder), task)


def _opened(session: Session, manifest: Manifest, folder: Path, task: Task) -> Tablebase:
    relations = Relations(manifest, folder, task)
    session.define(relations, manifest.files_of("positions"), derived=False)
    return Tablebase(session, relations.rules(task))


@contextmanager
def solved_from(task: Task, start: Start, progress: Progress) -> Iterator[Tablebase]:
    """A table for other starts than the task's. It is as wide as is quickly built, and is not kept."""
    with closing(passing_tables(task, start, progress)) as tables:
        yield next(tables)


@contextmanager
def covering(table: Tablebase, task: Task, position: Position, progress: Progress) -> Iterator[Tablebase]:
    """The table itself if it settles the position; otherwise one built from there, if that knows more."""
    known = table.value(position)
    if known.is_settled:
        yield table
        return
    with solved_from(task, Start((), tuple(map(Const, position)), TRUE), progress) as wider:
        found = wider.value(position)
        merits = [(one.is_settled, one.outcome != "unknown", one.min_plies or 0) for one in (known, found)]
        yield table if merits[0] > merits[1] else wider
