"""The relation `runs`: answering from it, listing its starts, and deriving it for a table that has a row for each."""

from collections.abc import Mapping, Sequence

from heapbase_builder import limits
from heapbase_builder.messages import Message
from heapbase_builder.rules.claims import UNLUCKY
from heapbase_builder.rules.intervals import Interval
from heapbase_builder.rules.model import PickKind
from heapbase_builder.rules.task import Part, Start
from heapbase_builder.runs.terms import UNKNOWN, LinearTerm
from heapbase_builder.store.manifest import Manifest
from heapbase_queries.conditions import Query
from heapbase_queries.questions import bound_sql, pick_sql, status_sql
from heapbase_queries.steps import RulesSql, depth_sql
from heapbase_queries.translate import literal, quote

# The answers that need more than the values near the ends of the runs.
_FROM_TOTALS = {PickKind.COUNT: "[hb_count]", PickKind.SUM: "[hb_sum]", PickKind.ALL: "NULL", PickKind.EXACTLY: "NULL"}


def samples_detail(samples: Sequence[range]) -> dict[str, list[list[int]]]:
    """For a manifest's details: the first, last and stride of each run of starts that has positions."""
    return {"samples": [[run[0], run[-1], run.step] for run in samples]}


def samples_of(manifest: Manifest) -> list[range]:
    """The starts for which a table of runs also has positions."""
    return [range(first, last + 1, stride) for first, last, stride in manifest.details.get("samples", ())]


def answer_sql(runs: str, label: str, part: Part, value: LinearTerm, unsearched: Interval | None) -> str:
    """One row: a list for each kind of answer that the part asks for, its `status`, and the `runs` of starts that fit.

    A list is NULL where it is every value, since those are the runs. `unsearched` bounds any values beyond them.
    """

    def valued(start: str) -> str:
        return start if value == UNKNOWN else f"({start})::HUGEINT * {value.slope} + {value.offset}"

    # So many values from each end of each run decide every least, greatest and "exactly".
    near_ends = 1 + max(pick.count for pick in part.picks)
    low, high = map(bound_sql, unsearched) if unsearched else ("NULL", "NULL")
    picks = [pick_sql(pick, plain=True, descending=part.descending) for pick in part.picks]
    answers = ", ".join(
        f"{_FROM_TOTALS.get(pick.kind, sql.values)} AS {quote(pick.kind)}"
        for pick, sql in zip(part.picks, picks, strict=True)
    )
    return f"""WITH hb_fitting AS (
  SELECT first, last, stride, count FROM {runs} WHERE list_contains(fits, {literal(label)})),
hb_ends AS (
  SELECT DISTINCT unnest([{valued("first + stride * hb_i")}, {valued("last - stride * hb_i")}]) AS hb_value
  FROM hb_fitting, range({near_ends}) AS hb_places(hb_i) WHERE hb_i < count),
hb_totals AS (
  SELECT (SELECT coalesce(list(hb_value ORDER BY hb_value), []) FROM hb_ends) AS hb_fits,
    coalesce(sum(count), 0) AS hb_count,
    coalesce(sum((({valued("first")})::HUGEINT + {valued("last")}) * count // 2), 0) AS hb_sum,
    coalesce(list([first, last, stride] ORDER BY first), []) AS hb_runs, {low} AS hb_low, {high} AS hb_high
  FROM hb_fitting)
SELECT {answers},
  {status_sql(picks)} AS status,
  hb_runs AS runs
FROM hb_totals"""


def winner_sql(runs: str, label: str, *, is_open: bool) -> str:
    """One row: who wins the starts that fit a part (1, 2, both or neither), and its `status`."""
    return f"""WITH hb_outcomes AS (SELECT DISTINCT outcome FROM {runs} WHERE list_contains(fits, {literal(label)}))
SELECT list_filter(coalesce(list(list_position(['win', 'loss'], outcome) ORDER BY outcome DESC), []),
    lambda hb_player: hb_player > 0) AS winner,
  CASE WHEN count(*) <= 1 AND {is_open} THEN 'bounded'
    WHEN count(*) = 1 AND min(outcome) != 'draw' THEN 'exact' ELSE 'ambiguous' END AS status
FROM hb_outcomes"""


def starts_sql(name: str, unknown: str) -> str:
    """A row for each of the task's own starts. A run too long to list is an error, unless a filter leaves it out."""
    refusal = literal(Message("runs.too_long_to_expand", name=name, limit=limits.STARTS))
    last = f"CASE WHEN count > {limits.STARTS} THEN error({refusal}) ELSE last END"
    return (
        f"SELECT unnest(generate_series(first, {last}, stride)) AS {quote(unknown)},"
        f" outcome, plies, min_plies, depth, unlucky\nFROM {quote(name)}.runs WHERE start = 0"
    )


def derived_runs_sql(rules: RulesSql, start: Start, parts: Mapping[str, Part]) -> str:
    """The runs along the last unknown of finite starts. `fits` tells which of the labelled `parts` they fit."""
    query = Query(rules)
    frame = query.frame(query.step("starts", rules.starts(start)))
    labels = [
        f"CASE WHEN {frame.sql.condition(part.condition)} THEN {literal(label)} END" for label, part in parts.items()
    ]
    fits = f"list_filter([{', '.join(labels)}]::VARCHAR[], lambda hb_label: hb_label IS NOT NULL)"
    *others, along = (unknown.key for unknown in start.unknowns)
    proved = ", ".join([*others, "outcome", "plies", "min_plies", "unlucky", "fits"])
    marks = f"{frame.sql.condition(UNLUCKY)} AS unlucky, {fits} AS fits"
    keys = ", ".join([*others, along])
    each = query.step("each", f"SELECT {keys}, outcome, plies, min_plies, {marks}\nFROM {frame.source}")
    island = f"{along}::HUGEINT - row_number() OVER (PARTITION BY {proved} ORDER BY {along})"
    named = "".join(f"{unknown.key} AS {quote(unknown.name)}, " for unknown in start.unknowns[:-1])
    return query.text(
        f"SELECT {named}min({along}) AS first, max({along}) AS last, 1::BIGINT AS stride, count(*) AS count,\n"
        f"  outcome, plies, min_plies, {depth_sql()} AS depth, unlucky, fits, 0::BIGINT AS start\n"
        f"FROM (SELECT *, {island} AS hb_island FROM {each})\n"
        f"GROUP BY {proved}, hb_island ORDER BY {', '.join([*others, f'min({along})'])}"
    )
