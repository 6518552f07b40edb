"""What narrows a rule on moves, and so may be meant for the next rule too."""

from collections.abc import Hashable, Sequence
from enum import Enum, auto

from heapbase.language.reading.facts.rules import (
    EndFact,
    MoveFact,
    OpeningLimit,
    OwnMove,
    Repeats,
    Restriction,
    StatedMove,
    Untouched,
    Uses,
)

LIMITS = (OpeningLimit, OwnMove, Repeats, Restriction, Untouched, Uses)
MOVE_RULES = (StatedMove, *LIMITS)


class Scope(Enum):
    """For whom, when or how often a rule holds."""

    PLAYER = auto()
    CONDITION = auto()
    OPENING = auto()
    USES = auto()
    END = auto()


class LostScope(MoveFact, frozen=True):
    """Stands between two clauses of which the second lacks a scope of the first."""


def scopes_of(fact: Hashable) -> set[Scope]:
    move = fact if isinstance(fact, StatedMove) else None
    scopes = {
        Scope.PLAYER: isinstance(fact, OwnMove) or (move and move.player),
        Scope.CONDITION: isinstance(fact, Restriction) or (move and move.guard),
        Scope.OPENING: isinstance(fact, OpeningLimit),
        Scope.USES: isinstance(fact, Uses),
        Scope.END: isinstance(fact, EndFact),
    }
    return {scope for scope, holds in scopes.items() if holds}


def loses_scope(first: Sequence[Hashable], then: Sequence[Hashable]) -> bool:
    """A rule of `then` lacks a scope that all the rules of `first` have."""
    scopes = [scopes_of(fact) for fact in first if isinstance(fact, (*MOVE_RULES, EndFact))]
    common = set.intersection(*scopes) if scopes else set()
    # A count or an ending can narrow a move, but not a ban.
    of_limits = common - {Scope.USES, Scope.END}
    return any(
        (common if isinstance(fact, StatedMove) else of_limits) - scopes_of(fact)
        for fact in then
        if isinstance(fact, MOVE_RULES)
    )
