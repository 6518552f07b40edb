"""From the text of statements to tasks, with their warnings, doubts and rival readings."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from msgspec import structs

from heapbase.language.reading.drafts import draft
from heapbase.language.reading.errors import Span, TextNotice, UnclearError, UnreadStatementError
from heapbase.language.reading.findings import Findings, Fork
from heapbase.language.reading.layout import is_variation, split_tasks
from heapbase.language.reading.quoting import Quoter
from heapbase.language.reading.rivals import AllReadings, OtherReading, all_readings
from heapbase.language.reading.scanning import ScannedTask, scan
from heapbase.language.reading.text.sentences import Sentence, sentences, span_of
from heapbase.language.reading.variations import scan_variation
from heapbase.language.writing.summary import summarize
from heapbase.results import Rival, Source
from heapbase_builder.errors import InputError, LimitError
from heapbase_builder.messages import Message, joined
from heapbase_builder.rules.spec import TaskSpec
from heapbase_builder.rules.task import compile_task
from heapbase_builder.rules.written import spec_of

MAX_CHARACTERS = 1_000_000
MAX_SENTENCES = 400
_MOST_FAULTS = 3


def read_statements(text: str) -> list[Source | InputError]:
    """One entry for each task in the text: what was read, or why no game could be made out."""
    if len(text) > MAX_CHARACTERS:
        return [LimitError(Message("reading.text_too_long", limit=MAX_CHARACTERS))]
    results: list[Source | InputError] = []
    original: ScannedTask | None = None
    tasks = split_tasks(sentences(text))
    edges = [0, *(task[0][0].start for task in tasks[1:]), len(text)]
    for task, start, end in zip(tasks, edges, edges[1:], strict=False):
        quoter = Quoter(text, [span_of(sentence) for sentence in task])
        if len(task) > MAX_SENTENCES:
            opening = span_of(task[0])
            problem = Message("reading.task_too_long", words=quoter.quoted(opening), limit=MAX_SENTENCES)
            results.append(UnreadStatementError(problem, spans=(opening,)))
            continue
        if original and is_variation(task):
            scanned = scan_variation(task, original)
        else:
            scanned = original = scan(task)
        result = _read_task(scanned, task, quoter)
        if isinstance(result, Source):
            result = replace(result, statement=text[start:end].strip())
            if results and isinstance(last := results[-1], Source) and _continues(last, result):
                result = _joined(last, result)
                results.pop()
        results.append(result)
    return results


def _continues(first: Source, second: Source) -> bool:
    """Some sites print the rules anew above each of the three questions."""
    same = (first.spec.game, first.spec.start) == (second.spec.game, second.spec.start)
    return same and len(second.questions) == 1 and bool(first.questions) and first.questions[-1] < second.questions[0]


def _joined(first: Source, second: Source) -> Source:
    questions = first.spec.questions | second.spec.questions

    def with_all_questions(spec: TaskSpec) -> TaskSpec:
        return structs.replace(spec, questions=questions | spec.questions)

    spec = with_all_questions(first.spec)
    return Source(
        spec,
        first.warnings + second.warnings,
        first.questions + second.questions,
        first.doubts | second.doubts,
        _understood(spec),
        statement=f"{first.statement}\n\n{second.statement}",
        rivals=tuple(replace(rival, spec=with_all_questions(rival.spec)) for rival in first.rivals + second.rivals),
        contested=first.contested + second.contested,
    )


def _understood(spec: TaskSpec) -> str:
    return summarize(compile_task(spec).model).text


def _read_task(scanned: ScannedTask, task: Sequence[Sentence], quoter: Quoter) -> Source | InputError:
    unread = [(Message("reading.not_understood"), each.faults) for each in scanned.rules if not each.is_sure]
    if not scanned.rules:
        return _refusal([(Message("reading.no_game"), tuple(map(span_of, task[:1])))], scanned, None, quoter)
    try:
        readings = all_readings(scanned)
    except UnclearError as error:
        return _refusal([*unread, (error.reason, error.spans)], scanned, None, quoter)
    best = readings.best
    if best.questions and not best.model.questions:
        faults = [(notice.message, notice.spans) for own in best.questions.values() for notice in own.notices]
        return _refusal([*unread, *faults], scanned, spec_of(best.model), quoter)
    return _source(readings, quoter)


def _refusal(
    faults: Sequence[tuple[str, tuple[Span, ...]]], scanned: ScannedTask, spec: TaskSpec | None, quoter: Quoter
) -> UnreadStatementError:
    lines = [quoter.about(reason, spans) for reason, spans in faults]
    shown = lines[:_MOST_FAULTS]
    if len(lines) > _MOST_FAULTS:
        shown.append(Message("reading.more_faults", count=len(lines) - _MOST_FAULTS))
    spans = tuple(span for _, spans in faults for span in spans)
    return UnreadStatementError(
        Message("reading.refused", faults=joined("; ", shown)), draft(scanned, spec, lines), spans
    )


def _source(readings: AllReadings, quoter: Quoter) -> Source:
    best = readings.best
    spec = spec_of(best.model)
    understood = _understood(spec)
    rivals = tuple(_rival(other, understood) for other in readings.others)
    notices = _notices(best.rules, None, readings, quoter)
    doubts: dict[str, Literal["ambiguous", "unread"]] = {}
    contested = []
    for name in best.questions or best.model.asked:
        own = best.questions.get(name, Findings())
        notices += _notices(own, name, readings, quoter)
        if name not in best.model.asked:
            doubts[name] = "unread"
        elif best.rules.doubtful or own.doubtful or any(name in names for names in readings.unsettled.values()):
            doubts[name] = "ambiguous"
        elif any(name in rival.questions for rival in rivals):
            doubts[name] = "ambiguous"
            contested.append(name)
    return Source(
        spec, tuple(notices), tuple(best.questions), doubts, understood, rivals=rivals, contested=tuple(contested)
    )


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


def _rival(other: OtherReading, understood: str) -> Rival:
    """A way that has no description of its own is told by the lines in which the task then differs."""
    spec = spec_of(other.model)
    lines = " ".join(line for line in _understood(spec).splitlines() if line not in understood.splitlines())
    ways: list[str] = [
        fork.ways[way] or Message("reading.way_told", lines=lines) for fork, way in other.departures.items()
    ]
    notices = [fork.notice for fork in other.departures]
    spans = tuple(span for notice in notices for span in notice.spans)
    return Rival(joined("; ", list(dict.fromkeys(ways))), spec, other.questions, spans, notices[0].part)
