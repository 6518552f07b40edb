"""A game after all its options are spelled out: fields, guarded assignments, and an end."""

import hashlib
from collections.abc import Iterator, Sequence
from math import inf
from typing import Literal

import msgspec
from msgspec import Struct

from heapbase_builder import limits
from heapbase_builder.errors import LimitError, RuleError
from heapbase_builder.messages import Message
from heapbase_builder.rules.expressions import TRUE, Expr, Name, all_of, evaluate, fault_text, substitute
from heapbase_builder.rules.intervals import Box

Position = tuple[int, ...]
AMOUNT = "hb_k"


class Field(Struct, frozen=True):
    """A "parameter" or an "unknown" never changes. Only "memory" has an `initial` value."""

    name: str
    kind: Literal["parameter", "unknown", "heap", "number", "memory"]
    low: int | None = None
    high: int | None = None
    initial: Expr | None = None


class Move(Struct, frozen=True):
    """Available if `when` holds before it, and then `allowed`, which may also name the result as `to_FIELD`.

    A ranged move stands for one move for each AMOUNT in `amounts`, which goes between the parts of its `label`.
    `rule` and `name` are its number and name in the task's list. A field in `caps` stands for any value from there up.
    """

    rule: int
    name: str
    label: tuple[str, ...]
    when: Expr
    assigns: tuple[tuple[str, Expr], ...]
    allowed: Expr
    amounts: tuple[Expr, Expr] | None = None
    caps: tuple[tuple[str, int], ...] = ()

    @property
    def labels(self) -> tuple[str, ...]:
        """The labels by which a question can choose it."""
        return (self.name,) if self.amounts else (self.name, self.label[0])

    def result(self, field: str) -> Expr:
        return dict(self.assigns).get(field, Name(field))

    def expressions(self) -> tuple[Expr, ...]:
        return (self.when, self.allowed, *(value for _, value in self.assigns), *(self.amounts or ()))


class Game(Struct, frozen=True):
    """The rules as the solvers take them: fields, guarded assignments and an end.

    `last_mover_wins` judges a position where `end` holds, and `stuck_loses` one with no move.
    """

    fields: tuple[Field, ...]
    moves: tuple[Move, ...]
    end: Expr
    last_mover_wins: Expr
    stuck_loses: Expr
    losing_move_counts: bool = False

    @property
    def names(self) -> list[str]:
        return [field.name for field in self.fields]

    def chosen(self, labels: Sequence[str]) -> list[Move]:
        """The moves with these labels, or all if none is given."""
        return [move for move in self.moves if not labels or set(labels) & set(move.labels)]

    def named(self, *kinds: str) -> list[str]:
        return [field.name for field in self.fields if field.kind in kinds]

    @property
    def domain(self) -> Box:
        """The box that holds every position."""
        return {f.name: (-inf if f.low is None else f.low, inf if f.high is None else f.high) for f in self.fields}

    def needs(self, move: Move) -> Expr:
        """The condition under which a move is available, in terms of the position before it."""
        results: dict[Expr, Expr] = {Name(f"to_{name}"): move.result(name) for name in self.names}
        return all_of(move.when, substitute(move.allowed, results))

    def expressions(self) -> tuple[Expr, ...]:
        own = (self.end, self.last_mover_wins, self.stuck_loses)
        return (*own, *(expr for move in self.moves for expr in move.expressions()))

    @property
    def is_normal_play(self) -> bool:
        """Whether whoever makes the last move always wins."""
        return self.last_mover_wins == TRUE and self.stuck_loses == TRUE

    def means_the_same(self, other: "Game") -> bool:
        """Whether the two have the same tables, however their moves are spelled and ordered."""
        shapes = [[(field.kind, field.low, field.high) for field in game.fields] for game in (self, other)]
        return self.key == other.key and shapes[0] == shapes[1]

    @property
    def key(self) -> str:
        """A hash by which the store finds tables that may mean the same. It is stored, so it must never change."""
        moves = {msgspec.json.encode((move.when, move.assigns, move.allowed, move.amounts)) for move in self.moves}
        rest = (self.names, self.end, self.last_mover_wins, self.stuck_loses, self.losing_move_counts)
        return hashlib.sha256(b"".join([*sorted(moves), msgspec.json.encode(rest)])).hexdigest()

    def show(self, position: Sequence[int]) -> str:
        return ", ".join(f"{name}={value}" for name, value in zip(self.names, position, strict=True))

    def is_finished(self, position: Sequence[int]) -> bool:
        return self.holds(self.end, position)

    def holds(self, condition: Expr, position: Sequence[int]) -> bool:
        """One of the game's own conditions, at one position."""
        try:
            return bool(evaluate(condition, dict(zip(self.names, position, strict=True))))
        except ArithmeticError as error:
            raise RuleError(Message("play.in_end", fault=fault_text(error), position=self.show(position))) from None

    def successors(self, position: Sequence[int]) -> list[tuple[str, Position]]:
        """The label and result of each move from one position, whether or not it is finished. Never used to solve."""
        return [step for move in self.moves for step in self.steps(move, position)]

    def steps(self, move: Move, position: Sequence[int]) -> Iterator[tuple[str, Position]]:
        names = self.names
        values = dict(zip(names, position, strict=True))
        label = "k".join(move.label)
        try:
            low, high = (evaluate(end, values) for end in move.amounts) if move.amounts else (0, 0)
            if high - low >= limits.RANGED_AMOUNTS:
                raise LimitError(
                    Message(
                        "play.too_many_amounts",
                        move=label,
                        count=high - low + 1,
                        position=self.show(position),
                        limit=limits.RANGED_AMOUNTS,
                    )
                )
            for values[AMOUNT] in range(low, high + 1):
                label = str(values[AMOUNT]).join(move.label)
                if evaluate(move.when, values):
                    result = tuple(evaluate(move.result(name), values) for name in names)
                    if evaluate(move.allowed, values | {f"to_{n}": v for n, v in zip(names, result, strict=True)}):
                        yield label, result
        except ArithmeticError as error:
            raise RuleError(
                Message("play.in_move", fault=fault_text(error), move=label, position=self.show(position))
            ) from None

    def raise_fault(self, position: Sequence[int]) -> None:
        """Say what stopped a kernel at this position."""
        if not self.is_finished(position):
            steps = self.successors(position)
            for label, result in steps:
                try:
                    if self.is_finished(result):
                        self.holds(self.last_mover_wins, result)
                except RuleError as error:
                    raise RuleError(
                        Message("play.after_move", fault=error.args[0], move=label, position=self.show(position))
                    ) from None
            if not steps:
                self.holds(self.stuck_loses, position)
        raise RuleError(Message("play.overflow", position=self.show(position)))
