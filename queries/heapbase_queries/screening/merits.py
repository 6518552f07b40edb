"""Stored values as single numbers, and how to find that of a position.

A position's merit is how good it is for the player to move there. The quickest loss has the least; then come slower
losses and unknowns, draws at 0, and wins from the slowest to the quickest. Its two lowest bits say how sure it is.
"""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from heapbase_builder.rules.intervals import Box, cells
from heapbase_builder.solvers.outcomes import DRAW, UNKNOWN, WIN
from heapbase_builder.solvers.rows import Rows
from heapbase_builder.store.manifest import DataFile
from heapbase_queries.screening.formulas import Numbers, both

PLY = 4
EXACT, AT_LEAST, UNDECIDED = range(3)
_MOST_CELLS_A_ROW = 8


class UnscreenableError(Exception):
    """Something about these rows is beyond the arrays, so SQL must check them all."""


class MeritScale:
    """Merits of one integer type. In a table that is `all_known`, no stored merit is in doubt."""

    def __init__(self, kind: Any, all_known: bool) -> None:
        self.all_known = all_known
        self.kind, self.top = kind, kind(np.iinfo(kind).max + 1 - 2 * PLY)
        # A position that has no row is unknown, and may be over at once.
        self.absent = kind(UNDECIDED - self.top)

    def of(self, rows: Rows) -> Numbers:
        """The merit of each row. Raises UnscreenableError unless the merits tell all that the rows say."""
        has_value, plies = rows.outcome != DRAW, rows.min_plies
        if plies.max() >= self.top // PLY - 2 or ((plies >= 0) != has_value).any():
            raise UnscreenableError
        merits = self.top - PLY * plies.astype(self.kind, copy=False)
        merits *= 2 * (rows.outcome == WIN).view(np.int8) - 1  # a sign; np.where takes several times as long
        if rows.exact is None and rows.outcome.max() < DRAW:
            return merits
        if rows.exact is None or (rows.exact & (rows.outcome >= DRAW)).any():
            raise UnscreenableError
        merits[~has_value] = 0
        merits[~rows.exact & has_value] += AT_LEAST
        merits[rows.outcome == UNKNOWN] += UNDECIDED - AT_LEAST
        return merits


class FileIndex:
    """The merits and Grundy values of one file's positions: an array over its box, or if sparse a sorted list."""

    def __init__(self, file: DataFile, groups: Iterable[Rows], scale: MeritScale, grundy: bool) -> None:
        self.box, self._absent = file.ranges, scale.absent
        count = int(cells(dict(self.box)))
        if count >= 2**63:
            raise UnscreenableError
        is_dense = count <= _MOST_CELLS_A_ROW * file.rows
        size, self._kind = count if is_dense else file.rows, np.int32 if count < 2**31 else np.int64
        self._ranks = None if is_dense else np.zeros(size, self._kind)
        self._merits, self._nimbers = np.full(size, scale.absent), np.zeros(size if grundy else 0, np.int32)
        done, previous = 0, -1
        for rows in groups:
            ranks = self._rank(rows.fields)
            ascends = ranks[0] > previous and (ranks[1:] > ranks[:-1]).all()
            if not (ascends and self._inside(rows.fields, box_of(rows)).all()) or done + len(rows) > file.rows:
                raise UnscreenableError
            # numpy scatters twice as fast by places of its own type.
            places = ranks.astype(np.intp) if is_dense else slice(done, done + len(rows))
            self._merits[places] = scale.of(rows)
            if grundy and rows.grundy is not None:
                self._nimbers[places] = rows.grundy
            if self._ranks is not None:
                self._ranks[places] = ranks
            done, previous = done + len(rows), ranks[-1]
        if done != file.rows:
            raise UnscreenableError

    def _rank(self, fields: Mapping[str, Numbers]) -> Numbers:
        """The number of each position within the box; any number for one outside it."""
        rank = None
        for name, (low, high) in self.box.items():
            origin = np.int32(low) if abs(low) < 2**30 and abs(high) < 2**30 else np.int64(low)
            offset = (fields[name] - origin).astype(self._kind, copy=False)
            rank = offset if rank is None else rank * (high - low + 1) + offset
        return rank

    def _inside(self, fields: Mapping[str, Numbers], box: Box) -> Numbers:
        above = (fields[name] >= low for name, (low, _) in self.box.items() if box[name][0] < low)
        below = (fields[name] <= high for name, (_, high) in self.box.items() if box[name][1] > high)
        return both(*above, *below)

    def look_up(
        self, fields: Mapping[str, Numbers], box: Box, wanted: Numbers, merits: Numbers, nimbers: Numbers
    ) -> None:
        """Fill in the values of the `wanted` positions that are in this file. All of those lie in `box`."""
        found = both(wanted, self._inside(fields, box))
        if not found.any():
            return
        places = self._rank(fields)
        if self._ranks is not None:
            ranks, places = places, self._ranks.searchsorted(places)
            found = both(found, self._ranks.take(places, mode="clip") == ranks)
        own = self._merits.take(places, mode="clip")
        found = both(found, own != self._absent)
        np.copyto(merits, own, where=found)
        if len(self._nimbers):
            np.copyto(nimbers, self._nimbers.take(places, mode="clip"), where=found)


def box_of(rows: Rows) -> Box:
    return {name: (int(column.min()), int(column.max())) for name, column in rows.fields.items()}
