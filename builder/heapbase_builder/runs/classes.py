"""A task's starts, cut into runs on each of which the same is proved."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from math import inf
from typing import TYPE_CHECKING, Literal

from heapbase_builder.messages import Message
from heapbase_builder.rules.claims import UNLUCKY
from heapbase_builder.rules.expressions import Expr, Name, fault_text
from heapbase_builder.rules.game import Game
from heapbase_builder.rules.intervals import Box
from heapbase_builder.rules.model import PickKind, Unknown
from heapbase_builder.rules.proofs import horizon
from heapbase_builder.rules.search import FIRST_EFFORT, Search
from heapbase_builder.rules.task import Part, Start, Task
from heapbase_builder.runs.by_period import box_of_period, horizon_beside_outcomes
from heapbase_builder.runs.induction import FAR_OUT, RunInduction
from heapbase_builder.runs.sets import MOST_RUNS, RunSet, TooManyRunsError
from heapbase_builder.runs.terms import UNKNOWN, LinearTerm

if TYPE_CHECKING:
    from heapbase_builder.runs.periodic_outcomes import PeriodicOutcomes

# Every start is classed this deep, which covers L2 however the game ends; a deeper question goes further.
_FEWEST_PLIES, MOST_PLIES = 5, 40
_ENDLESS, _FARTHEST_STORED = 2 * FAR_OUT, 2**62
_MARGIN = 32
_OUTCOMES: tuple[Literal["win", "loss"], ...] = ("win", "loss")
_LATE_OUTCOMES: tuple[Literal["win", "loss", "draw"], ...] = (*_OUTCOMES, "draw")


@dataclass(frozen=True)
class Proved:
    """What holds for each start of a run. `fits` names the questions; `min_plies` is the plies if it `is_exact`."""

    outcome: Literal["win", "loss", "draw", "unknown"]
    min_plies: int
    is_exact: bool
    unlucky: bool = False
    fits: tuple[str, ...] = ()


@dataclass(frozen=True)
class PartRuns:
    """The starts that fit one part of a question. `value` is what each gives, if runs can answer from that."""

    fitting: RunSet
    search: Search
    value: LinearTerm | None


@dataclass(frozen=True)
class StartRuns:
    """One set of starts, as far as it is `searched`."""

    start: Start
    searched: tuple[int, int]
    runs: list[tuple[range, Proved]]
    parts: dict[str, PartRuns]


def suits_runs(part: Part, *, by_period: bool = False) -> bool:
    """Whether it has one unknown, and which starts fit it is seen within a bounded number of plies.

    With `by_period` all outcomes count as seen, and a fixed start will do.
    """
    if by_period:
        return len(part.start.unknowns) <= 1 and horizon_beside_outcomes(part.condition) <= MOST_PLIES
    return len(part.start.unknowns) == 1 and horizon(part.condition) <= MOST_PLIES


def part_labels(question: str, parts: tuple[Part, ...]) -> list[str]:
    """The names by which runs know a question's parts: its own, with a number if there are several."""
    return [question] if len(parts) == 1 else [f"{question} ({number})" for number in range(1, len(parts) + 1)]


def labelled_parts(task: Task) -> dict[str, Part]:
    """Every part of the task's questions, by the label that it has in the runs' column `fits`."""
    return {
        label: part
        for question, parts in task.questions.items()
        for label, part in zip(part_labels(question, parts), parts, strict=True)
    }


def parts_in_runs(task: Task, start: Start, *, by_period: bool = False) -> dict[str, Part]:
    """The parts that the runs of these starts can name in `fits`."""
    return {
        label: part
        for label, part in labelled_parts(task).items()
        if part.start == start and suits_runs(part, by_period=by_period)
    }


def numbered_starts(task: Task) -> list[Start]:
    """The task's own starts, then those of its questions."""
    return list(dict.fromkeys([*([task.start] if task.start else []), *(part.start for part in task.parts())]))


def find_runs(task: Task, effort: int) -> list[StartRuns]:
    """The runs of each set of starts with one unknown. Raises TooManyRunsError, at the latest after `effort` steps."""
    period = None
    if box := box_of_period(task):
        from heapbase_builder.runs.periodic_outcomes import PeriodicOutcomes

        period = PeriodicOutcomes(task, box, _plies_asked(task.parts()))
    starts = [start for start in numbered_starts(task) if len(start.unknowns) == 1 or (period and not start.unknowns)]
    try:
        return [_StartClasses(task, start, effort, period).result() for start in starts]
    except ArithmeticError as error:
        raise TooManyRunsError(Message("runs.fault", fault=fault_text(error))) from None


def _plies_asked(parts: Iterable[Part]) -> int:
    """How deep the starts of these parts are classed."""
    horizons = [horizon_beside_outcomes(part.condition) for part in parts]
    return int(max([_FEWEST_PLIES, *(plies for plies in horizons if plies <= MOST_PLIES)]))


def with_unknown(start: Start, game: Game) -> Start:
    """The same starts with one unknown. A fixed start of one heap is the only value of that heap."""
    if start.unknowns:
        return start
    place = game.names.index(heap := game.named("heap", "number")[0])
    unknown = Unknown(heap, start.position[place], start.position[place])
    return Start((unknown,), (*start.position[:place], Name(unknown.key), *start.position[place + 1 :]), start.filter)


class _StartClasses:
    """Sorts one set of starts by outcome, by depth and by the questions that they fit."""

    def __init__(self, task: Task, start: Start, effort: int, period: "PeriodicOutcomes | None") -> None:
        self._start, self._by_period = start, period is not None
        self._parts = parts_in_runs(task, start, by_period=self._by_period)
        start = with_unknown(start, task.game)
        ((self._key, self._range),) = start.ranges().items()
        universe = RunSet.between(int(max(self._range[0], -_ENDLESS)), int(min(self._range[1], _ENDLESS)))
        self._admitting = RunInduction(task.game, universe, effort)
        admitted = self._admitting.holds(start.admits(task.game), {self._key: UNKNOWN}, universe)
        self._induction, self._game = RunInduction(task.game, admitted, effort, period), task.game
        self._positions = list(self._induction.terms(start.position, {self._key: UNKNOWN}, admitted))
        self._values = [
            (among, dict(zip(task.game.names, position, strict=True)) | {self._key: UNKNOWN})
            for among, position in self._positions
        ]
        self._universe, self._admitted = universe, admitted

    def result(self) -> StartRuns:
        fitting = {label: self._where(part.condition) for label, part in self._parts.items()}
        classes, unlucky = list(self._classes()), self._where(UNLUCKY)
        low, high = self._searched([unlucky, *fitting.values(), *(values for values, _ in classes)])
        searched = RunSet.between(low, high)
        cells = [(values & searched, proved) for values, proved in classes]
        cells = _split(cells, unlucky, lambda proved: replace(proved, unlucky=True))
        for label, values in fitting.items():
            cells = _split(cells, values, partial(_with_label, label))
        runs = [(run, proved) for values, proved in cells for run in values.runs()]
        if len(runs) > MOST_RUNS:
            raise TooManyRunsError(Message("runs.counted", count=len(runs), limit=MOST_RUNS))
        doubtful = self._doubtful()
        parts = {
            label: self._part_runs(self._parts[label], values | doubtful, low, high)
            for label, values in fitting.items()
        }
        return StartRuns(self._start, (low, high), sorted(runs, key=lambda run: run[0][0]), parts)

    def _where(self, condition: Expr) -> RunSet:
        return RunSet.union(self._induction.holds(condition, values, among) for among, values in self._values)

    def _classes(self) -> Iterator[tuple[RunSet, Proved]]:
        deepest = _plies_asked(self._parts.values())
        if self._game.is_normal_play:
            deepest -= 1  # the last ply of a depth is that of a move which loses at once, and there is none
        left = self._admitted
        for plies in range(deepest + 1):
            for outcome in _OUTCOMES:
                found = RunSet.union(
                    self._induction.within(position, outcome == "win", plies, among & left)
                    for among, position in self._positions
                )
                left -= found
                yield found, Proved(outcome, plies, is_exact=True)
        for late in _LATE_OUTCOMES if self._by_period else ():
            found = RunSet.union(
                self._induction.with_outcome(late, position, among & left) for among, position in self._positions
            )
            left -= found
            yield found, Proved(late, deepest + 1, is_exact=False)
        yield left, Proved("unknown", deepest + 1, is_exact=False)

    def _searched(self, sets: list[RunSet]) -> tuple[int, int]:
        """The range that is kept. An open end is cut a little beyond the last place where anything changes."""
        stretches = [stretch for values in sets for stretch in values.stretches]
        changes = [first for first, _ in stretches if abs(first) < _FARTHEST_STORED] or [0]
        period = max((residues.period for _, residues in stretches), default=1)
        margin = _MARGIN if period == 1 else FIRST_EFFORT + _MARGIN * period
        low, high = self._range
        return int(min(changes) - margin if low == -inf else low), int(max(changes) + margin if high == inf else high)

    def _doubtful(self) -> RunSet:
        """The farthest starts, unless they are proved to stand for all beyond them. They may fit any question."""
        near = RunSet.between(-FAR_OUT, FAR_OUT)
        if not self._admitting.repeats_far_out:
            return self._universe - near
        return RunSet() if self._induction.repeats_far_out else self._admitted - near

    def _part_runs(self, part: Part, fitting: RunSet, low: int, high: int) -> PartRuns:
        inside, value = fitting & RunSet.between(low, high), self._linear_value(part)
        unsearched = None
        if beyond := fitting - inside:
            unsearched = (-inf, inf)
            if value:
                ends = [value.slope * end + value.offset for end in beyond.bounds]
                unsearched = (min(ends), max(ends))
        ranges: Box = {self._key: (low, high)} if self._start.unknowns else {}
        return PartRuns(inside, Search(ranges, unsearched), value)

    def _linear_value(self, part: Part) -> LinearTerm | None:
        if part.first_move is not None or part.by or len(part.of) > 1 or horizon(part.of[0]):
            return None
        if any(pick.kind is PickKind.PRODUCT for pick in part.picks):
            return None
        with suppress(TooManyRunsError):
            terms = {
                term for among, values in self._values for _, (term,) in self._induction.terms(part.of, values, among)
            }
            if len(terms) == 1 and isinstance(term := terms.pop(), LinearTerm):
                return term
        return None


def _with_label(label: str, proved: Proved) -> Proved:
    return replace(proved, fits=(*proved.fits, label))


def _split(
    cells: list[tuple[RunSet, Proved]], values: RunSet, mark: Callable[[Proved], Proved]
) -> list[tuple[RunSet, Proved]]:
    """The cells, with their parts among `values` set apart and marked."""
    halves = (half for cell, proved in cells for half in ((cell - values, proved), (cell & values, mark(proved))))
    return [half for half in halves if half[0]]
