"""A task as a tidy TOML file."""

import json
import re
from collections.abc import Mapping
from typing import Any

import msgspec

from heapbase_builder.messages import Message, joined
from heapbase_builder.rules.spec import TaskSpec

_WIDTH = 100


def to_toml(spec: TaskSpec) -> str:
    """The text of a task file that `parse_spec` reads back as `spec`."""
    data: dict[str, Any] = msgspec.to_builtins(spec)
    sections = {name: data.pop(name, None) for name in ("parameters", "game", "start", "questions")}
    blocks = [_entries(data)] if data else []
    blocks += [f"[{name}]\n{_entries(entries)}" for name, entries in sections.items() if entries]
    return "\n".join(blocks)


def _entries(table: Mapping[str, object]) -> str:
    lines = []
    for key, value in table.items():
        line = f"{_key(key)} = {_value(value)}"
        if len(line) > _WIDTH and isinstance(value, list | tuple):
            line = f"{_key(key)} = [\n" + "".join(f"    {_value(item)},\n" for item in value) + "]"
        lines.append(line + "\n")
    return "".join(lines)


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _value(key)


def _value(value: object) -> str:
    if isinstance(value, dict):
        return (
            "{ " + ", ".join(f"{_key(key)} = {_value(item)}" for key, item in value.items()) + " }" if value else "{}"
        )
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_value, value)) + "]"
    # JSON's strings, integers and booleans are TOML's, but for the one control character that JSON leaves bare.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def with_comments(notes: list[str], task_file: str) -> Message:
    """A task file under its notes, which can be worded in either language."""
    lines = [line for note in notes for line in ([note] if "\n" not in note else note.splitlines())]
    return Message("reading.commented", notes=joined("\n# ", lines), task_file=task_file)
