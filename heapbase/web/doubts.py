"""What is in doubt in a statement, and what is left of that once the user has settled some of it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from heapbase.language.reading.errors import Span, TextNotice, UnreadStatementError
from heapbase.results import Rival, Source, TaskPart
from heapbase.tasks.sources import Entry
from heapbase.teaching.doubts import casts_doubt
from heapbase_builder.messages import Message
from heapbase_builder.rules.spec import TaskSpec
from heapbase_builder.rules.task import model_of

# By a doubt's place in the list, the way in which it is settled: 0 as it was read, 1 as its first rival, and so on.
Settled = Mapping[int, int]
# The way that is none of the readings, but whatever the form says.
BY_HAND = -1
# The messages that add a question's name, a quotation or the way that was taken to a problem.
_WRAPPERS = ("reading.in_question", "reading.words", "reading.words_in_sentence", "reading.taken")
_CONTEXT = 120


@dataclass(frozen=True)
class Doubt:
    """A warning that keeps answers from being exact. `quote` is its sentence in pieces, each marked or not."""

    notice: TextNotice
    quote: tuple[tuple[str, bool], ...]
    rivals: tuple[Rival, ...] = ()

    @property
    def problem(self) -> str:
        return self._arguments().get("problem", self.notice.message)

    @property
    def taken(self) -> str | None:
        """How the words were read, where that is told."""
        return self._arguments().get("way")

    def _arguments(self) -> dict[str, str]:
        arguments: dict[str, Any] = {"problem": self.notice.message}
        while isinstance(inner := arguments["problem"], Message) and inner.code in _WRAPPERS:
            arguments |= inner.arguments
        return arguments


def doubts_of(entry: Entry) -> tuple[Doubt, ...]:
    """The places in a statement that were not read for sure, each with its quotation."""
    content = entry.content
    if isinstance(content, UnreadStatementError):
        return tuple(Doubt(notice, _quote(entry.text, notice.spans)) for notice in _faults(content))
    if not isinstance(content, Source):
        return ()
    told = [notice for notice in content.warnings if isinstance(notice, TextNotice)]
    doubting = [notice for notice in told if casts_doubt(notice) or _rivals_at(notice, content)]
    notices = []
    for name in content.doubts:
        own = [notice for notice in doubting if notice.question in (None, name)]
        notices += own or [TextNotice("unread_words", Message("page.check_question"), question=name)]
    return tuple(
        Doubt(notice, _quote(entry.text, notice.spans), _rivals_at(notice, content))
        for notice in dict.fromkeys(notices)
    )


def _rivals_at(notice: TextNotice, source: Source) -> tuple[Rival, ...]:
    """The readings that differ from the likeliest only in the words of this notice."""
    return tuple(rival for rival in source.rivals if (rival.codes, rival.spans) == ((notice.code,), notice.spans))


def _faults(error: UnreadStatementError) -> list[TextNotice]:
    """The doubts of a statement that was refused. At least one is about its rules, so it concerns every answer."""
    notices = list(dict.fromkeys(filter(casts_doubt, error.notices)))
    if all(notice.question for notice in notices):
        return [*notices, TextNotice("unread_rule", Message("page.check_whole"))]
    has_moves = error.model is not None and error.model.rules.moves
    strays = [notice for notice in notices if notice.part is TaskPart.RULES and not notice.question]
    if has_moves or not strays:
        return notices
    # The words that were not understood are then most likely the moves, and tell more than that there are none.
    return [
        replace(notice, part=TaskPart.MOVES) if notice in strays else notice
        for notice in notices
        if notice.spans or notice.part is not TaskPart.MOVES
    ]


def _quote(text: str, spans: Sequence[Span]) -> tuple[tuple[str, bool], ...]:
    """Marked words that stand far apart are joined by an ellipsis."""
    if not spans:
        return ()
    spans = sorted(set(spans))
    at = spans[0][0]
    pieces = [(re.split(r"[.!?]\s", _last_words(text[:at]))[-1], False)]
    for start, end in spans:
        between = text[at:start]
        if len(between) > 2 * _CONTEXT:
            between = _first_words(between) + _last_words(between).removeprefix("…")
        pieces += [(between, False), (text[max(at, start) : end], True)]
        at = max(at, end)
    pieces.append((re.split(r"(?<=[.!?])\s", text[at - 1] + _first_words(text[at:]))[0][1:], False))
    return tuple(piece for piece in pieces if piece[0])


def _first_words(text: str) -> str:
    return text if len(text) <= _CONTEXT else f"{text[:_CONTEXT].rpartition(' ')[0]} …"


def _last_words(text: str) -> str:
    return text if len(text) <= _CONTEXT else f"… {text[-_CONTEXT:].partition(' ')[2]}"


def still_doubted(spec: TaskSpec, doubts: Sequence[Doubt], settled: Settled) -> Source:
    """A mended task, in which no answer is exact while a doubt about it is open."""
    notices = tuple(doubt.notice for place, doubt in enumerate(doubts) if place not in settled)
    concerned = {notice.question for notice in notices}
    asked = list(model_of(spec).asked)
    unread = [name for name in concerned if name and name not in asked]
    caps: dict[str, Literal["ambiguous", "unread"]] = dict.fromkeys(unread, "unread")
    for name in asked:
        if name in concerned or None in concerned:
            caps[name] = "ambiguous"
    return Source(spec, notices, tuple(sorted([*asked, *unread]) if unread else asked), caps)
