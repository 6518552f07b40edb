"""Thrift's compact protocol, in which Parquet keeps its page headers and its footer. Only writing is needed."""

from collections.abc import Mapping, Sequence


class Long(int):
    """An i64. A plain int is written as an i32."""


# A struct maps its fields' numbers, in ascending order, to their values. None leaves a field out.
ThriftValue = int | bytes | Sequence["ThriftValue"] | Mapping[int, "ThriftValue | None"]
_TYPE_CODES = {int: 5, Long: 6, bytes: 8, list: 9, dict: 12}
_LONG_LIST = 15


def varint(number: int) -> bytes:
    """Seven bits a byte, the lowest first."""
    digits = bytearray()
    while number > 0x7F:
        digits.append(number & 0x7F | 0x80)
        number >>= 7
    digits.append(number)
    return bytes(digits)


def signed_varint(number: int) -> bytes:
    """Zigzag: 0, -1, 1, -2 are written as 0, 1, 2, 3."""
    return varint(2 * number if number >= 0 else -2 * number - 1)


def encode(value: ThriftValue) -> bytes:
    """The bytes of a value. Lists are never empty, and a struct's field numbers rise by at most 15."""
    if isinstance(value, int):
        return signed_varint(value)
    if isinstance(value, bytes):
        return varint(len(value)) + value
    if isinstance(value, Sequence):
        header = bytes([min(len(value), _LONG_LIST) << 4 | _TYPE_CODES[type(value[0])]])
        length = varint(len(value)) if len(value) >= _LONG_LIST else b""
        return b"".join([header, length, *map(encode, value)])
    encoded, previous = b"", 0
    for number, field in value.items():
        if field is not None:
            encoded += bytes([(number - previous) << 4 | _TYPE_CODES[type(field)]]) + encode(field)
            previous = number
    return encoded + b"\0"
