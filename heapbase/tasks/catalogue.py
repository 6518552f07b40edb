"""The tasks, games and families that ship with heapbase. A file's stem is its name."""

from functools import cache
from pathlib import Path

from heapbase_builder.shipped import DATA_FOLDER

KINDS = ("families", "games", "tasks")


@cache
def entries(kind: str = "") -> dict[str, Path]:
    """By name: those of one `kind` ("tasks", "games" or "families"), or all."""
    files = (path for one in ([kind] if kind else KINDS) for path in (DATA_FOLDER / one).rglob("*.toml"))
    return {path.stem: path for path in sorted(files)}


def spelling(name: str) -> str:
    """The name as the catalogue writes it: Demo_2025 is demo-2025."""
    return name.lower().replace("_", "-")


def find(name: str) -> Path | None:
    return entries().get(spelling(name))
