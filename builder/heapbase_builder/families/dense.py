"""The ordered pass over many games, each in a box of its own. A game that does not suit it is set aside.

Scores are as in solvers/ordered.py: TOP - plies for a win, plies - TOP for a loss, 0 for a finished position.
"""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from heapbase_builder.families.formulas import Mask, run_starts
from heapbase_builder.families.starts import Boxes, volumes
from heapbase_builder.progress import Progress
from heapbase_builder.rules.game import Game
from heapbase_builder.rules.intervals import Box
from heapbase_builder.solvers.codegen import Scope, each_result, playable_moves, prepare
from heapbase_builder.solvers.jit import Kernel, Label, Operand, Value
from heapbase_builder.solvers.rows import Integers, Rows, narrowest
from heapbase_builder.solvers.slices import slices

TOP = 2**31 - 1
_ARRAYS = {
    **{"boxes": "i64*", "origin": "i64*", "strides": "i64*", "offsets": "i64*", "bases": "i64*", "lengths": "i64*"},
    **{"scores": "i32*", "unlucky": "u8*", "solved": "u8*"},
}


@dataclass(frozen=True)
class Scores:
    """Game `g` has the cells `offsets[g]` up to `offsets[g + 1]`, none unless it is `solved`.

    A position is on the line `sum((field - origin) * stride)` over the `leading` fields, which are those between
    the parameters and the last one. Its cell within the game is `bases[g, line] + last`.
    """

    names: list[str]
    boxes: Boxes
    leading: dict[str, tuple[int, int]]
    offsets: NDArray[np.int64]
    bases: NDArray[np.int64]
    lengths: NDArray[np.int64]
    scores: NDArray[np.int32]
    unlucky: Mask
    solved: Mask

    def groups(self, games: Mask, size: int) -> Iterator[tuple[Rows, Mask]]:
        """The positions of these games, about `size` at a time: that many stay in the processor's cache."""
        edges = [*run_starts(self.offsets[:-1, None] // size), len(games)]
        return (self.rows(games, first, stop) for first, stop in pairwise(edges))

    def rows(self, games: Mask, first: int = 0, stop: int | None = None) -> tuple[Rows, Mask]:
        """The positions of those of these games that are numbered first..stop, and which are unlucky."""
        run, offsets = slice(first, stop), self.offsets[first : stop and stop + 1]
        sizes, lengths, scores = np.diff(offsets), self.lengths[run].ravel(), self.scores[offsets[0] : offsets[-1]]
        fields: dict[str, Integers] = {}
        rest = np.arange(self.bases.shape[1])
        for place, (name, kind) in enumerate(zip(self.names[:-1], self._kinds, strict=False)):
            if name in self.leading:
                origin, stride = self.leading[name]
                rank, rest = np.divmod(rest, stride)
                fields[name] = np.tile((rank + origin).astype(kind), len(sizes)).repeat(lengths)
            else:
                fields[name] = self.boxes[run, place, 0].astype(kind).repeat(sizes)
        fields[self.names[-1]] = last = np.arange(len(scores), dtype=self._kinds[-1])
        last -= (self.bases[run] + (offsets[:-1, None] - offsets[0])).astype(last.dtype).repeat(lengths)
        plies = np.abs(scores)
        rows = Rows(fields, (scores > 0).view(np.int8), np.subtract(TOP, plies, out=plies))
        whole = games[run][self.solved[run]].all() and np.count_nonzero(scores) == len(scores)
        chosen = slice(None) if whole else (scores != 0) & games[run].repeat(sizes)
        return rows[chosen], self.unlucky[offsets[0] : offsets[-1]][chosen]

    @cached_property
    def _kinds(self) -> list[type[np.integer[Any]]]:
        return [narrowest(ends.min(), ends.max()) for ends in self.boxes.swapaxes(0, 1)]


class DensePass:
    """Compiled once for all games within `box`. Moves must lead to later cells if `direction` is 1, else earlier."""

    def __init__(self, game: Game, box: Box, direction: int) -> None:
        self._game, self._box = prepare(game, box)
        self._direction, self._parameters = direction, game.named("parameter")
        *self._leading, self._last = game.names[len(self._parameters) :]
        self._kernel = kernel = Kernel(start="i64", stop="i64", lines="i64", **_ARRAYS)
        with kernel.range(kernel.number("start"), kernel.number("stop")) as number, kernel.block() as unsuited:
            self._emit_game(number, unsuited)
        self._solve = kernel.compile()

    def __call__(self, boxes: Boxes, progress: Progress) -> Scores:
        """Solve each game in its box, in which its parameters have one value."""
        count, inner = len(boxes), boxes[:, len(self._parameters) : -1]
        origin = inner[..., 0].min(axis=0)
        shape = (inner[..., 1].max(axis=0) - origin + 1).tolist()
        strides = np.array([prod(shape[place + 1 :]) for place in range(len(shape))], np.int64)
        bases, lengths = np.zeros((2, count, prod(shape)), np.int64)
        offsets, solved = np.zeros(count + 1, np.int64), np.zeros(count, np.bool_)
        scores = np.empty(int(volumes(boxes).sum()), np.int32)
        unlucky = np.empty(len(scores), np.bool_)
        arrays = (np.ascontiguousarray(boxes), origin, strides, offsets, bases, lengths, scores, unlucky, solved)
        for start, stop in slices(count, max(1, 2**24 * count // max(1, len(scores)))):
            self._solve(start=start, stop=stop, lines=prod(shape), **dict(zip(_ARRAYS, arrays, strict=True)))
            progress("solving", stop, count)
        lengths[~solved] = 0
        leading = dict(zip(self._leading, zip(origin.tolist(), strides.tolist(), strict=True), strict=True))
        return Scores(self._game.names, boxes, leading, offsets, bases, lengths, scores[: offsets[-1]], unlucky, solved)

    def _emit_game(self, number: Value, unsuited: Label) -> None:
        kernel, game = self._kernel, self._game
        boxes, offsets, bases, lengths = map(kernel.array, ("boxes", "offsets", "bases", "lengths"))
        self._ends = {
            name: (boxes[at := 2 * (number * len(game.fields) + place)], boxes[at + 1])
            for place, name in enumerate(game.names)
        }
        self._number, self._first_cell = number, offsets[number]
        offsets[number + 1] = self._first_cell
        size = kernel.variable(0)
        with ExitStack() as loops:
            values = self._each_line(loops, 1)
            first, last = map(kernel.variable, self._ends[self._last])
            for end, step in ((first, 1), (last, -1)):
                with kernel.loop() as leave:
                    leave.jump(first.value > last.value)
                    leave.jump(
                        Scope(kernel, {**values, self._last: end.value}, self._box, unsuited.jump)(game.end).eq(0)
                    )
                    end.value += step
            line = self._line(values)
            bases[line], lengths[line] = size.value - first.value, last.value - first.value + 1
            size.value += lengths[line]
        cell = kernel.variable(self._first_cell + (size.value - 1 if self._direction > 0 else 0))
        with ExitStack() as loops:
            values = self._each_line(loops, -self._direction)
            line = self._line(values)
            with kernel.range(0, lengths[line]):
                values[self._last] = cell.value - self._first_cell - bases[line]
                here, score = Scope(kernel, values, self._box, unsuited.jump), kernel.variable(0)
                with kernel.when(here(game.end).eq(0), likely=True):
                    score.value = self._emit_score(here, cell.value)
                kernel.array("scores")[cell.value] = score.value
                cell.value -= self._direction
        offsets[number + 1], kernel.array("solved")[number] = self._first_cell + size.value, 1

    def _each_line(self, loops: ExitStack, step: int) -> dict[str, Value]:
        values = {name: self._ends[name][0] for name in self._parameters}
        for name in self._leading:
            start, last = self._ends[name][::step]
            values[name] = loops.enter_context(self._kernel.range(start, last + step, step))
        return values

    def _line(self, position: Mapping[str, Value]) -> Operand:
        kernel = self._kernel
        line = self._number * kernel.number("lines")
        for place, name in enumerate(self._leading):
            line += (position[name] - kernel.array("origin")[place]) * kernel.array("strides")[place]
        return line

    def _emit_score(self, here: Scope, cell: Value) -> Value:
        kernel, game = self._kernel, self._game

        def final(mover_loses: Value) -> Value:
            return kernel.select(mover_loses, -TOP, TOP - game.losing_move_counts)

        best, unlucky = kernel.variable(TOP + 1), kernel.variable(0)

        def reply(score: Value) -> None:
            best.value = kernel.min(best.value, score)
            unlucky.value |= (score >= TOP - 2) & (score < TOP)

        for move in playable_moves(game, self._box):
            with each_result(game, move, here) as (there, _), kernel.block() as done:
                with kernel.when(there(game.end)):
                    reply(final(there(game.last_mover_wins)))
                    done.jump()
                for name, _ in move.assigns:
                    here.fail_if(
                        (there.values[name] < self._ends[name][0]) | (there.values[name] > self._ends[name][1])
                    )
                if all(name == self._last for name, _ in move.assigns):
                    target = cell + (there.values[self._last] - here.values[self._last])
                else:
                    base = self._first_cell + kernel.array("bases")[self._line(there.values)]
                    target = base + there.values[self._last]
                here.fail_if(target <= cell if self._direction > 0 else target >= cell)
                reply(kernel.array("scores")[target])
        kernel.array("unlucky")[cell] = unlucky.value
        score = kernel.variable(kernel.select(best.value < 0, -1 - best.value, 1 - best.value))
        with kernel.when(best.value > TOP, likely=False):
            score.value = final(here(game.stuck_loses))
        return score.value
