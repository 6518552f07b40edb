"""A task file with as much of a refused statement as was understood."""

from contextlib import suppress

from msgspec.structs import replace

from heapbase.language.reading.assembling import placed_facts
from heapbase.language.reading.conditions import GameFields
from heapbase.language.reading.endings import build_ending
from heapbase.language.reading.errors import UnclearError
from heapbase.language.reading.findings import Findings
from heapbase.language.reading.game import ReadGame, find_fields
from heapbase.language.reading.moves import build_moves
from heapbase.language.reading.scanning import ScannedTask
from heapbase.language.reading.starts import build_starts
from heapbase.language.task_file import to_toml
from heapbase_builder.messages import Message
from heapbase_builder.rules.model import GameRules, NoMove, TaskModel
from heapbase_builder.rules.spec import TaskSpec
from heapbase_builder.rules.written import spec_of


def draft(scanned: ScannedTask, spec: TaskSpec | None, faults: list[str]) -> str:
    """`spec` is the task without the unread words, if it could be put together."""
    notes = "".join(f"# {line}\n" for note in (Message("reading.draft"), *faults) for line in note.splitlines())
    return f"{notes}\n{to_toml(spec or _pieces(scanned))}"


def _pieces(scanned: ScannedTask) -> TaskSpec:
    facts = placed_facts(scanned.rules)
    fields, start = GameFields(("s",)), None
    with suppress(UnclearError):
        fields = find_fields(facts, facts)
    rules = GameRules(heaps=fields.names, moves=(), no_move=NoMove.ENDS)
    with suppress(UnclearError):
        moves = build_moves(facts, fields, Findings())
        rules = replace(rules, moves=moves.rules, when=moves.when)
    with suppress(UnclearError):
        ending = build_ending(facts, fields, Findings())
        rules = replace(rules, end=ending.end, winner=ending.winner, no_move=ending.no_move)
    with suppress(UnclearError):
        start = build_starts(facts, [], ReadGame(rules, fields)).start
    return spec_of(TaskModel(rules=rules, start=start))
