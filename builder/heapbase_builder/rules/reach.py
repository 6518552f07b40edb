"""Where play can go, by interval arithmetic: the box that holds a game, and the moves that leave 64 bits."""

from collections.abc import Callable
from math import inf

from msgspec.structs import replace

from heapbase_builder.rules.expressions import Const, Expr, Op, op
from heapbase_builder.rules.game import AMOUNT, Game, Move
from heapbase_builder.rules.intervals import Bounds, Box, Interval, assume, hull
from heapbase_builder.rules.task import Start

_FAR = 2**62
_CAP, _LOW_CAP = 2**61, 2**30


def start_box(game: Game, start: Start, ranges: Box) -> Box | None:
    """A box around the starts whose unknowns (and parameters) lie in `ranges`; None if a heap is always negative."""
    bounds = Bounds(ranges)
    return _clip({name: bounds(value) for name, value in zip(game.names, start.position, strict=True)}, game.domain)


def merge(boxes: list[Box]) -> Box:
    """The least box that holds them all."""
    return {name: hull(*(box[name] for box in boxes)) for name in boxes[0]}


def _clip(box: Box, domain: Box) -> Box | None:
    clipped = {name: (max(low, domain[name][0]), min(high, domain[name][1])) for name, (low, high) in box.items()}
    return clipped if all(low <= high for low, high in clipped.values()) else None


def with_amounts(move: Move, box: Box) -> Box:
    """The box with the range of the move's amount beside its fields, if the move has one."""
    bounds = Bounds(box)
    return {**box, AMOUNT: (bounds(move.amounts[0])[0], bounds(move.amounts[1])[1])} if move.amounts else box


def image(game: Game, move: Move, box: Box) -> Box | None:
    """A box around everything that the move reaches from `box`; None if it is never available there."""
    box = with_amounts(move, box)
    before = assume(move.when, box) if all(low <= high for low, high in box.values()) else None
    if before is None:
        return None
    bounds = Bounds(before)
    after = assume(move.allowed, before | {f"to_{name}": bounds(move.result(name)) for name in game.names})
    return after and _clip({name: after[f"to_{name}"] for name in game.names}, game.domain)


def enclose(game: Game, starts: Box) -> Box:
    """A box, perhaps infinite, that holds every unfinished position reachable from the starts."""

    def step(box: Box) -> Box:
        return merge([starts, *(reached for move in game.moves if (reached := image(game, move, box)))])

    domain, box = game.domain, starts
    while True:
        wider = {
            name: (
                domain[name][0] if low < box[name][0] else box[name][0],
                domain[name][1] if high > box[name][1] else box[name][1],
            )
            for name, (low, high) in step(box).items()
        }
        if wider == box:
            return trim(game, step(box))
        box = wider


def trim(game: Game, box: Box) -> Box:
    """The box without the sides on which every position is finished. Something is always left."""
    box = dict(box)
    for name in game.names:

        def over(side: Interval, name: str = name) -> bool:
            return Bounds(box | {name: side}).truth(game.end) is True

        low, high = box[name]
        high = _last_needed(low, high, lambda last: over((last + 1, box[name][1])))  # noqa: B023
        low = -_last_needed(-high, -low, lambda last: over((box[name][0], -last - 1)))  # noqa: B023
        box[name] = (low, high)
    return box


def _last_needed(low: float, high: float, finished_after: Callable[[int], bool]) -> float:
    least, most = int(max(low, -_FAR)), int(min(high - 1, _FAR))
    if least > most or not finished_after(most):
        return high
    while least < most:
        middle = (least + most) // 2
        least, most = (least, middle) if finished_after(middle) else (middle + 1, most)
    return least


def may_fail(game: Game, box: Box) -> bool:
    """Whether the rules can overflow or divide by zero in the box, or in judging a move from it."""
    checks = [(box, expr) for expr in (game.end, game.last_mover_wins, game.stuck_loses)]
    for move in game.moves:
        before = with_amounts(move, box)
        after = {name: Bounds(before)(move.result(name)) for name in game.names}
        both = before | {f"to_{name}": ends for name, ends in after.items()}
        checks += [*((both, expr) for expr in move.expressions()), (after, game.end), (after, game.last_mover_wins)]
    return any(Bounds(where).may_fail(expr) for where, expr in checks)


def cap_overflows(game: Game, box: Box) -> Game:
    """The same game on `box`, with each huge result that is certain to end it cut down to a value that fits."""
    return replace(game, moves=tuple(_capped(game, move, with_amounts(move, box)) for move in game.moves))


def _capped(game: Game, move: Move, box: Box) -> Move:
    bounds = Bounds(box)
    after = {field: bounds(move.result(field)) for field in game.names}

    def judging_may_fail(result: Box) -> bool:
        return any(map(Bounds(result).may_fail, (game.end, game.last_mover_wins)))

    for name, value in move.assigns:
        if not (bounds.may_fail(value) or judging_may_fail(after)):
            continue
        # An end such as a * b >= N multiplies the result again, and needs the lower cap.
        cap = _LOW_CAP if judging_may_fail(after | {name: (0, min(after[name][1], _CAP))}) else _CAP
        beyond = after | {name: (cap, inf)}
        verdicts = [Bounds(beyond).truth(game.end), Bounds(beyond).truth(game.last_mover_wins)]
        verdicts.append(Bounds(box | {f"to_{field}": ends for field, ends in beyond.items()}).truth(move.allowed))
        if after[name][1] > cap and verdicts[0] and None not in verdicts and (smaller := _at_most(value, cap, bounds)):
            assigns = tuple((field, smaller if field == name else other) for field, other in move.assigns)
            move = replace(move, assigns=assigns, caps=(*move.caps, (name, cap)))
    return move


def _at_most(expr: Expr, cap: int, bounds: Bounds, levels: int = 4) -> Expr | None:
    """min(expr, cap) with no overflow on the way, for sums, products and powers of numbers from 0."""
    if bounds(expr)[0] < 0 or not levels:
        return None
    if not isinstance(expr, Op) or not bounds.may_fail(expr):
        return expr if bounds(expr)[1] <= cap else op("min", expr, cap)
    if expr.op not in ("+", "*", "**"):
        return None
    left, right = (_at_most(arg, cap, bounds, levels - 1) for arg in expr.args)
    if left is None or right is None:
        return None
    if expr.op == "+":
        return op("min", op("+", left, right), cap)
    if expr.op == "*":
        return op(
            "if",
            op(">", left, op("//", cap, op("max", right, 1))),
            op("*", cap, op("min", right, 1)),
            op("*", left, right),
        )
    if not isinstance(right, Const) or right.value < 1:
        return None
    power = min(right.value, 64)
    root = int(_last_needed(1, cap, lambda base: (base + 1) ** power > cap))
    return op("if", op(">", left, root), cap, op("**", left, right))
