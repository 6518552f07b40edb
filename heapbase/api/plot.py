"""`plot`: a picture of positions, or a chart of a family's answers."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from heapbase.documents.figures import PictureFormat
from heapbase.engine.solving.lookup import stored
from heapbase.files import write_file
from heapbase.language.writing.brief import plot_title
from heapbase.tasks import flags
from heapbase.tasks.flags import RangesArgument
from heapbase.tasks.sources import TaskArgument
from heapbase.teaching.plotting.chart import Chart, Colouring, make_chart
from heapbase.teaching.plotting.picture import draw_chart
from heapbase.teaching.plotting.tables import plotted_table
from heapbase.teaching.plotting.terminal import chart_text
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Language, Message
from heapbase_builder.progress import Progress, silent
from heapbase_builder.rules.task import compile_task
from heapbase_builder.store.store import Store


@dataclass(frozen=True)
class Plot:
    """A picture of the stored `table`, as `text`. A notebook shows it as a picture."""

    table: str
    text: str = field(repr=False)
    _draw: Callable[[PictureFormat], bytes] = field(repr=False, compare=False)
    _coloured: str = field(repr=False)

    def _repr_png_(self) -> bytes:
        return self._draw("png")


def plot(
    task: TaskArgument,
    *,
    range: RangesArgument = None,
    colour: str = "depth",
    by: str | None = None,
    question: str | int | Sequence[str | int] = (),
    out: str | os.PathLike[str] | None = None,
    language: str = "ru",
    store: str | os.PathLike[str] | None = None,
    progress: Progress = silent,
) -> Plot:
    """The strip of positions for one heap, or the map for two, of a task or of a stored table; `out` is .png or .svg.

    `range` chooses what is shown: a range makes a field an axis, and a single value fixes it. `colour` is "depth",
    "outcome" or "grundy". With `by`, a family's answers are charted against that parameter instead: all of them, or
    those to `question`.

    >>> print(plot("demo-2024", range="S=60..66", language="en").text.splitlines()[-1])
       L3  W3  L2  W2  L1    W1
    """
    path, tables, ranges = None if out is None else Path(out), Store(store), flags.parse_ranges(range)
    if path and path.suffix.lower() not in (".png", ".svg"):
        raise InputError(Message("drawing.bad_format", file=path))
    if language not in ("ru", "en"):
        raise InputError(Message("drawing.bad_language", given=language))
    if colour not in list(Colouring):
        raise InputError(Message("drawing.bad_colour", given=colour))
    words, colouring = Language(language), Colouring(colour)
    if by is not None and colouring is not Colouring.DEPTH:
        raise InputError(Message("drawing.colour_with_by"))
    questions = [str(one) for one in ([question] if isinstance(question, str | int) else question)]
    if by is not None:
        drawn = _plot_answers(task, tables, by=by, questions=questions, ranges=ranges, words=words, progress=progress)
    elif questions:
        raise InputError(Message("exploring.question_needs_by"))
    else:
        drawn = _plot_positions(task, tables, ranges=ranges, colouring=colouring, words=words, progress=progress)
    if path:
        write_file(path, drawn._draw("png" if path.suffix.lower() == ".png" else "svg"))
    return drawn


def coloured_text(drawn: Plot) -> str:
    return drawn._coloured


def _plot_positions(
    task: TaskArgument,
    store: Store,
    *,
    ranges: dict[str, str],
    colouring: Colouring,
    words: Language,
    progress: Progress,
) -> Plot:
    name, spec, shown = plotted_table(task, store, ranges, progress)

    def read() -> tuple[Chart, str]:
        manifest = store.manifest(name)
        if manifest.rules is None or not manifest.files_of("positions"):
            raise InputError(Message("drawing.no_heap_positions", name=name))
        compiled = compile_task(spec or manifest.rules, family=manifest.kind == "family")
        solving = progress if spec or manifest.kind == "task" else None
        with stored(store, name, compiled) as table:
            chart = make_chart(table, compiled, manifest, shown, solving, colouring)
        return chart, plot_title(compiled.model, words)

    chart, title = store.reading([name], read)
    text = partial(chart_text, chart, title, words)
    return Plot(name, text(), partial(draw_chart, chart, title, words), text(colour=True))


def _plot_answers(
    family: TaskArgument,
    store: Store,
    *,
    by: str,
    questions: list[str],
    ranges: dict[str, str],
    words: Language,
    progress: Progress,
) -> Plot:
    from heapbase.teaching.exploring.charting import answer_chart
    from heapbase.teaching.exploring.series import family_to_explore, series_of

    swept, left = family_to_explore(family, store, by=str(by), ranges=ranges, progress=progress)
    (series,) = series_of(swept, by, ranges=left, questions=questions, only_first=True)
    chart = answer_chart(series, swept, words)
    text = chart.text()
    return Plot(swept.name, text, chart.picture, text)
