"""A hash of rows: the sum of a hash of each, so that it depends on neither their order nor their files."""

import threading
from collections.abc import Sequence
from functools import cache

import numpy as np

from heapbase_builder.solvers.jit import Compiled, JitValue, Kernel
from heapbase_builder.solvers.rows import Integers, Rows
from heapbase_builder.solvers.stretches import LineFields

_MULTIPLIER = 0x2545F4914F6CDD1D
_SEED = 0x1F83D9ABFB41BD6B
_COMPILE_ABOVE_ROWS = 500_000
_LINE_ARGUMENTS = {"lines": "i64", "seeds": "u64*", "firsts": "i64*", "lengths": "i64*"}
# Threads come to their first rows together, and each would compile the same kernel.
_COMPILING = threading.Lock()


def hash_rows(rows: Rows, *, many: bool = False) -> int:
    """What these rows add to their table's content hash.

    `many` says that more rows will follow, which makes compiling worthwhile.
    """
    outcome = rows.outcome if rows.exact is None else rows.outcome + np.int8(4) * ~rows.exact
    values: list[Integers] = [outcome, rows.min_plies, *([] if rows.grundy is None else [rows.grundy])]
    if not (isinstance(rows.fields, LineFields) and (many or len(rows) > _COMPILE_ABOVE_ROWS)):
        return hash_columns([*rows.fields.values(), *values], many)
    # All rows of a line begin with the same fields, which are hashed once.
    *leading, last = (stretches.heads for stretches in rows.fields.stretches.values())
    lines = {"seeds": _digests(leading, len(last)), "firsts": last.astype(np.int64), "lengths": rows.fields.lengths}
    return _compiled_hash(values, along_lines=True, lines=len(last), **lines)


def hash_columns(columns: Sequence[Integers], many: bool = False) -> int:
    """The values count, and their integer types do not."""
    if many or len(columns[0]) > _COMPILE_ABOVE_ROWS:
        return _compiled_hash(columns, along_lines=False, count=len(columns[0]))
    return int(_digests(columns, len(columns[0])).sum())


def _digests(columns: Sequence[Integers], count: int) -> Integers:
    digests = np.full(count, _SEED, np.uint64)
    for column in columns:
        digests = (digests ^ column.astype(np.uint64)) * np.uint64(_MULTIPLIER)
        digests ^= digests >> np.uint64(32)
    return digests


def _compiled_hash(columns: Sequence[Integers], *, along_lines: bool, **arguments: object) -> int:
    with _COMPILING:
        kernel = _kernel(tuple(f"{column.dtype.kind}{column.itemsize * 8}*" for column in columns), along_lines)
    arrays = {f"column{place}": np.ascontiguousarray(column) for place, column in enumerate(columns)}
    return kernel(**arguments, **arrays) % 2**64


@cache
def _kernel(kinds: tuple[str, ...], along_lines: bool) -> Compiled:
    columns = {f"column{place}": kind for place, kind in enumerate(kinds)}
    kernel = Kernel(**(_LINE_ARGUMENTS if along_lines else {"count": "i64"}), **columns)
    total = kernel.variable(0)

    def add_row(digest: JitValue, row: JitValue) -> None:
        for name in columns:
            digest = _mixed(digest, kernel.array(name)[row])
        total.value = total.value.wrapping_add(digest)

    if along_lines:
        first_row = kernel.variable(0)
        with kernel.range(0, kernel.number("lines")) as line:
            seed, first, length = (kernel.array(name)[line] for name in ("seeds", "firsts", "lengths"))
            with kernel.range(0, length) as place:
                add_row(_mixed(seed, first + place), first_row.value + place)
            first_row.value += length
    else:
        with kernel.range(0, kernel.number("count")) as row:
            add_row(kernel.constant(_SEED), row)
    kernel.ret(total.value)
    return kernel.compile()


def _mixed(digest: JitValue, value: JitValue) -> JitValue:
    digest = (digest ^ value).wrapping_mul(_MULTIPLIER)
    return digest ^ (digest >> 32)
