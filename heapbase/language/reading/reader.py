"""From the text of statements to tasks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from typing import Literal

import msgspec

from heapbase.language.reading.claims import CLAIMS
from heapbase.language.reading.drafts import draft, quoted
from heapbase.language.reading.errors import Span, TextNotice, UnclearError, UnreadStatementError
from heapbase.language.reading.examples import check_examples
from heapbase.language.reading.facts import Ask, BestPlay, Board, Cue, FirstMover, IfNone, Listed, Order, Unlucky
from heapbase.language.reading.findings import Findings, Said, blaming, of_kind
from heapbase.language.reading.game import Rules, build_rules, find_fields
from heapbase.language.reading.layout import (
    Block,
    Reading,
    mentions,
    name_questions,
    split_questions,
    split_tasks,
)
from heapbase.language.reading.questions import Question, build_question
from heapbase.language.reading.scanning import Scan, said_in, scan
from heapbase.language.reading.starts import START_FACTS, build_starts
from heapbase.language.reading.text.sentences import Sentence, sentences
from heapbase.language.reading.text.vocabulary import MOVE_WORDS
from heapbase.language.writing.summary import summarize
from heapbase.results import Source
from heapbase_builder import limits
from heapbase_builder.errors import InputError, LimitError
from heapbase_builder.rules.spec import StartSpec, TaskSpec
from heapbase_builder.rules.task import compile_task

MAX_CHARACTERS = 1_000_000
MAX_SENTENCES = 400
_MOST_READINGS = 16

_QUESTION_FACTS = (*CLAIMS, *START_FACTS, Ask, BestPlay, Board, Cue, IfNone, Listed, Order, Unlucky)
_ROUNDINGS = {"down": "rounding down", "up": "rounding up", "exact": "only where it comes out whole"}

Doubts = dict[str, Literal["ambiguous", "unread"]]


def read_statements(text: str) -> list[Source | InputError]:
    """One entry for each task in the text: what was read, or why it was not."""
    if len(text) > MAX_CHARACTERS:
        return [LimitError(f"the text is longer than the limit of {MAX_CHARACTERS:,} characters")]
    results: list[Source | InputError] = []
    for part in split_tasks(sentences(text)):
        result = _read_task(part, text)
        if (
            results
            and isinstance(result, Source)
            and isinstance(last := results[-1], Source)
            and _continues(last, result)
        ):
            results[-1] = _joined(last, result)
        else:
            results.append(result)
    return results


def _continues(first: Source, second: Source) -> bool:
    """Some sites print the rules anew above each of the three questions."""
    same = (first.spec.game, first.spec.start) == (second.spec.game, second.spec.start)
    return same and len(second.questions) == 1 and bool(first.questions) and first.questions[-1] < second.questions[0]


def _joined(first: Source, second: Source) -> Source:
    spec = msgspec.structs.replace(first.spec, questions=first.spec.questions | second.spec.questions)
    return Source(
        spec,
        first.warnings + second.warnings,
        first.questions + second.questions,
        first.doubts | second.doubts,
        summarize(compile_task(spec).model).text,
    )


def _read_task(part: Sequence[Sentence], text: str) -> Source | InputError:
    if len(part) > MAX_SENTENCES:
        span = part[0][0].start, part[0][-1].end
        message = f"the task that begins {quoted(text, span)} has more than the limit of {MAX_SENTENCES} sentences"
        return UnreadStatementError(message, spans=(span,))
    scanned = scan(part)
    faults: list[tuple[str, tuple[Span, ...]]]
    faults = [(reading.reason, (reading.fault,)) for reading in scanned.rules if reading.facts is None]
    if not scanned.rules:
        faults = [("no game was found in the text", tuple((s[0].start, s[-1].end) for s in part[:1]))]
    try:
        source = _assemble(scanned, text)
    except UnclearError as error:
        return _refusal(faults or [(str(error), error.spans)], scanned, None, text)
    if not faults and source.questions and not source.spec.questions:
        unread = [
            notice for notice in source.warnings if isinstance(notice, TextNotice) and notice.code == "unread_question"
        ]
        spans = tuple(span for notice in unread for span in notice.spans)
        message = "; ".join(notice.message for notice in unread)
        return UnreadStatementError(message, draft(scanned, source.spec, [notice.message for notice in unread]), spans)
    return _refusal(faults, scanned, source.spec, text) if faults else source


def _refusal(
    faults: list[tuple[str, tuple[Span, ...]]], scanned: Scan, spec: TaskSpec | None, text: str
) -> UnreadStatementError:
    lines = [_with_words(reason, spans, scanned, text) for reason, spans in faults]
    more = f"; and {len(lines) - 3} more" if len(lines) > 3 else ""
    message = "the statement was not read: " + "; ".join(lines[:3]) + more
    return UnreadStatementError(
        message, draft(scanned, spec, lines), tuple(span for _, spans in faults for span in spans)
    )


def _with_words(reason: str, spans: Sequence[Span], scanned: Scan, text: str) -> str:
    """A reason with the words that it is about, and the sentence around them if they are only a part of it."""
    if not spans:
        return reason
    readings = [*scanned.rules, *(reading for chunk in scanned.chunks for reading in chunk.readings)]
    around = next((r.span for r in readings if r.facts is None and r.fault == spans[0] and r.span != r.fault), None)
    words = " and ".join(quoted(text, span) for span in list(dict.fromkeys(spans))[:2])
    return f"{reason}: {words}" + (f" in {quoted(text, around)}" if around else "")


def _rules(said: Said, everywhere: Said, findings: Findings) -> Rules:
    """Where the statement does not say how a division rounds, its example may show it."""
    if len({fact for fact, _ in of_kind(said, FirstMover)}) > 1:
        raise UnclearError("each player is said to move first", *(span for _, span in of_kind(said, FirstMover)))
    fields = find_fields(said, everywhere)
    tried = []
    for way in _ROUNDINGS:
        found = Findings()
        rules = build_rules(said, fields, way, found)
        try:
            checked = check_examples(said, rules, build_starts([], [], rules).spec)
        except InputError as error:
            raise UnclearError(f"the rules as read make no game: {error}") from None
        tried.append((way, rules, found, checked))
        if not rules.moves.guessed:
            break
    agreeing = [each for each in tried if not each[3].notices]
    way, rules, found, checked = (agreeing or tried)[0]
    if rules.moves.guessed:
        note = found.warn if len(agreeing) == 1 else found.doubt
        reason = "as the example shows" if len(agreeing) == 1 else "which is a guess"
        note(
            "assumed_rounding",
            f"it is not said how to divide; read as {_ROUNDINGS[way]}, {reason}",
            *rules.moves.guessed,
        )
    findings.notices += found.notices + checked.notices
    findings.doubtful = found.doubtful or checked.doubtful
    return rules


@dataclass(frozen=True)
class _Outcome:
    question: Question | None
    findings: Findings
    changes_rules: bool = False


def _question(block: Block, common: Said, rules: Rules) -> _Outcome:
    """A sentence may be read in several ways, if all of them come to the same question."""
    knotty = [reading for reading in block.readings if reading.rivals]
    if prod(len(reading.rivals) + 1 for reading in knotty) <= _MOST_READINGS:
        ways = [[each, *(replace(each, facts=facts) for facts in each.rivals)] for each in block.readings]
        outcomes = [_read_one_way(replace(block, readings=list(way)), common, rules) for way in product(*ways)]
        if all(outcome.question == outcomes[0].question for outcome in outcomes):
            return max(outcomes, key=lambda outcome: (outcome.changes_rules, outcome.findings.doubtful))
    return _Outcome(None, Findings([TextNotice("unread_question", "can be read in two ways", (knotty[0].span,))]))


def _read_one_way(block: Block, common: Said, rules: Rules) -> _Outcome:
    findings = Findings()
    strays = [r for r in block.readings if r.facts is None or not all(isinstance(f, _QUESTION_FACTS) for f in r.facts)]
    for stray in strays:
        reason, fault = (stray.reason, stray.fault) if stray.facts is None else ("a rule inside a question", stray.span)
        findings.warn("unread_question", reason, fault)
    if strays:
        return _Outcome(None, findings, any(map(_may_be_rule, strays)))
    try:
        with blaming((block.readings[0].span[0], block.readings[-1].span[1])):
            question = build_question(said_in(block.readings), common, rules, findings)
            try:
                compile_task(TaskSpec(game=rules.spec, start=question.start, questions={"19": question.spec}))
            except InputError as error:
                raise UnclearError(f"as read, it makes no question: {error}") from None
    except UnclearError as error:
        return _Outcome(None, Findings([TextNotice("unread_question", str(error), error.spans)]))
    return _Outcome(question, findings)


def _may_be_rule(reading: Reading) -> bool:
    """A stray sentence among the questions may hold for all of them, unless it is plainly about one."""
    if reading.facts is not None:
        return True
    own = (
        reading.asks
        or reading.opens
        or reading.sentence[0].has("известно", "ITEM")
        or mentions(reading.sentence, "VAR", "ответ", "найти")
    )
    lawlike = mentions(
        reading.sentence, *MOVE_WORDS, "нельзя", "завершаться", "обозначать", "куча", "камень", "каждый", "игрок"
    )
    return not own and (lawlike or not reading.claims)


def _usual_number(block: Block, question: Question | None) -> int:
    """The number that a question of this kind has in the exam."""
    where = question.spec.where or "" if question else ""
    referred = any(reading.opens for reading in block.readings)
    if where.startswith("loses") and not where.startswith("loses_in(1)"):
        return 21
    return (
        20 if referred or (where.startswith("wins") and not where.startswith(("wins_in(1)", "wins() and some"))) else 19
    )


def _assemble(scanned: Scan, text: str) -> Source:
    said = said_in(scanned.rules)
    blocks = split_questions(scanned.chunks)
    if len(blocks) > limits.QUESTIONS:
        raise UnclearError(f"there are more questions than the limit of {limits.QUESTIONS}")
    asked = [said_in(block.readings) for block in blocks]
    findings = Findings(list(scanned.findings.notices))
    rules = _rules(said, said + [each for facts in asked for each in facts], findings)
    base = build_starts(said, [], rules)

    outcomes = []
    common = said + [each for facts in asked for each in of_kind(facts, Unlucky)]
    inherited: Said = []
    for block, facts in zip(blocks, asked, strict=True):
        own_start: Said = [(fact, span) for fact, span in facts if isinstance(fact, START_FACTS)]
        has_start = any(isinstance(fact, START_FACTS) for fact, _ in said)
        outcomes.append(_question(block, common + ([] if own_start or has_start else inherited), rules))
        inherited = inherited or own_start
    names = name_questions(
        blocks, scanned.heading, [_usual_number(b, o.question) for b, o in zip(blocks, outcomes, strict=True)]
    )

    notices = [replace(each, message=_with_words(each.message, each.spans, scanned, text)) for each in findings.notices]
    doubts: Doubts = {}
    unsure = findings.doubtful or any(outcome.changes_rules for outcome in outcomes)
    for name, outcome in zip(names, outcomes, strict=True):
        notices += [
            replace(each, message=f"question {name}: {_with_words(each.message, each.spans, scanned, text)}")
            for each in outcome.findings.notices
        ]
        if outcome.question is None or unsure or outcome.findings.doubtful:
            doubts[name] = "ambiguous" if outcome.question else "unread"
    if any(outcome.changes_rules for outcome in outcomes) and any(outcome.question for outcome in outcomes):
        notices.append(TextNotice("unread_rule", "words that were not read may change the rules of every question"))
    questions = {name: outcome.question for name, outcome in zip(names, outcomes, strict=True) if outcome.question}
    spec = _task(rules, {} if base.unsaid else base.spec, questions)
    if not blocks:
        _check_bare(spec, findings)
    model = msgspec.structs.replace(compile_task(spec).model, players=scanned.cast.players)
    return Source(spec, tuple(notices), tuple(names), doubts, summarize(model).text)


def _check_bare(spec: TaskSpec, findings: Findings) -> None:
    """With no question to mark as ambiguous, a doubt is a refusal."""
    if findings.doubtful:
        raise UnclearError(findings.notices[-1].message, *findings.notices[-1].spans)
    if not spec.start:
        raise UnclearError("neither a start nor a question is given")
    try:
        compile_task(spec)
    except InputError as error:
        raise UnclearError(f"the rules as read make no game: {error}") from None


def _task(rules: Rules, base: StartSpec, questions: dict[str, Question]) -> TaskSpec:
    starts = [question.start for question in questions.values()]
    if starts and all(start == starts[0] for start in starts):
        base = starts[0]
    elif any(key in base and key not in start for start in starts for key in ("position", "filter")):
        base = {}
    specs = {
        name: msgspec.structs.replace(
            question.spec, start={k: v for k, v in question.start.items() if base.get(k) != v}
        )
        for name, question in questions.items()
    }
    return TaskSpec(game=rules.spec, start=base, questions=dict(specs))
