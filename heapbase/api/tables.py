import os
from typing import TYPE_CHECKING, Any

from heapbase.results import table_of
from heapbase_builder.errors import InputError, StoreError
from heapbase_builder.store.store import Store

if TYPE_CHECKING:
    import polars

COLUMNS = {
    **{"name": str, "kind": str, "rows": int, "size": int, "ranges": str, "reachable_only": bool, "game": str},
    **{"content_hash": str, "folder": str, "problem": str},
}


def tables(*, store: str | os.PathLike[str] | None = None) -> "polars.DataFrame":
    """A row for each stored table. One whose manifest cannot be read has only a `name` and a `problem`."""
    import polars

    return polars.DataFrame(list_tables(Store(store)), schema=COLUMNS)


def list_tables(store: Store) -> list[dict[str, Any]]:
    rows = []
    for name in store.names():
        row: dict[str, Any] = dict.fromkeys(COLUMNS) | {"name": name}
        try:
            manifest = store.manifest(name)
        except StoreError as error:
            rows.append(row | {"problem": str(error)})
        except InputError:  # dropped meanwhile, or a folder that is not ours
            continue
        else:
            table = table_of(store, manifest)
            row |= {key: value for key, value in vars(table).items() if key in COLUMNS}
            row |= {"ranges": " ".join(f"{field}={low}..{high}" for field, (low, high) in table.ranges.items())}
            row["game"] = manifest.details.get("game")
            if manifest.rules:
                game = manifest.rules.game
                moves = " ".join(move if isinstance(move, str) else move.label or move.do for move in game.moves)
                row["game"] = moves + (f"; {game.end}" if game.end else "")
            rows.append(row | {"folder": str(table.folder)})
    return rows
