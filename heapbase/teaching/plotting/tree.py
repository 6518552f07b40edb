"""A strategy as the exam draws it: the first player's moves dashed, the second's solid, final positions boxed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import accumulate

from heapbase.documents.drawing import Drawing, Lettering, Point, Polygon, Polyline, Shape, text_width
from heapbase.documents.figures import FAINT, INK
from heapbase.language.writing.players import Player

# In points.
_ROW, _MARGIN, _HEAD, _FOOT, _FORK, _ARROW, _CAPTION = 18, 8, 30, 22, 19, 5, 25
_POSITION_TYPE, _MOVE_TYPE, _NOTE_TYPE, _CAPTION_TYPE = 9, 7, 7.5, 10
_KEY_SIGN, _BOX_HEIGHT, _POINTED_END = 30, 14, 4
_COLOURS = ("#b4470f", "#17508f")


class Finish(Enum):
    """What the last move of a game did for the player who made it. The value stands in the key."""

    WON = "конец игры"
    LOST = "конец: ходивший проиграл"


@dataclass(frozen=True)
class TreeNode:
    """A position, and the `move` that leads to it. Only a final position has a `finish`."""

    text: str
    move: str
    finish: Finish | None
    children: tuple["TreeNode", ...]

    @property
    def leaves(self) -> int:
        return sum(child.leaves for child in self.children) or 1

    def at(self, ply: int) -> Iterator["TreeNode"]:
        yield from (node for child in self.children for node in child.at(ply - 1)) if ply else [self]


@dataclass(frozen=True)
class Tree:
    """A strategy to draw. `titles` head the columns, and `mover` (an index of `players`) moves first."""

    root: TreeNode
    titles: tuple[str, ...]
    mover: int
    caption: str
    players: tuple[Player, Player]

    def drawing(self) -> Drawing:
        layout = _TreeLayout(self)
        return Drawing(layout.width, layout.height, list(layout.shapes(0)))


def stacked_trees(trees: Sequence[Tree]) -> Drawing:
    """The trees one under another, each below its caption."""
    drawing = Drawing(0, 0)
    for tree in trees:
        layout, top = _TreeLayout(tree), drawing.height
        caption = Lettering((_MARGIN, top + _CAPTION / 2), tree.caption, _CAPTION_TYPE, centred=False, bold=True)
        drawing.shapes += [caption, *layout.shapes(top + _CAPTION)]
        drawing.width = max(drawing.width, layout.width, text_width(tree.caption, _CAPTION_TYPE + 1) + _MARGIN)
        drawing.height += _CAPTION + layout.height
    return drawing


class _TreeLayout:
    """A column for each ply, which holds the move's arrow and then the position."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        plies = [list(tree.root.at(ply)) for ply in range(len(tree.titles))]
        self._texts = [max(text_width(node.text, _POSITION_TYPE) for node in nodes) + 14 for nodes in plies]
        arrows = [0, *(_FORK + 14 + max(text_width(node.move, _MOVE_TYPE) for node in nodes) for nodes in plies[1:])]
        titles = [max(text_width(line, _NOTE_TYPE) for line in title.split("\n")) + 8 for title in tree.titles]
        widths = [max(text + arrow, title) for text, arrow, title in zip(self._texts, arrows, titles, strict=True)]
        self._lefts = list(accumulate(widths, initial=_MARGIN))
        finishes = {node.finish for nodes in plies for node in nodes}
        self._key: list[tuple[int | Finish, str]] = [
            *((seat, f"ход {player.genitive}") for seat, player in enumerate(tree.players)),
            *((finish, finish.value) for finish in Finish if finish in finishes),
        ]
        key_widths = (_KEY_SIGN + text_width(text, _NOTE_TYPE) + 12 for _, text in self._key)
        self._key_lefts = list(accumulate(key_widths, initial=_MARGIN))
        self.width = max(self._lefts[-1], self._key_lefts[-1]) + _MARGIN
        self.height = _HEAD + tree.root.leaves * _ROW + _FOOT + _MARGIN

    def shapes(self, top: float) -> Iterator[Shape]:
        for ply, title in enumerate(self._tree.titles):
            colour = _COLOURS[(self._tree.mover + ply - 1) % 2] if ply else FAINT
            middle = (self._lefts[ply] + self._lefts[ply + 1]) / 2
            for number, line in enumerate(title.split("\n"), 1):
                yield Lettering((middle, top + 9 * number), line, _NOTE_TYPE, colour)
        yield from self._subtree(self._tree.root, 0, top + _HEAD)
        y = top + self.height - _MARGIN - 4
        for (sign, text), left in zip(self._key, self._key_lefts, strict=False):
            if isinstance(sign, Finish):
                yield _final_box((left + 15, y), 22, sign)
            else:
                yield from _arrow([(left, y), (left + 26, y)], sign)
            yield Lettering((left + _KEY_SIGN, y), text, _NOTE_TYPE, FAINT, centred=False)

    def _subtree(self, node: TreeNode, ply: int, top: float) -> Iterator[Shape]:
        right, y = self._lefts[ply + 1], top + node.leaves * _ROW / 2
        middle = right - self._texts[ply] / 2 if ply else (self._lefts[0] + right) / 2
        if node.finish:
            yield _final_box((middle, y), self._texts[ply] - 3, node.finish)
        yield Lettering((middle, y), node.text, _POSITION_TYPE, "#fff" if node.finish is Finish.LOST else INK)
        seat = (self._tree.mover + ply) % 2
        for child in node.children:
            row, end = top + child.leaves * _ROW / 2, self._lefts[ply + 2] - self._texts[ply + 1]
            yield from self._subtree(child, ply + 1, top)
            yield from _arrow([(right, y), (right + _FORK, row), (end, row)], seat)
            yield Lettering(((right + _FORK + end - _ARROW) / 2, row - 5.5), child.move, _MOVE_TYPE, _COLOURS[seat])
            top += child.leaves * _ROW


def _arrow(points: Sequence[Point], seat: int) -> Iterator[Shape]:
    (x, y), colour = points[-1], _COLOURS[seat]
    yield Polyline([*points[:-1], (x - _ARROW, y)], colour, dashed=seat == 0)
    yield Polygon([(x, y), (x - _ARROW, y - 2), (x - _ARROW, y + 2)], colour)


def _final_box(middle: Point, width: float, finish: Finish) -> Polygon:
    """A losing move's box is dark and has pointed ends, so it differs in grey too."""
    x, y = middle
    left, right, top, bottom = x - width / 2, x + width / 2, y - _BOX_HEIGHT / 2, y + _BOX_HEIGHT / 2
    if finish is Finish.WON:
        return Polygon.box((left, top), width, _BOX_HEIGHT, "#f2f4f7", INK)
    near, far = left + _POINTED_END, right - _POINTED_END
    return Polygon([(left, y), (near, top), (far, top), (right, y), (far, bottom), (near, bottom)], "#8f1d1d")
