"""The Grundy values of one heap, in a game whose heaps split."""

from array import array
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from heapbase_builder.classics.octal import Period, SplittingGame
from heapbase_builder.classics.sequence import grundy_values
from heapbase_builder.classics.tables import FILE_ROWS, FileColumns, first_difference, store_table
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.store.manifest import Manifest
from heapbase_builder.store.store import Store

if TYPE_CHECKING:
    from heapbase_queries.relations import Relations
    from heapbase_queries.session import Session

# So many of the first heaps, and so many spread over the rest, are checked against the definition.
_FIRST_HEAPS, _SPREAD_HEAPS = 1_000, 20


def store_values(store: Store, name: str, game: SplittingGame, values: "array[int]", period: Period | None) -> Manifest:
    """Store a game's Grundy values, and their period if one was found, as a table."""
    details = {
        "game": "Grundy's game" if game.unequal else f"octal {game.code}",
        "code": game.code,
        "unequal": game.unequal,
        "preperiod": period and period.start,
        "period": period and period.length,
    }
    ranges = {"heap": (0, len(values) - 1)}
    manifest = Manifest(name=name, kind="grundy", ranges=ranges, grundy=True, solver="sparse-space", details=details)
    return store_table(store, manifest, _files(values))


def _files(values: "array[int]") -> Iterator[FileColumns]:
    for start in range(0, len(values), FILE_ROWS):
        stretch = np.asarray(values[start : start + FILE_ROWS])
        yield {"heap": np.arange(start, start + len(stretch)), "grundy": stretch}


def _game(manifest: Manifest) -> SplittingGame:
    return SplittingGame(SplittingGame.from_code(manifest.details["code"]).digits, unequal=manifest.details["unequal"])


def rebuild(store: Store, manifest: Manifest, progress: Progress) -> Manifest:
    game = _game(manifest)
    return store_values(store, manifest.name, game, *grundy_values(game, manifest.ranges["heap"][1], progress))


def first_fault(session: "Session", relations: "Relations", progress: Progress) -> str | None:
    """All rows are compared with values computed anew, and some with the mex over all their moves."""
    game, last = _game(relations.manifest), relations.manifest.ranges["heap"][1]
    values, _ = grundy_values(game, last, progress)
    for heap in [*range(min(last, _FIRST_HEAPS)), *range(last, _FIRST_HEAPS - 1, -(last // _SPREAD_HEAPS + 1))]:
        progress(Message("store.checking"), heap, last)
        if values[heap] != game.value_by_definition(values, heap):
            return Message("store.wrong_nimber", heap=heap)
    return first_difference(relations.manifest, relations.folder, _files(values))
