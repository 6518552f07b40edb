"""Findings about a draft's words: those that can be read in two ways, and whatever else the reader noticed."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from heapbase.language.reading.errors import TextNotice
from heapbase.results import Notice
from heapbase.teaching.checking.draft import DraftTask, Finding, ReadingKey, answers_text
from heapbase_builder.messages import Message, joined
from heapbase_builder.rules.claims import UNLUCKY, Loses, Wins
from heapbase_builder.rules.expressions import Expr, all_of, op, operands
from heapbase_builder.rules.model import TaskModel
from heapbase_builder.rules.task import compile_task

# Notices of the reader that are no fault of the draft, or that the answers must bear out first.
_NO_FINDING = ("skipped_text", "if_none", "explanation_wanted", "any_value")
_DEFINES_UNLUCKY = (
    r"(?:называ|назов|счита|понима)[^.]*неудачн|неудачн[^.]*(?:называ|назов|счита|понима|[—–-] это|то есть)"
)
# What else «неудачный ход» may ask of the position before it.
_UNLUCKY_MEANINGS: dict[str, Expr] = {
    "check.unlucky_threw_a_win": Wins().condition,
    "check.unlucky_was_avoidable": op("not", Loses(1).condition),
}
OtherReading = tuple[str, TaskModel]


def about_words(draft: DraftTask) -> Iterator[Finding]:
    """The findings about a statement's wording: the reader's own, and an unlucky move left undefined."""
    for notice in draft.source.warnings:
        yield from _from_reader(draft, notice)
    yield from _undefined_unlucky(draft)


def _from_reader(draft: DraftTask, notice: Notice) -> Iterator[Finding]:
    spans = notice.spans if isinstance(notice, TextNotice) else ()
    rivals = [rival for rival in draft.source.rivals if spans and set(spans) <= set(rival.spans)]
    # A rival that departs from the draft in several places says nothing new about one of them.
    rivals = [rival for rival in rivals if set(rival.spans) == set(spans)] or rivals
    others: list[OtherReading] = [(rival.description, compile_task(rival.spec).model) for rival in rivals]
    keys = _keys(draft, Message("check.as_read"), others)
    if notice.code == "assumed_rounding":
        yield _with_keys("rounding_unstated", notice.message, keys, spans)
    elif keys:
        yield _with_keys("two_readings", notice.message, keys, spans)
    elif notice.code not in _NO_FINDING and (not rivals or notice.code.endswith("_differs")):
        question = notice.question if isinstance(notice, TextNotice) else None
        yield Finding(notice.code, notice.message, (question,) if question else (), spans=spans)


def _undefined_unlucky(draft: DraftTask) -> Iterator[Finding]:
    asking = _asking_about_unlucky(draft)
    others: list[OtherReading] = []
    for code, before in _UNLUCKY_MEANINGS.items() if asking else ():
        questions = {
            name: tuple(replace(part, where=_with_meaning(part.where, before)) for part in draft.model.questions[name])
            for name in asking
        }
        others.append((Message(code), replace(draft.model, questions=questions)))
    if keys := _keys(draft, Message("check.unlucky_any"), others):
        problem = "check.unlucky_undefined" if draft.source.statement else "check.unlucky_in_file"
        yield _with_keys("two_readings", Message(problem), keys)


def _asking_about_unlucky(draft: DraftTask) -> list[str]:
    """The questions that speak of an unlucky move, if the draft does not say what that is."""
    source = draft.source
    if source.statement is None:
        written = source.spec.question_parts
        return [name for name, parts in written.items() if any("unlucky" in (one.where or "").lower() for one in parts)]
    text = " ".join(source.statement.lower().split())
    if "неудачн" not in text or re.search(_DEFINES_UNLUCKY, text):
        return []
    return list(draft.model.questions)


def _with_meaning(condition: Expr, before: Expr) -> Expr:
    return all_of(condition, before) if UNLUCKY in operands("and", condition) else condition


def _keys(draft: DraftTask, own: Message, others: Sequence[OtherReading]) -> tuple[ReadingKey, ...]:
    """The key of the draft and of each reading that has another; nothing if all agree."""
    solved = [(reading, draft.answers_of(model)) for reading, model in others]
    rivals = [(reading, key) for reading, key in solved if key is None or draft.differing(key)]
    if not rivals:
        return ()
    disputed = {name for _, key in rivals for name in draft.differing(key or {})} or set(draft.solution.answers)
    own_key = {name: draft.answer(name) for name in draft.solution.answers}
    return tuple(
        ReadingKey(reading, {name: list(answer) for name, answer in (key or {}).items() if name in disputed})
        for reading, key in [(own, own_key), *rivals]
    )


def _with_keys(
    code: str, problem: str, keys: tuple[ReadingKey, ...], spans: tuple[tuple[int, int], ...] = ()
) -> Finding:
    lines = [problem]
    for key in keys:
        answers = {name: tuple(answer) for name, answer in key.answers.items()}
        shown = answers_text(answers) if answers else Message("check.unsolved")
        lines.append(Message("check.reading", reading=key.reading, answers=shown))
    return Finding(code, joined("\n  ", lines), tuple(keys[0].answers) if keys else (), keys, spans=spans)
