"""Which name a solved task's table gets. Solving never replaces another game's table, nor one that the user built."""

import hashlib

import msgspec

from heapbase_builder.errors import InputError
from heapbase_builder.rules.task import Task
from heapbase_builder.store.manifest import Manifest
from heapbase_builder.store.names import check_name
from heapbase_builder.store.store import Store


class NameTakenError(InputError):
    def __init__(self, name: str, holder: str) -> None:
        super().__init__(f"table '{name}' holds {holder}; choose another --name, or run `heapbase drop {name}`")


def candidate_names(task: Task, name: str | None, suggested: str | None) -> list[str]:
    if name is not None:
        return [check_name(name)]
    digest = hashlib.sha256(msgspec.json.encode(task.spec)).hexdigest()
    own = [f"{suggested or 'task'}_{digest[:length]}" for length in (6, 10, 14)]
    return [suggested, *own] if suggested else own


def own_table(store: Store, name: str, task: Task) -> Manifest | None:
    """The table of this game that has the name, or None if the name is free. Raises NameTakenError or StoreError."""
    if name not in store:
        return None
    stored = store.manifest(name)
    if stored.kind not in ("game", "task") or stored.rules_key != task.game.key:
        raise NameTakenError(name, "another game")
    return stored
