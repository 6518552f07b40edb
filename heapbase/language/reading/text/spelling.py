"""Mend words that the dictionary lacks: slips of the pen, and words that a paste ran together."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice, product

from heapbase.language.reading.text import vocabulary
from heapbase.language.reading.text.lexicon import SCENERY, Meaning, in_dictionary, meaning, phrase_words

_LETTERS = "абвгдежзийклмнопрстуфхцчшщъыьэюя"
_SOUND_ALIKE = {"а": "ао", "о": "оа", "е": "еи", "и": "ие", "я": "яе"}
_MOST_SOUNDINGS = 64
_LONGEST_WORD = 20
# Short words that a paste glues to their neighbours. Other short words would let almost anything be split.
_GLUED = frozenset(
    ["в", "во", "и", "не", "на", "из", "за", "у", "с", "к", "по", "до", "от", "он", "но", "то", "мы", "бы"]
)


@lru_cache(maxsize=5_000)
def misspelt(word: str) -> Meaning | None:
    """The meaning of the known words that are one slip away, or sound the same, if they hardly differ."""
    if not 3 < len(word) <= _LONGEST_WORD:
        return None
    return _shared(_slips(word)) or _shared(_soundings(word))


def _slips(word: str) -> Iterator[str]:
    """One letter lost, added or changed, or two swapped. The first letter stays."""
    for at in range(1, len(word) + 1):
        head, tail = word[:at], word[at:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for letter in _LETTERS:
            yield head + letter + tail
            yield head + letter + tail[1:]


def _soundings(word: str) -> Iterator[str]:
    """«каличиство»"""
    choices = product(*(_SOUND_ALIKE.get(letter, letter) for letter in word))
    return map("".join, islice(choices, _MOST_SOUNDINGS))


def _shared(candidates: Iterable[str]) -> Meaning | None:
    found = [known for word in set(candidates) if in_dictionary(word) and (known := meaning(word))]
    found = [each for each in found if not each.kinds <= SCENERY] or found
    if not found or len({each.value for each in found}) > 1:
        return None
    kinds = frozenset.intersection(*(each.kinds for each in found))
    if not kinds and len({each.kinds for each in found}) == 2:
        # «либом» is «любом» or «либо». The sentence must tell which, and must have a use for it.
        kinds = frozenset(["GUESSED"]).union(*(each.kinds for each in found))
    if not kinds or not kinds.isdisjoint(vocabulary.UNFORGIVING.split()):
        return None
    return Meaning(kinds | {"MISSPELT"}, found[0].value)


@lru_cache(maxsize=5_000)
def unglued(word: str) -> list[str] | None:
    """The fewest known words that were run together to give this one."""
    best: dict[int, list[str]] = {0: []}
    for end in range(1, len(word) + 1):
        for start in range(max(0, end - _LONGEST_WORD), end):
            piece = word[start:end]
            shorter = start in best and (end not in best or len(best[start]) + 1 < len(best[end]))
            if shorter and (piece in _GLUED or (len(piece) > 2 and _is_known(piece))):
                best[end] = [*best[start], piece]
    pieces = best.get(len(word))
    return pieces if pieces and max(map(len, pieces)) > 2 else None


def _is_known(word: str) -> bool:
    return word in phrase_words() or (in_dictionary(word) and meaning(word) is not None)
