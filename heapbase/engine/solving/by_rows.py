"""Answering from a table with a row for each position: the cheapest that decides the questions, or else the widest."""

from pathlib import Path

from msgspec.structs import replace

from heapbase.engine.solving.answers import Reply
from heapbase.engine.solving.naming import BUILT_FROM, is_built, with_questions
from heapbase.engine.solving.request import Answered, Request, Searches
from heapbase.engine.solving.tables import TablePlan
from heapbase_builder.rules.search import BEYOND_ANY_TABLE, greatest_number
from heapbase_builder.store.manifest import Manifest
from heapbase_queries.resources import resources_for


def answer_by_rows(request: Request, searches: Searches) -> Answered:
    """The task's answers, from a table of the positions that these searches need."""
    starts = list(dict.fromkeys(part.start.within(search.ranges) for part, search in searches.items()))
    is_open = any(search.unsearched for search in searches.values())
    is_hopeless = is_open and greatest_number(request.task.game, {}) > BEYOND_ANY_TABLE
    plan = TablePlan(request.task, starts, request.session, request.progress, gives_up_early=is_hopeless)
    wanted = request.manifest(searches)

    def replies_of(manifest: Manifest, folder: Path) -> list[Reply]:
        rules = request.open(manifest, folder)
        with resources_for(request.session, rules, list(searches), plan.start_count, manifest.rows):
            return request.replies(rules, searches, manifest.rows)

    if stored := _stored_table(request, plan, wanted):
        manifest, folder = _retitled(request, stored, wanted), request.store.folder(stored)
        replies = replies_of(manifest, folder)
        if not any(reply.needs_wider_table for reply in replies):
            if stored is request.own and manifest == stored and stored.files_of("answers"):
                return Answered(stored, None, replies)
            draft = request.new_draft()
            draft.adopt(folder, stored.files_of("positions"))
            return Answered(manifest, draft, replies)
    wanted = request.in_place_of_own(wanted)
    draft = request.new_draft()
    for manifest in plan.fill(draft, wanted):
        replies = replies_of(manifest, draft.folder)
        if not any(reply.needs_wider_table for reply in replies):
            break
    return Answered(manifest, draft, replies)


def _stored_table(request: Request, plan: TablePlan, wanted: Manifest) -> Manifest | None:
    """A stored table that is worth asking: the one of this name, or else any that holds all of play."""
    own = request.own
    if own and not own.files_of("runs"):
        may_serve = is_built(own) or own.rules == wanted.rules or plan.is_served_by(own) or plan.narrows(own)
        if may_serve and request.is_sound(own):
            return own
    if request.afresh or (own and is_built(own)):
        return None
    return plan.reusable(request.store)


def _retitled(request: Request, stored: Manifest, wanted: Manifest) -> Manifest:
    """The manifest of a stored table's positions with the task's starts and questions."""
    manifest = replace(stored, name=wanted.name, starts=wanted.starts)
    if stored is request.own and is_built(stored):
        kept = {key: value for key, value in stored.details.items() if key == BUILT_FROM}
        return replace(manifest, rules=with_questions(stored, request.task), details=wanted.details | kept)
    return replace(manifest, kind="task", rules=wanted.rules, rules_key=wanted.rules_key, details=wanted.details)
