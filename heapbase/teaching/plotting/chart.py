"""Which positions a strip or a map shows, and their values."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from itertools import product

from heapbase.engine.solving.lookup import solved_from
from heapbase.language.writing.outline import Outline
from heapbase_builder.errors import InputError, LimitError, RuleError, did_you_mean
from heapbase_builder.messages import Language, Message
from heapbase_builder.progress import Progress, silent
from heapbase_builder.rules.expressions import TRUE, Const, Name, Op, names
from heapbase_builder.rules.game import Position
from heapbase_builder.rules.intervals import Bounds
from heapbase_builder.rules.model import Unknown
from heapbase_builder.rules.parser import parse_bounds
from heapbase_builder.rules.task import Start, Task
from heapbase_builder.store.manifest import Manifest, Ranges
from heapbase_queries import regions
from heapbase_queries.strategies import Tablebase, Value

# The sides of a strip and of a map: shown whole, shown of something larger, and the most that may be asked for.
_WHOLE, _WINDOW, _MOST = {1: 600, 2: 130}, {1: 200, 2: 80}, {1: 2_000, 2: 400}
FINISHED = ""


class Colouring(StrEnum):
    """What tells the positions of a chart apart."""

    DEPTH = "depth"
    OUTCOME = "outcome"
    GRUNDY = "grundy"


@dataclass(frozen=True)
class Axis:
    """A field that runs along one side of a picture."""

    name: str
    low: int
    high: int

    @property
    def values(self) -> range:
        return range(self.low, self.high + 1)


@dataclass(frozen=True)
class Chart:
    """The positions that `plot` shows.

    `codes[row][column]` is FINISHED, or else by the `colouring` a position's class (W2), its outcome (W) or its
    Grundy value (5). A strip has one row and no `y`.

    `fixed` are the other fields, which `remarks` tell in each language. `starts` are the (x, y) of the task's starts,
    unless nearly all positions are such.
    """

    x: Axis
    y: Axis | None
    fixed: dict[str, int]
    codes: list[list[str]]
    starts: list[tuple[int, int]]
    remarks: dict[Language, list[str]]
    colouring: Colouring

    @property
    def outline(self) -> list[list[tuple[float, float]]]:
        """The ends of each side of a cell that parts a start from what is none."""
        cells = set(self.starts)
        return [
            [(x + (dx - dy) / 2, y + (dy - dx) / 2), (x + (dx + dy) / 2, y + (dy + dx) / 2)]
            for x, y in self.starts
            for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1))
            if (x + dx, y + dy) not in cells
        ]


def make_chart(
    table: Tablebase,
    task: Task,
    manifest: Manifest,
    ranges: Mapping[str, str],
    progress: Progress | None,
    colouring: Colouring = Colouring.DEPTH,
) -> Chart:
    """The strip or map of a task's positions.

    `ranges` choose the axes and fix other fields. With `progress`, positions that the table lacks are solved.
    """
    game, start = task.game, searched_starts(task, manifest)
    given = _given(task, ranges)
    anchor = dict(zip(game.names, _anchor(table, start, given), strict=True))
    axes = axes_of(task, given)
    window = {name: given.get(name) or _side(manifest, table, start, name, anchor[name], len(axes)) for name in axes}
    _check_size(window)
    fixed = {name: given[name][0] if name in given else anchor[name] for name in game.names if name not in axes}
    box = {name: window.get(name) or (fixed[name], fixed[name]) for name in game.names}
    read = partial(regions.values_in, box=box, order=axes[::-1])
    values = settled_values(read, table, task, _as_start(box), progress) if progress else read(table)
    if colouring is Colouring.GRUNDY:
        codes = _grundy_codes(table, manifest, box, axes, values, progress or silent)
    else:
        codes = [_code(value, colouring) for value in values]
    x, *rest = (Axis(name, *window[name]) for name in axes)
    y, width = rest[0] if rest else None, len(x.values)
    return Chart(
        x=x,
        y=y,
        fixed=fixed,
        codes=[codes[at : at + width] for at in range(0, len(codes), width)],
        starts=_marked_starts(table, start, box, x, y) if start and y else [],
        remarks=_remarks(task, fixed),
        colouring=colouring,
    )


def _check_size(window: Ranges) -> None:
    most = _MOST[len(window)]
    for name, (low, high) in window.items():
        if high - low >= most:
            raise LimitError(Message("drawing.too_many_values", name=name, count=high - low + 1, most=most))


def _marked_starts(table: Tablebase, start: Start, box: Ranges, x: Axis, y: Axis) -> list[tuple[int, int]]:
    """The starts on a map, unless they are too many to stand out."""
    starts = regions.starts_in(table, start, box, [x.name, y.name])
    is_line = len(starts) <= 2 * max(len(x.values), len(y.values))
    return [(position[0], position[1]) for position in starts] if is_line else []


def _code(value: Value, colouring: Colouring) -> str:
    if value.finished:
        return FINISHED
    return value.code if colouring is Colouring.DEPTH else value.code[0]


def _grundy_codes(
    table: Tablebase, manifest: Manifest, box: Ranges, axes: Sequence[str], values: Sequence[Value], progress: Progress
) -> list[str]:
    """For the positions that have these `values`: from the table if it has them all, and otherwise solved anew."""
    from heapbase.engine.solving.probe import nimbers_in

    order = [*axes[::-1], *(name for name in box if name not in axes)]
    sides = (range(box[name][0], box[name][1] + 1) for name in order)
    positions = [tuple(cell[order.index(name)] for name in box) for cell in product(*sides)]
    unfinished = [position for position, value in zip(positions, values, strict=True) if not value.finished]
    if not unfinished:
        nimbers = []
    elif manifest.grundy and all(value.is_settled for value in values):
        nimbers = table.nimbers(unfinished)
    else:
        nimbers = nimbers_in(table.game, dict(box), unfinished, progress)
    codes = dict(zip(unfinished, map(str, nimbers), strict=True))
    return [codes.get(position, FINISHED) for position in positions]


def _remarks(task: Task, fixed: Mapping[str, int]) -> dict[Language, list[str]]:
    """Memory that is as at the start of a game goes without saying."""
    usual = {field.name: field.initial for field in task.game.fields}
    told = {name: value for name, value in fixed.items() if usual[name] != Const(value)}
    notation = Outline(task.model, signs=True).notation
    return {
        Language.RUSSIAN: [notation.condition(Op("==", (Name(name), Const(value)))) for name, value in told.items()],
        Language.ENGLISH: [f"{name} = {value}" for name, value in told.items()],
    }


def settled_values(
    read: Callable[[Tablebase], list[Value]], table: Tablebase, task: Task, start: Start, progress: Progress
) -> list[Value]:
    """What `read` finds in the table; where that is not settled, what it finds in one solved from these starts."""
    values = read(table)
    if all(value.is_settled for value in values):
        return values
    # Positions that the task never reaches may be ones where its rules fail.
    with suppress(RuleError, LimitError), solved_from(task, start, progress) as wider:
        pairs = zip(values, read(wider), strict=True)
        return [old if old.is_settled or new.outcome == "unknown" else new for old, new in pairs]
    return values


def searched_starts(task: Task, manifest: Manifest) -> Start | None:
    """The starts for which the table was made, if it was made for any."""
    if task.start is None or manifest.kind != "task":
        return None
    searched = {name.lower(): ends for name, ends in manifest.starts.items()}
    return task.start.within({unknown.key: searched[unknown.name.lower()] for unknown in task.start.unknowns})


def _given(task: Task, ranges: Mapping[str, str]) -> Ranges:
    """By field. An unknown stands for the field that starts at it."""
    game = task.game
    fields = {}
    if task.start:
        spelled = {Name(unknown.key): unknown.name.lower() for unknown in task.start.unknowns}
        fields = {spelled[at]: name for name, at in zip(game.names, task.start.position, strict=True) if at in spelled}
    fields |= {name: name for name in game.names}
    given = {}
    for written, text in ranges.items():
        if written.lower() not in fields:
            raise InputError(Message("drawing.no_such_field", name=written, hint=did_you_mean(written.lower(), fields)))
        name, (low, high) = fields[written.lower()], parse_bounds(text, f"--range {written}")
        least, most = game.domain[name]
        if not least <= low <= high <= most:
            raise InputError(Message("drawing.bad_range", written=written, text=text, name=name))
        given[name] = (low, high)
    return given


def axes_of(task: Task, given: Ranges) -> list[str]:
    """Those asked for, then those along which the starts lie, then other heaps."""
    game = task.game
    asked = [name for name, (low, high) in given.items() if low < high]
    if len(asked) > 2:
        raise InputError(Message("drawing.too_many_axes", names=", ".join(asked)))
    along = dict(zip(game.names, task.start.position, strict=True)) if task.start else {}
    free = [name for name in game.named("heap", "number", "unknown") if name not in given]
    free.sort(key=lambda name: (not (name in along and names(along[name])), name in game.named("unknown")))
    return [*asked, *free][:2] or list(given)[:1]


def _anchor(table: Tablebase, start: Start | None, given: Ranges) -> Position:
    """A position near the end of the game, around which a large table is shown."""
    found = regions.telling_position(table, start, given) or regions.telling_position(table, start, {})
    if found is None:
        raise InputError(Message("drawing.no_positions"))
    return found


def _side(
    manifest: Manifest, table: Tablebase, start: Start | None, name: str, anchor: int, axes: int
) -> tuple[int, int]:
    low, high = manifest.ranges[name]
    if high - low >= _WHOLE[axes] and start and axes == 1:
        ends = Bounds(start.ranges())(start.position[table.game.names.index(name)])
        low, high = int(max(low, ends[0])), int(min(high, ends[1]))
    if high - low < _WHOLE[axes]:
        return low, high
    first = max(low, min(anchor - _WINDOW[axes] // 2, high + 1 - _WINDOW[axes]))
    return first, first + _WINDOW[axes] - 1


def _as_start(box: Ranges) -> Start:
    unknowns = tuple(Unknown(name, Const(low), Const(high)) for name, (low, high) in box.items())
    return Start(unknowns, tuple(Name(unknown.key) for unknown in unknowns), TRUE)
