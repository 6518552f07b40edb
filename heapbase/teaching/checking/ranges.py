"""Findings about the ranges of a draft's unknowns."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product

from msgspec.structs import replace

from heapbase.teaching.checking.draft import DraftTask, Finding, answers_text, values_text
from heapbase_builder.messages import Message
from heapbase_builder.rules.expressions import FALSE, Const, evaluate
from heapbase_builder.rules.model import QuestionPart, StartSet, Unknown
from heapbase_builder.rules.task import Start, compile_task

# Finished starts lie at the ends of a range, or all along it. So many starts are looked at, from each end.
_MOST_LOOKED_AT = 2_000


def about_ranges(draft: DraftTask) -> Iterator[Finding]:
    yield from _finished_starts(draft)
    yield from _cut_answers(draft)


def _finished_starts(draft: DraftTask) -> Iterator[Finding]:
    task = compile_task(draft.source.spec)
    endless = replace(task.game, end=FALSE)
    for start in dict.fromkeys(part.start for part in task.parts()):
        finished, is_start, is_in_play = [], start.admits(endless), start.admits(task.game)
        for values in _some_starts(start):
            scope = {unknown.key: value for unknown, value in zip(start.unknowns, values, strict=True)}
            with suppress(ArithmeticError):
                if evaluate(is_start, scope) and not evaluate(is_in_play, scope):
                    finished.append(values[0] if len(values) == 1 else values)
        if finished and start.unknowns:
            asking = tuple(name for name, parts in task.questions.items() if any(p.start == start for p in parts))
            message = Message("check.finished_starts", names=", ".join(start.names), values=values_text(finished))
            yield Finding("finished_starts", message, asking)


def _some_starts(start: Start) -> Iterator[tuple[int, ...]]:
    each = max(2, int(_MOST_LOOKED_AT ** (1 / max(1, len(start.unknowns)))))
    return product(*(_ends_of(unknown, each) for unknown in start.unknowns))


def _ends_of(unknown: Unknown, count: int) -> list[int]:
    match unknown.low, unknown.high:
        case Const(low), Const(high):
            whole = range(low, high + 1)
            return sorted({*whole[:count], *whole[-count:]})
        case Const(low), _:
            return list(range(low, low + count))
        case _, Const(high):
            return list(range(high - count + 1, high + 1))
    return list(range(-count, count))


def _cut_answers(draft: DraftTask) -> Iterator[Finding]:
    """A range is part of the question, and no fault, if it has several unknowns or if ever larger starts fit."""
    model, questions = draft.model, {}
    for name, parts in model.questions.items():
        widened = tuple(_widened(part, model.start_of(part)) for part in parts)
        if any(new.start != model.start_of(old) for new, old in zip(widened, parts, strict=True)):
            questions[name] = widened
    if not questions:
        return
    wide = draft.answers_of(replace(model, start=None, questions=questions)) or {}
    for name in draft.differing(wide):
        answers = {"narrow": answers_text({name: draft.answer(name)}), "wide": answers_text({name: wide[name]})}
        yield Finding("range_cuts_answer", Message("check.range_cuts_answer", **answers), (name,))


def _widened(part: QuestionPart, start: StartSet) -> QuestionPart:
    free = [unknown for unknown in start.unknowns if unknown.low != unknown.high]
    if len(free) != 1:
        return replace(part, start=start)
    low = Const(1) if isinstance(free[0].low, Const) and free[0].low.value > 1 else free[0].low
    unknowns = (replace(one, low=low, high=None) if one in free else one for one in start.unknowns)
    return replace(part, start=replace(start, unknowns=tuple(unknowns)))
