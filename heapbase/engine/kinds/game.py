"""A table of every position in ranges that the user chose."""

import numpy as np
import pyarrow.parquet as pq

from heapbase.engine.solving.solver import solve_source, stored_source
from heapbase_builder.building import build_table
from heapbase_builder.progress import Progress
from heapbase_builder.solvers.rows import OUTCOMES, Rows
from heapbase_builder.store.content import hash_rows
from heapbase_builder.store.manifest import Manifest
from heapbase_builder.store.store import Store
from heapbase_queries import audit
from heapbase_queries.relations import Relations
from heapbase_queries.session import Session


def rebuild(store: Store, manifest: Manifest, progress: Progress) -> Manifest:
    source = stored_source(manifest)
    rebuilt = build_table(store, manifest.name, source.spec, manifest.ranges, progress, grundy=manifest.grundy)
    if not manifest.files_of("answers"):
        return rebuilt
    solve_source(source, store, progress, name=manifest.name)
    return store.manifest(manifest.name)


def first_fault(session: Session, relations: Relations, progress: Progress) -> str | None:
    if relations.task is None:
        return "its manifest has no rules"
    return audit.first_fault(session, relations, relations.task, progress) or wrong_content(relations)


def wrong_content(relations: Relations) -> str | None:
    total = 0
    for file in relations.manifest.files_of("positions"):
        with (relations.folder / file.name).open("rb") as data:
            table = pq.ParquetFile(data, read_dictionary=["outcome"]).read().unify_dictionaries()
        outcome = table["outcome"].combine_chunks()
        codes = np.array([OUTCOMES.index(name) for name in outcome.dictionary.to_pylist()], np.int8)
        bound = table["min_plies" if file.has_bounds else "plies"].fill_null(-1).to_numpy()
        nimbers = table["grundy"].to_numpy() if relations.manifest.grundy else None
        fields = {name: table[name].to_numpy() for name in table.column_names[: table.column_names.index("outcome")]}
        total += hash_rows(
            Rows(fields, codes[outcome.indices.to_numpy()], bound, table["plies"].is_valid().to_numpy(), nimbers)
        )
    return (
        None if f"{total % 2**64:016x}" == relations.manifest.content_hash else "its rows do not match its content hash"
    )
