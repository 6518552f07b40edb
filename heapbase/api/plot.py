import os
from dataclasses import dataclass, field
from pathlib import Path

from heapbase.api.solve import solve_entry
from heapbase.files import replacing
from heapbase.tasks import flags, sources
from heapbase.tasks.flags import RangesArgument
from heapbase.tasks.sources import TaskArgument
from heapbase.teaching.explaining.tablebases import stored
from heapbase.teaching.plotting.chart import Chart, make_chart
from heapbase.teaching.plotting.legend import Language
from heapbase.teaching.plotting.picture import draw_chart
from heapbase.teaching.plotting.terminal import chart_text
from heapbase_builder.errors import InputError
from heapbase_builder.progress import Progress, silent
from heapbase_builder.rules.spec import TaskSpec
from heapbase_builder.rules.task import compile_task
from heapbase_builder.store.store import Store


@dataclass(frozen=True)
class Plot:
    """The strip or map of the stored `table` as `text`. A notebook shows it as a picture."""

    table: str
    text: str = field(repr=False)
    _chart: Chart = field(repr=False)
    _title: str = field(repr=False)
    _language: Language = field(repr=False)

    def _repr_png_(self) -> bytes:
        return draw_chart(self._chart, self._title, self._language, "png")


def plot(
    task: TaskArgument,
    *,
    range: RangesArgument = None,
    out: str | os.PathLike[str] | None = None,
    language: str = "ru",
    store: str | os.PathLike[str] | None = None,
    progress: Progress = silent,
) -> Plot:
    """The strip of positions for one heap, or the map for two, of a task or of a stored table; `out` is .png or .svg.

    `range` chooses what is shown: a range makes a field an axis, and a single value fixes it.

    >>> print(plot("demo-2024", range="S=60..66", language="en").text.splitlines()[-1])
       L3  W3  L2  W2  L1    W1
    """
    path, tables, ranges = None if out is None else Path(out), Store(store), flags.parse_ranges(range)
    if path and path.suffix.lower() not in (".png", ".svg"):
        raise InputError(f"--out: '{path}' must end in .png or .svg")
    if language not in ("ru", "en"):
        raise InputError(f"--language: '{language}' is neither ru nor en")
    words: Language = "ru" if language == "ru" else "en"
    name, spec = _table_of(task, tables, progress)

    def read() -> tuple[Chart, str]:
        manifest = tables.manifest(name)
        if manifest.rules is None or not manifest.files_of("positions"):
            raise InputError(f"table '{name}' stores no positions of a heap game to draw; name a task instead")
        compiled = compile_task(spec or manifest.rules, family=manifest.kind == "family")
        with stored(tables, name, compiled) as table:
            chart = make_chart(table, compiled, manifest, ranges, progress if spec or manifest.kind == "task" else None)
        return chart, _title(compiled.spec)

    chart, title = tables.reading([name], read)
    if path:
        with replacing(path) as partial:
            partial.write_bytes(draw_chart(chart, title, words, "png" if path.suffix.lower() == ".png" else "svg"))
    return Plot(name, chart_text(chart, title, words), chart, title, words)


def coloured_text(drawn: Plot) -> str:
    return chart_text(drawn._chart, drawn._title, drawn._language, colour=True)


def _table_of(task: TaskArgument, store: Store, progress: Progress) -> tuple[str, TaskSpec | None]:
    """The table's name, and the task if it was one that was named."""
    if isinstance(task, str) and task.lower() in store.names() and not Path(task).is_file():
        return task.lower(), None
    entry = sources.load_one(task)
    return solve_entry(entry, store, progress).table, entry.source.spec


def _title(spec: TaskSpec) -> str:
    moves = " ".join(move if isinstance(move, str) else move.label or move.do for move in spec.game.moves)
    rules = moves + (f"; {spec.game.end}" if spec.game.end else "")
    return f"{spec.title}: {rules}" if spec.title and len(spec.title + rules) < 65 else spec.title or rules
