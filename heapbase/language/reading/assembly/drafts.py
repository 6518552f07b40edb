"""As much of a refused statement as was understood."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from msgspec.structs import replace

from heapbase.language.reading.assembly.endings import build_ending
from heapbase.language.reading.assembly.game import ReadGame, find_fields
from heapbase.language.reading.assembly.moves import GameMoves, build_moves
from heapbase.language.reading.assembly.starts import build_starts
from heapbase.language.reading.assembly.task import Assembly, rule_facts, with_questions
from heapbase.language.reading.errors import UnclearError
from heapbase.language.reading.facts.conditions import GameFields
from heapbase.language.reading.facts.findings import Findings
from heapbase.language.reading.scanning.sorting import ScannedTask
from heapbase.language.task_file import to_toml, with_comments
from heapbase.results import TaskPart
from heapbase_builder.messages import Message
from heapbase_builder.rules.model import GameRules, NoMove, TaskModel
from heapbase_builder.rules.written import spec_of


def draft(model: TaskModel, faults: list[str]) -> str:
    """A task file to be completed by hand."""
    return with_comments([Message("reading.draft"), *faults], to_toml(spec_of(model)))


def assemble_pieces(scanned: ScannedTask) -> Assembly:
    """Each part of the task that can be made by itself. Those that cannot are among the findings."""
    facts, findings = rule_facts(scanned, {})
    fields, moves, start = GameFields(("s",)), GameMoves((), ()), None
    with suppress(UnclearError):
        fields = find_fields(facts, facts)
    with _noting_faults(findings, TaskPart.MOVES):
        moves = build_moves(facts, fields, findings)
    rules = GameRules(
        heaps=fields.names, moves=moves.rules, when=moves.when, no_repeat=moves.no_repeat, no_move=NoMove.ENDS
    )
    with _noting_faults(findings, TaskPart.END):
        ending = build_ending(facts, fields, findings)
        rules = replace(rules, end=ending.end, winner=ending.winner, no_move=ending.no_move)
        rules = replace(rules, losing_move_counts=ending.losing_move_counts)
    game = ReadGame(rules, fields, moves.stated)
    with _noting_faults(findings, TaskPart.START):
        start = build_starts(facts, [], game).start
    return with_questions(scanned, facts, game, start, findings)


@contextmanager
def _noting_faults(findings: Findings, part: TaskPart) -> Iterator[None]:
    try:
        yield
    except UnclearError as error:
        findings.doubt("unread_rule", error.reason, *error.spans, part=part)
