"""A draft under review: its own solution, the keys of its altered forms, and what a finding about it is."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from heapbase.engine.mistakes.trials import MOST_VALUES, Key, exact_key
from heapbase.engine.solving.solver import solve_source
from heapbase.results import Solution, Source
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message, joined
from heapbase_builder.progress import silent
from heapbase_builder.rules.model import TaskModel
from heapbase_builder.rules.task import compile_task
from heapbase_builder.rules.written import spec_of
from heapbase_builder.store.store import Store

_VALUES_SHOWN = 12


@dataclass(frozen=True)
class ReadingKey:
    """One way to read a draft, and the answers that then differ. They are empty if it cannot be solved."""

    reading: str
    answers: dict[str, list[int]]


@dataclass(frozen=True)
class Finding:
    """Something to mend in a draft: a stable `code`, a `message` for people, and the `questions` that it affects.

    `keys` has each reading's answers where the draft has several, its own first. `method` is the code of a wrong
    method that passes, and `spans` the start and end offsets of the words at fault in a statement.
    """

    code: str
    message: str
    questions: tuple[str, ...] = ()
    keys: tuple[ReadingKey, ...] = ()
    method: str | None = None
    spans: tuple[tuple[int, int], ...] = field(default=(), repr=False)


class DraftTask:
    """A draft, solved as it is and with alterations.

    `solution` is that of the likeliest reading, without the reader's doubts. `key` has its sound answers.
    """

    def __init__(self, source: Source, solution: Solution, scratch: Store) -> None:
        self.source, self.solution, self._scratch = source, solution, scratch
        self.model = compile_task(source.spec).model
        self.key = exact_key(self.solution)

    def answers_of(self, altered: TaskModel) -> Key | None:
        """The answers that are proved; None if the altered task cannot be solved."""
        try:
            solution = solve_source(Source(spec_of(altered)), self._scratch, silent)
        except InputError:
            return None
        proved = (name for name, status in solution.status.items() if status != "bounded")
        return {name: tuple(solution.answers[name][:MOST_VALUES]) for name in proved}

    def answer(self, question: str) -> tuple[int, ...]:
        return tuple(self.solution.answers[question][:MOST_VALUES])

    def differing(self, other: Key) -> tuple[str, ...]:
        """The questions that the other key answers otherwise."""
        return tuple(name for name in self.solution.answers if name in other and other[name] != self.answer(name))


def values_text(values: Sequence[object]) -> str:
    shown = " ".join(str(value) for value in values[:_VALUES_SHOWN])
    return f"{shown} …" if values[_VALUES_SHOWN : _VALUES_SHOWN + 1] else shown or Message("check.nothing")


def answers_text(answers: Key) -> Message:
    return joined(
        ", ", [Message("check.answer", question=name, values=values_text(own)) for name, own in answers.items()]
    )
