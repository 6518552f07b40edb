"""See: the strip, pieces of the map, and one position with its moves and strategy."""

from typing import Literal

from pydantic import BaseModel

from heapbase.language.writing.formulas import Notation
from heapbase.teaching.explaining import words
from heapbase.teaching.explaining.places import spelled
from heapbase.teaching.explaining.strategy import MOST_LINES, strategy_pieces, why
from heapbase.teaching.explaining.tablebases import covering
from heapbase.teaching.plotting.chart import axes_of, make_chart, searched_starts
from heapbase.teaching.plotting.legend import LOOKS, look_of
from heapbase.web.form.conditions import read_number
from heapbase.web.jobs import Reply
from heapbase.web.positions import barred_moves, read_position
from heapbase.web.rendering import look_class, render
from heapbase.web.strip import MOST_CELLS, Strip
from heapbase.web.workspace import Workspace
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.rules.expressions import Const, Name, Op
from heapbase_builder.rules.task import Task
from heapbase_queries import regions


class StripRequest(BaseModel):
    """A stretch of the strip; with no `low` and `high`, what matters most."""

    task: str
    low: str = ""
    high: str = ""


class MapRequest(BaseModel):
    """The cells in the ranges `x` and `y`, with the other fields as in the position `at`."""

    task: str
    at: str
    x: str
    y: str


class PositionRequest(BaseModel):
    """A position to show. `mover` (0 for the first player) counts only where it does not say whose turn it is."""

    task: str
    at: str
    mover: Literal[0, 1] = 0


def show_strip(workspace: Workspace, request: StripRequest, progress: Progress) -> Reply:
    """The strip of a task's starts, for the See tab."""
    opened = workspace.tasks.get(request.task)
    task = opened.task
    with workspace.table_of(opened, progress) as (table, manifest):
        searched = searched_starts(task, manifest)
        anchor = regions.telling_position(table, searched, {}) or regions.telling_position(table, None, {})
        if anchor is None:
            raise InputError(Message("page.no_positions"))
        strip = Strip(task, opened.solution, searched, anchor, axes_of(task, {})[0])
        asked = _asked_stretch(request)
        stretches = [strip.cells(one, table, progress) for one in ([asked] if asked else strip.usual_stretches())]
        notation = Notation({**table.narrator.notation.letters, strip.unknown.key: strip.unknown.name})
    if not (stretches := [cells for cells in stretches if cells]):
        raise InputError(Message("page.no_positions"))
    heaps = strip.start.position[: len(task.model.rules.targets)]
    present = {look_of(cell.code) for cells in stretches for cell in cells}
    html = render(
        "strip.html",
        strip=strip,
        stretches=stretches,
        is_of_starts=strip.start == task.start,
        is_marked=bool(task.model.questions),
        is_asked=bool(asked),
        is_partial=not (asked or strip.is_whole),
        position=notation.point(heaps) if len(heaps) > 1 else "",
        looks=[look for look in LOOKS.values() if look in present or len(axes_of(task, {})) > 1],
    )
    landmarks = [values[0] for values in strip.landmarks.values()]
    return {"html": html, "at": strip.at(landmarks[-1]) if landmarks else spelled(task.game, anchor)}


def _asked_stretch(request: StripRequest) -> range | None:
    if not (request.low or request.high):
        return None
    low, high = (read_number(end, Message("page.place_range")).value for end in (request.low, request.high))
    if not 0 <= high - low < MOST_CELLS:
        raise InputError(Message("page.bad_stretch", limit=MOST_CELLS))
    return range(low, high + 1)


def map_tile(workspace: Workspace, request: MapRequest, progress: Progress) -> Reply:
    """`codes` go by rows from the lowest; `starts` are counted from that corner too."""
    opened = workspace.tasks.get(request.task)
    task = opened.task
    fields = dict(zip(task.game.names, read_position(request.at, task), strict=True))
    ranges = dict(zip(axes_of(task, {}), (request.x, request.y), strict=False))
    ranges |= {name: str(value) for name, value in fields.items() if name not in ranges}
    with workspace.table_of(opened, progress) as (table, manifest):
        chart = make_chart(table, task, manifest, ranges, progress)
        fixed = [
            table.narrator.notation.condition(Op("==", (Name(field.name), Const(chart.fixed[field.name]))))
            for field in task.game.fields
            if field.name in chart.fixed and field.initial != Const(chart.fixed[field.name])
        ]
    bottom = chart.y.low if chart.y else 0
    return {
        "codes": chart.codes,
        "looks": {code: look_class(code) for code in {code for row in chart.codes for code in row}},
        "starts": [(x - chart.x.low, y - bottom) for x, y in chart.starts],
        "fixed": ", ".join(fixed),
    }


def show_position(workspace: Workspace, request: PositionRequest, progress: Progress) -> Reply:
    """One position with its value and its moves, for the See tab."""
    opened = workspace.tasks.get(request.task)
    task = opened.task
    game, position = task.game, read_position(request.at, task)
    mover = words.mover_at(game, position, request.mover)
    with workspace.table_of(opened, progress) as (own, _), covering(own, task, position, progress) as table:
        shown = steps = table.steps(position)
        if len(steps) > MOST_LINES:
            winning_first = sorted(steps, key=lambda step: step.value.outcome != "loss")
            shown = winning_first[:MOST_LINES]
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
            barred=barred_moves(table, task, position),
            moves=moves,
            hidden=len(steps) - len(shown),
            mover=mover,
            at=spelled(game, position),
        )
        strategy = render("strategy.html", pieces=list(strategy_pieces(table, position, mover))).strip()
    fields = dict(zip(game.names, map(str, position), strict=True))
    return {
        "html": html,
        "strategy": strategy,
        "at": spelled(game, position),
        "mover": mover,
        "fields": fields,
        "cell": _map_cell(task, fields),
    }


def _map_cell(task: Task, fields: dict[str, str]) -> dict[str, object] | None:
    """Where a position is on the map. `pattern` spells any position that differs from it only in {x} and {y}."""
    axes, game = axes_of(task, {}), task.game
    if len(axes) < 2:
        return None
    lows = {field.name: field.low for field in game.fields}
    blanks = dict(zip(axes, ("{x}", "{y}"), strict=True))
    cell: dict[str, object] = {"pattern": spelled(game, list((fields | blanks).values()))}
    for key, name in zip("xy", axes, strict=True):
        cell[key] = {"name": name, "value": fields[name], "low": None if lows[name] is None else str(lows[name])}
    return cell
