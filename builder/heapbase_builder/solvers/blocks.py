"""The ordered pass in vector code: a block of neighbouring cells of one line at once.

Moves that leave the block read finished scores, one vector for each move. Short steps along the line read the block
itself, so its scores are worked out again and again until none changes: each round makes at least one more lane right.

A block only ever gives up, and never reports: whatever is irregular in it, such as a move out of the box or backwards,
a position with no move, or too many plies, leaves it to the scalar code.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from heapbase_builder.rules.expressions import Const, Expr, Name, Op, all_of, evaluate, names, op
from heapbase_builder.rules.game import AMOUNT, Game, Move
from heapbase_builder.rules.intervals import Bounds, Box
from heapbase_builder.rules.memory import with_amount
from heapbase_builder.rules.reach import trim, with_amounts
from heapbase_builder.solvers import target
from heapbase_builder.solvers.codegen import Scope, arrive
from heapbase_builder.solvers.jit import Array, JitValue, Kernel, Label, Variable
from heapbase_builder.solvers.lanes import Lanes, lane_bits
from heapbase_builder.solvers.layout import Layout
from heapbase_builder.solvers.scoring import Scoring
from heapbase_builder.solvers.slabs import ScoreSlabs

_MOST_AMOUNTS = 16
_LONGEST_STRIDE = 8
# A multiple of every short period: 16 * 9 * 5 * 7 * 11.
_ALL_PERIODS = 55_440


@dataclass(frozen=True)
class BlockPlan:
    """How a game suits vector code: its `moves` with every amount spelled out, and the size and bits of the lanes."""

    moves: Sequence[Move]
    size: int
    bits: int


def plan_blocks(game: Game, moves: Sequence[Move], layout: Layout, score_bits: int) -> BlockPlan | None:
    """How vector code can score a game. None if the lines are too short for it, or the rules do not suit it."""
    size = target.host().vector_bits // score_bits
    if layout.count < size * len(layout.firsts):
        return None
    single: list[Move] = []
    for move in moves:
        low, high = with_amounts(move, layout.box)[AMOUNT] if move.amounts else (0, 0)
        # The lanes must all reach one line.
        scatters = any(layout.last in names(value) for name, value in move.assigns if name != layout.last)
        if scatters or high - low >= _MOST_AMOUNTS:
            return None
        single += [_guarded_by_amount(move, amount) for amount in range(int(low), int(high) + 1)]
    bits = lane_bits(_evaluated(game, single, layout.box))
    return BlockPlan(single, size, bits) if bits else None


def _guarded_by_amount(move: Move, amount: int) -> Move:
    """A ranged move for one amount, to be made only where its range has that amount."""
    if not move.amounts:
        return move
    low, high = move.amounts
    plain = with_amount(move, Const(amount))
    return replace(plain, when=all_of(op("<=", low, amount), op(">=", high, amount), plain.when))


def _evaluated(game: Game, moves: Sequence[Move], box: Box) -> Iterator[tuple[Box, Expr]]:
    """All that a block evaluates. No guard narrows a box, since lanes that fail a guard are evaluated too."""
    yield from ((box, expr) for expr in (game.end, *map(Name, box)))
    for move in moves:
        after = {name: Bounds(box)(move.result(name)) for name in box}
        both = box | {f"to_{name}": ends for name, ends in after.items()}
        yield from ((both, expr) for expr in move.expressions())
        yield from ((after, game.end), (after, game.last_mover_wins))


def multiplies(move: Move) -> bool:
    """Such a move wins at once in most of a growing game, so it is worth trying before anything is looked up."""
    return not move.amounts and any(isinstance(value, Op) and value.op in ("*", "**") for _, value in move.assigns)


def _slope(expr: Expr, name: str) -> int | None:
    """What the expression gains when the field gains 1; None unless that is always the same."""
    if name not in names(expr):
        return 0
    match expr:
        case Name():
            return 1
        case Op("+" | "-" as sign, (left, right)):
            first, second = _slope(left, name), _slope(right, name)
            if first is not None and second is not None:
                return first + second if sign == "+" else first - second
        case Op("*", (Const(factor), other) | (other, Const(factor))):
            if (slope := _slope(other, name)) is not None:
                return factor * slope
    return None


class BlockEmitter:
    """Emits the code that scores one block."""

    def __init__(
        self, kernel: Kernel, plan: BlockPlan, layout: Layout, direction: int, scoring: Scoring, slabs: ScoreSlabs
    ) -> None:
        self._kernel, self._plan, self._layout, self._direction = kernel, plan, layout, direction
        self._game, self._scoring, self._slabs = scoring.game, scoring, slabs
        self._lanes = Lanes(kernel, plan.size, plan.bits)

    def emit(self, first: Scope, cell: JitValue, give_up: Label) -> None:
        """Score the block that begins at `cell`, whose position is `first`."""
        kernel, game, scoring, last = self._kernel, self._game, self._scoring, self._layout.last
        here = Scope(
            kernel, {**first.values, last: self._lanes.counting_from(first.values[last])}, first.box, give_up.jump
        )
        own, place = self._slabs.emit_find(kernel, cell, cell + self._plan.size - 1, here.fail_if)
        with kernel.block() as done:
            for move in filter(multiplies, self._plan.moves):
                made, there = self._arrive(move, here)
                wins = made & there(all_of(game.end, game.last_mover_wins)).ne(0) & here(game.end).eq(0)
                with kernel.when(kernel.every(wins)):
                    self._lanes.store(own, place, self._scores(scoring.top - 1))
                    done.jump()
            self._lanes.store(own, place, self._score(here, cell))

    def _arrive(self, move: Move, here: Scope) -> tuple[JitValue, Scope]:
        """The lanes in which the move can be made, and its results."""
        allowed, there = arrive(self._game, move, here)
        return here(move.when).ne(0) & allowed.ne(0), there

    def _score(self, here: Scope, cell: JitValue) -> JitValue:
        """Finished lanes are scored like any other, which is quicker than leaving them out, and cleared at the end."""
        kernel, game, scoring = self._kernel, self._game, self._scoring
        far, short_steps = kernel.variable(self._scores(scoring.top)), []
        can_move = here(game.end).ne(0)
        for move in self._plan.moves:
            made, there = self._arrive(move, here)
            can_move |= made
            ends = there(game.end).ne(0)
            goes_on = made & ~ends
            here.fail_if(goes_on & self._layout.is_outside(there.at(there.values, trim(game, there.box))))
            replies = kernel.variable(
                kernel.select(there(game.last_mover_wins), self._scores(scoring.lost), scoring.won)
            )
            if distance := self._short_step(move):
                short_steps.append((distance, goes_on))
                far.value = kernel.min(far.value, kernel.select(made & ends, replies.value, scoring.top))
                continue
            with kernel.when(kernel.some(made)):
                with kernel.when(kernel.some(goes_on)):
                    replies.value = kernel.select(ends, replies.value, self._look_up(move, there, goes_on, cell))
                far.value = kernel.min(far.value, kernel.select(made, replies.value, scoring.top))
        here.fail_if(~can_move)
        scores = self._settle(here, cell, far.value, short_steps) if short_steps else scoring.before(far.value)
        finished = here(game.end).ne(0)
        here.fail_if(scores.eq(0) & ~finished)
        return kernel.select(finished, 0, scores)

    def _scores(self, score: int) -> JitValue:
        return self._lanes.filled(score, self._scoring.bits)

    def _short_step(self, move: Move) -> int | None:
        """How far the move goes, if it stays on the line and can land in its own block."""
        last = self._layout.last
        result = move.result(last)
        if len(move.assigns) != 1 or names(result) != {last} or _slope(result, last) != 1:
            return None
        distance = evaluate(result, {last: 0}) * self._direction
        return distance if 0 < distance < self._plan.size else None

    def _solved(self, here: Scope, cell: JitValue, first: JitValue, last: JitValue) -> tuple[Array, JitValue]:
        """Where the scores of cells first..last are. They must have been solved before the block at `cell`."""
        here.fail_if(first < cell + self._plan.size if self._direction > 0 else last >= cell)
        return self._slabs.emit_find(self._kernel, first, last, here.fail_if)

    def _look_up(self, move: Move, there: Scope, wanted: JitValue, cell: JitValue) -> JitValue:
        """The scores of the move's results, in the `wanted` lanes. There is at least one."""
        kernel, lanes, last = self._kernel, self._lanes, self._layout.last
        origin, places = self._layout.origin(kernel, there.values), there.values[last]
        stride = _slope(move.result(last), last)
        if stride and 0 < stride <= _LONGEST_STRIDE and places.is_vector:
            first = origin + lanes.lane(places, 0)
            return lanes.load(*self._solved(there, cell, first, first + stride * lanes.count - 1), stride)
        places = places + lanes.filled(0, self._plan.bits)
        greatest = lanes.greatest(kernel.select(wanted, places, -(2 ** (self._plan.bits - 1))))
        places = kernel.select(wanted, places, greatest)
        least = lanes.least(places)
        scores, first_place = self._solved(there, cell, origin + least, origin + greatest)
        return lanes.gather(scores, first_place - least, places)

    def _settle(self, here: Scope, cell: JitValue, far: JitValue, steps: Sequence[tuple[int, JitValue]]) -> JitValue:
        """The block's scores, given the best of the `far` moves, and the distance and lanes of each short step."""
        kernel, lanes, scoring = self._kernel, self._lanes, self._scoring
        neighbour = cell + self._direction * lanes.count
        beside = lanes.load(*self._solved(here, cell, neighbour, neighbour + lanes.count - 1))
        # Raising a reply to the top where the step is not made takes one instruction, and choosing lanes takes more.
        floors = [kernel.select(made, self._scores(scoring.lost), scoring.top) for _, made in steps]
        scores = kernel.variable(scoring.before(far))
        if self._layout.count > 4 * _ALL_PERIODS * len(self._layout.firsts):
            self._guess_from_trend(cell, scores)
        with kernel.loop() as settled:
            best, earlier = far, scores.value
            for (distance, _), floor in zip(steps, floors, strict=True):
                if self._direction > 0:
                    replies = lanes.shifted(earlier, beside, distance)
                else:
                    replies = lanes.shifted(beside, earlier, lanes.count - distance)
                best = kernel.min(best, kernel.max(replies, floor))
            scores.value = scoring.before(best)
            settled.jump(kernel.every(scores.value.eq(earlier)))
        return scores.value

    def _guess_from_trend(self, cell: JitValue, scores: Variable) -> None:
        """Along a long line, scores mostly repeat with a short period and a steady drift. A right guess takes one round
        to confirm, where a chain of steps takes one for each lane; a wrong one is put right like any other."""
        earlier = []
        with self._kernel.block() as no_trend:
            for periods in (1, 2):
                first = cell + self._direction * periods * _ALL_PERIODS
                found = self._slabs.emit_find(self._kernel, first, first + self._lanes.count - 1, no_trend.jump)
                earlier.append(self._lanes.load(*found))
            scores.value = 2 * earlier[0] - earlier[1]
