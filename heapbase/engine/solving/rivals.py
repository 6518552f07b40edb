"""Solve every reading of a statement. An answer that all of them give stands; otherwise each one's key is told."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from heapbase.engine.scratch import scratch_store
from heapbase.results import Notice, Rival, Solution, Source
from heapbase_builder.errors import HeapbaseError
from heapbase_builder.messages import Message
from heapbase_builder.rules.spec import TaskSpec
from heapbase_builder.store.store import Store

Solver = Callable[[Source, Store], Solution]


def rival_solutions(source: Source, solve: Solver) -> tuple[Solution | None, list[Solution | None]]:
    """The solutions of the task and of each of its rivals, or None for one that has none. Nothing is stored."""
    with scratch_store() as store:

        def solved(spec: TaskSpec) -> Solution | None:
            try:
                return solve(Source(spec), store)
            except HeapbaseError:
                return None

        return solved(source.spec), [solved(rival.spec) for rival in source.rivals]


def with_rivals_weighed(source: Source, solve: Solver) -> Source:
    """The same task, with no doubt left where all readings agree, and with the other keys among its warnings."""
    if not source.rivals:
        return source
    own, others = rival_solutions(source, solve)
    if own is None:
        return source
    doubts, notices = dict(source.doubts), []
    for name, answer in own.answers.items():
        disputes = [
            _dispute(name, rival, other)
            for rival, other in zip(source.rivals, others, strict=True)
            if name in rival.questions and (_sure_answer(other, name) != answer)
        ]
        notices += disputes
        if name in source.contested and not disputes:
            del doubts[name]
            notices.append(Notice("rivals_agree", Message("reading.rivals_agree", question=name)))
    return replace(source, doubts=doubts, warnings=(*source.warnings, *notices), contested=())


def _sure_answer(solution: Solution | None, name: str) -> Sequence[int] | None:
    return solution.answers[name] if solution and solution.status.get(name) in ("exact", "ambiguous") else None


def _dispute(name: str, rival: Rival, solution: Solution | None) -> Notice:
    answer = _sure_answer(solution, name)
    if answer is None:
        return Notice("rival_key", Message("reading.rival_unsolved", question=name, reading=rival.description))
    key = " ".join(map(str, answer)) or "—"
    return Notice("rival_key", Message("reading.rival_key", question=name, reading=rival.description, answer=key))
