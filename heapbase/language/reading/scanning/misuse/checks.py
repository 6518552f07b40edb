"""What a check of one word is given, and the list of all checks."""

from collections.abc import Callable

from msgspec import Struct

from heapbase.language.reading.facts.findings import Kind
from heapbase.language.reading.facts.rules import Fact
from heapbase.language.reading.text.sentences import Sentence, mentions
from heapbase.language.reading.text.tokens import Token


class WordInUse(Struct, frozen=True):
    """One word of a sentence that was read as these `facts`."""

    sentence: Sentence
    at: int
    facts: tuple[Fact, ...]

    @property
    def token(self) -> Token:
        return self.sentence[self.at]

    @property
    def text(self) -> str:
        return self.token.word

    def before(self, count: int | None = None) -> Sentence:
        return self.sentence[0 if count is None else max(0, self.at - count) : self.at]

    def after(self, count: int | None = None) -> Sentence:
        return self.sentence[self.at + 1 :][:count]

    def follows(self, *kinds: str, within: int = 1) -> bool:
        return mentions(self.before(within), *kinds)

    def precedes(self, *kinds: str, within: int = 1) -> bool:
        return mentions(self.after(within), *kinds)

    def sentence_has(self, *kinds: str) -> bool:
        return mentions(self.sentence, *kinds)

    def said(self, kind: type[Kind]) -> list[Kind]:
        return [fact for fact in self.facts if isinstance(fact, kind)]


Check = Callable[[WordInUse], bool]
CHECKS: dict[str, list[Check]] = {}


def watches(*kinds: str) -> Callable[[Check], Check]:
    def register(check: Check) -> Check:
        for kind in kinds:
            CHECKS.setdefault(kind, []).append(check)
        return check

    return register


def begins(tokens: Sentence, *stems: str) -> bool:
    """One of the words begins with one of the stems."""
    return any(token.word.startswith(stems) for token in tokens)
