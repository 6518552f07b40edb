"""What the grammar makes of a sentence. Facts are put together into a task later, when all are known."""

from dataclasses import dataclass, replace
from fractions import Fraction

# Conditions on one number, all of which hold. "@" stands for the number: ("@ >= 7", "@ % 2 == 0").
Test = tuple[str, ...]
Point = tuple[int, ...]
# Which heap: its number, or "any", "all", "both", "larger", "smaller", "other", "same", "plural", "singular".
Place = int | str | None

EQUAL_HEAPS: Test = ("equal",)
UNEQUAL_HEAPS: Test = ("unequal",)


@dataclass(frozen=True)
class Fact:
    """One thing that a statement says."""


@dataclass(frozen=True)
class Condition:
    """`measure` is "sum", "product", "difference", "distance" or "square"; `heaps` is a count named in passing."""

    test: Test
    measure: str | None = None
    place: Place = None
    heaps: int | None = None


@dataclass(frozen=True)
class Conditions:
    joiner: str
    parts: tuple[Condition, ...]


Predicate = Condition | Conditions


@dataclass(frozen=True)
class Rounding(Fact):
    """`way` is "down", "up" or "exact". `of_rest`: said of what stays in the heap, not of a share that is moved."""

    way: str
    divisor: int | None = None
    of_rest: bool = False


@dataclass(frozen=True)
class Move(Fact):
    """`kind` is "add", "take", "multiply", "divide" or another word. `do` is its text, unless it has a `ratio`.

    `ratio` is the heap after the move to the heap before it; `share` says that it was worded as a part of the heap.
    """

    kind: str
    do: str = ""
    ratio: Fraction | None = None
    share: bool = False
    place: Place = None
    heaps: int | None = None
    guard: Predicate | None = None
    when: str | None = None
    amounts: str | None = None
    rounding: Rounding | None = None
    otherwise: "Move | None" = None
    player: int | None = None
    uses: int | None = None
    uses_each: int | None = None
    number: int = 0
    obligatory: bool = False


@dataclass(frozen=True)
class MoveName:
    """A mention of moves that were defined before: «удвоение», «убирать 5 камней».

    No `kind` means any move; "listed" is the move of that number in the list.
    """

    kind: str | None = None
    amount: int | str | None = None


@dataclass(frozen=True)
class MoveCount(Fact):
    count: int


@dataclass(frozen=True)
class Restriction(Fact):
    """The moves are made only where `condition` holds, or, if `banned`, never where it holds."""

    moves: MoveName
    condition: Predicate
    banned: bool = False
    after: bool = False


@dataclass(frozen=True)
class Uses(Fact):
    moves: MoveName
    count: int
    each: bool | None = None


@dataclass(frozen=True)
class Repeats(Fact):
    """Whose latest move ("own", "opponent") may or may not be repeated."""

    whose: str
    allowed: bool = False


@dataclass(frozen=True)
class Untouched(Fact):
    """This heap may not be changed."""

    place: Place


@dataclass(frozen=True)
class NoPass(Fact):
    """«Пропускать ход нельзя»"""


@dataclass(frozen=True)
class MustChange(Fact):
    """A move that changes nothing is no move."""


@dataclass(frozen=True)
class Intro(Fact):
    """«... играют в следующую игру»"""


@dataclass(frozen=True)
class BestPlay(Fact):
    """«Оба игрока играют оптимально»"""


@dataclass(frozen=True)
class FirstMover(Fact):
    player: int


@dataclass(frozen=True)
class Board(Fact):
    """What is played with: "heaps", "numbers" or a token on a "plane". `least` is the lowest value at the start."""

    kind: str | None = None
    heaps: int | None = None
    least: int | None = None


@dataclass(frozen=True)
class End(Fact):
    """No condition: the game ends when there is no move."""

    condition: Predicate | None


@dataclass(frozen=True)
class Winner(Fact):
    """`who` is "last", "other", "first" or "second". It holds if `when`, or `otherwise`, or always.

    `reaching` is the end of the game, as this sentence gives it.
    """

    who: str
    when: Predicate | None = None
    otherwise: bool = False
    reaching: Predicate | None = None


@dataclass(frozen=True)
class NoMove(Fact):
    """A player with no move `loses`, or wins; None: the game ends, and is judged as usual."""

    loses: bool | None


@dataclass(frozen=True)
class FoulCounts(Fact):
    """A last move that loses counts as a move of the winner; to the `goal`, if that is said."""

    goal: int | None = None
    counts: bool = True


@dataclass(frozen=True)
class Holds(Fact):
    """A heap's size at the start. `place` is its number, "all", "next", or None for the only heap.

    In `value`, "@" is the size of the first heap.
    """

    place: Place
    value: str


@dataclass(frozen=True)
class StartsAt(Fact):
    position: tuple[str, ...]


@dataclass(frozen=True)
class Bound(Fact):
    """A test on an unknown, or on a formula of unknowns; "?" is the only unknown."""

    subject: str
    test: Test


@dataclass(frozen=True)
class Unlucky(Fact):
    """The statement's own meaning of «неудачный ход»: what must hold before the move, as a question's `where`."""

    before: str | None


@dataclass(frozen=True)
class Event(Fact):
    """A part of a worked example.

    `kind` is "given", "alias" (the same position, in notation), "options", "some" (of the options), "made" (a move),
    "barred", "over" (with a winner, if named), "ends" (final positions), "sizes" or "remark" (a test on a result).
    """

    kind: str
    points: tuple[Point, ...] = ()
    moves: tuple[Move, ...] = ()
    player: int | None = None
    count: int | None = None
    test: Test = ()


@dataclass(frozen=True)
class Depth:
    """The winner makes from `low` to `high` moves; no `high` means any number."""

    low: int
    high: int | None


@dataclass(frozen=True)
class Claim(Fact):
    """A player wins, or does not. `player` is None for the last one named, and 0 for that one's rival.

    `forced`: it is said to be so against any play; `planned`: by a strategy. `after`: it is so after a "mistake", after
    "some" move or just after a "move", that of number `turn` if it is said.
    `rival` is whoever is named as the opponent. `never`: a win is denied after every "move" or for every "play".
    `by_ending`: it is said only that the player ends the game.
    """

    player: int | None
    wins: bool = True
    depth: Depth | None = None
    forced: bool = False
    after: str | None = None
    turn: int | None = None
    rival: int | None = None
    past: bool = False
    able: bool = False
    planned: bool = False
    loses: bool = False
    at_once: bool = False
    ways: Test = ()
    without: MoveName | None = None
    never: str | None = None
    by_ending: bool = False


@dataclass(frozen=True)
class Blunder(Fact):
    player: int | None
    turn: int | None = None
    kind: str = "mistake"


@dataclass(frozen=True)
class Choice(Fact):
    """The loser can choose by which move the winner wins."""

    loser: int
    winner: int | None = None
    depth: Depth | None = None


@dataclass(frozen=True)
class Draw(Fact):
    """Neither player can force a win."""


@dataclass(frozen=True)
class Ask(Fact):
    """What to give. `answer` is as in a task file; `of` is a letter, letters, a heap's number or "sum".

    `if_many`: only if several values fit. `sequence`: worded as «сначала ..., затем ...», which may be just an order.
    """

    answer: str | None = None
    of: int | str | tuple[str, ...] | None = None
    if_many: bool = False
    sequence: bool = False


@dataclass(frozen=True)
class Order(Fact):
    descending: bool


@dataclass(frozen=True)
class Listed(Fact):
    """«... выполняются два условия:»"""

    count: int


@dataclass(frozen=True)
class Cue(Fact):
    """How a sentence joins its neighbours: it is "known" («Известно, что»), a "reference" to the game, and so on."""

    kind: str
    number: int | None = None


@dataclass(frozen=True)
class IfNone(Fact):
    """«Если таких значений нет, запишите 0»"""

    value: int


def gist(facts: tuple[Fact, ...]) -> set[Fact]:
    """The facts, without the details that only serve checks."""
    kept = (fact for fact in facts if fact not in (Cue("known"), Cue("possible"), Intro()))
    return {replace(fact, rival=None) if isinstance(fact, Claim) else fact for fact in kept}
