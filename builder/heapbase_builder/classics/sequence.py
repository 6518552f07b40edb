"""The Grundy values of a splitting game, from heap 0, computed as far as they are asked for."""

from array import array

from heapbase_builder.classics.octal import Period, SplittingGame, proved_period
from heapbase_builder.errors import LimitError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress, silent

MOST_VALUES = 1_000_000_000
# Up to this many moves in all, plain Python is done before the compiler would be.
_INTERPRETED_MOVES = 1_000_000
_FIRST_STRETCH = 256


class GrundySequence:
    """The Grundy values of one heap, by its size.

    `values` holds what has been computed. Once `period` is known, indexing answers for any heap.
    """

    def __init__(self, game: SplittingGame) -> None:
        self.game = game
        self.values = array("H")
        self.period: Period | None = None

    def __getitem__(self, heap: int) -> int:
        if self.period and heap >= self.period.start:
            heap = self.period.start + (heap - self.period.start) % self.period.length
        return self.values[heap]

    def reach(self, heap: int, progress: Progress = silent, *, most_work: int | None = None) -> bool:
        """Compute until the heap's value is known. False if that takes more work (about a unit a move) than allowed."""
        count = min(heap + 1, MOST_VALUES)
        self._interpret(count)
        if len(self.values) < count and not self.period:
            from heapbase_builder.classics.sparse import SparseSolver

            solver, checked = SparseSolver(self.game, self.values), len(self.values)
            while len(self.values) < count and not self.period and (most_work is None or solver.work < most_work):
                solver.advance(count)
                if most_work and solver.work * count > most_work * len(self.values):
                    progress(Message("classics.seeking_period"), solver.work, most_work)
                else:
                    progress(Message("classics.finding_values"), len(self.values), count)
                if len(self.values) >= min(count, checked * 3 // 2):
                    checked = self._seek_period()
        return self.period is not None or heap < len(self.values)

    def _interpret(self, count: int) -> None:
        game, values = self.game, self.values
        while len(values) < count and not self.period:
            stop = min(count, max(2 * len(values), _FIRST_STRETCH))
            if self._moves_below(count) > _INTERPRETED_MOVES and self._moves_below(stop) > _INTERPRETED_MOVES // 20:
                return
            for heap in range(len(values), stop):
                values.append(game.value_by_definition(values, heap))
            self._seek_period()

    def _moves_below(self, count: int) -> int:
        return count * (count * len(self.game.splitting) // 4 + len(self.game.shrinking) + 20)

    def _seek_period(self) -> int:
        with memoryview(self.values) as view:
            self.period = proved_period(self.game, view)
        return len(self.values)


def grundy_values(game: SplittingGame, upto: int, progress: Progress = silent) -> tuple["array[int]", Period | None]:
    """The values of heaps 0 to `upto`, and the period if they prove one."""
    if upto >= MOST_VALUES:
        raise LimitError(Message("classics.values_limit_hint", limit=MOST_VALUES))
    sequence = GrundySequence(game)
    sequence.reach(upto, progress)
    values, period = sequence.values, sequence.period
    if period and (missing := upto + 1 - len(values)):
        values.extend(values[-period.length :] * -(-missing // period.length))
        del values[upto + 1 :]
    return values, period
