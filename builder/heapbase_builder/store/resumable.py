"""A draft that outlives its process. It lies outside the store's tables, so it is never taken for one."""

import hashlib
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from heapbase_builder.errors import HeapbaseError, InputError
from heapbase_builder.store.manifest import DataFile
from heapbase_builder.store.names import check_name
from heapbase_builder.store.store import Draft, Store


class ResumableDraft(Draft):
    """Made of numbered shards. One is `done` once its files are on disk and the journal says so."""

    def __init__(self, home: Path) -> None:
        self._journal = home / "journal"
        # The folder above the files becomes the table's, so the journal stays out of it.
        super().__init__(next((home / "table").glob("*/"), home / "table" / os.urandom(6).hex()))
        self.folder.mkdir(parents=True, exist_ok=True)
        self._journal.touch()
        self.done: set[int] = set()
        for line in self._journal.read_bytes().splitlines():
            with suppress(msgspec.DecodeError, UnicodeError, OSError):
                shard, files = msgspec.json.decode(line, type=tuple[int, list[DataFile]])
                if shard not in self.done and all(map(self._is_sound, files)):
                    self.done.add(shard)
                    self.files += files
        for path in {*self.folder.iterdir()} - {self.folder / file.name for file in self.files}:
            path.unlink()

    def _is_sound(self, file: DataFile) -> bool:
        return hashlib.sha256((self.folder / file.name).read_bytes()).hexdigest() == file.sha256

    def finish(self, shard: int, files: Sequence[DataFile]) -> None:
        with self._journal.open("ab") as journal:
            # The line end comes first, to close a line that was torn.
            journal.write(b"\n" + msgspec.json.encode((shard, files)))
        self.done.add(shard)

    def clear(self) -> None:
        self._journal.write_bytes(b"")
        self.done.clear()
        super().clear()


@contextmanager
def resumable_draft(store: Store, name: str, key: str) -> Iterator[ResumableDraft]:
    """The draft of table `name`, with what an earlier job of the same `key` left. An error leaves it for the next."""
    with store.claim_unfinished(name) as folder:
        if not (folder / key).exists():
            shutil.rmtree(folder, ignore_errors=True)
        draft = ResumableDraft(folder / key)
        try:
            yield draft
        except InputError:
            if not draft.files:  # refused: there is nothing to resume
                shutil.rmtree(folder, ignore_errors=True)
            raise
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def replacing_table(store: Store, name: str | None) -> Iterator[None]:
    """Around a whole job that may replace a table: however early it is interrupted, the next `drop` spares that table.

    Until the job has a draft that outlives it, an empty folder stands for its unfinished work.
    """
    if name is None or check_name(name) not in store:
        yield
        return
    mark = store.unfinished / check_name(name)
    with suppress(OSError):
        mark.mkdir(parents=True)
    try:
        yield
    except HeapbaseError:
        _remove_if_empty(mark)
        raise
    _remove_if_empty(mark)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
