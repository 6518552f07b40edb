"""The ordered pass in flat memory: each slab is written once it is solved, and read back if a move needs it later."""

from collections.abc import Iterator
from itertools import accumulate, chain

import numpy as np

from heapbase_builder.capacity import require_memory
from heapbase_builder.messages import Message
from heapbase_builder.solvers.ordered import OrderedPass
from heapbase_builder.solvers.slabs import slabs_reached
from heapbase_builder.store.positions import PositionsWriter

# Memory for slabs beyond those that the one being solved needs: they wait to be written, or to be needed again.
SPARE_BYTES = 200_000_000


class OutOfCorePass:
    """Solves the slabs that the writer does not have yet. It refuses at once if the moves need too much memory."""

    def __init__(self, solver: OrderedPass, writer: PositionsWriter, job: Message) -> None:
        self._solver, self._writer, self._slabs, self._order = solver, writer, solver.slabs, solver.order
        self._reached = {number: slabs_reached(solver.game, solver.layout, number) for number in self._order[1:]}
        self._last_use = np.zeros(len(self._order), np.int64)
        most_needed = 0
        for number in self._order:
            needed = [number, *self._needed_by(number)]
            self._last_use[needed] = self._order.index(number)
            most_needed = max(most_needed, len(needed))
        require_memory(most_needed * self._slabs.slab_bytes, job)
        self._most_held = most_needed + SPARE_BYTES // self._slabs.slab_bytes

    def run(self) -> None:
        for number in self._order:
            if self._writer.has(number):
                continue
            needed = list(self._needed_by(number))
            for earlier in needed:
                if earlier not in self._slabs.held:
                    self._hold(earlier, number, needed)
                    self._solver.restore(earlier, self._writer.read(earlier, self._solver.game.names))
            self._hold(number, number, needed)
            for solved in accumulate(self._solver.solve_slab(number)):
                self._writer.report(solved)
            self._writer.write(number, self._solver.rows)

    def _needed_by(self, number: int) -> Iterator[int]:
        """The earlier slabs that its moves reach."""
        earlier = self._order[: self._order.index(number)]
        return (other for other in sorted(set(chain(*self._reached.get(number, ())))) if other in earlier)

    def _hold(self, number: int, solving: int, needed: list[int]) -> None:
        """Find memory for a slab: that of one which no move reaches any more, or new memory, or the oldest slab's."""
        step = self._order.index(solving)
        idle = [other for other in self._slabs.held if other not in needed]
        spent = [other for other in idle if self._last_use[other] < step and not self._writer.is_writing(other)]
        if not spent and len(self._slabs.held) < self._most_held:
            self._slabs.hold(number)
            return
        oldest = (spent or idle)[0]
        self._writer.wait_for(oldest)
        self._slabs.hold(number, instead_of=oldest)
