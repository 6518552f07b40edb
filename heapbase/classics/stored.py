"""The table behind a position of a classic game that has no rules file: Chomp, a user's graph and the like."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from heapbase.classics.base import SolvedPosition
from heapbase.classics.games import read_position
from heapbase_builder.classics.tables import first_difference, store_table
from heapbase_builder.errors import LimitError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.store.manifest import Manifest
from heapbase_builder.store.store import Store

if TYPE_CHECKING:
    from heapbase_queries.relations import Relations
    from heapbase_queries.session import Session

_FILE_CHARACTERS = 5_000_000


def store_position(store: Store, name: str, words: Sequence[str], position: SolvedPosition) -> Manifest:
    """The manifest keeps the words and the user's file, so that the table can be built again."""
    if len(position.file_text or "") > _FILE_CHARACTERS:
        raise LimitError(Message("store.file_too_long", limit=_FILE_CHARACTERS))
    details = {"game": " ".join(words), "words": list(words), "file_text": position.file_text}
    manifest = Manifest(name=name, kind="classic", grundy=position.grundy is not None, details=details)
    return store_table(store, manifest, position.table())


def _position(manifest: Manifest, progress: Progress) -> SolvedPosition:
    return read_position(manifest.details["words"], None, progress, manifest.details["file_text"])[1]


def rebuild(store: Store, manifest: Manifest, progress: Progress) -> Manifest:
    return store_position(store, manifest.name, manifest.details["words"], _position(manifest, progress))


def first_fault(session: "Session", relations: "Relations", progress: Progress) -> str | None:
    return first_difference(relations.manifest, relations.folder, _position(relations.manifest, progress).table())
