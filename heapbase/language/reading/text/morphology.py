"""Which concepts a Russian word stands for, by its stem."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from heapbase.language.reading.text import vocabulary

MAX_WORD = 60
# Concepts that only add a number or a tense to a word's own. A reading that uses one is preferred.
SHADES = frozenset(
    ["кучи", "значения", "выиграл", "есть", "ходы", "победитель", "один_ход", "один_камень", "еще", "каждый_он"]
)


class Meaning(NamedTuple):
    kinds: frozenset[str]
    value: int | str | None = None


def _joined(*parts: str) -> frozenset[str]:
    return frozenset("".join(choice).replace("0", "") for choice in product(*(part.split() for part in parts)))


_ADJECTIVE = "ый ий ой ая яя ое ее ые ие ого его ому ему ым им ом ем ую юю ых их ыми ими ей"
_NOUN = "0 а я у ю е и ы о ь й ой ей ом ем ою ею ам ям ами ями ах ях ов ев ью"
NOMINAL = _joined(f"{_NOUN} {_ADJECTIVE}")
_THEMES = "0 а я и е у ива ыва ова ну"
_FINITE = "ть л ла ло ли ет ют ит ят ат ут ем им ешь ишь те йте я в вши т"
_VERBAL = (
    _joined(_THEMES, _FINITE, "0 ся сь")
    | _joined(_THEMES, "вш ющ ящ ащ ущ нн ем", _ADJECTIVE, "0 ся")
    | _joined("а я е ива ова", "н", "0 а о ы ие ия ию ии ием ий")
    | _joined("т", _NOUN, "0") - {"то", "та"}
    | _joined("тие тия")
)
_ALIKE = str.maketrans("оеяыйэ", "аиииии", "ьъ")
# Short words that a paste glues to their neighbours. Other short words would let almost anything be split.
_GLUED = frozenset(
    ["в", "во", "и", "не", "на", "из", "за", "у", "с", "к", "по", "до", "от", "он", "но", "то", "мы", "бы"]
)


def _entries() -> Iterator[tuple[str, str, int | str | None]]:
    for line in re.split(r"\n(?=\S)", vocabulary.CONCEPTS.strip()):
        concept, _, forms = line.partition(":")
        yield from ((form, concept, None) for form in forms.split())
    yield from ((form, "THING", form[:4]) for form in vocabulary.THINGS.split())
    yield from ((form, "FURNITURE", None) for form in vocabulary.FURNITURE.split())
    for kind, values in vocabulary.VALUED.items():
        for value, forms in values.items():
            yield from ((form, kind, value) for form in forms.split())


@cache
def _forms() -> dict[str, Meaning]:
    forms: dict[str, Meaning] = {}
    for form, kind, value in _entries():
        kinds, known = forms.get(form, Meaning(frozenset()))
        forms[form] = Meaning(kinds | {kind}, known if value is None else value)
    return forms


def concepts() -> set[str]:
    return {kind for entry in _forms().values() for kind in entry.kinds}


@cache
def phrases() -> dict[str, list[tuple[list[str], Meaning]]]:
    """The phrases that begin with each word, the longest first."""
    found: dict[str, list[tuple[list[str], Meaning]]] = {}
    for form in sorted((form for form in _forms() if "_" in form), key=len, reverse=True):
        words = form.split("_")
        found.setdefault(words[0], []).append((words, _forms()[form]))
    return found


@cache
def phrase_words() -> frozenset[str]:
    return frozenset(word for form in _forms() if "_" in form for word in form.split("_"))


def _stems(word: str) -> Iterator[str]:
    """The ways to read the word as a stem with an ending, the longest stem first."""
    for cut in range(len(word), max(1, len(word) - 12), -1):
        if word[cut:] in NOMINAL:
            yield word[:cut] + "-"
        if word[cut:] in _VERBAL:
            yield word[:cut] + "+"


@lru_cache(maxsize=20_000)
def meaning(word: str) -> Meaning | None:
    """What a word in lower case means. A form that is listed in full hides the stems, but for finer shades of them."""
    forms = _forms()
    exact = forms.get(word)
    stems = [stem for stem in _stems(word) if stem in forms]
    found = [forms[stem] for stem in stems if len(stem) == len(stems[0])]
    if exact:
        found = [exact, *found] if exact.kinds <= SHADES else [exact]
    if not found:
        return None
    kinds = frozenset().union(*(entry.kinds for entry in found))
    return Meaning(kinds, next((entry.value for entry in found if entry.value is not None), None))


def _slips(stem: str, kept: int = 2) -> Iterator[str]:
    """The stem with one letter blotted out, and with a blot put in. Its first `kept` letters and its mark stay."""
    for at in range(kept, len(stem) - (stem[-1] in "+-") + 1):
        yield f"{stem[:at]}?{stem[at:]}"
        if stem[at : at + 1].isalpha():
            yield f"{stem[:at]}?{stem[at + 1 :]}"


@cache
def _near_stems() -> dict[str, set[Meaning]]:
    near: dict[str, set[Meaning]] = {}
    for form, entry in _forms().items():
        if len(form) > 5 and "_" not in form and _is_forgiving(entry):
            for slip in _slips(form):
                near.setdefault(slip, set()).add(entry)
    return near


@lru_cache(maxsize=5_000)
def misspelt(word: str) -> Meaning | None:
    """The meaning of a long word with one letter lost, added or changed, if only one word is that near."""
    near = _near_stems()
    stems = [stem for stem in (word, *_stems(word)) if len(stem) > 5] if len(word) > 6 else []
    for stem in stems:
        found = {entry for slip in _slips(stem) for entry in near.get(slip, ())}
        if found:
            shared = frozenset.intersection(*(entry.kinds for entry in found))
            return Meaning(shared | {"MISSPELT"}) if shared else None
    return (_with_misspelt_ending(word) if len(word) > 7 else None) or _with_swap(word) or _by_sound(word)


@cache
def _near_common() -> dict[str, set[str]]:
    near: dict[str, set[str]] = {}
    for word in vocabulary.COMMON.split():
        for slip in (*_slips(word, kept=1), *_swaps(word)):
            near.setdefault(slip, set()).add(word)
    return near


def common_word(word: str) -> Meaning | None:
    """The meaning of the common word that this one is a slip away from, if there is just one such meaning."""
    slips = (word, *_slips(word, kept=1)) if len(word) > 3 else ()
    found = [meaning(near) for slip in slips for near in _near_common().get(slip, ())]
    if not found or not (first := found[0]) or any(not each or each.value != first.value for each in found):
        return None
    shared = frozenset.intersection(*(each.kinds for each in found if each))
    return Meaning(shared | {"MISSPELT"}, first.value) if shared else None


def _swaps(word: str) -> Iterator[str]:
    return (word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(1, len(word) - 1))


def _one_of(entries: Iterable[Meaning | None]) -> Meaning | None:
    found = [entry for entry in entries if entry]
    shared = frozenset.intersection(*(entry.kinds for entry in found)) if found else None
    return Meaning(shared | {"MISSPELT"}) if shared and all(map(_is_forgiving, found)) else None


def _with_swap(word: str) -> Meaning | None:
    """Two neighbouring letters changed places."""
    return _one_of(map(meaning, _swaps(word))) if len(word) > 5 else None


def _sound(letters: str) -> str:
    return re.sub(r"(.)\1", r"\1", letters.translate(_ALIKE))


@cache
def _sounds() -> dict[str, set[Meaning]]:
    sounds: dict[str, set[Meaning]] = {}
    for form, entry in _forms().items():
        if len(form) > 6:
            sounds.setdefault(_sound(form), set()).add(entry)
    return sounds


def _by_sound(word: str) -> Meaning | None:
    """A word written as it is heard: «каличиство»."""
    return _one_of(entry for stem in (word, *_stems(word)) for entry in _sounds().get(_sound(stem), ()))


def _is_forgiving(entry: Meaning) -> bool:
    return entry.value is None and entry.kinds.isdisjoint(vocabulary.UNFORGIVING.split())


@cache
def _near_endings(mark: str) -> frozenset[str]:
    endings = NOMINAL if mark == "-" else _VERBAL
    return frozenset(slip[2:] for ending in endings for slip in _slips(f"..{ending}"))


def _with_misspelt_ending(word: str) -> Meaning | None:
    for cut, mark in product(range(len(word) - 2, 4, -1), "+-"):
        entry = _forms().get(word[:cut] + mark)
        if (
            entry
            and _is_forgiving(entry)
            and any(slip[2:] in _near_endings(mark) for slip in _slips(f"..{word[cut:]}"))
        ):
            return Meaning(entry.kinds | {"MISSPELT"})
    return None


@lru_cache(maxsize=5_000)
def unglued(word: str) -> list[str] | None:
    """The fewest known words that were run together to give this one."""
    best: dict[int, list[str]] = {0: []}
    for end in range(1, len(word) + 1):
        for start in range(max(0, end - 20), end):
            piece = word[start:end]
            shorter = start in best and (end not in best or len(best[start]) + 1 < len(best[end]))
            if shorter and (piece in _GLUED or (len(piece) > 2 and (meaning(piece) or piece in phrase_words()))):
                best[end] = [*best[start], piece]
    pieces = best.get(len(word))
    return pieces if pieces and max(map(len, pieces)) > 2 else None
