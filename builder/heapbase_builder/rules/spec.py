"""A task as it is written: the keys of docs/task-format.md, checked for shape but not yet for meaning."""

import re
import tomllib
from functools import reduce
from typing import Any, Literal

import msgspec
from msgspec import Struct, field

from heapbase_builder.errors import InputError, did_you_mean
from heapbase_builder.messages import Message

TASK_FORMAT = 1
LONGEST_PLAYER_NAME = 40
StartSpec = dict[str, str | int]
# A range, one number, or a list: of numbers, or of the texts of a choice (choices.py).
ParameterSpec = str | int | tuple[int | str, ...]
_TYPES = ("str", "int", "float", "bool", "array", "object")
_CHOICES = {
    "no_repeat": ('"opponent"', '"own"', '"both"'),
    "no_move": ('"loses"', '"wins"', '"ends"'),
    "turn": ('"first"', '"later"'),
    "player": ("1", "2"),
}


class _Strict(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A table of a task file, in which an unknown key is an error."""

    pass


class MoveSpec(_Strict, frozen=True):
    """A move in its long form."""

    do: str
    on: str | tuple[str, ...] = "any"
    when: str | None = None
    otherwise: str | None = None
    for_: str | None = field(default=None, name="for")
    player: Literal[1, 2] | None = None
    turn: Literal["first", "later"] | None = None
    uses: int | None = None
    uses_each: int | None = None
    label: str | None = None


class GameSpec(_Strict, frozen=True, kw_only=True):
    """The table [game]."""

    heaps: tuple[str, ...] = ()
    numbers: tuple[str, ...] = ()
    memory: dict[str, int | str] = {}
    moves: tuple[str | MoveSpec, ...]
    when: str | None = None
    no_repeat: Literal["opponent", "own", "both"] | None = None
    end: str | None = None
    winner: str = "last"
    losing_move_counts: bool = False
    no_move: Literal["loses", "wins", "ends"] | None = None

    @property
    def long_moves(self) -> list[MoveSpec]:
        return [MoveSpec(move) if isinstance(move, str) else move for move in self.moves]


class QuestionSpec(_Strict, frozen=True):
    """A question, or one part of it."""

    where: str | None = None
    answer: str | tuple[str, ...] = "all"
    of: str | tuple[str, ...] = ()
    by: str | tuple[str, ...] = ()
    descending: bool = False
    first_move: str | None = None
    start: StartSpec = {}


class TaskSpec(_Strict, frozen=True, kw_only=True):
    """A whole task file."""

    format: int = TASK_FORMAT
    title: str | None = None
    source: str | None = None
    players: tuple[str, str] | None = None
    parameters: dict[str, ParameterSpec] = {}
    game: GameSpec
    start: StartSpec = {}
    questions: dict[str, QuestionSpec | tuple[QuestionSpec, ...]] = {}

    @property
    def parameter_names(self) -> list[str]:
        """As they are written. The key `constraint` is no parameter."""
        return [name for name in self.parameters if name != "constraint"]

    @property
    def is_family(self) -> bool:
        """Whether some parameter is written as a range, or as a list of several values."""
        values = self.parameters.values()
        return any(len(value) > 1 if isinstance(value, tuple) else ".." in str(value) for value in values)

    @property
    def question_parts(self) -> dict[str, tuple[QuestionSpec, ...]]:
        return {name: entry if isinstance(entry, tuple) else (entry,) for name, entry in self.questions.items()}


def unknown_names(start: StartSpec) -> list[str]:
    return [name for name in start if name not in ("position", "filter")]


def parse_spec(text: str) -> TaskSpec:
    """The task in a TOML text, which may have been copied from a web page or from Markdown."""
    text = re.sub(r"(?m)^```\w*[ \t]*$", "", text.replace("\u00a0", " "))
    try:
        return convert_spec(tomllib.loads(text))
    except ValueError as error:
        place = re.search(r"at line (\d+)", str(error))
        lines = text.split("\n")
        shown = f"\n  {lines[int(place[1]) - 1].strip()[:200]}" if place and int(place[1]) <= len(lines) else ""
        where = Message("rules.toml_line", number=place[1]) if place else ""
        if str(error).startswith(("Cannot overwrite", "Cannot declare", "Duplicate")):
            raise InputError(Message("rules.toml_twice", error=str(error), where=where, line=shown)) from None
        raise InputError(Message("rules.not_toml", error=str(error), where=where, line=shown)) from None
    except RecursionError:
        raise InputError(Message("rules.toml_too_deep")) from None


def convert_spec(data: dict[str, Any]) -> TaskSpec:
    """The task in parsed TOML or JSON."""
    if data.get("format", TASK_FORMAT) != TASK_FORMAT:
        raise InputError(Message("rules.newer_format", given=repr(data["format"]), known=TASK_FORMAT))
    questions = data.get("questions")
    # msgspec does not say which key of a mapping is at fault, so each question is tried under its own name first.
    for name, question in questions.items() if isinstance(questions, dict) else ():
        _convert(question, QuestionSpec | tuple[QuestionSpec, ...], f"questions.{name}")
    for section in ("start", "parameters"):
        entries = data.get(section)
        for name, value in entries.items() if isinstance(entries, dict) else ():
            _convert(value, ParameterSpec if section == "parameters" else str | int, f"{section}.{name}")
    spec: TaskSpec = _convert(data, TaskSpec, "")
    return spec


def _convert(data: object, kind: Any, place: str) -> Any:
    try:
        return msgspec.convert(data, kind)
    except msgspec.ValidationError as error:
        message, _, path = str(error).partition(" - at `$")
        place = (place + path.rstrip("`")).lstrip(".")
        raise InputError(_reworded(message, place)) from None


def _reworded(problem: str, path: str) -> Message:
    """What msgspec found at `path`, in the format's own words."""
    place = path or Message("rules.the_task")
    if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", problem, re.DOTALL):
        owners = {"questions": QuestionSpec, "game.moves": MoveSpec, "game": GameSpec, "": TaskSpec}
        owner: Any = next(kind for prefix, kind in owners.items() if path.startswith(prefix))
        hint = did_you_mean(unknown[1], owner.__struct_encode_fields__)
        return Message("rules.unknown_key", place=place, key=unknown[1], hint=hint)
    if missing := re.fullmatch(r"Object missing required field `(.*)`", problem):
        return Message("rules.missing_key", place=place, key=missing[1])
    if path.startswith("players"):
        return Message("rules.bad_players", limit=LONGEST_PLAYER_NAME)
    if choices := _CHOICES.get(path.rpartition(".")[2]):
        return Message("rules.must_be", place=place, choices=", ".join(choices[:-1]), last=choices[-1])
    if types := re.fullmatch(r"Expected `([^`]*)`, got `([^`]*)`", problem):
        return Message("rules.wrong_type", place=place, expected=_type_words(types[1]), given=_type_words(types[2]))
    return Message("rules.bad_value", place=place, problem=problem[0].lower() + problem[1:].replace("`", ""))


def _type_words(union: str) -> str:
    kinds = union.removesuffix(" | null").split(" | ")
    words = [Message(f"rules.type_{kind}") if kind in _TYPES else kind for kind in kinds]
    return reduce(lambda one, other: Message("rules.either", one=one, other=other), words)
