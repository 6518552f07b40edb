"""A task from the flags --moves, --end, --winner, --start and --range."""

import builtins
import re
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from heapbase_builder.errors import InputError, did_you_mean
from heapbase_builder.messages import Message
from heapbase_builder.rules.choices import choices_of
from heapbase_builder.rules.parser import tidy
from heapbase_builder.rules.spec import GameSpec, QuestionSpec, StartSpec, TaskSpec, convert_spec

# "S=1..69", several of those, or {"S": "1..69"}, {"S": (1, 69)}, {"S": range(1, 70)}.
RangesArgument = str | Sequence[str] | Mapping[str, str | int | tuple[int | None, int | None] | builtins.range] | None
MovesArgument = str | Sequence[str] | None
StartArgument = str | int | Sequence[str | int] | None


def parse_ranges(given: RangesArgument) -> dict[str, str]:
    if isinstance(given, Mapping):
        return {name: _range_text(name, value) for name, value in given.items()}
    ranges: dict[str, str] = {}
    for text in [given] if isinstance(given, str) else given or ():
        if between := re.fullmatch(r"(.+?) ?<= ?(\w+) ?<= ?(.+)", tidy(str(text))):
            text = f"{between[2]}={between[1]}..{between[3]}"
        name, equals, ends = (piece.strip() for piece in str(text).partition("="))
        if not (name.isidentifier() and equals):
            raise InputError(Message("flags.unnamed_range", text=text))
        if name.lower() in map(str.lower, ranges):
            raise InputError(Message("flags.repeated_range", name=name))
        ranges[name] = ends
    return ranges


def _range_text(name: str, value: object) -> str:
    match value:
        case range(start=low, stop=stop, step=1):
            return f"{low}..{stop - 1}"
        case (low, high):
            return "..".join("" if end is None else str(end) for end in (low, high))
        case str() | int():
            return str(value)
    raise InputError(Message("flags.bad_range", name=name))


def _split(text: str, separators: str) -> list[str]:
    """The pieces between separators that are not in brackets."""
    pieces, depth = [""], 0
    for sign in text:
        depth += {"(": 1, ")": -1}.get(sign, 0)
        if depth <= 0 and re.match(separators, sign):
            pieces.append("")
        else:
            pieces[-1] += sign
    return [piece for piece in pieces if piece.strip()]


def game_from_flags(moves: MovesArgument, end: str | None, winner: str | None, heaps: int) -> GameSpec:
    if not moves:
        raise InputError(Message("flags.no_moves"))
    if isinstance(moves, str):
        moves = _split(re.sub(r"(?<=[-+*/:])\s+", "", moves), r"[\s,;]")
    if heaps > 3:
        raise InputError(Message("flags.too_many_heaps"))
    names = list("abc"[:heaps] if heaps > 1 else "s")
    return convert_spec({"game": {"heaps": names, "moves": moves, "end": end, "winner": winner or "last"}}).game


def heaps_named(*texts: object) -> int:
    """How many heaps the names a, b and c in these texts imply."""
    found = re.findall(r"\b[abc]\b", " ".join(map(str, texts)).lower())
    return max(2, "abc".index(max(found)) + 1) if found else 1


def task_from_flags(
    moves: MovesArgument, end: str | None, winner: str | None, start: StartArgument, ranges: dict[str, str]
) -> TaskSpec:
    if start is not None:
        start = ", ".join(map(str, start)) if isinstance(start, list | tuple) else str(start).replace(";", ",")
    if not ranges:
        if start is None or re.search("[A-Za-z]", start):
            raise InputError(Message("flags.no_range"))
        game = game_from_flags(moves, end, winner, len(_split(start.strip("() "), ",")))
        return TaskSpec(game=game, start={"position": start}, questions={"winner": QuestionSpec(answer="winner")})
    starts: StartSpec = dict(ranges)
    if start is None:
        heaps = heaps_named(end or "")
        if heaps > len(ranges):
            raise InputError(Message("flags.no_start", heaps=heaps, example="7," * (heaps - 1) + "S"))
    else:
        heaps, starts["position"] = len(_split(re.sub(r"^\s*\((.*,.*)\)\s*$", r"\1", start), ",")), start
    return TaskSpec(game=game_from_flags(moves, end, winner, heaps), start=starts)


def with_ranges(spec: TaskSpec, ranges: dict[str, str]) -> TaskSpec:
    """The task with other ranges for some of its unknowns and parameters. Moves or options are listed: +2,*3."""
    given = {name.lower(): text for name, text in ranges.items()}
    known = [name for name in (*spec.parameters, *spec.start) if name not in ("constraint", "position", "filter")]
    for name in ranges:
        if name.lower() not in map(str.lower, known):
            raise InputError(Message("flags.unknown_range", name=name, hint=did_you_mean(name, known)))
    parameters, choices = dict(spec.parameters), choices_of(spec)
    for name in parameters:
        if (text := given.get(name.lower())) is not None:
            parameters[name] = tuple(_split(text, ",")) if name.lower() in choices else text
    return replace(
        spec, parameters=parameters, start={name: given.get(name.lower(), old) for name, old in spec.start.items()}
    )
