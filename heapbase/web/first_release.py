"""Requests that the first release's page made and this one does not, so that a script which makes them still works."""

from collections import defaultdict
from dataclasses import replace
from typing import Literal

from pydantic import BaseModel

from heapbase.tasks import flags
from heapbase.teaching.explaining.places import spelled
from heapbase.teaching.plotting.chart import FINISHED, Axis, Chart, make_chart, searched_starts
from heapbase.teaching.plotting.legend import Look, look_of, looks_in
from heapbase.web import marks
from heapbase.web.jobs import Reply
from heapbase.web.rendering import render
from heapbase.web.workspace import NamedFile, Workspace
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.rules.spec import QuestionSpec, StartSpec, TaskSpec
from heapbase_queries import regions

_MARGIN = 3
_MOST_CELLS_WITH_CODES = 22


class ExamForm(BaseModel):
    """The usual shapes of the exam. With no `high`, the range of S is open."""

    heaps: Literal["s", "a + b", "a * b"]
    moves: str
    sign: Literal[">=", "<="]
    goal: int
    winner: Literal["last", "other"]
    first: int | None = None
    low: int | None = None
    high: int | None = None
    where19: str
    answer19: str
    answer20: str
    answer21: str

    def spec(self) -> TaskSpec:
        start: StartSpec = {"S": f"{self.low or 0}..{'' if self.high is None else self.high}"}
        if self.heaps != "s":
            if self.first is None:
                raise InputError(Message("page.number_missing", place=Message("page.place_heap", number=1)))
            start["position"] = f"{self.first}, S"
        end, heaps = f"{self.heaps} {self.sign} {self.goal}", 1 if self.heaps == "s" else 2
        questions: dict[str, QuestionSpec | tuple[QuestionSpec, ...]] = {
            "19": QuestionSpec(self.where19, self.answer19),
            "20": QuestionSpec("wins_in(2)", self.answer20),
            "21": QuestionSpec("loses_in(2)", self.answer21),
        }
        return TaskSpec(
            game=flags.game_from_flags(self.moves, end, self.winner, heaps), start=start, questions=questions
        )


class ChartRequest(BaseModel):
    """Asks for a task's strip or map. `ranges` are such as "1..40", by the names of fields."""

    task: str
    ranges: dict[str, str] = {}


def show_chart(workspace: Workspace, request: ChartRequest, progress: Progress) -> Reply:
    """A whole strip or map as one piece of HTML, and a position in it that is worth a look."""
    opened = workspace.tasks.get(request.task)
    task, game = opened.task, opened.task.game
    with workspace.table_of(opened, progress) as (table, manifest):
        chart = make_chart(table, task, manifest, request.ranges, progress)
        telling = regions.telling_position(table, searched_starts(task, manifest), {})
    chart = chart if request.ranges else _cropped(chart)
    axes = [axis for axis in (chart.x, chart.y) if axis]
    ranges = {axis.name: f"{axis.low}..{axis.high}" for axis in axes}
    ranges |= {name: str(value) for name, value in chart.fixed.items() if name not in game.named("memory")}
    blanks = {axis.name: blank for axis, blank in zip(axes, ("{x}", "{y}"), strict=False)}
    html = render(
        "first_release/chart.html",
        chart=chart,
        ranges=ranges,
        pattern=spelled(game, [blanks.get(name) or chart.fixed[name] for name in game.names]),
        looks=looks_in(chart),
        cells=_paths_by_look(chart) if chart.y else {},
        with_codes=max(len(axis.values) for axis in axes) <= _MOST_CELLS_WITH_CODES,
    )
    return {"html": html, "at": telling and spelled(game, telling)}


def _cropped(chart: Chart) -> Chart:
    """A map without the wide sides on which the game is over, or won at once."""
    x, y = chart.x, chart.y
    cells = [(i, j) for j, row in enumerate(chart.codes) for i, code in enumerate(row) if code not in (FINISHED, "W1")]
    if y is None or not cells:
        return chart
    cells += [(across - x.low, up - y.low) for across, up in chart.starts[:1]]
    left, right = _with_margin([column for column, _ in cells], x)
    low, high = _with_margin([row for _, row in cells], y)
    x, y = Axis(x.name, x.low + left, x.low + right), Axis(y.name, y.low + low, y.low + high)
    starts = [(across, up) for across, up in chart.starts if across in x.values and up in y.values]
    return replace(chart, x=x, y=y, codes=[row[left : right + 1] for row in chart.codes[low : high + 1]], starts=starts)


def _with_margin(places: list[int], axis: Axis) -> tuple[int, int]:
    return max(0, min(places) - _MARGIN), min(len(axis.values) - 1, max(places) + _MARGIN)


def _paths_by_look(chart: Chart) -> dict[Look, str]:
    """An SVG path for each look, with a unit square for each cell; rows count from the top."""
    paths = defaultdict(list)
    for down, row in enumerate(reversed(chart.codes)):
        for across, code in enumerate(row):
            if code != FINISHED:
                paths[look_of(code)].append(f"M{across} {down}h1v1h-1z")
    return {look: "".join(squares) for look, squares in paths.items()}


def mark_files(
    workspace: Workspace, responses: NamedFile, key: NamedFile | None, made: str, progress: Progress
) -> Reply:
    """By the `key`, or else by the set that was `made` here."""
    request = marks.MarksRequest(responses=workspace.uploads.put([responses]))
    if key:
        request.upload = workspace.uploads.put([key])
    else:
        request.made = made
    reply = marks.mark_class(workspace, request, progress)
    # Where the page would ask the teacher about columns or the key, a script is told that nothing was marked.
    return reply if "marked" in reply else reply | {"state": "failed"}
