"""A task as it is written: the keys of docs/task-format.md, checked for shape but not yet for meaning."""

import re
import tomllib
from typing import Any, Literal

import msgspec
from msgspec import Struct, field

from heapbase_builder.errors import InputError, did_you_mean

TASK_FORMAT = 1
StartSpec = dict[str, str | int]


class _Strict(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class MoveSpec(_Strict, frozen=True):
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


class QuestionSpec(_Strict, frozen=True):
    where: str | None = None
    answer: str | tuple[str, ...] = "all"
    of: str | tuple[str, ...] = ()
    by: str | tuple[str, ...] = ()
    descending: bool = False
    first_move: str | None = None
    start: StartSpec = {}


class TaskSpec(_Strict, frozen=True, kw_only=True):
    format: int = TASK_FORMAT
    title: str | None = None
    source: str | None = None
    parameters: dict[str, str | int | tuple[int, ...]] = {}
    game: GameSpec
    start: StartSpec = {}
    questions: dict[str, QuestionSpec | tuple[QuestionSpec, ...]] = {}


def parse_spec(text: str) -> TaskSpec:
    """The task in a TOML text, which may have been copied from a web page or from Markdown."""
    text = re.sub(r"(?m)^```\w*[ \t]*$", "", text.replace("\u00a0", " "))
    try:
        return convert_spec(tomllib.loads(text))
    except ValueError as error:
        place = re.search(r"at line (\d+)", str(error))
        lines = text.split("\n")
        shown = f"\n  {lines[int(place[1]) - 1].strip()[:200]}" if place and int(place[1]) <= len(lines) else ""
        raise InputError(f"not valid TOML (texts, ranges and moves go in straight quotes): {error}{shown}") from None
    except RecursionError:
        raise InputError("not valid TOML: brackets are nested too deeply") from None


def convert_spec(data: dict[str, Any]) -> TaskSpec:
    """The task in parsed TOML or JSON."""
    if data.get("format", TASK_FORMAT) != TASK_FORMAT:
        raise InputError(f"format = {data['format']!r}: this heapbase reads task format {TASK_FORMAT}; upgrade it")
    questions = data.get("questions")
    # msgspec does not say which key of a mapping is at fault, so each question is tried under its own name first.
    for name, question in questions.items() if isinstance(questions, dict) else ():
        _convert(question, QuestionSpec | tuple[QuestionSpec, ...], f"questions.{name}")
    for section in ("start", "parameters"):
        entries = data.get(section)
        for name, value in entries.items() if isinstance(entries, dict) else ():
            _convert(value, str | int | tuple[int, ...] if section == "parameters" else str | int, f"{section}.{name}")
    spec: TaskSpec = _convert(data, TaskSpec, "")
    return spec


def _convert(data: object, kind: Any, place: str) -> Any:
    try:
        return msgspec.convert(data, kind)
    except msgspec.ValidationError as error:
        message, _, path = str(error).partition(" - at `$")
        place = (place + path.rstrip("`")).lstrip(".")
        raise InputError(f"{place or 'the task'}: {_reword(message, place)}") from None


def _reword(message: str, place: str) -> str:
    if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", message, re.DOTALL):
        owners = {"questions": QuestionSpec, "game.moves": MoveSpec, "game": GameSpec, "": TaskSpec}
        owner: Any = next(kind for prefix, kind in owners.items() if place.startswith(prefix))
        return f"unknown key '{unknown[1]}'; {did_you_mean(unknown[1], owner.__struct_encode_fields__)}"
    if missing := re.fullmatch(r"Object missing required field `(.*)`", message):
        return f"the key '{missing[1]}' is missing"
    choices = {
        "no_repeat": '"opponent", "own" or "both"',
        "no_move": '"loses", "wins" or "ends"',
        "turn": '"first" or "later"',
        "player": "1 or 2",
    }
    if (key := place.rpartition(".")[2]) in choices:
        return f"must be {choices[key]}"
    words = {"`": "", " | null": "", " | ": " or ", "str": "a text in quotes", "array": "a [list]", "object": "a table"}
    for old, new in words.items():
        message = message.replace(old, new)
    return message[0].lower() + message[1:]
