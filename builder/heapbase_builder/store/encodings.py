"""Parquet's encodings of integers, in the forms that whole-array operations can write."""

import numpy as np
from numpy.typing import NDArray

from heapbase_builder.solvers.rows import Integers
from heapbase_builder.store.thrift import signed_varint, varint

_BLOCK, _LEAST_BLOCK = 1 << 13, 128
# fastparquet misreads wider differences.
WIDEST_DIFFERENCE_BITS = 24


def delta_packed(values: Integers) -> bytes | None:
    """DELTA_BINARY_PACKED, or None if the values are too few or jump too far for it.

    Each block's differences take whole bytes. That needs no packing of bits, and zstd finds the patterns of play in
    bytes far better than in packed bits.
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
        width = -(-(most - least).bit_length() // 8)
        if 8 * width > WIDEST_DIFFERENCE_BITS:
            return None
        parts += [signed_varint(least), bytes([8 * width])]
        if width:
            parts.append(_low_bytes(block - least, width))
    return b"".join(parts)


def _low_bytes(values: Integers, width: int) -> bytes:
    if width < 3:
        return values.astype(f"<u{width}").tobytes()
    triples = np.empty(len(values), [("low", "<u2"), ("high", "u1")])
    triples["low"], triples["high"] = values, values >> 16
    return triples.tobytes()


def bit_packed(values: NDArray[np.int8] | NDArray[np.bool_], width: int) -> bytes:
    """The hybrid of run lengths and packed bits, as a single run, for values of 1 or 2 bits."""
    if values.min() == values.max():
        return varint(len(values) << 1) + bytes([int(values[0])])
    bits = values if width == 1 else np.stack([values & 1, values >> 1], axis=1)
    groups = -(-len(values) // 8)
    return varint(groups << 1 | 1) + np.packbits(bits, bitorder="little").tobytes().ljust(groups * width, b"\0")
