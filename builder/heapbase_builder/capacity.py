"""Refusing a job that cannot fit, before it starts."""

import shutil
from contextlib import suppress
from pathlib import Path

from heapbase_builder.errors import LimitError

_TRIVIAL = 50_000_000


def size_text(count: float) -> str:
    for unit, size in (("TB", 1e12), ("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if count >= size:
            return f"{count / size:,.1f} {unit}"
    return f"{count:.0f} B"


def free_memory() -> int:
    import psutil

    free = int(psutil.virtual_memory().available)
    with suppress(OSError, ValueError):  # a container's own limit, which psutil does not see
        free = min(free, int(Path("/sys/fs/cgroup/memory.max").read_text(encoding="ascii")))
    return free


def require_memory(needed: float, job: str) -> None:
    if needed > _TRIVIAL and needed > (free := free_memory()):
        raise LimitError(
            f"{job} needs about {size_text(needed)} of memory, and {size_text(free)} is free; narrow the ranges"
        )


def require_disk(needed: float, folder: Path, job: str) -> None:
    if needed > (free := shutil.disk_usage(folder).free):
        raise LimitError(
            f"{job} needs about {size_text(needed)} of disk, and {size_text(free)} is free;"
            " narrow the ranges, or choose another --store"
        )
