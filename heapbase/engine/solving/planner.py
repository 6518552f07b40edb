"""The one planner: it offers a task to each way of answering in turn.

To add a way, write a function like `answer_by_runs`, and put it into WAYS. It returns None for a task that is not its.
"""

from collections.abc import Callable

from heapbase.engine.solving.by_rows import answer_by_rows
from heapbase.engine.solving.by_runs import answer_by_runs
from heapbase.engine.solving.request import Answered, Request, Searches
from heapbase.results import Notice
from heapbase_builder.errors import LimitError
from heapbase_builder.messages import Message, joined
from heapbase_builder.rules.proofs import Prover
from heapbase_builder.rules.search import FIRST_EFFORT, LAST_EFFORT, plan_search

# Each is told how far a table of rows would have to search. Rows come last, since they can try any task.
WAYS: tuple[Callable[[Request, Searches], Answered | None], ...] = (answer_by_runs,)


def answer(request: Request) -> Answered:
    """The answers of the first way that takes the task."""
    game, prover = request.task.game, Prover(request.task.game)
    searches = {part: plan_search(game, part, prover) for part in dict.fromkeys(request.task.parts())}
    for way in WAYS:
        if answered := way(request, searches):
            return answered
    reasons = joined("; ", [*request.refusals])
    try:
        answered, effort = answer_by_rows(request, searches), FIRST_EFFORT
        while effort < LAST_EFFORT and (short := [r.part for r in answered.replies if r.needs_longer_search]):
            effort *= 10
            searches |= {part: plan_search(game, part, prover, effort) for part in short}
            request.drafts.close()
            answered = answer_by_rows(request, searches)
    except LimitError as error:
        if not request.refusals:
            raise
        raise LimitError(Message("solve.no_way", rows=error, reasons=reasons)) from None
    if request.refusals and any(reply.status == "bounded" for reply in answered.replies):
        request.warnings.append(Notice("no_runs", reasons))
    return answered
