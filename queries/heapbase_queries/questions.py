"""One SELECT for one part of a question: the values that fit, the answer, and whether the table proves it."""

from heapbase_builder.rules.expressions import Const, Expr, Name, Op
from heapbase_builder.rules.intervals import ANY, Interval
from heapbase_builder.rules.task import Part, Pick
from heapbase_queries.conditions import Query
from heapbase_queries.steps import RulesSql
from heapbase_queries.translate import columns

_ENDLESS = 2**64


def part_sql(rules: RulesSql, part: Part, unsearched: Interval | None = None, games: str | None = None) -> str:
    """A row with `answer`, `status`, `hb_fits` (all values that fit) and `hb_undecided` (a count of starts).

    The starts must be finite. `unsearched` bounds the values of any starts beyond them that are not ruled out.
    In a family there is a row for each row of `games`, led by its parameters.
    """
    query = Query(rules)
    keys = "".join(f"{key}, " for key in columns(rules.game.named("parameter")))
    candidates = _candidates(query, part, keys, games)
    plain = len(part.of) == 1 and not part.by
    found = query.step("found", _plain_values(candidates, keys) if plain else _ranked_values(candidates, keys))
    if games:
        found = f"{games} AS hb_games LEFT JOIN {found} USING ({keys.rstrip(', ')})"
    low, high = "hb_lowest_open", "hb_highest_open"
    if unsearched is not None:
        least, most = (int(max(-_ENDLESS, min(end, _ENDLESS))) for end in (unsearched if plain else ANY))
        low, high = f"least({low}, {least})", f"greatest({high}, {most})"
    totals = query.step(
        "totals",
        f"SELECT {keys}coalesce(hb_fits, []) AS hb_fits, coalesce(hb_undecided, 0) AS hb_undecided,\n"
        f"  {low} AS hb_low, {high} AS hb_high\nFROM {found}",
    )
    answers, proofs, checks = zip(*(_pick(pick, plain, part.descending) for pick in part.picks), strict=True)
    return query.text(
        f"SELECT {keys}({' || '.join(answers)})::BIGINT[] AS answer,\n"
        f"  CASE WHEN hb_low IS NOT NULL AND ({' AND '.join(proofs)}) IS NOT TRUE THEN 'bounded'\n"
        f"    WHEN {' AND '.join(checks)} THEN 'exact' ELSE 'ambiguous' END AS status,\n"
        f"  hb_fits, hb_undecided\nFROM {totals}"
    )


def _candidates(query: Query, part: Part, keys: str, games: str | None) -> str:
    """The starts (or first moves) that fit or may fit: `hb_sure` says which, beside their value and rank."""
    game = query.rules.game
    frame = query.frame(query.step("starts", query.rules.starts(part.start, games)))
    holds = frame.sql.condition(part.where)
    if part.first_move is not None:
        kept = [*columns(game.names), *(unknown.key for unknown in part.start.unknowns)]
        chosen = f"SELECT {', '.join(kept)}, {holds} AS hb_start_fits\nFROM {frame.source}"
        after = query.after_move(query.step("chosen", chosen), [*kept, "hb_start_fits"])
        holds = f"hb_start_fits AND {after.sql.condition(part.first_move)}"
        moved = ", ".join([*kept, *columns(game.names, "to_"), "hb_rule AS move"])
        frame = query.frame(query.step("first", f"SELECT {moved}, {holds} AS hb_move_fits\nFROM {after.source}"))
        holds = "hb_move_fits"

    def listed(exprs: tuple[Expr, ...]) -> str:
        # A formula is not evaluated for a start that is ruled out: it may make no sense there.
        guarded = (
            frame.sql.number(expr)
            if isinstance(expr, Name | Const)
            else f"CASE WHEN hb_holds IS NOT FALSE THEN {frame.sql.number(expr)} END"
            for expr in exprs
        )
        return f"[{', '.join(guarded)}]" if len(part.of) > 1 or part.by else ", ".join(guarded)

    values = f"{listed(part.of)} AS hb_value" + (f", {listed(part.by + part.of)} AS hb_rank" if part.by else "")
    tested = query.step("tested", f"SELECT {keys}{holds} AS hb_holds, {values}\nFROM {frame.source}")
    rank = "hb_rank" if part.by else "hb_value"
    known = "hb_value IS NOT NULL" if len(part.of) == 1 and not part.by else f"list_count({rank}) = len({rank})"
    drawn = " AND hb_value IS DISTINCT FROM 0" if part.of == (Op("winner"),) and part.picks == (Pick("winner"),) else ""
    return query.step(
        "candidates",
        f"SELECT {keys}hb_value, {rank} AS hb_rank, hb_holds IS NOT NULL AND {known} AS hb_sure\n"
        f"FROM {tested} WHERE hb_holds IS NOT FALSE{drawn}",
    )


def _plain_values(candidates: str, keys: str) -> str:
    return (
        f"SELECT {keys}list_sort(list_distinct(list(hb_value) FILTER (hb_sure))) AS hb_fits,\n"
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


def _pick(pick: Pick, plain: bool, descending: bool) -> tuple[str, str, str]:
    """SQL for the list to write; for when no open value can change it; and for when the right number of values fit."""
    count = pick.count or 1
    numbers = "hb_fits" if plain else "flatten(hb_fits)"
    totals = {
        "count": "[len(hb_fits)]",
        "sum": f"[coalesce(list_sum({numbers}), 0)]",
        "product": f"if(len(hb_fits) = 0, [], [list_reduce({numbers}, lambda x, y: x * y, 1::BIGINT)])",
    }
    if pick.kind in totals:
        return totals[pick.kind], "false", "true"
    chosen, proof = "hb_fits", "false"
    if pick.kind in ("min", "smallest"):
        chosen, proof = f"hb_fits[:{count}]", f"hb_fits[{count}] <= hb_low"
    elif pick.kind in ("max", "largest"):
        chosen, proof = f"hb_fits[greatest(1, len(hb_fits) - {count - 1}):]", f"hb_fits[-{count}] >= hb_high"
    if descending:
        chosen = f"list_reverse({chosen})"
    check = {"exactly": "=", "winner": "=", "smallest": ">=", "largest": ">="}.get(pick.kind)
    enough = f"len(hb_fits) {check} {count}" if check else "true"
    return (chosen, proof, enough) if plain else (f"flatten({chosen})", "false", enough)
