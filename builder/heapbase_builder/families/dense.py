"""The ordered pass over many games, each in a box of its own. A game that does not suit it is set aside.

A game's fields are its parameters, its *leading* fields, and the last one. The positions that differ in the last field
alone are a *line*; each line is stored without its finished ends. solvers/scoring.py says what a score is.
"""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from heapbase_builder.families.formulas import Mask, run_starts
from heapbase_builder.families.starts import Boxes, volumes
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.rules.game import Game, Move
from heapbase_builder.rules.intervals import Box
from heapbase_builder.solvers.codegen import Scope, playable_moves, prepare
from heapbase_builder.solvers.jit import JitValue, Kernel, Label
from heapbase_builder.solvers.rows import Integers, Rows, narrowest
from heapbase_builder.solvers.scoring import Scoring, scored_rows
from heapbase_builder.solvers.slices import slices
from heapbase_builder.solvers.stretches import Stretches, fields_along

SCORE_BITS = 32
# What a kernel needs to find a position's score.
LOOKUP_ARGUMENTS = {
    "lines": "i64",
    "origin": "i64*",
    "strides": "i64*",
    "offsets": "i64*",
    "bases": "i64*",
    "scores": "i32*",
}
_CELLS_IN_A_SLICE = 2**24


def leading_fields(game: Game) -> list[str]:
    """The fields that choose a line within one game: all but the parameters and the last."""
    return game.names[len(game.named("parameter")) : -1]


def emit_line(kernel: Kernel, game: Game, number: JitValue, position: Mapping[str, JitValue]) -> JitValue:
    """The index, among the lines of all games, of the line on which a position of game `number` lies."""
    line = number * kernel.number("lines")
    for place, name in enumerate(leading_fields(game)):
        line += (position[name] - kernel.array("origin")[place]) * kernel.array("strides")[place]
    return line


def emit_cell(kernel: Kernel, game: Game, number: JitValue, position: Mapping[str, JitValue]) -> JitValue:
    """The index in `scores` of an unfinished position of game `number`."""
    base = kernel.array("bases")[emit_line(kernel, game, number, position)]
    return kernel.array("offsets")[number] + base + position[game.names[-1]]


@dataclass(frozen=True)
class Scores:
    """The solved games of one pass. Game `g` has the cells `offsets[g]` up to `offsets[g + 1]`, none unless `solved`.

    A position is on the line `sum((field - origin) * stride)` over the leading fields, which has `lengths[g, line]`
    cells. Its cell within the game is `bases[g, line] + last`. It is `unlucky` if a move lets the rival win at once.
    """

    game: Game
    boxes: Boxes
    origin: NDArray[np.int64]
    strides: NDArray[np.int64]
    offsets: NDArray[np.int64]
    bases: NDArray[np.int64]
    lengths: NDArray[np.int64]
    scores: NDArray[np.int32]
    unlucky: Mask
    solved: Mask

    @property
    def lines(self) -> int:
        """How many lines each game has, empty ones included."""
        return int(self.bases.shape[1])

    def arguments(self) -> dict[str, Any]:
        """The values of LOOKUP_ARGUMENTS."""
        return {name: getattr(self, name) for name in LOOKUP_ARGUMENTS}

    def groups(self, wanted: Mask, size: int, within: Box | None = None) -> Iterator[tuple[Rows, Mask]]:
        """The positions of the wanted games, and which are unlucky: whole games, about `size` cells at a time."""
        edges = [*run_starts(self.offsets[:-1, None] // size), len(wanted)]
        return (self._rows(wanted, slice(first, stop), within or {}) for first, stop in pairwise(edges))

    def all_rows(self) -> Rows:
        return self._rows(self.solved, slice(0, len(self.solved)), {})[0]

    def _rows(self, wanted: Mask, games: slice, within: Box) -> tuple[Rows, Mask]:
        heads, lengths, first_cells = self._lines(games, wanted)
        *others, last = heads
        for name in within.keys() & others:
            lengths[(heads[name] < within[name][0]) | (heads[name] > within[name][1])] = 0
        if last in within:
            low, high = map(int, within[last])
            skipped = (low - heads[last]).clip(min=0)
            heads[last], first_cells = heads[last] + skipped, first_cells + skipped
            lengths = np.minimum(lengths - skipped, high + 1 - heads[last]).clip(min=0)
        cells: slice | Integers = slice(self.offsets[games.start], self.offsets[games.stop])
        if lengths.sum() < len(self.scores[cells]):
            cells = Stretches(first_cells[lengths > 0], lengths[lengths > 0], step=1).spelled()
        scores, unlucky = self.scores[cells], self.unlucky[cells]
        rows = scored_rows(fields_along({name: own.astype(self._type) for name, own in heads.items()}, lengths), scores)
        if np.count_nonzero(scores) == len(scores):
            return rows, unlucky
        return rows[scores != 0], unlucky[scores != 0]

    def _lines(self, games: slice, wanted: Mask) -> tuple[dict[str, Integers], Integers, Integers]:
        """The first position, the length and the first cell of each line, in those of the games that are wanted."""
        lengths = self.lengths[games].ravel()
        places = np.flatnonzero(self.lengths[games] * wanted[games, None])
        first_cells = self.offsets[games.start] + (lengths.cumsum() - lengths)[places]
        numbers, lines = np.divmod(games.start * self.lines + places, self.lines)
        heads, rest = list(self.boxes[numbers, : len(self.game.named("parameter")), 0].T), lines
        for origin, stride in zip(self.origin, self.strides, strict=True):
            rank, rest = np.divmod(rest, stride)
            heads.append(origin + rank)
        heads.append(first_cells - self.offsets[numbers] - self.bases[numbers, lines])
        return dict(zip(self.game.names, heads, strict=True)), lengths[places], first_cells

    @cached_property
    def _type(self) -> type[np.integer[Any]]:
        return narrowest(self.boxes.min(), self.boxes.max())


class DensePass:
    """Solves games of one family, compiled once for all within `box`.

    Moves must lead to later cells if `direction` is 1, and to earlier ones if it is -1.
    """

    def __init__(self, game: Game, box: Box, direction: int) -> None:
        self._game, self._box = prepare(game, box)
        self._direction, self._last = direction, game.names[-1]
        self._scoring = Scoring(self._game, SCORE_BITS)
        self._kernel = kernel = Kernel(
            start="i64", stop="i64", boxes="i64*", lengths="i64*", unlucky="u8*", solved="u8*", **LOOKUP_ARGUMENTS
        )
        boxes, offsets = kernel.array("boxes"), kernel.array("offsets")
        with kernel.range(kernel.number("start"), kernel.number("stop")) as number, kernel.block() as unsuited:
            self._number, self._ends = number, dict[str, tuple[JitValue, JitValue]]()
            for place, name in enumerate(game.names):
                low = 2 * (number * len(game.fields) + place)
                self._ends[name] = boxes[low], boxes[low + 1]
            offsets[number + 1] = first_cell = offsets[number]
            size = self._emit_layout(unsuited)
            self._emit_scores(first_cell, size, unsuited)
            offsets[number + 1] = first_cell + size
            kernel.array("solved")[number] = 1
        self._solve = kernel.compile()

    def __call__(self, boxes: Boxes, progress: Progress) -> Scores:
        """Solve each game in its box, in which its parameters have one value."""
        count, cells = len(boxes), int(volumes(boxes).sum())
        leading = boxes[:, len(self._game.named("parameter")) : -1]
        origin = leading[..., 0].min(axis=0)
        shape = (leading[..., 1].max(axis=0) - origin + 1).tolist()
        made = Scores(
            self._game,
            np.ascontiguousarray(boxes),
            origin,
            strides=np.array([prod(shape[place + 1 :]) for place in range(len(shape))], np.int64),
            offsets=np.zeros(count + 1, np.int64),
            bases=np.zeros((count, prod(shape)), np.int64),
            lengths=np.zeros((count, prod(shape)), np.int64),
            scores=np.empty(cells, np.int32),
            unlucky=np.empty(cells, np.bool_),
            solved=np.zeros(count, np.bool_),
        )
        own = {"boxes": made.boxes, "lengths": made.lengths, "unlucky": made.unlucky, "solved": made.solved}
        for start, stop in slices(count, max(1, _CELLS_IN_A_SLICE * count // max(1, cells))):
            self._solve(start=start, stop=stop, **own, **made.arguments())
            progress(Message("families.solving"), stop, count)
        made.lengths[~made.solved] = 0
        return made

    def _each_line(self, loops: ExitStack, step: int) -> tuple[dict[str, JitValue], JitValue]:
        """Open loops over the game's lines: the fields that a line fixes, and its index."""
        position = {name: self._ends[name][0] for name in self._game.named("parameter")}
        for name in leading_fields(self._game):
            first, last = self._ends[name][::step]
            position[name] = loops.enter_context(self._kernel.range(first, last + step, step))
        return position, emit_line(self._kernel, self._game, self._number, position)

    def _emit_layout(self, unsuited: Label) -> JitValue:
        """Fill `bases` and `lengths`; the game's number of cells."""
        kernel, size = self._kernel, self._kernel.variable(0)
        with ExitStack() as loops:
            position, line = self._each_line(loops, 1)
            first, last = map(kernel.variable, self._ends[self._last])
            for end, step in ((first, 1), (last, -1)):
                with kernel.loop() as leave:
                    leave.jump(first.value > last.value)
                    here = Scope(kernel, {**position, self._last: end.value}, self._box, unsuited.jump)
                    leave.jump(here(self._game.end).eq(0))
                    end.value += step
            length = last.value - first.value + 1
            kernel.array("bases")[line], kernel.array("lengths")[line] = size.value - first.value, length
            size.value += length
        return size.value

    def _emit_scores(self, first_cell: JitValue, size: JitValue, unsuited: Label) -> None:
        """Visit the cells against the direction of the moves."""
        kernel = self._kernel
        cell = kernel.variable(first_cell + size - 1 if self._direction > 0 else first_cell)
        with ExitStack() as loops:
            position, line = self._each_line(loops, -self._direction)
            with kernel.range(0, kernel.array("lengths")[line]):
                position[self._last] = cell.value - first_cell - kernel.array("bases")[line]
                here, score = Scope(kernel, position, self._box, unsuited.jump), kernel.variable(0)
                with kernel.when(here(self._game.end).eq(0), likely=True):
                    score.value = self._emit_score(here, cell.value)
                kernel.array("scores")[cell.value] = score.value
                cell.value -= self._direction

    def _emit_score(self, here: Scope, cell: JitValue) -> JitValue:
        kernel, scoring = self._kernel, self._scoring
        unlucky = kernel.variable(0)

        def note_quick_win(score: JitValue) -> None:
            unlucky.value |= (score >= scoring.top - 2) & (score < scoring.top)

        def look_up(move: Move, there: Scope) -> JitValue:
            for name, _ in move.assigns:
                low, high = self._ends[name]
                here.fail_if((there.values[name] < low) | (there.values[name] > high))
            if all(name == self._last for name, _ in move.assigns):
                target = cell + (there.values[self._last] - here.values[self._last])
            else:
                target = emit_cell(kernel, self._game, self._number, there.values)
            here.fail_if(target <= cell if self._direction > 0 else target >= cell)
            return kernel.array("scores")[target]

        moves = playable_moves(self._game, self._box)
        replies = [scoring.best_reply(move, here, partial(look_up, move), observe=note_quick_win) for move in moves]
        kernel.array("unlucky")[cell] = unlucky.value
        return scoring.score(here, replies)
