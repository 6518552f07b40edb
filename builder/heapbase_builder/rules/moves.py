"""The written forms of a move, spelled out as guarded assignments."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from heapbase_builder.errors import InputError, did_you_mean
from heapbase_builder.rules.expressions import TRUE, Expr, Name, all_of, names, op, operands, substitute
from heapbase_builder.rules.game import AMOUNT, Move
from heapbase_builder.rules.parser import DIVISION_HINT, Parser, Scope, parse_range, tidy
from heapbase_builder.rules.spec import MoveSpec

_SHORT = re.compile(r"(\*\*|//|/up:|/exact:|[-+*%/=])\s*(.*)", re.IGNORECASE)


@dataclass(frozen=True)
class Board:
    """What a move may name and change: `scope` has all names, `targets` the fields that short moves apply to."""

    scope: Scope
    targets: list[str]
    settable: list[str]


@dataclass(frozen=True)
class _Action:
    label: str
    assigns: dict[str, Expr]
    needs: Expr = TRUE
    amounts: tuple[Expr, Expr] | None = None


def spell_out(spec: MoveSpec, rule: int, board: Board) -> Iterator[Move]:
    """The moves that one entry of `moves` stands for."""
    place = f"move {rule}"
    amount = re.fullmatch(r"([A-Za-z]\w*) in (.+)", tidy(spec.for_), re.ASCII) if spec.for_ is not None else None
    if spec.for_ is not None and (not amount or amount[1].lower() in board.scope):
        raise InputError(f'{place}, for: write a new name and its range, as in "k in 1..heap"')
    for heaps, chosen in _choices(spec, place, board):
        scope = dict(board.scope)
        if len(heaps) == 1:
            scope |= _heap_names(heaps[0], board)
        amounts = _closed_range(amount[2], f"{place}, for", scope) if amount else None
        if amount:
            scope[amount[1].lower()] = Name(AMOUNT)
        action = _action(spec.do, place, heaps, scope, board)
        if (amounts and action.amounts) or ((amounts or action.amounts) and spec.otherwise is not None):
            raise InputError(f"{place}: a ranged move takes neither a second range nor 'otherwise'")
        after = {f"to_{name}": Name(f"to_{name}") for name in board.settable}
        if len(heaps) == 1:
            after["to_heap"] = Name(f"to_{heaps[0]}")
        guard = TRUE if spec.when is None else Parser(spec.when, f"{place}, when", scope | after).condition()
        guard = all_of(action.needs, guard)
        label = _label(spec, action, heaps, board, amount[1] if amount else None)
        yield _move(spec, rule, label, action.assigns, all_of(chosen, guard), amounts or action.amounts)
        if spec.otherwise is not None:
            instead = _action(spec.otherwise, f"{place}, otherwise", heaps, scope, board)
            if guard == TRUE or instead.amounts:
                raise InputError(f"{place}: 'otherwise' needs a 'when', and cannot be ranged")
            results: dict[Expr, Expr] = {Name(f"to_{n}"): action.assigns.get(n, Name(n)) for n in board.settable}
            guard = all_of(chosen, op("not", substitute(guard, results)), instead.needs)
            yield _move(spec, rule, _label(spec, instead, heaps, board, None), instead.assigns, guard, None)


def _move(
    spec: MoveSpec,
    rule: int,
    label: tuple[str, ...],
    assigns: dict[str, Expr],
    guard: Expr,
    amounts: tuple[Expr, Expr] | None,
) -> Move:
    when, allowed = split_guard(guard)
    return Move(rule, spec.label or tidy(spec.do), label, when, tuple(sorted(assigns.items())), allowed, amounts)


def split_guard(guard: Expr) -> tuple[Expr, Expr]:
    """The leading conditions that need no result, and the rest."""
    parts = operands("and", guard)
    needs_result = [any(name.startswith("to_") for name in names(part)) for part in parts]
    first = [*needs_result, True].index(True)
    return all_of(*parts[:first]), all_of(*parts[first:])


def _choices(spec: MoveSpec, place: str, board: Board) -> list[tuple[list[str], Expr]]:
    """Each set of heaps that the move can be made on, and when."""
    on = spec.on.lower() if isinstance(spec.on, str) else spec.on
    if not any(text is not None and _SHORT.match(tidy(text)) for text in (spec.do, spec.otherwise)):
        if on != "any":
            raise InputError(f"{place}: 'on' is for short moves; an assignment names its fields itself")
        return [(board.targets if len(board.targets) == 1 else [], TRUE)]
    if on == "all":
        return [(board.targets, TRUE)]
    if on in ("larger", "smaller"):
        sign = ">=" if on == "larger" else "<="
        return [
            ([heap], all_of(*(op(sign, Name(heap), Name(rest)) for rest in board.targets if rest != heap)))
            for heap in board.targets
        ]
    heaps = board.targets if on == "any" else [on] if isinstance(on, str) else [name.lower() for name in on]
    for heap in heaps or [""]:
        if heap not in board.targets:
            known = [*board.targets, "any", "all", "larger", "smaller"]
            raise InputError(f"{place}, on: unknown heap '{heap}'; {did_you_mean(heap, known)}")
    return [([heap], TRUE) for heap in heaps]


def _heap_names(heap: str, board: Board) -> dict[str, Expr]:
    others = [name for name in board.targets if name != heap]
    return {"heap": Name(heap), "other": Name(others[0])} if len(others) == 1 else {"heap": Name(heap)}


def _action(text: str, place: str, heaps: list[str], scope: Scope, board: Board) -> _Action:
    text = tidy(text)
    if text.lower() == "pass":
        return _Action("pass", {})
    if not (short := _SHORT.fullmatch(text)):
        if text.startswith((":", "÷")):
            raise InputError(f"{place}: '{text}' does not say how to round; {DIVISION_HINT}")
        if re.fullmatch(r"[xXхХ^]\d+", text):
            raise InputError(
                f"{place}: '{text}' is not a move; write *{text[1:]} to multiply, **{text[1:]} for a power"
            )
        return _Action(text, Parser(text, place, scope).assignments(board.settable))
    sign, operand = short[1].lower(), short[2]
    if sign == "/":
        raise InputError(f"{place}: '{text}' does not say how to round; {DIVISION_HINT.replace('k', operand or 'k')}")
    if re.match(r"\d+ [-+*/]+\d", operand) or (sign in "+-" and re.fullmatch(r"\d+(?: ?(?:[-+*]|//) ?\d+)+", operand)):
        raise InputError(
            f'{place}: \'{text}\' looks like several moves; write them apart: --moves "+1 *2", or ["+1", "*2"] in a'
            " file. If it is one amount, put that in brackets"
        )
    amounts = None
    if ".." in operand:
        amounts, operand, scope = _closed_range(operand, place, scope), AMOUNT, {**scope, AMOUNT: Name(AMOUNT)}
    assigns: dict[str, Expr] = {}
    needs = []
    for heap in heaps:
        own = {**scope, **_heap_names(heap, board)}
        if sign in ("/up:", "/exact:", "="):
            value = Parser(operand, f"{place} '{text}'", own).expression()
            if sign == "/exact:":
                needs.append(op("==", op("%", Name(heap), value), 0))
                value = op("//", Name(heap), value)
            elif sign == "/up:":
                value = op("-", 0, op("//", op("-", 0, Name(heap)), value))
        else:
            value = Parser(f"{heap}{sign}{operand}", f"{place} '{text}'", own).expression()
        assigns[heap] = value
    return _Action(sign + operand, assigns, all_of(*needs), amounts)


def _closed_range(text: str, place: str, scope: Scope) -> tuple[Expr, Expr]:
    low, high = parse_range(text, place, scope)
    if low is None or high is None:
        raise InputError(f"{place}: the range '{text}' needs both ends")
    return low, high


def _label(spec: MoveSpec, action: _Action, heaps: list[str], board: Board, amount: str | None) -> tuple[str, ...]:
    prefix = ",".join(heaps) if len(board.targets) > 1 and _SHORT.match(action.label) else ""
    if spec.label:
        text = f"{prefix}: {spec.label}" if prefix else spec.label
        return (f"{text} (", ")") if amount or action.amounts else (text,)
    return tuple(re.split(rf"\b{amount or AMOUNT}\b", prefix + action.label, flags=re.IGNORECASE))
