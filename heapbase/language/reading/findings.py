"""Facts with the places where they were said, and the warnings that reading them gave."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

from heapbase.language.reading.errors import Span, TextNotice, UnclearError
from heapbase.language.reading.facts import Fact

Kind = TypeVar("Kind", bound=Fact)
Said = list[tuple[Fact, Span]]


def of_kind(said: Said, kind: type[Kind]) -> list[tuple[Kind, Span]]:
    return [(fact, span) for fact, span in said if isinstance(fact, kind)]


@contextmanager
def blaming(span: Span) -> Iterator[None]:
    """Whatever is unclear in this block is so because of these words."""
    try:
        yield
    except UnclearError as error:
        error.spans = error.spans or (span,)
        raise


@dataclass
class Findings:
    """`doubtful`: another reading is possible, so no answer that rests on this one is exact."""

    notices: list[TextNotice] = field(default_factory=list)
    doubtful: bool = False

    def warn(self, code: str, message: str, *spans: Span) -> None:
        self.notices.append(TextNotice(code, message, spans))

    def doubt(self, code: str, message: str, *spans: Span) -> None:
        self.warn(code, message, *spans)
        self.doubtful = True
