"""Positions of games whose heaps split: octal games, Stripes and Grundy's game."""

from collections.abc import Iterator
from itertools import count, takewhile

from heapbase.classics import theorems
from heapbase.classics.base import Heaps, SolvedPosition, replaced
from heapbase.classics.results import WinningMove
from heapbase_builder.classics.octal import SplittingGame
from heapbase_builder.classics.sequence import GrundySequence
from heapbase_builder.errors import LimitError
from heapbase_builder.messages import Message, joined
from heapbase_builder.progress import Progress

# Some tens of seconds: enough for the period of .354, the longest that is within reach.
_MOST_WORK = 60_000_000_000
_LARGEST_WITHOUT_PERIOD = 10_000_000


class SplitHeaps(SolvedPosition):
    """Heaps of a game in which a move may split one, each valued by the game's Grundy sequence."""

    no_table = Message("classics.stored_by_grundy")
    grundy: int

    def __init__(self, heaps: Heaps, game: SplittingGame, progress: Progress) -> None:
        self.fields = self.heaps = heaps
        self.game, self.values = game, GrundySequence(game)
        if game.unequal and max(heaps) > _LARGEST_WITHOUT_PERIOD:
            raise LimitError(Message("classics.no_known_period", limit=_LARGEST_WITHOUT_PERIOD))
        if not self.values.reach(max(heaps), progress, most_work=_MOST_WORK):
            known = len(self.values.values)
            raise LimitError(Message("classics.heap_too_large", count=known))
        self.grundy = theorems.nim_sum(self.values[heap] for heap in heaps)
        if period := self.values.period:
            self.reason = Message("classics.guy_smith", period=period.length, start=period.start)
        else:
            self.method, self.reason = "table", Message("classics.values_up_to", last=max(heaps))
        self.reason = Message("classics.heaps_add", reason=self.reason)

    def moves_to(self, value: int) -> Iterator[WinningMove]:
        for index, heap in enumerate(self.heaps):
            wanted = self.values[heap] ^ self.grundy ^ value
            for left in self.game.whole_options(heap):
                if self.values[left] == wanted:
                    yield self._move(index, (left,) if left else ())
            for rest in (heap - taken for taken in self.game.splitting):
                yield from (self._move(index, (part, rest - part)) for part in self._smaller_parts(rest, wanted))

    def _smaller_parts(self, rest: int, wanted: int) -> Iterator[int]:
        """Of the splits that are worth `wanted`. Once both parts are in the period, these repeat with it."""
        values, largest = self.values, self.game.largest_smaller_part(rest)
        start, length = values.period or (largest + 1, 0)
        start = max(start, 1)
        repeating = []
        for part in range(1, min(largest + 1, start + length)):
            if values[part] ^ values[rest - part] == wanted:
                yield part
                if part >= start:
                    repeating.append(part)
        if repeating:
            later = (part + shift for shift in count(length, length) for part in repeating)
            yield from takewhile(lambda part: part <= largest, later)

    def _move(self, index: int, parts: Heaps) -> WinningMove:
        taken = self.heaps[index] - sum(parts)
        left = joined(Message("classics.and"), list(map(str, parts))) if parts else Message("classics.nothing")
        move = (
            Message("classics.take_leaving", amount=taken, heap=index + 1, left=left)
            if taken
            else Message("classics.split", heap=index + 1, parts=left)
        )
        return WinningMove(move, replaced(self.heaps, index, *parts))
