"""The position that `--at` names, and which of a task's starts it is."""

import re
from collections.abc import Sequence

from heapbase.teaching.explaining.reasons import Trial
from heapbase_builder import limits
from heapbase_builder.errors import InputError, did_you_mean
from heapbase_builder.messages import Message
from heapbase_builder.rules.expressions import Const, Name, evaluate, names
from heapbase_builder.rules.game import Game, Position
from heapbase_builder.rules.intervals import Box
from heapbase_builder.rules.task import Part, Task
from heapbase_queries.strategies import Tablebase


def parse_position(text: str, task: Task) -> Position:
    """The position that a user typed: 7,31 gives the heaps, S=31 the unknowns, and a=7,b=31,last_move=2 fields."""
    game = task.game
    fields, unknowns = _given_values(text, task)
    defaults = task.start.position if task.start else [field.initial or Name(field.name) for field in game.fields]
    position = []
    for name, default in zip(game.names, defaults, strict=True):
        if name in fields:
            position.append(fields[name])
            continue
        if not names(default) <= unknowns.keys():
            raise InputError(Message("explain.field_missing", text=text, name=name, examples=_examples(task)))
        try:
            position.append(evaluate(default, unknowns))
        except ArithmeticError:
            raise InputError(Message("explain.start_has_no_value", name=name, text=text)) from None
    return _checked(game, tuple(position))


def _given_values(text: str, task: Task) -> tuple[dict[str, int], dict[str, int]]:
    """What the text gives: fields by their names, and unknowns by their keys."""
    bare, named = _numbers(text, task)
    heaps = task.game.named("heap", "number")
    keys = {unknown.name.lower(): unknown.key for unknown in task.start.unknowns} if task.start else {}
    if bare and len(bare) not in (len(heaps), len(keys)):
        raise InputError(Message("explain.number_count", text=text, count=len(bare), examples=_examples(task)))
    known_names = [*task.game.names, *keys]
    for name in named:
        if name not in known_names:
            raise InputError(Message("explain.no_such_field", name=name, hint=did_you_mean(name, known_names)))
    unknowns = {keys[name]: value for name, value in named.items() if name in keys}
    if bare and len(bare) == len(heaps):
        return dict(zip(heaps, bare, strict=True)) | named, unknowns
    if bare:
        unknowns = dict(zip(keys.values(), bare, strict=True))
    if len(unknowns) < len(keys):
        return named, unknowns
    # S=5 is the unknown, even where it shares the name of a heap that starts at 2*S.
    return {name: value for name, value in named.items() if name not in keys}, unknowns


def _numbers(text: str, task: Task) -> tuple[list[int], dict[str, int]]:
    """The numbers that stand alone, and those that follow a name."""
    tidied = re.sub(r"\s*=\s*", "=", text.replace("−", "-")).strip(" \t()[]")
    pieces = re.split(r"[\s,;]+", tidied)
    bare, named = [], {}
    for piece in pieces:
        found = re.fullmatch(r"(?:([A-Za-z]\w*)=)?([-+]?[0-9]{1,19})", piece)
        if not found:
            raise InputError(Message("explain.not_a_position", text=text, examples=_examples(task)))
        name, number = found.groups()
        if name:
            named[name.lower()] = int(number)
        else:
            bare.append(int(number))
    if len(bare) + len(named) < len(pieces):
        raise InputError(Message("explain.name_twice", text=text))
    return bare, named


def spelled(game: Game, position: Sequence[int | str]) -> str:
    """A text that `parse_position` reads back: the heaps, then other fields that are not as at a start."""
    heaps, fields = game.named("heap", "number"), dict(zip(game.names, position, strict=True))
    usual = {f.name: f.initial.value for f in game.fields if isinstance(f.initial, Const)}
    rest = [name for name in game.names if name not in heaps and fields[name] != usual.get(name)]
    return ", ".join([*(str(fields[name]) for name in heaps), *(f"{name}={fields[name]}" for name in rest)])


def _checked(game: Game, position: Position) -> Position:
    for (name, (low, high)), value in zip(game.domain.items(), position, strict=True):
        if not max(low, -limits.INT_MAX) <= value <= min(high, limits.INT_MAX):
            raise InputError(Message("explain.impossible_value", name=name, value=str(value)))
    return position


def _examples(task: Task) -> str:
    fields = ",".join(f"{name}=30" for name in task.game.named("heap", "number", "unknown"))
    unknowns = ",".join(f"{name}=30" for name in task.start.names) if task.start else ""
    if unknowns and unknowns.lower() != fields:
        return Message("explain.either", first=unknowns, second=fields)
    return fields


def trial_at(table: Tablebase, part: Part, searched: Box, position: Position) -> Trial | None:
    """The part's start that is this position, if there is one."""
    start, whole = part.start, part.start.ranges()
    ranges = dict(searched)
    for field, value in zip(start.position, position, strict=True):
        if isinstance(field, Const) and field.value != value:
            return None
        if isinstance(field, Name):
            if not whole[field.name][0] <= value <= whole[field.name][1]:
                return None
            ranges[field.name] = (value, value)
    values = table.start_at(start.within(ranges), position)
    return None if values is None else Trial(part, values)
