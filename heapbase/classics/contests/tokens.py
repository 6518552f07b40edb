"""A contest's input as a stream of numbers, with errors that name the place."""

import re
from collections.abc import Callable
from itertools import islice

from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message

_LONGEST_NUMBER = 30


class Tokens:
    """The numbers of a text, read in order."""

    def __init__(self, text: str) -> None:
        self._text, self._words, self._read = text, text.split(), 0

    def number(self, what: str, low: int, high: int) -> int:
        if self._read == len(self._words):
            raise InputError(
                Message("contests.cut_off", what=what) if self._read else Message("contests.empty", what=what)
            )
        word = self._words[self._read]
        self._read += 1
        if not re.fullmatch(r"[+-]?[0-9]+", word):
            raise self.error(Message("contests.not_a_number", what=what, word=word[:_LONGEST_NUMBER]))
        if len(word) > _LONGEST_NUMBER or not low <= int(word) <= high:
            raise self.error(
                Message("contests.out_of_range", what=what, low=low, high=high, word=word[:_LONGEST_NUMBER])
            )
        return int(word)

    def numbers(self, count: int, what: Callable[..., str], low: int, high: int) -> list[int]:
        """So many numbers in a row. `what` names one by its `item`, and is called only if one is wrong."""
        words = self._words[self._read : self._read + count]
        digits = "".join(words)
        if len(words) == count and digits.isascii() and digits.isdigit() and max(map(len, words)) <= _LONGEST_NUMBER:
            numbers = list(map(int, words))
            if low <= min(numbers) and max(numbers) <= high:
                self._read += count
                return numbers
        items = (Message("contests.item", number=number, count=count) for number in range(1, count + 1))
        return [self.number(what(item=item), low, high) for item in items]

    def finish(self) -> None:
        if self._read < len(self._words):
            self._read += 1
            extra = self._words[self._read - 1][:_LONGEST_NUMBER]
            raise self.error(Message("contests.too_long", word=extra))

    def error(self, message: str) -> InputError:
        """An error at the word that was read last."""
        word = next(islice(re.finditer(r"\S+", self._text), self._read - 1, None))
        line = self._text.count("\n", 0, word.start()) + 1
        return InputError(Message("contests.at_line", line=line, problem=message))
