"""Quote a statement's own words in a warning."""

from collections.abc import Sequence
from dataclasses import dataclass

from heapbase.language.reading.errors import Span
from heapbase_builder.messages import Message

_LONGEST_QUOTE = 200
_MOST_QUOTES = 4


@dataclass(frozen=True)
class Quoter:
    text: str
    sentences: Sequence[Span]

    def quoted(self, span: Span) -> str:
        start, end = span
        words = " ".join(self.text[start : min(end, start + 2 * _LONGEST_QUOTE)].split())
        words = "".join(filter(str.isprintable, words))
        return f"«{words[:_LONGEST_QUOTE]}...»" if len(words) > _LONGEST_QUOTE else f"«{words}»"

    def about(self, problem: str, spans: Sequence[Span]) -> str:
        """A problem with the words that it is about, and the sentence around them if they are a small part of it."""
        if not spans:
            return problem
        words = ", ".join(map(self.quoted, list(dict.fromkeys(spans))[:_MOST_QUOTES]))
        (first, _), size = spans[0], sum(end - start for start, end in spans)
        around = next(((start, end) for start, end in self.sentences if start <= first < end), None)
        if around and 2 * size < around[1] - around[0]:
            return Message("reading.words_in_sentence", problem=problem, words=words, sentence=self.quoted(around))
        return Message("reading.words", problem=problem, words=words)
