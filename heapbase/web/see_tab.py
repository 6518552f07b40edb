"""See: the strip or the map, and one position with its moves and strategy."""

from collections import defaultdict
from dataclasses import replace
from typing import Literal

from pydantic import BaseModel

from heapbase.teaching.explaining import words
from heapbase.teaching.explaining.places import parse_position, spelled
from heapbase.teaching.explaining.strategy import MOST_LINES, strategy_pieces, why
from heapbase.teaching.explaining.tablebases import covering
from heapbase.teaching.plotting.chart import FINISHED, Axis, Chart, make_chart, searched_starts
from heapbase.teaching.plotting.legend import Look, look_of, looks_in
from heapbase.web.desk import Desk
from heapbase.web.jobs import Reply
from heapbase.web.rendering import render
from heapbase_builder.progress import Progress
from heapbase_queries import regions

_MARGIN = 3
_MOST_CELLS_WITH_CODES = 22


class ChartRequest(BaseModel):
    task: str
    ranges: dict[str, str] = {}


class PositionRequest(BaseModel):
    """`mover` (0 for the first player) counts only where the position does not say whose turn it is."""

    task: str
    at: str
    mover: Literal[0, 1] = 0


def show_chart(desk: Desk, request: ChartRequest, progress: Progress) -> Reply:
    opened = desk.tasks.get(request.task)
    with desk.table_of(opened, progress) as (table, manifest):
        chart = make_chart(table, opened.task, manifest, request.ranges, progress)
        first = regions.telling_position(table, searched_starts(opened.task, manifest), {})
    chart = chart if request.ranges else _cropped(chart)
    axes, game = [axis for axis in (chart.x, chart.y) if axis], opened.task.game
    ranges = {axis.name: f"{axis.low}..{axis.high}" for axis in axes}
    ranges |= {name: str(value) for name, value in chart.fixed.items() if name not in game.named("memory")}
    blanks = {axis.name: blank for axis, blank in zip(axes, ("{x}", "{y}"), strict=False)}
    html = render(
        "chart.html",
        chart=chart,
        ranges=ranges,
        pattern=spelled(game, [blanks.get(name) or chart.fixed[name] for name in game.names]),
        looks=looks_in(chart),
        cells=_cells_by_look(chart) if chart.y else {},
        with_codes=max(len(axis.values) for axis in axes) <= _MOST_CELLS_WITH_CODES,
    )
    return {"html": html, "at": first and spelled(game, first)}


def _cropped(chart: Chart) -> Chart:
    """A map without the wide sides on which the game is over, or won at once."""
    x, y = chart.x, chart.y
    cells = [(i, j) for j, row in enumerate(chart.codes) for i, code in enumerate(row) if code not in (FINISHED, "W1")]
    if y is None or not cells:
        return chart
    cells += [(across - x.low, up - y.low) for across, up in chart.starts[:1]]
    (left, right), (low, high) = (
        (max(0, min(places) - _MARGIN), min(len(axis.values) - 1, max(places) + _MARGIN))
        for axis, places in zip((x, y), zip(*cells, strict=True), strict=True)
    )
    x, y = Axis(x.name, x.low + left, x.low + right), Axis(y.name, y.low + low, y.low + high)
    starts = [(across, up) for across, up in chart.starts if across in x.values and up in y.values]
    return replace(chart, x=x, y=y, codes=[row[left : right + 1] for row in chart.codes[low : high + 1]], starts=starts)


def _cells_by_look(chart: Chart) -> dict[Look, str]:
    """An SVG path for each look, with a unit square for each cell; rows count from the top."""
    paths = defaultdict(list)
    for down, row in enumerate(reversed(chart.codes)):
        for across, code in enumerate(row):
            if code != FINISHED:
                paths[look_of(code)].append(f"M{across} {down}h1v1h-1z")
    return {look: "".join(squares) for look, squares in paths.items()}


def show_position(desk: Desk, request: PositionRequest, progress: Progress) -> Reply:
    opened = desk.tasks.get(request.task)
    game, position = opened.task.game, parse_position(request.at, opened.task)
    mover = words.mover_at(game, position, request.mover)
    with desk.table_of(opened, progress) as (own, _), covering(own, opened.task, position, progress) as table:
        steps = table.steps(position)
        # Of very many moves, it is the winning ones that are wanted.
        shown = sorted(steps, key=lambda step: len(steps) > MOST_LINES and step.value.outcome != "loss")[:MOST_LINES]
        moves = [
            {
                "text": table.narrator.move_text(position, step),
                "verdict": table.narrator.short_verdict(step.value, 1 - mover),
                "wins": step.value.outcome == "loss",
                "at": None if step.capped else spelled(game, step.position),
            }
            for step in shown
        ]
        html = render(
            "position.html",
            heading=table.narrator.heading(position, mover),
            value=table.value(position),
            why=why(table, position, mover),
            moves=moves,
            hidden=len(steps) - len(shown),
            mover=mover,
            at=spelled(game, position),
            pieces=list(strategy_pieces(table, position, mover)),
        )
    return {"html": html, "fields": dict(zip(game.names, map(str, position), strict=True))}
