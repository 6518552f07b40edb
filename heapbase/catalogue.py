"""The tasks, games and families that ship with heapbase. A file's stem is its name."""

from functools import cache
from pathlib import Path


@cache
def entries(kind: str = "") -> dict[str, Path]:
    """By name: those of one `kind` ("tasks", "games" or "families"), or all."""
    beside = Path(__file__).parents[1]
    folder = beside / "heapbase_data" if (beside / "heapbase_data").is_dir() else beside / "data"
    return {path.stem: path for path in sorted((folder / kind).rglob("*.toml"))}


def find(name: str) -> Path | None:
    return entries().get(name.lower().replace("_", "-"))
