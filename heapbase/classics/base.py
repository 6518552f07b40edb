"""What a position of any game can tell."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from heapbase.classics.results import Analysis, Fields, Method, Outcome, WinningMove
from heapbase_builder.classics.octal import mex
from heapbase_builder.errors import InputError, LimitError
from heapbase_builder.messages import Message, joined

Heaps = tuple[int, ...]
_SEARCHED_MOVES, _SEARCHED_FIELDS = 200_000, 50


class SolvedPosition:
    """A position that knows its value and its winning moves.

    A subclass sets the attributes. One that can lack a Grundy value also overrides `outcome` and `winning_moves`.
    """

    fields: Fields | None
    reason: str
    method: Method = "theorem"
    grundy: int | None = None
    impartial = True  # and finite, and in normal play: there is a Grundy value, known or not
    no_grundy: str = ""  # why `grundy` is None
    no_table: str = Message("classics.stored_by_build")
    file_text: str | None = None  # of the user's file that holds the game
    notes: tuple[str, ...] = ()
    complete = True  # cleared by a listing of moves that had to give up

    def moves_to(self, value: int) -> Iterator[WinningMove]:
        """The moves to positions with this Grundy value. It is called only if `grundy` is known."""
        raise NotImplementedError

    def table(self) -> Iterator[Mapping[str, Any]]:
        """The columns of the table behind the answer, a file's worth at a time."""
        raise InputError(Message("common.at", place="--name", problem=self.no_table))

    def outcome(self) -> Outcome:
        return "win" if self.grundy else "loss"

    def winning_moves(self) -> Iterator[WinningMove]:
        return self.moves_to(0)

    def analysis(self, game: str, limit: int) -> Analysis:
        outcome = self.outcome()
        moves = tuple(islice(self.winning_moves(), limit + 1)) if outcome == "win" else ()
        grundy = 0 if self.impartial and outcome == "loss" else self.grundy
        return Analysis(
            game=game,
            position=self.fields,
            outcome=outcome,
            grundy=grundy,
            winning_moves=moves[:limit],
            complete=self.complete and len(moves) <= limit,
            method=self.method,
            reason=self.reason,
            notes=(Message("classics.no_grundy", why=self.no_grundy), *self.notes) if grundy is None else self.notes,
        )


def win_if(wins: bool) -> Outcome:
    return "win" if wins else "loss"


def replaced(heaps: Heaps, index: int, *parts: int) -> Heaps:
    """The heaps, with the `parts` in place of the one at `index`."""
    return (*heaps[:index], *parts, *heaps[index + 1 :])


def taking(before: Heaps, after: Sequence[int]) -> WinningMove:
    """The move between two positions, worded as what it takes from each heap."""
    changes = enumerate(zip(before, after, strict=True), 1)
    amounts = [
        Message("classics.from_heap", amount=old - new, heap=number) for number, (old, new) in changes if old != new
    ]
    return WinningMove(Message("classics.take", amounts=joined(Message("classics.and"), amounts)), tuple(after))


def searched_table(values: Mapping[Heaps, int], field: str) -> Iterator[Mapping[str, Any]]:
    """The Grundy values that a search has found, as the columns of one file to store."""
    if not values:
        raise LimitError(Message("classics.too_large_to_store"))
    positions = sorted(values)
    columns = {f"{field}{number}": list(column) for number, column in enumerate(zip(*positions, strict=True), 1)}
    yield columns | {"grundy": [values[position] for position in positions]}


def searched_values(start: Heaps, options: Callable[[Heaps], Iterable[Heaps]]) -> dict[Heaps, int]:
    """The Grundy value of everything in reach, by definition; nothing, if that is more than a moment's work."""
    if len(start) > _SEARCHED_FIELDS:
        return {}
    values: dict[Heaps, int] = {}
    stack: list[tuple[Heaps, list[Heaps] | None]] = [(start, None)]
    allowed = _SEARCHED_MOVES
    while stack:
        position, listed = stack.pop()
        if listed is not None:
            values[position] = mex(values[option] for option in listed)
        elif position not in values:
            listed = list(islice(options(position), allowed + 1))
            allowed -= len(listed)
            if allowed < 0:
                return {}
            stack.append((position, listed))
            stack.extend((option, None) for option in listed if option not in values)
    return values
