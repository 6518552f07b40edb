"""Parquet's encodings of integers, in the forms that whole-array operations can write."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from heapbase_builder.solvers.rows import Integers
from heapbase_builder.solvers.stretches import Stretches
from heapbase_builder.store.thrift import signed_varint, varint

_BLOCK, _SHORT_BLOCK, _LEAST_BLOCK = 1 << 13, 1 << 10, 128
# fastparquet misreads wider differences.
WIDEST_DIFFERENCE_BITS = 24
_WIDTHS = np.array([0, 1, 2, 4, 8, 16, WIDEST_DIFFERENCE_BITS])


def delta_packed(values: Integers) -> bytes | None:
    """DELTA_BINARY_PACKED, or None if the values are too few or jump too far for it.

    No difference straddles a byte. They are then quick to pack, and zstd finds the patterns of play in them far better.
    """
    count = len(values) - 1
    if count < 1:
        return None
    size = _block_size(count, _BLOCK)
    differences = np.empty(-(-count // size) * size, values.dtype)
    np.subtract(values[1:], values[:-1], out=differences[:count])
    differences[count:] = differences[count - 1]
    blocks = _packed_blocks(differences.reshape(-1, size))
    return None if blocks is None else _delta_page(blocks, size, len(values), int(values[0]))


def delta_packed_stretches(values: Stretches) -> bytes | None:
    """As `delta_packed`. Only the blocks in which a stretch ends are spelled out."""
    count = len(values) - 1
    if count < 1:
        return None
    # Between long stretches, short blocks leave less to pack and to compress.
    are_long = 1 < len(values.heads) < count / (4 * _SHORT_BLOCK)
    size = _block_size(count, _SHORT_BLOCK if are_long else _BLOCK)
    numbers, places = np.divmod(values.lengths.cumsum()[:-1] - 1, size)
    uneven, rows = np.unique(numbers, return_inverse=True)
    differences = np.full((len(uneven), size), values.step, values.heads.dtype)
    differences[rows, places] = values.heads[1:] - values.tails[:-1]
    if (packed := _packed_blocks(differences)) is None:
        return None
    blocks = [_block_header(values.step, 0)] * -(-count // size)
    for number, block in zip(uneven.tolist(), packed, strict=True):
        blocks[number] = block
    return _delta_page(blocks, size, len(values), int(values.heads[0]))


def _block_size(differences: int, largest: int) -> int:
    return min(largest, -(-differences // _LEAST_BLOCK) * _LEAST_BLOCK)


def _delta_page(blocks: list[bytes], size: int, count: int, first: int) -> bytes:
    one_miniblock = 1
    return b"".join([varint(size), varint(one_miniblock), varint(count), signed_varint(first), *blocks])


def _packed_blocks(differences: Integers) -> list[bytes] | None:
    """A block for each row, unless one spreads too wide.

    All of one width are packed at once: many short calls would keep the writing threads waiting for the GIL.
    """
    leasts = differences.min(axis=1)
    spreads = (differences.max(axis=1) - leasts).view(f"u{differences.itemsize}")
    if (spreads >> WIDEST_DIFFERENCE_BITS).any():
        return None
    widths = _WIDTHS[np.searchsorted(1 << _WIDTHS, spreads, "right")]
    blocks = list(map(_block_header, leasts.tolist(), widths.tolist()))
    for width in set(widths.tolist()) - {0}:
        numbers = np.flatnonzero(widths == width)
        above_least = differences[numbers]
        above_least -= leasts[numbers, None]
        packed, length = _packed(above_least.ravel(), width), differences.shape[1] * width // 8
        for start, number in zip(range(0, len(packed), length), numbers.tolist(), strict=True):
            blocks[number] += packed[start : start + length]
    return blocks


@lru_cache(maxsize=4096)
def _block_header(least: int, width: int) -> bytes:
    """The least difference, and then a byte with the width of the rest."""
    return signed_varint(least) + bytes([width])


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
        return repeated_run(len(values), int(values[0]))
    padded = np.zeros(-(-len(values) // 8) * 8, np.uint8)
    padded[: len(values)] = values
    return packed_run_header(len(values)) + _packed(padded, width)


def repeated_run(count: int, value: int) -> bytes:
    """One value of up to 8 bits, so many times, in that hybrid."""
    return varint(count << 1) + bytes([value])


def packed_run_header(count: int) -> bytes:
    """What precedes so many packed values in that hybrid. They are padded to whole groups of eight."""
    groups = -(-count // 8)
    return varint(groups << 1 | 1)


def run_lengths(values: Integers, lengths: Integers, width: int) -> bytes:
    """The same hybrid, as runs alone, for values of 8 or 16 bits. Neighbours that are equal make one run."""
    firsts = np.flatnonzero(np.diff(values, prepend=-1))
    # A run is a varint, of seven bits to a byte, and then its value.
    rests = (np.add.reduceat(lengths, firsts) << 1)[:, None] >> np.arange(0, 35, 7)
    varints = np.where(rests > 0x7F, rests | 0x80, rests).astype(np.uint8)
    numbers = values[firsts, None].astype(f"<u{width // 8}").view(np.uint8)
    return np.hstack([varints, numbers])[np.hstack([rests > 0, np.ones(numbers.shape, np.bool_)])].tobytes()
