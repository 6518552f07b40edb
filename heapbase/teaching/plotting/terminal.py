"""The strip and the map in ASCII, with colours if asked."""

from collections.abc import Iterator
from itertools import groupby

from heapbase.teaching.plotting.chart import FINISHED, Axis, Chart
from heapbase.teaching.plotting.legend import Look, look_of, looks_in, subtitle
from heapbase_builder.messages import Language

_WIDTH = 80
_MOST_ROWS, _MOST_COLUMNS = 40, 110
_CUT = {
    "ru": "Показана часть карты; другую выберет --range, а всю нарисует --out map.png.",
    "en": "This is a part of the map; choose another with --range, or draw it all with --out map.png.",
}


def chart_text(chart: Chart, title: str, language: Language, *, colour: bool = False) -> str:
    body = _strip(chart, colour) if chart.y is None else _map(chart, chart.y, language, colour)
    return "\n".join(line.rstrip() for line in (title, subtitle(chart, language), "", *body)) + "\n"


def _painted(text: str, look: Look, colour: bool) -> str:
    if not colour or look.key == FINISHED:
        return text
    ink, paper = (";".join(map(str, bytes.fromhex(shade[1:]))) for shade in (look.ink, look.colour))
    return f"\x1b[38;2;{ink};48;2;{paper}m{text}\x1b[0m"


def _strip(chart: Chart, colour: bool) -> Iterator[str]:
    """A line for each run of equal values."""
    runs = []
    for code, run in groupby(zip(chart.x.values, chart.codes[0], strict=True), key=lambda cell: cell[1]):
        values = [value for value, _ in run]
        runs.append((str(values[0]) if len(values) == 1 else f"{values[0]}..{values[-1]}", code))
    lines: list[list[tuple[str, str]]] = [[]]
    margin = len(chart.x.name) + 1
    for span, code in runs:
        width = max(len(span), len(code) or 3) + 2
        if margin + sum(len(text) for text, _ in lines[-1]) + width > _WIDTH:
            lines.append([])
        lines[-1].append((span.center(width), code))
    for line in lines:
        yield chart.x.name.ljust(margin) + "".join(span for span, _ in line)
        cells = (((code or "end").center(len(span)), look_of(code, chart.colouring)) for span, code in line)
        yield " " * margin + "".join(_painted(text, look, colour) for text, look in cells)


def _map(chart: Chart, y: Axis, language: Language, colour: bool) -> Iterator[str]:
    x = chart.x
    # What is kept of a large map is its middle, or the side where the starts are.
    middle = chart.starts[len(chart.starts) // 2] if chart.starts else ((x.low + x.high) // 2, (y.low + y.high) // 2)
    columns, rows = _around(x, middle[0], _MOST_COLUMNS), _around(y, middle[1], _MOST_ROWS)
    margin, start_rows = max(len(str(rows[0])), len(str(rows[-1])), len(y.name)), {up for _, up in chart.starts}
    yield y.name.rjust(margin)
    for up in reversed(rows):
        looks = (look_of(chart.codes[up - y.low][across - x.low], chart.colouring) for across in columns)
        runs = (_painted(look.letter * len(list(run)), look, colour) for look, run in groupby(looks))
        yield f"{up:>{margin}} {'>' if start_rows == {up} else '|'}{''.join(runs)}"
    yield " " * margin + " +" + "".join("'" if across % 10 == 0 else "-" for across in columns)
    labels = ""
    for place, across in enumerate(columns):
        if (across % 10 == 0 or place == 0) and len(labels) <= place:
            labels = f"{labels.ljust(place)}{across} "
    yield " " * (margin + 2) + f"{labels.ljust(len(columns))} {x.name}"
    yield ""
    for look in looks_in(chart):
        if look.key != FINISHED:
            yield f"{_painted(look.letter, look, colour)}  {look.title(language)}"
    if (len(columns), len(rows)) != (len(x.values), len(y.values)):
        yield _CUT[language]


def _around(axis: Axis, middle: int, most: int) -> range:
    first = max(axis.low, min(middle - most // 2, axis.high + 1 - most))
    return range(first, min(axis.high + 1, first + most))
