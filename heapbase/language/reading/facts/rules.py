"""What the grammar makes of a sentence. Facts are put together into a task later, when all are known.

In a fact's formulas IT is the number that is spoken of, and a statement's letter is a Name in capitals.
"""

from enum import Enum, auto
from fractions import Fraction
from typing import Literal

from msgspec import Struct

from heapbase.results import TaskPart
from heapbase_builder.rules.expressions import TRUE, Expr, Name
from heapbase_builder.rules.model import HEAP, AmountRange, MoveAction, MoveTime, Rounding, UseLimit, Winner

IT = Name("it")
# The subject of a bound that names no letter.
ONLY_UNKNOWN = Name("?")
# Conditions on IT, all of which hold.
Test = tuple[Expr, ...]
Point = tuple[int, ...]

# The grammar's patterns name these by their text, as in `@place=larger`.
# Which heap, by its number or in words. "plural" and "singular" are «в кучах» and «в куче», "next" is «в другой».
Place = int | Literal["any", "all", "both", "larger", "smaller", "other", "same", "next", "plural", "singular"] | None
# What is counted. "square" is that of the distance from the origin.
Measure = Literal["sum", "product", "difference", "distance", "square"]
# "compound" has two steps; a "doubtful compound" has only «и» between them, so it may be two moves.
MoveKind = Literal["add", "take", "multiply", "divide", "power", "pass", "assign", "compound", "doubtful compound"]
# To the "nearest", a half goes up.
Way = Rounding | Literal["nearest"]
Whose = Literal["own", "opponent"]
BoardKind = Literal["heaps", "numbers", "plane"]

EQUAL_HEAPS: Test = (Name("heaps are equal"),)
UNEQUAL_HEAPS: Test = (Name("heaps differ"),)


class Fact(Struct, frozen=True):
    """One thing that a statement says."""


class SettingFact(Fact, frozen=True):
    """Of the players and what they play with."""


class MoveFact(Fact, frozen=True):
    """Of the moves and their limits."""


class EndFact(Fact, frozen=True):
    """Of the end and the winner."""


class StartFact(Fact, frozen=True):
    """Of the first position."""


class QuestionFact(Fact, frozen=True):
    """Of what is asked."""


class ClaimFact(QuestionFact, frozen=True):
    """Of how the players fare from the starts that are asked for."""


class HeapCondition(Struct, frozen=True):
    """A test on the heaps. `heaps` is a count of them that is named in passing.

    `is_bare`: it has a number with no «ровно» or «равно», which may mean that many or more.
    """

    test: Test
    measure: Measure | None = None
    place: Place = None
    heaps: int | None = None
    is_bare: bool = False


class JoinedConditions(Struct, frozen=True):
    joiner: Literal["and", "or"]
    parts: tuple[HeapCondition, ...]


Predicate = HeapCondition | JoinedConditions


class StatedRounding(MoveFact, frozen=True):
    """How a division rounds.

    `of_rest`: it is said of what stays in the heap, not of a share that is moved; None if it may be either.
    `of_share`: it is said in so many words of what is moved.
    """

    way: Way
    divisor: int | None = None
    of_rest: bool | None = False
    of_share: bool = False


class Link(Enum):
    """How a sentence of moves stands to an earlier one."""

    OR = auto()  # «Также можно удвоить»
    THEN = auto()  # «Затем он должен удвоить»
    MAYBE_THEN = auto()  # «Вдобавок можно удвоить»
    UNSAID = auto()
    BARE = auto()  # «…, утроить кучу»: one more move, if nothing before it in the sentence governs its verb


class StatedMove(MoveFact, frozen=True):
    """A move as it is worded. It has an `action`, unless it has a `ratio`.

    `ratio` is the heap after the move to the heap before it; `share` says that it was worded as a part of the heap,
    and `lessens` that its verb is about the heap, not about that part. The ratio applies to what `first_step` gives.
    An Assign names the fields by `field_at`. `loose_guard`: the guard may be meant only for the move after this one.
    `guard` must hold before the move, and `after` after it.
    """

    kind: MoveKind
    action: MoveAction | None = None
    ratio: Fraction | None = None
    share: bool = False
    lessens: bool = False
    first_step: Expr = HEAP
    place: Place = None
    heaps: int | None = None
    guard: Predicate | None = None
    loose_guard: bool = False
    after: Predicate | None = None
    turn: MoveTime | None = None
    when: Expr = TRUE
    amounts: AmountRange | None = None
    rounding: StatedRounding | None = None
    otherwise: "StatedMove | None" = None
    player: int | None = None
    uses: UseLimit | None = None
    number: int = 0
    obligatory: bool = False
    link: Link = Link.OR


def field_at(index: int) -> Name:
    """A field by its place, until the number of heaps gives it a name."""
    return Name(f"#{index}")


class MoveName(Struct, frozen=True):
    """A mention of moves that were defined before: «удвоение», «убирать 5 камней».

    No `kind` means any move; "listed" is the move of that number in the list, and "latest" the one just named.
    "special" is «суперход»: whichever move the statement offers beside its list.
    """

    kind: MoveKind | Literal["listed", "latest", "special"] | None = None
    amount: int | str | None = None


class StepWhenStuck(MoveFact, frozen=True):
    """A player who has none of the listed moves takes this `step`, and then makes one of them."""

    step: StatedMove


class MoveCount(MoveFact, frozen=True):
    count: int


class Restriction(MoveFact, frozen=True):
    """The moves are made only where `condition` holds, or, if `banned`, never where it holds."""

    moves: MoveName
    condition: Predicate
    banned: bool = False
    after: bool = False


class Uses(MoveFact, frozen=True):
    """How often in a game the moves may be made.

    One that is `offered` need not have been listed, and one that is `special`, as «суперход», must not have been.
    """

    moves: MoveName
    count: int
    each: bool | None = None
    offered: bool = False
    special: bool = False


class OpeningLimit(MoveFact, frozen=True):
    """The moves are made `only` as the first of the game, or else never as the first."""

    moves: MoveName
    only: bool


class OwnMove(MoveFact, frozen=True):
    """Only this player has the moves."""

    moves: MoveName
    player: int


class Repeats(MoveFact, frozen=True):
    """Whose latest move may or may not be repeated, if that is said. "older" are the moves before it."""

    whose: Whose | Literal["older"] | None
    allowed: bool = False
    moves: MoveName = MoveName()


class Untouched(MoveFact, frozen=True):
    """This heap may not be changed."""

    place: Place


class Forbidden(MoveFact, frozen=True):
    """«Пропускать ход нельзя»: no listed move may be such."""

    moves: MoveName


class MustChange(MoveFact, frozen=True):
    """A move that changes nothing is no move."""


class Intro(SettingFact, frozen=True):
    """«... играют в следующую игру»"""


class BestPlay(QuestionFact, frozen=True):
    """«Оба игрока играют оптимально»"""


class FirstMover(SettingFact, frozen=True):
    player: int


class Playthings(SettingFact, frozen=True):
    """What is played with. `least` is the lowest value at the start."""

    kind: BoardKind | None = None
    heaps: int | None = None
    least: int | None = None


class End(EndFact, frozen=True):
    """When the game ends; with no condition, when there is no move. `also`: it is one more way for it to end."""

    condition: Predicate | None
    also: bool = False


class NewGoal(EndFact, frozen=True):
    """«Та же игра, но до 61»"""

    goal: int


class StatedWinner(EndFact, frozen=True):
    """A rule on who wins.

    `who` wins if `when`, or `otherwise`, or always. `reaching` is the end of the game, as this sentence gives it.
    """

    who: Winner
    when: Predicate | None = None
    otherwise: bool = False
    reaching: Predicate | None = None


class Stuck(EndFact, frozen=True):
    """A player with no move `loses`, or wins; None: the game ends, and is judged as usual."""

    loses: bool | None


class FoulCounts(EndFact, frozen=True):
    """A last move that loses counts as a move of the winner; to the `goal`, if that is said."""

    goal: int | None = None
    counts: bool = True


class Holds(StartFact, frozen=True):
    """A heap's size at the start. `place` is its number, "all", "next", or None for the only heap.

    In `value`, IT is the size of the first heap.
    """

    place: Place
    value: Expr


class StartsAt(StartFact, frozen=True):
    position: tuple[Expr, ...]


class StartBound(StartFact, frozen=True):
    """A test on an unknown, or on a formula of unknowns."""

    subject: Expr
    test: Test


class ListedStarts(StartFact, frozen=True):
    """«при S = 22, 21, 20»: the question is asked of each in turn."""

    starts: tuple[StartFact, ...]


class MistakeMeaning(QuestionFact, frozen=True):
    """The statement's own meaning of «неудачный ход»: what must hold before the move."""

    before: Expr


class StepKind(Enum):
    """What a part of a worked example says."""

    GIVEN = auto()  # the position is this
    ALIAS = auto()  # the same position, in notation
    OPTIONS = auto()  # these are all the moves from it
    SOME = auto()  # these are among them
    MADE = auto()  # this move is made
    BARRED = auto()  # this one may not be
    OVER = auto()  # the game is over, and this player has won
    ENDS = auto()  # these positions are final
    UNREAD = auto()


class ExampleStep(Fact, frozen=True):
    """A part of a worked example."""

    kind: StepKind
    points: tuple[Point, ...] = ()
    moves: tuple[StatedMove, ...] = ()
    player: int | None = None
    count: int | None = None
    test: Test = ()


_PARTS = {
    MoveFact: TaskPart.MOVES,
    ExampleStep: TaskPart.MOVES,
    EndFact: TaskPart.END,
    StartFact: TaskPart.START,
    QuestionFact: TaskPart.QUESTION,
}


def part_of(facts: tuple[Fact, ...]) -> TaskPart:
    """The part of the task that a sentence with these facts is about."""
    found = (part for fact in facts for kind, part in _PARTS.items() if isinstance(fact, kind))
    return next(found, TaskPart.RULES)
