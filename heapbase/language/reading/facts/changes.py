"""What one stated move does to a heap: how it rounds, and how two steps make one move."""

from fractions import Fraction

from msgspec.structs import replace

from heapbase.language.reading.errors import Span, UnclearError
from heapbase.language.reading.facts.conditions import divisor_in, is_vague, negated, parts
from heapbase.language.reading.facts.findings import Findings, PlacedFacts, of_kind
from heapbase.language.reading.facts.rules import MoveName, Restriction, StatedMove, StatedRounding, Way
from heapbase.results import TaskPart
from heapbase_builder.messages import Message
from heapbase_builder.rules.expressions import TRUE, Const, Expr, all_of, ceil_div, op, substitute
from heapbase_builder.rules.model import (
    HEAP,
    Add,
    Divide,
    HeapAction,
    MoveAction,
    Multiply,
    Pass,
    Rounding,
    SetHeap,
    Take,
    action_giving,
    mapped,
    new_size,
)


def amount_of(move: StatedMove) -> int | None:
    """The number of stones that it adds or takes."""
    match move.action:
        case Add(Const(amount)) | Take(Const(amount)):
            return amount
    return None


def is_named(move: StatedMove, name: MoveName) -> bool:
    if name.kind == "listed":
        return move.number == name.amount
    if name.kind is None or name.amount is None:
        return name.kind in (None, move.kind) or (name.kind == "divide" and move.kind == "take" and move.share)
    if name.kind in ("multiply", "divide"):
        size = Fraction(name.amount)
        return size > 0 and move.ratio == (size if name.kind == "multiply" else 1 / size)
    return move.kind == name.kind and amount_of(move) == name.amount


def named_move(name: MoveName) -> StatedMove | None:
    """The move itself, where its name says all of it. A division's does not say how to round."""
    match name:
        case MoveName("pass"):
            return StatedMove("pass", Pass())
        case MoveName("add", int(amount)):
            return StatedMove("add", Add(Const(amount)))
        case MoveName("take", int(amount)):
            return StatedMove("take", Take(Const(amount)))
        case MoveName("multiply", int(factor)) if factor > 1:
            return StatedMove("multiply", ratio=Fraction(factor))
    return None


def rounds(rounding: StatedRounding, move: StatedMove) -> bool:
    """The remark on rounding can be about this move."""
    return move.ratio is not None and move.ratio.denominator > 1 and rounding.divisor in (None, move.ratio.denominator)


def rounding_of(
    move: StatedMove, span: Span, restrictions: list[Restriction], facts: PlacedFacts, findings: Findings
) -> Way:
    """How a move that divides the heap rounds what is left."""
    if move.rounding and not rounds(move.rounding, move):
        raise UnclearError(Message("reading.stray_rounding"), span)
    if move.ratio is None or move.ratio.denominator == 1:
        return Rounding.DOWN
    divisors = _sure_divisors(move, restrictions) if move.first_step == HEAP else []
    if any(divisor % move.ratio.denominator == 0 for divisor in divisors):
        return Rounding.DOWN
    # A remark after the last of several divisions holds for them all.
    later = [other.rounding for other, where in of_kind(facts, StatedMove) if other.rounding and where == span]
    general = [rounding for rounding, _ in of_kind(facts, StatedRounding)] or later
    stated = {move.rounding} if move.rounding else {rounding for rounding in general if rounds(rounding, move)}
    ways = {_of_rest(_settled(rounding, move, span, findings), move) for rounding in stated}
    if len(ways) > 1:
        raise UnclearError(Message("reading.two_roundings"), span)
    if ways:
        return ways.pop()
    described = {way: Message(f"reading.way_round_{way}") for way in Rounding}
    return findings.choose("assumed_rounding", Message("reading.no_rounding"), described, span, part=TaskPart.MOVES)


def _may_be_of_either(rounding: StatedRounding, move: StatedMove) -> bool:
    """«уменьшить на треть, округлив результат вниз»: the third, or what is left?"""
    unsure = rounding.of_rest is None or (move.lessens and not rounding.of_rest and not rounding.of_share)
    return unsure and move.share and move.kind == "take" and rounding.way is not Rounding.EXACT


def _settled(rounding: StatedRounding, move: StatedMove, span: Span, findings: Findings) -> StatedRounding:
    if not _may_be_of_either(rounding, move):
        return rounding
    ways = {True: Message("reading.way_round_rest"), False: Message("reading.way_round_share")}
    of_rest = findings.choose("assumed_rounding", Message("reading.what_is_rounded"), ways, span, part=TaskPart.MOVES)
    return replace(rounding, of_rest=of_rest)


def _sure_divisors(move: StatedMove, restrictions: list[Restriction]) -> list[int]:
    """Numbers that divide the heap wherever the move may be made."""
    tests = [parts(move.guard)[0].test] if move.guard and is_vague(move.guard) else []
    for restriction in restrictions:
        if not restriction.after and is_vague(restriction.condition):
            test = parts(restriction.condition)[0].test
            tests.append(negated(test) if restriction.banned else test)
    return [divisor for test in tests for atom in test if (divisor := divisor_in(atom))]


def _of_rest(rounding: StatedRounding, move: StatedMove) -> Way:
    """The less is taken, the more is left."""
    if move.share and move.kind == "take" and not rounding.of_rest:
        if rounding.way == "nearest" and move.ratio and move.ratio.denominator % 2 == 0:
            raise UnclearError(Message("reading.what_is_rounded"))
        opposite: dict[Way, Way] = {Rounding.DOWN: Rounding.UP, Rounding.UP: Rounding.DOWN}
        return opposite.get(rounding.way, rounding.way)
    return rounding.way


def action_of(move: StatedMove, way: Way) -> tuple[MoveAction, Expr]:
    """What the move does, and the guard that exact division needs."""
    if move.ratio is None:
        assert move.action is not None
        return move.action, TRUE
    if move.first_step != HEAP:
        action, whole = action_of(replace(move, first_step=HEAP), way)
        assert isinstance(action, HeapAction)
        return mapped((SetHeap(new_size(action)), whole), lambda size: substitute(size, {HEAP: move.first_step}))
    top, bottom = map(Const, move.ratio.as_integer_ratio())
    if bottom.value == 1:
        return Multiply(top), TRUE
    if way == "nearest":
        return SetHeap(
            op("//", op("+", op("*", HEAP, top) if top.value > 1 else HEAP, bottom.value // 2), bottom)
        ), TRUE
    if top.value == 1:
        return Divide(bottom, way), TRUE
    if way is Rounding.UP:
        return SetHeap(ceil_div(op("*", HEAP, top), bottom)), TRUE
    whole = op("==", op("%", HEAP, bottom), 0) if way is Rounding.EXACT else TRUE
    return SetHeap(op("//", op("*", HEAP, top), bottom)), whole


def size_after(move: StatedMove) -> Expr | None:
    """What HEAP becomes, if the move has no conditions and leaves no choice."""
    divides = move.ratio is not None and move.ratio.denominator > 1
    if move.guard or move.after or move.when != TRUE or move.amounts or (divides and not move.rounding):
        return None
    if move.rounding and (_may_be_of_either(move.rounding, move) or (move.share and move.rounding.way == "nearest")):
        return None
    way = _of_rest(move.rounding, move) if move.rounding else Rounding.DOWN
    action, _ = action_of(move, way)
    return new_size(action) if isinstance(action, HeapAction) and way is not Rounding.EXACT else None


def when_stuck(step: StatedMove, moves: list[StatedMove]) -> list[StatedMove]:
    """Each of the moves with the `step` before it, for a heap that allows none of them at once."""
    halfway = size_after(step)
    stuck = all_of(*(op("not", move.when) for move in moves))
    longer = []
    for move in moves:
        both = in_turn(step, replace(move, when=TRUE))
        if halfway is None or both is None or move.when == TRUE:
            raise UnclearError(Message("reading.second_step"))
        longer.append(replace(both, when=all_of(stuck, both.when, substitute(move.when, {HEAP: halfway}))))
    return longer


def in_turn(first: StatedMove, second: StatedMove) -> StatedMove | None:
    """Two changes of one heap as one move: «удвоить и затем добавить 1»."""
    halfway, last = size_after(first), size_after(second)
    if halfway is None or second.place not in (None, "same"):
        return None
    if last is None:
        # How it rounds is not known yet.
        divides = second.kind == "divide" and not second.guard and second.when == TRUE
        return replace(second, kind="compound", place=first.place, first_step=halfway) if divides else None
    when = op(">=", halfway, 0) if first.kind == "take" and second.kind == "add" else TRUE
    action = action_giving(substitute(last, {HEAP: halfway}))
    return replace(first, kind="compound", action=action, ratio=None, share=False, rounding=None, when=when)
