"""The one planner: it decides how far open ranges are searched, and answers by runs or else by rows."""

from collections.abc import Iterable

from heapbase.engine.solving.by_rows import answer_by_rows
from heapbase.engine.solving.by_runs import answer_by_runs
from heapbase.engine.solving.request import Answered, Request, Searches
from heapbase.results import Notice
from heapbase_builder.building import estimate
from heapbase_builder.errors import LimitError
from heapbase_builder.messages import Message, joined
from heapbase_builder.rules.intervals import cells, is_finite
from heapbase_builder.rules.proofs import MOST_BOXES, Prover
from heapbase_builder.rules.reach import start_box
from heapbase_builder.rules.search import FIRST_EFFORT, LAST_EFFORT, MOST_PROVED_STARTS, greatest_number, plan_search
from heapbase_builder.rules.task import Part, Task

_GLANCE_BOXES = 40
# The moves from the starts of a search that cannot close its range: of any, and of one that is proved to find nothing.
_MOST_MOVES_IN_VAIN, _MOST_MOVES_FOR_NOTHING = 100_000_000, 1_000_000


def answer(request: Request) -> Answered:
    """The replies to a task, and their table. Rows come last, since they can try any task."""
    task = request.task
    # Beside a large threshold, a proof that few starts matter is unlikely, so it waits until runs decline.
    is_large = greatest_number(task.game, {}) > MOST_PROVED_STARTS
    prover = Prover(task.game, _GLANCE_BOXES if is_large else MOST_BOXES)
    searches = _planned(task, task.parts(), prover)
    if answered := answer_by_runs(request, searches):
        return answered
    if is_large:
        prover = Prover(task.game)
        searches = _planned(task, task.parts(), prover)
    if not request.refusals:
        return _search_rows(request, searches, prover)
    reasons = joined("; ", [*request.refusals])
    try:
        _refuse_futile_search(task, searches, prover)
        answered = _search_rows(request, searches, prover)
    except LimitError as error:
        raise LimitError(Message("solve.no_way", rows=error, reasons=reasons)) from None
    if any(reply.status == "bounded" for reply in answered.replies):
        request.warnings.append(Notice("no_runs", reasons))
    return answered


def _planned(task: Task, parts: Iterable[Part], prover: Prover, effort: int = FIRST_EFFORT) -> Searches:
    return {part: plan_search(task.game, part, prover, effort) for part in parts}


def _search_rows(request: Request, searches: Searches, prover: Prover) -> Answered:
    """Rows, over ever more of an open range while an answer lacks its least values."""
    answered, effort = answer_by_rows(request, searches), FIRST_EFFORT
    while effort < LAST_EFFORT and (short := [reply.part for reply in answered.replies if reply.needs_longer_search]):
        effort *= 10
        longer = _planned(request.task, short, prover, effort)
        if _finds_nothing(longer, prover):
            continue
        searches = {**searches, **longer}
        _refuse_futile_search(request.task, searches, prover)
        request.drafts.close()
        answered = answer_by_rows(request, searches)
    return answered


def _finds_nothing(searches: Searches, prover: Prover) -> bool:
    """Whether it is proved that no start of these searches fits, while others beyond them may."""
    return all(search.unsearched and prover.none_fit(part, search.ranges) for part, search in searches.items())


def _refuse_futile_search(task: Task, searches: Searches, prover: Prover) -> None:
    """Beside a large threshold, a search that would take long and still leave the range open is not begun."""
    for part, search in searches.items():
        box = start_box(task.game, part.start, search.ranges) if search.unsearched else None
        if box and is_finite(box) and greatest_number(task.game, {}) > MOST_PROVED_STARTS:
            moves = cells(search.ranges) * estimate(task.game, box)[1]
            if moves > _MOST_MOVES_IN_VAIN or (moves > _MOST_MOVES_FOR_NOTHING and _finds_nothing(searches, prover)):
                raise LimitError(Message("solve.futile_search", starts=cells(search.ranges), moves=moves))
