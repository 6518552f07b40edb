"""Kernels run in short slices, so that Ctrl-C and progress reports get their turn."""

import time
from collections.abc import Iterator

_SLICE_SECONDS = 0.05


def slices(total: int, most: int = 1 << 20) -> Iterator[tuple[int, int]]:
    """Consecutive (start, stop) that cover 0..total, sized by how long the caller took over the last one."""
    start, size = 0, max(1, most >> 8)
    while start < total:
        stop, began = min(start + size, total), time.perf_counter()
        yield start, stop
        quick = time.perf_counter() - began < _SLICE_SECONDS
        start, size = stop, min(size * 2, most) if quick else max(1, size // 2)
