"""One SELECT for one part of a question: the values that fit, the answer, and whether the table proves it."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from heapbase_builder.rules.expressions import Const, Expr, Name, names
from heapbase_builder.rules.intervals import ANY, Interval
from heapbase_builder.rules.model import Pick, PickKind
from heapbase_builder.rules.task import Part
from heapbase_queries.conditions import Frame, Query
from heapbase_queries.steps import RulesSql, as_searched
from heapbase_queries.translate import columns, quote

_ENDLESS = 2**64
# The answers that a few values at one end decide.
FROM_THE_LEAST, FROM_THE_GREATEST = (PickKind.MIN, PickKind.SMALLEST), (PickKind.MAX, PickKind.LARGEST)


class PickSql(NamedTuple):
    """The list that an answer writes; whether no open value can change it; and whether the right number fit."""

    values: str
    is_proved: str = "false"
    is_enough: str = "true"


def part_sql(rules: RulesSql, part: Part, unsearched: Interval | None = None) -> str:
    """A row with `answer`, `status`, `hb_fits` (all values that fit) and `hb_undecided` (a count of starts).

    The starts must be finite. `unsearched` bounds the values of any starts beyond them that are not ruled out.
    """
    query = Query(rules)
    return query.text(_reply(query, part, unsearched))


def parts_sql(rules: RulesSql, parts: Sequence[tuple[Part, Interval | None]]) -> str:
    """One row with a struct for each part: what `part_sql` gives. The parts share their common steps."""
    query = Query(rules)
    replies = [query.step("reply", _reply(query, part, unsearched)) for part, unsearched in parts]
    aliases = [f"hb_part_{place}" for place in range(len(replies))]
    sources = " POSITIONAL JOIN ".join(f"{reply} AS {alias}" for reply, alias in zip(replies, aliases, strict=True))
    return query.text(f"SELECT {', '.join(aliases)} FROM {sources}")


def _reply(query: Query, part: Part, unsearched: Interval | None) -> str:
    found = _found(query, part, _joined_candidates(query, part, "", None), "")
    beyond = None
    if unsearched is not None:
        beyond = [bound_sql(end) for end in (unsearched if is_plain(part) else ANY)]
    totals = _totals(query, found, "", beyond)
    return f"SELECT {_answer(part)},\n  hb_fits, hb_undecided\nFROM {totals}"


def members_sql(rules: RulesSql, part: Part, games: str) -> str:
    """A row for each row of `games`, in order of `hb_member`: `answer`, `status`, and what is left open.

    `games` has the parameters, the ranges to search, and `hb_least` and `hb_most`: NULL, or bounds on the values of
    the starts beyond. `hb_lacking` says that a longer search may settle the answer.
    """
    query, keys = Query(rules), "".join(f"{key}, " for key in columns(rules.game.named("parameter")))
    candidates = _joined_candidates(query, replace(part, start=as_searched(part.start)), keys, games)
    kinds = {pick.kind for pick in part.picks}
    only = kinds.pop() if kinds in ({PickKind.MIN}, {PickKind.MAX}) else None
    found = _found(query, part, candidates, keys, only)
    found = f"{games} AS hb_games LEFT JOIN {found} USING ({keys.rstrip(', ')})"
    totals = _totals(query, found, "hb_member, ", ["hb_least", "hb_most"])
    return query.text(f"SELECT {_member_reply(part)}\nFROM {totals} ORDER BY hb_member")


def known_fits_sql(part: Part, games: str) -> str:
    """What `members_sql` gives, where `games` has the values that fit already, in order, as the list `hb_fits`."""
    totals = f"SELECT hb_fits, 0 AS hb_undecided, hb_least AS hb_low, hb_most AS hb_high FROM {games}"
    return f"SELECT {_member_reply(part)}\nFROM ({totals})"


def _member_reply(part: Part) -> str:
    takes_extremes = all(pick.kind in (*FROM_THE_LEAST, *FROM_THE_GREATEST) for pick in part.picks)
    wanted = max(pick.count or 1 for pick in part.picks) if takes_extremes else 0
    return f"{_answer(part)},\n  status = 'bounded' AS hb_bounded, hb_undecided, len(hb_fits) < {wanted} AS hb_lacking"


def is_plain(part: Part) -> bool:
    """Whether each fit is a number that orders itself. Otherwise it is a list of numbers."""
    return len(part.of) == 1 and not part.by


def _found(query: Query, part: Part, candidates: str, keys: str, only: PickKind | None = None) -> str:
    values = _plain_values(candidates, keys, only) if is_plain(part) else _ranked_values(candidates, keys)
    return query.step("found", values)


def _totals(query: Query, found: str, keys: str, beyond: list[str] | None) -> str:
    low, high = "hb_lowest_open", "hb_highest_open"
    if beyond:
        low, high = f"least({low}, {beyond[0]})", f"greatest({high}, {beyond[1]})"
    return query.step(
        "totals",
        f"SELECT {keys}coalesce(hb_fits, []) AS hb_fits, coalesce(hb_undecided, 0) AS hb_undecided,\n"
        f"  {low} AS hb_low, {high} AS hb_high\nFROM {found}",
    )


def _answer(part: Part) -> str:
    """The columns `answer` and `status`, from the totals."""
    picks = [pick_sql(pick, plain=is_plain(part), descending=part.descending) for pick in part.picks]
    return f"({' || '.join(pick.values for pick in picks)})::BIGINT[] AS answer,\n  {status_sql(picks)} AS status"


def status_sql(picks: Sequence[PickSql]) -> str:
    """An answer's status. `hb_low` is NULL if nothing is open."""
    proofs, checks = [pick.is_proved for pick in picks], [pick.is_enough for pick in picks]
    return (
        f"CASE WHEN hb_low IS NOT NULL AND ({' AND '.join(proofs)}) IS NOT TRUE THEN 'bounded'\n"
        f"    WHEN {' AND '.join(checks)} THEN 'exact' ELSE 'ambiguous' END"
    )


def bound_sql(end: float) -> str:
    """A bound on open values, which may be infinite."""
    return str(int(max(-_ENDLESS, min(end, _ENDLESS))))


def _joined_candidates(query: Query, part: Part, keys: str, games: str | None) -> str:
    game = query.rules.game
    frame = query.frame(query.step("starts", query.rules.starts(part.start, games)))
    holds = frame.sql.condition(part.where)
    if part.first_move is not None:
        kept = [*columns(game.names), *(unknown.key for unknown in part.start.unknowns)]
        chosen = f"SELECT {', '.join(kept)}, {holds} AS hb_start_fits\nFROM {frame.source}"
        after = query.after_move(query.step("chosen", chosen), [*kept, "hb_start_fits"])
        holds = f"hb_start_fits AND {after.sql.condition(part.first_move)}"
        moved = ", ".join([*kept, *columns(game.names, "to_"), "hb_rule"])
        moves = query.step("first", f"SELECT {moved}, {holds} AS hb_move_fits\nFROM {after.source}")
        results = [
            f"{query.rules.true_result(name, quote(f'to_{name}'))} AS {quote(f'to_{name}')}"
            for name in game.names
            if f"to_{name}" in names(*part.of, *part.by)
        ]
        fitting = ", ".join([*kept, *results, "hb_rule AS move", "hb_move_fits"])
        frame = query.frame(query.step("fitting", f"SELECT {fitting} FROM {moves} WHERE hb_move_fits IS NOT FALSE"))
        holds = "hb_move_fits"
    return _candidates(query, part, keys, frame, holds)


def _candidates(query: Query, part: Part, keys: str, rows: Frame, holds: str) -> str:
    """The starts (or first moves) that fit or may fit: `hb_sure` says which, beside their value and rank."""

    def listed(exprs: tuple[Expr, ...]) -> str:
        # A formula is not evaluated for a start that is ruled out: it may make no sense there.
        guarded = (
            rows.sql.number(expr)
            if isinstance(expr, Name | Const)
            else f"CASE WHEN ({holds}) IS NOT FALSE THEN {rows.sql.number(expr)} END"
            for expr in exprs
        )
        return f"[{', '.join(guarded)}]" if len(part.of) > 1 or part.by else ", ".join(guarded)

    values = f"{listed(part.of)} AS hb_value" + (f", {listed(part.by + part.of)} AS hb_rank" if part.by else "")
    tested = query.step("tested", f"SELECT {keys}{holds} AS hb_holds, {values}\nFROM {rows.source}")
    rank = "hb_rank" if part.by else "hb_value"
    known = "hb_value IS NOT NULL" if is_plain(part) else f"list_count({rank}) = len({rank})"
    return query.step(
        "candidates",
        f"SELECT {keys}hb_value, {rank} AS hb_rank, hb_holds IS NOT NULL AND {known} AS hb_sure\n"
        f"FROM {tested} WHERE hb_holds IS NOT FALSE",
    )


def _plain_values(candidates: str, keys: str, only: PickKind | None) -> str:
    """With `only` ("min" or "max") the other values are not kept."""
    values = f"[{only}(hb_value) FILTER (hb_sure)]" if only else "list(hb_value) FILTER (hb_sure)"
    return (
        f"SELECT {keys}list_sort(list_distinct({values})) AS hb_fits,\n"
        "  count(*) FILTER (NOT hb_sure) AS hb_undecided,\n"
        f"  min(coalesce(hb_value, -{_ENDLESS})) FILTER (NOT hb_sure) AS hb_lowest_open,\n"
        f"  max(coalesce(hb_value, {_ENDLESS})) FILTER (NOT hb_sure) AS hb_highest_open\n"
        f"FROM {candidates} GROUP BY ALL"
    )


def _ranked_values(candidates: str, keys: str) -> str:
    return (
        f"SELECT {keys}list(hb_value ORDER BY hb_rank) FILTER (hb_sure) AS hb_fits,\n"
        "  sum(hb_starts) FILTER (NOT hb_sure)::BIGINT AS hb_undecided,\n"
        f"  min(-{_ENDLESS}) FILTER (NOT hb_sure) AS hb_lowest_open,\n"
        f"  max({_ENDLESS}) FILTER (NOT hb_sure) AS hb_highest_open\n"
        f"FROM (SELECT {keys}hb_value, hb_sure, min(hb_rank) AS hb_rank, count(*) AS hb_starts\n"
        f"  FROM {candidates} GROUP BY ALL)\n"
        "GROUP BY ALL"
    )


def pick_sql(pick: Pick, *, plain: bool, descending: bool) -> PickSql:
    """One pick from `hb_fits`, the values that fit. Those that are open lie between `hb_low` and `hb_high`."""
    count = pick.count or 1
    numbers = "hb_fits" if plain else "flatten(hb_fits)"
    totals = {
        PickKind.COUNT: "[len(hb_fits)]",
        PickKind.SUM: f"[coalesce(list_sum({numbers}), 0)]",
        PickKind.PRODUCT: f"if(len(hb_fits) = 0, [], [list_reduce({numbers}, lambda x, y: x * y, 1::BIGINT)])",
    }
    if pick.kind in totals:
        return PickSql(totals[pick.kind])
    if pick.kind is PickKind.WINNER:  # 0 stands for a draw
        return PickSql(f"list_filter({numbers}, lambda x: x != 0)", is_enough=f"{numbers} IN ([1], [2])")
    chosen, proof = "hb_fits", "false"
    if pick.kind in FROM_THE_LEAST:
        chosen, proof = f"hb_fits[:{count}]", f"hb_fits[{count}] <= hb_low"
    elif pick.kind in FROM_THE_GREATEST:
        chosen, proof = f"hb_fits[greatest(1, len(hb_fits) - {count - 1}):]", f"hb_fits[-{count}] >= hb_high"
    if descending:
        chosen = f"list_reverse({chosen})"
    check = {PickKind.EXACTLY: "=", PickKind.SMALLEST: ">=", PickKind.LARGEST: ">="}.get(pick.kind)
    enough = f"len(hb_fits) {check} {count}" if check else "true"
    return PickSql(chosen, proof, enough) if plain else PickSql(f"flatten({chosen})", is_enough=enough)
