"""Which rows of a table may not follow from their successors. Only a few files are in memory at a time."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from pathlib import Path

import numpy as np

from heapbase_builder.rules.expressions import op
from heapbase_builder.rules.game import AMOUNT, Game, Move, Position
from heapbase_builder.rules.intervals import Box, is_inside
from heapbase_builder.rules.reach import cap_overflows, merge, trim, with_amounts
from heapbase_builder.solvers.rows import Rows
from heapbase_builder.store.manifest import DataFile, Manifest
from heapbase_builder.store.positions import read_positions
from heapbase_queries.screening.formulas import ArrayScope, Numbers, both, count_where
from heapbase_queries.screening.merits import (
    AT_LEAST,
    EXACT,
    PLY,
    UNDECIDED,
    FileIndex,
    MeritScale,
    UnscreenableError,
    box_of,
)

# More rows' arrays leave the processor's cache, and with fewer the threads keep waiting for the GIL.
_ROWS_AT_ONCE = 1 << 18
_GREATEST_NIMBER = 61


def overlap(first: Mapping[str, tuple[float, float]], second: Mapping[str, tuple[float, float]]) -> bool:
    """Whether two boxes have a position in common."""
    return all(low <= second[name][1] and second[name][0] <= high for name, (low, high) in first.items())


class Screen:
    """Takes a table's files in order, and then says whether any position lacks a row."""

    def __init__(self, game: Game, manifest: Manifest, folder: Path, threads: Executor) -> None:
        self._game = cap_overflows(game, game.domain | manifest.ranges)
        self._manifest, self._folder, self._threads = manifest, folder, threads
        # Only on one very long line is play likely to outlast 32 bits.
        kind = np.int64 if len(game.fields) == 1 and manifest.rows > 2**28 else np.int32
        self._scale = MeritScale(kind, manifest.all_known)
        self._indexes: dict[str, FileIndex] = {}
        self._last: Position = ()
        self._sound_rows = 0

    def suspects(self, file: DataFile, near: Sequence[DataFile]) -> Box | None:
        """A box around the file's rows that may be wrong, if it has any. `near` has it and their successors."""
        self._indexes = {other.name: self._indexes[other.name] for other in near if other.name in self._indexes}
        lacking = [other for other in near if other.name not in self._indexes]
        try:
            self._indexes.update(
                zip([other.name for other in lacking], self._threads.map(self._index, lacking), strict=True)
            )
            boxes = [box for box in self._threads.map(self._suspects_among, self._batches(file)) if box]
        except UnscreenableError:
            return self._game.domain
        self._sound_rows += 0 if boxes else file.rows
        return merge(boxes) if boxes else None

    def is_complete(self) -> bool:
        """Whether the rows are surely one for each unfinished position: ascending, in the ranges, and as many."""
        box = trim(self._game, dict(self._manifest.ranges))
        inside = all(is_inside(dict(file.ranges), box) for file in self._manifest.files_of("positions"))
        passed = self._sound_rows == self._manifest.rows_of("positions")
        return inside and passed and self._sound_rows == count_where(op("not", self._game.end), box)

    def _index(self, file: DataFile) -> FileIndex:
        groups = read_positions(self._folder / file.name, self._game.names)
        return FileIndex(file, groups, self._scale, self._manifest.grundy)

    def _batches(self, file: DataFile) -> Iterator[Rows]:
        for rows in read_positions(self._folder / file.name, self._game.names):
            first, last = (tuple(int(column[end]) for column in rows.fields.values()) for end in (0, -1))
            if first <= self._last:
                raise UnscreenableError
            self._last = last
            yield from (rows[start : start + _ROWS_AT_ONCE] for start in range(0, len(rows), _ROWS_AT_ONCE))

    def _suspects_among(self, rows: Rows) -> Box | None:
        wrong = _BatchCheck(self._game, rows, self._scale, list(self._indexes.values())).wrong()
        return box_of(rows[wrong]) if wrong.any() else None


class _BatchCheck:
    """Works out from the moves what some rows should say."""

    def __init__(self, game: Game, rows: Rows, scale: MeritScale, indexes: Sequence[FileIndex]) -> None:
        self._game, self._rows, self._scale, self._indexes = game, rows, scale, indexes
        self._box = box_of(rows)
        self._no_move = scale.top + PLY
        self._won = scale.top - PLY if game.losing_move_counts else scale.top
        # Over the moves from each row: the least merit, whether one is a loss, whether one is inexact, the nimbers.
        self._least = np.full(len(rows), self._no_move)
        self._reaches_loss, self._reaches_inexact, self._doubtful = np.zeros((3, len(rows)), np.bool_)
        self._nimbers_seen = np.zeros(0 if rows.grundy is None else len(rows), np.int64)

    def wrong(self) -> Numbers:
        here = ArrayScope(self._rows.fields, self._box)
        for move in self._game.moves:
            for scope, wanted in self._each_amount(move, here):
                self._take_in(move, scope, wanted)
        wrong = self._expected(here) != self._scale.of(self._rows)
        if (nimbers := self._rows.grundy) is not None:
            own = np.int64(1) << nimbers.clip(0, _GREATEST_NIMBER)
            wrong |= (nimbers < 0) | (nimbers >= _GREATEST_NIMBER) | (self._nimbers_seen & (2 * own - 1) != own - 1)
        return ~both(~wrong, ~here.holds(self._game.end), ~here.doubtful, ~self._doubtful)

    def _each_amount(self, move: Move, here: ArrayScope) -> Iterator[tuple[ArrayScope, Numbers]]:
        if not move.amounts:
            yield ArrayScope(here.columns, self._box), np.True_
            return
        low, high = (here.number(end).astype(np.int64) for end in move.amounts)
        box = with_amounts(move, self._box)
        for offset in range(int((high - low).max()) + 1):
            yield ArrayScope({**here.columns, AMOUNT: low + offset}, box), low + offset <= high

    def _take_in(self, move: Move, here: ArrayScope, wanted: Numbers) -> None:
        game = self._game
        tried = both(wanted, here.holds(move.when, wanted))
        if tried.any():
            fields = {name: here.number(move.result(name), tried) for name in game.names}
            box = {name: here.bounds(move.result(name)) for name in game.names}
            step = ArrayScope(
                {**here.columns, **{f"to_{name}": fields[name] for name in fields}},
                {**here.bounds.box, **{f"to_{name}": box[name] for name in box}},
            )
            self._take_in_results(ArrayScope(fields, box), both(tried, step.holds(move.allowed, tried)))
            self._note_doubts(step)
        self._note_doubts(here)

    def _take_in_results(self, there: ArrayScope, made: Numbers) -> None:
        scale, count = self._scale, len(self._rows)
        ends = both(made, there.holds(self._game.end, made))
        merits, nimbers = np.full(count, scale.absent), np.zeros(len(self._nimbers_seen), np.int32)
        if ends.any():
            np.copyto(
                merits, np.where(there.holds(self._game.last_mover_wins, ends), -scale.top, self._won), where=ends
            )
        if (goes_on := both(made, ~ends)).any():
            box = dict(there.bounds.box)
            for index in self._indexes:
                if overlap(index.box, box):
                    index.look_up(there.columns, box, goes_on, merits, nimbers)
        if not made.all():
            np.copyto(merits, self._no_move, where=~made)
        np.minimum(self._least, merits, out=self._least)
        if not scale.all_known:
            sureness = merits & (PLY - 1)
            self._reaches_loss |= (merits < 0) & (sureness != UNDECIDED)
            self._reaches_inexact |= sureness != EXACT
        if len(nimbers):
            self._nimbers_seen |= np.where(made, np.int64(1) << nimbers.clip(0, _GREATEST_NIMBER), 0)
        self._note_doubts(there)

    def _note_doubts(self, scope: ArrayScope) -> None:
        if scope.doubtful.any():
            self._doubtful |= scope.doubtful

    def _expected(self, here: ArrayScope) -> Numbers:
        """The merit that each row should have: the other sign than its best move's, and one ply further."""
        least = self._least
        if self._scale.all_known:
            # If the best move leads out of the table, its low bits stay, and no stored merit has them.
            expected = PLY * np.sign(least) - least
        else:
            sureness = least & (PLY - 1)
            whole = least - sureness
            is_exact = np.where(least < 0, sureness == EXACT, ~self._reaches_inexact)
            decided = PLY * np.sign(least) - whole + np.where(is_exact | (least == 0), EXACT, AT_LEAST)
            expected = np.where((least < 0) & ~self._reaches_loss, whole + PLY + UNDECIDED, decided)
        if (stuck := least == self._no_move).any():
            loses = here.holds(self._game.stuck_loses, stuck)
            np.copyto(expected, np.where(loses, -self._scale.top, self._won), where=stuck)
        return expected
