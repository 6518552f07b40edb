"""Tables whose starts stop short of their range, as with S = "57..": no result over them is silently partial."""

from msgspec.structs import replace

from heapbase.engine.scratch import scratch_store
from heapbase.results import Notice, Source, ranges_text
from heapbase_builder.errors import InputError, LimitError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.rules.search import MOST_PROVED_STARTS
from heapbase_builder.rules.spec import QuestionSpec, TaskSpec
from heapbase_builder.runs.classes import MOST_PLIES
from heapbase_builder.runs.listing import Runs
from heapbase_builder.store.manifest import Manifest
from heapbase_queries.relations import Relations, read_files
from heapbase_queries.session import Session, translated
from heapbase_queries.steps import range_columns
from heapbase_queries.translate import columns, quote

_MOST_MEMBERS = 20_000


def shortfall(session: Session, relations: Relations) -> Notice | None:
    """The warning that says how far the starts go, unless they are all there. The table's files must be checked."""
    manifest, start = relations.manifest, relations.task.start if relations.task else None
    if start is None:
        return None
    if manifest.kind == "family":
        open_ended = [unknown for unknown in start.unknowns if unknown.low is None or unknown.high is None]
        games, searched = read_files(relations.folder, manifest.files_of("games")), {}
        for unknown in open_ended:
            low, high = range_columns(unknown)
            (searched[unknown.name],) = session.rows(f"SELECT min({low}), max({high}) FROM {games}", manifest.name)
        message = Message("sql.family_stops_short", name=manifest.name, searched=ranges_text(searched))
    else:
        whole = start.ranges()
        searched = {
            unknown.name: manifest.starts[unknown.name]
            for unknown in start.unknowns
            if manifest.starts.get(unknown.name, whole[unknown.key]) != whole[unknown.key]
        }
        message = Message("sql.stops_short", name=manifest.name, searched=ranges_text(searched))
    return Notice("partial_starts", message) if searched else None


def may_solve_further(manifest: Manifest) -> bool:
    """Whether `all_starts` is quick enough for a macro. It sweeps a family anew."""
    return manifest.rows_of("games") <= _MOST_MEMBERS


def all_starts(manifest: Manifest, macro: str, depth: int, progress: Progress) -> tuple[list[list[int]], Notice | None]:
    """What a macro gives over the whole range, and a warning if it is not proved that no further start fits.

    The macro's condition is solved as a question, in a table as wide as that takes. The stored one stays as it is.
    """
    from heapbase.engine.solving.solver import solve_source

    assert manifest.rules is not None
    if depth < 0:
        return [], None
    if manifest.files_of("runs") and 2 * depth > MOST_PLIES:  # rows would be tried, and it has too many starts for them
        raise LimitError(Message("sql.deeper_than_runs", name=manifest.name, limit=MOST_PLIES // 2))
    call = f"{macro}({depth})"
    if manifest.kind == "family":
        return _all_starts_of_family(manifest, call, progress)
    too_many = LimitError(Message("sql.too_many_starts", name=manifest.name, call=call, limit=MOST_PROVED_STARTS))
    with scratch_store() as scratch, Session() as session:
        solution = solve_source(Source(_asking(manifest.rules, call)), scratch, progress, name=manifest.name)
        if isinstance(answer := solution.answers["starts"], Runs) and len(answer) > MOST_PROVED_STARTS:
            raise too_many
        wider = scratch.manifest(manifest.name)
        session.attach(scratch, wider)
        with translated(InputError, "SQL"):
            found = session.execute(f"FROM {quote(wider.name)}.{call}").fetchmany(MOST_PROVED_STARTS + 1)
    if len(found) > MOST_PROVED_STARTS:
        raise too_many
    rows = [list(row) for row in found]
    if solution.status["starts"] == "exact":
        return rows, None
    message = Message("sql.macro_unproved", name=manifest.name, call=call, searched=ranges_text(wider.starts))
    return rows, Notice("open_range", message)


def _all_starts_of_family(manifest: Manifest, call: str, progress: Progress) -> tuple[list[list[int]], Notice | None]:
    """Each row has the parameters, a choice by its number, and then the unknowns."""
    from heapbase.engine.families.storing import stored_sweep

    assert manifest.rules is not None
    with scratch_store() as scratch, Session() as session:
        asking = _asking(manifest.rules, call)
        wider, _ = stored_sweep(scratch, asking, name=manifest.name, answers_only=True, progress=progress)
        relations = Relations(wider, scratch.folder(wider))
        answers = read_files(relations.folder, wider.files_of("answers"))
        assert relations.task is not None and relations.task.start is not None
        parameters, width = ", ".join(columns(relations.task.game.named("parameter"))), len(relations.task.start.names)
        members = session.rows(f"SELECT [{parameters}], answer, status FROM {answers}", manifest.name)
    if sum(len(answer) for _, answer, _ in members) > width * MOST_PROVED_STARTS:
        raise LimitError(Message("sql.too_many_starts", name=manifest.name, call=call, limit=MOST_PROVED_STARTS))
    rows = [
        [*member, *answer[first : first + width]]
        for member, answer, _ in members
        for first in range(0, len(answer), width)
    ]
    unproved = manifest.rows_of("games") - sum(1 for _, _, status in members if status == "exact")
    if unproved > 0:
        message = Message("sql.family_macro_unproved", name=manifest.name, call=call, count=unproved)
        return rows, Notice("open_range", message)
    return rows, None


def _asking(spec: TaskSpec, condition: str) -> TaskSpec:
    """The task with one question, about the starts of its `starts` relation."""
    parts = [part for own in spec.question_parts.values() for part in own]
    own_start = parts[0].start if parts and all(part.start for part in parts) else {}
    return replace(spec, questions={"starts": QuestionSpec(where=condition, start=own_start)})
