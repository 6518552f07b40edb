"""Which table a strip or a map is drawn from: a stored one, or that of a task solved or a family swept for it."""

import dataclasses
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from heapbase.engine.families.storing import awaited_sweep
from heapbase.engine.solving.solver import solve_source
from heapbase.results import Source
from heapbase.tasks import flags, sources
from heapbase.tasks.sources import Entry, TaskArgument
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.rules.choices import choices_of, with_choices
from heapbase_builder.rules.spec import TaskSpec
from heapbase_builder.store.store import Store


class PlottedTable(NamedTuple):
    """A stored table, the single `task` that it was just solved for if any, and the `ranges` that are of its fields."""

    name: str
    task: TaskSpec | None
    ranges: Mapping[str, str]


def plotted_table(argument: TaskArgument, store: Store, ranges: Mapping[str, str], progress: Progress) -> PlottedTable:
    """Ranges of parameters choose the members of a family. If they leave only one, it is solved as a task."""
    if isinstance(argument, str) and argument.lower() in store.names() and not Path(argument).is_file():
        manifest = store.manifest(argument.lower())
        if manifest.kind != "family" or manifest.rules is None or not choices_of(manifest.rules):
            return PlottedTable(manifest.name, None, ranges)
        entry = Entry(argument, manifest.name, Source(manifest.rules))
    else:
        entry = sources.load_one(argument)
    written = entry.source.spec
    parameters = {name.lower() for name in written.parameters}
    given = {name.lower(): text for name, text in ranges.items() if name.lower() in parameters}
    spec = _one_branch(flags.with_ranges(written, given), given)
    if spec.is_family:
        manifest = awaited_sweep(store, spec, entry.name, progress, answers_only=False)
        return PlottedTable(manifest.name, None, _without(ranges, set(choices_of(written))))
    source = dataclasses.replace(entry.source, spec=spec)
    solved = solve_source(source, store, progress, label=entry.label, suggested_name=entry.name)
    return PlottedTable(solved.table, spec, _without(ranges, parameters))


def _one_branch(spec: TaskSpec, given: Mapping[str, str]) -> TaskSpec:
    """A picture has one set of rules, so each choice of a move or an option takes its given or its first text."""
    choices = choices_of(spec)
    for name, texts in choices.items():
        if name in given and len(texts) > 1:
            raise InputError(Message("exploring.one_choice", name=name, text=texts[0]))
    return with_choices(spec, {name: texts[0] for name, texts in choices.items()}) if choices else spec


def _without(ranges: Mapping[str, str], names: set[str]) -> dict[str, str]:
    return {name: text for name, text in ranges.items() if name.lower() not in names}
