"""Facts with the places where they were said, and the warnings, doubts and forks that reading them gave."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TypeVar

from msgspec import Struct, field

from heapbase.language.reading.errors import Span, TextNotice, UnclearError
from heapbase.language.reading.facts.rules import Fact
from heapbase.results import TaskPart
from heapbase_builder.messages import Message

Kind = TypeVar("Kind", bound=Fact)
Way = TypeVar("Way")
PlacedFacts = list[tuple[Fact, Span]]


def of_kind(facts: PlacedFacts, kind: type[Kind]) -> list[tuple[Kind, Span]]:
    return [(fact, span) for fact, span in facts if isinstance(fact, kind)]


@contextmanager
def blaming(span: Span) -> Iterator[None]:
    """Whatever is unclear in this block is so because of these words."""
    try:
        yield
    except UnclearError as error:
        error.spans = error.spans or (span,)
        raise


class Fork(Struct, frozen=True):
    """Words that can be taken in several `ways`, the likeliest first. A way with no description is None."""

    notice: TextNotice
    ways: tuple[Message | None, ...]


class Findings(Struct):
    """What came up in reading the rules or one question, with each fork taken in the way that `taken` numbers.

    `doubtful`: some words are not accounted for, so no answer that rests on them is exact.
    """

    taken: Mapping[Fork, int] = field(default_factory=dict)
    part: TaskPart = TaskPart.RULES
    notices: list[TextNotice] = field(default_factory=list)
    forks: list[Fork] = field(default_factory=list)
    doubtful: bool = False

    def warn(self, code: str, message: Message, *spans: Span, part: TaskPart | None = None) -> None:
        notice = TextNotice(code, message, spans, part or self.part)
        if notice not in self.notices:
            self.notices.append(notice)

    def doubt(self, code: str, message: Message, *spans: Span, part: TaskPart | None = None) -> None:
        self.warn(code, message, *spans, part=part)
        self.doubtful = True

    def choose(
        self,
        code: str,
        message: Message,
        ways: Mapping[Way, Message | None],
        *spans: Span,
        part: TaskPart | None = None,
    ) -> Way:
        """One of the `ways` to take some words. The statement is put together again for each of the others."""
        fork = Fork(TextNotice(code, message, spans, part or self.part), tuple(ways.values()))
        if fork not in self.forks:
            self.forks.append(fork)
        return list(ways)[self.taken.get(fork, 0)]
