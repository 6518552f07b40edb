"""The usual wrong programs. Each is a change to the task: the one that the program solves, unawares."""

from collections.abc import Callable
from enum import StrEnum

from msgspec.structs import replace

from heapbase_builder.messages import Message
from heapbase_builder.rules.claims import UNLUCKY, Loses, Wins, claim_of
from heapbase_builder.rules.expressions import TRUE, Const, Expr, Op, all_of, ceil_div, op, operands
from heapbase_builder.rules.model import (
    Divide,
    GameRules,
    HeapChoice,
    MoveAction,
    MoveRule,
    NoMove,
    Pick,
    PickKind,
    QuestionPart,
    Rounding,
    TaskModel,
    Winner,
    WinnerChoice,
    mapped,
)


class WrongMethod(StrEnum):
    """A wrong program, or a guess of one answer from another. The values are stored in class sets."""

    STRICT_END = "strict_end"
    LOOSE_END = "loose_end"
    ANY_ALL = "any_all"
    NOT_SOONER = "not_sooner"
    OTHER_ROUNDING = "other_rounding"
    GUARD_IGNORED = "guard_ignored"
    BAN_IGNORED = "ban_ignored"
    OVERSHOOT_IGNORED = "overshoot_ignored"
    MISERE_AS_NORMAL = "misere_as_normal"
    GUESS_BY_ONE = "guess_by_one"
    GUESS_BY_STEP = "guess_by_step"
    GUESS_FROM_FIRST = "guess_from_first"

    @property
    def description(self) -> Message:
        return Message(f"slip.{self}")

    @property
    def is_guess(self) -> bool:
        return self in (WrongMethod.GUESS_BY_ONE, WrongMethod.GUESS_BY_STEP, WrongMethod.GUESS_FROM_FIRST)


def wrong_tasks(task: TaskModel) -> dict[WrongMethod, TaskModel]:
    """What each wrong program makes of a task or a family, with only those questions whose answers it may change.

    A method that has nothing to get wrong here is left out.
    """
    questions = {name: tuple(map(as_pupils_read, parts)) for name, parts in task.asked.items()}
    found = {}
    for method, change_rules in _RULE_CHANGES.items():
        if (rules := change_rules(task.rules)) != task.rules:
            found[method] = replace(task, rules=rules, questions=questions)
    for method, change_claim in _CLAIM_CHANGES.items():
        changed = {
            name: tuple(replace(part, where=change_claim(part.where)) for part in parts)
            for name, parts in questions.items()
        }
        if differing := {name: parts for name, parts in changed.items() if parts != questions[name]}:
            found[method] = replace(task, questions=differing)
    return {method: found[method] for method in WrongMethod if method in found}


def as_pupils_read(part: QuestionPart) -> QuestionPart:
    """Asked for two values and finding many, a pupil takes the first two."""
    picks = (Pick(PickKind.SMALLEST, pick.count) if pick.kind is PickKind.EXACTLY else pick for pick in part.picks)
    return replace(part, picks=tuple(picks))


def _with_signs(condition: Expr, signs: dict[str, str]) -> Expr:
    if not isinstance(condition, Op):
        return condition
    if condition.op in ("and", "or"):
        return Op(condition.op, tuple(_with_signs(part, signs) for part in condition.args))
    return replace(condition, op=signs.get(condition.op, condition.op))


def _strict_end(rules: GameRules) -> GameRules:
    return replace(rules, end=_with_signs(rules.end, {">=": ">", "<=": "<"}))


def _loose_end(rules: GameRules) -> GameRules:
    return replace(rules, end=_with_signs(rules.end, {">": ">=", "<": "<="}))


def _rounded_otherwise(formula: Expr) -> Expr:
    match formula:
        case Op("-", (Const(0), Op("//", (Op("-", (Const(0), dividend)), divisor)))):
            return op("//", dividend, divisor)
        case Op("//", (dividend, divisor)):
            return ceil_div(dividend, divisor)
        case Op(name, arguments):
            return Op(name, tuple(map(_rounded_otherwise, arguments)))
    return formula


def _other_rounding(rules: GameRules) -> GameRules:
    def changed(action: MoveAction) -> MoveAction:
        match action:
            case Divide(amount, Rounding.DOWN):
                return Divide(amount, Rounding.UP)
            case Divide(amount, Rounding.UP):
                return Divide(amount, Rounding.DOWN)
        return mapped(action, _rounded_otherwise)

    moves = (move if _comes_out_whole(move) else replace(move, action=changed(move.action)) for move in rules.moves)
    return replace(rules, moves=tuple(moves))


def _comes_out_whole(move: MoveRule) -> bool:
    """Whether the move is made only where some remainder is 0."""
    for condition in operands("and", move.when):
        match condition:
            case Op("==", (Op("%"), Const(0))):
                return True
    return False


def without_guard(move: MoveRule) -> MoveRule:
    """The move, allowed in any position. The condition of an either-or move is no guard, and stays."""
    if move.otherwise is not None:
        return move
    action = move.action
    if isinstance(action, Divide) and action.rounding is Rounding.EXACT:
        action = Divide(action.amount)
    on = HeapChoice.ANY if move.on in (HeapChoice.LARGER, HeapChoice.SMALLER) else move.on
    return replace(move, action=action, on=on, when=TRUE)


def _guard_ignored(rules: GameRules) -> GameRules:
    return replace(rules, when=TRUE, moves=tuple(map(without_guard, rules.moves)))


def _ban_ignored(rules: GameRules) -> GameRules:
    moves = tuple(replace(move, uses=None, player=None, turn=None) for move in rules.moves)
    return replace(rules, no_repeat=None, moves=moves)


def _overshoot_ignored(rules: GameRules) -> GameRules:
    return replace(rules, winner=Winner.LAST) if isinstance(rules.winner, WinnerChoice) else rules


def _misere_as_normal(rules: GameRules) -> GameRules:
    if rules.winner is Winner.OTHER:
        rules = replace(rules, winner=Winner.LAST)
    return replace(rules, no_move=NoMove.LOSES) if rules.no_move is NoMove.WINS else rules


def _some_move(condition: Expr) -> Expr:
    return Op("some_move", (condition,))


# After some move the rival wins by his next, or has won already because that move itself lost.
_HELPS_AT_ONCE = _some_move(Wins(1, within=True).condition)
_HELPS_LATER = all_of(_some_move(_some_move(_HELPS_AT_ONCE)), op("not", _HELPS_AT_ONCE))
# Where the loser's `all` becomes `any`, the loser helps; where the blunder's `any` becomes `all`, he does not.
_CONFUSED: dict[Expr, Expr] = {
    UNLUCKY: Loses(1).condition,
    Loses(1).condition: _HELPS_AT_ONCE,
    Loses(1, within=True).condition: _HELPS_AT_ONCE,
    Op("every_move", (Wins(1).condition,)): _HELPS_AT_ONCE,
    Wins(2).condition: all_of(_some_move(_HELPS_AT_ONCE), op("not", Wins(1).condition)),
    Loses(2).condition: _HELPS_LATER,
    all_of(Loses(2).condition, UNLUCKY): _HELPS_LATER,
}


def _any_for_all(condition: Expr) -> Expr:
    return _CONFUSED.get(condition, condition)


def _sooner_too(condition: Expr) -> Expr:
    parts: list[Expr] = []
    for part in operands("and", condition):
        match claim_of(part):
            case Wins(int(depth)) | Loses(int(depth)) as claim if depth > 1:
                parts.append(replace(claim, within=True).condition)
            case _:
                parts.append(part)
    return condition if tuple(parts) == operands("and", condition) else all_of(*parts)


_RULE_CHANGES: dict[WrongMethod, Callable[[GameRules], GameRules]] = {
    WrongMethod.STRICT_END: _strict_end,
    WrongMethod.LOOSE_END: _loose_end,
    WrongMethod.OTHER_ROUNDING: _other_rounding,
    WrongMethod.GUARD_IGNORED: _guard_ignored,
    WrongMethod.BAN_IGNORED: _ban_ignored,
    WrongMethod.OVERSHOOT_IGNORED: _overshoot_ignored,
    WrongMethod.MISERE_AS_NORMAL: _misere_as_normal,
}
_CLAIM_CHANGES: dict[WrongMethod, Callable[[Expr], Expr]] = {
    WrongMethod.ANY_ALL: _any_for_all,
    WrongMethod.NOT_SOONER: _sooner_too,
}
