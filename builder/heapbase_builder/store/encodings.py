"""Parquet's encodings of integers, in the forms that whole-array operations can write."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from heapbase_builder.solvers.rows import Integers
from heapbase_builder.store.thrift import signed_varint, varint

_BLOCK, _LEAST_BLOCK = 1 << 13, 128
# fastparquet misreads wider differences.
WIDEST_DIFFERENCE_BITS = 24
_WIDTHS = (0, 1, 2, 4, 8, 16, WIDEST_DIFFERENCE_BITS)


def delta_packed(values: Integers) -> bytes | None:
    """DELTA_BINARY_PACKED, or None if the values are too few or jump too far for it.

    No difference straddles a byte. They are then quick to pack, and zstd finds the patterns of play in them far better.
    """
    count = len(values) - 1
    if count < 1:
        return None
    size = min(_BLOCK, -(-count // _LEAST_BLOCK) * _LEAST_BLOCK)
    differences = np.empty(-(-count // size) * size, values.dtype)
    np.subtract(values[1:], values[:-1], out=differences[:count])
    differences[count:] = differences[count - 1]
    blocks = differences.reshape(-1, size)
    one_miniblock = 1
    parts = [varint(size), varint(one_miniblock), varint(len(values)), signed_varint(int(values[0]))]
    for block, least, most in zip(blocks, blocks.min(axis=1).tolist(), blocks.max(axis=1).tolist(), strict=True):
        if (most - least) >> WIDEST_DIFFERENCE_BITS:
            return None
        width = next(width for width in _WIDTHS if most - least < 1 << width)
        parts += [signed_varint(least), bytes([width])]
        if width:
            parts.append(_packed(block - least, width))
    return b"".join(parts)


def _packed(values: NDArray[Any], width: int) -> bytes:
    """The low `width` bits of each value. There are enough values to fill the last byte."""
    if width == 1:
        return np.packbits(values.astype(np.uint8, copy=False), bitorder="little").tobytes()
    if width < 8:
        pairs = values.astype(np.uint8, copy=False).view("<u2")
        return _packed(pairs | pairs >> (8 - width), 2 * width)
    if width < 24:
        return values.astype(f"<u{width // 8}").tobytes()
    triples = np.empty(len(values), [("low", "<u2"), ("high", "u1")])
    triples["low"], triples["high"] = values, values >> 16
    return triples.tobytes()


def bit_packed(values: NDArray[np.int8] | NDArray[np.bool_], width: int) -> bytes:
    """The hybrid of run lengths and packed bits, as a single run, for values of 1 or 2 bits."""
    if values.min() == values.max():
        return varint(len(values) << 1) + bytes([int(values[0])])
    groups = -(-len(values) // 8)
    padded = np.zeros(8 * groups, np.uint8)
    padded[: len(values)] = values
    return varint(groups << 1 | 1) + _packed(padded, width)
