"""The views and macros of one stored table. docs/sql.md describes them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from heapbase_builder.families.stored import StoredBranch, stored_branches
from heapbase_builder.messages import Message
from heapbase_builder.rules.choices import branches_of, choices_of
from heapbase_builder.rules.task import Start, Task, compile_task
from heapbase_builder.runs.classes import labelled_parts
from heapbase_builder.store.manifest import DataFile, Manifest
from heapbase_queries import family_sql, runs
from heapbase_queries.conditions import Query, has_value
from heapbase_queries.steps import RulesSql, depth_sql
from heapbase_queries.translate import columns, literal, quote

# The outcome, and the least and the most plies in normal play. Where the loser may move last, the most is 1 more.
_MACROS = {
    "wins_in": ("win", "2 * hb_depth - 1", "2 * hb_depth - 1"),
    "loses_in": ("loss", "2 * hb_depth", "2 * hb_depth"),
    "wins_within": ("win", "0", "2 * hb_depth - 1"),
    "loses_within": ("loss", "0", "2 * hb_depth"),
}
MACRO_NAMES = tuple(_MACROS)


def read_files(folder: Path, files: Sequence[DataFile]) -> str:
    """DuckDB would read `[`, `*` and `?` in a path as a pattern, and a folder `a=5` as a column."""
    escaped = "".join(f"[{sign}]" if sign in "[*?" else sign for sign in folder.as_posix())
    paths = ", ".join(literal(f"{escaped}/{file.name}") for file in files)
    wide = any(abs(end) >= 2**31 - 1 for file in files for ends in file.ranges.values() for end in ends)
    mixed = ", union_by_name = true" if wide or len({file.has_bounds for file in files}) > 1 else ""
    return f"read_parquet([{paths}], hive_partitioning = false{mixed})"


def _by_relation(files: Sequence[DataFile]) -> dict[str, list[DataFile]]:
    stored: dict[str, list[DataFile]] = {}
    for file in files:
        stored.setdefault(file.relation, []).append(file)
    return stored


class Relations:
    """SQL for a table whose files are in `folder`.

    `on_reading_starts` may be set to a condition that holds always, and is evaluated whenever the starts are read.
    The `task` of a family is that of its first branch: all have the same parameters, starts and questions.
    """

    on_reading_starts = "true"
    with_macros = True  # they take as long to define as the views

    def __init__(self, manifest: Manifest, folder: Path, task: Task | None = None) -> None:
        self.manifest, self.folder, self.schema = manifest, folder, quote(manifest.name)
        if task is None and manifest.rules is not None:
            task = compile_task(branches_of(manifest.rules)[0].spec, family=manifest.kind == "family")
        self.task = task
        self._is_family = manifest.kind == "family"

    def rules(self, task: Task, positions: str | None = None) -> RulesSql:
        return RulesSql(
            task.game,
            dict(self.manifest.ranges),
            positions or f"{self.schema}.positions",
            samples=runs.samples_of(self.manifest),
        )

    def positions(self, task: Task, files: Sequence[DataFile]) -> str:
        bound = "coalesce(min_plies, plies)" if any(file.has_bounds for file in files) else "plies"
        selected = [
            *(f"{column}::BIGINT AS {column}" for column in columns(task.game.names)),
            *("outcome", "plies::BIGINT AS plies", f"{bound}::BIGINT AS min_plies", f"{depth_sql()} AS depth"),
            *(["grundy::BIGINT AS grundy"] if self.manifest.grundy else []),
        ]
        return f"SELECT {', '.join(selected)} FROM {read_files(self.folder, files)}"

    def views(self, files: Sequence[DataFile], derived: bool = True) -> Iterator[str]:
        """The statements that define the relations over these files; with `derived`, also those that are not stored."""
        yield f"CREATE SCHEMA IF NOT EXISTS {self.schema}"
        if self.task and self._is_family:
            yield from self._family_views(self.task, files, derived)
            return
        stored = _by_relation(files)
        selects = {relation: f"SELECT * FROM {read_files(self.folder, own)}" for relation, own in stored.items()}
        if self.task and "positions" in stored:
            selects["positions"] = self.positions(self.task, stored["positions"])
        if "runs" in stored:
            selects["runs"] += f" WHERE {self.on_reading_starts}"
        yield from (self._view(relation, select) for relation, select in selects.items())
        if not (derived and self.task and "positions" in stored):
            return
        yield self._view("moves", self._moves(self.task))
        if start := self._start(self.task):
            yield from self._start_views(self.task, start, has_runs="runs" in stored)
        else:
            yield from self._macros(f"{self.schema}.positions", self.task.game.names)

    def _start_views(self, task: Task, start: Start, *, has_runs: bool) -> Iterator[str]:
        """Of `starts` and `runs`, one is derived from the other."""
        rules = self.rules(task)
        if has_runs and len(start.unknowns) == 1:
            asked = runs.starts_sql(self.manifest.name, start.names[0])
            # A filter on the stored depth picks runs before they are listed; one on a computed depth would not.
            yield self._view("starts", self._starts(task, start, asked, depth="depth"))
        else:
            yield self._view("starts", self._starts(task, start, family_sql.starts_sql(rules, start, None)))
            asked = family_sql.starts_sql(rules, start, None, with_unlucky=False)
        yield from self._macros(f"({asked})", start.names)
        if start.unknowns and not self.manifest.files_of("runs"):
            parts = {label: part for label, part in labelled_parts(task).items() if part.start == task.start}
            derived = runs.derived_runs_sql(rules, start, parts)
            yield self._view("runs", f"FROM ({derived}) WHERE {self.on_reading_starts}")

    def _family_views(self, task: Task, files: Sequence[DataFile], derived: bool) -> Iterator[str]:
        assert task.start is not None and self.manifest.rules is not None
        stored = _by_relation(files)
        derived = derived and {"games", "answers"} <= stored.keys()
        selects: dict[str, str] = {
            relation: f"SELECT * FROM {read_files(self.folder, stored[relation])}"
            for relation in ("games", "answers", "invalid")
            if relation in stored
        }
        branches = [self._branch_selects(task, own, derived) for own in stored_branches(self.manifest, files).values()]
        for relation in dict.fromkeys(relation for branch in branches for relation in branch):
            selects[relation] = " UNION ALL BY NAME ".join(f"({own[relation]})" for own in branches if relation in own)
        if derived:
            selects["tasks"] = family_sql.tasks_sql(task, f"({selects['answers']})")
            selects = {
                "invalid": family_sql.no_invalid_sql(task),
                **family_sql.refusals(task, self.manifest.name),
            } | selects
        for relation, select in family_sql.with_choice_texts(self.manifest.rules, selects).items():
            if relation == "starts":
                yield from self._macros(f"({select})", [*task.game.named("parameter"), *task.start.names])
            yield self._view(relation, self._starts(task, task.start, select) if relation == "starts" else select)

    def _branch_selects(self, first: Task, stored: StoredBranch, derived: bool) -> dict[str, str]:
        """The relations that depend on the rules, for one branch of a family whose `first` branch is compiled."""
        task = first if stored.branch.spec == first.spec else compile_task(stored.branch.spec, family=True)
        read = {relation: read_files(self.folder, files) for relation, files in _by_relation(stored.files).items()}
        games, selects = read.get("games"), {}
        if "positions" in read and (games or not stored.shared):
            rows = self.positions(family_sql.tabled(task, stored.shared), stored.files_of("positions"))
            if games and stored.shared:
                rows = family_sql.shared_positions_sql(task, f"({rows})", games=games, shared=stored.shared)
            selects["positions"] = rows
        if not (derived and games):
            return selects
        if "positions" in selects:
            selects["moves"] = self._moves(task, f"({selects['positions']})")
        flagged, listed = read.get("positions") or read.get(family_sql.START_ROWS), read.get(family_sql.LISTED_STARTS)
        if starts := family_sql.stored_starts_sql(task, shared=stored.shared, games=games, rows=flagged, listed=listed):
            selects["starts"] = starts
        return selects

    def _macros(self, asked: str, names: list[str]) -> Iterator[str]:
        if not self.with_macros:
            return
        shown = ", ".join(columns(names)) or "outcome"
        refusal = literal(Message("sql.too_narrow", name=self.manifest.name))
        for name, (outcome, least, most) in _MACROS.items():
            if not self._is_normal_play():
                most += " + 1"
            yield (
                f"CREATE OR REPLACE MACRO {self.schema}.{name}(hb_depth) AS TABLE SELECT {shown} FROM {asked}"
                f" WHERE {has_value(outcome, least, most)} IS NOT FALSE"
                f" AND CASE WHEN {has_value(outcome, least, most)} IS NULL THEN error({refusal})"
                f" ELSE {has_value(outcome, least, most)} END AND {self.on_reading_starts} ORDER BY ALL"
            )

    def _is_normal_play(self) -> bool:
        """`task` is one branch of a family, and another may have another winner."""
        rules = self.manifest.rules
        return bool(self.task and self.task.game.is_normal_play and rules and not choices_of(rules))

    def _view(self, relation: str, select: str) -> str:
        return f"CREATE OR REPLACE VIEW {self.schema}.{quote(relation)} AS {select}"

    def _moves(self, task: Task, positions: str | None = None) -> str:
        rules = self.rules(task, positions)
        kept = [*columns(task.game.names), "outcome", "plies", "min_plies", "depth"]
        if self.manifest.grundy:
            kept.append("grundy")
        query = Query(rules, inline=self._is_family)
        after = query.after_move(rules.positions, kept)
        reached = [rules.shown_result(name) for name in task.game.named("heap", "number", "memory")]
        values = ["to_outcome", "to_plies", f"{depth_sql('to_')} AS to_depth"]
        return query.text(f"SELECT {', '.join([*kept, 'move', *reached, *values])} FROM {after.name}")

    def _start(self, task: Task) -> Start | None:
        """The starts, as far as they were searched."""
        if task.start is None:
            return None
        searched = self.manifest.starts
        return task.start.within({u.key: searched[u.name] for u in task.start.unknowns}) if searched else task.start

    def _starts(self, task: Task, start: Start, asked: str, depth: str | None = None) -> str:
        names = columns([*task.game.named("parameter"), *start.names])
        selected = ", ".join([*names, "outcome", "plies", f"{depth or depth_sql()} AS depth", "unlucky"])
        return f"SELECT {selected} FROM ({asked}) WHERE {self.on_reading_starts}"
