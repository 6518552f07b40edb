"""Games and numbers as people type them."""

import os
import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

from heapbase.classics.base import Heaps
from heapbase_builder.errors import InputError, LimitError
from heapbase_builder.messages import Message

# Python refuses to print a number of more than 4,300 digits.
_MOST_DIGITS = 4_000
_NUMBER = re.compile(r"(-?)([0-9]+)(?:(\^|\*\*|[eE])([0-9]+)([+-][0-9]+)?)?")
_HEAPS = Message("classics.heaps")
_SEPARATORS = re.compile(r"[\s,;xX×хХ()\[\]]+")


def split_words(game: str | Path, words: Iterable[object]) -> list[str]:
    """The first argument may hold several words, unless it is a file."""
    try:
        rest = [str(word) for word in words]
    except ValueError:
        raise LimitError(Message("classics.number_too_long", limit=_MOST_DIGITS)) from None
    whole = isinstance(game, Path) or str(game).lower().endswith(".toml") or os.path.isfile(str(game))  # noqa: PTH113
    return [*([str(game)] if whole else str(game).split()), *rest]


def plain_name(words: Iterable[str]) -> str:
    """A game's name as the catalogue spells it: `Misère Nim` is `misere-nim`, and `Moore's_nim` is `moores-nim`."""
    letters = unicodedata.normalize("NFKD", " ".join(words).lower())
    return re.sub(r"[\s_-]+", "-", re.sub(r"['’\u0300-\u036f]", "", letters).strip())


def read_number(text: str) -> int:
    """Digits, or a power such as `10^18`, `2**64-1` or `1e9`."""
    parts = _NUMBER.fullmatch(text.replace("_", ""))
    if not parts:
        if text.startswith("--"):
            raise InputError(Message("classics.not_an_option", text=text[:40]))
        raise InputError(Message("classics.not_a_number", text=text[:40]))
    sign, digits, power, exponent, offset = parts.groups("")
    too_large = LimitError(Message("classics.too_many_digits", text=text[:40], limit=_MOST_DIGITS))
    if max(len(digits), len(offset)) > _MOST_DIGITS or len(exponent) > 5:
        raise too_large
    number = int(digits)
    if power in ("e", "E"):
        number *= 10 ** int(exponent)
    elif power:
        if (number.bit_length() - 1) * int(exponent) > 4 * _MOST_DIGITS:
            raise too_large
        number **= int(exponent)
    if number >= 10**_MOST_DIGITS:
        raise too_large
    return (-number if sign else number) + int(offset or 0)


def read_numbers(words: Iterable[str]) -> Heaps:
    """The numbers in words such as `5`, `5x7x9` and `(3,4)`."""
    numbers = []
    for word in words:
        if re.search(r"(?<![0-9])0[xX][0-9]|[0-9],0[0-9]", word):
            raise InputError(Message("classics.unclear_number", text=word[:40]))
        pieces = [word] if word.startswith("--") else _SEPARATORS.split(word)
        numbers += [read_number(piece) for piece in pieces if piece]
    return tuple(numbers)


class Arguments:
    """What follows a game's name: settings such as `m=3`, and the position."""

    def __init__(self, words: Sequence[str], example: str) -> None:
        self.example = example
        self.file_text: str | None = None  # stands in for the game's file
        self.words: list[str] = []
        self.settings: dict[str, Heaps] = {}
        for word in words:
            if setting := re.fullmatch(r"([A-Za-z]\w*)=(.*)", word):
                if setting[1].lower() in self.settings:
                    raise self.error(Message("classics.given_twice", name=setting[1]))
                self.settings[setting[1].lower()] = read_numbers([setting[2]])
            else:
                self.words.append(word)

    def error(self, message: str) -> InputError:
        return InputError(Message("classics.for_example", problem=message, example=self.example))

    def allow(self, *settings: str) -> None:
        for name in self.settings:
            if not settings:
                raise self.error(Message("classics.no_settings", name=name))
            if name not in settings:
                raise self.error(Message("classics.other_settings", name=name, known=", ".join(settings)))

    def take(self, name: str) -> int:
        """Removes a setting that is one number."""
        if len(self.settings[name]) != 1:
            raise self.error(Message("classics.one_number", name=name))
        return self.settings.pop(name)[0]

    def setting(self, name: str, meaning: str) -> Heaps:
        """The game's only setting: one or more numbers from 1."""
        self.allow(name)
        if not self.settings.get(name) or min(self.settings[name]) < 1:
            raise self.error(Message("classics.give_setting", meaning=meaning, name=name))
        return self.settings[name]

    def single_setting(self, name: str, meaning: str) -> int:
        self.setting(name, meaning)
        return self.take(name)

    def numbers(self, what: str = _HEAPS, *, least: int = 0, count: int | None = None) -> Heaps:
        """The position's numbers. `what` they are is said if they are missing or too small."""
        numbers = read_numbers(self.words)
        if not numbers or len(numbers) != (count or len(numbers)):
            raise self.error(
                Message("classics.give_so_many", count=count, what=what)
                if count
                else Message("classics.give_numbers", what=what)
            )
        if min(numbers) < least:
            raise self.error(Message("classics.too_small", what=what, least=least, found=min(numbers)))
        return numbers
