"""`sql`: run a query or a script over the store and the catalogue."""

import os
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

from heapbase.documents.query_result import frame_of, saver
from heapbase.engine.querying.scripts import Parameters, run_script
from heapbase.files import decode_text, read_bytes
from heapbase.results import Notice
from heapbase_builder import limits
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress, silent
from heapbase_builder.store.store import Store

if TYPE_CHECKING:
    import polars


def sql(
    query: str | None = None,
    *,
    file: str | os.PathLike[str] | None = None,
    params: Parameters | None = None,
    out: str | os.PathLike[str] | None = None,
    store: str | os.PathLike[str] | None = None,
    progress: Progress = silent,
) -> "polars.DataFrame":
    """The last result of a script, given as text or in a `file`; `out` also saves it as .csv, .parquet or .xlsx.

    `params` is a list of values for each ?, or a dictionary for each $name. A catalogue table that the script names is
    built. A result that may be partial comes with a UserWarning that says how far it goes.

    >>> sql("SELECT S FROM demo_2021.starts WHERE outcome = 'win' AND depth = ?", params=[2])["S"].to_list()
    [31, 34]
    """
    import polars

    script, tables, values = query_text(query, file), Store(store), () if params is None else params
    if out is not None:
        save(script, Path(out), tables, progress, values)
    result = run_script(tables, script, frame_of, parameters=values, progress=progress)
    for notice in result.notices:
        warnings.warn(notice.message, stacklevel=2)
    return polars.DataFrame() if result.fetched is None else result.fetched


def query_text(query: str | None, file: str | os.PathLike[str] | None) -> str:
    """The SQL to run, given either as text or as a file."""
    if (query is None) == (file is None):
        raise InputError(Message("sql.text_or_file"))
    return query if query is not None else decode_text(read_bytes(os.fspath(file or ""), limits.TASK_FILE_BYTES))


def save(script: str, out: Path, store: Store, progress: Progress, parameters: Parameters = ()) -> list[Notice]:
    """Write the script's last result to a file, and return the warnings."""
    write = saver(out)
    if store.owns(out):
        raise InputError(Message("sql.out_in_store", path=out))
    result = run_script(store, script, write, parameters=parameters, progress=progress)
    if result.fetched is None:
        raise InputError(Message("sql.nothing_to_save"))
    return result.notices
