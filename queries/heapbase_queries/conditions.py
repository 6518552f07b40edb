"""A question's condition as a chain of common table expressions, one step of it for each look ahead."""

from collections.abc import Sequence

from heapbase_builder.rules.expressions import QUANTIFIERS, Const, Expr, Op
from heapbase_queries.steps import RulesSql, depth_sql
from heapbase_queries.translate import Translator, columns, quote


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

    def after_move(self, source: str, kept: Sequence[str], labels: Sequence[str] = ()) -> "Frame":
        moves = self.rules.moves(source, kept, self.rules.game.chosen(labels))
        return self.frame(self.step("moves", moves), "to_")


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
        yes, no, undecided = (f"{alias}.hb_{count}" for count in ("yes", "no", "undecided"))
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
        after = query.after_move(origins, [f"{quote(name)} AS {quote('hb_at_' + name)}" for name in names], labels)
        holds = after.sql.condition(condition)
        keys = columns(names, "hb_at_")
        tested = f"SELECT {', '.join(f'{after.name}.{key}' for key in keys)}, {holds} AS hb_holds\nFROM {after.source}"
        return query.step(
            "tally",
            f"SELECT {', '.join(keys)}, count(*) FILTER (hb_holds) AS hb_yes,"
            " count(*) FILTER (NOT hb_holds) AS hb_no,\n"
            f"  count(*) FILTER (hb_holds IS NULL) AS hb_undecided\nFROM {query.step('tested', tested)} GROUP BY ALL",
        )
