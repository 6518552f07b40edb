"""Running heads, footers and page numbers, which would otherwise land in the middle of a sentence."""

import re
from collections import Counter
from itertools import chain

from heapbase.tasks.formats.pdf_layout import Piece, merged, rows
from heapbase.tasks.formats.signs import FORMULA, PICTURE
from heapbase.tasks.vocabulary import GameTopic, is_imprint, may_belong_to_game, topics

_DEEPEST_ROW = 4
# As a share of the height of a sheet's text.
_NEAREST_TIER = 0.45
_PAGE_NUMBER = re.compile(r"[-– ]*\d{1,3}( ?(/|из) ?\d{1,3})?[-– ]*")
_HEADING = re.compile(r"(Задани[ея]|Задача|Вопрос|Тип|Ответ|Решение|Пояснение|Разбор|Содержание верного)\b")
_TITLE = re.compile(r"[А-Я][а-я]+ [а-я]{3}")
_IN_RULES = {GameTopic.PLAY, GameTopic.MOVE, GameTopic.HEAP}


def tiers_of(sheet: list[Piece]) -> list[list[Piece]]:
    """A sheet of four pages as two sheets of two, and any other as it is.

    It is known by its running heads or footers, which stand side by side at its edge and again halfway.
    """
    lines = rows(sheet)
    for at, line in enumerate(lines):
        if _repeats_margin(line, edge=lines[0], far_edge=lines[-1]):
            return [list(chain(*lines[:at])), list(chain(*lines[at:]))]
    for at, line in enumerate(lines, 1):
        if _repeats_margin(line, edge=lines[-1], far_edge=lines[0]):
            return [list(chain(*lines[:at])), list(chain(*lines[at:]))]
    return [sheet]


def _repeats_margin(row: list[Piece], *, edge: list[Piece], far_edge: list[Piece]) -> bool:
    if abs(row[0].baseline - edge[0].baseline) <= _NEAREST_TIER * abs(far_edge[0].baseline - edge[0].baseline):
        return False
    line, margin = merged(row), merged(edge)
    words, both_pages = _shape(line).split(), _shape(margin).split()
    one_page = both_pages[: len(both_pages) // 2]
    is_repeated = both_pages == one_page * 2 and words in (one_page, both_pages)
    is_aligned = abs(line.box.left - margin.box.left) < line.size
    return is_repeated and is_aligned and row is not far_edge and not _is_of_task(row)


def _is_of_task(row: list[Piece]) -> bool:
    """The row may run across two pages, with a heading on the second."""
    text = merged(row).text
    openings = [text] if is_imprint(text) else [text, *(piece.text for piece in row)]
    return may_belong_to_game(text) or any(map(_HEADING.match, openings))


def without_running_heads(pages: list[list[Piece]]) -> list[list[Piece]]:
    repeats = Counter(_place(piece) for pieces in pages for piece in pieces)
    kept = []
    for pieces in pages:
        body = rows(pieces)
        for _ in ("top", "bottom"):
            body = body[_margin_depth(body, repeats, len(pages)) :][::-1]
        kept.append([piece for row in body for piece in row])
    return kept


def _place(piece: Piece) -> tuple[str, int]:
    return _shape(piece), round(piece.baseline / 4)


def _shape(piece: Piece) -> str:
    return re.sub(r"\d+", "0", piece.text)


def _margin_depth(inwards: list[list[Piece]], repeats: Counter[tuple[str, int]], pages: int) -> int:
    """How many of the outermost rows are not the page's own text.

    Variants of one paper repeat their sentences at the same places, so being repeated is not enough.
    """
    depth, has_number = 0, False
    for at, row in enumerate(inwards[:_DEEPEST_ROW]):
        line = merged(row)
        following = inwards[at + 1][0] if at + 1 < len(inwards) else None
        apart = following is None or abs(following.baseline - line.baseline) > 1.9 * following.size
        words = [piece for piece in row if piece.text not in (FORMULA, PICTURE)] or row
        times = min(repeats[_place(piece)] for piece in words)
        signs = [apart, 2 * times > pages, line.text[-1] not in ".,;:?"]
        # A title such as «Задания 19-21. Выигрышная стратегия» may head every page.
        is_title = all(signs) and times > 2 and not topics(line.text) & _IN_RULES and _TITLE.search(line.text)
        if _is_of_task(row) and not is_title:
            break
        # Inside the page's own number, another is a task's.
        numbered = (
            apart and (times > 1 or not has_number) and all(_PAGE_NUMBER.fullmatch(piece.text) for piece in words)
        )
        if numbered or is_imprint(line.text) or (times > 1 and signs.count(True) >= 2):
            depth, has_number = at + 1, has_number or numbered
        elif times == 1:
            break
    return depth
