"""Checking in SQL that every stored row follows from its successors. No part of the builder's kernels is used.

A large table is screened on arrays first, and SQL then judges only the rows that the screen does not pass.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.rules.game import Game
from heapbase_builder.rules.intervals import Box, cells
from heapbase_builder.rules.reach import image, merge, trim
from heapbase_builder.rules.task import Task
from heapbase_builder.solvers.pages import reuse_freed_memory
from heapbase_builder.store.manifest import DataFile
from heapbase_builder.store.positions import THREADS
from heapbase_queries.conditions import Query
from heapbase_queries.relations import Relations
from heapbase_queries.screening.formulas import halves
from heapbase_queries.screening.screen import Screen, overlap
from heapbase_queries.session import Session
from heapbase_queries.translate import Translator, columns, quote

_SCREENED_FROM_ROWS = 100_000
_COMPARED_AT_ONCE = 1 << 22
_TALLY = """count(*) FILTER (to_outcome = 'loss') AS hb_losses,
  count(*) FILTER (to_outcome = 'unknown') AS hb_unknowns,
  count(*) FILTER (to_outcome = 'draw') AS hb_draws,
  count(*) = count(to_plies) AS hb_all_exact,
  min(to_plies) FILTER (to_outcome = 'loss') + 1 AS hb_sure_win,
  min(to_min_plies) FILTER (to_outcome IN ('loss', 'unknown')) + 1 AS hb_soonest,
  max(to_min_plies) + 1 AS hb_latest"""


def first_fault(session: Session, relations: Relations, task: Task, progress: Progress) -> Message | None:
    """What is wrong with the first bad position, or None if the table is right. One file is checked at a time."""
    manifest, files = relations.manifest, relations.manifest.files_of("positions")
    if any(list(ranges) != task.game.names for ranges in (manifest.ranges, *(file.ranges for file in files))):
        return Message("verifying.other_fields")
    reuse_freed_memory()
    with ThreadPoolExecutor(THREADS) as threads:
        screen = (
            Screen(task.game, manifest, relations.folder, threads) if manifest.rows >= _SCREENED_FROM_ROWS else None
        )
        for done, file in enumerate(files):
            progress(Message("verifying.checking_rows"), done, len(files))
            near = _neighbours(task.game, file, files)
            suspects = screen.suspects(file, near) if screen else task.game.domain
            if suspects and (fault := wrong_row(session, relations, task, file, near, suspects)):
                return fault
    if manifest.reachable_only or (screen and screen.is_complete()):
        return None
    return _missing_row(session, relations, task)


def _neighbours(game: Game, file: DataFile, files: Sequence[DataFile]) -> list[DataFile]:
    """The files that can hold this one's positions or their successors."""
    own: Box = dict(file.ranges)
    boxes = [own, *(reached for move in game.moves if (reached := image(game, move, own)))]
    around = merge(boxes)
    return [
        other for other in files if overlap(other.ranges, around) and any(overlap(other.ranges, box) for box in boxes)
    ]


def _within(box: Box) -> str:
    ends = [(name, sign, end) for name, (low, high) in box.items() for sign, end in ((">=", low), ("<=", high))]
    return " AND ".join([f"{quote(name)} {sign} {end}" for name, sign, end in ends if isinstance(end, int)] or ["true"])


def wrong_row(
    session: Session, relations: Relations, task: Task, file: DataFile, near: list[DataFile], among: Box | None = None
) -> Message | None:
    """What is wrong with the file's first bad row, of all or of those in a box. `near` has their successors."""
    game, grundy = task.game, relations.manifest.grundy
    query = Query(relations.rules(task, f"({relations.positions(task, near)})"))
    sql, keys = Translator(query.rules.domain), ", ".join(columns(game.names))
    chosen = {name: ends for name, ends in (among or {}).items() if ends != game.domain[name]}
    rows = f"(FROM ({relations.positions(task, [file])}) WHERE {_within(chosen)})"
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
    misplaced = f"{sql.condition(game.end)} OR NOT ({_within(dict(file.ranges))})"
    stored, derived = ["outcome", "plies", "min_plies"], ["hb_outcome", "hb_plies", "hb_min_plies"]
    if grundy:
        stored.append("grundy")
        derived.append("coalesce(list_filter(range(len(hb_nimbers) + 1), lambda n: n NOT IN hb_nimbers)[1], 0)")
    differs = " OR ".join(f"{left} IS DISTINCT FROM {right}" for left, right in zip(stored, derived, strict=True))
    select = f"SELECT {keys}, {misplaced}, {', '.join(stored + derived)} FROM {expected} WHERE {misplaced} OR {differs}"
    for row in session.rows(query.text(f"{select} ORDER BY ALL LIMIT 1"), _place(relations)):
        position, (is_misplaced, *values) = row[: len(game.names)], row[len(game.names) :]
        if is_misplaced:
            return Message("verifying.misplaced", position=game.show(position))
        has, needs = (
            ", ".join(f"{name} {'NULL' if value is None else value}" for name, value in zip(stored, half, strict=False))
            for half in (values, values[len(stored) :])
        )
        return Message("verifying.wrong_value", position=game.show(position), has=has, needs=needs)
    return None


def _place(relations: Relations) -> Message:
    return Message("verifying.table", name=relations.manifest.name)


def _missing_row(session: Session, relations: Relations, task: Task) -> Message | None:
    """Counts and sums of hashes show whether a row is missing or doubled, and in which half; then it is looked for."""
    game, keys = task.game, ", ".join(columns(task.game.names))
    box, stored = trim(game, dict(relations.manifest.ranges)), f"SELECT {keys} FROM {relations.schema}.positions"

    def wanted(part: Box) -> str:
        series = [
            f"generate_series({low}, {high}) AS hb_{n}({quote(name)})"
            for n, (name, (low, high)) in enumerate(part.items())
        ]
        return f"SELECT {keys} FROM {', '.join(series)} WHERE NOT {Translator(part).condition(game.end)}"

    def differ(*selects: str) -> bool:
        digests = (f"SELECT count(*), sum(hash({keys})) FROM ({rows})" for rows in selects)
        return len({tuple(session.rows(digest, _place(relations))) for digest in digests}) > 1

    if not differ(wanted(box), stored):
        return None
    while cells(box) > _COMPARED_AT_ONCE:
        name = next(name for name, (low, high) in box.items() if low < high)
        lower, upper = halves(box, name)
        in_lower = f"{quote(name)} <= {lower[name][1]}"
        if differ(wanted(lower), f"FROM ({stored}) WHERE {in_lower}"):
            box, stored = lower, f"FROM ({stored}) WHERE {in_lower}"
        else:
            box, stored = upper, f"FROM ({stored}) WHERE NOT ({in_lower})"
    for code, first, second in (
        ("verifying.no_row", wanted(box), stored),
        ("verifying.extra_row", stored, wanted(box)),
    ):
        for position in session.rows(f"FROM (({first}) EXCEPT ALL ({second})) ORDER BY ALL LIMIT 1", _place(relations)):
            return Message(code, position=game.show(position))
    return None
