"""Refusing, in one line, a DuckDB that would kill the process with "Illegal instruction" on import."""

import sys
from importlib import import_module

from heapbase_builder.errors import HeapbaseError
from heapbase_builder.messages import Message


def require_runnable_duckdb() -> None:
    """DuckDB 2's wheel for Linux on x86 needs AVX2, and does not check for it. Its other wheels, and 1.5, do not."""
    if sys.platform != "linux" or "duckdb" in sys.modules or not _lacks_avx2():
        return
    from importlib.metadata import version

    if not version("duckdb").startswith("1."):
        raise HeapbaseError(Message("processor.no_avx2", python=sys.executable))


def _lacks_avx2() -> bool:
    # NumPy asks the processor itself; /proc/cpuinfo would describe the host of an emulator.
    features = import_module("numpy._core._multiarray_umath").__cpu_features__
    return bool(features["SSE2"] and not features["AVX2"])
