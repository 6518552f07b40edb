"""Positions of games whose heaps split: octal games, Stripes and Grundy's game."""

from collections.abc import Iterator
from itertools import count, takewhile

from heapbase.classics import theorems
from heapbase.classics.base import Heaps, Position, replaced
from heapbase.classics.results import WinningMove
from heapbase_builder.classics.octal import SplittingGame
from heapbase_builder.classics.sequence import GrundySequence
from heapbase_builder.errors import LimitError
from heapbase_builder.progress import Progress

# Some tens of seconds: enough for the period of .354, the longest that is within reach.
_MOST_WORK = 60_000_000_000
_LARGEST_WITHOUT_PERIOD = 10_000_000


class SplitHeaps(Position):
    no_table = "this game is stored by `heapbase grundy GAME --upto N --name NAME`"
    grundy: int

    def __init__(self, heaps: Heaps, game: SplittingGame, progress: Progress) -> None:
        self.fields = self.heaps = heaps
        self.game, self.values = game, GrundySequence(game)
        if game.unequal and max(heaps) > _LARGEST_WITHOUT_PERIOD:
            raise LimitError(f"no period of this game is known, so a heap may be at most {_LARGEST_WITHOUT_PERIOD:,}")
        if not self.values.reach(max(heaps), progress, most_work=_MOST_WORK):
            known = len(self.values.values)
            raise LimitError(f"the value of so large a heap is not known: the first {known:,} values prove no period")
        self.grundy = theorems.nim_sum(self.values[heap] for heap in heaps)
        if period := self.values.period:
            self.reason = f"period {period.length} from heap {period.start}, proved by the theorem of Guy and Smith"
        else:
            self.method, self.reason = "table", f"Grundy values of heaps 0..{max(heaps)}"
        self.reason += "; heaps add by XOR"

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
        taken, left = self.heaps[index] - sum(parts), " and ".join(map(str, parts)) or "nothing"
        move = f"take {taken} from heap {index + 1}, leaving {left}" if taken else f"split heap {index + 1} into {left}"
        return WinningMove(move, replaced(self.heaps, index, *parts))
