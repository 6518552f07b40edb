"""Parquet's encodings of integers, in the forms that whole-array operations can write."""

from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from heapbase_builder.solvers.jit import Compiled, Kernel
from heapbase_builder.solvers.lanes import Lanes
from heapbase_builder.solvers.rows import Integers
from heapbase_builder.solvers.stretches import Stretches
from heapbase_builder.store.thrift import signed_varint, varint

_BLOCK, _SHORT_BLOCK, _LEAST_BLOCK = 1 << 13, 1 << 10, 128
_COMPILE_FROM_VALUES, _LANES = 1 << 20, 32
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
    size = _block_size(count, _BLOCK)
    blocks = []
    for start, (least, most) in zip(range(0, count, size), _ranges_of_differences(values, size), strict=True):
        if (most - least) >> WIDEST_DIFFERENCE_BITS:
            return None
        blocks.append(header := _block_header(least, most))
        if least < most:
            block = values[start : start + size + 1]
            above_least = block[1:] - block[:-1]
            above_least -= least
            if len(above_least) < size:
                above_least = np.pad(above_least, (0, size - len(above_least)))
            blocks.append(_packed(above_least, width=header[-1]))
    return _delta_page(blocks, size, len(values), int(values[0]))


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
    leasts, mosts = differences.min(axis=1), differences.max(axis=1)
    differences -= leasts[:, None]
    blocks = [_block_header(values.step, values.step)] * -(-count // size)
    for number, above_least, least, most in zip(uneven, differences, leasts.tolist(), mosts.tolist(), strict=True):
        if (most - least) >> WIDEST_DIFFERENCE_BITS:
            return None
        header = _block_header(least, most)
        blocks[number] = header + _packed(above_least, width=header[-1]) if least < most else header
    return _delta_page(blocks, size, len(values), int(values.heads[0]))


def _block_size(differences: int, largest: int) -> int:
    return min(largest, -(-differences // _LEAST_BLOCK) * _LEAST_BLOCK)


def _delta_page(blocks: list[bytes], size: int, count: int, first: int) -> bytes:
    one_miniblock = 1
    return b"".join([varint(size), varint(one_miniblock), varint(count), signed_varint(first), *blocks])


def _ranges_of_differences(values: Integers, size: int) -> list[list[int]]:
    """The least and the greatest difference in each block. Most blocks of a large table need nothing more."""
    ranges = np.empty((-(-(len(values) - 1) // size), 2), values.dtype)
    compiled = len(ranges) - 1 if len(values) >= _COMPILE_FROM_VALUES else 0
    if compiled:
        _range_kernel(8 * values.itemsize)(values=np.ascontiguousarray(values), blocks=compiled, ranges=ranges)
    rest = np.diff(values[compiled * size :])
    for column, extreme in enumerate((np.minimum, np.maximum)):
        ranges[compiled:, column] = extreme.reduceat(rest, np.arange(0, len(rest), size))
    return list(ranges.tolist())


@cache
def _range_kernel(bits: int) -> Compiled:
    kernel = Kernel(values=f"i{bits}*", blocks="i64", ranges=f"i{bits}*")
    lanes, values = Lanes(kernel, _LANES, bits), kernel.array("values")
    with kernel.range(0, kernel.number("blocks")) as block:
        least = kernel.variable(lanes.filled(2 ** (bits - 1) - 1, bits))
        most = kernel.variable(lanes.filled(-(2 ** (bits - 1)), bits))
        with kernel.range(block * _BLOCK, (block + 1) * _BLOCK, _LANES) as place:
            differences = lanes.load(values, place + 1) - lanes.load(values, place)
            least.value, most.value = kernel.min(least.value, differences), kernel.max(most.value, differences)
        kernel.array("ranges")[2 * block] = lanes.least(least.value)
        kernel.array("ranges")[2 * block + 1] = lanes.greatest(most.value)
    return kernel.compile(hand_tuned=True)


@lru_cache(maxsize=4096)
def _block_header(least: int, most: int) -> bytes:
    """The least difference, and then a byte with the width of the rest."""
    return signed_varint(least) + bytes([next(width for width in _WIDTHS if most - least < 1 << width)])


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


def run_lengths(values: Integers, lengths: Integers, width: int) -> bytes:
    """The same hybrid, as runs alone, for values of 8 or 16 bits. Neighbours that are equal make one run."""
    firsts = np.flatnonzero(np.diff(values, prepend=-1))
    # A run is a varint, of seven bits to a byte, and then its value.
    rests = (np.add.reduceat(lengths, firsts) << 1)[:, None] >> np.arange(0, 35, 7)
    varints = np.where(rests > 0x7F, rests | 0x80, rests).astype(np.uint8)
    numbers = values[firsts, None].astype(f"<u{width // 8}").view(np.uint8)
    return np.hstack([varints, numbers])[np.hstack([rests > 0, np.ones(numbers.shape, np.bool_)])].tobytes()
