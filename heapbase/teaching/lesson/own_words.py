"""A statement in its own words, made fit to hand to pupils."""

import re

from heapbase.results import Source
from heapbase.tasks import sources
from heapbase.tasks.formats.signs import FORMULA, PICTURE, UNKNOWN
from heapbase.tasks.papers import paper_contents

_ANSWER = r"\(?(?:Ваш |Правильный |Верный )?\b(?:Ответ|ОТВЕТ)\s*[:—–=-](?:[-\d_ ,;.]|и )*\)?"
_GIVEAWAY = r"\b(?:Ответы?|Решение|Пояснение|Разбор|Ключ)\s*(?:\d+\s*)?[:)]|\b(?:def|print|return)\b"
# A line that goes on in lower case, or stops where no sentence can, was broken by the width of a page.
_WRAP = r"(?<![:;.!?])\n(?=[а-яё](?![.)]))|(?<=[а-яё,≤≥<>=(])\n(?![-–—−•·]|\w[.)] |Зада|Вопрос)|(?<=\bт\.е\.)\n"
_WATERMARK = r"[a-z. ]*"
_NO_SEPARATORS = r"без (?:разделител|пробел)|\bслитно"


def own_words(source: Source) -> str | None:
    """The text of a statement without answers, solutions and the line breaks of a page, a paragraph a line.

    None unless that text is whole, gives nothing away, and is read as the same task again.
    """
    if not source.statement:
        return None
    text = "\n".join(paper_contents(source.statement).games) or source.statement
    lines = (re.sub(_ANSWER, "", line).strip() for line in text.splitlines())
    text = re.sub(_WRAP, " ", "\n".join(line for line in lines if not re.fullmatch(_WATERMARK, line))) + "\n"
    if any(sign in text for sign in (FORMULA, PICTURE, UNKNOWN)) or re.search(_GIVEAWAY, text):
        return None
    again = [entry.content for entry in sources.parse(text.encode())]
    is_same = len(again) == 1 and isinstance(again[0], Source) and again[0].spec == source.spec
    return text if is_same else None


def asks_for_digits_in_a_row(statement: str) -> bool:
    """Whether pupils are told to write 31 and 34 as 3134, as some sites do."""
    return bool(re.search(_NO_SEPARATORS, statement))
