"""What a solution calls each move: a table's label, which is the move's code, in school notation."""

from heapbase.language.writing.actions import leaves_no_remainder
from heapbase.language.writing.formulas import Notation
from heapbase.language.writing.outline import Outline, sign_of
from heapbase_builder.rules.expressions import Const, Expr, Name, substitute
from heapbase_builder.rules.game import Move
from heapbase_builder.rules.memory import with_amount
from heapbase_builder.rules.model import HEAP, Add, HeapAction, Multiply, Rounding, Take, action_giving
from heapbase_builder.rules.plain import plain_action, plain_move
from heapbase_builder.rules.task import Task

_TERSE_ROUNDING = {Rounding.DOWN: " вниз", Rounding.UP: " вверх"}


class MoveNames:
    """The names of one task's moves. A move that has a `label` of its author's keeps it."""

    def __init__(self, task: Task) -> None:
        self._rules, self._moves = task.model.rules, task.game.moves
        self._outline = Outline(task.model, signs=True)
        self._labelled = {number for number, move in enumerate(task.spec.game.long_moves, 1) if move.label}
        self._names: dict[str, str] = {}

    def name(self, label: str) -> str:
        """«+1», «b×2», «/3 вверх», «x−10, y+5»"""
        if label not in self._names:
            self._names[label] = self._worded(label)
        return self._names[label]

    def _worded(self, label: str) -> str:
        if (move := self._move(label)) is None:
            # A question may choose a whole entry of `moves`, whichever heap it is made on.
            chosen = [one for one in self._moves if one.name == label and one.rule not in self._labelled]
            rule = plain_move(self._rules.moves[chosen[0].rule - 1], self._rules) if chosen else None
            return self._outline.move(rule) if rule else label
        changes = [self._change(field, action, move.when) for field, action in self._actions(move).items()]
        return ", ".join(changes) or "пропуск хода"

    def arithmetic(self, label: str) -> str | None:
        """«× 2», for a move that only adds, takes or multiplies by a number."""
        match [*self._actions(move).values()] if (move := self._move(label)) else []:
            case [Add(Const()) | Take(Const()) | Multiply(Const()) as action]:
                sign = sign_of(action, Notation({}), rounding={})
                return f"{sign[0]} {sign[1:]}"
        return None

    def _move(self, label: str) -> Move | None:
        """The move with this label, and for a ranged move this amount; None if the label is the author's."""
        for move in (move for move in self._moves if move.rule not in self._labelled):
            if not move.amounts and move.label == (label,):
                return move
            if move.amounts and len(move.label) > 1:
                size = (len(label) - len("".join(move.label))) // (len(move.label) - 1)
                amount = label[len(move.label[0]) :][:size]
                if amount.removeprefix("-").isdecimal() and amount.join(move.label) == label:
                    return with_amount(move, Const(int(amount)))
        return None

    def _actions(self, move: Move) -> dict[str, HeapAction]:
        values = dict(move.assigns)
        return {
            field: plain_action(action_giving(substitute(values[field], {Name(field): HEAP})))
            for field in self._rules.fields
            if field in values
        }

    def _change(self, field: str, action: HeapAction, guard: Expr) -> str:
        is_whole = leaves_no_remainder(action, substitute(guard, {Name(field): HEAP}))
        sign = sign_of(action, Notation({"heap": field}), rounding={} if is_whole else _TERSE_ROUNDING)
        if len(self._rules.fields) == 1 or sign.startswith(field):
            return sign
        return f"{field} {sign}" if sign[0].isalpha() else field + sign
