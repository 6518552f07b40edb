"""The ordered pass in flat memory: each slab is written once it is solved, and read back if a move needs it later."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate, chain
from math import inf

from heapbase_builder.capacity import require_memory
from heapbase_builder.messages import Message
from heapbase_builder.solvers.ordered import OrderedPass
from heapbase_builder.solvers.slabs import slabs_reached
from heapbase_builder.store.positions import THREADS, PositionsWriter

# Memory for slabs beyond those that the one being solved needs: they wait to be written, or to be needed again.
SPARE_BYTES = 500_000_000
_MOST_UNWRITTEN = 2 * THREADS + 2


class OutOfCorePass:
    """Solves the slabs that the writer does not have yet. It refuses at once if the moves need too much memory."""

    def __init__(self, solver: OrderedPass, writer: PositionsWriter, job: Message) -> None:
        self._solver, self._writer, self._slabs, self._order = solver, writer, solver.slabs, solver.order
        self._reached = {number: slabs_reached(solver.game, solver.layout, number) for number in self._order[1:]}
        # For each slab, the steps of the pass that need it, in order.
        self._uses: dict[int, list[int]] = {number: [] for number in self._order}
        most_needed = 0
        for step, number in enumerate(self._order):
            needed = [number, *self._needed_by(number)]
            if len(needed) > most_needed:
                most_needed = len(needed)
                require_memory(most_needed * self._slabs.slab_bytes, job)
            for other in needed:
                self._uses[other].append(step)
        self._most_held = most_needed + SPARE_BYTES // self._slabs.slab_bytes

    def run(self) -> None:
        for step, number in enumerate(self._order):
            if step >= _MOST_UNWRITTEN:
                self._writer.wait_for(self._order[step - _MOST_UNWRITTEN])
            if self._writer.has(number):
                continue
            for earlier in self._needed_by(number):
                if earlier not in self._slabs.held:
                    self._hold(earlier, step)
                    self._solver.restore(earlier, self._writer.read(earlier, self._solver.game.names))
            self._hold(number, step)
            for solved in accumulate(self._solver.solve_slab(number)):
                self._writer.report(solved)
            self._writer.write(number, self._solver.rows)

    def _needed_by(self, number: int) -> Iterator[int]:
        """The earlier slabs that its moves reach."""
        earlier = self._order[: self._order.index(number)]
        return (other for other in sorted(set(chain(*self._reached.get(number, ())))) if other in earlier)

    def _next_use(self, number: int, step: int) -> float:
        uses = self._uses[number]
        return uses[bisect_left(uses, step)] if step <= uses[-1] else inf

    def _hold(self, number: int, step: int) -> None:
        """Find memory for a slab: that of one which is done with, or new memory, or that of the one needed last."""
        idle = {other: use for other in self._slabs.held if (use := self._next_use(other, step)) > step}
        written = [other for other in idle if not self._writer.is_writing(other)]
        is_done_with = any(idle[other] == inf for other in written)
        if not is_done_with and len(self._slabs.held) < self._most_held:
            self._slabs.hold(number)
            return
        needed_last = max(written or idle, key=idle.__getitem__)
        self._writer.wait_for(needed_last)
        self._slabs.hold(number, instead_of=needed_last)
