"""Tell labels, list marks and minus signs from the numbers, letters and dashes that they look like."""

from msgspec.structs import replace

from heapbase.language.reading.text.tokens import Token
from heapbase.language.reading.text.vocabulary import MOVE_WORDS

_EDGE = Token("", frozenset(["."]), None, 0, 0, "\n")
_ABBREVIATIONS = ("мин", "макс", "наим", "наиб", "знач", "кол", "шт")
_LAST_WORDS = ("ход", "возрастание", "убывание", "соперник", ")", "]")
_LABELS = ("задание", "задача", "вопрос")


def with_marks(tokens: list[Token]) -> list[Token]:
    result: list[Token] = []
    depth, at = 0, 0
    latest_item: int | str | None = None
    while at < len(tokens):
        before, ahead = result[-1] if result else _EDGE, [*tokens[at : at + 3], _EDGE, _EDGE][:3]
        is_placed = _may_be_item(before, ahead[0], ahead[1], latest_item)
        item = _item(before, *ahead, in_brackets=depth > 0) if is_placed else None
        token, length = _label(before, *ahead) or item or (_sign(before, *ahead[:2]), 1)
        if token.has("ITEM", "LABEL"):
            latest_item = token.value
        if token.has("(", ")", ".", "?"):
            depth = depth + 1 if token.has("(") else max(0, depth - 1) if token.has(")") else 0
        if (
            token.opens_line
            and token.text.islower()
            and token.has(*MOVE_WORDS)
            and before.has("камень", "THING", "раз", "N", "TIMES", "куча")
        ):
            # The items of a list may lose their marks.
            result.append(token.as_kind(","))
        result.append(
            replace(token, end=tokens[at + length - 1].end) if length > 1 and at + length <= len(tokens) else token
        )
        at += length
    return result


def _may_be_item(before: Token, token: Token, after: Token, latest_item: int | str | None) -> bool:
    """Within a line, a number after a semicolon marks an item only if it goes on with a count: not in «S = 5; 6; 7.»"""
    in_line = before.has(";") and not token.opens_line and isinstance(token.value, int) and not after.text.isalpha()
    return not in_line or (isinstance(latest_item, int) and token.value == latest_item + 1)


def _is_fresh(before: Token) -> bool:
    return before.has(".", "?", ":", ";", "LABEL") or before.word == "вопрос"


def _label(before: Token, token: Token, after: Token, _: Token) -> tuple[Token, int] | None:
    """Labels and references that damage or word order hid from the tokenizer: «20 задание», «Первый вопрос»."""
    if token.has("LABEL") and token.value and before.has("из", "в", "к") and before.text.islower():
        return token.as_kind("TASK", value=token.value), 1
    if _is_fresh(before) or token.opens_line:
        if token.word in _LABELS and after.text.isdecimal():
            return token.as_kind("LABEL", value=after.value), 2
        if token.has("TASK") and token.word.split()[0] in _LABELS:
            return token.as_kind("LABEL", value=token.value), 1
        # The exam's paper has the bare number in its margin.
        bare = token.text in ("19", "20", "21") and token.opens_line and _is_fresh(before) and not before.has(":", ";")
        if bare and after.text.istitle() and after.kinds and not after.has("VAR") and after.word not in _LABELS:
            return token.as_kind("LABEL", value=token.value), 1
        if token.has("N", "ORD") and after.word in _LABELS:
            return token.as_kind("LABEL", value=token.value), 2
    if token.has("задание") and token.word not in _LABELS and after.text.isdecimal():
        return token.as_kind("TASK", value=after.value), 2
    return None


def _item(before: Token, token: Token, after: Token, beyond: Token, *, in_brackets: bool) -> tuple[Token, int] | None:
    """«а)», «(б)», «2.» mark the items of a list, and «20.» is a label."""
    if token.text == "(" and after.text in tuple("абвг") and beyond.text == ")":
        return token.as_kind("ITEM", value=after.text), 3
    if token.text in tuple("123456789") and after.text in tuple("абвг") and not after.gap and beyond.text in (")", "."):
        return token.as_kind("ITEM", value=after.text), 3
    is_letter = token.opens_line and token.word in tuple("абвгabcd") and (token.text.islower() or beyond.text.islower())
    if is_letter and after.text == "." and beyond.gap and not beyond.opens_line and not before.has("и", "или", "="):
        return token.as_kind("ITEM", value=token.word), 2
    is_set_off = token.opens_line and len(after.gap) > 1 and not after.opens_line and after.text.istitle()
    if is_set_off and token.text in tuple("123456789") and before.has(".") and not after.has("VAR"):
        return token.as_kind("ITEM", value=token.value), 1
    short, fresh = token.text.isdecimal() and len(token.text) < 3, _is_fresh(before)
    is_exam = short and token.value in (19, 20, 21)
    dashed = is_exam and token.opens_line and fresh and after.has("-") and beyond.has("найти")
    closed = after.text == ")" and not in_brackets and (short or (len(token.text) == 1 and token.text.isalpha()))
    dotted = short and after.text == "." and bool(beyond.gap or beyond.text.isalpha()) and not beyond.has("LABEL")
    # A number that ends a sentence may be wrapped onto a line of its own.
    placed = (fresh and not before.has(":")) or (
        token.opens_line and (fresh or beyond.text.islower() or beyond.has(*MOVE_WORDS))
    )
    # The last item of a list, or a pasted program, may have no full stop before the next question.
    ends_text = before.has(*_LAST_WORDS) or before.text.istitle() or (before.text.isascii() and len(before.text) > 2)
    placed |= token.opens_line and token.value in (20, 21) and ends_text
    if (
        closed
        or (dotted and placed)
        or (short and after.text == ":" and token.opens_line and (fresh or is_exam))
        or dashed
    ):
        if is_exam:
            return token.as_kind("LABEL", value=token.value), 2
        return token.as_kind("ITEM", value=int(token.text) if short else token.word), 2
    return None


def _sign(before: Token, token: Token, after: Token) -> Token:
    fresh, on_number = _is_fresh(before), after.has("N") and not after.gap
    if token.has(".") and before.word in ("с", "стр") and after.has("N"):
        return token.as_kind("FURNITURE")
    if token.has(".") and before.word in _ABBREVIATIONS and not (after.text.istitle() and len(after.text) > 1):
        return token.as_kind("пусто")
    if token.has("-", "*") and (token.opens_line or (fresh and after.gap)) and not on_number:
        return token.as_kind("ITEM") if token.has("*") or fresh else token.as_kind("ITEM", "-", value="-")
    if token.has("-") and on_number and (token.gap or len(before.text) < 3 or before.has("N")):
        return token.as_kind("минус", value="-")
    if token.has("..") and (before.has("N") or (before.has(",") and after.has(","))):
        return token
    if token.has("..") and not (before.has("VAR") and after.has("N", "VAR") and not after.opens_line):
        return token.as_kind(".")
    if (
        before.has("ход", "действие")
        and token.word in tuple("абвг")
        and (len(token.gap) > 1 or token.text.isupper())
        and not token.opens_line
    ):
        # «Шаг «в»», whose quotes are blanks by now.
        return token.as_kind("LETTER", value="абвг".index(token.word) + 1)
    if token.has("VAR") and len(token.kinds) > 1:
        return _letter_or_word(token, after, inside=not (fresh or token.opens_line or before.has("ITEM", "-", ")")))
    return token


def _letter_or_word(token: Token, after: Token, *, inside: bool) -> Token:
    """«у Пети» and «(х, у)»: a preposition comes before a word or a number, and has no capital `inside` a sentence."""
    word_follows = (after.text[:1].isalnum() or after.has("(")) and not after.has("камень", "THING", "и", "или")
    if word_follows and not (inside and token.text.isupper() and not after.text[0].isupper()):
        return token.as_kind(*token.kinds - {"VAR"})
    return token.as_kind("VAR", value=token.value)
