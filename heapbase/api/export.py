"""`export`: write tables so that they open without heapbase."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from heapbase.engine.querying.export import export_tables
from heapbase.engine.querying.overview import OVERVIEW_RELATIONS
from heapbase.engine.querying.ready import tables_named
from heapbase.results import Notice
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress, silent
from heapbase_builder.store.store import Store


@dataclass(frozen=True)
class Export:
    """What was written at `path`: the `relations`, such as "demo_2025.starts", in `size` bytes."""

    path: Path
    relations: tuple[str, ...]
    size: int
    warnings: tuple[Notice, ...]


def export(
    names: str | Sequence[str],
    *more: str,
    out: str | os.PathLike[str],
    store: str | os.PathLike[str] | None = None,
    progress: Progress = silent,
) -> Export:
    """Write tables with all their relations and rules to `out`: a .duckdb file, or else a folder of Parquet files.

    A name is a stored table's, the catalogue's, a pattern such as "kp-*", "all_tasks" or "all_answers".

    >>> "demo_2025.moves" in export("demo-2025", out="shared.duckdb").relations
    True
    """
    words = [names, *more] if isinstance(names, str) else [*names, *more]
    return export_named(words, Path(out), Store(store), progress, announce=lambda size: None)


def export_named(
    words: Sequence[str], out: Path, store: Store, progress: Progress, announce: Callable[[float], None]
) -> Export:
    """What `export` does. `announce` hears the estimated size before anything is written."""
    if not words:
        raise InputError(Message("export.no_names"))
    names = tables_named(store, words, also=OVERVIEW_RELATIONS)
    relations, notices = export_tables(store, names, out, progress, announce)
    files = [path for path in out.rglob("*") if path.is_file()] if out.is_dir() else [out]
    return Export(out, tuple(relations), sum(path.stat().st_size for path in files), tuple(notices))
