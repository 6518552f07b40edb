"""`sweep`: solve every member of a family."""

import os
from dataclasses import dataclass
from pathlib import Path

from heapbase.engine.families.storing import stored_sweep
from heapbase.files import write_file
from heapbase.language.task_file import to_toml
from heapbase.results import Notice
from heapbase.tasks import flags, sources
from heapbase.tasks.flags import RangesArgument
from heapbase.tasks.sources import TaskArgument
from heapbase.teaching.lesson.given import GivenFamily, given_family
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress, silent
from heapbase_builder.rules.choices import branches_of
from heapbase_builder.rules.remarks import remarks_on
from heapbase_builder.rules.spec import TaskSpec
from heapbase_builder.rules.task import compile_task
from heapbase_builder.store.manifest import Manifest
from heapbase_builder.store.store import Store


@dataclass(frozen=True)
class Sweep:
    """A stored family: `name` is the schema to query.

    It has so many valid `tasks`, `invalid` combinations and stored `positions`, in `size` bytes. `reused` counts the
    combinations that an earlier run had done.
    """

    name: str
    tasks: int
    invalid: int
    positions: int
    size: int
    answers_only: bool
    reused: int
    warnings: tuple[Notice, ...] = ()


def sweep(
    family: TaskArgument,
    name: str | None = None,
    *,
    answers_only: bool = False,
    grundy: bool = False,
    scheduler: str | None = None,
    range: RangesArgument = None,
    save_family: str | os.PathLike[str] | None = None,
    store: str | os.PathLike[str] | None = None,
    progress: Progress = silent,
) -> Sweep:
    """Solve every combination of a family's parameters, and store them as one table.

    `family` is a catalogue name, a file or a statement; a single task stands for the family of tasks like it. `range`
    gives some parameters other ranges, and `save_family` names a file to write the family to. A finished sweep of
    the same family is reused, and an interrupted one is resumed. Only a `name` that is given replaces another family.
    With `answers_only` no positions are kept. `scheduler` is the address of a Dask cluster to run on.
    With `grundy`, games of one heap get their Grundy values and periods instead of answers.

    >>> sweep("one-heap", range={"goal": (40, 49)}).tasks
    540
    """
    given = given_family(sources.load_one(family), flags.parse_ranges(range))
    spec = given.spec
    if save_family is not None:
        _save(spec, Path(save_family))
    if grundy:
        from heapbase.engine.families.periodic import stored_periods

        if answers_only or scheduler:
            raise InputError(Message("periods.stands_alone"))
        manifest = stored_periods(Store(store), spec, name=name, suggested_name=given.name, progress=progress)
        return _described(manifest, given, reused=0)
    manifest, reused = stored_sweep(
        Store(store),
        spec,
        name=name,
        suggested_name=given.name,
        answers_only=answers_only,
        scheduler=scheduler,
        progress=progress,
    )
    return _described(manifest, given, reused)


def _save(family: TaskSpec, path: Path) -> None:
    text = to_toml(family).encode()
    if path.exists() and (not path.is_file() or path.read_bytes() != text):
        raise InputError(Message("like.family_file_exists", file=path))
    write_file(path, text)


def _warnings(family: TaskSpec) -> tuple[Notice, ...]:
    tasks = (compile_task(branch.spec, family=True) for branch in branches_of(family))
    return tuple(dict.fromkeys(Notice(code, message) for task in tasks for code, message in remarks_on(task)))


def _described(manifest: Manifest, given: GivenFamily, reused: int) -> Sweep:
    return Sweep(
        name=manifest.name,
        tasks=manifest.rows_of("games", "periods"),
        invalid=manifest.rows_of("invalid"),
        positions=manifest.rows,
        size=manifest.size,
        answers_only=manifest.details.get("answers_only", False),
        reused=reused,
        warnings=(*given.warnings, *_warnings(given.spec)),
    )
