"""The rules of any task in few words: what a sheet's cells and a summary are both made of."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import assert_never

from heapbase.language.morphology import Case, Gender, counted, inflected, listed, ordinal
from heapbase.language.writing.actions import leaves_no_remainder, rounding_words
from heapbase.language.writing.endings import winner_name
from heapbase.language.writing.entries import word_turn
from heapbase.language.writing.formulas import Notation
from heapbase.language.writing.players import players_of
from heapbase.language.writing.scene import chosen
from heapbase_builder.rules.expressions import TRUE, Const, Expr, Name, Op, names
from heapbase_builder.rules.game import AMOUNT
from heapbase_builder.rules.model import (
    ANY_AMOUNT,
    HEAP,
    Add,
    Assign,
    Divide,
    HeapAction,
    HeapChoice,
    MoveAction,
    MoveRule,
    Multiply,
    NoRepeat,
    Pass,
    Power,
    Rounding,
    SetHeap,
    StartSet,
    Take,
    TaskModel,
    Winner,
    WinnerChoice,
    expressions_in,
)
from heapbase_builder.rules.plain import each_amount, plain_action, plain_move
from heapbase_builder.rules.written import SpecWriter

# What follows a division, by its way of rounding. A way that is absent goes unsaid.
RoundingWords = Mapping[Rounding, str]
_FULL_ROUNDING: RoundingWords = {way: f" {rounding_words(way)}" for way in Rounding}
_HISTORY = {
    "player": "номер игрока, чей ход",
    "started": "признак начала игры (0 до первого хода, затем 1)",
    "last_move": "номер последнего хода в списке ходов",
    "previous_move": "номер предпоследнего хода в списке ходов",
    "move": "номер первого хода в списке ходов",
}


def repeat_words(no_repeat: NoRepeat) -> str:
    """What follows «нельзя повторять»."""
    match no_repeat:
        case NoRepeat.OPPONENT:
            return "последний ход соперника"
        case NoRepeat.OWN:
            return "свой предыдущий ход"
        case NoRepeat.BOTH:
            return "ни последний ход соперника, ни свой предыдущий"
        case _:
            assert_never(no_repeat)


def sign_of(action: HeapAction, notation: Notation, rounding: RoundingWords, amount: str | None = None) -> str:
    """«+1», «×3/2 с округлением вниз». `amount` stands for the action's own."""
    match action:
        case Add(own):
            return f"+{amount or notation.operand(own)}"
        case Take(own):
            return f"−{amount or notation.operand(own)}"
        case Multiply(own):
            return f"×{amount or notation.operand(own)}"
        case Divide(own, way):
            return f"/{amount or notation.operand(own)}{rounding.get(way, '')}"
        case Power(own):
            return f"в степень {amount or notation.operand(own)}"
        case SetHeap(Op("//", (Op("*", (Name("heap"), factor)), divisor))):
            return f"×{notation.operand(factor)}{sign_of(Divide(divisor), notation, rounding)}"
        case SetHeap(value):
            return f"{notation.value(HEAP)} → {notation.value(value)}"
        case _:
            assert_never(action)


def _verb_of(action: HeapAction, notation: Notation, rounding: RoundingWords, amount: str | None) -> str:
    """«добавить 1», «умножить на 3/2 с округлением вниз»"""
    match action:
        case Add(own):
            return f"добавить {amount or notation.amount(own)}"
        case Take(own):
            return f"убрать {amount or notation.amount(own)}"
        case Multiply(own):
            return f"умножить на {amount or notation.amount(own)}"
        case Divide(own, way):
            return f"разделить на {amount or notation.amount(own)}{rounding.get(way, '')}"
        case Power(own):
            return f"возвести в степень {amount or notation.amount(own)}"
        case SetHeap(Op("//", (Op("*", (Name("heap"), factor)), divisor))):
            return f"умножить на {notation.operand(factor)}{sign_of(Divide(divisor), notation, rounding)}"
        case SetHeap(value):
            return f"заменить {notation.value(HEAP)} на {notation.amount(value)}"
        case _:
            assert_never(action)


def _unscaled(action: MoveAction | None) -> MoveAction | None:
    """«×3/2» does not name its heap."""
    match action:
        case SetHeap(Op("//", (Op("*", (Name("heap"), factor)), divisor))):
            return Multiply(Op("//", (factor, divisor)))
    return action


@dataclass(frozen=True)
class Outline:
    """Words for the parts of one task's rules. With `signs` a move is «×2», and otherwise «умножить на 2»."""

    model: TaskModel
    signs: bool

    @cached_property
    def notation(self) -> Notation:
        rules, letters = self.model.rules, {**_HISTORY, **SpecWriter(self.model).spelling}
        taken = {letter.lower() for letter in (*rules.fields, *letters.values())}
        free = (letter for letter in "nmuvwpqrtzhgfedcbaxy" if letter not in taken)
        letters |= {"heap": next(free, "куча"), "other": next(free, "другая")}
        letters |= {f"to_{name}": f"{letters.get(name, name)} после хода" for name in (*rules.fields, "heap")}
        letters |= {f"to_{name}": f"{words} после хода" for name, words in _HISTORY.items()}
        for number in range(1, len(rules.moves) + 1):
            uses = f"применений {ordinal(number, Case.GENITIVE)} хода из списка"
            letters[f"left_{number}"] = f"число оставшихся {uses}"
            letters[f"rival_left_{number}"] = f"число оставшихся у соперника {uses}"
        return Notation(letters, self.history)

    def moves(self) -> list[str]:
        return list(self.numbered_moves().values())

    def numbered_moves(self) -> dict[int, str]:
        """Those that can be made, by their numbers in the task."""
        plain = (plain_move(move, self.model.rules) for move in self.model.rules.moves)
        return {number: self.move(move) for number, move in enumerate(plain, 1) if move}

    def move(self, move: MoveRule) -> str:
        notation = self._notation_of(move)
        is_bare = isinstance(move.action, Add | Take) and move.action.amount == ANY_AMOUNT
        amount = where = None
        if move.amounts and is_bare and AMOUNT not in names(move.when):
            amount = f"от {notation.amount(move.amounts.low)} до {notation.upper_bound(move.amounts.high)}"
        elif move.amounts:
            where = notation.between(notation.value(ANY_AMOUNT), move.amounts.low, move.amounts.high)
        if amount and self.signs:
            amount = f"({amount})"
        text = self._action(move.action, notation, guard=move.when, amount=amount) + self._heaps(move.action, move.on)
        if where:
            text += f", где {where}"
        if move.when != TRUE:
            text += f", если {notation.condition(move.when)}"
        if move.otherwise:
            text += f", а иначе {self._action(move.otherwise, notation)}"
            if not isinstance(move.action, HeapAction):
                text += self._heaps(move.otherwise, move.on)
        notes = ", ".join(self._notes(move))
        return f"{text} ({notes})" if notes else text

    def winner(self, winner: Winner | WinnerChoice, condition: Callable[[Expr], str]) -> str:
        """What follows «побеждает». `condition` words a condition on the final position."""
        if isinstance(winner, Winner):
            return winner_name(winner, players_of(self.model))
        one, other = self.winner(winner.then, condition), self.winner(winner.otherwise, condition)
        if (winner.then, winner.otherwise) == (Winner.LAST, Winner.OTHER):
            other = "его соперник"
        if isinstance(winner.then, WinnerChoice):
            one = f"({one})"
        return f"{one}, если {condition(winner.condition)}, иначе {other}"

    def start(self, start: StartSet) -> str:
        """«(7, S), 1 ≤ S ≤ 69»"""
        notation, unknowns = self.notation, start.unknowns
        is_bare = len(unknowns) == 1 and start.position == (Name(unknowns[0].key),)
        parts = [] if is_bare else [f"{'' if self.signs else 'позиция '}{notation.point(start.position)}"]
        parts += [notation.between(unknown.name, unknown.low, unknown.high) for unknown in unknowns]
        if start.filter != TRUE:
            parts.append(f"причём {notation.condition(start.filter)}")
        return ", ".join(parts)

    def history(self, expr: Expr) -> str | None:
        """Words for a condition on whose turn it is, or on the moves made."""
        if not (isinstance(expr, Op) and expr.op in ("==", "!=")):
            return None
        holds = expr.op == "=="
        match expr.args:
            case Name("player"), Const(1 | 2 as seat):
                return f"ходит {self.model.players[seat - 1 if holds else 2 - seat]}"
            case Name("started" | "last_move"), Const(0):
                return "ходов ещё не было" if holds else "первый ход уже сделан"
            case Name("started"), Const(1):
                return "первый ход уже сделан" if holds else "ходов ещё не было"
            case Name("last_move" | "previous_move" as field), Const(number) if 0 < number <= len(self._remembered):
                which = "последним" if field == "last_move" else "предпоследним"
                return f"{which} {'был' if holds else 'не был'} ход № {number} («{self._remembered[number - 1]}»)"
        return None

    @cached_property
    def _remembered(self) -> list[str]:
        """The moves as `last_move` numbers them, each by its action alone."""
        rules = self.model.rules
        moves = [one for move in rules.moves for one in (each_amount(move) if rules.no_repeat else [move])]
        bare = Notation(self.notation.letters)
        return [self._action(plain_action(move.action), bare) for move in moves]

    def _notation_of(self, move: MoveRule) -> Notation:
        """A move of one given heap calls it, and the other of two, by their own names."""
        letters = dict(self.notation.letters)
        if isinstance(move.on, tuple) and len(move.on) == 1:
            (heap,) = move.on
            other = next((name for name in self.model.rules.targets if name != heap), heap)
            letters |= {"heap": heap, "to_heap": letters[f"to_{heap}"], "other": other}
        return Notation(letters, self.history)

    def _action(self, action: MoveAction, notation: Notation, *, guard: Expr = TRUE, amount: str | None = None) -> str:
        if isinstance(action, HeapAction):
            rounding = {} if leaves_no_remainder(action, guard) else _FULL_ROUNDING
            return (sign_of if self.signs else _verb_of)(action, notation, rounding, amount)
        match action:
            case Pass():
                return "пропуск хода" if self.signs else "пропустить ход"
            case Assign(values):
                before, after = notation.point(Name(name) for name, _ in values), notation.point(dict(values).values())
                return f"{before} → {after}" if self.signs else f"заменить {before} на {after}"
            case _:
                assert_never(action)

    def _heaps(self, action: MoveAction, on: HeapChoice | tuple[str, ...]) -> str:
        """« в одну из куч», « к числу x»: what an action is done to, where that needs saying."""
        rules = self.model.rules
        if not isinstance(action, HeapAction) or len(rules.targets) == 1 or (self.signs and on is HeapChoice.ANY):
            return ""
        if isinstance(_unscaled(action), SetHeap) and isinstance(on, tuple) and len(on) == 1:
            return ""  # its formula names it
        noun, gender = ("число", Gender.NEUTER) if rules.numbers else ("куча", Gender.FEMININE)
        match None if self.signs else _unscaled(action):
            case Add():
                preposition, case = (" к", Case.DATIVE) if rules.numbers else (" в", Case.ACCUSATIVE)
            case Take():
                preposition, case = " из", Case.GENITIVE
            case Multiply() | Divide() | Power():
                preposition, case = "", Case.ACCUSATIVE
            case _:
                preposition, case = (" для", Case.GENITIVE) if rules.numbers else (" в", Case.PREPOSITIONAL)
        if isinstance(on, tuple):
            return f"{preposition} {inflected(noun, 'sing', case)} {listed(on, 'или')}"
        return f"{preposition} {chosen(on, case, len(rules.targets), noun, gender)}"

    def _notes(self, move: MoveRule) -> Iterator[str]:
        """What the letters of its formulas mean, and its limits."""
        if not (isinstance(move.on, tuple) and len(move.on) == 1):
            halves = [_unscaled(half) for half in (move.action, move.otherwise)]
            used = names(*expressions_in((*halves, move.when, move.amounts)))
            if any(isinstance(half, SetHeap) for half in halves) or used & {"heap", "to_heap"}:
                yield f"{self.notation.letters['heap']} — размер этой кучи"
            if "other" in used:
                yield f"{self.notation.letters['other']} — размер другой кучи"
        if move.player:
            yield f"так ходит только {self.model.players[move.player - 1]}"
        if move.turn:
            yield word_turn(move.turn)
        if move.uses:
            yield f"{counted(move.uses.count, 'раз')} за игру {'у каждого игрока' if move.uses.each else 'на двоих'}"
