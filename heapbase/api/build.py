"""`build`: a table of every position in some ranges."""

import os

from msgspec.structs import replace

from heapbase.api.kinds import kind_of
from heapbase.results import Table, table_of
from heapbase.tasks import flags, sources
from heapbase.tasks.flags import MovesArgument, RangesArgument
from heapbase.tasks.sources import TaskArgument
from heapbase_builder.building import build_table
from heapbase_builder.errors import InputError, did_you_mean
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress, silent
from heapbase_builder.rules.game import Game
from heapbase_builder.rules.intervals import is_finite
from heapbase_builder.rules.parser import parse_bounds
from heapbase_builder.rules.reach import enclose, start_box
from heapbase_builder.rules.spec import TaskSpec
from heapbase_builder.rules.task import compile_task
from heapbase_builder.store.manifest import Ranges
from heapbase_builder.store.names import check_name
from heapbase_builder.store.resumable import replacing_table
from heapbase_builder.store.store import Store


def build(
    task: TaskArgument | None = None,
    *,
    name: str | None = None,
    moves: MovesArgument = None,
    end: str | None = None,
    winner: str | None = None,
    range: RangesArgument = None,
    grundy: bool = False,
    rebuild: bool = False,
    store: str | os.PathLike[str] | None = None,
    progress: Progress = silent,
) -> Table:
    """Store the value of every position in `range` as the table `name`, replacing any table of that name.

    The game is a task's, or `moves` and `end`. A task with no `range` gets the table that its questions need.
    Rows that hang on positions outside the ranges are `unknown`. With `rebuild`, the stored rules are used again.

    >>> build(name="demo", moves="+1 *2", end="a+b>=77", range={"a": (1, 76), "b": (1, 76)}).rows
    2850
    """
    tables, ranges = Store(store), flags.parse_ranges(range)
    if rebuild:
        if name is None or task is not None or any((moves, end, winner, ranges, grundy)):
            raise InputError(Message("building.rebuild_alone"))
        stored = tables.manifest(name)
        with replacing_table(tables, stored.name):
            return table_of(tables, kind_of(stored).rebuild(tables, stored, progress))
    if task is None:
        spec = TaskSpec(game=flags.game_from_flags(moves, end, winner, flags.heaps_named(end or "", *ranges)))
        return _build(tables, name, spec, ranges, grundy, progress)
    if any(flag is not None for flag in (moves, end, winner)):
        raise InputError(Message("building.task_and_flags"))
    entry = sources.load_one(task)
    name, spec = entry.name if name is None else name, entry.source.spec
    if ranges or grundy or not (spec.start or spec.questions):
        return _build(tables, name, spec, ranges, grundy, progress)
    from heapbase.engine.solving.solver import solve_source

    with replacing_table(tables, name):
        solution = solve_source(entry.source, tables, progress, name=name, afresh=True, built=True)
    return table_of(tables, tables.manifest(solution.table))


def _build(
    store: Store, name: str | None, spec: TaskSpec, ranges: dict[str, str], grundy: bool, progress: Progress
) -> Table:
    if name is None:
        raise InputError(Message("building.no_name"))
    name = check_name(name)
    parameters = {key: ranges.pop(key) for key in list(ranges) if key.lower() in map(str.lower, spec.parameters)}
    task = compile_task(flags.with_ranges(spec, parameters))
    game, known = task.game, task.game.domain
    if not ranges and task.start and (starts := start_box(game, task.start, task.start.ranges())):
        known = enclose(game, starts)
    given = _checked(game, ranges)
    for field, (low, high) in known.items():
        if field not in given:
            if not is_finite({field: (low, high)}):
                raise InputError(Message("building.range_needed", field=field))
            given[field] = (int(low), int(high))
    # An unknown that the rules name is declared in [start], so that has to stay.
    bare = task.spec if game.named("unknown") else replace(task.spec, start={}, questions={})
    with replacing_table(store, name):
        built = build_table(store, name, bare, {field: given[field] for field in known}, progress, grundy=grundy)
    return table_of(store, built)


def _checked(game: Game, ranges: dict[str, str]) -> Ranges:
    checked, domain = {}, game.domain
    for spelling, text in ranges.items():
        if (field := spelling.lower()) not in domain:
            raise InputError(Message("building.no_such_heap", name=spelling, hint=did_you_mean(field, domain)))
        checked[field] = low, high = parse_bounds(text, f"--range {spelling}")
        if low < domain[field][0] or high > domain[field][1]:
            raise InputError(
                Message("building.range_outside", name=spelling, text=text, low=domain[field][0], high=domain[field][1])
            )
        if max(-low, high) > 2**62:
            raise InputError(Message("building.range_too_far", name=spelling, text=text))
    return checked
