"""`verify`: whether stored tables are whole and right."""

import os
from dataclasses import dataclass

from heapbase.api.kinds import kind_of
from heapbase_builder.errors import RuleError, StoreError
from heapbase_builder.progress import Progress, silent
from heapbase_builder.store.manifest import damaged_table
from heapbase_builder.store.names import check_name
from heapbase_builder.store.store import Store
from heapbase_queries.session import Session


@dataclass(frozen=True)
class Verdict:
    """Whether a table is sound. If not, `problem` names the file or the first bad position."""

    name: str
    ok: bool
    rows: int | None = None
    content_hash: str | None = None
    problem: str | None = None


def verify(
    name: str | None = None, *, store: str | os.PathLike[str] | None = None, progress: Progress = silent
) -> list[Verdict]:
    """Check one table, or all: the files' hashes, and then that every row follows from its successors."""
    tables = Store(store)
    return [_verdict(tables, one, progress) for one in (tables.names() if name is None else [check_name(name)])]


def _verdict(store: Store, name: str, progress: Progress) -> Verdict:
    def check() -> Verdict:
        manifest = store.manifest(name)
        with Session() as session:
            relations = session.attach(store, manifest)
            if fault := kind_of(manifest).first_fault(session, relations, progress):
                raise damaged_table(name, fault)
        return Verdict(name, True, manifest.rows, manifest.content_hash)

    try:
        return store.reading([name], check)
    except (StoreError, RuleError) as error:
        return Verdict(name, False, problem=error.args[0])
