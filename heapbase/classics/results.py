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
    """`move` says it in words. `to` is the position after it, or None if that is too long to write."""

    move: str
    to: Fields | None


@dataclass(frozen=True)
class Analysis:
    """`outcome` is for the player to move.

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
    """`values[n]` is the value of a heap of n. If they prove a period, it holds from the heap `preperiod` on."""

    values: tuple[int, ...]
    preperiod: int | None
    period: int | None
