"""One pass over a box, for games in which every move goes the same way through it. There is no edge list.

A cell holds a score: TOP - plies for a win, plies - TOP for a loss, 0 for a finished position. The best move is then
simply the one to the least score.
"""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from heapbase_builder.rules.expressions import TRUE, Const, Expr, Name, Op, all_of, evaluate, names, op
from heapbase_builder.rules.game import AMOUNT, Game, Move
from heapbase_builder.rules.intervals import Box
from heapbase_builder.rules.reach import may_fail, trim, with_amounts
from heapbase_builder.solvers.codegen import Scope, each_result, playable_moves, prepare
from heapbase_builder.solvers.jit import Kernel, Label, Value, Variable
from heapbase_builder.solvers.layout import ARGUMENTS, SMALL, Layout
from heapbase_builder.solvers.pages import zeros
from heapbase_builder.solvers.rows import Rows
from heapbase_builder.solvers.slices import slices

_FAULT, _UNORDERED, _TOO_DEEP = 1, 2, 3


class UnorderedError(Exception):
    """A move went backwards, stayed put or left the box: the general pass must solve this game."""


class TooDeepError(Exception):
    """The plies do not fit the scores' width."""


def guess_direction(game: Game, box: Box) -> int | None:
    """1 if moves seem to lead to later cells, -1 if to earlier ones. The pass itself checks every move."""
    middle = {name: (int(low) + int(high) + 1) // 2 for name, (low, high) in box.items()}
    directions = set()
    for move in playable_moves(*prepare(game, box)):
        with suppress(ArithmeticError):
            values = middle | ({AMOUNT: evaluate(move.amounts[0], middle)} if move.amounts else {})
            changes = (evaluate(move.result(name), values) - middle[name] for name in game.names)
            directions |= {1 if change > 0 else -1 for change in [next(filter(None, changes), 0)] if change}
    return None if len(directions) > 1 else next(iter(directions), 1)


def is_ray(move: Move) -> bool:
    """Whether the move goes any distance along a line, up to a point that is the same from anywhere on the line.

    Its results from a position are then the nearest one, and that one's own: a running best serves for them all.
    """
    lowered = {name for name, value in move.assigns if value == op("-", Name(name), Name(AMOUNT))}
    raised = {name for name, value in move.assigns if value == op("+", Name(name), Name(AMOUNT))}

    def slope(expr: Expr) -> int | None:
        if not names(expr) & (lowered | raised):
            return 0
        if isinstance(expr, Name):
            return -1 if expr.name in lowered else 1
        if not isinstance(expr, Op) or expr.op not in ("+", "-", "min", "max"):
            return None
        left, right = map(slope, expr.args)
        if left is None or right is None:
            return None
        return left + right if expr.op == "+" else left - right if expr.op == "-" else left if left == right else None

    return bool(
        move.amounts
        and move.amounts[0] == Const(1)
        and slope(move.amounts[1]) == -1
        and len(lowered | raised) == len(move.assigns)
        and move.when == TRUE
        and all(name.startswith("to_") for name in names(move.allowed))
    )


class OrderedPass:
    def __init__(self, game: Game, layout: Layout, direction: int, bits: int, grundy: bool) -> None:
        self._game, _ = prepare(game, layout.box)
        self._layout, self._direction, self._grundy = layout, direction, grundy
        self._moves = playable_moves(self._game, layout.box)
        self._rays = [] if grundy else [move for move in self._moves if is_ray(move)]
        self._top = 2 ** (bits - 1) - 1
        self._arrays = {
            "scores": zeros(layout.count, f"i{bits // 8}"),
            "ray_bests": zeros(layout.count * len(self._rays), f"i{bits // 8}"),
            "nimbers": zeros(layout.count * grundy, np.int32),
            "seen_from": zeros((layout.count + 2) * grundy, np.int64),
            "stopped_at": zeros(1, np.int64),
        }
        kinds = {name: f"i{array.itemsize * 8}*" for name, array in self._arrays.items()}
        self._kernel = Kernel(first_line="i64", stop_line="i64", start="i64", stop="i64", **ARGUMENTS, **kinds)

    def run(self) -> Iterator[tuple[int, int]]:
        """Solve the box, yielding the range of cells that is done after each slice."""
        layout = self._layout
        listed = [
            with_amounts(move, layout.box)[AMOUNT] for move in self._moves if move.amounts and move not in self._rays
        ]
        work = int(min(2**26, 1 + sum(max(0, high - low) for low, high in listed)))
        self._large = layout.count * work > SMALL
        self._emit_lines()
        solve = self._kernel.compile(optimise=self._large)
        for start, stop in slices(layout.count, min(2**20, 2**26 // work)):
            if self._direction > 0:
                start, stop = layout.count - stop, layout.count - start
            first, last = layout.lines(start, stop)
            status = solve(first_line=first, stop_line=last, start=start, stop=stop, **layout.arguments, **self._arrays)
            if status == _FAULT:
                self._game.raise_fault(layout.position(int(self._arrays["stopped_at"][0])))
            if status:
                raise UnorderedError if status == _UNORDERED else TooDeepError
            yield (start, layout.count) if self._direction > 0 else (0, stop)

    def rows(self, start: int, stop: int) -> Rows:
        scores = self._arrays["scores"][start:stop]
        plies = np.subtract(self._top, np.abs(scores), dtype=np.int32)
        nimbers = self._arrays["nimbers"][start:stop] if self._grundy else None
        rows = Rows(self._layout.fields(start, stop), (scores > 0).view(np.int8), plies, grundy=nimbers)
        return rows if np.count_nonzero(scores) == len(scores) else rows[scores != 0]

    def _emit_lines(self) -> None:
        kernel, layout = self._kernel, self._layout
        offsets = kernel.array("offsets")

        def ends(start: Value, stop: Value) -> tuple[Value, Value, int]:
            return (stop - 1, start - 1, -1) if self._direction > 0 else (start, stop, 1)

        with kernel.range(*ends(kernel.number("first_line"), kernel.number("stop_line"))) as line:
            leading = layout.leading_fields(kernel, line)
            origin = offsets[line] - kernel.array("firsts")[line]
            start, stop = (
                kernel.max(offsets[line], kernel.number("start")),
                kernel.min(offsets[line + 1], kernel.number("stop")),
            )
            # The score just written stays in a register: reading it back is the slowest link of a line.
            latest = kernel.variable(0)
            with kernel.range(*ends(start - origin, stop - origin)) as last:
                cell, position = origin + last, {**leading, layout.last: last}
                for name, (low, high) in layout.box.items():
                    kernel.assume((position[name] >= int(low)) & (position[name] <= int(high)))

                def fail() -> None:
                    kernel.array("stopped_at")[0] = cell
                    kernel.ret(_FAULT)

                here = Scope(kernel, position, layout.box, fail)
                score = kernel.variable(0)
                with kernel.when(here(self._game.end).eq(0), likely=True), kernel.block() as won:
                    score.value = self._top - 1
                    self._emit_instant_wins(here, won)
                    score.value = self._emit_score(here, line, cell, latest)
                kernel.array("scores")[cell] = latest.value = score.value

    def _emit_instant_wins(self, here: Scope, won: Label) -> None:
        """Where a move that multiplies wins at once, as in most of a growing game, nothing need be looked up."""
        game = self._game
        if self._grundy or self._rays or not self._large or may_fail(game, here.box):
            return
        for move in self._moves:
            if not move.amounts and any(isinstance(value, Op) and value.op in ("*", "**") for _, value in move.assigns):
                with each_result(game, move, here) as (there, _):
                    won.jump(there(all_of(game.end, game.last_mover_wins)).ne(0))

    def _emit_score(self, here: Scope, line: Value, cell: Value, latest: Variable) -> Value:
        kernel, top = self._kernel, self._top
        step = ((self._layout.last, op("+" if self._direction > 0 else "-", Name(self._layout.last), 1)),)
        best = kernel.variable(top + 1)
        # Moves along the line come last, since they wait for scores that were written a moment ago.
        for move in sorted(self._moves, key=lambda move: (move.assigns == step, self._stays_in_line(move))):
            own = kernel.variable(top + 1) if move in self._rays else best
            with each_result(self._game, move, here) as (there, enough), kernel.block() as done:
                if move.assigns == step and not self._grundy:
                    with kernel.when(latest.value.ne(0), likely=True):
                        own.value = kernel.min(own.value, latest.value)
                        done.jump()
                self._emit_reply(move, here, there, line, cell, own, done)
                if move in self._rays:
                    enough.jump()
            if move in self._rays:
                kernel.array("ray_bests")[self._ray_slot(move, cell)] = kernel.min(own.value, top)
                best.value = kernel.min(best.value, own.value)
        # The other player's score, one ply nearer to 0.
        score = kernel.variable(
            1 - best.value + 2 * Value(kernel, kernel.builder.ashr(best.value.ir, kernel.integer(63)))
        )
        with kernel.when(best.value > top, likely=False):
            score.value = self._final_score(here(self._game.stuck_loses))
        with kernel.when(score.value.eq(0), likely=False):
            kernel.ret(_TOO_DEEP)
        if self._grundy:
            least = kernel.variable(0)
            with kernel.loop() as leave:
                leave.jump(kernel.array("seen_from")[least.value].ne(cell + 1))
                least.value += 1
            kernel.array("nimbers")[cell] = least.value
        return score.value

    def _emit_reply(
        self, move: Move, here: Scope, there: Scope, line: Value, cell: Value, best: Variable, done: Label
    ) -> None:
        """Lower `best` to the score of `there`. A finished position leaves through `done`."""
        kernel, game, layout = self._kernel, self._game, self._layout
        with kernel.when(there(game.end)):
            best.value = kernel.min(best.value, self._final_score(there(game.last_mover_wins)))
            if self._grundy:
                kernel.array("seen_from")[0] = cell + 1
            done.jump()
        with kernel.when(
            layout.is_outside(there.at(there.values, trim(game, there.box) if self._large else there.box)), likely=False
        ):
            kernel.ret(_UNORDERED)
        along = there.values[layout.last] - here.values[layout.last]
        if self._stays_in_line(move):
            target, ahead = cell + along, along
        else:
            target = layout.cell(kernel, there.values)
            ahead = target - cell if layout.last in dict(move.assigns) else layout.line(kernel, there.values) - line
        with kernel.when(ahead <= 0 if self._direction > 0 else ahead >= 0, likely=False):
            kernel.ret(_UNORDERED)
        best.value = kernel.min(best.value, kernel.array("scores")[target])
        if self._grundy:
            kernel.array("seen_from")[kernel.array("nimbers")[target]] = cell + 1
        if move in self._rays:
            best.value = kernel.min(best.value, kernel.array("ray_bests")[self._ray_slot(move, target)])

    def _stays_in_line(self, move: Move) -> bool:
        return all(name == self._layout.last for name, _ in move.assigns)

    def _ray_slot(self, move: Move, cell: Value) -> Value:
        return cell * len(self._rays) + self._rays.index(move)

    def _final_score(self, mover_loses: Value) -> Value:
        return self._kernel.select(mover_loses, -self._top, self._top - self._game.losing_move_counts)
