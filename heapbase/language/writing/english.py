"""A task's summary in English, in the terms of its file, so that its author can see that it was understood."""

from typing import assert_never

from heapbase_builder.rules.claims import Loses, Unlucky, Wins, claim_of
from heapbase_builder.rules.expressions import FALSE, TRUE, Expr
from heapbase_builder.rules.model import (
    ANY_AMOUNT,
    USUAL_PLAYERS,
    Add,
    Assign,
    Divide,
    HeapChoice,
    MoveAction,
    MoveRule,
    MoveTime,
    Multiply,
    NoMove,
    NoRepeat,
    Pass,
    Power,
    QuestionPart,
    Rounding,
    SetHeap,
    StartSet,
    Take,
    TaskModel,
    Winner,
    WinnerChoice,
)
from heapbase_builder.rules.plain import can_be_made
from heapbase_builder.rules.written import SpecWriter, pick_text


def english_players(model: TaskModel) -> tuple[str, str]:
    return ("Petya", "Vanya") if model.players == USUAL_PLAYERS else model.players


class EnglishSummary:
    """One task in English. It loads no morphology, so that a cold `solve` stays quick."""

    def __init__(self, model: TaskModel) -> None:
        self._model, self._rules, self._writer = model, model.rules, SpecWriter(model)
        self._players = english_players(model)

    @property
    def text(self) -> str:
        model = self._model
        values = {
            p.name: p.values if isinstance(p.values, tuple) else self._writer.range(p.values.low, p.values.high)
            for p in model.parameters
        }
        lines = {
            "Game": f"{self._fields()}. {self._players[0]} moves first, then {self._players[1]}",
            "Where": ", ".join(f"{name} = {value}" for name, value in values.items()),
            "Moves": self.moves,
            "End": self.end,
            "Start": self._start(model.start) if model.start else "",
        }
        for name, parts in model.asked.items():
            lines[f"Q {name}"] = "; then ".join(map(self._part, parts))
        width = max(map(len, lines)) + 1
        return "\n".join(f"{label + ':':{width}} {text}" for label, text in lines.items() if text)

    @property
    def moves(self) -> str:
        rules = self._rules
        text = "; ".join(self.move(move) for move in rules.moves if move.otherwise or can_be_made(move, rules))
        if rules.when != TRUE:
            text += f". Always only if {self._writer.text(rules.when)}"
        return f"{text}. Repeating {_whose(rules.no_repeat)} latest move is not allowed" if rules.no_repeat else text

    @property
    def end(self) -> str:
        rules = self._rules
        counted = "; a losing last move counts as a move of the winner" if rules.losing_move_counts else ""
        if rules.end == FALSE and rules.no_move is not NoMove.ENDS:
            return f"a player with no move {rules.no_move}{counted}"
        if rules.end == FALSE:
            return f"when no move is left; {self._winner()}{counted}"
        match rules.no_move:
            case NoMove.LOSES:
                stuck = ""
            case NoMove.WINS:
                stuck = "; a player with no move wins"
            case NoMove.ENDS:
                stuck = "; so too when no move is left"
            case _:
                assert_never(rules.no_move)
        return f"when {self._writer.text(rules.end)}; {self._winner()}{stuck}{counted}"

    def _fields(self) -> str:
        rules = self._rules
        kinds = {"heap": rules.heaps, "number": rules.numbers}
        fields = [f"{kind}{'s' if len(names) > 1 else ''} {', '.join(names)}" for kind, names in kinds.items() if names]
        fields += [f"memory {name} (at first {self._writer.text(value)})" for name, value in rules.memory]
        return "; ".join(fields)

    def _winner(self) -> str:
        match winner := self._rules.winner:
            case Winner.LAST:
                return "whoever makes the last move wins"
            case Winner.OTHER:
                return "whoever makes the last move loses"
            case Winner.FIRST:
                return f"{self._players[0]} wins"
            case Winner.SECOND:
                return f"{self._players[1]} wins"
            case WinnerChoice():
                return f"the winner is: {self._writer.winner(winner)}"
            case _:
                assert_never(winner)

    def move(self, move: MoveRule) -> str:
        writer, notes = self._writer, []
        if move.chooses_heap and len(self._rules.targets) > 1:
            notes.append(f"in {_heaps(move.on)}")
        if move.amounts:
            notes.append(f"for any {writer.text(ANY_AMOUNT)} in {writer.range(move.amounts.low, move.amounts.high)}")
        if move.when != TRUE:
            notes.append(f"if {writer.text(move.when)}")
        if move.otherwise:
            notes.append(f"otherwise {self._action(move.otherwise)}")
        if move.player:
            notes.append(f"{self._players[move.player - 1]} only")
        if move.turn:
            notes.append(_turn(move.turn))
        if move.uses:
            notes.append(f"{move.uses.count} time(s) {'for each player' if move.uses.each else 'a game'}")
        return f"{self._action(move.action)} ({', '.join(notes)})" if notes else self._action(move.action)

    def _action(self, action: MoveAction) -> str:
        text = self._writer.text
        match action:
            case Add(amount):
                return f"add {text(amount)}"
            case Take(amount):
                return f"take {text(amount)}"
            case Multiply(amount):
                return f"multiply by {text(amount)}"
            case Divide(amount, rounding):
                how = "if it comes out whole" if rounding is Rounding.EXACT else f"rounding {rounding}"
                return f"divide by {text(amount)}, {how}"
            case Power(amount):
                return f"raise to the power {text(amount)}"
            case SetHeap(value):
                return f"make it {text(value)}"
            case Pass() | Assign():
                return self._writer.action(action).replace(";", ",")
            case _:
                assert_never(action)

    def _start(self, start: StartSet) -> str:
        pieces = {"position": "({})", "filter": "only where {}"}
        return ", ".join(pieces.get(key, key + " = {}").format(text) for key, text in self._writer.start(start).items())

    def _part(self, part: QuestionPart) -> str:
        text = self._writer.text
        conditions = [] if part.where == TRUE else [self._claim(part.where)]
        if part.first_move is not None:
            conditions.append(f"first moves to where {text(part.first_move)}")
        if part.start:
            conditions.append(f"start {self._start(part.start)}")
        asked = ", ".join(map(pick_text, part.picks))
        for word, values in (("of", part.of), ("by", part.by)):
            asked += f" {word} {', '.join(map(text, values))}" if values else ""
        return f"{'; '.join(conditions) or 'any start'} [{asked}{', descending' if part.descending else ''}]"

    def _claim(self, where: Expr) -> str:
        first, second = self._players
        his = "his " if self._model.players == USUAL_PLAYERS else "own "
        match claim := claim_of(where):
            case None:
                return self._writer.text(where)
            case Unlucky():
                return f"{second} wins with {his}first move after an unlucky move of {first}"
            case Wins(None):
                return f"{first} wins"
            case Loses(None):
                return f"{second} wins"
            case Wins(depth, within):
                if within:
                    return f"{first} wins by {his}move {depth} whatever {second} does"
                return f"{first} wins with {his}move {depth} whatever {second} does, and not sooner"
            case Loses(depth, within):
                sooner = "" if within else ", and not always sooner"
                return f"{second} wins by {his}move {depth} whatever {first} does{sooner}"
            case _:
                assert_never(claim)


def _heaps(on: HeapChoice | tuple[str, ...]) -> str:
    match on:
        case HeapChoice.ANY:
            return "any one heap"
        case HeapChoice.ALL:
            return "all heaps"
        case HeapChoice.LARGER | HeapChoice.SMALLER:
            return f"the {on} heap"
        case tuple():
            return " or ".join(on)
        case _:
            assert_never(on)


def _turn(turn: MoveTime) -> str:
    match turn:
        case MoveTime.FIRST:
            return "as the first move only"
        case MoveTime.LATER:
            return "not as the first move"
        case _:
            assert_never(turn)


def _whose(no_repeat: NoRepeat) -> str:
    match no_repeat:
        case NoRepeat.OPPONENT:
            return "the opponent's"
        case NoRepeat.OWN:
            return "one's own"
        case NoRepeat.BOTH:
            return "either player's"
        case _:
            assert_never(no_repeat)
