"""The usual guesses of one answer from the answer before it."""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from heapbase.engine.mistakes.methods import WrongMethod
from heapbase_builder.rules.expressions import Expr, evaluate, op
from heapbase_builder.rules.model import Add, PickKind, QuestionPart, Take, TaskModel
from heapbase_builder.rules.plain import each_amount

Answer = tuple[int, ...]
_TOTALS = (PickKind.COUNT, PickKind.SUM, PickKind.PRODUCT, PickKind.WINNER)


class Guess(NamedTuple):
    """The values among which a pupil picks his answer to a question. He may be right if they hold all of it."""

    question: str
    values: Answer


def names_starts(parts: tuple[QuestionPart, ...]) -> bool:
    """Whether the answer to a question is made of values of the unknown, and is not their count or the like."""
    return not any(part.of or part.first_move or any(pick.kind in _TOTALS for pick in part.picks) for part in parts)


class Guesser:
    """Guesses for the members of one family, or for one task."""

    def __init__(self, task: TaskModel) -> None:
        self._questions = list(task.asked)
        self._naming_starts = {name for name, parts in task.questions.items() if names_starts(parts)}
        self._steps: list[Expr] = []
        for move in (move for rule in task.rules.moves for move in each_amount(rule)):
            amount = move.amounts.low if move.amounts else None
            if isinstance(move.action, Add):
                self._steps.append(amount or move.action.amount)
            elif isinstance(move.action, Take):
                self._steps.append(op("-", 0, amount or move.action.amount))

    def guesses(self, key: Mapping[str, Answer], parameters: Mapping[str, int]) -> dict[WrongMethod, Guess]:
        """What each way of guessing gives.

        `key` has the right answers, and `parameters` are by their names in lower case.
        """
        steps = []
        for step in self._steps:
            with suppress(KeyError, ArithmeticError):  # an amount that depends on the position
                steps.append(evaluate(step, parameters))
        last = len(self._questions) - 1
        shifts = {WrongMethod.GUESS_BY_ONE: (last, [-1, 1])}
        if steps:
            shifts[WrongMethod.GUESS_BY_STEP] = (last, [min(steps, key=abs)])
        if steps and last > 1:
            shifts[WrongMethod.GUESS_FROM_FIRST] = (1, steps)
        found = {}
        for method, (place, amounts) in shifts.items() if last > 0 else ():
            known, guessed = self._questions[place - 1 : place + 1]
            if {known, guessed} <= self._naming_starts & key.keys():
                values = {value - amount for value in key[known] for amount in amounts}
                found[method] = Guess(guessed, tuple(sorted(values)))
        return found
