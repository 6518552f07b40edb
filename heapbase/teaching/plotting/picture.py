"""The strip and the map as pictures."""

from collections import defaultdict
from math import ceil
from textwrap import wrap
from typing import TYPE_CHECKING, Any

from heapbase.documents.figures import FAINT, INK, PictureFormat, render
from heapbase.teaching.plotting.chart import FINISHED, Axis, Chart, Colouring
from heapbase.teaching.plotting.legend import STARTS, Look, look_of, looks_in, subtitle
from heapbase_builder.messages import Language

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# In inches.
_WIDTH, _LEFT, _RIGHT, _HEAD, _KEY_ROW, _KEY_COLUMNS = 7.2, 0.6, 0.25, 0.7, 0.26, 3
_SMALLEST_CELL, _LARGEST_CELL, _CELL_WITH_CODE = 0.045, 0.4, 0.22
_MARKERS: dict[str, dict[str, Any]] = {
    "·": {"marker": "o", "size": 0.16},
    "●": {"marker": "o", "size": 0.46},
    "○": {"marker": "o", "size": 0.52, "hollow": True},
    "+": {"marker": "+", "size": 0.62},
    "–": {"marker": "_", "size": 0.5},
    "=": {"marker": "$=$", "size": 0.6},
    "?": {"marker": "x", "size": 0.35},
}
_TITLE_ROW = 0.21


def draw_chart(chart: Chart, title: str, language: Language, kind: PictureFormat) -> bytes:
    """A strip or a map with its legend, as the bytes of a picture."""
    looks = [look for look in looks_in(chart) if look.key != FINISHED or chart.y]
    entries: list[Look | None] = [*looks, None] if chart.starts else [*looks]
    key_height = ceil(len(entries) / _KEY_COLUMNS) * _KEY_ROW + 0.15
    columns, room = len(chart.x.values), _WIDTH - _LEFT - _RIGHT
    if chart.y is None:
        digits = max(len(str(chart.x.low)), len(str(chart.x.high)), *map(len, chart.codes[0]))
        columns = 20 if digits <= 4 else 10 if digits <= 9 else 5
        width, height = room + _LEFT - _RIGHT, ceil(len(chart.x.values) / columns) * 0.42
        left, foot, cell = _RIGHT, 0.15, 0.0
    else:
        rows = len(chart.y.values)
        cell = max(_SMALLEST_CELL, min(room / max(columns, rows), _LARGEST_CELL))
        left, foot, width, height = _LEFT, 0.55, columns * cell, rows * cell
    heading = wrap(title, 65, max_lines=4, placeholder="…") or [""]
    more = (len(heading) - 1) * _TITLE_ROW
    whole = (max(_WIDTH, left + width + _RIGHT), _HEAD + more + height + foot + key_height)

    def draw(figure: "Figure") -> None:
        def axes_at(x: float, y: float, across: float, up: float) -> "Axes":
            return figure.add_axes((x / whole[0], y / whole[1], across / whole[0], up / whole[1]))

        inches = figure.dpi_scale_trans
        for number, line in enumerate(heading):
            figure.text(
                left, whole[1] - 0.3 - number * _TITLE_ROW, line, size=11, weight="bold", color=INK, transform=inches
            )
        figure.text(left, whole[1] - 0.53 - more, subtitle(chart, language), size=8.5, color=FAINT, transform=inches)
        axes = axes_at(left, key_height + foot, width, height)
        if chart.y is None:
            _strip(axes, chart, columns)
        else:
            _map(axes, chart, chart.y, cell)
        key = axes_at(left, 0.1, room, key_height - 0.15)
        _key(key, entries, language, marks=0 < cell < _CELL_WITH_CODE, width=room)

    return render(draw, *whole, kind)


def _strip(axes: "Axes", chart: Chart, columns: int) -> None:
    from matplotlib.patches import Rectangle

    rows = ceil(len(chart.x.values) / columns)
    axes.set(xlim=(0, columns), ylim=(rows, 0))
    axes.set_axis_off()
    for place, (value, code) in enumerate(zip(chart.x.values, chart.codes[0], strict=True)):
        (y, x), look = divmod(place, columns), look_of(code, chart.colouring)
        axes.add_artist(Rectangle((x + 0.03, y + 0.04), 0.94, 0.9, fc=look.colour, lw=0))
        axes.text(x + 0.5, y + 0.3, str(value), size=7, color=look.ink, ha="center", va="center")
        weight = "bold" if code == look.key and chart.colouring is Colouring.DEPTH else "normal"
        axes.text(x + 0.5, y + 0.7, code, size=7.5, color=look.ink, ha="center", va="center", weight=weight)


def _map(axes: "Axes", chart: Chart, y: Axis, cell: float) -> None:
    from matplotlib.collections import LineCollection
    from matplotlib.colors import to_rgb
    from matplotlib.ticker import MaxNLocator

    x = chart.x
    colours = {
        code: to_rgb(look_of(code, chart.colouring).colour) for code in {code for row in chart.codes for code in row}
    }
    edges = (x.low - 0.5, x.high + 0.5, y.low - 0.5, y.high + 0.5)
    pixels = [[colours[code] for code in row] for row in chart.codes]
    axes.imshow(pixels, origin="lower", extent=edges, interpolation="none", aspect="auto")
    cells = defaultdict(list)
    for up, row in zip(y.values, chart.codes, strict=True):
        for across, code in zip(x.values, row, strict=True):
            look = look_of(code, chart.colouring)
            if cell >= _CELL_WITH_CODE:
                size = cell * min(26, 72 / max(1, len(code)))
                axes.text(across, up, code, size=size, color=look.ink, ha="center", va="center_baseline")
            else:
                cells[look].append((across, up))
    for look, places in cells.items():
        _marks(axes, look, places, cell)
    if cell >= 0.08:
        axes.vlines([at + 0.5 for at in x.values], *edges[2:], color="white", lw=0.35)
        axes.hlines([at + 0.5 for at in y.values], *edges[:2], color="white", lw=0.35)
    sides = LineCollection(chart.outline, colors=INK, lw=1.1, capstyle="projecting", clip_on=False, zorder=4)
    axes.add_collection(sides)
    axes.set(xlim=edges[:2], ylim=edges[2:])
    axes.set_xlabel(x.name, color=INK, style="italic", labelpad=2)
    axes.set_ylabel(y.name, color=INK, style="italic", rotation=0, labelpad=7)
    for axis, side in ((axes.xaxis, x), (axes.yaxis, y)):
        bins = max(1, int(len(side.values) * cell / (0.2 + 0.08 * len(str(side.high)))))
        axis.set_major_locator(MaxNLocator(bins, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    axes.ticklabel_format(useOffset=False, style="plain")
    axes.tick_params(labelsize=8, colors=FAINT, length=2)
    for spine in axes.spines.values():
        spine.set(color="#c5cad3", zorder=1)


def _marks(axes: "Axes", look: Look, places: list[tuple[Any, Any]], cell: float) -> None:
    if style := _MARKERS.get(look.mark):
        axes.plot(
            *zip(*places, strict=True),
            ls="",
            marker=style["marker"],
            ms=style["size"] * cell * 72,
            mew=0 if look.mark in "·●=" else cell * 8,
            mec=look.ink,
            mfc="none" if style.get("hollow") else look.ink,
        )


def _key(axes: "Axes", entries: list[Look | None], language: Language, *, marks: bool, width: float) -> None:
    """None stands for the outline of the starts."""
    from matplotlib.patches import Rectangle

    rows, side = ceil(len(entries) / _KEY_COLUMNS), 0.17
    axes.set(xlim=(0, width), ylim=(rows * _KEY_ROW, 0))
    axes.set_axis_off()
    for place, look in enumerate(entries):
        column, row = divmod(place, rows)
        x, y = column * width / _KEY_COLUMNS, (row + 0.5) * _KEY_ROW
        face, edge, thickness = (look.colour, "#c5cad3", 0.4) if look else ("white", INK, 1.1)
        axes.add_artist(Rectangle((x, y - side / 2), side, side, fc=face, ec=edge, lw=thickness, clip_on=False))
        if look and marks:
            _marks(axes, look, [(x + side / 2, y)], side)
        text = look.title(language) if look else STARTS[language]
        axes.text(x + side + 0.08, y, text, size=8.5, color=INK, va="center_baseline")
