"""The warnings about a statement, each quoting its own words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from heapbase.language.reading.assembly.rivals import AllReadings
from heapbase.language.reading.errors import Span, TextNotice
from heapbase.language.reading.facts.findings import Findings, Fork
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


def notices_of(readings: AllReadings, quoter: Quoter) -> tuple[TextNotice, ...]:
    parts = [(None, readings.best.rules), *readings.best.questions.items()]
    return tuple(notice for question, findings in parts for notice in _notices(findings, question, readings, quoter))


def _notices(findings: Findings, question: str | None, readings: AllReadings, quoter: Quoter) -> list[TextNotice]:
    """The warnings about the rules or about one question, each with its words. A fork is told only if it matters."""
    notices = [replace(notice, message=quoter.about(notice.message, notice.spans)) for notice in findings.notices]
    live = {*readings.unsettled, *(fork for other in readings.others for fork in other.departures)}
    for fork in findings.forks:
        if fork in live or fork in readings.decided:
            notices.append(replace(fork.notice, message=_fork_message(fork, readings, quoter)))
    if question is None:
        return notices
    return [
        replace(
            each, message=Message("reading.in_question", question=question, problem=each.message), question=question
        )
        for each in notices
    ]


def _fork_message(fork: Fork, readings: AllReadings, quoter: Quoter) -> str:
    problem = quoter.about(fork.notice.message, fork.notice.spans)
    way = fork.ways[readings.taken.get(fork, 0)]
    if way is None:
        return problem
    if fork in readings.decided:
        return Message("reading.taken_by_example", problem=problem, way=way)
    return Message("reading.taken", problem=problem, way=way)
