"""Words, numbers and signs, each with its concepts and its place in the original text."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from fractions import Fraction

from msgspec import Struct
from msgspec.structs import replace

from heapbase.language.reading.text import lexicon, spelling
from heapbase.language.reading.text.cleaning import clean
from heapbase.language.reading.text.lexicon import MAX_WORD, SCENERY, Meaning, in_dictionary, meaning


class Token(Struct, frozen=True):
    """A word, a number or a sign of a statement.

    `kinds` are the grammar's terminals that it matches; an unknown word has none. `gap` is the space before it.
    """

    text: str
    kinds: frozenset[str]
    value: int | str | None
    start: int
    end: int
    gap: str

    @property
    def word(self) -> str:
        return self.text.lower()

    @property
    def opens_line(self) -> bool:
        return "\n" in self.gap or "\f" in self.gap

    @property
    def is_stranger(self) -> bool:
        """The grammar has no use for it."""
        return self.kinds <= SCENERY

    @property
    def in_dictionary(self) -> bool:
        return in_dictionary(self.word)

    def has(self, *kinds: str) -> bool:
        return not self.kinds.isdisjoint(kinds)

    def as_kind(self, *kinds: str, value: int | str | None = None) -> "Token":
        return replace(self, kinds=frozenset(kinds), value=value)


_TOKEN = re.compile(
    r"""(?P<variant>(?:Вариант|ВАРИАНТ|Карточка|Билет)[ ]{0,3}(?:№[ ]{0,3})?(?:\d{1,8}|[АБВГ]|I{1,3})
        (?:[ ]{1,40}\d{1,3}(?:[ ]?/[ ]?\d{1,3})?(?=[ ]{0,3}(?:\n|$)))?(?=[ ]{0,3}(?:[.:(\n]|$)))
    | (?P<label>(?:Задание|Задания|Задача|Задачи|Вопрос|Тип|Упражнение|Пункт|ЗАДАНИЕ|ЗАДАЧА|ВОПРОС|№)
        [ ]{0,3}(?:№\s{0,3})?
        (?:(?=\d*[A-F])(?=[A-F]*\d)[\dA-F]{6}|(?P<numbered>\d{1,8})(?:[.–-]\d{1,8}){0,3}|[АБВABC](?=[.:)]))
        (?:[ ]{1,3}№[ ]?[\dA-F]{1,8})? (?:[ ]{0,3}\((?:№[ ]?)?(?P<exam>19|20|21)\))?
        (?:[ ]{0,3}\((?:[А-Я][а-я]{2,20}|[А-Яа-я]{3,20}[ ](?:уровень|сложност)[а-я ]{0,12})\))?)
    | (?<![^\n])(?P<section>19|20|21)\.\d{1,3}\.(?=[ ]{1,3}[А-Я])
    | (?P<reference>(?:задани[ияею]|задач[иеау]|вопрос[ае]?)\s{0,3}№?\s{0,3}
        (?P<referred>\d{1,8})(?:[.–-]\d{1,8}){0,3})
    | (?P<то_есть>\b[тТ]\.\s{0,3}е\b\.?) | (?P<потому>\b[тТ]\.\s{0,3}к\b\.?)
    | (?P<etcetera>\bи\s{1,3}т\.\s{0,3}д\b)
    | (?P<ITEM>\b[Вв]о-(?:первых|вторых)\b|\b[Вв]-третьих\b)
    | (?P<мера_времени>(?<=до[ ])[012]?\d:[0-5]\d\b)
    | (?P<decimal>\d{1,3}[.,]\d{1,2}(?=\s{0,3}раз))
    | (?P<ordinal>\d{1,2})-(?:ы?[йм]|о[йме]|и[йм]|е[йм]|о?го|у?ю|а?я)(?![а-я])
    | (?P<number>\d{1,3}(?:[ ]000){1,5}(?!\d)|[0-9]{1,18}(?![0-9]))(?:(?:-?(?:х|ух|ех|ти|ми)|-[аеи])(?![а-я\d+-]))?
    | (?P<word>[^\W\d_]++) | \d++ | <=|>=|=<|=>|!=|==|\.\.\.?|//|\S""",
    re.VERBOSE,
)
_SIGNS = {"≤": "<=", "=<": "<=", "≥": ">=", "=>": ">=", "≠": "!=", "==": "=", "...": "..", "…": "..", "–": "-"}
_SIGNS |= {
    "©": "FURNITURE",
    "№": "пусто",
    "•": "ITEM",
    "∈": "диапазон",
    "!": ".",
    "→": "получить",
    "%": "процент",
    "÷": "/",
}
_TO_CYRILLIC = str.maketrans("aceopxykABCEHKMOPTXëË", "асеорхукАВСЕНКМОРТХеЕ")
_LATIN_WORDS = {"min": "минимум", "max": "максимум"}
_TO_LATIN = {"х": "X", "Х": "X", "у": "Y", "У": "Y", "К": "K", "М": "M", "Ѕ": "S", "ѕ": "S", "С": "S", "Н": "N"}
# Mending a word costs as much as reading a sentence, so a text of noise gets only so much of it.
_MOST_MENDED = 200
_CASE_CHANGE = re.compile(
    r"(?<=[а-я])(?=[А-ЯA-Z])|(?<=[А-Яа-я])(?=[SNs])|(?<=[SNs])(?=[А-Яа-я])|(?<=[а-я][A-Z])(?=[а-я])"
)


def tokenize(text: str) -> list[Token]:
    return list(_words(text))


def mend(tokens: list[Token]) -> list[Token]:
    """Repair broken words, and join phrases and numerals. Furniture must be gone by now."""
    tokens = _rejoined(tokens)
    broken = set(list(dict.fromkeys(token.word for token in tokens if _is_broken(token)))[:_MOST_MENDED])
    tokens = [piece for token in tokens for piece in (_mended(token) if token.word in broken else _denial(token))]
    return _unglossed(_bunches(_numerals(_phrases(_undoubled(tokens)))))


def _words(text: str) -> Iterator[Token]:
    plain, offsets = clean(text)
    done = 0
    for found in _TOKEN.finditer(plain):
        gap = plain[done : found.start()] if done else "\n"
        at, done = found.span()
        for piece in _pieces(found[0]) if found["word"] else [found[0]]:
            shown, (kinds, value) = _word(piece) if found["word"] else (piece, _sign(found))
            yield Token(shown, kinds, value, offsets[at], offsets[at + len(piece) - 1] + 1, gap)
            at, gap = at + len(piece), ""


def _pieces(word: str) -> list[str]:
    return [word] if meaning(word.translate(_TO_CYRILLIC).lower()) else _CASE_CHANGE.split(word)


def _word(text: str) -> tuple[str, Meaning]:
    cyrillic = _LATIN_WORDS.get(text.lower()) or text.translate(_TO_CYRILLIC)
    known = meaning(cyrillic.lower()) if len(text) <= MAX_WORD else None
    if len(text) == 1 and (text.isascii() or text in _TO_LATIN):
        # «у» and «с» may be letters of a formula, and Latin `c` a preposition; K is always a letter.
        kinds = known.kinds if known and text not in "Kk" else frozenset()
        return text, Meaning(kinds | {"VAR"}, _TO_LATIN.get(text, text.upper()))
    if len(text) == 1 and text.isupper() and not known:
        return cyrillic, Meaning(frozenset(["INITIAL"]))
    if known:
        return cyrillic, _counted(known)
    return text if text.isascii() else cyrillic, Meaning(frozenset())


def _counted(known: Meaning) -> Meaning:
    """The grammar may ask for a certain number, as `2`, or for a certain ordinal, as `2й`."""
    suffix = "" if "N" in known.kinds else "й" if "ORD" in known.kinds else None
    return known if suffix is None else Meaning(known.kinds | {f"{known.value}{suffix}"}, known.value)


def _sign(found: re.Match[str]) -> Meaning:
    if found["variant"]:
        return Meaning(frozenset(["LABEL"]))
    if found["label"]:
        is_range = re.search(r"^\D*\d+[–-]\d", found[0])
        number = found["exam"] or (None if is_range else found["numbered"])
        return Meaning(frozenset(["LABEL"]), int(number) if number else None)
    if found["section"]:
        return Meaning(frozenset(["LABEL"]), int(found["section"]))
    if found["reference"]:
        return Meaning(frozenset(["TASK"]), int(found["referred"]))
    if found["etcetera"]:
        return Meaning(frozenset(["пусто", "и_так_далее"]))
    if found["decimal"]:
        return Meaning(frozenset(["DECIMAL"]), str(Fraction(found[0].replace(",", "."))))
    if found["ordinal"]:
        return _counted(Meaning(frozenset(["ORD"]), int(found["ordinal"])))
    if found["number"]:
        return _counted(Meaning(frozenset(["N"]), int(found["number"].replace(" ", ""))))
    sign = found.lastgroup or _SIGNS.get(found[0], found[0])
    return Meaning(frozenset([sign]), sign)


def _is_word(token: Token) -> bool:
    return token.text.isalpha()


def _merged(first: Token, last: Token, text: str, known: Meaning) -> Token:
    return Token(text, known.kinds, known.value, first.start, last.end, first.gap)


def _rejoined(tokens: list[Token]) -> list[Token]:
    """Words broken by a hyphen at a line's end, or by a stray space."""
    result: list[Token] = []
    for token in tokens:
        hyphen = len(result) > 1 and result[-1].text == "-" and not result[-1].gap
        head = result[-1 - hyphen] if result else None
        if head and _is_word(head) and token.text.islower() and _is_word(token) and len(head.text) < MAX_WORD:
            broken = not (head.kinds and token.kinds) and not head.has("VAR") and not token.has("VAR")
            text, known = _word(head.text + token.text) if hyphen or broken else ("", Meaning(frozenset()))
            if known.kinds or (hyphen and broken and token.opens_line):
                result[-1 - hyphen :] = [_merged(head, token, text, known)]
                continue
        if head and hyphen and not token.gap and all(part.text.istitle() and not part.kinds for part in (head, token)):
            result[-2:] = [_merged(head, token, f"{head.text}-{token.text}", Meaning(frozenset()))]  # «Винни-Пух»
            continue
        result.append(token)
    return result


def _is_broken(token: Token) -> bool:
    unknown = not token.kinds and _is_word(token) and token.word not in lexicon.phrase_words()
    return unknown and not token.text.isascii() and len(token.text) <= MAX_WORD and not in_dictionary(token.word)


def _mended(token: Token) -> list[Token]:
    # A short word with a capital is left alone: it may be a name.
    capital = token.text[0].isupper()
    pieces = None if capital and len(token.text) < 7 else spelling.unglued(token.word)
    doubtful = not pieces or len(pieces) < 2 or min(map(len, pieces[1:])) < 2
    if doubtful and not (capital and len(token.text) < 7) and (known := spelling.misspelt(token.word)):
        return [token.as_kind(*_counted(known).kinds, value=known.value)]
    return split(token, pieces) if pieces else [token]


def _denial(token: Token) -> list[Token]:
    """«недостаточно» is «не достаточно»."""
    rest = token.word.removeprefix("не")
    known = meaning(rest) if not token.kinds and rest != token.word and len(rest) > 4 else None
    return split(token, ["не", rest]) if known and not known.kinds <= SCENERY else [token]


def _undoubled(tokens: list[Token]) -> list[Token]:
    """A word typed twice counts once. A number or a «не» typed twice may be meant."""
    result: list[Token] = []
    for token in tokens:
        doubled = result and result[-1].word == token.word and _is_word(token) and not token.opens_line
        if not doubled or token.has("N", "не", "VAR", "SCALE", "TIMES"):
            result.append(token)
    return result


def split(token: Token, pieces: list[str]) -> list[Token]:
    """The words that were glued into one."""
    result, at = [], 0
    for piece in pieces:
        text, (kinds, value) = _word(token.text[at : at + len(piece)])
        end = token.end if at + len(piece) == len(token.text) else token.start + at + len(piece)
        kinds -= {"VAR"}
        result.append(Token(text, kinds, value, token.start + at, end, "" if at else token.gap))
        at += len(piece)
    return result


def _spells(token: Token, word: str) -> bool:
    """A long word of a set phrase may have a slip in it."""
    slipped = len(word) > 5 and token.text.islower() and (not token.kinds or token.has("MISSPELT"))
    slipped = slipped and not token.in_dictionary
    return token.word == word or (slipped and SequenceMatcher(None, token.word, word).ratio() > 0.83)


def _phrases(tokens: list[Token]) -> list[Token]:
    result, at = [], 0
    while at < len(tokens):
        token, length = tokens[at], 1
        phrases = lexicon.phrases().get(token.word, ())
        reach = min(at + 2 * len(phrases[0][0]), len(tokens)) if phrases else at
        ahead = [index for index in range(at, reach) if tokens[index].text not in ",-"]
        for words, known in phrases:
            if len(ahead) >= len(words) and all(map(_spells, (tokens[index] for index in ahead), words)):
                last = ahead[len(words) - 1]
                token, length = _merged(token, tokens[last], " ".join([token.text, *words[1:]]), known), last - at + 1
                break
        result.append(token)
        at += length
    return result


def _numerals(tokens: list[Token]) -> list[Token]:
    """«сто двадцать три» is one number."""
    result: list[Token] = []
    for token in tokens:
        head = result[-1] if result else token
        if result and head.has("N") and token.word.startswith("единиц"):
            token = token.as_kind("мера")
        spelt = result and head.has("N") and token.has("N") and head.text[0].isalpha() and _is_word(token)
        if spelt and isinstance(head.value, int) and isinstance(token.value, int):
            room = next((unit for unit in (1000, 100, 10) if head.value % unit == 0 and head.value > 10), 0)
            if token.value < room or token.value == 1000 > head.value:
                value = head.value * 1000 if token.value == 1000 else head.value + token.value
                result[-1] = _merged(head, token, f"{head.text} {token.text}", Meaning(frozenset(["N"]), value))
                continue
        result.append(token)
    return result


def _unglossed(tokens: list[Token]) -> list[Token]:
    """«2 (два)» and «пару камней (ровно два)» have one number each."""
    result: list[Token] = []
    for token in tokens:
        result.append(token)
        tail = [each for each in result[-6:] if not each.has("ровно", "то_есть")] if token.text == ")" else []
        match tail:
            case [*before, opening, again, _] if opening.text == "(" and again.has("N"):
                counted = [each for each in before if not each.has("камень", "THING")]
                if counted and counted[-1].has("N") and counted[-1].value == again.value:
                    del result[result.index(opening, max(0, len(result) - 6)) :]
                    result[-1] = replace(result[-1], end=token.end)
    return result


def _bunches(tokens: list[Token]) -> list[Token]:
    """«пару камней» are 2 stones and «три дюжины» are 36, but «пара чисел» is a position."""
    result: list[Token] = []
    for at, token in enumerate(tokens):
        if token.has("BUNCH") and isinstance(token.value, int) and _counts(token, tokens[at + 1 : at + 5]):
            if len(result) > 2 and result[-1].has("N") and result[-2].has("или", ",", "до") and result[-3].has("N"):
                result.append(token)  # In «одну или две пары» the unit is shared, which is not read.
                continue
            first, value = token, token.value
            if result and result[-1].has("N") and isinstance(times := result[-1].value, int):
                first, value = result.pop(), value * times
            token = _merged(first, token, token.text, _counted(Meaning(frozenset(["N"]), value)))
        result.append(token)
    return result


def _counts(bunch: Token, ahead: list[Token]) -> bool:
    if not bunch.has("пара", "тройка"):
        return True
    noun, *rest = [token for token in ahead if not token.has("такой", "эпитет", "пусто")] or [bunch]
    if noun.has("значения") and not noun.has("число"):
        letters = sum(token.has("VAR") for token in rest)
        return letters == 1 and rest[0].has("VAR") and not any(token.has("и") for token in rest)
    return noun.has("камень", "THING", "раз", "ход", "куча", "минимальный", "максимальный")
