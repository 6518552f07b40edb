"""Refusing a job that cannot fit, before it starts."""

import shutil
from contextlib import suppress
from pathlib import Path

from heapbase_builder.errors import LimitError
from heapbase_builder.messages import Message

_TRIVIAL = 50_000_000
_UNITS = {"building.terabytes": 1e12, "building.gigabytes": 1e9, "building.megabytes": 1e6, "building.kilobytes": 1e3}


def size_text(count: float) -> Message:
    """A number of bytes, as people write it."""
    for code, size in _UNITS.items():
        if count >= size:
            return Message(code, size=count / size)
    return Message("building.bytes", size=count)


def free_memory() -> int:
    """The bytes of memory that a job may take."""
    import psutil

    free = int(psutil.virtual_memory().available)
    with suppress(OSError, ValueError):  # a container's own limit, which psutil does not see
        free = min(free, int(Path("/sys/fs/cgroup/memory.max").read_text(encoding="ascii")))
    return free


def require_memory(needed: float, job: str) -> None:
    if needed > _TRIVIAL and needed > (free := free_memory()):
        raise LimitError(Message("building.no_memory", job=job, needed=size_text(needed), free=size_text(free)))


def require_disk(needed: float, folder: Path, job: str) -> None:
    if needed > (free := shutil.disk_usage(folder).free):
        raise LimitError(Message("building.no_disk", job=job, needed=size_text(needed), free=size_text(free)))
