"""The classes of the positions around a task's starts, as the pictures of a strip or map that fills up."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

from heapbase.teaching.explaining import words
from heapbase.teaching.explaining.lines import FAR, Stage, run_set
from heapbase.teaching.explaining.reasons import Trial
from heapbase.teaching.explaining.tablebases import TaskTable
from heapbase.teaching.plotting.board import GAME_OVER, UNMARKED, BoardPicture, BoardRow
from heapbase_builder.errors import InputError
from heapbase_builder.rules.intervals import Box
from heapbase_builder.rules.task import Part
from heapbase_builder.runs.sets import RunSet

_MOST_COLUMNS, _MOST_CUTS, _LONGEST_TITLE = 44, 2_000, 9
_MOST_TABLE_ROWS, _MOST_TABLE_COLUMNS = 10, 300


@dataclass(frozen=True)
class MarkedRow:
    """By the values of the letter: where the game is over, and each class."""

    title: str
    finished: RunSet
    classes: Mapping[Stage, RunSet]


class Marking:
    """Rows over the same `values` of a letter. A column ends wherever any row changes."""

    def __init__(self, letter: str, values: RunSet, rows: Sequence[MarkedRow]) -> None:
        self.letter, self.rows = letter, rows
        cuts = _cuts([values, *(one for row in rows for one in (row.finished, *row.classes.values()))])
        value_runs = values.runs()
        spans = [range(first, end) for first, end in pairwise(cuts) if any(first in run for run in value_runs)]
        self._cells = [_cells(row, spans) for row in rows]
        self._shown, self._spans = _telling_columns(self._cells), spans

    def picture(self, stage: Stage) -> BoardPicture | None:
        """As it stands after this stage. None if the classes alternate too often to be drawn."""
        if not self._shown:
            return None

        def shown(cell: Stage | str) -> str:
            if isinstance(cell, str):
                return cell
            return cell.code if cell <= stage else UNMARKED

        rows = tuple(
            BoardRow(row.title, tuple(shown(cells[column]) for column in self._shown))
            for row, cells in zip(self.rows, self._cells, strict=True)
        )
        columns = tuple(_span_title(self._spans[column]) for column in self._shown)
        caption = f"{'Карта' if len(rows) > 1 else 'Полоса'} позиций, размеченная до {stage.code}"
        is_whole = len(columns) == len(self._spans)
        return BoardPicture(self.letter, columns, rows, stage.code, caption if is_whole else f"{caption} (часть)")


def _cuts(sets: Sequence[RunSet]) -> list[int]:
    """The values before which any of the sets changes; none if they are too many."""
    cuts: set[int] = set()
    for run in (run for values in sets for run in values.runs()):
        if run.step == 1:
            cuts |= {run[0], run[-1] + 1}
        elif run[_MOST_CUTS:]:
            return []
        else:
            cuts |= {*run, *(value + 1 for value in run)}
    return sorted(cuts) if len(cuts) <= _MOST_CUTS else []


def _cells(row: MarkedRow, spans: Sequence[range]) -> list[Stage | str]:
    marks: list[tuple[Stage | str, RunSet]] = [(GAME_OVER, row.finished), *row.classes.items()]
    runs = [(mark, run) for mark, values in marks for run in values.runs()]
    return [next((mark for mark, run in runs if span[0] in run), UNMARKED) for span in spans]


def _telling_columns(rows: Sequence[Sequence[Stage | str]]) -> range:
    """All of a short strip. Of a map or a long strip, the part that has most of the classes after W1."""
    weights = [
        sum(isinstance(cell, Stage) and cell != Stage(1) for cell in column) for column in zip(*rows, strict=True)
    ]
    columns = range(len(weights))
    telling = [column for column in columns if weights[column]]
    if telling and len(rows) > 1:
        columns = columns[max(0, telling[0] - 1) : telling[-1] + 2]
    windows = [columns[first : first + _MOST_COLUMNS] for first in range(max(1, len(columns) - _MOST_COLUMNS + 1))]
    return max(windows, key=lambda window: sum(weights[column] for column in window))


def _span_title(span: range) -> str:
    first, last = words.signed(span[0]), words.signed(span[-1])
    if span[0] < -FAR:
        return "любое" if span[-1] > FAR else f"≤ {last}"
    if span[-1] > FAR:
        return f"≥ {first}"
    if first == last:
        return first
    is_short = len(first + last) < _LONGEST_TITLE and span[0] >= 0
    return f"{first}–{last}" if is_short else f"от {first}\nдо {last}"


def table_marking(table: TaskTable, part: Part, searched: Box, centre: Sequence[int], last: Stage) -> Marking | None:
    """The starts around the `centre`, as the table values them: a strip for one unknown, and a map for two."""
    unknowns = part.start.unknowns
    if len(unknowns) > 2:
        return None
    sizes = (_MOST_TABLE_ROWS, _MOST_TABLE_COLUMNS)[-len(unknowns) :]
    *heads, along = (
        _around(searched[unknown.key], middle, size)
        for unknown, middle, size in zip(unknowns, centre, sizes, strict=True)
    )
    trials = {head: [Trial(part, (*head, value)) for value in along] for head in product(*heads)}
    starts = {head: [trial for trial in row if trial.is_start(table.game)] for head, row in trials.items()}
    table.values([trial.position for row in starts.values() for trial in row])
    rows = []
    for head, row in starts.items():
        finished = run_set([trial.values[-1] for trial in trials[head] if _is_finished(table, trial)])
        rows.append(MarkedRow(f"{unknowns[0].name} = {head[0]}" if head else "", finished, _classes(table, row, last)))
    values = run_set(sorted({trial.values[-1] for row in starts.values() for trial in row}))
    return Marking(unknowns[-1].name, values, rows)


def _classes(table: TaskTable, starts: Sequence[Trial], last: Stage) -> dict[Stage, RunSet]:
    """For each stage up to the `last`, the values of the last unknown at which a start is of its class."""
    values_by_code = defaultdict(list)
    for trial in starts:
        values_by_code[table.value(trial.position).code].append(trial.values[-1])
    return {stage: run_set(values_by_code[stage.code]) for stage in map(Stage, range(last.number + 1))}


def _is_finished(table: TaskTable, trial: Trial) -> bool:
    """The rules may fail at values that are no start."""
    try:
        return table.game.is_finished(trial.position)
    except (ArithmeticError, InputError):
        return False


def _around(bounds: tuple[float, float], middle: int, size: int) -> range:
    low, high = map(int, bounds)
    first = max(low, min(middle - size // 2, high + 1 - size))
    return range(first, min(high + 1, first + size))
