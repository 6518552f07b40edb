"""Which name a solved task's table gets. Solving never replaces another game's table, nor one that the user built."""

import hashlib
from contextlib import suppress
from typing import Any

import msgspec
from msgspec.structs import replace

from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.rules.expressions import Op, walk
from heapbase_builder.rules.game import Game
from heapbase_builder.rules.spec import TaskSpec
from heapbase_builder.rules.task import Task, compile_task
from heapbase_builder.store.manifest import Manifest
from heapbase_builder.store.names import check_name
from heapbase_builder.store.store import Store

# In a manifest's details: the task that `build` was given.
BUILT_FROM = "built_from"


class NameTakenError(InputError):
    """The name belongs to a table that solving may not replace. `holder` says what it holds."""

    def __init__(self, name: str, holder: Message) -> None:
        super().__init__(Message("solve.name_taken", name=name, holder=holder))


def candidate_names(task: Task, name: str | None, suggested: str | None) -> list[str]:
    """The names to try, in order."""
    if name is not None:
        return [check_name(name)]
    digest = hashlib.sha256(msgspec.json.encode(task.spec)).hexdigest()
    own = [f"{suggested or 'task'}_{digest[:length]}" for length in (6, 10, 14)]
    return [suggested, *own] if suggested else own


def as_detail(spec: TaskSpec) -> Any:
    """A task as a manifest's details hold it."""
    return msgspec.json.decode(msgspec.json.encode(spec))


def is_built(stored: Manifest) -> bool:
    """Whether the user made it with `build`. Its positions and its game are then never changed by `solve`."""
    return stored.kind == "game" or BUILT_FROM in stored.details


def holds_game(stored: Manifest, task: Task) -> bool:
    """Whether the table's own rules mean the same as the task's. An equal key alone does not prove that."""
    if stored.kind not in ("game", "task") or stored.rules is None:
        return False
    if stored.rules == task.spec:
        return True
    with suppress(InputError):
        return compile_task(stored.rules).game.means_the_same(task.game)
    return False


def own_table(store: Store, name: str, task: Task) -> Manifest | None:
    """The table of this game that has the name, or None if the name is free. Raises NameTakenError or StoreError."""
    if name not in store:
        return None
    stored = store.manifest(name)
    if not holds_game(stored, task):
        raise NameTakenError(name, Message("solve.another_game"))
    return stored


def with_questions(built: Manifest, task: Task) -> TaskSpec:
    """The game of a built table, as it was written, with the task's starts and questions."""
    assert built.rules is not None
    spec = replace(task.spec, game=built.rules.game, parameters=built.rules.parameters | task.spec.parameters)
    with suppress(InputError):
        joined = compile_task(spec)
        if joined.questions == task.questions and _answers_alike(joined.game, task):
            return spec
    raise NameTakenError(built.name, Message("solve.written_otherwise"))


def _answers_alike(game: Game, task: Task) -> bool:
    """The labels and order of the moves count only where a question names a move."""
    nodes = (node for part in task.parts() for expr in part.expressions() for node in walk(expr))
    has_labels = any(isinstance(node, Op) and node.labels for node in nodes)
    if has_labels or any(part.first_move is not None for part in task.parts()):
        return game == task.game
    return game.means_the_same(task.game)
