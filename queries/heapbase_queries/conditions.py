"""A question's condition as a chain of common table expressions, one step of it for each look ahead."""

from collections.abc import Sequence

from heapbase_builder.rules.expressions import QUANTIFIERS, Const, Expr, Op
from heapbase_builder.rules.game import Move
from heapbase_queries.slides import Slide, as_slide
from heapbase_queries.steps import RulesSql, depth_sql
from heapbase_queries.translate import Translator, columns, quote

# What a tally counts among the moves of a position.
_COUNTS = {"yes": "hb_holds", "no": "NOT hb_holds", "undecided": "hb_holds IS NULL"}


def has_value(outcome: str, least: str | int, most: str | int, prefix: str = "") -> str:
    """Whether a row is that outcome in least..most plies; NULL where the table does not decide it."""
    return (
        f"(CASE WHEN {prefix}plies IS NOT NULL THEN {prefix}outcome = '{outcome}'"
        f" AND {prefix}plies BETWEEN {least} AND {most}"
        f" WHEN {prefix}outcome NOT IN ('{outcome}', 'unknown') OR {prefix}min_plies > {most} THEN false END)"
    )


class Query:
    """Collects named steps; `text` puts them before a final SELECT. With `inline`, an outer filter reaches them all."""

    def __init__(self, rules: RulesSql, *, inline: bool = False) -> None:
        self.rules, self._as = rules, "AS NOT MATERIALIZED" if inline else "AS"
        self._steps: dict[str, str] = {}

    def step(self, name: str, sql: str) -> str:
        """The name of the step with this SQL, which is added if it is new."""
        return self._steps.setdefault(sql, f"hb_{name}_{len(self._steps) + 1}")

    def text(self, select: str) -> str:
        steps = (f"{name} {self._as} (\n  " + sql.replace("\n", "\n  ") + ")" for sql, name in self._steps.items())
        return "WITH " + ",\n".join(steps) + f"\n{select}"

    def frame(self, source: str, prefix: str = "") -> "Frame":
        """The rows of `source`, with the values of the positions in their columns PREFIX + field."""
        return Frame(self, self.step("valued", self.rules.valued(source, prefix)), prefix)

    def after_move(self, source: str, kept: Sequence[str], moves: Sequence[Move] | None = None) -> "Frame":
        """A row for each of these moves (by default all) from each row of `source`, with the value of its result."""
        return self.frame(self.step("moves", self.rules.moves(source, kept, moves)), "to_")


class Frame:
    """Rows about positions. Translate expressions with `sql` first, then select them from `source`."""

    def __init__(self, query: Query, name: str, prefix: str) -> None:
        self._query, self.name, self._prefix = query, name, prefix
        self._fields = {field: f"{name}.{quote(prefix + field)}" for field in query.rules.game.names}
        self._joins: dict[Op, tuple[str, str]] = {}
        results = {field: query.rules.true_result(field, column) for field, column in self._fields.items()}
        self.sql = Translator(query.rules.domain, results if prefix else self._fields, self._probe)

    @property
    def source(self) -> str:
        return "\n".join([self.name, *(join for _, join in self._joins.values())])

    def _probe(self, probe: Op) -> str:
        outcome, plies, finished = (self._prefix + column for column in ("outcome", "plies", "hb_finished"))
        if probe.op in QUANTIFIERS:
            return self._quantified(probe, finished)
        if probe.args:
            least, most = (arg.value for arg in probe.args if isinstance(arg, Const))
            return has_value(probe.op, least, most, self._prefix)
        known = f"nullif({outcome}, 'unknown')"
        return {
            "win": f"({known} = 'win')",
            "loss": f"({known} = 'loss')",
            "draws": f"({known} = 'draw')",
            "finished": finished,
            "winner": f"(CASE {outcome} WHEN 'win' THEN 1 WHEN 'loss' THEN 2 WHEN 'draw' THEN 0 END)::BIGINT",
            "plies": f"if({outcome} = 'draw', 0, {plies})",
            "depth": f"if({outcome} = 'draw', 0, {depth_sql(self._prefix)})",
        }[probe.op]

    def _quantified(self, probe: Op, finished: str) -> str:
        if probe not in self._joins:
            tally = self._tally(probe.args[0], probe.labels, finished)
            alias = f"hb_seen_{len(self._joins) + 1}"
            same = " AND ".join(f"{alias}.{quote('hb_at_' + field)} = {own}" for field, own in self._fields.items())
            self._joins[probe] = (alias, f"LEFT JOIN {tally} AS {alias} ON {same}")
        alias = self._joins[probe][0]
        yes, no, undecided = (f"{alias}.hb_{count}" for count in _COUNTS)
        return {
            "some_move": f"(CASE WHEN {yes} > 0 THEN true WHEN {undecided} > 0 THEN NULL ELSE false END)",
            "every_move": f"(CASE WHEN {no} > 0 THEN false WHEN {undecided} > 0 THEN NULL ELSE {yes} IS NOT NULL END)",
            "count_moves": f"(CASE WHEN {undecided} > 0 THEN NULL ELSE coalesce({yes}, 0) END)",
        }[probe.op]

    def _tally(self, condition: Expr, labels: Sequence[str], finished: str) -> str:
        """For each unfinished position here, how many moves lead to where the condition holds, fails, or is open."""
        query, names = self._query, self._query.rules.game.names
        own = ", ".join(f"{column} AS {quote(field)}" for field, column in self._fields.items())
        origins = query.step("positions", f"SELECT DISTINCT {own} FROM {self.name} WHERE NOT {finished}")
        slides = {move: as_slide(move, query.rules.box) for move in query.rules.game.chosen(labels)}
        tallies = [_slide_tally(query, origins, slide, condition) for slide in slides.values() if slide]
        if listed := [move for move, slide in slides.items() if slide is None]:
            tallies.append(_listed_tally(query, origins, listed, condition))
        if len(tallies) == 1:
            return tallies[0]
        sums = ", ".join(f"sum(hb_{count})::BIGINT AS hb_{count}" for count in _COUNTS)
        together = " UNION ALL ".join(f"FROM {tally}" for tally in tallies)
        return query.step(
            "tally", f"SELECT {', '.join(columns(names, 'hb_at_'))}, {sums} FROM ({together}) GROUP BY ALL"
        )


def _as_origins(names: list[str]) -> list[str]:
    return [f"{quote(name)} AS {quote('hb_at_' + name)}" for name in names]


def _listed_tally(query: Query, origins: str, moves: Sequence[Move], condition: Expr) -> str:
    """The tally of these moves, from a row for each."""
    names = query.rules.game.names
    after = query.after_move(origins, _as_origins(names), moves)
    holds, keys = after.sql.condition(condition), columns(names, "hb_at_")
    tested = f"SELECT {', '.join(f'{after.name}.{key}' for key in keys)}, {holds} AS hb_holds\nFROM {after.source}"
    counts = ",\n  ".join(f"count(*) FILTER ({test}) AS hb_{count}" for count, test in _COUNTS.items())
    return query.step("tally", f"SELECT {', '.join(keys)}, {counts}\nFROM {query.step('tested', tested)} GROUP BY ALL")


def _slide_tally(query: Query, origins: str, slide: Slide, condition: Expr) -> str:
    """The tally of a slide: each result is tested once, and a stretch is the difference of two running counts."""
    names, sql, along = query.rules.game.names, Translator(query.rules.domain), quote(f"to_{slide.field}")
    line = ["hb_rule", *columns([name for name in names if name != slide.field], "to_")]
    ends = [f"{sql.number(slide.low)} AS hb_least", f"{sql.number(slide.high)} AS hb_most"]
    stretches = query.step("stretches", query.rules.moves(origins, [*_as_origins(names), *ends], [slide.rest]))
    on_line = f"PARTITION BY {', '.join(line)}"
    results = query.step(
        "results",
        f"SELECT {', '.join(line)}, unnest(generate_series(greatest(hb_least, hb_covered + 1), hb_most)) AS {along}\n"
        f"FROM (SELECT *, max(hb_most) OVER ({on_line} ORDER BY hb_least, hb_most\n"
        f"  ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS hb_covered FROM {stretches})",
    )
    after = query.frame(results, "to_")
    holds, kept = after.sql.condition(condition), ", ".join(f"{after.name}.{column}" for column in [*line, along])
    tested = query.step("tested", f"SELECT {kept}, {holds} AS hb_holds\nFROM {after.source}")
    counts = ",\n  ".join(
        f"(({test}) IS TRUE)::INTEGER AS hb_own_{count}, sum(hb_own_{count}) OVER hb_line::BIGINT AS hb_{count}"
        for count, test in _COUNTS.items()
    )
    running = query.step(
        "running",
        f"SELECT {', '.join([*line, along])},\n  {counts}\n"
        f"FROM {tested} WINDOW hb_line AS ({on_line} ORDER BY {along} ROWS UNBOUNDED PRECEDING)",
    )
    differences = ",\n  ".join(
        f"hb_last.hb_{count} - hb_first.hb_{count} + hb_first.hb_own_{count} AS hb_{count}" for count in _COUNTS
    )
    joins = [
        f"JOIN {running} AS {alias} ON {alias}.{along} = {end}"
        + "".join(f" AND {alias}.{column} = {stretches}.{column}" for column in line)
        for alias, end in (("hb_first", "hb_least"), ("hb_last", "hb_most"))
    ]
    keys = ", ".join(columns(names, "hb_at_"))
    return query.step("tally", "\n".join([f"SELECT {keys},\n  {differences}", f"FROM {stretches}", *joins]))
