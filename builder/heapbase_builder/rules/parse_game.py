"""The [game] table of a task, parsed into the model."""

import re
from collections.abc import Iterable, Sequence

from heapbase_builder import limits
from heapbase_builder.errors import InputError, LimitError, did_you_mean
from heapbase_builder.messages import Message
from heapbase_builder.rules import memory
from heapbase_builder.rules.expressions import FALSE, TRUE, Expr, Name, Op, all_of, names
from heapbase_builder.rules.game import AMOUNT
from heapbase_builder.rules.model import (
    ANY_AMOUNT,
    HEAP,
    HEAP_AFTER,
    OTHER_HEAP,
    AmountRange,
    Assign,
    Divide,
    GameRules,
    HeapChoice,
    MoveAction,
    MoveRule,
    MoveTime,
    NoMove,
    NoRepeat,
    Pass,
    Rounding,
    Seat,
    UseLimit,
    Winner,
    WinnerChoice,
    action_giving,
    needs_of,
)
from heapbase_builder.rules.moves import MoveSpelling
from heapbase_builder.rules.names import check_names
from heapbase_builder.rules.parser import Parser, Scope, parse_range, tidy
from heapbase_builder.rules.spec import GameSpec, MoveSpec

_SHORT = re.compile(r"(\*\*|//|/up:|/exact:|[-+*%/=])\s*(.*)", re.IGNORECASE)
_ROUNDINGS = {"/up:": Rounding.UP, "/exact:": Rounding.EXACT}
_FOR = re.compile(r"([A-Za-z]\w*) in (.+)", re.ASCII)


def parse_game(spec: GameSpec, parameters: Scope, unknowns: Iterable[str]) -> GameRules:
    """The typed rules of a written game.

    `parameters` gives what each one's name stands for: its value, or in a family its Name.
    """
    heaps = spec.heaps or (() if spec.numbers else ("s",))
    own = check_names([*parameters, *heaps, *spec.numbers, *spec.memory], "game")[len(parameters) :]
    targets = own[: len(heaps) + len(spec.numbers)]
    if not 0 < len(spec.moves) <= limits.MOVES:
        raise InputError(Message("rules.move_count", limit=limits.MOVES))
    if len(own) > limits.FIELDS:
        raise LimitError(Message("rules.too_many_fields", limit=limits.FIELDS))
    uses = [_uses(move, number) for number, move in enumerate(spec.long_moves, 1)]
    free = [name for name in unknowns if name not in own]
    visible = [*own, *free, *memory.AUTOMATIC, *(field.name for field in memory.stock_fields(uses))]
    scope = {**_named(visible), **parameters}
    moves = tuple(
        _MoveParser(move, number, scope, targets, own).rule(uses[number - 1])
        for number, move in enumerate(spec.long_moves, 1)
    )
    when = TRUE if spec.when is None else Parser(spec.when, "game.when", scope | _named(own, "to_")).condition()
    end = FALSE if spec.end is None else Parser(spec.end, "game.end", scope).condition()
    if names(end) & set(free) and names(end) <= {*free, *parameters}:
        raise InputError(Message("rules.end_names_no_heap", end=spec.end, heaps=", ".join(targets)))
    return GameRules(
        heaps=tuple(targets[: len(heaps)]),
        numbers=tuple(targets[len(heaps) :]),
        memory=tuple(
            (name.lower(), Parser(str(value), f"game.memory.{name}", parameters).expression())
            for name, value in spec.memory.items()
        ),
        moves=moves,
        when=when,
        no_repeat=NoRepeat(spec.no_repeat) if spec.no_repeat else None,
        end=end,
        winner=_winner(spec.winner, scope),
        losing_move_counts=spec.losing_move_counts,
        no_move=NoMove(spec.no_move or ("loses" if spec.end else "ends")),
    )


def spelling_of(spec: MoveSpec) -> MoveSpelling:
    """The texts from which a move's labels are made: tables and questions name a move as its author wrote it."""

    def label(text: str) -> str:
        if short := _SHORT.fullmatch(text := tidy(text)):
            return short[1].lower() + (AMOUNT if ".." in short[2] else short[2])
        return "pass" if text.lower() == "pass" else text

    amount = _FOR.fullmatch(tidy(spec.for_ or ""))
    parts = re.split(rf"\b{amount[1] if amount else AMOUNT}\b", label(spec.do), flags=re.IGNORECASE)
    return MoveSpelling(tidy(spec.do), spec.label, tuple(parts), label(spec.otherwise or ""))


def _named(fields: Iterable[str], prefix: str = "") -> dict[str, Expr]:
    return {prefix + name: Name(prefix + name) for name in fields}


def _uses(spec: MoveSpec, number: int) -> UseLimit | None:
    given = [uses for uses in (spec.uses, spec.uses_each) if uses is not None]
    if len(given) > 1 or not all(0 <= uses < 2**31 for uses in given):
        raise InputError(Message("rules.bad_uses", place=Message("rules.move", number=number)))
    return UseLimit(given[0], each=spec.uses is None) if given else None


def _winner(text: str, scope: Scope) -> Winner | WinnerChoice:
    markers: dict[Expr, Winner] = {Name(f"hb_{winner}"): winner for winner in Winner}

    def judged(expr: Expr) -> Winner | WinnerChoice:
        if isinstance(expr, Op) and expr.op == "if" and not names(expr.args[0]) & names(*markers):
            return WinnerChoice(expr.args[0], judged(expr.args[1]), judged(expr.args[2]))
        if expr not in markers:
            raise InputError(Message("rules.bad_winner"))
        return markers[expr]

    words = {winner.value: marker for marker, winner in markers.items()}
    return judged(Parser(text, "game.winner", {**scope, **words}).expression())


class _MoveParser:
    """One entry of `moves`. A short move applies to `targets`, and an assignment may set any of `fields`."""

    def __init__(self, spec: MoveSpec, number: int, scope: Scope, targets: Sequence[str], fields: list[str]) -> None:
        self._spec, self._targets, self._fields = spec, targets, fields
        self._place = Message("rules.move", number=number)
        self._scope = dict(scope)
        self._heap_names = {"heap": HEAP, "other": OTHER_HEAP} if len(targets) == 2 else {"heap": HEAP}

    def rule(self, uses: UseLimit | None) -> MoveRule:
        spec, place = self._spec, self._place
        amount = _FOR.fullmatch(tidy(spec.for_ or ""))
        if spec.for_ is not None and (not amount or amount[1].lower() in self._scope):
            raise InputError(Message("rules.bad_for", place=place))
        is_short = any(_SHORT.match(tidy(text or "")) for text in (spec.do, spec.otherwise))
        on, after = self._on(is_short), _named(self._fields, "to_")
        if len(self._targets) == 1 or (is_short and on is not HeapChoice.ALL):
            self._scope |= self._heap_names
            after["to_heap"] = HEAP_AFTER
        amounts = None
        if amount:
            amounts = self._range(amount[2], self._at("for"))
            self._scope[amount[1].lower()] = ANY_AMOUNT
        action, own_amounts = self._action(spec.do, place)
        if (amounts and own_amounts) or ((amounts or own_amounts) and spec.otherwise is not None):
            raise InputError(Message("rules.ranged_twice", place=place))
        when = TRUE if spec.when is None else Parser(spec.when, self._at("when"), self._scope | after).condition()
        return MoveRule(
            action,
            on=on,
            when=when,
            otherwise=self._otherwise(action, when),
            amounts=amounts or own_amounts,
            player=Seat(spec.player) if spec.player else None,
            turn=MoveTime(spec.turn) if spec.turn else None,
            uses=uses,
            label=spec.label or None,
        )

    def _otherwise(self, action: MoveAction, when: Expr) -> MoveAction | None:
        """What is done where the `action` cannot be. It has no range, and there must be such positions."""
        if self._spec.otherwise is None:
            return None
        otherwise, amounts = self._action(self._spec.otherwise, self._at("otherwise"))
        if amounts or all_of(needs_of(action), when) == TRUE:
            raise InputError(Message("rules.bad_otherwise", place=self._place))
        return otherwise

    def _at(self, key: str) -> Message:
        return Message("rules.key_of", place=self._place, key=key)

    def _on(self, is_short: bool) -> HeapChoice | tuple[str, ...]:
        on = self._spec.on.lower() if isinstance(self._spec.on, str) else self._spec.on
        if not is_short and on != HeapChoice.ANY:
            raise InputError(Message("rules.on_needs_short_move", place=self._place))
        if isinstance(on, str) and on in list(HeapChoice):
            return HeapChoice(on)
        heaps = (on,) if isinstance(on, str) else tuple(name.lower() for name in on)
        for heap in heaps or [""]:
            if heap not in self._targets:
                hint = did_you_mean(heap, [*self._targets, *HeapChoice])
                raise InputError(Message("rules.unknown_heap", place=self._at("on"), heap=heap, hint=hint))
        return heaps

    def _range(self, text: str, place: str) -> AmountRange:
        low, high = parse_range(text, place, self._scope)
        if low is None or high is None:
            raise InputError(Message("rules.range_needs_ends", place=place, text=text))
        return AmountRange(low, high)

    def _action(self, text: str, place: str) -> tuple[MoveAction, AmountRange | None]:
        """With the range of amounts that a short move such as +1..3 has in it."""
        text = tidy(text)
        if text.lower() == "pass":
            return Pass(), None
        _refuse_usual_slips(text, place)
        if not (short := _SHORT.fullmatch(text)):
            return Assign(tuple(Parser(text, place, self._scope).assignments(self._fields).items())), None
        sign, operand, amounts = short[1].lower(), short[2], None
        scope = self._scope | self._heap_names
        if ".." in operand:
            amounts, operand, scope[AMOUNT] = self._range(operand, place), AMOUNT, ANY_AMOUNT
        formula = operand if sign in (*_ROUNDINGS, "=") else f"heap{sign}{operand}"
        value = Parser(formula, Message("rules.text_of", place=place, text=text), scope).expression()
        return Divide(value, _ROUNDINGS[sign]) if sign in _ROUNDINGS else action_giving(value), amounts


def _refuse_usual_slips(text: str, place: str) -> None:
    short = _SHORT.fullmatch(text)
    sign, operand = short.groups() if short else ("", "")
    if sign == "/" or text.startswith((":", "÷")):
        raise InputError(Message("rules.no_rounding", place=place, text=text, divisor=operand or "k"))
    if re.fullmatch(r"[xXхХ^]\d+", text):
        raise InputError(Message("rules.not_a_move", place=place, text=text, number=text[1:]))
    if re.match(r"\d+ [-+*/]+\d", operand) or (sign in "+-" and re.fullmatch(r"\d+(?: ?(?:[-+*]|//) ?\d+)+", operand)):
        raise InputError(Message("rules.several_moves", place=place, text=text))
