"""Conway's field of nimbers. Below each Fermat power X = 2**2**k the numbers form a field, and X*X = X + X/2."""

from collections.abc import Iterator
from functools import lru_cache


def _half_width(number: int) -> int:
    """The bits in half of the smallest field that holds a number above 1."""
    return 1 << (number.bit_length() - 1).bit_length() - 1


@lru_cache(maxsize=1 << 17)
def nim_product(left: int, right: int) -> int:
    """The product in the field of nimbers, by halving the width of the factors."""
    if left < 2 or right < 2:
        return left * right
    half = _half_width(left | right)
    (left_high, left_low), (right_high, right_low) = divmod(left, 1 << half), divmod(right, 1 << half)
    lows = nim_product(left_low, right_low)
    high = nim_product(left_high ^ left_low, right_high ^ right_low) ^ lows
    return high << half | lows ^ nim_product(1 << half - 1, nim_product(left_high, right_high))


def nim_inverse(number: int) -> int:
    """The nimber whose product with this one is 1. That of 0 is given as 0."""
    if number < 2:
        return number
    conjugate = number ^ number >> _half_width(number)
    return nim_product(conjugate, nim_inverse(nim_product(number, conjugate)))


def nim_quotient(dividend: int, divisor: int) -> int:
    return nim_product(dividend, nim_inverse(divisor))


def quadratic_roots(total: int, product: int, bits: int) -> Iterator[int]:
    """The numbers below 2**bits that have this sum and this product, as nimbers."""
    # z -> z*z keeps the highest bit, and z -> z*z + z moves it one place down; both are linear.
    rest = nim_quotient(product, nim_product(total, total)) if total else product
    root = 0
    while rest:
        bit = 1 << rest.bit_length() - (0 if total else 1)
        root ^= bit
        rest ^= nim_product(bit, bit) ^ (bit if total else 0)
    if not total:
        yield root
    elif root.bit_length() <= bits:
        yield nim_product(root, total)
        yield nim_product(root ^ 1, total)


def factorings(product: int, left_top: int, right_top: int) -> Iterator[tuple[int, int] | None]:
    """Every pair with this nim product whose highest bits are in these places.

    A try that fails yields None, so that the caller can give up.
    """
    if left_top < right_top:
        yield from (pair and pair[::-1] for pair in factorings(product, right_top, left_top))
        return
    if not left_top:
        yield (1, 1) if product == 1 else None
        return
    half = _half_width(1 << left_top)
    high, low = divmod(product, 1 << half)
    if high >> half or not product:
        yield None
    elif right_top < half:
        for pair in factorings(high, left_top - half, right_top):
            yield pair and (pair[0] << half | nim_quotient(low, pair[1]), pair[1])
    else:
        yield from _factorings_of_one_width(high, low, left_top - half, right_top - half, half)


def _factorings_of_one_width(
    high: int, low: int, left_top: int, right_top: int, half: int
) -> Iterator[tuple[int, int] | None]:
    """a(X + u) * b(X + w) = ab(1 + u + w) X + ab(uw + X/2): for each a and b, u and w solve a quadratic."""
    for index in range(1 << left_top + right_top):
        # An odd multiplier visits all pairs, in an order that does not linger in a subfield.
        left, right = divmod(index * 3 ** (left_top + right_top) % (1 << left_top + right_top), 1 << right_top)
        left, right = left | 1 << left_top, right | 1 << right_top
        scale = nim_inverse(nim_product(left, right))
        total = nim_product(high, scale) ^ 1
        yield None
        for root in quadratic_roots(total, nim_product(low, scale) ^ 1 << half - 1, half):
            yield left << half | nim_product(left, root), right << half | nim_product(right, root ^ total)
