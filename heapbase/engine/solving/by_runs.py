"""Answering from runs of the unknown, where listing the starts would be costly or would prove nothing.

The table has the relation `runs`, and positions for the `samples`: the starts around the ends of the runs that answers
name. Worked solutions and `verify` read those, and so does a question whose value is no linear function of the unknown.
"""

from collections.abc import Sequence
from itertools import chain
from math import inf

import pyarrow as pa
from msgspec.structs import replace

from heapbase.engine.solving.answers import AskedPart, Reply, ask, in_a_row
from heapbase.engine.solving.by_rows import answer_by_rows
from heapbase.engine.solving.naming import BUILT_FROM, is_built
from heapbase.engine.solving.request import Answered, Request, Searches
from heapbase.engine.solving.tables import TablePlan
from heapbase_builder import limits
from heapbase_builder import table_policy as policy
from heapbase_builder.building import estimate
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.rules.intervals import cells, is_finite
from heapbase_builder.rules.model import PickKind
from heapbase_builder.rules.proofs import horizon
from heapbase_builder.rules.reach import enclose, start_box
from heapbase_builder.rules.task import Part, Task
from heapbase_builder.runs.by_period import WINNER, box_of_period
from heapbase_builder.runs.classes import StartRuns, find_runs, labelled_parts, numbered_starts, part_labels, suits_runs
from heapbase_builder.runs.listing import Runs
from heapbase_builder.runs.sets import RunSet, TooManyRunsError
from heapbase_builder.runs.terms import LinearTerm
from heapbase_builder.store.arrow_files import parquet_bytes
from heapbase_queries.runs import answer_sql, samples_detail, winner_sql
from heapbase_queries.steps import FEW_STARTS, RulesSql
from heapbase_queries.strategies import Value
from heapbase_queries.translate import quote

# Rows are as quick as runs for so many starts in a whole box, or for so many positions within a few plies of them.
_MOST_IN_A_BOX, _MOST_REACHED, _PLIES_OF_A_GUESS = 1_000_000, 1_000_000, 3
# Steps of induction: about a second's where rows could soon answer too, and a few seconds' where they could not.
_SOME_EFFORT, MOST_EFFORT = 40_000, 150_000
# The longest list that is written out, in a task with too many starts for rows.
_LONGEST_LIST = 10_000
# The longest list of all values that fit, in any task.
_LONGEST_FITS = 1_000_000
# The most starts that are listed for a value that runs cannot give.
_MOST_LISTED = 20_000
# The samples have so many of the starts that an answer names, and the nearest that do not fit.
_EXAMPLES = 2
_RUNS = pa.schema(
    [
        *((name, pa.int64()) for name in ("first", "last", "stride", "count")),
        ("outcome", pa.string()),
        *((name, pa.int64()) for name in ("plies", "min_plies", "depth")),
        ("unlucky", pa.bool_()),
        ("fits", pa.list_(pa.string())),
        ("start", pa.int64()),
    ]
)


def answer_by_runs(request: Request, searches: Searches) -> Answered | None:
    """The task's answers from runs. None where rows serve better, or runs cannot: `request.refusals` may say why."""
    task, by_period = request.task, box_of_period(request.task) is not None
    most_starts = max((cells(search.ranges) for search in searches.values()), default=0)
    is_listable = most_starts <= limits.STARTS
    rows_are_exact = is_listable and not by_period and not any(search.unsearched for search in searches.values())
    if rows_are_exact and (BUILT_FROM in request.wanted.details or not _is_costly(task, searches)):
        return None
    if is_listable and _has_built_rows(request):
        return None
    if not _suit_runs(searches, by_period=by_period):
        if not is_listable:
            request.refusals.append(Message("runs.refused", reason=Message("runs.unsuited")))
        return None
    rows_are_quick = rows_are_exact and most_starts <= _MOST_IN_A_BOX
    try:
        found = find_runs(task, _SOME_EFFORT if rows_are_quick else MOST_EFFORT)
        proved = _proved_searches(task, searches, found)
        samples = _samples(task, found, by_period=by_period) if by_period or _is_costly(task, proved) else None
    except TooManyRunsError as error:
        request.refusals.append(Message("runs.refused", reason=error))
        return None
    if samples is None:
        # The runs have shown where to look, and that is near enough for an ordinary table.
        return answer_by_rows(request, proved)
    return _answer(request, found, proved, samples)


def _has_built_rows(request: Request) -> bool:
    """Whether the user has built this task's table already, as one of rows."""
    return request.own is not None and is_built(request.own) and not request.own.files_of("runs")


def _suit_runs(searches: Searches, *, by_period: bool) -> bool:
    """Whether runs can answer every part but those whose few starts can simply be listed."""
    demanding = [part for part, search in searches.items() if by_period or cells(search.ranges) > FEW_STARTS]
    return all(suits_runs(part, by_period=by_period) for part in demanding)


def _proved_searches(task: Task, searches: Searches, found: Sequence[StartRuns]) -> Searches:
    """The searches, each replaced by the one that runs have proved, if they have."""
    parts, proved = labelled_parts(task), dict(searches)
    for own in found:
        for label, runs in own.parts.items():
            proved[parts[label]] = runs.search
    return proved


def _is_costly(task: Task, searches: Searches) -> bool:
    """Whether a row for each position would take clearly longer than runs."""
    game = task.game
    for start, count in {part.start.within(own.ranges): cells(own.ranges) for part, own in searches.items()}.items():
        box = start_box(game, start, start.ranges()) if count > FEW_STARTS else None
        if box is None:
            continue
        if count > _MOST_IN_A_BOX or not is_finite(box):
            return True
        is_whole = policy.takes_whole_box(game, enclose(game, box), count, _PLIES_OF_A_GUESS, policy.EASY_BOX)
        if not is_whole and count * estimate(game, box)[1] ** _PLIES_OF_A_GUESS > _MOST_REACHED:
            return True
    return False


def _asks_winner(part: Part) -> bool:
    return part.of == (WINNER,) and part.picks[0].kind is PickKind.WINNER and part.first_move is None


def _samples(task: Task, found: Sequence[StartRuns], *, by_period: bool) -> list[range]:
    """The starts that get positions: examples of each class and each answer, and all that a question must list."""
    parts, listed = labelled_parts(task), []
    examples: list[int] = []
    for own in found:
        first_of_class = {(proved.outcome, proved.min_plies): run[0] for run, proved in reversed(own.runs)}
        known = [value for (outcome, _), value in first_of_class.items() if outcome != "unknown"]
        examples += known or first_of_class.values()
        for label, runs in own.parts.items():
            fitting, picks = Runs(runs.fitting.blocks()), parts[label].picks
            named = [fitting[-pick.count :][:_EXAMPLES] for pick in picks if pick.kind is PickKind.LARGEST]
            examples += chain(fitting[:_EXAMPLES], fitting[-1:], *named)
            examples += [end + side for end, side in zip(fitting[:1] + fitting[-1:], (-1, 1), strict=False)]
            runs_answer_it = runs.value is not None or (by_period and _asks_winner(parts[label]))
            if not runs_answer_it and cells(runs.search.ranges) > FEW_STARTS:
                if len(fitting) > _MOST_LISTED:
                    raise TooManyRunsError(
                        Message("runs.too_many_to_list", question=label, count=len(fitting), limit=_MOST_LISTED)
                    )
                listed.append(runs.fitting)
    return RunSet.union([*listed, *(RunSet.between(value, value) for value in examples)]).runs()


def _answer(request: Request, found: Sequence[StartRuns], searches: Searches, samples: list[range]) -> Answered:
    if not any(own.runs for own in found):
        raise InputError(Message("solve.no_starts"))
    wanted, own = request.in_place_of_own(request.manifest(searches)), request.own
    wanted = replace(wanted, details=wanted.details | samples_detail(samples))
    is_same = own and (own.rules, own.details) == (wanted.rules, wanted.details) and own.files_of("runs")
    if own and is_same and request.is_sound(own):
        return Answered(own, None, _replies(request, found, searches, request.open(own, request.store.folder(own))))
    starts = list(dict.fromkeys(part.start.within(search.ranges) for part, search in searches.items()))
    draft, runs = request.new_draft(), _runs_table(request.task, found)
    for positions in TablePlan(request.task, starts, request.session, request.progress, samples).fill(draft, wanted):
        draft.add("runs", 0, parquet_bytes(runs), len(runs))
        manifest = draft.describe(replace(positions, solver="runs"))
        replies = _replies(request, found, searches, request.open(manifest, draft.folder))
        if not any(reply.needs_wider_table for reply in replies):
            break
    return Answered(manifest, draft, replies)


def _runs_table(task: Task, found: Sequence[StartRuns]) -> pa.Table:
    """The relation `runs`."""
    rows, numbers = [], numbered_starts(task)
    for own in found:
        for run, proved in own.runs:
            plies = proved.min_plies if proved.is_exact else None
            rows.append(
                {
                    "first": run[0],
                    "last": run[-1],
                    "stride": run.step if len(run) > 1 else 1,
                    "count": len(run),
                    "outcome": proved.outcome,
                    "plies": plies,
                    "min_plies": proved.min_plies,
                    "depth": Value(proved.outcome, plies, proved.min_plies, finished=False).depth,
                    "unlucky": proved.unlucky,
                    "fits": list(proved.fits),
                    "start": numbers.index(own.start),
                }
            )
    return pa.Table.from_pylist(rows, schema=_RUNS)


def _replies(request: Request, found: Sequence[StartRuns], searches: Searches, rules: RulesSql) -> list[Reply]:
    """From the runs where a part's value is linear, and its range long or its depth any; otherwise from positions."""
    linear = {label: runs.value for own in found for label, runs in own.parts.items()}
    is_listable = all(cells(search.ranges) <= limits.STARTS for search in searches.values())
    longest = limits.STARTS if is_listable else _LONGEST_LIST
    replies, by_period = [], box_of_period(request.task) is not None
    for question, parts in request.task.questions.items():
        for label, part in zip(part_labels(question, parts), parts, strict=True):
            search, value = searches[part], linear.get(label)
            asked = AskedPart(question, part, search)
            is_deep = label in linear and any(horizon(expr) == inf for expr in part.expressions())
            if is_deep and by_period and _asks_winner(part):
                replies.append(_winner_by_runs(request, asked, label))
            elif value is not None and (is_deep or cells(search.ranges) > FEW_STARTS):
                replies.append(_values_by_runs(request, asked, label, value, longest))
            else:
                replies.append(ask(request.session, rules, asked))
    return replies


def _winner_by_runs(request: Request, asked: AskedPart, label: str) -> Reply:
    sql = winner_sql(f"{quote(request.wanted.name)}.runs", label, is_open=asked.search.unsearched is not None)
    ((winners, status),) = request.session.rows(sql, f"questions.{asked.question}")
    return Reply(asked.question, asked.part, asked.search, sql, winners, status, winners, undecided=0)


def _values_by_runs(request: Request, asked: AskedPart, label: str, value: LinearTerm, longest: int) -> Reply:
    """Lists of more than the `longest` values stay as runs."""
    sql = answer_sql(f"{quote(request.wanted.name)}.runs", label, asked.part, value, asked.search.unsearched)
    ((*picked, status, runs),) = request.session.rows(sql, f"questions.{asked.question}")
    values_that_fit = _values(runs, value)
    every = values_that_fit.backwards() if asked.part.descending else values_that_fit
    answer = in_a_row([_written(every, longest) if values is None else values for values in picked])
    fits = _written(values_that_fit, min(longest, _LONGEST_FITS))
    return Reply(asked.question, asked.part, asked.search, sql, answer, status, fits, undecided=0)


def _values(runs: list[list[int]], value: LinearTerm) -> Runs:
    """The values of these runs of starts, ascending."""
    starts = RunSet.union(RunSet.of_run(range(first, last + 1, stride)) for first, last, stride in runs)
    ordered = Runs(starts.blocks())
    return (ordered if value.slope > 0 else ordered.backwards()).mapped(value.slope, value.offset)


def _written(values: Runs, longest: int) -> Sequence[int]:
    return list(values) if len(values) <= longest else values
