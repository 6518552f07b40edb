"""From the text of statements to tasks, with their warnings, doubts and rival readings."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from heapbase.language.reading.assembly.drafts import assemble_pieces, draft
from heapbase.language.reading.assembly.rivals import AllReadings, OtherReading, all_readings
from heapbase.language.reading.assembly.salvage import salvaged
from heapbase.language.reading.assembly.task import Assembly
from heapbase.language.reading.errors import Span, UnclearError, UnreadStatementError
from heapbase.language.reading.facts.findings import Findings
from heapbase.language.reading.facts.rules import ClaimFact, MistakeMeaning
from heapbase.language.reading.joining import continues, joined_task, understood_of
from heapbase.language.reading.quoting import Quoter, notices_of
from heapbase.language.reading.scanning.layout import is_variation, split_tasks
from heapbase.language.reading.scanning.scanner import scan
from heapbase.language.reading.scanning.sorting import ScannedTask
from heapbase.language.reading.scanning.variations import scan_variation
from heapbase.language.reading.text.sentences import Sentence, mentions, sentences, span_of
from heapbase.results import Rival, Source
from heapbase_builder.errors import InputError, LimitError
from heapbase_builder.messages import Message, joined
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
            if results and isinstance(last := results[-1], Source) and continues(last, result):
                result = joined_task(last, result)
                results.pop()
        results.append(result)
    return results


def _read_task(scanned: ScannedTask, task: Sequence[Sentence], quoter: Quoter) -> Source | InputError:
    if not scanned.rules:
        return _refusal([(Message("reading.no_game"), tuple(map(span_of, task[:1])))], assemble_pieces(scanned), quoter)
    unread = [(Message("reading.not_understood"), each.faults) for each in scanned.rules if not each.is_sure]
    scanned = salvaged(scanned)
    try:
        readings = all_readings(scanned)
    except UnclearError as error:
        return _refusal([*unread, (error.reason, error.spans)], assemble_pieces(scanned), quoter)
    best = readings.best
    if best.questions and not best.model.questions:
        faults = [(notice.message, notice.spans) for own in best.questions.values() for notice in own.notices]
        return _refusal([*unread, *faults], best, quoter)
    return replace(_source(readings, quoter), undefined_terms=_undefined_terms(scanned))


def _refusal(faults: Sequence[tuple[str, tuple[Span, ...]]], pieces: Assembly, quoter: Quoter) -> UnreadStatementError:
    lines = [quoter.about(reason, spans) for reason, spans in faults]
    shown = lines[:_MOST_FAULTS]
    if len(lines) > _MOST_FAULTS:
        shown.append(Message("reading.more_faults", count=len(lines) - _MOST_FAULTS))
    every_fork = {fork: () for findings in (pieces.rules, *pieces.questions.values()) for fork in findings.forks}
    return UnreadStatementError(
        Message("reading.refused", faults=joined("; ", shown)),
        draft(pieces.model, lines),
        tuple(span for _, spans in faults for span in spans),
        model=pieces.model,
        questions=tuple(pieces.questions),
        notices=notices_of(AllReadings(pieces, unsettled=dict(every_fork)), quoter),
    )


def _undefined_terms(scanned: ScannedTask) -> tuple[str, ...]:
    readings = [*scanned.rules, *(reading for chunk in scanned.chunks for reading in chunk.readings)]
    used = any(
        reading.says(ClaimFact) and mentions(reading.sentence, "неудачный", "ошибка", "ошибиться")
        for reading in readings
    )
    return ("unlucky",) if used and not any(reading.says(MistakeMeaning) for reading in readings) else ()


def _source(readings: AllReadings, quoter: Quoter) -> Source:
    best = readings.best
    spec = spec_of(best.model)
    understood = understood_of(spec)
    rivals = tuple(_rival(other, understood) for other in readings.others)
    doubts: dict[str, Literal["ambiguous", "unread"]] = {}
    contested = []
    for name in best.questions or best.model.asked:
        own = best.questions.get(name, Findings())
        if name not in best.model.asked:
            doubts[name] = "unread"
        elif best.rules.doubtful or own.doubtful or any(name in names for names in readings.unsettled.values()):
            doubts[name] = "ambiguous"
        elif any(name in rival.questions for rival in rivals):
            doubts[name] = "ambiguous"
            contested.append(name)
    return Source(
        spec,
        notices_of(readings, quoter),
        tuple(best.questions),
        doubts,
        understood,
        rivals=rivals,
        contested=tuple(contested),
    )


def _rival(other: OtherReading, understood: str) -> Rival:
    """A way that has no description of its own is told by the lines in which the task then differs."""
    spec = spec_of(other.model)
    lines = " ".join(line for line in understood_of(spec).splitlines() if line not in understood.splitlines())
    ways: list[str] = [
        fork.ways[way] or Message("reading.way_told", lines=lines.removesuffix("."))
        for fork, way in other.departures.items()
    ]
    notices = [fork.notice for fork in other.departures]
    spans = tuple(span for notice in notices for span in notice.spans)
    codes = tuple(notice.code for notice in notices)
    return Rival(joined("; ", list(dict.fromkeys(ways))), spec, other.questions, spans, notices[0].part, codes)
