"""The folder of a class set: it appears whole or not at all, and nothing that was there is lost."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from heapbase.teaching.lesson.key import KEY_FILE, RECORD_FILE
from heapbase_builder.errors import HeapbaseError, InputError


def check_folder(folder: Path, force: bool) -> bool:
    """Whether an earlier set has to make way."""
    try:
        if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
            return False
    except (OSError, ValueError) as error:
        raise InputError(f"--out: cannot use '{folder}': {getattr(error, 'strerror', error)}") from None
    if not folder.is_dir():
        raise InputError(f"--out: '{folder}' is a file; name a new folder")
    if not ((folder / RECORD_FILE).is_file() or ((folder / KEY_FILE).is_file() and (folder / "tasks").is_dir())):
        raise InputError(f"--out: '{folder}' holds other files; name a new or an empty folder")
    if not force:
        raise InputError(
            f"--out: '{folder}' holds an earlier set; name another folder, or add --force to move that set aside"
        )
    return True


class NewFolder:
    """`earlier` is where the set that was there before has gone."""

    def __init__(self, folder: Path, force: bool) -> None:
        check_folder(folder, force)
        self._given, self._force = folder, force
        self._folder = folder.resolve()
        self.earlier: Path | None = None

    @contextmanager
    def writing(self) -> Iterator[Path]:
        draft = self._folder.with_name(f".{self._folder.name[:100]}.{os.urandom(4).hex()}")
        try:
            draft.mkdir(parents=True)
            yield draft
            self._publish(draft)
        except OSError as error:
            hint = "; is one of its files open in another program?" if isinstance(error, PermissionError) else ""
            raise HeapbaseError(f"cannot write '{self._given}': {error.strerror or error}{hint}") from None
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    def _publish(self, draft: Path) -> None:
        folder = self._folder
        if check_folder(folder, self._force):
            names = (folder.with_name(f"{folder.name}.old{number if number > 1 else ''}") for number in count(1))
            self.earlier = folder.rename(next(name for name in names if not name.exists()))
        try:
            if folder.exists():
                _fill(folder, draft)
            else:
                draft.rename(folder)
        except OSError:
            if self.earlier:
                self.earlier.rename(folder)
            raise


def _fill(folder: Path, draft: Path) -> None:
    """An empty folder may be someone's current one, so it is kept. The key, which makes it a set, comes last."""
    moved = []
    try:
        for path in sorted(draft.iterdir(), key=lambda path: path.name == KEY_FILE):
            moved.append(path.rename(folder / path.name))
    except BaseException:
        for path in moved:
            path.rename(draft / path.name)
        raise
