"""Who wins the classic games, in exact integers of any size."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from math import isqrt
from operator import xor


def nim_sum(values: Iterable[int]) -> int:
    return reduce(xor, values, 0)


def nim_moves(heaps: Sequence[int], change: int) -> Iterator[tuple[int, int]]:
    """Each heap's index and new size, for the moves that XOR the nim-sum with `change`."""
    return ((index, heap ^ change) for index, heap in enumerate(heaps) if heap ^ change < heap)


def misere_nim_wins(heaps: Sequence[int]) -> bool:
    return nim_sum(heaps) != (0 if max(heaps) > 1 else 1)


def moores_nim_wins(heaps: Sequence[int], most_heaps: int) -> bool:
    places = range(max(heaps).bit_length())
    return any(sum(heap >> place & 1 for heap in heaps) % (most_heaps + 1) for place in places)


def ring_wins(edges: Sequence[int]) -> bool:
    """The coin lies between the last edge and the first, and some edge is 0."""
    return edges.index(0) % 2 == 1 or edges[::-1].index(0) % 2 == 1


def euclid_wins(first: int, second: int) -> bool:
    small, large = sorted((first, second))
    return small > 0 and (small == large or large * large - small * large - small * small > 0)


def euclid_grundy(first: int, second: int) -> int:
    """By Euclid's algorithm: (a, r + qa) is worth the q-th number from 0 that is not the value of (a, r)."""
    small, large = sorted((first, second))
    quotients = []
    while small:
        quotients.append(large // small)
        small, large = large % small, small
    return reduce(lambda value, quotient: quotient - 1 if quotient <= value else quotient, reversed(quotients), 0)


def wythoff_smaller(difference: int) -> int:
    """The smaller heap of the losing pair whose heaps differ by so much: floor(difference * golden ratio)."""
    return (difference + isqrt(5 * difference * difference)) // 2


def wythoff_wins(first: int, second: int) -> bool:
    return min(first, second) != wythoff_smaller(abs(first - second))


def wythoff_partner(heap: int) -> int:
    """The one heap that makes a losing pair with this one."""
    difference = wythoff_smaller(heap + 1) - heap - 1  # floor((heap + 1) / golden ratio)
    return heap + difference if wythoff_smaller(difference) == heap else difference
