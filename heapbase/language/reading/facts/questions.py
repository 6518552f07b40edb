"""The facts of a question: what it claims of the players, and what it asks for."""

from enum import Enum, auto
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from heapbase.language.reading.facts.rules import ClaimFact, Fact, Intro, MoveName, QuestionFact, StatedMove, Test
from heapbase_builder.rules.expressions import Expr
from heapbase_builder.rules.model import Pick

# A win comes after a "mistake", after "some" move, or just after a "move", which may be any or some.
Luck = Literal["mistake", "some", "move"]
Quantifier = Literal["some", "every", "no", "made"]


class Depth(Struct, frozen=True):
    """The winner makes from `low` to `high` moves; no `high` means any number."""

    low: int
    high: int | None


class WinClaim(ClaimFact, frozen=True):
    """A player wins, or does not. `player` is None for the last one named, and 0 for that one's rival.

    `forced`: it is said to be so against any play; `planned`: by a strategy. `after`: it is so after the rival's move,
    that of number `turn` if it is said. `rival` is whoever is named as the opponent. The verb is in the `past`, has
    «может» (`able`), or says that the player `loses`. `at_once`: the game ends with the rival's move.
    `ways` is a test on the number of winning moves, and `without` a move that is not used.
    `never`: a win is denied after every "move" or for every "play". `by_ending`: the player only ends the game.
    """

    player: int | None
    wins: bool = True
    depth: Depth | None = None
    forced: bool = False
    after: Luck | None = None
    turn: int | None = None
    rival: int | None = None
    past: bool = False
    able: bool = False
    planned: bool = False
    loses: bool = False
    at_once: bool = False
    ways: Test = ()
    without: MoveName | None = None
    never: Literal["move", "play"] | None = None
    by_ending: bool = False


class Blunder(ClaimFact, frozen=True):
    """«Петя ошибся»: the win that another clause claims comes after this."""

    player: int | None
    turn: int | None = None
    kind: Luck = "mistake"


class LosersChoice(ClaimFact, frozen=True):
    """The loser can choose by which move the winner wins."""

    loser: int
    winner: int | None = None
    depth: Depth | None = None


class AfterMove(ClaimFact, frozen=True):
    """The `claims` hold after "some", "every" or "no" move of the `mover`, or after the move that he "made".

    It is his `turn`-th, if that is said. If some `moves` are named, only those count.
    """

    quantifier: Quantifier
    mover: int
    claims: tuple[Fact, ...]
    turn: int | None = None
    moves: tuple[StatedMove, ...] = ()


class EitherClaim(ClaimFact, frozen=True):
    """«либо ..., либо ...»: all the claims of some one of the `options` hold; or, if `denied`, of none."""

    options: tuple[tuple[Fact, ...], ...]
    denied: bool = False


class GameOver(ClaimFact, frozen=True):
    """After a move, the game `is_over` or is not."""

    is_over: bool
    winner: int | None = None


class Draw(ClaimFact, frozen=True):
    """Neither player can force a win."""


class Ask(QuestionFact, frozen=True):
    """What to give. `of` is a letter, letters, a heap's number, "stones" or "sum".

    `if_many`: only if several values fit. `sequence`: worded as «сначала ..., затем ...», which may be just an order.
    `further`: it is wanted after what was asked before. `after_move`: of the position after the first move.
    """

    picks: tuple[Pick, ...]
    of: int | str | tuple[str, ...] | None = None
    if_many: bool = False
    sequence: bool = False
    further: bool = False
    after_move: bool = False


class AskFirstMove(QuestionFact, frozen=True):
    """The position after the first player's winning move is to be given."""


class Ranking(QuestionFact, frozen=True):
    """Pairs are compared by these formulas in turn. With `picks`, that says which pair is wanted."""

    keys: tuple[Expr, ...]
    picks: tuple[Pick, ...] | None = None


class NextPart(QuestionFact, frozen=True):
    """«Часть 2»: the answers to a question's parts are written in a row."""

    number: int


class SameQuestion(QuestionFact, frozen=True):
    """«Тот же вопрос для ...», «А если ...?»: what was last asked is asked of another start."""


class AnswerOrder(QuestionFact, frozen=True):
    descending: bool


class ConditionCount(QuestionFact, frozen=True):
    """«... выполняются два условия:»"""

    count: int


class CueKind(Enum):
    """Words that claim nothing themselves, but bear on the clauses around them."""

    KNOWN = auto()  # «Известно, что»
    REFERENCE = auto()  # «Для игры, описанной в задании 19»
    FORCED = auto()  # «при любой игре Пети», apart from its claim
    POSSIBLE = auto()  # «когда такая ситуация возможна»
    NO_SOONER = auto()  # «и не быстрее»
    ANY_START = auto()  # «при котором игра имеет смысл»
    WINNER = auto()  # «запишите 1, если выигрывает Петя»


class Cue(QuestionFact, frozen=True):
    """A cue, with the `number` of the task or of the player that it names."""

    kind: CueKind
    number: int | None = None


class IfNone(QuestionFact, frozen=True):
    """«Если таких значений нет, запишите 0»"""

    value: int


def gist(facts: tuple[Fact, ...]) -> frozenset[Fact]:
    """The facts, without the details that only serve checks."""
    kept = (fact for fact in facts if fact not in (Cue(CueKind.KNOWN), Cue(CueKind.POSSIBLE), Intro()))
    return frozenset(replace(fact, rival=None) if isinstance(fact, WinClaim) else fact for fact in kept)
