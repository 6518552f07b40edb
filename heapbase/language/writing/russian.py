"""Numerals and lists in Russian."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

Case = Literal["nominative", "genitive"]


@dataclass(frozen=True)
class Noun:
    """The forms after 1, after 2 (the genitive singular) and after 5 (the genitive plural)."""

    one: str
    few: str
    many: str

    def after(self, number: int, case: Case = "nominative") -> str:
        last = 0 if 11 <= abs(number) % 100 <= 14 else abs(number) % 10
        if case == "genitive":
            return self.few if last == 1 else self.many
        return self.one if last == 1 else self.few if 2 <= last <= 4 else self.many

    def count(self, number: int, case: Case = "nominative") -> str:
        return f"{number} {self.after(number, case)}"


class Player(NamedTuple):
    name: str
    genitive: str


STONE = Noun("камень", "камня", "камней")
TIME = Noun("раз", "раза", "раз")
MOVE = Noun("ход", "хода", "ходов")
PLAYERS = (Player("Петя", "Пети"), Player("Ваня", "Вани"))

_CARDINALS = ("один", "два", "три", "четыре", "пять", "шесть", "семь", "восемь", "девять", "десять")
_GENITIVES = ("одного", "двух", "трёх", "четырёх", "пяти", "шести", "семи", "восьми", "девяти", "десяти")
_ORDINALS = ("перв", "втор", "треть", "четвёрт", "пят", "шест", "седьм", "восьм", "девят", "десят")
_STRESSED = (2, 6, 7, 8)
_SOFT_ENDINGS = {"ым": "им", "ой": "ей", "ую": "ю"}


def cardinal(number: int, case: Case = "nominative", feminine: bool = False) -> str:
    """A word up to ten, digits beyond."""
    if not 1 <= number <= len(_CARDINALS):
        return str(number)
    if case == "genitive":
        return "одной" if feminine and number == 1 else _GENITIVES[number - 1]
    return ("одна", "две")[number - 1] if feminine and number <= 2 else _CARDINALS[number - 1]


def ordinal(number: int, ending: str) -> str:
    """`ending` is that of «первый» in the form wanted: "ый", "ым", "ой" or "ую"."""
    if number > len(_ORDINALS):
        return f"{number}-{ending[-1]}"
    if ending == "ый":
        return "третий" if number == 3 else _ORDINALS[number - 1] + ("ой" if number in _STRESSED else ending)
    return _ORDINALS[number - 1] + (_SOFT_ENDINGS[ending] if number == 3 else ending)


def preposition(word: str, phrase: str) -> str:
    """«во второй», but «в первой»."""
    return f"{'во' if word == 'в' and phrase.startswith('втор') else word} {phrase}"


def listed(items: Sequence[object], conjunction: str) -> str:
    """«1, 2 или 3»"""
    words = [str(item) for item in items]
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}" if len(words) > 1 else words[0]
