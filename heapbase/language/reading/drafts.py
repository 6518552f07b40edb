"""A task file with as much of a refused statement as was understood."""

from contextlib import suppress

from heapbase.language.reading.conditions import Fields
from heapbase.language.reading.errors import Span, UnclearError
from heapbase.language.reading.findings import Findings
from heapbase.language.reading.game import Rules, build_ending, find_fields
from heapbase.language.reading.moves import Moves, build_moves, tidy
from heapbase.language.reading.scanning import Scan, said_in
from heapbase.language.reading.starts import build_starts
from heapbase.language.task_file import to_toml
from heapbase_builder.rules.spec import GameSpec, StartSpec, TaskSpec

_LONGEST_QUOTE = 200


def quoted(text: str, span: Span) -> str:
    start, end = span
    words = "".join(filter(str.isprintable, " ".join(text[start : min(end, start + 2 * _LONGEST_QUOTE)].split())))
    return f"«{words[:_LONGEST_QUOTE]}...»" if len(words) > _LONGEST_QUOTE else f"«{words}»"


def draft(scanned: Scan, spec: TaskSpec | None, faults: list[str]) -> str:
    """`spec` is the task without the unread words, if it could be put together."""
    notes = ["A draft: what is quoted here is NOT in it. Complete it by hand, then solve it.", *faults]
    return (
        "".join(f"# {line}\n" for note in notes for line in note.splitlines())
        + "\n"
        + to_toml(spec or _pieces(scanned))
    )


def _pieces(scanned: Scan) -> TaskSpec:
    said = said_in(scanned.rules)
    fields, moves = Fields(("s",)), Moves((), (), None, ())
    end, winner = None, "last"
    start: StartSpec = {}
    with suppress(UnclearError):
        fields = find_fields(said, said)
    with suppress(UnclearError):
        moves = build_moves(said, fields, "down")
    with suppress(UnclearError):
        end, winner, _ = build_ending(said, fields, Findings())
    game = GameSpec(heaps=fields.names, moves=tuple(map(tidy, moves.specs)), when=moves.when, end=end, winner=winner)
    with suppress(UnclearError):
        start = build_starts(said, [], Rules(game, fields, moves, 1)).spec
    return TaskSpec(game=game, start=start)
