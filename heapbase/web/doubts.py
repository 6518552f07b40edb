"""What is in doubt in a statement, and what is left of that once the user has settled some of it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeVar, cast

from msgspec import Struct
from msgspec.structs import astuple

from heapbase.language.reading.errors import Span, TextNotice, UnreadStatementError
from heapbase.results import Rival, Source
from heapbase.tasks.sources import Entry
from heapbase.teaching.doubts import casts_doubt
from heapbase_builder.messages import Message
from heapbase_builder.rules.expressions import Expr
from heapbase_builder.rules.model import TaskModel
from heapbase_builder.rules.spec import TaskSpec
from heapbase_builder.rules.task import model_of

Node = TypeVar("Node")
# By a doubt's place in the list, the way in which it is settled: 0 as it was read, 1 as its first rival, and so on.
Settled = Mapping[int, int]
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
    content, notices = entry.content, []
    rivals = content.rivals if isinstance(content, Source) else ()

    def rivals_at(notice: TextNotice) -> tuple[Rival, ...]:
        return tuple(rival for rival in rivals if (rival.codes, rival.spans) == ((notice.code,), notice.spans))

    if isinstance(content, UnreadStatementError):
        notices = [notice for notice in content.notices if casts_doubt(notice)]
        # Whatever the form is given, the statement as a whole was not read.
        if all(notice.question for notice in notices):
            notices.append(TextNotice("unread_rule", Message("page.check_whole")))
    elif isinstance(content, Source):
        told = [notice for notice in content.warnings if isinstance(notice, TextNotice)]
        for name in content.doubts:
            own = [each for each in told if each.question in (None, name) and (casts_doubt(each) or rivals_at(each))]
            notices += own or [TextNotice("unread_words", Message("page.check_question"), question=name)]
    return tuple(Doubt(each, _quote(entry.text, each.spans), rivals_at(each)) for each in dict.fromkeys(notices))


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


def with_readings(model: TaskModel, read: TaskModel, doubts: Sequence[Doubt], old: Settled, new: Settled) -> TaskModel:
    """The model with each doubt taken in its `new` way. `read` is the statement as it was first read."""
    for place, doubt in enumerate(doubts):
        ways = dict(enumerate([read, *(model_of(rival.spec) for rival in doubt.rivals)]))
        before, after = (ways.get(settled.get(place, 0), read) for settled in (old, new))
        model = _changed_alike(model, before, after)
    return model


def _changed_alike(node: Node, before: object, after: object) -> Node:
    """A part of a model, changed just where `after` differs from `before`."""
    versions: tuple[Any, Any, Any] = (node, before, after)
    changed: Any = after
    if before == after:
        changed = node
    elif type(node) is type(before) is type(after):
        if isinstance(node, Struct) and not isinstance(node, Expr):
            fields = map(_changed_alike, *map(astuple, versions))
            changed = type(node)(**dict(zip(node.__struct_fields__, fields, strict=True)))
        elif isinstance(node, tuple) and len(versions[1]) == len(versions[2]) <= len(node):
            changed = (*map(_changed_alike, *versions), *node[len(versions[1]) :])
        elif isinstance(node, dict):
            changed = {key: _changed_alike(node[key], versions[1].get(key), versions[2].get(key)) for key in node}
    return cast(Node, changed)


def still_doubted(spec: TaskSpec, doubts: Sequence[Doubt], settled: Settled) -> Source:
    """A mended task, in which no answer is exact while a doubt about it is open."""
    notices = tuple(doubt.notice for place, doubt in enumerate(doubts) if place not in settled)
    asked, concerned = list(model_of(spec).asked), {notice.question for notice in notices}
    caps: dict[str, Literal["ambiguous", "unread"]] = {name: "ambiguous" for name in asked if {None, name} & concerned}
    unread = [name for name in concerned if name and name not in asked]
    for name in unread:
        caps[name] = "unread"
    return Source(spec, notices, tuple(sorted([*asked, *unread]) if unread else asked), caps)
