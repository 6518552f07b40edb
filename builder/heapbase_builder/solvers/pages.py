"""Big arrays on ordinary pages.

On Linux numpy asks for huge pages, whose first touch on a virtual machine takes up to five times as long.
"""

import mmap
import sys
from math import prod
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

_HUGE_FROM_BYTES = 1 << 22
_LARGEST_REUSED_BYTES = 32_000_000


def zeros(shape: int | tuple[int, ...], kind: DTypeLike, *, touched: bool = False) -> NDArray[Any]:
    """An array of zeros on ordinary pages.

    With `touched`, all its pages are mapped at once, in half the time that touching them one by one takes.
    """
    size = (shape if isinstance(shape, int) else prod(shape)) * np.dtype(kind).itemsize
    if sys.platform != "linux" or size < _HUGE_FROM_BYTES:
        return np.zeros(shape, kind)
    flags = mmap.MAP_PRIVATE | mmap.MAP_POPULATE if touched else mmap.MAP_PRIVATE
    try:
        return np.frombuffer(mmap.mmap(-1, size, flags), kind).reshape(shape)
    except OSError:
        raise MemoryError from None


def reuse_freed_memory() -> None:
    """Have the allocator keep arrays of a few megabytes for reuse, in place of mapping fresh pages for each.

    glibc raises its thresholds for that to the size of the largest block yet freed. Elsewhere this does nothing.
    """
    np.empty(_LARGEST_REUSED_BYTES, np.uint8)


def grown(array: NDArray[Any], length: int) -> NDArray[Any]:
    """A longer copy of an array, padded with zeros."""
    bigger = zeros((length, *array.shape[1:]), array.dtype)
    bigger[: len(array)] = array
    return bigger
