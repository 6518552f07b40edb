"""A contest's input as a stream of numbers, with errors that name the place."""

import re
from itertools import islice

from heapbase_builder.errors import InputError

_LONGEST_NUMBER = 30


class Tokens:
    def __init__(self, text: str) -> None:
        self._text, self._words, self._read = text, text.split(), 0

    def number(self, what: str, low: int, high: int) -> int:
        if self._read == len(self._words):
            raise InputError(f"the input {'is cut off' if self._read else 'is empty'}: {what} is missing")
        word = self._words[self._read]
        self._read += 1
        if not re.fullmatch(r"[+-]?[0-9]+", word):
            raise self.error(f"{what} must be a whole number, not '{word[:_LONGEST_NUMBER]}'")
        if len(word) > _LONGEST_NUMBER or not low <= int(word) <= high:
            raise self.error(f"{what} must be from {low:,} to {high:,}, not {word[:_LONGEST_NUMBER]}")
        return int(word)

    def numbers(self, count: int, what: str, low: int, high: int) -> list[int]:
        """`what` has a {} for the item's number."""
        words = self._words[self._read : self._read + count]
        digits = "".join(words)
        if len(words) == count and digits.isascii() and digits.isdigit() and max(map(len, words)) <= _LONGEST_NUMBER:
            numbers = list(map(int, words))
            if low <= min(numbers) and max(numbers) <= high:
                self._read += count
                return numbers
        return [self.number(what.format(f"{index + 1:,} of {count:,}"), low, high) for index in range(count)]

    def finish(self) -> None:
        if self._read < len(self._words):
            self._read += 1
            extra = self._words[self._read - 1][:_LONGEST_NUMBER]
            raise self.error(f"the input should have ended before '{extra}'; check the counts")

    def error(self, message: str) -> InputError:
        """An error at the word that was read last."""
        word = next(islice(re.finditer(r"\S+", self._text), self._read - 1, None))
        line = self._text.count("\n", 0, word.start()) + 1
        return InputError(f"line {line}: {message}")
