"""Take every fork of a statement in every way: one reading is the task, and the others are its rivals."""

from itertools import islice, product
from math import prod

from msgspec import Struct, field
from msgspec.structs import replace

from heapbase.language.reading.assembly.task import Assembly, assemble
from heapbase.language.reading.errors import UnclearError
from heapbase.language.reading.facts.findings import Fork
from heapbase.language.reading.scanning.sorting import ScannedTask
from heapbase_builder.rules.model import TaskModel

_MOST_READINGS = 12
Taken = dict[Fork, int]


class OtherReading(Struct, frozen=True):
    """A model that differs from the best one in these `questions`, by taking some forks in other ways."""

    model: TaskModel
    questions: tuple[str, ...]
    departures: Taken


class AllReadings(Struct):
    """The `best` reading of a task, and its `others`.

    `decided` are the forks that the statement's own example settles. `unsettled` are those whose other ways could not
    be made out, with the questions that they touch.
    """

    best: Assembly
    taken: Taken = field(default_factory=dict)
    others: list[OtherReading] = field(default_factory=list)
    decided: list[Fork] = field(default_factory=list)
    unsettled: dict[Fork, tuple[str, ...]] = field(default_factory=dict)


def all_readings(scanned: ScannedTask) -> AllReadings:
    readings = _best(scanned)
    best = readings.best
    for name, own in (best.questions or dict.fromkeys(best.model.asked, best.rules)).items():
        forks = list(dict.fromkeys([*best.rules.forks, *own.forks]))
        if prod(len(fork.ways) for fork in forks) > _MOST_READINGS:
            _unsettle(readings, forks, name)
        for taken in _ways(forks):
            _compare(readings, scanned, taken, name)
    contested = {fork for other in readings.others for fork in other.departures} | set(readings.unsettled)
    readings.decided = [fork for fork in dict.fromkeys(readings.decided) if fork not in contested]
    return readings


def _ways(forks: list[Fork]) -> list[Taken]:
    choices = islice(product(*(range(len(fork.ways)) for fork in forks)), _MOST_READINGS)
    return [dict(zip(forks, choice, strict=True)) for choice in choices]


def _attempt(scanned: ScannedTask, taken: Taken) -> Assembly | None:
    try:
        return assemble(scanned, taken)
    except UnclearError:
        return None


def _example_faults(assembly: Assembly) -> int:
    return sum(notice.code == "example_differs" for notice in assembly.rules.notices)


def _best(scanned: ScannedTask) -> AllReadings:
    """The likeliest reading, unless the statement's example bears out another one better."""
    readings = AllReadings(assemble(scanned, {}))
    for taken in _ways(readings.best.rules.forks)[1:]:
        if _example_faults(readings.best) and (other := _attempt(scanned, taken)) and not _example_faults(other):
            readings = AllReadings(other, taken)
    return readings


def _unsettle(readings: AllReadings, forks: list[Fork], name: str) -> None:
    for fork in forks:
        readings.unsettled[fork] = (*readings.unsettled.get(fork, ()), name)


def _compare(readings: AllReadings, scanned: ScannedTask, taken: Taken, name: str) -> None:
    """Note how question `name` comes out with the forks taken so."""
    departures = {fork: way for fork, way in taken.items() if way != readings.taken.get(fork, 0)}
    if not departures or any(other.departures == departures and name in other.questions for other in readings.others):
        return
    best, other = readings.best, _attempt(scanned, taken)
    if other and _example_faults(other) and not _example_faults(best):
        readings.decided += departures
        return
    if not other or name not in other.model.asked or _doubts(other, name) > _doubts(best, name):
        _unsettle(readings, list(departures), name)
        return
    differing = tuple(each for each in best.model.asked if _meaning(other.model, each) != _meaning(best.model, each))
    if name in differing and all(other.model != known.model for known in readings.others):
        readings.others.append(OtherReading(other.model, differing, departures))


def _doubts(assembly: Assembly, name: str) -> int:
    own = assembly.questions.get(name, assembly.rules)
    new_forks = len(assembly.rules.forks) + len(own.forks)
    return new_forks + sum(findings.doubtful for findings in (assembly.rules, own))


def _meaning(model: TaskModel, name: str) -> object:
    return model.rules, [replace(part, start=model.start_of(part)) for part in model.asked.get(name, ())]
