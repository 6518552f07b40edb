"""Checking in SQL that every stored row follows from its successors. No part of the builder's kernels is used."""

from collections.abc import Sequence

from heapbase_builder.progress import Progress
from heapbase_builder.rules.game import Game
from heapbase_builder.rules.intervals import Box
from heapbase_builder.rules.reach import image, trim
from heapbase_builder.rules.task import Task
from heapbase_builder.store.manifest import DataFile
from heapbase_queries.conditions import Query
from heapbase_queries.relations import Relations
from heapbase_queries.session import Session
from heapbase_queries.translate import Translator, columns, quote

_TALLY = """count(*) FILTER (to_outcome = 'loss') AS hb_losses,
  count(*) FILTER (to_outcome = 'unknown') AS hb_unknowns,
  count(*) FILTER (to_outcome = 'draw') AS hb_draws,
  count(*) = count(to_plies) AS hb_all_exact,
  min(to_plies) FILTER (to_outcome = 'loss') + 1 AS hb_sure_win,
  min(to_min_plies) FILTER (to_outcome IN ('loss', 'unknown')) + 1 AS hb_soonest,
  max(to_min_plies) + 1 AS hb_latest"""


def first_fault(session: Session, relations: Relations, task: Task, progress: Progress) -> str | None:
    """What is wrong with the first bad position, or None if the table is right. One file is checked at a time."""
    files = relations.manifest.files_of("positions")
    for done, file in enumerate(files):
        progress("checking rows", done, len(files))
        if fault := wrong_row(session, relations, task, file, _neighbours(task.game, file, files)):
            return fault
    return None if relations.manifest.reachable_only else _missing_row(session, relations, task)


def _neighbours(game: Game, file: DataFile, files: Sequence[DataFile]) -> list[DataFile]:
    """The files that can hold this one's positions or their successors."""
    own: Box = dict(file.ranges)
    boxes = [own, *(reached for move in game.moves if (reached := image(game, move, own)))]
    return [
        other
        for other in files
        if any(
            all(low <= box[name][1] and box[name][0] <= high for name, (low, high) in other.ranges.items())
            for box in boxes
        )
    ]


def wrong_row(session: Session, relations: Relations, task: Task, file: DataFile, near: list[DataFile]) -> str | None:
    game, grundy = task.game, relations.manifest.grundy
    query = Query(relations.rules(task, f"({relations.positions(task, near)})"))
    sql, keys = Translator(query.rules.domain), ", ".join(columns(game.names))
    rows = f"({relations.positions(task, [file])})"
    after = query.after_move(rows, columns(game.names))
    source, mex = after.name, ""
    if grundy:
        same = " AND ".join(f"hb_next.{quote(name)} = {after.name}.{quote('to_' + name)}" for name in game.names)
        joined = f"{source} LEFT JOIN {query.rules.positions} AS hb_next ON {same}"
        source = f"(SELECT {source}.*, coalesce(hb_next.grundy, 0) AS hb_nimber FROM {joined})"
        mex = ", list(DISTINCT hb_nimber) AS hb_nimbers"
    tally = query.step("tally", f"SELECT {keys}, {_TALLY}{mex} FROM {source} GROUP BY ALL")
    stuck = f"CASE WHEN {sql.condition(game.stuck_loses)} THEN 'loss' ELSE 'win' END"
    outcomes = query.step(
        "outcomes",
        f"""SELECT *, CASE WHEN hb_losses IS NULL THEN {stuck} WHEN hb_losses > 0 THEN 'win'
    WHEN hb_unknowns > 0 THEN 'unknown' WHEN hb_draws > 0 THEN 'draw' ELSE 'loss' END AS hb_outcome
FROM {rows} AS hb_rows LEFT JOIN {tally} USING ({keys})""",
    )
    expected = query.step(
        "expected",
        f"""SELECT *, CASE WHEN hb_losses IS NULL THEN (hb_outcome = 'win' AND {game.losing_move_counts})::BIGINT
    WHEN hb_outcome = 'loss' THEN hb_latest ELSE hb_soonest END AS hb_min_plies,
  CASE WHEN hb_losses IS NULL OR (hb_outcome = 'loss' AND hb_all_exact) OR hb_sure_win = hb_soonest
    THEN hb_min_plies END AS hb_plies
FROM {outcomes}""",
    )
    outside = [f"{quote(name)} NOT BETWEEN {low} AND {high}" for name, (low, high) in file.ranges.items()]
    misplaced = " OR ".join([sql.condition(game.end), *outside])
    stored, derived = ["outcome", "plies", "min_plies"], ["hb_outcome", "hb_plies", "hb_min_plies"]
    if grundy:
        stored.append("grundy")
        derived.append("coalesce(list_filter(range(len(hb_nimbers) + 1), lambda n: n NOT IN hb_nimbers)[1], 0)")
    differs = " OR ".join(f"{left} IS DISTINCT FROM {right}" for left, right in zip(stored, derived, strict=True))
    select = f"SELECT {keys}, {misplaced}, {', '.join(stored + derived)} FROM {expected} WHERE {misplaced} OR {differs}"
    for row in session.rows(query.text(f"{select} ORDER BY ALL LIMIT 1"), f"table '{relations.manifest.name}'"):
        position, (is_misplaced, *values) = row[: len(game.names)], row[len(game.names) :]
        if is_misplaced:
            return f"position {game.show(position)} is finished or out of range, and should have no row"
        has, needs = (
            ", ".join(f"{name} {'NULL' if value is None else value}" for name, value in zip(stored, half, strict=False))
            for half in (values, values[len(stored) :])
        )
        return f"position {game.show(position)} is stored as {has}, but its moves give {needs}"
    return None


def _missing_row(session: Session, relations: Relations, task: Task) -> str | None:
    """Counts and sums of hashes show whether a row is missing or doubled; only then is it looked for."""
    game, place = task.game, f"table '{relations.manifest.name}'"
    box, keys = trim(game, dict(relations.manifest.ranges)), ", ".join(columns(game.names))
    series = [
        f"generate_series({low}, {high}) AS hb_{n}({quote(name)})" for n, (name, (low, high)) in enumerate(box.items())
    ]
    wanted = f"SELECT {keys} FROM {', '.join(series)} WHERE NOT {Translator(box).condition(game.end)}"
    stored = f"SELECT {keys} FROM {relations.schema}.positions"
    digests = [session.rows(f"SELECT count(*), sum(hash({keys})) FROM ({rows})", place) for rows in (wanted, stored)]
    if digests[0] == digests[1]:
        return None
    for fault, first, second in (("has no row", wanted, stored), ("has a row too many", stored, wanted)):
        for position in session.rows(f"FROM (({first}) EXCEPT ALL ({second})) ORDER BY ALL LIMIT 1", place):
            return f"position {game.show(position)} {fault}"
    return None
