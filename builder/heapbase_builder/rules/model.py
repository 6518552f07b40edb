"""A task as typed values: what a task file or a statement means, whatever its spelling.

`compile_task(spec).model` parses one, and `spec_of(model)` writes one back. Change it with `msgspec.structs.replace`
or `mapped`. Whatever consumes a union or an enum of this module ends its `match` with `assert_never`, so the type
checker lists every place that a new kind of rule must reach.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from enum import IntEnum, StrEnum
from typing import Any, TypeVar, assert_never, cast

from msgspec import Struct
from msgspec.structs import astuple

from heapbase_builder.rules.claims import UNLUCKY, Loses, Wins
from heapbase_builder.rules.expressions import FALSE, TRUE, Const, Expr, Name, Op, ceil_div, names, op
from heapbase_builder.rules.game import AMOUNT

Node = TypeVar("Node")

USUAL_PLAYERS = ("Петя", "Ваня")
# In a move: the heap that it changes, before and after; the other one of two; and the amount of a ranged move.
HEAP, HEAP_AFTER, OTHER_HEAP, ANY_AMOUNT = Name("heap"), Name("to_heap"), Name("other"), Name(AMOUNT)


class Rounding(StrEnum):
    """What a division does with a remainder."""

    DOWN = "down"
    UP = "up"
    EXACT = "exact"  # the move is there only where nothing remains


class Add(Struct, frozen=True):
    """The short move `+k`."""

    amount: Expr


class Take(Struct, frozen=True):
    """The short move `-k`."""

    amount: Expr


class Multiply(Struct, frozen=True):
    """The short move `*k`."""

    amount: Expr


class Divide(Struct, frozen=True):
    """The short moves `//k`, `/up:k` and `/exact:k`."""

    amount: Expr
    rounding: Rounding = Rounding.DOWN


class Power(Struct, frozen=True):
    """The short move `**k`."""

    amount: Expr


class SetHeap(Struct, frozen=True):
    """Any other change of a heap: `*3//2` is SetHeap(HEAP * 3 // 2)."""

    value: Expr


class Pass(Struct, frozen=True):
    """A move that changes no heap."""


class Assign(Struct, frozen=True):
    """New values of fields, by name. All are computed from the position before the move."""

    values: tuple[tuple[str, Expr], ...]


HeapAction = Add | Take | Multiply | Divide | Power | SetHeap
MoveAction = HeapAction | Pass | Assign


def new_size(action: HeapAction) -> Expr:
    """What HEAP becomes."""
    match action:
        case Add(amount):
            return op("+", HEAP, amount)
        case Take(amount):
            return op("-", HEAP, amount)
        case Multiply(amount):
            return op("*", HEAP, amount)
        case Divide(amount, rounding):
            return ceil_div(HEAP, amount) if rounding is Rounding.UP else op("//", HEAP, amount)
        case Power(amount):
            return op("**", HEAP, amount)
        case SetHeap(value):
            return value
        case _:
            assert_never(action)


def needs_of(action: MoveAction) -> Expr:
    """The condition on HEAP without which the action cannot be done."""
    if isinstance(action, Divide) and action.rounding is Rounding.EXACT:
        return op("==", op("%", HEAP, action.amount), 0)
    return TRUE


def action_giving(size: Expr) -> HeapAction:
    """The action whose `new_size` is this."""
    match size:
        case Op("+", (Name("heap"), amount)):
            return Add(amount)
        case Op("-", (Name("heap"), amount)):
            return Take(amount)
        case Op("*", (Name("heap"), amount)):
            return Multiply(amount)
        case Op("//", (Name("heap"), amount)):
            return Divide(amount)
        case Op("-", (Const(0), Op("//", (Op("-", (Const(0), Name("heap"))), amount)))):
            return Divide(amount, Rounding.UP)
        case Op("**", (Name("heap"), amount)):
            return Power(amount)
    return SetHeap(size)


class HeapChoice(StrEnum):
    """The heaps on which a short move may be made, where they are not named."""

    ANY = "any"
    ALL = "all"
    LARGER = "larger"
    SMALLER = "smaller"


class Seat(IntEnum):
    """A player, by the order of play."""

    FIRST = 1
    SECOND = 2


class MoveTime(StrEnum):
    """When in the game a move may be made."""

    FIRST = "first"  # only as the first move of the game
    LATER = "later"


class UseLimit(Struct, frozen=True):
    """How often a move may be made in a game: by `each` player, or by both together."""

    count: int
    each: bool = False


class AmountRange(Struct, frozen=True):
    """The amounts of a move such as `+1..3`, both ends included."""

    low: Expr
    high: Expr


class MoveRule(Struct, frozen=True):
    """One entry of `moves`. With `amounts` it stands for a move for each ANY_AMOUNT in that range.

    `on` matters to a HeapAction only. Where `when` fails, `otherwise` is done instead. A move that a question chooses
    by its text has that text as its `label`.
    """

    action: MoveAction
    on: HeapChoice | tuple[str, ...] = HeapChoice.ANY
    when: Expr = TRUE
    otherwise: MoveAction | None = None
    amounts: AmountRange | None = None
    player: Seat | None = None
    turn: MoveTime | None = None
    uses: UseLimit | None = None
    label: str | None = None

    @property
    def chooses_heap(self) -> bool:
        return isinstance(self.action, HeapAction) or isinstance(self.otherwise, HeapAction)


class NoRepeat(StrEnum):
    """Whose latest move may not be repeated."""

    OPPONENT = "opponent"
    OWN = "own"
    BOTH = "both"


class Winner(StrEnum):
    """Who wins when the game ends."""

    LAST = "last"  # whoever made the last move
    OTHER = "other"
    FIRST = "first"
    SECOND = "second"


class WinnerChoice(Struct, frozen=True):
    """The winner depends on the final position."""

    condition: Expr
    then: Winner | WinnerChoice
    otherwise: Winner | WinnerChoice


class NoMove(StrEnum):
    """What becomes of a player who has no move."""

    LOSES = "loses"
    WINS = "wins"
    ENDS = "ends"  # the game is over, and `winner` judges


class GameRules(Struct, frozen=True, kw_only=True):
    """A game, with no starts and no questions.

    Names are in lower case. `to_FIELD` in a guard is the field after the move. `end` is FALSE if there is none.
    """

    heaps: tuple[str, ...] = ("s",)
    numbers: tuple[str, ...] = ()
    memory: tuple[tuple[str, Expr], ...] = ()
    moves: tuple[MoveRule, ...]
    when: Expr = TRUE
    no_repeat: NoRepeat | None = None
    end: Expr = FALSE
    winner: Winner | WinnerChoice = Winner.LAST
    losing_move_counts: bool = False
    no_move: NoMove = NoMove.LOSES

    @property
    def targets(self) -> tuple[str, ...]:
        """The fields that a HeapAction can change, and that a start's position gives."""
        return (*self.heaps, *self.numbers)

    @property
    def fields(self) -> tuple[str, ...]:
        return (*self.targets, *(name for name, _ in self.memory))


class Unknown(Struct, frozen=True):
    """A number that a question asks for, such as S, with its range. An open end is None.

    Starts and questions call it Name(key), and the rules Name(name.lower()).
    """

    name: str
    low: Expr | None
    high: Expr | None

    @property
    def key(self) -> str:
        return f"hb_u_{self.name.lower()}"


class StartSet(Struct, frozen=True):
    """A set of starts. `position` has a value for each heap and number; it and `filter` are over the unknowns."""

    unknowns: tuple[Unknown, ...]
    position: tuple[Expr, ...]
    filter: Expr = TRUE


class PickKind(StrEnum):
    """What an answer makes of the values that fit."""

    ALL = "all"
    MIN = "min"
    MAX = "max"
    COUNT = "count"
    SUM = "sum"
    PRODUCT = "product"
    WINNER = "winner"
    EXACTLY = "exactly"
    SMALLEST = "smallest"
    LARGEST = "largest"


class Pick(Struct, frozen=True):
    """One kind of answer. `count` is the n of exactly(n), smallest(n) and largest(n)."""

    kind: PickKind
    count: int = 0


class QuestionPart(Struct, frozen=True):
    """A question, or one of several whose answers are written in a row. `claim_of(where)` tells the usual claims apart.

    An empty `of` means the unknowns, or with `first_move` the move's number. `start` is whole, or None for the task's.
    """

    where: Expr = TRUE
    picks: tuple[Pick, ...] = (Pick(PickKind.ALL),)
    of: tuple[Expr, ...] = ()
    by: tuple[Expr, ...] = ()
    descending: bool = False
    first_move: Expr | None = None
    start: StartSet | None = None


class Parameter(Struct, frozen=True):
    """A number that varies over a family. `name` is as written, and expressions have Name(name.lower())."""

    name: str
    values: AmountRange | tuple[int, ...]


USUAL_QUESTIONS: dict[str, tuple[QuestionPart, ...]] = {
    "W1": (QuestionPart(Wins(1).condition),),
    "unlucky": (QuestionPart(UNLUCKY),),
    "L1": (QuestionPart(Loses(1).condition),),
    "W2": (QuestionPart(Wins(2).condition),),
    "L2": (QuestionPart(Loses(2).condition),),
}


class TaskModel(Struct, frozen=True, kw_only=True):
    """A whole task, or a family of them.

    Only a family's expressions name its parameters: a single task has their values in place.
    `players` are in the nominative, the first mover first. `start` is None if every question has its own.
    """

    title: str | None = None
    source: str | None = None
    players: tuple[str, str] = USUAL_PLAYERS
    parameters: tuple[Parameter, ...] = ()
    constraint: Expr = TRUE
    rules: GameRules
    start: StartSet | None = None
    questions: dict[str, tuple[QuestionPart, ...]] = {}

    @property
    def asked(self) -> dict[str, tuple[QuestionPart, ...]]:
        """Its questions, or the usual lists if it has starts and no questions."""
        return self.questions or (USUAL_QUESTIONS if self.start else {})

    @property
    def is_family(self) -> bool:
        return bool(names(*expressions_in(self)) & {parameter.name.lower() for parameter in self.parameters})

    @property
    def starts(self) -> list[StartSet]:
        own = (part.start for parts in self.questions.values() for part in parts)
        return [start for start in dict.fromkeys((self.start, *own)) if start]

    def start_of(self, part: QuestionPart) -> StartSet:
        start = part.start or self.start
        assert start is not None  # a question with no starts is refused when it is parsed
        return start


def mapped(node: Node, change: Callable[[Expr], Expr]) -> Node:
    """A model, or any part of one, with `change` applied to each whole expression in it."""
    changed: Any = node
    if isinstance(node, Expr):
        changed = change(node)
    elif isinstance(node, Struct):
        changed = type(node)(**{name: mapped(getattr(node, name), change) for name in node.__struct_fields__})
    elif isinstance(node, tuple):
        changed = tuple(mapped(item, change) for item in node)
    elif isinstance(node, dict):
        changed = {key: mapped(item, change) for key, item in node.items()}
    return cast(Node, changed)


def expressions_in(node: object) -> Iterator[Expr]:
    """Each whole expression in a model, or in any part of one."""
    if isinstance(node, Expr):
        yield node
    elif isinstance(node, Struct):
        yield from expressions_in(astuple(node))
    elif isinstance(node, tuple | dict):
        for item in node.values() if isinstance(node, dict) else node:
            yield from expressions_in(item)
