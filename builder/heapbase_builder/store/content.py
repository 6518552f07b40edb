"""A hash of rows: the sum of a hash of each, so that it depends on neither their order nor their files."""

import threading
from collections.abc import Sequence
from functools import cache

import numpy as np

from heapbase_builder.solvers.jit import Compiled, Kernel
from heapbase_builder.solvers.rows import Integers, Rows

_MULTIPLIER = 0x2545F4914F6CDD1D
_SEED = 0x1F83D9ABFB41BD6B
_COMPILE_ABOVE_ROWS = 500_000
# Threads come to their first rows together, and each would compile the same kernel.
_COMPILING = threading.Lock()


def hash_rows(rows: Rows, *, many: bool = False) -> int:
    """`many` says that more rows will follow, which makes compiling worthwhile."""
    inexact = 0 if rows.exact is None else np.int8(4) * ~rows.exact
    nimbers = [] if rows.grundy is None else [rows.grundy]
    return hash_columns([*rows.fields.values(), rows.outcome + inexact, rows.min_plies, *nimbers], many)


def hash_columns(columns: Sequence[Integers], many: bool = False) -> int:
    """The values count, and their integer types do not."""
    if many or len(columns[0]) > _COMPILE_ABOVE_ROWS:
        with _COMPILING:
            kernel = _kernel(tuple(f"{column.dtype.kind}{column.itemsize * 8}*" for column in columns))
        arrays = {f"column{place}": np.ascontiguousarray(column) for place, column in enumerate(columns)}
        return kernel(count=len(columns[0]), **arrays) % 2**64
    digests = np.full(len(columns[0]), _SEED, np.uint64)
    for column in columns:
        digests = (digests ^ column.astype(np.uint64)) * np.uint64(_MULTIPLIER)
        digests ^= digests >> np.uint64(32)
    return int(digests.sum())


@cache
def _kernel(kinds: tuple[str, ...]) -> Compiled:
    kernel = Kernel(count="i64", **{f"column{place}": kind for place, kind in enumerate(kinds)})
    total = kernel.variable(0)
    with kernel.range(0, kernel.number("count")) as row:
        digest = kernel.constant(_SEED)
        for place in range(len(kinds)):
            digest = (digest ^ kernel.array(f"column{place}")[row]).wrapping_mul(_MULTIPLIER)
            digest ^= digest >> 32
        total.value = total.value.wrapping_add(digest)
    kernel.ret(total.value)
    return kernel.compile()
