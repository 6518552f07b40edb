"""What the server keeps for the page, by tokens that the browser holds. Only tables outlast the server."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from heapbase.engine.solving.batch import solve_entry
from heapbase.teaching.explaining.tablebases import TaskTable, stored
from heapbase.web.jobs import Reply, Shelf
from heapbase.web.open_task import OpenTask
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.store.manifest import Manifest
from heapbase_builder.store.store import Store


@dataclass(frozen=True)
class NamedFile:
    """A file that was uploaded, or is to be downloaded."""

    name: str
    data: bytes


@dataclass(frozen=True)
class QueryResult:
    """A query's rows. `is_cut` says that there were more rows, and `notices` how far a partial result goes."""

    columns: list[str]
    rows: list[tuple[object, ...]]
    is_cut: bool
    notices: tuple[str, ...] = ()


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A job's own folder. An antivirus that holds a file in it must not fail the finished job."""
    with TemporaryDirectory(prefix="heapbase-", ignore_cleanup_errors=True) as folder:
        yield Path(folder)


class Workspace:
    """The store and the shelves. Each of `lists` has the tokens of the tasks that were given together, in their order.

    By `session` a browser knows whether its tokens are from this run of the server.
    """

    def __init__(self, store: Store) -> None:
        self.store, self.session = store, secrets.token_hex(8)
        self.tasks: Shelf[OpenTask] = Shelf(2000, Message("page.task_forgotten"))
        self.lists: Shelf[list[str]] = Shelf(500, Message("page.task_forgotten"))
        self.results: Shelf[QueryResult] = Shelf(8, Message("page.result_forgotten"))
        self.sets: Shelf[NamedFile] = Shelf(20, Message("page.set_forgotten"))
        self.uploads: Shelf[list[NamedFile]] = Shelf(12, Message("page.upload_forgotten"))
        self.downloads: Shelf[NamedFile] = Shelf(30, Message("page.file_forgotten"))

    def offer(self, name: str, data: bytes) -> Reply:
        """The reply that makes the browser save a file."""
        return {"download": f"/downloads/{self.downloads.put(NamedFile(name, data))}"}

    def offer_written(self, name: str, write: Callable[[Path], object]) -> Reply:
        with scratch_folder() as folder:
            write(path := folder / name)
            return self.offer(name, path.read_bytes())

    def listed(self, token: str) -> list[OpenTask]:
        return [self.tasks.get(task) for task in self.lists.get(token)]

    @contextmanager
    def table_of(self, opened: OpenTask, progress: Progress) -> Iterator[tuple[TaskTable, Manifest]]:
        """Solved again if its name has meanwhile been dropped, or given to another task."""
        name, task = opened.solution.table, opened.task
        if name not in self.store or self.store.manifest(name).rules != task.spec:
            name = solve_entry(opened.entry, self.store, progress).table
        with stored(self.store, name, task) as table:
            yield table, self.store.manifest(name)
