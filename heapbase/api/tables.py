"""`tables`: what the store holds, and what the catalogue offers."""

import os
from typing import TYPE_CHECKING, Any

from heapbase.engine.querying.ready import ready_spec, ready_tables
from heapbase.results import table_of
from heapbase_builder.errors import InputError, StoreError
from heapbase_builder.rules.spec import TaskSpec
from heapbase_builder.store.manifest import Manifest
from heapbase_builder.store.store import Store

if TYPE_CHECKING:
    import polars

_STORED_COLUMNS = {
    "name": str,
    "kind": str,
    "rows": int,
    "size": int,
    "ranges": str,
    "reachable_only": bool,
    "game": str,
    "content_hash": str,
    "folder": str,
    "problem": str,
}
_CATALOGUE_KINDS = {"families": "family", "games": "game", "tasks": "task"}


def tables(*, catalogue: bool = False, store: str | os.PathLike[str] | None = None) -> "polars.DataFrame":
    """A row for each stored table. One whose manifest cannot be read has only a `name` and a `problem`.

    With `catalogue`, a row for each table that a query can name without building it first.

    >>> tables(catalogue=True).filter(name="demo_2025").select("kind", "game").row(0)
    ('task', '-2 -5 //3; s <= 19')
    """
    import polars

    if catalogue:
        return polars.DataFrame(list_catalogue(Store(store)))
    return polars.DataFrame(list_tables(Store(store)), schema=_STORED_COLUMNS)


def list_tables(store: Store) -> list[dict[str, Any]]:
    rows = []
    for name in store.names():
        row = dict.fromkeys(_STORED_COLUMNS) | {"name": name}
        try:
            rows.append(row | _facts(store, store.manifest(name)))
        except StoreError as error:
            rows.append(row | {"problem": error.args[0]})
        except InputError:  # dropped meanwhile, or a folder that is not ours
            continue
    return rows


def list_catalogue(store: Store) -> list[dict[str, Any]]:
    """A row for each ready table. `stored` says that the store has a table of that name, which a query then reads."""
    rows = []
    for folder, kind in _CATALOGUE_KINDS.items():
        for name in sorted(ready_tables(folder)):
            spec = ready_spec(name)
            rows.append({"name": name, "kind": kind, "stored": name in store, "title": spec.title, "game": _game(spec)})
    return rows


def _facts(store: Store, manifest: Manifest) -> dict[str, Any]:
    table = table_of(store, manifest)
    return {key: value for key, value in vars(table).items() if key in _STORED_COLUMNS} | {
        "ranges": " ".join(f"{field}={low}..{high}" for field, (low, high) in table.ranges.items()),
        "game": _game(manifest.rules) if manifest.rules else manifest.details.get("game"),
        "folder": str(table.folder),
    }


def _game(spec: TaskSpec) -> str:
    """The moves and the end, as they are written."""
    moves = " ".join(move if isinstance(move, str) else move.label or move.do for move in spec.game.moves)
    return f"{moves}; {spec.game.end}" if spec.game.end else moves
