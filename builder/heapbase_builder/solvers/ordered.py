"""One pass over a box, for games in which every move goes the same way through it. There is no edge list."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property, partial

import numpy as np

from heapbase_builder.rules.expressions import TRUE, Const, Expr, Name, Op, all_of, evaluate, names, op
from heapbase_builder.rules.game import AMOUNT, Game, Move
from heapbase_builder.rules.intervals import Box
from heapbase_builder.rules.reach import may_fail, trim, with_amounts
from heapbase_builder.solvers.blocks import BlockEmitter, multiplies, plan_blocks
from heapbase_builder.solvers.codegen import Scope, each_result, playable_moves, prepare
from heapbase_builder.solvers.jit import Compiled, JitValue, Kernel, Label
from heapbase_builder.solvers.lanes import VECTORS_FROM_CELLS
from heapbase_builder.solvers.layout import RUN_ARGUMENTS, SMALL, Layout, LineOfCells
from heapbase_builder.solvers.pages import zeros
from heapbase_builder.solvers.rows import Integers, Rows
from heapbase_builder.solvers.scoring import Scoring, scored_rows, scores_of
from heapbase_builder.solvers.slabs import ScoreSlabs, slab_cells, slab_count
from heapbase_builder.solvers.slices import slices

_FAULT, _UNORDERED, _TOO_DEEP = 1, 2, 3
# All of LLVM's passes make vector code a tenth faster, and take a tenth of a second.
_FULLY_OPTIMISED_FROM_CELLS = 1 << 29


class UnorderedError(Exception):
    """A move went backwards, stayed put or left the box: the general pass must solve this game."""


class TooDeepError(Exception):
    """The plies do not fit the scores' width."""


def guess_direction(game: Game, box: Box) -> int | None:
    """1 if moves seem to lead to later cells, -1 if to earlier ones, None if both. The pass checks every move."""
    middle = {name: (int(low) + int(high) + 1) // 2 for name, (low, high) in box.items()}
    directions = set()
    for move in playable_moves(*prepare(game, box)):
        with suppress(ArithmeticError):
            values = middle | ({AMOUNT: evaluate(move.amounts[0], middle)} if move.amounts else {})
            for name in game.names:
                if change := evaluate(move.result(name), values) - middle[name]:
                    directions.add(1 if change > 0 else -1)
                    break  # cells are ordered by the first field that differs
    if len(directions) > 1:
        return None
    return directions.pop() if directions else 1


def is_ray(move: Move) -> bool:
    """Whether the move goes any distance along a line, up to a point that is the same from anywhere on the line.

    Its results from a position are then the nearest one, and that one's own: a running best serves for them all.
    """
    if not move.amounts or move.amounts[0] != Const(1) or move.when != TRUE:
        return False
    steps = {}
    for name, value in move.assigns:
        if value == op("+", Name(name), Name(AMOUNT)):
            steps[name] = 1
        elif value == op("-", Name(name), Name(AMOUNT)):
            steps[name] = -1
        else:
            return False
    # Each step along the line must leave one step less to go.
    return _slope(move.amounts[1], steps) == -1 and all(name.startswith("to_") for name in names(move.allowed))


def _slope(expr: Expr, steps: dict[str, int]) -> int | None:
    """What the expression gains when the fields change by their `steps`, if that is the same everywhere."""
    if not names(expr) & steps.keys():
        return 0
    if isinstance(expr, Name):
        return steps[expr.name]
    if not isinstance(expr, Op) or expr.op not in ("+", "-", "min", "max"):
        return None
    left, right = (_slope(arg, steps) for arg in expr.args)
    if left is None or right is None:
        return None
    if expr.op in ("min", "max"):
        return left if left == right else None
    return left + right if expr.op == "+" else left - right


class OrderedPass:
    """Scores a box from one end to the other: by blocks of vector code where they serve, and else cell by cell."""

    def __init__(self, game: Game, layout: Layout, direction: int, bits: int, grundy: bool) -> None:
        self.game, _ = prepare(game, layout.box)
        self.layout, self._direction, self._grundy = layout, direction, grundy
        self._moves = playable_moves(self.game, layout.box)
        self._rays = [] if grundy else [move for move in self._moves if is_ray(move)]
        self._scoring = Scoring(self.game, bits)
        self.slabs = ScoreSlabs(layout.count, bits)
        nimbers = layout.count if grundy else 0
        self._arrays = {
            "slabs": self.slabs.addresses,
            "ray_bests": zeros(layout.count * len(self._rays), f"i{bits // 8}"),
            "nimbers": zeros(nimbers, np.int32),
            "seen_from": zeros(nimbers + 2, np.int64),
            "stopped_at": zeros(1, np.int64),
        }
        listed = [
            with_amounts(move, layout.box)[AMOUNT] for move in self._moves if move.amounts and move not in self._rays
        ]
        self._work = int(min(2**26, 1 + sum(max(0, high - low) for low, high in listed)))
        self._large = layout.count * self._work > SMALL
        self.blocks = None
        if layout.count >= VECTORS_FROM_CELLS and self.needs_only_scores:
            self.blocks = plan_blocks(self.game, self._moves, layout, bits)

    @property
    def needs_only_scores(self) -> bool:
        """Whether the pass can go on from the scores of earlier slabs, and keeps nothing else about their cells."""
        return not (self._grundy or self._rays)

    @property
    def order(self) -> range:
        """The slabs, in the order in which they are solved."""
        return range(slab_count(self.layout.count))[:: -self._direction]

    def run(self) -> Iterator[tuple[int, int]]:
        """Solve the whole box in memory, yielding the range of cells that is done after each slice."""
        done = 0
        for number in self.order:
            self.slabs.hold(number)
            for count in self.solve_slab(number):
                done += count
                yield (self.layout.count - done, self.layout.count) if self._direction > 0 else (0, done)

    def solve_slab(self, number: int) -> Iterator[int]:
        """Solve a slab, yielding the size of each slice. It must be held, as must the earlier ones that it reaches."""
        layout = self.layout
        low, high = slab_cells(number, layout.count)
        for start, stop in slices(high - low, 2**28 if self.blocks else min(2**20, 2**26 // self._work)):
            start, stop = (high - stop, high - start) if self._direction > 0 else (low + start, low + stop)
            status = self.compiled(**layout.run_arguments(start, stop), **self._arrays)
            if status == _FAULT:
                self.game.raise_fault(layout.position(int(self._arrays["stopped_at"][0])))
            if status:
                raise UnorderedError if status == _UNORDERED else TooDeepError
            yield stop - start

    def rows(self, start: int, stop: int) -> Rows:
        """The unfinished positions among cells start..stop, which are solved and held."""
        scores: Integers = self.slabs.between(start, stop)
        nimbers = self._arrays["nimbers"][start:stop] if self._grundy else None
        rows = scored_rows(self.layout.fields(start, stop), scores, nimbers)
        return rows if np.count_nonzero(scores) == len(scores) else rows[scores != 0]

    def restore(self, number: int, groups: Iterable[Rows]) -> None:
        """Fill a slab that is held from its rows. They need fields only if some of its cells are finished."""
        scores, (start, _), filled = self.slabs[number], slab_cells(number, self.layout.count), 0
        scores[:] = 0
        for rows in groups:
            if rows.min_plies.max() >= self._scoring.top:
                raise TooDeepError
            places = self.layout.cells(rows.fields) - start if rows.fields else slice(filled, filled + len(rows))
            scores[places] = scores_of(rows, self._scoring.bits)
            filled += len(rows)

    @cached_property
    def compiled(self) -> Compiled:
        kinds = {name: f"i{array.itemsize * 8}*" for name, array in self._arrays.items()}
        kernel = Kernel(**RUN_ARGUMENTS, **kinds)
        with self.layout.each_line(kernel, backwards=self._direction > 0) as line:
            self._emit_line(kernel, line)
        is_quick = self.blocks is not None and self.layout.count < _FULLY_OPTIMISED_FROM_CELLS
        return kernel.compile(optimise=self._large, hand_tuned=is_quick)

    def _emit_line(self, kernel: Kernel, line: LineOfCells) -> None:
        left = kernel.variable(line.stop - line.start)

        def next_cells(count: int) -> tuple[Scope, JitValue]:
            """The lowest of the next `count` cells, and its position. If fewer are left, some are solved twice."""
            beyond = kernel.max(left.value - count, 0)
            cell = line.start + beyond if self._direction > 0 else line.stop - count - beyond
            return self.layout.scope(line, cell, fault_status=_FAULT), cell

        with kernel.loop() as leave:
            one_by_one = left.value
            if plan := self.blocks:
                with kernel.loop() as give_up:
                    give_up.jump((left.value <= 0) | (line.stop - line.start < plan.size))
                    emitter = BlockEmitter(kernel, plan, self.layout, self._direction, self._scoring, self.slabs)
                    emitter.emit(*next_cells(plan.size), give_up)
                    left.value -= plan.size
                one_by_one = kernel.min(left.value, plan.size)
            with kernel.range(0, one_by_one):
                self._emit_cell(*next_cells(1))
                left.value -= 1
            leave.jump(left.value <= 0)

    def _emit_cell(self, here: Scope, cell: JitValue) -> None:
        kernel = here.kernel
        score = kernel.variable(0)
        with kernel.when(here(self.game.end).eq(0), likely=True), kernel.block() as won:
            score.value = self._scoring.top - 1
            self._emit_instant_wins(here, won)
            # Moves along the line come last, since they wait for scores that were written a moment ago.
            moves = sorted(self._moves, key=self._stays_in_line)
            score.value = self._scoring.score(here, [self._emit_best_reply(move, here, cell) for move in moves])
            with kernel.when(score.value.eq(0), likely=False):
                kernel.ret(_TOO_DEEP)
            if self._grundy:
                self._emit_nimber(kernel, cell)
        scores, place = self.slabs.emit_find(kernel, cell, cell, partial(_unordered_if, kernel))
        scores[place] = score.value

    def _emit_instant_wins(self, here: Scope, won: Label) -> None:
        game = self.game
        if self._large and self.needs_only_scores and not may_fail(game, here.box):
            for move in filter(multiplies, self._moves):
                with each_result(game, move, here) as (there, _):
                    won.jump(there(all_of(game.end, game.last_mover_wins)).ne(0))

    def _emit_best_reply(self, move: Move, here: Scope, cell: JitValue) -> JitValue:
        kernel = here.kernel

        def note_nimber_zero(score: JitValue) -> None:
            if self._grundy:
                with kernel.when(score < 0):
                    kernel.array("seen_from")[0] = cell + 1

        look_up = partial(self._emit_look_up, move, here, cell)
        best = self._scoring.best_reply(move, here, look_up, observe=note_nimber_zero, nearest_only=move in self._rays)
        if move in self._rays:
            kernel.array("ray_bests")[self._ray_slot(move, cell)] = kernel.min(best, self._scoring.top)
        return best

    def _emit_look_up(self, move: Move, here: Scope, cell: JitValue, there: Scope) -> JitValue:
        """The score of an unfinished result, or for a ray the best from there on."""
        kernel, layout = here.kernel, self.layout
        unfinished = there.at(there.values, trim(self.game, there.box)) if self._large else there
        _unordered_if(kernel, layout.is_outside(unfinished))
        if self._stays_in_line(move):
            target = cell + (there.values[layout.last] - here.values[layout.last])
        else:
            target = layout.cell(kernel, there.values)
        _unordered_if(kernel, target <= cell if self._direction > 0 else target >= cell)
        scores, place = self.slabs.emit_find(kernel, target, target, partial(_unordered_if, kernel))
        if self._grundy:
            kernel.array("seen_from")[kernel.array("nimbers")[target]] = cell + 1
        if move in self._rays:
            return kernel.min(scores[place], kernel.array("ray_bests")[self._ray_slot(move, target)])
        return scores[place]

    def _emit_nimber(self, kernel: Kernel, cell: JitValue) -> None:
        least = kernel.variable(0)
        with kernel.loop() as leave:
            leave.jump(kernel.array("seen_from")[least.value].ne(cell + 1))
            least.value += 1
        kernel.array("nimbers")[cell] = least.value

    def _stays_in_line(self, move: Move) -> bool:
        return all(name == self.layout.last for name, _ in move.assigns)

    def _ray_slot(self, move: Move, cell: JitValue) -> JitValue:
        return cell * len(self._rays) + self._rays.index(move)


def _unordered_if(kernel: Kernel, condition: JitValue) -> None:
    with kernel.when(condition, likely=False):
        kernel.ret(_UNORDERED)
