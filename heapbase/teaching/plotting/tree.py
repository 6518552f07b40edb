"""A strategy as the exam draws it: the first player's moves dashed, the second's solid, final positions boxed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from heapbase.documents.figures import FAINT, INK, PictureFormat, render
from heapbase.language.writing.players import Player

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# In inches; a letter's width is that of a digit at the size of the positions.
_ROW, _LETTER, _MARGIN, _HEAD, _FOOT, _FORK, _ARROW = 0.245, 0.078, 0.12, 0.42, 0.3, 0.26, 0.07
_COLOURS = ("#b4470f", "#17508f")
_DASHES = ((0, (3.5, 2)), "solid")
_KEY_WIDTH = 1.3


@dataclass(frozen=True)
class TreeNode:
    """A position, and the `move` that leads to it."""

    text: str
    move: str
    final: bool
    children: tuple["TreeNode", ...]

    @property
    def leaves(self) -> int:
        return sum(child.leaves for child in self.children) or 1

    def at(self, ply: int) -> Iterator["TreeNode"]:
        yield from (node for child in self.children for node in child.at(ply - 1)) if ply else [self]


@dataclass(frozen=True)
class Tree:
    """`titles` head the columns, and `mover` (an index of `players`) moves first."""

    root: TreeNode
    titles: tuple[str, ...]
    mover: int
    caption: str
    players: tuple[Player, Player]

    @property
    def key(self) -> list[str]:
        return [*(f"ход {player.genitive}" for player in self.players), "конец игры"]


class _Layout:
    """A column for each ply, which holds the move's arrow and then the position."""

    def __init__(self, tree: Tree) -> None:
        plies = [list(tree.root.at(ply)) for ply in range(len(tree.titles))]
        self.texts = [max(len(node.text) for node in nodes) * _LETTER + 0.14 for nodes in plies]
        self.arrows = [0.0, *(_FORK + 0.2 + max(len(n.move) for n in nodes) * _LETTER * 0.85 for nodes in plies[1:])]
        titles = [max(map(len, title.split("\n"))) * _LETTER * 0.85 + 0.1 for title in tree.titles]
        columns = zip(self.texts, self.arrows, titles, strict=True)
        widths = [max(text + arrow, title, 1.12 if arrow else 0.65) for text, arrow, title in columns]
        self.lefts = list(accumulate(widths, initial=_MARGIN))
        self.key_width = max(_KEY_WIDTH, 0.55 + max(map(len, tree.key)) * _LETTER * 0.85)
        self.width = max(self.lefts[-1], len(tree.key) * self.key_width) + _MARGIN
        self.height = _HEAD + tree.root.leaves * _ROW + _FOOT + _MARGIN

    def middle(self, ply: int) -> float:
        return self.lefts[ply + 1] - self.texts[ply] / 2 if ply else (self.lefts[0] + self.lefts[1]) / 2


def draw_tree(trees: Sequence[Tree], kind: PictureFormat, *, captions: bool = False) -> bytes:
    """The trees one under another."""
    layouts, gap = [_Layout(tree) for tree in trees], 0.35 * captions
    width = max(*(layout.width for layout in layouts), *(captions * len(tree.caption) * 0.1 for tree in trees))
    tops = list(accumulate((layout.height + gap for layout in layouts), initial=0.0))

    def draw(figure: "Figure") -> None:
        for tree, layout, top in zip(trees, layouts, tops, strict=False):
            pen = _Pen(figure, tops[-1] - top - gap)
            if captions:
                pen.text(_MARGIN, -0.12, tree.caption, 10, ha="left", weight="bold")
            _draw(pen, tree, layout)

    return render(draw, width, tops[-1], kind)


class _Pen:
    """Draws in inches, downwards from `top`. Axes would take longer to make than the whole tree."""

    def __init__(self, figure: "Figure", top: float) -> None:
        self._figure, self._top, self._inches = figure, top, figure.dpi_scale_trans

    def text(self, x: float, y: float, text: str, size: float, colour: str = INK, **style: Any) -> None:
        style = {"ha": "center", "va": "center_baseline", **style}
        self._figure.text(x, self._top - y, text, size=size, color=colour, transform=self._inches, **style)

    def shape(self, points: Sequence[tuple[float, float]], **style: Any) -> None:
        from matplotlib.patches import Polygon

        corners = [(x, self._top - y) for x, y in points]
        self._figure.add_artist(Polygon(corners, transform=self._inches, **style))

    def arrow(self, points: Sequence[tuple[float, float]], player: int) -> None:
        (x, y), colour = points[-1], _COLOURS[player]
        self.shape([*points[:-1], (x - _ARROW, y)], closed=False, fill=False, ec=colour, lw=1, ls=_DASHES[player])
        self.shape([(x, y), (x - _ARROW, y - 0.028), (x - _ARROW, y + 0.028)], fc=colour, lw=0)

    def box(self, x: float, y: float, width: float) -> None:
        left, right, up, down = x - width / 2, x + width / 2, y - 0.095, y + 0.095
        self.shape([(left, up), (right, up), (right, down), (left, down)], fc="#f2f4f7", ec=INK, lw=0.9)


def _draw(pen: _Pen, tree: Tree, layout: _Layout) -> None:
    for ply, title in enumerate(tree.titles):
        colour = _COLOURS[(tree.mover + ply - 1) % 2] if ply else FAINT
        pen.text((layout.lefts[ply] + layout.lefts[ply + 1]) / 2, 0.08, title, 7.5, colour, va="top")

    def place(node: TreeNode, ply: int, top: float) -> float:
        y = top + node.leaves * _ROW / 2
        if node.final:
            pen.box(layout.middle(ply), y, layout.texts[ply] - 0.04)
        pen.text(layout.middle(ply), y, node.text, 9)
        player, start = (tree.mover + ply) % 2, layout.lefts[ply + 1]
        for child in node.children:
            row, end = place(child, ply + 1, top), layout.lefts[ply + 2] - layout.texts[ply + 1]
            pen.arrow([(start, y), (start + _FORK, row), (end, row)], player)
            pen.text((start + _FORK + end - _ARROW) / 2, row - 0.035, child.move, 7, _COLOURS[player], va="baseline")
            top += child.leaves * _ROW
        return y

    place(tree.root, 0, _HEAD)
    y = layout.height - _MARGIN - 0.05
    for place_in_key, text in enumerate(tree.key):
        x = _MARGIN + place_in_key * layout.key_width
        if place_in_key < 2:
            pen.arrow([(x, y), (x + 0.36, y)], place_in_key)
        else:
            pen.box(x + 0.22, y, 0.28)
        pen.text(x + 0.42, y, text, 7.5, FAINT, ha="left")
