"""What `position` and `grundy` return."""

from dataclasses import dataclass
from typing import Literal

from heapbase_builder.messages import Message

Outcome = Literal["win", "loss", "draw", "unknown"]
Method = Literal["theorem", "table", "search"]
# Heaps, sides, row lengths or vertices; pairs for turning corners; one such tuple for each game of a sum.
Fields = tuple["int | str | Fields", ...]


def method_name(method: Method) -> Message:
    """A method as it stands after "by"."""
    return Message(f"classics.by_{method}")


@dataclass(frozen=True)
class WinningMove:
    """A move that wins.

    `move` says it in words. `to` is the position after it, or None if that is too long to write.
    """

    move: str
    to: Fields | None


@dataclass(frozen=True)
class Analysis:
    """Who wins from a position of a classic game, and how.

    `outcome` is for the player to move.
    `grundy` is None where there is no such value or it is not known, and `notes` then say which.
    `complete` tells whether `winning_moves` are all of them. `reason` names the theorem, table or search.
    """

    game: str
    position: Fields | None
    outcome: Outcome
    grundy: int | None
    winning_moves: tuple[WinningMove, ...]
    complete: bool
    method: Method
    reason: str
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class GrundyTable:
    """The Grundy values of a game of one heap.

    `values[n]` is the value of a heap of n. If they prove a period, it holds from the heap `preperiod` on.
    """

    values: tuple[int, ...]
    preperiod: int | None
    period: int | None
