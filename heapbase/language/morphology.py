"""Russian word forms, from pymorphy3: names and nouns in a case, numerals, and lists."""

from collections.abc import Sequence
from enum import StrEnum
from functools import cache
from typing import Any


class Case(StrEnum):
    """The values are pymorphy3's grammemes."""

    NOMINATIVE = "nomn"
    GENITIVE = "gent"
    DATIVE = "datv"
    ACCUSATIVE = "accs"
    INSTRUMENTAL = "ablt"
    PREPOSITIONAL = "loct"


class Gender(StrEnum):
    """Grammatical gender, by pymorphy3's names."""

    MASCULINE = "masc"
    FEMININE = "femn"
    NEUTER = "neut"


_CARDINALS = ("один", "два", "три", "четыре", "пять", "шесть", "семь", "восемь", "девять", "десять")
_ORDINALS = ("первый", "второй", "третий", "четвёртый", "пятый", "шестой", "седьмой", "восьмой", "девятый", "десятый")


@cache
def analyzer() -> Any:
    """The one pymorphy3.MorphAnalyzer. It is loaded at the first call, so English output never waits for it."""
    from pymorphy3 import MorphAnalyzer

    return MorphAnalyzer()


@cache
def inflected(lemma: str, *grammemes: str) -> str:
    """A dictionary form in another form. A thing's accusative is meant, not a person's."""
    for parse in analyzer().parse(lemma):
        forms = [form for form in parse.lexeme if set(grammemes) <= form.tag.grammemes]
        forms = [form for form in forms if not {"anim", "accs"} <= form.tag.grammemes]
        if forms and "nomn" in parse.tag:
            # A lexeme also holds other degrees: «малый» and «малейший» beside «меньший».
            forms.sort(key=lambda form: form.word[:2] != lemma[:2])
            return str(min(forms, key=lambda form: len(form.tag.grammemes ^ parse.tag.grammemes)).word)
    return lemma


def _as_name(word: str) -> Any:
    """The likeliest reading of a word in a person's name; None if it is not a nominative that the dictionary knows."""
    parses = [parse for parse in analyzer().parse(word) if {"sing", "nomn"} <= parse.tag.grammemes]
    return max(parses, key=lambda parse: ("Name" in parse.tag, parse.tag.POS == "ADJF"), default=None)


@cache
def declined(name: str, case: Case) -> str:
    """«Полина» as «Полины», «первый игрок» as «первого игрока». A word that does not decline stays as it is."""
    words = []
    for word in name.split(" "):
        parse = None if case is Case.NOMINATIVE else _as_name(word)
        form = parse and (parse.inflect({case.value, "anim"}) or parse.inflect({case.value}))
        text = form.word if form else word
        words.append("".join(new.upper() if word[at : at + 1].isupper() else new for at, new in enumerate(text)))
    return " ".join(words)


@cache
def gender_of(name: str) -> Gender:
    """Masculine, unless the name is surely a woman's: «Саша» and «Валя» are boys in the exam's tasks."""
    parse = _as_name(name.split(" ")[0])
    return Gender.FEMININE if parse and parse.tag.gender == "femn" else Gender.MASCULINE


def noun_after(number: int, noun: str, case: Case = Case.NOMINATIVE) -> str:
    """The form that a noun takes after a number: «камень», «камня» or «камней»."""
    last = 0 if 11 <= abs(number) % 100 <= 14 else abs(number) % 10
    if last == 1:
        return inflected(noun, "sing", case)
    if case not in (Case.NOMINATIVE, Case.ACCUSATIVE):
        return inflected(noun, "plur", case)
    return inflected(noun, "sing" if 2 <= last <= 4 else "plur", Case.GENITIVE)


def counted(number: int, noun: str, case: Case = Case.NOMINATIVE) -> str:
    """«22 камня»"""
    return f"{number} {noun_after(number, noun, case)}"


def cardinal(number: int, case: Case = Case.NOMINATIVE, gender: Gender = Gender.MASCULINE) -> str:
    """A word up to ten, digits beyond."""
    if not 1 <= number <= len(_CARDINALS):
        return str(number)
    if number == 1 or (number == 2 and case in (Case.NOMINATIVE, Case.ACCUSATIVE)):
        return inflected(_CARDINALS[number - 1], case, gender)
    return inflected(_CARDINALS[number - 1], case)


def ordinal(number: int, case: Case = Case.NOMINATIVE, gender: Gender = Gender.MASCULINE) -> str:
    """«вторым» up to ten, «11-м» beyond."""
    if 1 <= number <= len(_ORDINALS):
        return inflected(_ORDINALS[number - 1], "ADJF", "sing", case, gender)
    model = ordinal(1, case, gender)
    return f"{number}-{model[-2:] if model.endswith(('го', 'му')) else model[-1]}"


def listed(items: Sequence[object], conjunction: str) -> str:
    """«1, 2 или 3»"""
    words = [str(item) for item in items]
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}" if len(words) > 1 else words[0]


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
