"""Which concepts a Russian word stands for, by its dictionary form and its grammar."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

from heapbase.language.morphology import analyzer
from heapbase.language.reading.text import vocabulary
from heapbase_builder.shipped import DATA_FOLDER

MAX_WORD = 60
# Concepts that only add a number or a tense to a word's own. A reading that uses one is preferred.
SHADES = frozenset(
    [
        "кучи",
        "значения",
        "выиграл",
        "есть",
        "ходы",
        "победитель",
        "один_ход",
        "один_камень",
        "еще",
        "каждый_он",
        "каких",
        "первый_он",
        "первая_она",
        "будет",
        "получится",
        "обязан",
        "также",
    ]
)
# Concepts that the grammar has no use for.
SCENERY = frozenset(["эпитет", "вес", "цвет", "манера", "сюжет", "быт", "мера_времени", "HAZARD", "MISSPELT"])
_CYRILLIC = re.compile("[а-я]+")
# The dictionary files these under another word: «меньший» under «малый».
_OWN_HEADWORDS = {"меньш": "меньший", "наименьш": "наименьший", "наибольш": "наибольший", "наилучш": "наилучший"}


class Meaning(NamedTuple):
    kinds: frozenset[str]
    value: int | str | None = None


class WordForm(NamedTuple):
    """One way to take a word. `headwords` run from the nearest dictionary form, such as a participle's, to its verb."""

    headwords: tuple[str, ...]
    grammemes: frozenset[str]


def _entries() -> Iterator[tuple[str, str, int | str | None]]:
    listing = re.sub(r"(?m)^#.*", "", (DATA_FOLDER / "vocabulary.txt").read_text(encoding="utf-8"))
    for line in re.split(r"\n+(?=\S)", listing.strip()):
        concept, _, words = line.partition(":")
        yield from ((word, concept, None) for word in words.split())
    for kind, values in vocabulary.VALUED.items():
        for value, words in values.items():
            yield from ((word, kind, value) for word in words.split())


@cache
def _listed() -> dict[str, Meaning]:
    listed: dict[str, Meaning] = {}
    for word, kind, value in _entries():
        kinds, known = listed.get(word, Meaning(frozenset()))
        listed[word] = Meaning(kinds | {kind}, known if value is None else value)
    return listed


def all_concepts() -> set[str]:
    return {kind for entry in _listed().values() for kind in entry.kinds} | SHADES


@cache
def phrases() -> dict[str, list[tuple[list[str], Meaning]]]:
    """The phrases that begin with each word, the longest first."""
    found: dict[str, list[tuple[list[str], Meaning]]] = {}
    for phrase in sorted((entry for entry in _listed() if "_" in entry), key=len, reverse=True):
        words = phrase.split("_")
        found.setdefault(words[0], []).append((words, _listed()[phrase]))
    return found


@cache
def phrase_words() -> frozenset[str]:
    return frozenset(word for entry in _listed() if "_" in entry for word in entry.split("_"))


def in_dictionary(word: str) -> bool:
    return bool(_CYRILLIC.fullmatch(word) and analyzer().word_is_known(word))


@lru_cache(maxsize=20_000)
def analyses(word: str) -> tuple[WordForm, ...]:
    """The ways to take a word in lower case. They are guessed from its ending if the dictionary lacks it."""
    if len(word) > MAX_WORD or not _CYRILLIC.fullmatch(word):
        return ()
    return tuple(WordForm(_headwords(parse), frozenset(parse.tag.grammemes)) for parse in analyzer().parse(word))


def _headwords(parse: Any) -> tuple[str, ...]:
    lemma = parse.normal_form
    if own := next((head for stem, head in _OWN_HEADWORDS.items() if parse.word.startswith(stem)), None):
        return (own,)
    words = [lemma]
    if parse.tag.POS in ("PRTF", "PRTS") or "Supr" in parse.tag:
        nearest = parse.inflect({"ADJF" if "Supr" in parse.tag else "PRTF", "masc", "sing", "nomn"})
        words.insert(0, nearest.word if nearest else lemma)
    if lemma.endswith(("ться", "тись")):
        words.append(lemma[:-2])
    return tuple(word.replace("ё", "е") for word in words)


def may_be(word: str, *grammemes: str) -> bool:
    """Some way to take the word has all these grammemes."""
    return any(each.grammemes.issuperset(grammemes) for each in analyses(word))


def is_only(word: str, *grammemes: str) -> bool:
    """Every way to take the word has all these grammemes."""
    ways = analyses(word)
    return bool(ways) and all(each.grammemes.issuperset(grammemes) for each in ways)


def lemma_of(word: str) -> str:
    return analyses(word)[0].headwords[-1] if analyses(word) else word


@lru_cache(maxsize=20_000)
def meaning(word: str) -> Meaning | None:
    """What a word in lower case means."""
    listed = _listed()
    exact = listed.get(f"={word}")
    if exact and not exact.kinds <= SHADES:
        found = [exact, listed.get(word)]
    else:
        found = [exact, listed.get(word), *(_meant(word, each) for each in analyses(word))]
    entries = [entry for entry in found if entry]
    if not entries:
        return None
    kinds = frozenset().union(*(entry.kinds for entry in entries))
    if "куча" in kinds or "тара" in kinds:
        kinds |= {"куча", "кучи"} if not may_be(word, "sing") else {"куча"}
    return Meaning(kinds, next((entry.value for entry in entries if entry.value is not None), None))


def _meant(word: str, analysis: WordForm) -> Meaning | None:
    head = next((head for head in analysis.headwords if head in _listed()), None)
    # A guess is trusted only for a word of ours that the dictionary lacks in every form, such as «некратный».
    if head is None or "Abbr" in analysis.grammemes or (in_dictionary(head) and not in_dictionary(word)):
        return None
    kinds, value = _listed()[head]
    passive = "pssv" in analysis.grammemes or head != analysis.headwords[0]
    if head in ("победить", "побеждать") and passive and "actv" not in analysis.grammemes:
        return Meaning(frozenset(["проиграть"]))
    return Meaning(kinds | _shades(word, head, kinds, analysis.grammemes), value)


def _shades(word: str, head: str, kinds: frozenset[str], grammemes: frozenset[str]) -> set[str]:
    shades = {
        "значения": "plur" in grammemes and (head == "значение" or word == "числа"),
        "ходы": word in ("ходы", "ходов"),
        "один_ход": "ход" in kinds and "sing" in grammemes,
        "один_камень": "камень" in kinds and word == head,
        "выиграл": "выиграть" in kinds and grammemes >= {"VERB", "past", "sing"},
        "победитель": word in ("победитель", "победителя"),
        "каждый_он": word == "каждый",
        "каких": word == "каких",
        "будет": bool(kinds & {"быть", "остаться"}) and "futr" in grammemes,
        "обязан": "должен" in kinds and not word.startswith(("долж", "следу")),
        "первая_она": word in ("первая", "вторая", "третья"),
        "первый_он": word in ("первый", "второй"),
    }
    return {shade for shade, holds in shades.items() if holds}
