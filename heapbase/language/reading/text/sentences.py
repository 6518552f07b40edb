"""Sentences of tokens, without the furniture of the page that they were copied from."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from msgspec.structs import replace

from heapbase.language.reading.text.lexicon import may_be
from heapbase.language.reading.text.marks import with_marks
from heapbase.language.reading.text.tokens import Token, mend, tokenize
from heapbase.language.reading.text.vocabulary import MOVE_WORDS, RULE_WORDS, concepts

Sentence = tuple[Token, ...]

_RULE_WORDS = concepts(RULE_WORDS)
_RULE_MARKS = concepts(
    """HAZARD нельзя только если иначе вместо пропустить подряд проиграть последний округлять вниз вверх
    четный нечетный кратный одновременно ничья SCALE TIMES PART OFTEN BUNCH DIGITS цифра ограничен"""
)
_BOUND_WORDS = concepts(
    "больше меньше равно до мера цель конец завершаться выиграть ограничен запас VAR < > <= >= = !="
)
_LONGEST_FURNITURE = 30
_LONGEST_CAPTION = 10
_ALONE = ("LABEL", "CAPTION")
# Besides unknown words, a caption has only these.
_CAPTION_WORDS = """пусто в на по с к для и из от у свой этот все быть следующий предыдущий затем сюжет задание вопрос
    ответ ответьте ошибка теория FURNITURE N ( ) : - , . / *"""
SOLUTION_WORDS = ("решение", "пояснение", "объяснение", "критерии")
# What a program that was pasted along with its task begins with.
CODE_WORDS = ("def", "from", "import", "print", "include", "using", "program", "var")


def span_of(tokens: Sequence[Token]) -> tuple[int, int]:
    """From the first of the tokens to the last, in the text as it was given."""
    return min(token.start for token in tokens), tokens[-1].end


def mentions(tokens: Iterable[Token], *kinds: str) -> bool:
    return any(token.has(*kinds) for token in tokens)


def speaks_of_game(tokens: Iterable[Token]) -> bool:
    return any(token.kinds & _RULE_WORDS for token in tokens)


def may_state_rule(tokens: Sequence[Token]) -> bool:
    """For a title, which may well name the game's topic: «Одна куча, два хода», «Игры на уменьшение»."""
    counted = any(one.has("N") and two.has("камень", "THING", "раз") for one, two in pairwise(tokens))
    crowd = any(one.has("N") and one.value != 2 and two.has("игрок") for one, two in pairwise(tokens))
    bounded = mentions(tokens, "N") and mentions(tokens, *_BOUND_WORDS)
    moves = mentions(tokens, *MOVE_WORDS) and (
        mentions(tokens, "камень", "THING", "куча", "ход", "мочь", "не", "без")
        or any(one.has("на", *MOVE_WORDS) and two.has("N") for one, two in pairwise(tokens))
    )
    is_clause = mentions(tokens, "мочь", "должен", "не") or any(may_be(token.word, "VERB", "3per") for token in tokens)
    tells = is_clause and mentions(tokens, "игрок", "ход", "ходить", "куча", "камень", "выиграть")
    return tells or counted or crowd or bounded or moves or mentions(tokens, *_RULE_MARKS)


def is_furniture(tokens: Sequence[Token]) -> bool:
    """A page's head or foot, or a site's note on the task, as in «Тема: игры двух игроков»."""
    if len(tokens) > _LONGEST_FURNITURE or (mentions(tokens, "ответ") and mentions(tokens, "сумма", "цифра")):
        return False
    is_note = mentions(tokens[:1], "FURNITURE", "теория") and mentions(tokens[1:6], ":")
    if is_note and not may_state_rule(tokens) and not mentions(tokens, "играть", "найти", "VAR", "куча"):
        return True
    is_chapter = (
        mentions(tokens, "теория")
        and mentions(tokens, ".")
        and all(token.has("теория", "игра", "N", ".") for token in tokens)
    )
    is_margin = len(tokens) > 1 and all(token.text in ("19", "20", "21") for token in tokens)
    return (is_chapter or is_margin or mentions(tokens, "FURNITURE")) and not speaks_of_game(tokens)


def is_signature(tokens: Sequence[Token]) -> bool:
    """Nothing but names of strangers and numbers: «Иванов И», «PRO100», or no word at all."""
    words = [token for token in tokens if token.text[0].isalpha()]
    named = any(token.is_stranger for token in words) or not any(token.text[0].isalnum() for token in tokens)
    capitals = all((token.is_stranger or len(token.text) == 1) and token.text[0].isupper() for token in words)
    return named and capitals and len(tokens) <= 8 and not speaks_of_game(tokens)


def sentences(text: str) -> list[Sentence]:
    """A label such as «Задание 20» is a sentence by itself. Full stops are left out."""
    result: list[list[Token]] = [[]]
    for token in with_marks(mend(_without_furniture(tokenize(text)))):
        current = result[-1]
        if current and (token.has(*_ALONE) or current[-1].has(*_ALONE) or _begins_anew(current[-1], token)):
            result.append([])
        if token.has(".", "?"):
            result.append([])
        else:
            result[-1].append(token)
    return [tuple(sentence) for sentence in result if sentence]


def _begins_anew(before: Token, token: Token) -> bool:
    """A known word with a capital, after a sentence that lost its full stop."""
    if token.opens_line and token.text in CODE_WORDS:
        return True
    if token.opens_line and token.word in ("найти", "найдите", "укажите") and before.has("N", "камень"):
        return True
    after_clause = token.text.istitle() and before.has("N", "камень", "ход", "раз", ",")
    if token.has("ORD") and not token.opens_line and not token.word.endswith("ым"):
        return False  # The players may be called Первый and Второй.
    capital = (
        (token.opens_line or after_clause)
        and token.text[0].isupper()
        and not token.is_stranger
        and not token.has("VAR", "INITIAL")
    )
    return capital and not before.has(":", ";", "(", "-", "ITEM", "или", "и")


def _without_furniture(tokens: list[Token]) -> list[Token]:
    lines: list[list[Token]] = []
    for token in tokens:
        if token.opens_line or not lines:
            lines.append([])
        lines[-1].append(token)
    texts = [" ".join(token.text for token in line if not token.has("N")) for line in lines]
    repeats = Counter(texts)
    # Whether each line is furniture or the top of a page, with a false entry at either end.
    edges = [False, *(is_furniture(line) or "\f" in line[0].gap for line in lines), False]
    kept: list[Token] = []
    names = {token.word[:3] for line in lines if speaks_of_game(line) for token in line if _is_name(token)}
    for index, line in enumerate(lines):
        at_edge = any(edges[index : index + 3])
        if is_furniture(line) or _is_running_head(line, at_edge, repeats[texts[index]]):
            kept += [token for token in line if token.has("LABEL")]
        elif _is_page_number(line):
            following = lines[index + 1][0].text[0] if index + 1 < len(lines) else "А"
            between_sentences = (not kept or kept[-1].has(".", "?", "LABEL")) and following not in ".)"
            if not between_sentences and (not at_edge or _awaits_number(kept[-1], following)):
                kept += line
        elif _stands_apart(kept, line, lines[index + 1 : index + 2]) and _is_caption(line, names):
            kept.append(
                replace(line[0].as_kind("CAPTION", value=sum(token.has("N") for token in line)), end=line[-1].end)
            )
        else:
            kept += [token for token in line if token.text != "©"]
    return kept


def _is_name(token: Token) -> bool:
    return token.text.istitle() and token.is_stranger


def _stands_apart(kept: list[Token], line: list[Token], following: list[list[Token]]) -> bool:
    """The line is no part of a sentence before it or after it."""
    opens = bool(kept) and kept[-1].has(".", "?", *_ALONE) and line[0].text[0].isupper()
    closes = all(after[0].text[0].isupper() or after[0].has("LABEL", "FURNITURE") for after in following)
    return opens and closes and (line[-1].text == "!" or not line[-1].has(".", "?", ",", ";", ":", "-"))


def _is_caption(line: list[Token], names: set[str]) -> bool:
    """A button or a title: a few words with no full stop, which speak neither of the game nor of the answer."""
    if len(line) > _LONGEST_CAPTION or line[0].word in SOLUTION_WORDS or line[0].has("ответ"):
        return False
    allowed = _CAPTION_WORDS.split()
    on_topic = any(
        not token.has(*allowed) if not token.is_stranger else _is_name(token) and token.word[:3] in names
        for token in line
    )
    strange = any(token.text.isalpha() and (token.is_stranger or token.has("ответьте", "задание")) for token in line)
    return strange and not on_topic and not speaks_of_game(line)


def _awaits_number(before: Token, following: str) -> bool:
    return following in ".,;)" and not before.has("N")


def _is_page_number(line: list[Token]) -> bool:
    numbers = [token for token in line if token.text.isdecimal() and len(token.text) < 4]
    return bool(numbers) and "".join("0" if token in numbers else token.text for token in line[:5]) in (
        "0",
        "0/0",
        "-0-",
        "–0–",
    )


def _is_running_head(line: list[Token], at_edge: bool, repeats: int) -> bool:
    """A title, mostly of unknown words, that stands at a page break or comes again and again."""
    words = [token for token in line if token.text.isalpha() and len(token.text) > 2]
    strange = 2 * sum(token.is_stranger or token.has("теория") for token in words) >= len(words) > 0
    titled = line[0].text[0].isupper() or all(token.text.isascii() for token in words)
    names = all(token.text[0].isupper() for token in words) and (len(words) == 1 or line[-1].has(".", "?", ";", ","))
    closed = line[-1].has(".", "?", ";", ",", "-") and not names
    headlike = strange and titled and not names and not closed and len(line) <= _LONGEST_FURNITURE
    return headlike and (at_edge or repeats > 1) and not speaks_of_game(line)
