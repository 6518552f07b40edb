"""A table of every position in ranges that the user chose."""

from concurrent.futures import ThreadPoolExecutor

from heapbase.engine.solving.solver import solve_source, stored_source
from heapbase_builder.building import build_table
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress, silent
from heapbase_builder.store.content import hash_rows
from heapbase_builder.store.manifest import Manifest
from heapbase_builder.store.positions import THREADS, read_positions
from heapbase_builder.store.store import Store
from heapbase_queries import audit
from heapbase_queries.relations import Relations
from heapbase_queries.session import Session


def rebuild(store: Store, manifest: Manifest, progress: Progress) -> Manifest:
    """Build the table again over its stored ranges, with its answers if it had any."""
    source = stored_source(manifest)
    rebuilt = build_table(store, manifest.name, source.spec, manifest.ranges, progress, grundy=manifest.grundy)
    if not manifest.files_of("answers"):
        return rebuilt
    solve_source(source, store, progress, name=manifest.name)
    return store.manifest(manifest.name)


def first_fault(session: Session, relations: Relations, progress: Progress) -> str | None:
    """What is wrong with the table, if anything: a row that breaks the rules, or its hash."""
    if relations.task is None:
        return Message("verifying.no_rules")
    return audit.first_fault(session, relations, relations.task, progress) or wrong_content(relations, progress)


def wrong_content(relations: Relations, progress: Progress = silent) -> Message | None:
    """A message if the stored positions do not give the manifest's content hash."""
    paths, total = [relations.folder / file.name for file in relations.manifest.files_of("positions")], 0
    with ThreadPoolExecutor(THREADS) as threads:
        for done, content in enumerate(threads.map(lambda path: sum(map(hash_rows, read_positions(path))), paths)):
            progress(Message("verifying.hashing"), done, len(paths))
            total += content
    return None if f"{total % 2**64:016x}" == relations.manifest.content_hash else Message("verifying.wrong_hash")
