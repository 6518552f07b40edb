"""Single positions: their values, their moves, and the winner's strategy. Every value is read from a table."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Literal

import pyarrow as pa
from msgspec.structs import replace

from heapbase_builder.errors import LimitError, RuleError
from heapbase_builder.messages import Message
from heapbase_builder.rules.expressions import Expr, Name
from heapbase_builder.rules.game import Position
from heapbase_builder.rules.model import Pick, PickKind
from heapbase_builder.rules.task import Part, Start
from heapbase_queries.conditions import Query
from heapbase_queries.questions import part_sql
from heapbase_queries.session import Session
from heapbase_queries.steps import RulesSql
from heapbase_queries.translate import columns

MOST_MOVES = 200_000
_ASKED = "hb_asked"
# A query costs about as much as listing this many moves, so each one also fetches what may be asked next.
_LOOK_AHEAD = 150


class TooManyMovesError(LimitError):
    """A position has more moves than can be listed."""


@dataclass(frozen=True)
class Value:
    """For the player to move. `finished` is whether `end` holds."""

    outcome: Literal["win", "loss", "draw", "unknown"]
    plies: int | None
    min_plies: int | None
    finished: bool

    @property
    def depth(self) -> int | None:
        """The moves that the winner makes."""
        if self.plies is None:
            return None
        return (self.plies + 1) // 2 if self.outcome == "win" else self.plies // 2

    @property
    def is_settled(self) -> bool:
        return self.plies is not None or self.outcome == "draw"

    @property
    def code(self) -> str:
        """W2 or L1; W or L where the depth is not known; = for a draw and ? for an unknown outcome."""
        letter = {"win": "W", "loss": "L", "draw": "=", "unknown": "?"}[self.outcome]
        return letter if self.depth is None else f"{letter}{self.depth}"


@dataclass(frozen=True)
class Step:
    """A move, with the value of where it leads, which is for the opponent. `capped` fields are larger than shown."""

    label: str
    position: Position
    value: Value
    capped: tuple[str, ...] = ()


@dataclass(frozen=True)
class Branch:
    """A node of a strategy: every move of the loser, or one of the winner. `hidden` moves are left out."""

    step: Step
    replies: tuple["Branch", ...]
    hidden: int

    @property
    def is_final(self) -> bool:
        return not self.replies and not self.hidden

    @property
    def height(self) -> int:
        return 1 + max((reply.height for reply in self.replies), default=-1)

    @property
    def lines(self) -> list[tuple["Branch", ...]]:
        """Each path from here to a leaf."""
        return [(self, *line) for reply in self.replies for line in reply.lines] or [(self,)]


class Tablebase:
    """Questions to one table of a session. A position that it lacks is `unknown`."""

    def __init__(self, session: Session, rules: RulesSql) -> None:
        self.session, self.rules, self.game = session, rules, rules.game
        self._values: dict[Position, Value] = {}
        self._moves: dict[tuple[Position, tuple[str, ...]], list[tuple[str, Position, tuple[str, ...]]]] = {}

    def values(self, positions: Sequence[Position]) -> list[Value]:
        if missing := list(dict.fromkeys(position for position in positions if position not in self._values)):
            sql = f"SELECT outcome, plies, min_plies, hb_finished FROM ({self.rules.valued(_ASKED)}) ORDER BY hb_place"
            self._offer(missing, {})
            self._values |= zip(missing, (Value(*row) for row in self.session.rows(sql, "position")), strict=True)
        return [self._values[position] for position in positions]

    def value(self, position: Position) -> Value:
        return self.values([position])[0]

    def nimbers(self, positions: Sequence[Position]) -> list[int]:
        """The Grundy values, from a table that has them and holds all of play. A finished position's is 0."""
        self._offer(positions, {})
        joined = f"{_ASKED} LEFT JOIN {self.rules.positions} USING ({', '.join(columns(self.game.names))})"
        rows = self.session.rows(f"SELECT coalesce(grundy, 0) FROM {joined} ORDER BY hb_place", "position")
        return [nimber for (nimber,) in rows]

    def holds(self, condition: Expr, positions: Sequence[Position], unknowns: Mapping[str, int]) -> list[bool | None]:
        """A question's condition at each position; None where the table does not decide it."""
        query = Query(self.rules)
        frame = query.frame(_ASKED)
        truth = frame.sql.condition(condition)
        self._offer(positions, unknowns)
        sql = query.text(f"SELECT {truth} FROM {frame.source} ORDER BY hb_place")
        return [found for (found,) in self.session.rows(sql, "position")]

    def _offer(self, positions: Sequence[Position], constants: Mapping[str, int]) -> None:
        data = {name: [position[place] for position in positions] for place, name in enumerate(self.game.names)}
        data |= {name: [value] * len(positions) for name, value in constants.items()}
        data["hb_place"] = list(range(len(positions)))
        table = pa.table({name: pa.array(column, pa.int64()) for name, column in data.items()})
        self.session.connection.register(_ASKED, table)

    def steps(self, position: Position, labels: Sequence[str] = ()) -> list[Step]:
        """The moves in the order of the rules, or those with these labels. A finished position has none."""
        if self.value(position).finished:
            return []
        moves = self._successors(position, tuple(labels))
        reached = [result for _, result, _ in moves]
        if any(result not in self._values for result in reached):
            self.values(self._with_what_follows(reached))
        return [Step(label, result, self._values[result], capped) for label, result, capped in moves]

    def _successors(self, position: Position, labels: tuple[str, ...]) -> list[tuple[str, Position, tuple[str, ...]]]:
        if (position, labels) not in self._moves:
            names = self.game.names
            found = (
                (label, result, tuple(name for name, cap in move.caps if result[names.index(name)] >= cap))
                for move in self.game.chosen(labels)
                for label, result in self.game.steps(move, position)
            )
            if len(moves := list(islice(found, MOST_MOVES + 1))) > MOST_MOVES:
                raise TooManyMovesError(
                    Message("play.too_many_moves", position=self.game.show(position), limit=MOST_MOVES)
                )
            self._moves[position, labels] = moves
        return self._moves[position, labels]

    def _with_what_follows(self, positions: list[Position]) -> list[Position]:
        game, found = self.game, list(positions)
        if any(move.amounts for move in game.moves):
            return found
        # The rules may fail at a position that nobody will ask about.
        with suppress(RuleError):
            for position in found:
                if len(found) > _LOOK_AHEAD:
                    break
                following = [] if game.is_finished(position) else [to for _, to, _ in self._successors(position, ())]
                for result in filter(game.is_finished, following):
                    game.holds(game.last_mover_wins, result)
                found += following
        return found

    def best(self, position: Position) -> Step | None:
        """The winner hurries and the loser delays. A move that is not known to lose comes before one that is."""
        return min(self.steps(position), key=_preference, default=None)

    def strategy(self, position: Position, most_lines: int, most_plies: int) -> Branch:
        """The winner's strategy from a position whose plies are exact, as deep as the limits allow."""
        root = Step("", position, self.value(position))
        shown = self._grow(root, 1, most_lines)
        for plies in range(2, most_plies + 1):
            deeper = self._grow(root, plies, most_lines)
            if deeper.height < plies or len(deeper.lines) > most_lines:
                break
            shown = deeper
        return shown

    def _grow(self, step: Step, plies: int, most_moves: int) -> Branch:
        steps = _distinct(self.steps(step.position))
        if steps and step.value.outcome == "win":
            steps = [min(steps, key=_preference)]
        shown = steps[:most_moves] if plies else []
        return Branch(step, tuple(self._grow(one, plies - 1, most_moves) for one in shown), len(steps) - len(shown))

    def start_with(self, part: Part, value: Sequence[int]) -> tuple[int, ...] | None:
        """The unknowns of the first start that fits with this value. The part's starts must be finite."""
        unknowns = tuple(Name(unknown.key) for unknown in part.start.unknowns)
        listed = part_sql(self.rules, replace(part, of=(*part.of, *unknowns), by=(), picks=(Pick(PickKind.COUNT),)))
        size = len(part.of)
        rows = self.session.rows(
            f"SELECT hb_fit[{size + 1}:] FROM (SELECT unnest(hb_fits) AS hb_fit FROM ({listed}))"
            f" WHERE hb_fit[:{size}] = {list(value)} ORDER BY 1 LIMIT 1",
            "question",
        )
        return tuple(rows[0][0]) if rows else None

    def undecided(self, part: Part) -> int:
        """For how many values the table does not say whether they fit. The part's starts must be finite."""
        ((count,),) = self.session.rows(f"SELECT hb_undecided FROM ({part_sql(self.rules, part)})", "question")
        return int(count)

    def start_at(self, start: Start, position: Position) -> tuple[int, ...] | None:
        """The unknowns of the first of these finite starts that is this position."""
        same = " AND ".join(f"{name} = {value}" for name, value in zip(columns(self.game.names), position, strict=True))
        keys = ", ".join(["0", *(unknown.key for unknown in start.unknowns)])
        sql = f"SELECT {keys} FROM ({self.rules.starts(start)}) WHERE {same} ORDER BY ALL LIMIT 1"
        return next((row[1:] for row in self.session.rows(sql, "start")), None)


def _preference(step: Step) -> tuple[int, bool, int]:
    value = step.value
    plies = value.min_plies or 0
    if value.outcome == "loss":
        return 0, value.plies is None, plies
    return ("draw", "unknown", "win").index(value.outcome) + 1, False, -plies


def _distinct(steps: Iterable[Step]) -> list[Step]:
    """One move for each position reached."""
    first: dict[Position, Step] = {}
    for step in steps:
        first.setdefault(step.position, step)
    return list(first.values())
