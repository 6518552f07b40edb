"""The rules in SQL: the starts of a task, the moves from a set of positions, and the values of where they lead."""

from collections.abc import Sequence

from msgspec.structs import replace

from heapbase_builder import limits
from heapbase_builder.messages import Message
from heapbase_builder.rules.expressions import TRUE, Const, Name, all_of, substitute
from heapbase_builder.rules.game import AMOUNT, Game, Move
from heapbase_builder.rules.intervals import Box, cells
from heapbase_builder.rules.model import Unknown
from heapbase_builder.rules.reach import cap_overflows, with_amounts
from heapbase_builder.rules.task import Start
from heapbase_queries.translate import Translator, columns, literal, quote

# So many starts are always listed one by one.
FEW_STARTS = 2_000


def depth_sql(prefix: str = "") -> str:
    return f"({prefix}plies + ({prefix}outcome = 'win')::BIGINT) // 2"


def range_columns(unknown: Unknown) -> tuple[str, str]:
    """The columns in which a family's games have the range that is searched."""
    return f"hb_low_{unknown.name.lower()}", f"hb_high_{unknown.name.lower()}"


def as_searched(start: Start) -> Start:
    """The same starts, with the unknowns held to each game's own range."""
    return replace(start, unknowns=tuple(Unknown(u.name, *map(Name, range_columns(u))) for u in start.unknowns))


class RulesSql:
    """SQL for one game, whose table covers `ranges` and is the relation `positions`.

    The table has no columns for the parameters in `shared`: they stand in the starts, and not in the rules.
    A table of runs has positions only for its `samples`, so those stand for any range of more than FEW_STARTS.
    """

    def __init__(
        self, game: Game, ranges: Box, positions: str, shared: Sequence[str] = (), samples: Sequence[range] = ()
    ) -> None:
        self._shared, self._samples = shared, samples
        self.box, self.positions = game.domain | ranges, positions
        self.game = cap_overflows(game, self.box)
        self.domain: Box = {
            name: (max(low, -limits.INT_MAX), min(high, limits.INT_MAX)) for name, (low, high) in game.domain.items()
        }

    def _is_sampled(self, start: Start) -> bool:
        return bool(self._samples) and len(start.unknowns) == 1 and cells(start.ranges()) > FEW_STARTS

    def start_count(self, start: Start) -> float:
        """At most how many rows `starts` has."""
        return sum(map(len, self._samples)) if self._is_sampled(start) else cells(start.ranges())

    def starts(self, start: Start, games: str | None = None) -> str:
        """The unknowns' keys and the fields of each start. In a family, `games` is a relation of the parameters."""
        sql, parameters = Translator({}), self.game.named("parameter")
        sources = [games] if games else []
        for unknown in start.unknowns:
            ends = ", ".join(sql.number(end) for end in (unknown.low, unknown.high) if end is not None)
            if games:
                sources = [f"(SELECT *, unnest(generate_series({ends})) AS {unknown.key} FROM {sources[0]})"]
            elif self._is_sampled(start):
                runs = ", ".join(f"({run[0]}, {run[-1]}, {run.step})" for run in self._samples)
                values = f"SELECT unnest(generate_series(col0, col1, col2)) AS {unknown.key} FROM (VALUES {runs})"
                low, high = start.ranges()[unknown.key]
                sources.append(f"(FROM ({values}) WHERE {unknown.key} BETWEEN {low} AND {high})")
            else:
                sources.append(f"generate_series({ends}) AS hb_all_{unknown.key}({unknown.key})")
        fields = dict(zip(self.game.names, start.position, strict=True))
        selected = [f"{sql.number(value)} AS {quote(name)}" for name, value in fields.items() if name not in parameters]
        return (
            f"SELECT {', '.join([*columns(parameters), *(unknown.key for unknown in start.unknowns), *selected])}"
            + (f"\nFROM {', '.join(sources)}" if sources else "")
            + f"\nWHERE {Translator(start.ranges()).condition(start.admits(self.game))}"
        )

    def moves(self, source: str, kept: Sequence[str], moves: Sequence[Move] | None = None) -> str:
        """A row for each move from each position of `source`: the `kept` columns, move, hb_rule, and to_FIELD."""
        return "\nUNION ALL ".join(self._move(move, source, kept) for move in moves or self.game.moves)

    def _move(self, move: Move, source: str, kept: Sequence[str]) -> str:
        box = with_amounts(move, self.domain)
        sql = Translator(box)
        label = f" || {AMOUNT} || ".join(map(literal, move.label))
        if move.amounts:
            amounts = f"unnest(generate_series({', '.join(map(sql.number, move.amounts))}))"
            source = f"(SELECT *, {amounts} AS {AMOUNT} FROM {source})"
        results = {name: move.result(name) for name in self.game.names}
        guard = all_of(move.when, substitute(move.allowed, {Name(f"to_{name}"): to for name, to in results.items()}))
        reached = []
        for name, result in results.items():
            value = sql.number(result)
            if guard != TRUE and sql.bounds.may_fail(result):
                # The optimiser may compute a column before it applies the guard.
                value = f"CASE WHEN {sql.condition(guard)} THEN {value} END"
            reached.append(f"{value} AS {quote('to_' + name)}")
        selected = ", ".join([*kept, f"{label} AS move", f"{move.rule}::BIGINT AS hb_rule", *reached])
        return f"SELECT {selected} FROM {source}" + ("" if guard == TRUE else f" WHERE {sql.condition(guard)}")

    def valued(self, source: str, prefix: str = "") -> str:
        """`source` with the value of the position in its columns PREFIX + field, under the same prefix.

        The added columns are hb_finished, outcome, plies and min_plies. A position that is not stored is unknown.
        """
        game = self.game
        here = {name: f"hb_from.{quote(prefix + name)}" for name in game.names}
        sql = Translator(self.domain, here)
        over, lost = sql.condition(game.end), sql.condition(game.last_mover_wins)
        verdict, plies = f"CASE WHEN {lost} THEN 'loss' ELSE 'win' END", "0"
        if isinstance(game.last_mover_wins, Const):
            verdict = "'loss'" if game.last_mover_wins.value else "'win'"
        if game.losing_move_counts:
            plies = f"(NOT {lost})::BIGINT"
        same = " AND ".join(
            f"hb_row.{quote(name)} = {column}" for name, column in here.items() if name not in self._shared
        )
        return (
            f"SELECT hb_from.*, {over} AS {prefix}hb_finished,\n"
            f"  CASE WHEN {over} THEN {verdict} ELSE coalesce(hb_row.outcome, 'unknown') END AS {prefix}outcome,\n"
            f"  CASE WHEN {over} THEN {plies} ELSE hb_row.plies END AS {prefix}plies,\n"
            f"  CASE WHEN {over} THEN {plies} WHEN hb_row.outcome IS NULL THEN 0 ELSE hb_row.min_plies END"
            f" AS {prefix}min_plies\n"
            f"FROM {source} AS hb_from LEFT JOIN {self.positions} AS hb_row ON {same}"
        )

    def true_result(self, name: str, column: str, otherwise: str | None = None) -> str:
        """A move's result in field `name`. Where `column` holds only a cap, it is `otherwise`, or else an error."""
        cases = [
            f"WHEN hb_rule = {move.rule} AND {column} >= {cap} THEN "
            + (otherwise or f"error({literal(Message('play.too_large_to_ask', move=move.name))})")
            for move in self.game.moves
            for field, cap in move.caps
            if field == name
        ]
        return f"(CASE {' '.join(cases)} ELSE {column} END)" if cases else column

    def shown_result(self, name: str) -> str:
        """The column to_NAME, with NULL for a result too large to hold."""
        column = quote(f"to_{name}")
        return f"{self.true_result(name, column, 'NULL')} AS {column}"
