"""The moves of a graph as lists of neighbours, and how to turn them round for the general pass."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.solvers.jit import Compiled, Kernel, Operand
from heapbase_builder.solvers.layout import SMALL
from heapbase_builder.solvers.pages import zeros
from heapbase_builder.solvers.slices import slices

# A kernel that gathers links takes these. It runs twice: to count them, and then with `filling` to list them.
GATHERING_ARGUMENTS = {"filling": "i64", "back_starts": "i32*", "sources": "i32*"}


@dataclass(frozen=True)
class Links:
    """Node `n` has the neighbours `nodes[starts[n] : starts[n + 1]]`."""

    starts: NDArray[np.int32]
    nodes: NDArray[np.int32]

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def is_large(self) -> bool:
        """Whether optimised code is worth its compilation."""
        return len(self.nodes) > 5 * SMALL

    def slices(self) -> Iterator[tuple[int, int]]:
        return slices(len(self), max(1, 2**21 // (1 + len(self.nodes) // len(self))))

    def reversed(self, progress: Progress) -> "Links":
        def each_link(**arguments: object) -> None:
            for start, stop in self.slices():
                _reverser(self.is_large)(start=start, stop=stop, starts=self.starts, nodes=self.nodes, **arguments)
                progress(Message("building.reversing"), stop, len(self))

        return gather_links(len(self), each_link)


def gather_links(count: int, each_link: Callable[..., None]) -> Links:
    """The sources of each of `count` nodes. `each_link` runs a kernel that does `emit_link` for every move."""
    starts = zeros(count + 1, np.int32, touched=True)
    each_link(filling=False, back_starts=starts, sources=np.zeros(0, np.int32))
    np.cumsum(starts, dtype=np.int32, out=starts)
    sources = zeros(int(starts[-1]), np.int32, touched=True)
    each_link(filling=True, back_starts=starts, sources=sources)
    return Links(starts, sources)


def emit_link(kernel: Kernel, source: Operand, target: Operand) -> None:
    """Emit the code that turns one move round: a first pass counts it, and a second, `filling`, stores its source."""
    starts, filling = kernel.array("back_starts"), kernel.number("filling")
    place = starts[target] + kernel.select(filling, -1, 1)
    starts[target] = place
    with kernel.when(filling):
        kernel.array("sources")[place] = source


@cache
def _reverser(optimise: bool) -> Compiled:
    kernel = Kernel(start="i64", stop="i64", starts="i32*", nodes="i32*", **GATHERING_ARGUMENTS)
    starts = kernel.array("starts")
    with kernel.range(kernel.number("start"), kernel.number("stop")) as source:
        with kernel.range(starts[source], starts[source + 1]) as link:
            emit_link(kernel, source, kernel.array("nodes")[link])
    return kernel.compile(optimise=optimise)
