"""A question's condition over games whose tables are arrays. A look ahead is then an index, not a join.

A row of the games has its parameters, `hb_scores` and `hb_bases`; heapbase_builder/families/dense.py describes them.
"""

from collections.abc import Mapping

from heapbase_builder.families.dense import TOP
from heapbase_builder.rules.expressions import QUANTIFIERS, Const, Expr, Name, Op, all_of, operands, substitute
from heapbase_builder.rules.game import Game
from heapbase_builder.rules.intervals import Box
from heapbase_builder.rules.task import Part, Start
from heapbase_queries.steps import RulesSql, as_searched
from heapbase_queries.translate import Translator

_MOST_LOOKUPS = 200


def _lookups(game: Game, expr: Expr) -> int:
    if not isinstance(expr, Op):
        return 0
    inner = sum(_lookups(game, arg) for arg in expr.args)
    if expr.op not in QUANTIFIERS:
        return inner
    return sum(_MOST_LOOKUPS + 1 if move.amounts else inner + 1 for move in game.chosen(expr.labels))


def suits(game: Game, part: Part) -> bool:
    """Whether the question is short enough to write out move by move."""
    return part.first_move is None and sum(_lookups(game, expr) for expr in part.expressions()) <= _MOST_LOOKUPS


def _is_own_value(condition: Expr) -> bool:
    return isinstance(condition, Op) and condition.op in ("win", "loss")


def _condition(sql: Translator, condition: Expr) -> str:
    """Without the parts that hold all over the translator's box."""
    return sql.condition(all_of(*(part for part in operands("and", condition) if not sql.bounds.truth(part))))


def _choice(test: str, yes: str, no: str) -> str:
    return {"true": yes, "false": no}.get(test, f"(CASE WHEN {test} THEN {yes} ELSE {no} END)")


class ScoresSql:
    """The parameters and all unfinished positions lie in `box`. `leading` has the origin and stride of each field."""

    def __init__(self, rules: RulesSql, box: Box, leading: Mapping[str, tuple[int, int]]) -> None:
        self._game, self._box, self._leading = rules.game, box, leading

    def fitting(self, start: Start, where: Expr, games: str) -> tuple[str, Translator]:
        """A SELECT of the starts where the condition holds, and a translator of other expressions about them."""
        source, ranges = games, start.ranges(self._box)
        plain, start = Translator(self._box | ranges), as_searched(start)
        for unknown in start.unknowns:
            ends = ", ".join(plain.number(end) for end in (unknown.low, unknown.high) if end is not None)
            source = f"(SELECT *, unnest(generate_series({ends})) AS {unknown.key} FROM {source})"
        fields = {name: plain.number(value) for name, value in zip(self._game.names, start.position, strict=True)}
        sql = self._at(fields, self._box, unfinished=True)
        parameters = {name: self._box[name] for name in self._game.named("parameter")}
        exists = _condition(Translator(parameters | ranges), start.admits(self._game))
        # AND is quicker than CASE, but may try the condition where there is no start.
        harmless = _is_own_value(where) and not any(map(plain.bounds.may_fail, start.position))
        holds = f"{sql.condition(where)} AND {exists}" if harmless else _choice(exists, sql.condition(where), "false")
        return f"SELECT * FROM {source}\nWHERE {holds}", sql

    def _at(self, fields: Mapping[str, str], box: Box, *, unfinished: bool) -> Translator:
        game, plain = self._game, Translator(box, fields)
        over = "false" if unfinished else _condition(plain, game.end)
        line = " + ".join(f"({fields[name]} - ({low})) * {stride}" for name, (low, stride) in self._leading.items())
        score = f"hb_scores[{f'hb_bases[{line} + 1]' if line else 'hb_bases'} + {fields[game.names[-1]]}]"
        final = _choice(plain.condition(game.last_mover_wins), f"({-TOP})", str(TOP - game.losing_move_counts))
        score = _choice(over, final, score)

        def probe(asked: Op) -> str:
            if asked.op in QUANTIFIERS:
                found = self._quantified(asked, fields)
                nothing = "0" if asked.op == "count_moves" else "false"
                return _choice(over, nothing, found)
            if asked.args:
                least, most = (min(arg.value, TOP - 1) for arg in asked.args if isinstance(arg, Const))
                low, high = (TOP - most, TOP - least) if asked.op == "win" else (least - TOP, most - TOP)
                return f"({score} BETWEEN {low} AND {high})"
            plies = f"({TOP} - abs({score}))::BIGINT"
            return {
                "win": f"({score} > 0)",
                "loss": f"({score} < 0)",
                "draws": "false",
                "finished": over,
                "winner": f"if({score} > 0, 1, 2)::BIGINT",
                "plies": plies,
                "depth": f"(({plies} + ({score} > 0)::BIGINT) // 2)",
            }[asked.op]

        return Translator(box, fields, probe)

    def _quantified(self, asked: Op, fields: Mapping[str, str]) -> str:
        game, here = self._game, Translator(self._box, fields)
        guards, outcomes = [], []
        for move in game.chosen(asked.labels):
            results = {name: move.result(name) for name in game.names}
            guard = all_of(move.when, substitute(move.allowed, {Name(f"to_{n}"): to for n, to in results.items()}))
            reached = {name: here.number(result) for name, result in results.items()}
            box = {name: here.bounds(result) for name, result in results.items()}
            holds = self._at(reached, box, unfinished=False).condition(asked.args[0])
            guards.append(_condition(here, guard))
            otherwise = str(asked.op == "every_move").lower()
            outcomes.append(_choice(guards[-1], holds, otherwise))
        if asked.op == "count_moves":
            return f"({' + '.join(f'({holds})::BIGINT' for holds in outcomes)})"
        if asked.op == "some_move":
            return f"({' OR '.join(outcomes)})"
        return f"(({' OR '.join(guards)}) AND {' AND '.join(outcomes)})"
