"""The plainest form of a move with the same meaning: what descriptions word, and what a family's member is given."""

from collections.abc import Mapping
from math import inf
from typing import overload

from msgspec.structs import replace

from heapbase_builder.rules.expressions import TRUE, Const, Expr, Name, Op, op, substitute
from heapbase_builder.rules.intervals import assume, surely
from heapbase_builder.rules.model import (
    ANY_AMOUNT,
    HEAP,
    HEAP_AFTER,
    OTHER_HEAP,
    Add,
    AmountRange,
    Assign,
    GameRules,
    HeapAction,
    HeapChoice,
    MoveAction,
    MoveRule,
    Multiply,
    SetHeap,
    Take,
    action_giving,
    mapped,
)
from heapbase_builder.rules.spec import TaskSpec
from heapbase_builder.rules.task import compile_task, labels_in, with_parameters
from heapbase_builder.rules.written import spec_of


def member_spec(family: TaskSpec, values: Mapping[str, int | str]) -> TaskSpec:
    """One member of a family, whose moves read +3 and not +p+1; unless a question chooses a move by its text."""
    spec = with_parameters(family, values)
    model = compile_task(spec).model
    if labels_in(model.questions):
        return spec
    moves = tuple(
        replace(move, action=plain_action(move.action), otherwise=move.otherwise and plain_action(move.otherwise))
        for move in model.rules.moves
    )
    written = spec_of(replace(model, rules=replace(model.rules, moves=moves)))
    return replace(spec, game=replace(spec.game, moves=written.game.moves))


@overload
def plain_action(action: HeapAction) -> HeapAction: ...
@overload
def plain_action(action: MoveAction) -> MoveAction: ...
def plain_action(action: MoveAction) -> MoveAction:
    """The action with its numbers gathered: `+2+1` is Add(3), `+(-2)` is Take(2), and `=2*heap` is Multiply(2)."""
    match action:
        case Add(Const(amount)) if amount < 0:
            return Take(Const(-amount))
        case Take(Const(amount)) if amount < 0:
            return Add(Const(-amount))
        case SetHeap(Op("+" | "*" as sign, (amount, Name("heap")))) if isinstance(amount, Const):
            return plain_action(action_giving(op(sign, HEAP, amount)))
        case SetHeap(Op("+" | "-" | "*" as sign, (inner, amount))):
            match plain_action(action_giving(inner)), sign:
                case Add(first), "+" | "-":
                    return plain_action(Add(op(sign, first, amount)))
                case Take(first), "+" | "-":
                    return plain_action(Take(op("-" if sign == "+" else "+", first, amount)))
                case Multiply(first), "*":
                    return Multiply(op("*", first, amount))
    return action


def can_be_made(move: MoveRule, rules: GameRules) -> bool:
    """False where the move's own action surely never happens: its guard never holds, or it has no uses."""
    if move.uses and move.uses.count == 0:
        return False
    allowed = assume(move.when, dict.fromkeys(rules.heaps, (0, inf)))
    return allowed is not None and not surely(op("not", move.when), allowed)


def each_amount(move: MoveRule) -> list[MoveRule]:
    """A move for each amount of a range of plain numbers; any other move as it is."""
    match move.amounts:
        case AmountRange(Const(low), Const(high)):
            return [_with_amount(move, Const(amount)) for amount in range(low, high + 1)]
    return [move]


def _with_amount(move: MoveRule, amount: Expr) -> MoveRule:
    return mapped(replace(move, amounts=None), lambda expr: substitute(expr, {ANY_AMOUNT: amount}))


def plain_move(move: MoveRule, rules: GameRules) -> MoveRule | None:
    """The move in the one form that descriptions take, or None if it can never be made.

    A move of one given heap is a HeapAction, and calls that heap HEAP.
    """
    if not can_be_made(move, rules):
        if move.otherwise is None or (move.uses and move.uses.count == 0):
            return None
        return plain_move(replace(move, action=move.otherwise, when=TRUE, otherwise=None), rules)
    move = _with_plain_heap(_as_short_move(move, rules.targets), rules.targets)
    if move.amounts and move.amounts.low == move.amounts.high:
        move = _with_amount(move, move.amounts.low)
    return replace(move, action=_plain(move.action), otherwise=move.otherwise and _plain(move.otherwise))


def _as_short_move(move: MoveRule, targets: tuple[str, ...]) -> MoveRule:
    """Assignments that all set one heap become actions on that heap."""
    assigned = [action for action in (move.action, move.otherwise) if isinstance(action, Assign)]
    changed = {name for action in assigned for name, _ in action.values}
    sets_one_heap = len(changed) == 1 and changed <= set(targets)
    if not sets_one_heap or (len(targets) != 1 and move.chooses_heap):
        return move
    otherwise = move.otherwise and _short(move.otherwise)
    return replace(move, on=tuple(changed), action=_short(move.action), otherwise=otherwise)


def _with_plain_heap(move: MoveRule, targets: tuple[str, ...]) -> MoveRule:
    """A move of one heap calls it HEAP, and a move that lists every heap is one of any heap."""
    if len(targets) == 1:
        move = replace(move, on=targets)
    if not isinstance(move.on, tuple):
        return move
    if len(move.on) != 1:
        return replace(move, on=HeapChoice.ANY) if set(move.on) == set(targets) else move
    (heap,) = move.on
    generic: dict[Expr, Expr] = {Name(heap): HEAP, Name(f"to_{heap}"): HEAP_AFTER}
    if len(targets) == 2:
        generic |= {Name(name): OTHER_HEAP for name in targets if name != heap}
    return mapped(move, lambda expr: substitute(expr, generic))


def _short(action: MoveAction) -> MoveAction:
    return SetHeap(action.values[0][1]) if isinstance(action, Assign) else action


def _plain(action: MoveAction) -> MoveAction:
    return plain_action(action_giving(action.value) if isinstance(action, SetHeap) else action)
