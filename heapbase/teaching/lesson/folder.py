"""The folder of a class set: it appears whole or not at all, and nothing that was there is lost."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from heapbase.teaching.lesson.key import KEY_FILE, RECORD_FILE
from heapbase_builder.errors import HeapbaseError, InputError, system_reason
from heapbase_builder.messages import Message
from heapbase_builder.renaming import rename
from heapbase_builder.store.store import Store


def check_folder(folder: Path, force: bool) -> bool:
    """Whether an earlier set has to make way."""
    try:
        if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
            return False
    except (OSError, ValueError) as error:
        reason = system_reason(error)
        raise InputError(Message("lesson.unusable_folder", folder=folder, reason=reason)) from None
    if not folder.is_dir():
        raise InputError(Message("lesson.folder_is_file", folder=folder))
    if not ((folder / RECORD_FILE).is_file() or ((folder / KEY_FILE).is_file() and (folder / "tasks").is_dir())):
        raise InputError(Message("lesson.other_files", folder=folder))
    if not force:
        raise InputError(Message("lesson.earlier_set", folder=folder))
    return True


class NewFolder:
    """Where a set is to go. `earlier` is where the set that was there before has gone."""

    def __init__(self, folder: Path, store: Store, *, force: bool) -> None:
        if store.owns(folder) or store.root.is_relative_to(folder.resolve()):
            raise InputError(Message("lesson.overlaps_store", folder=folder, store=store.root))
        check_folder(folder, force)
        self.path, self._force = folder, force
        self.earlier: Path | None = None

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """A draft to fill. A finished draft that cannot take the folder's place is kept, and the error names it."""
        folder = self.path.resolve()
        draft = folder.with_name(f"{folder.name[:100]}.new-{os.urandom(2).hex()}")
        try:
            draft.mkdir(parents=True)
        except OSError as error:
            raise HeapbaseError(self._failure(error)) from None
        try:
            yield draft
        except BaseException as error:
            shutil.rmtree(draft, ignore_errors=True)
            if isinstance(error, OSError):
                raise HeapbaseError(self._failure(error)) from None
            raise
        try:
            self._publish(draft, folder)
        except (OSError, InputError) as error:
            reason = self._failure(error) if isinstance(error, OSError) else error
            raise HeapbaseError(Message("lesson.kept_aside", error=reason, draft=draft)) from None
        shutil.rmtree(draft, ignore_errors=True)

    def _failure(self, error: OSError) -> Message:
        if isinstance(error, PermissionError):
            return Message("lesson.folder_held", folder=self.path, reason=system_reason(error))
        return Message("lesson.cannot_write", folder=self.path, reason=system_reason(error))

    def _publish(self, draft: Path, folder: Path) -> None:
        if check_folder(folder, self._force):
            names = (folder.with_name(f"{folder.name}.old{number if number > 1 else ''}") for number in count(1))
            self.earlier = rename(folder, next(name for name in names if not name.exists()))
        # An empty folder may be someone's current one, so it is kept and filled.
        if not folder.exists():
            with suppress(PermissionError):
                rename(draft, folder)
                return
        try:
            _copy_into(folder, draft)
        except OSError:
            if self.earlier:
                rename(self.earlier, folder)
            raise


def _copy_into(folder: Path, draft: Path) -> None:
    """Copying works even while an antivirus holds a file. The key, which makes the folder a set, comes last."""
    is_new = not folder.exists()
    paths = sorted(draft.iterdir(), key=lambda path: path.name == KEY_FILE)
    folder.mkdir(exist_ok=True)
    try:
        for path in paths:
            (shutil.copytree if path.is_dir() else shutil.copyfile)(path, folder / path.name)
    except BaseException:
        for path in paths:
            if path.is_dir():
                shutil.rmtree(folder / path.name, ignore_errors=True)
            else:
                (folder / path.name).unlink(missing_ok=True)
        if is_new:
            folder.rmdir()
        raise
