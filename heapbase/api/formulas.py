"""`formulas`: how the answers of a family follow a parameter."""

import os
from dataclasses import dataclass

from heapbase.tasks import flags
from heapbase.tasks.flags import RangesArgument
from heapbase.tasks.sources import TaskArgument
from heapbase.teaching.exploring.series import family_to_explore, series_of
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress, silent
from heapbase_builder.rules.choices import choices_of
from heapbase_builder.store.store import Store


@dataclass(frozen=True)
class AnswerFormula:
    """How the answer to a `question` follows one parameter, while the others have the values in `fixed`.

    `formula` gives the exact answer at each of the parameter's values in `checked`, and says nothing of any other.
    It is None if none was found. `note` says either in words.
    """

    fixed: dict[str, int | str]
    question: str
    formula: str | None
    checked: tuple[int, ...]
    note: str


def formulas(
    family: TaskArgument,
    by: str,
    *,
    range: RangesArgument = None,
    store: str | os.PathLike[str] | None = None,
    progress: Progress = silent,
) -> list[AnswerFormula]:
    """Each answer as a formula in the parameter `by`, for each combination of the other parameters.

    `family` is a catalogue name, a file or a sweep's name, and `range` chooses its members; a task keeps its other
    numbers. The formulas are linear with rounding, perhaps by cases of a remainder. They are fitted to the members, and
    not proved beyond them.

    >>> found = formulas("one-heap", "goal", range={"small": 1, "large": 4, "factor": 2, "goal": (40, 90)})[0]
    >>> print(found.question, found.formula, found.note)
    19 ⌈goal/2⌉ − 1 checked for goal = 40..90
    """
    given = flags.parse_ranges(range)
    swept, ranges = family_to_explore(family, Store(store), by=str(by), ranges=given, progress=progress)
    if str(by).lower() in choices_of(swept.spec):
        raise InputError(Message("exploring.by_a_choice", name=by))
    found, all_series = [], series_of(swept, by, ranges=ranges)
    for done, series in enumerate(all_series):
        progress(Message("exploring.fitting"), done, len(all_series))
        for question in series.answers:
            if fitted := series.formula(question):
                text = "; ".join(fitted.texts(series.parameter))
                found.append(AnswerFormula(series.fixed, question, text, fitted.checked, series.checked_text(fitted)))
            else:
                found.append(AnswerFormula(series.fixed, question, None, (), Message("exploring.no_formula")))
    return found
