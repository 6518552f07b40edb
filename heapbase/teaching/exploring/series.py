"""The answers of a swept family along one parameter, with the other parameters held fixed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from heapbase.tasks import flags, sources
from heapbase.tasks.sources import TaskArgument
from heapbase.teaching.exploring.fitting import FittedFormula, fit_formula
from heapbase.teaching.lesson.given import given_family
from heapbase.teaching.lesson.key import Answer
from heapbase.teaching.lesson.members import SweptFamily, sql_value, stored_family, swept_spec
from heapbase_builder.errors import InputError, LimitError, did_you_mean
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.rules.choices import choices_of
from heapbase_builder.rules.parser import parse_bounds
from heapbase_builder.store.store import Store
from heapbase_queries.translate import quote

MOST_MEMBERS = 200_000
_LISTED_RUNS = 4


@dataclass(frozen=True)
class AnswerSeries:
    """The answers of the members that differ only in `parameter`: by question, and then by its value.

    `inexact` has the (question, value) of each answer that is ambiguous or bounded.
    """

    parameter: str
    values: list[int | str]
    fixed: dict[str, int | str]
    answers: dict[str, dict[int | str, Answer]]
    inexact: set[tuple[str, int | str]]

    def formula(self, question: str) -> FittedFormula | None:
        """A formula for the question's exact answers, if the parameter is a number and they follow one."""
        return fit_formula(
            {
                value: answer
                for value, answer in self.answers[question].items()
                if isinstance(value, int) and (question, value) not in self.inexact
            }
        )

    def checked_text(self, formula: FittedFormula) -> Message:
        """Says which members a formula was checked on."""
        checked, runs = formula.checked, _runs_of(formula.checked)
        if len(runs) <= _LISTED_RUNS:
            listed = ", ".join(str(first) if first == last else f"{first}..{last}" for first, last in runs)
            return Message("exploring.checked", name=self.parameter, values=listed)
        between = [value for value in self.values if isinstance(value, int) and checked[0] <= value <= checked[-1]]
        code = "exploring.checked_members" if len(between) == len(checked) else "exploring.checked_exact_members"
        return Message(code, count=len(checked), name=self.parameter, values=f"{checked[0]}..{checked[-1]}")


def _runs_of(values: Sequence[int]) -> list[tuple[int, int]]:
    """The first and the last of each run of consecutive numbers."""
    runs: list[tuple[int, int]] = []
    for value in values:
        first = runs.pop()[0] if runs and runs[-1][1] == value - 1 else value
        runs.append((first, value))
    return runs


def family_to_explore(
    argument: TaskArgument, store: Store, *, by: str, ranges: Mapping[str, str], progress: Progress
) -> tuple[SweptFamily, Mapping[str, str]]:
    """The family, and the ranges still to apply: they choose among a stored sweep's members, but shape a new sweep.

    A task stands for those like it that differ only in `by`, and in what the `ranges` name.
    """
    if stored := stored_family(argument, store):
        return stored, ranges
    entry = sources.load_one(argument)
    given = given_family(entry, ranges)
    if given.original:
        own = zip(given.spec.parameter_names, given.original, strict=True)
        varied = {name.lower() for name in (by, *ranges)}
        given = given_family(entry, {name: str(value) for name, value in own if name not in varied} | dict(ranges))
    return swept_spec(given.spec, given.name, store, progress), {}


def series_of(
    family: SweptFamily, by: str, *, ranges: Mapping[str, str], questions: Sequence[str] = (), only_first: bool = False
) -> list[AnswerSeries]:
    """A series along the parameter `by` for each combination of the others, or for the first, within the `ranges`."""
    parameter = _parameter_named(family, str(by), "--by")
    for question in questions:
        if question not in family.questions:
            hint = did_you_mean(question, family.questions)
            raise InputError(Message("exploring.no_question", question=question, hint=hint))
    condition, others = _condition(family, ranges), [name for name in family.parameters if name != parameter]
    if only_first:
        condition = _only_the_first(family, condition, others)
    if (count := family.count(condition)) > MOST_MEMBERS:
        raise LimitError(Message("exploring.too_many", count=count, limit=MOST_MEMBERS))
    if not count:
        raise InputError(Message("exploring.no_members", name=family.name))
    return _grouped(family, condition, parameter, questions or family.questions)


def _grouped(family: SweptFamily, condition: str, parameter: str, questions: Sequence[str]) -> list[AnswerSeries]:
    """The answers of the members that meet the condition, in a series for each setting of the other parameters."""
    found: dict[tuple[int | str, ...], AnswerSeries] = {}
    for member, answers in family.answers(condition).items():
        fixed = family.named(member)
        value = fixed.pop(parameter)
        if (key := tuple(fixed.values())) not in found:
            found[key] = AnswerSeries(parameter, [], fixed, {name: {} for name in questions}, set())
        series = found[key]
        series.values.append(value)
        for question, by_value in series.answers.items():
            answer, status = answers[question]
            by_value[value] = tuple(answer)
            if status != "exact":
                series.inexact.add((question, value))
    if texts := choices_of(family.spec).get(parameter.lower()):
        for series in found.values():
            series.values.sort(key=texts.index)
    return [found[key] for key in sorted(found)]


def _only_the_first(family: SweptFamily, condition: str, names: Sequence[str]) -> str:
    """The SQL condition, with these parameters at their first values: a number's least, a choice's first written."""
    choices = choices_of(family.spec)
    for key in (name.lower() for name in names):
        narrowed = (f"{condition} AND {quote(key)} = {sql_value(text)}" for text in choices.get(key, ()))
        condition = next((each for each in narrowed if family.count(each)), condition)
    if first := family.first_member(condition):
        named = family.named(first)
        condition += "".join(f" AND {quote(name.lower())} = {sql_value(named[name])}" for name in names)
    return condition


def _parameter_named(family: SweptFamily, name: str, flag: str) -> str:
    """As the family spells it."""
    for parameter in family.parameters:
        if parameter.lower() == name.lower():
            return parameter
    raise InputError(
        Message("exploring.no_parameter", flag=flag, name=name, hint=did_you_mean(name, family.parameters))
    )


def _condition(family: SweptFamily, ranges: Mapping[str, str]) -> str:
    """SQL for the members within the ranges of their parameters."""
    conditions = ["true"]
    for name, text in ranges.items():
        key = _parameter_named(family, name, "--range").lower()
        if key in choices_of(family.spec):
            texts = choices_of(flags.with_ranges(family.spec, {name: text}))[key]
            conditions.append(f"{quote(key)} IN ({', '.join(map(sql_value, texts))})")
        else:
            low, high = parse_bounds(text, f"--range {name}")
            conditions.append(f"{quote(key)} BETWEEN {low} AND {high}")
    return " AND ".join(conditions)
