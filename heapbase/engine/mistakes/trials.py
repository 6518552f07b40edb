"""Trying the wrong methods on one task, or on many members of a family at once."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from heapbase.engine.mistakes.guesses import Answer, Guess, Guesser
from heapbase.engine.mistakes.loops import with_closed_ranges
from heapbase.engine.mistakes.methods import WrongMethod, wrong_tasks
from heapbase.engine.scratch import scratch_store
from heapbase.engine.solving.solver import solve_source
from heapbase.results import Solution, Source
from heapbase_builder.errors import InputError
from heapbase_builder.progress import Progress, silent
from heapbase_builder.rules.choices import branches_of, numbered_texts
from heapbase_builder.rules.model import TaskModel
from heapbase_builder.rules.spec import TaskSpec
from heapbase_builder.rules.task import compile_task
from heapbase_builder.rules.written import spec_of

# The answers by question; and a member, as the value of each parameter.
Key = Mapping[str, Answer]
Values = tuple[int | str, ...]
Numbers = tuple[int, ...]
# Of a longer answer only so many values are compared and kept.
MOST_VALUES = 200


@dataclass(frozen=True)
class WrongAnswers:
    """What the wrong methods give on a task with this `key`. A program has only the questions that it may get wrong."""

    key: Key
    programs: dict[WrongMethod, Key]
    guesses: dict[WrongMethod, Guess]

    @cached_property
    def lost(self) -> dict[WrongMethod, list[str]]:
        """For each method that applies to the task, the questions on which it loses a point."""
        lost = {
            method: [name for name, right in self.key.items() if name in given and given[name] != right[:MOST_VALUES]]
            for method, given in self.programs.items()
        }
        for method, (question, values) in self.guesses.items():
            lost[method] = [] if set(self.key[question]) <= set(values) else [question]
        return lost

    @property
    def passing(self) -> list[WrongMethod]:
        """The methods that get full marks."""
        return [method for method, questions in self.lost.items() if not questions]


def exact_key(solution: Solution) -> Key:
    """Those of a solution's answers that are fit for a key, as far as they are compared."""
    exact = (name for name, status in solution.status.items() if status == "exact")
    return {name: tuple(solution.answers[name][:MOST_VALUES]) for name in exact if solution.answers[name]}


def try_on_task(task: TaskModel, key: Key) -> WrongAnswers:
    """What the wrong methods give on one task. `key` has the answers that are known to be right. Nothing is stored."""

    def solve(spec: TaskSpec) -> dict[Numbers, Key]:
        with scratch_store() as scratch:
            answers = solve_source(Source(spec), scratch, silent).answers
        return {(): {name: tuple(answer[:MOST_VALUES]) for name, answer in answers.items()}}

    return WrongAnswers(key, _programs(task, solve).get((), {}), Guesser(task).guesses(key, {}))


def try_on_members(family: TaskSpec, keys: Mapping[Values, Key], progress: Progress) -> dict[Values, WrongAnswers]:
    """For each member that `keys` has. Nothing is stored."""
    found: dict[Values, WrongAnswers] = {}
    for branch, members in _by_branch(family, keys):
        found |= _try_on_branch(branch, members, keys, progress)
    return {values: found[values] for values in keys}


def _by_branch(family: TaskSpec, keys: Mapping[Values, Key]) -> Iterator[tuple[TaskModel, dict[Numbers, Values]]]:
    """Each family of numbers alone, with its members by those numbers."""
    texts, names = numbered_texts(family), [name.lower() for name in family.parameter_names]
    for branch in branches_of(family):
        members = {
            tuple(texts.index(value) if isinstance(value, str) else value for value in values): values
            for values in keys
            if branch.chosen.items() <= dict(zip(names, values, strict=True)).items()
        }
        if members:
            yield compile_task(branch.spec, family=True).model, members


def _try_on_branch(
    branch: TaskModel, members: Mapping[Numbers, Values], keys: Mapping[Values, Key], progress: Progress
) -> dict[Values, WrongAnswers]:
    from heapbase.engine.mistakes.sweeping import answers_of

    programs = _programs(branch, lambda spec: answers_of(spec, members, progress, most_values=MOST_VALUES))
    guesser, names = Guesser(branch), [parameter.name.lower() for parameter in branch.parameters]
    found = {}
    for numbers, values in members.items():
        guesses = guesser.guesses(keys[values], dict(zip(names, numbers, strict=True)))
        found[values] = WrongAnswers(keys[values], programs.get(numbers, {}), guesses)
    return found


def _programs(
    task: TaskModel, solve: Callable[[TaskSpec], Mapping[Numbers, Key]]
) -> dict[Numbers, dict[WrongMethod, Key]]:
    """Each wrong program's answers, by member. Programs that play the same game are solved together."""
    wrong = wrong_tasks(with_closed_ranges(task))
    found: dict[Numbers, dict[WrongMethod, Key]] = {}
    for rules in dict.fromkeys(one.rules for one in wrong.values()):
        asking = {method: one.questions for method, one in wrong.items() if one.rules == rules}
        questions = {f"{method} {name}": parts for method, own in asking.items() for name, parts in own.items()}
        # A wrong program may have no answer at all: it divides by zero, or plays without end.
        with suppress(InputError):
            for member, given in solve(spec_of(replace(task, rules=rules, questions=questions))).items():
                for method, own in asking.items():
                    found.setdefault(member, {})[method] = {name: given[f"{method} {name}"] for name in own}
    return found
