"""all_tasks and all_answers: every task of the catalogue and of the store, with its keys.

The catalogue's tasks are solved in a scratch store, so that the user's own does not fill with tables. The rows are kept
in a cache beside the store's tables, each under a hash of what it was made from.
"""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

import heapbase_builder
import heapbase_queries
from heapbase.engine.querying.ready import ready_spec, ready_tables
from heapbase.engine.scratch import scratch_store
from heapbase.files import write_file
from heapbase.results import Notice, Source, Status
from heapbase_builder.errors import HeapbaseError, InputError, StoreError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress, silent
from heapbase_builder.rules.choices import described_by_branch
from heapbase_builder.rules.spec import TaskSpec
from heapbase_builder.rules.task import compile_task
from heapbase_builder.store.manifest import Manifest
from heapbase_builder.store.store import Store

_ANSWER_COLUMNS = {"question": "VARCHAR", "answer": "BIGINT[]", "status": "VARCHAR"}
_TASK_COLUMNS = {
    **dict.fromkeys(("name", "title", "source", "rules"), "VARCHAR"),
    "heaps": "BIGINT",
    "features": "VARCHAR[]",
}
_EXAM_QUESTIONS = ("19", "20", "21")
# The columns of each.
OVERVIEW_RELATIONS = {
    "all_tasks": [*_TASK_COLUMNS, *(f"q{question}" for question in _EXAM_QUESTIONS), "status"],
    "all_answers": ["name", *_ANSWER_COLUMNS],
}
_CACHE = ".heapbase-all-tasks"


class _AnswerRow(Struct, frozen=True):
    """One question's answer in the overview. `answer` is None if it is too long for a list."""

    question: str
    answer: list[int] | None
    status: Status


class _TaskRow(Struct, frozen=True):
    """One task in the overview. `status` is the worst among its answers."""

    name: str
    title: str | None
    source: str | None
    rules: str
    heaps: int
    features: list[str]
    status: Status
    answers: list[_AnswerRow]


def overview_views(rows_json: str) -> Iterator[str]:
    """The statements that define both relations over an SQL expression that gives `overview_json`."""
    shape = msgspec.json.encode([_TASK_COLUMNS | {"status": "VARCHAR", "answers": [_ANSWER_COLUMNS]}]).decode()
    tasks = f"(SELECT unnest(from_json({rows_json}, '{shape}'), max_depth := 2))"
    keys = [f"list_filter(answers, lambda a: a.question = '{name}')[1].answer AS q{name}" for name in _EXAM_QUESTIONS]
    yield f"CREATE OR REPLACE VIEW all_tasks AS SELECT {', '.join([*_TASK_COLUMNS, *keys, 'status'])} FROM {tasks}"
    yield f"CREATE OR REPLACE VIEW all_answers AS SELECT name, unnest(answers, max_depth := 2) FROM {tasks}"


def overview_json(store: Store, progress: Progress, warn: Callable[[Notice], None]) -> str:
    """A row for each task, in order of name. `warn` hears of any stored task that cannot be read."""
    with _RowCache(store) as cache:
        rows, specs = {}, {}
        for name in store.names():
            try:
                if found := store.reading([name], lambda: _stored_row(store, name, cache)):  # noqa: B023
                    rows[name], specs[name] = found
            except StoreError as error:
                warn(Notice("damaged_table", Message("sql.left_out", error=error)))
            except InputError:  # dropped meanwhile, or a folder that is not ours
                continue
        wanted = [name for name in ready_tables("tasks") if name not in specs or specs[name] != ready_spec(name)]
        for name, row in _catalogue_rows(wanted, cache, progress):
            # If the table's name is taken by something else, the task keeps the catalogue's spelling.
            shown = ready_tables()[name].stem if name in store else name
            rows[shown] = replace(row, name=shown)
    return msgspec.json.encode([rows[name] for name in sorted(rows)]).decode()


def _stored_row(store: Store, name: str, cache: "_RowCache") -> tuple[_TaskRow, TaskSpec] | None:
    """The row and the rules of a stored table, if it is a task."""
    manifest = store.manifest(name)
    files = manifest.files_of("answers")
    if manifest.rules is None or manifest.kind == "family" or not files:
        return None
    store.check(manifest, files)
    origin = msgspec.json.encode([name, manifest.rules, files])
    row = cache.get(origin) or cache.put(origin, _row(name, manifest.rules, _stored_answers(store, manifest)))
    return row, manifest.rules


def _stored_answers(store: Store, manifest: Manifest) -> list[_AnswerRow]:
    from heapbase_builder.store.arrow_files import read_arrow

    rows = []
    for file in manifest.files_of("answers"):
        rows += read_arrow(store.folder(manifest) / file.name).to_pylist()
    return msgspec.convert(rows, list[_AnswerRow])


def _catalogue_rows(names: list[str], cache: "_RowCache", progress: Progress) -> Iterator[tuple[str, _TaskRow]]:
    with ExitStack() as stack:
        scratch = None
        for done, name in enumerate(names):
            origin = ready_tables()[name].read_bytes()
            if (row := cache.get(origin)) is None:
                progress(Message("sql.solving_catalogue"), done, len(names))
                scratch = scratch or stack.enter_context(scratch_store())
                row = cache.put(origin, _solved_row(name, scratch))
            yield name, row


def _solved_row(name: str, scratch: Store) -> _TaskRow:
    from heapbase.engine.solving.solver import solve_source

    spec = ready_spec(name)
    solution = solve_source(Source(spec), scratch, silent, name="task", afresh=True)
    answers = [
        _AnswerRow(question, list(answer), solution.status[question]) for question, answer in solution.answers.items()
    ]
    return _row(name, spec, answers)


def _row(name: str, spec: TaskSpec, answers: list[_AnswerRow]) -> _TaskRow:
    from heapbase.engine.querying.features import features_of
    from heapbase.engine.solving.answers import worst

    task = compile_task(spec).model
    return _TaskRow(
        name=name,
        title=spec.title,
        source=spec.source,
        rules=rules_in_words(spec),
        heaps=len(task.rules.targets),
        features=features_of(task),
        status=worst([answer.status for answer in answers]),
        answers=answers,
    )


def rules_in_words(spec: TaskSpec, *, family: bool = False) -> str:
    """The rules in Russian, on one line; or on one for each branch of a family."""
    from heapbase.language.writing.summary import summarize

    return described_by_branch(spec, lambda own: " ".join(summarize(compile_task(own, family=family).model).rules))


class _RowCache:
    """Rows by the hash of their origin. It is passed over if it is damaged, or was written by other code than this."""

    def __init__(self, store: Store) -> None:
        self._path, self._program = store.root / _CACHE, _program_fingerprint()
        self._old: dict[str, _TaskRow] = {}
        self._used: dict[str, _TaskRow] = {}
        with suppress(OSError):
            checksum, _, content = self._path.read_bytes().partition(b"\n")
            if checksum == self._checksum(content):
                self._old = msgspec.json.decode(content, type=dict[str, _TaskRow])

    def __enter__(self) -> "_RowCache":
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        """What was solved before an interruption is kept too. A store that cannot be written goes without."""
        rows = self._used if error_type is None else self._old | self._used
        if rows.keys() != self._old.keys():
            content = msgspec.json.encode(rows)
            with suppress(OSError, HeapbaseError):
                self._path.parent.mkdir(parents=True, exist_ok=True)
                write_file(self._path, self._checksum(content) + b"\n" + content)

    def get(self, origin: bytes) -> _TaskRow | None:
        row = self._old.get(hashlib.sha256(origin).hexdigest())
        return row and self.put(origin, row)

    def put(self, origin: bytes, row: _TaskRow) -> _TaskRow:
        self._used[hashlib.sha256(origin).hexdigest()] = row
        return row

    def _checksum(self, content: bytes) -> bytes:
        return hashlib.sha256(self._program + content).hexdigest().encode()


def _program_fingerprint() -> bytes:
    """Changes with any source file, even where the version number does not: a corrected solver must solve again."""
    packages = [str(Path(__file__).parents[2]), *heapbase_builder.__path__, *heapbase_queries.__path__]
    files = sorted(file for package in packages for file in Path(package).rglob("*.py"))
    return repr([(status.st_size, status.st_mtime_ns) for status in map(Path.stat, files)]).encode()
