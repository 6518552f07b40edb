"""What the page keeps between requests. It is lost when the server stops; tables stay in the store."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from heapbase.api.solve import solve_entry
from heapbase.tasks.sources import Entry
from heapbase.teaching.explaining.tablebases import TaskTable, stored
from heapbase.web.jobs import Reply, Shelf
from heapbase_builder.progress import Progress
from heapbase_builder.rules.task import Task
from heapbase_builder.store.manifest import Manifest
from heapbase_builder.store.store import Store


@dataclass(frozen=True)
class OpenTask:
    """A solved task, and the name of its table."""

    entry: Entry
    task: Task
    table: str


@dataclass(frozen=True)
class Download:
    name: str
    data: bytes


@dataclass(frozen=True)
class QueryResult:
    """`is_cut` says that there were more rows, and `notices` how far a partial result goes."""

    columns: list[str]
    rows: list[tuple[object, ...]]
    is_cut: bool
    notices: tuple[str, ...] = ()


class Desk:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.tasks: Shelf[OpenTask] = Shelf(500, "Эта задача уже забыта. Решите её заново на вкладке «Решить».")
        self.results: Shelf[QueryResult] = Shelf(8, "Этот результат уже забыт. Выполните запрос заново.")
        self.sets: Shelf[Download] = Shelf(8, "Этот набор уже забыт. Составьте его заново или загрузите его архив.")
        self.downloads: Shelf[Download] = Shelf(30, "Этот файл уже забыт. Получите его заново.")

    def offer(self, name: str, data: bytes) -> Reply:
        """The reply that makes the browser save a file."""
        return {"download": f"/downloads/{self.downloads.put(Download(name, data))}"}

    @contextmanager
    def table_of(self, opened: OpenTask, progress: Progress) -> Iterator[tuple[TaskTable, Manifest]]:
        """Solved again if its name has meanwhile been dropped, or given to another task."""
        name = opened.table
        if name not in self.store or self.store.manifest(name).rules != opened.task.spec:
            name = solve_entry(opened.entry, self.store, progress).table
        with stored(self.store, name, opened.task) as table:
            yield table, self.store.manifest(name)
