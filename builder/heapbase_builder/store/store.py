"""The folder of tables. A table is written as a draft, and one rename makes it appear whole."""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from enum import Enum, auto
from pathlib import Path
from typing import Any, TypeVar

from msgspec.structs import replace

from heapbase_builder.errors import HeapbaseError, InputError, StoreError, did_you_mean, system_reason
from heapbase_builder.messages import Message
from heapbase_builder.renaming import rename
from heapbase_builder.store.manifest import DataFile, Manifest, damaged_manifest, damaged_table, decode, encode
from heapbase_builder.store.names import check_name

Result = TypeVar("Result")
MANIFEST = "manifest.json"
# What sets the folder of an unfinished build apart from that of a sweep.
BUILD_KEY_PREFIX = "build-"
_READ_ATTEMPTS = 20
_LINK_ABOVE_BYTES = 500_000


def _write(path: Path, data: Any) -> None:
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def file_name(relation: str, number: int) -> str:
    return f"{relation}-{number:05}.parquet"


class Dropped(Enum):
    """What `Store.drop` removed of a name."""

    ALL = auto()
    ONLY_UNFINISHED = auto()


class Draft:
    """The files of a table that does not exist yet."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.files: list[DataFile] = []

    def add(self, relation: str, number: int, data: Any, rows: int, **facts: Any) -> DataFile:
        """Keep the bytes of a Parquet file. Safe to call from several threads."""
        name = file_name(relation, number)
        _write(self.folder / name, data)
        file = DataFile(relation, name, rows, len(data), hashlib.sha256(data).hexdigest(), **facts)
        self.files.append(file)
        return file

    def adopt(self, folder: Path, files: Iterable[DataFile]) -> None:
        """Take checked files from another table. Small ones are copied, so that damage to one spares the other."""
        for file in files:
            if file.size > _LINK_ABOVE_BYTES:
                with suppress(OSError):
                    os.link(folder / file.name, self.folder / file.name)
            if not (self.folder / file.name).exists():
                _write(self.folder / file.name, (folder / file.name).read_bytes())
            self.files.append(file)

    def clear(self) -> None:
        for file in self.files:
            (self.folder / file.name).unlink()
        self.files.clear()

    def describe(self, manifest: Manifest) -> Manifest:
        """The manifest, completed with these files."""
        files = tuple(sorted(self.files, key=lambda file: file.name))
        rows = sum(file.rows for file in files if file.relation == "positions")
        content = f"{sum(file.content for file in files) % 2**64:016x}"
        return replace(manifest, folder=self.folder.name, files=files, rows=rows, content_hash=content)


class Store:
    """The folder of tables: `root`, or else HEAPBASE_STORE, or else the user's data folder."""

    def __init__(self, root: str | os.PathLike[str] | None = None) -> None:
        root = root or os.environ.get("HEAPBASE_STORE")
        if not root:
            from platformdirs import user_data_dir

            root = user_data_dir("heapbase", appauthor=False)
        self.root = Path(root).expanduser().resolve()
        if self.root.is_file():
            raise InputError(Message("store.is_a_file", root=self.root))
        self._tables, self._drafts = self.root / "tables", self.root / ".heapbase-drafts"
        self.unfinished = self.root / ".heapbase-sweeps"
        self._has_cleared_tables = False

    def names(self) -> list[str]:
        return sorted(path.name for path in self._tables.glob("*/"))

    def __contains__(self, name: str) -> bool:
        return (self._tables / name).is_dir()

    def owns(self, path: Path) -> bool:
        return any(path.resolve().is_relative_to(folder) for folder in (self._tables, self._drafts, self.unfinished))

    def _has_unfinished_build(self, name: str) -> bool:
        return any((self.unfinished / name).glob(f"{BUILD_KEY_PREFIX}*"))

    def missing(self, name: str) -> InputError:
        if self._has_unfinished_build(name):
            return InputError(Message("unfinished.build", name=name))
        if (self.unfinished / name).is_dir():
            return InputError(Message("unfinished.sweep", name=name))
        names = self.names()
        hint = did_you_mean(name, names) if names else Message("store.empty")
        return InputError(Message("store.no_table", name=name, hint=hint))

    def manifest(self, name: str) -> Manifest:
        name = check_name(name)
        try:
            return decode((self._tables / name / MANIFEST).read_bytes(), name)
        except OSError:
            if name in self:
                raise damaged_manifest(name, Message("store.manifest_missing")) from None
            raise self.missing(name) from None

    def with_rules(self, key: str) -> Iterator[Manifest]:
        """The readable tables of one game."""
        for name in self.names():
            with suppress(OSError, HeapbaseError):
                if key.encode() in (data := (self._tables / name / MANIFEST).read_bytes()):
                    yield decode(data, name)

    def folder(self, manifest: Manifest) -> Path:
        return self._tables / manifest.name / manifest.folder

    def check(self, manifest: Manifest, files: Iterable[DataFile]) -> None:
        for file in files:
            try:
                with (self.folder(manifest) / file.name).open("rb") as data:
                    digest = hashlib.file_digest(data, "sha256").hexdigest()
            except OSError:
                raise damaged_table(manifest.name, Message("store.file_missing", file=file.name)) from None
            if digest != file.sha256:
                raise damaged_table(manifest.name, Message("store.file_changed", file=file.name))

    def reading(self, names: Iterable[str], read: Callable[[], Result]) -> Result:
        """Call `read`, and again if it failed while another process replaced one of these tables. Takes no lock."""
        folders = [self._tables / name for name in names]

        def versions() -> list[list[Path]]:
            with suppress(OSError):
                return [list(folder.glob("*/")) for folder in folders]
            return []

        for _ in range(_READ_ATTEMPTS):
            before = versions()
            try:
                return read()
            except HeapbaseError:
                if versions() == before:
                    raise
        return read()

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Held only for the moments in which folders change hands."""
        from filelock import FileLock

        try:
            self._tables.mkdir(parents=True, exist_ok=True)
            self._drafts.mkdir(exist_ok=True)
            with FileLock(self.root / ".heapbase.lock"):
                yield
        except OSError as error:
            raise self.unwritable(error) from None

    def unwritable(self, error: OSError) -> StoreError:
        return StoreError(Message("store.unwritable", root=self.root, cause=system_reason(error)))

    @contextmanager
    def draft(self) -> Iterator[Draft]:
        """A draft that is removed unless it is committed. Its lock tells other processes that it is no litter."""
        from filelock import FileLock

        token = os.urandom(6).hex()
        home = self._drafts / token
        with ExitStack() as stack:
            with self.locked():
                self._clear_litter()
                stack.callback(self._remove_draft, home)
                stack.enter_context(FileLock(home.with_suffix(".lock")))
                (home / token).mkdir(parents=True)
            try:
                yield Draft(home / token)
            except OSError as error:
                if error.errno is None:  # not the system's: a progress callback may cancel with TimeoutError
                    raise
                raise self.unwritable(error) from None

    @contextmanager
    def claim_unfinished(self, name: str) -> Iterator[Path]:
        """The folder in which a job that can be resumed keeps table `name`. One process at a time may have it."""
        from filelock import FileLock, Timeout

        try:
            self.unfinished.mkdir(parents=True, exist_ok=True)
            with FileLock(self.unfinished / f"{name}.lock", blocking=False):
                yield self.unfinished / name
        except Timeout:
            code = "unfinished.claimed_by_build" if self._has_unfinished_build(name) else "unfinished.claimed_by_sweep"
            raise StoreError(Message(code, name=name)) from None
        except OSError as error:
            if error.errno is None:  # not the system's: a progress callback may cancel with TimeoutError
                raise
            raise self.unwritable(error) from None

    def commit(self, draft: Draft, manifest: Manifest, guard: Callable[[], None] | None = None) -> Manifest:
        """Make the draft the table `manifest.name`. `guard` runs under the lock, and may refuse by raising."""
        manifest, home = draft.describe(manifest), draft.folder.parent
        table = self._tables / check_name(manifest.name)
        _write(home / MANIFEST, encode(manifest))
        with self.locked():
            if guard:
                guard()
            if table.exists():
                rename(draft.folder, table / manifest.folder)
                rename(home / MANIFEST, table / MANIFEST)
            else:
                rename(home, table)
            self._clear_old_folders(table.name)
            self._clear_litter()
        return manifest

    def drop(self, name: str) -> Dropped:
        """Remove a table. If a job of that name is unfinished, only its work goes: the table before it stays."""
        name = check_name(name)
        if (self.unfinished / name).is_dir():
            with self.claim_unfinished(name) as folder:
                shutil.rmtree(folder)
            return Dropped.ONLY_UNFINISHED if name in self else Dropped.ALL
        if name not in self:
            raise self.missing(name)
        with self.locked():
            rename(self._tables / name, self._drafts / os.urandom(6).hex())
            self._clear_litter()
        return Dropped.ALL

    def tidy(self) -> None:
        """Clear what a killed process left, if there is anything and the store can be written."""
        if any(self._drafts.glob("*")):
            with suppress(StoreError), self.locked():
                self._clear_litter()

    def _remove_draft(self, home: Path) -> None:
        shutil.rmtree(home, ignore_errors=True)
        with suppress(OSError):
            home.with_suffix(".lock").unlink()

    def _clear_litter(self) -> None:
        from filelock import FileLock

        for home in {path.with_suffix("") for path in self._drafts.iterdir()}:
            with suppress(OSError):  # which includes the lock being held
                with FileLock(home.with_suffix(".lock"), blocking=False):
                    pass
                self._remove_draft(home)
        # Looking into every table takes long in a large store, so a batch of writes does it once.
        if not self._has_cleared_tables:
            for name in self.names():
                self._clear_old_folders(name)
            self._has_cleared_tables = True

    def _clear_old_folders(self, name: str) -> None:
        # Nothing is removed beside a manifest that cannot be read: it may be all that is left of a table.
        with suppress(HeapbaseError):
            if len(folders := list((self._tables / name).glob("*/"))) > 1:
                current = self.manifest(name).folder
                for folder in folders:
                    if folder.name != current:
                        shutil.rmtree(folder, ignore_errors=True)
