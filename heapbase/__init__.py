"""Tablebases for heap games. Every command has a function of the same name here; docs/api.md describes them."""

from importlib import import_module
from typing import TYPE_CHECKING

from heapbase_builder.errors import HeapbaseError, InputError

if TYPE_CHECKING:
    from heapbase.api.build import build
    from heapbase.api.check import check
    from heapbase.api.connect import connect
    from heapbase.api.drop import drop
    from heapbase.api.explain import explain
    from heapbase.api.export import export
    from heapbase.api.formulas import formulas
    from heapbase.api.grade import grade
    from heapbase.api.grundy import grundy
    from heapbase.api.judge import judge
    from heapbase.api.paper import paper
    from heapbase.api.plot import plot
    from heapbase.api.position import position
    from heapbase.api.practice import practice
    from heapbase.api.read import read
    from heapbase.api.serve import serve
    from heapbase.api.sheet import sheet
    from heapbase.api.solve import solve
    from heapbase.api.sql import sql
    from heapbase.api.sweep import sweep
    from heapbase.api.tables import tables
    from heapbase.api.variants import variants
    from heapbase.api.verify import verify
    from heapbase.api.write import write
    from heapbase.results import Columns, Notice, Runs, Solution, Table

__all__ = [
    "Columns",
    "HeapbaseError",
    "InputError",
    "Notice",
    "Runs",
    "Solution",
    "Table",
    "build",
    "check",
    "connect",
    "drop",
    "explain",
    "export",
    "formulas",
    "grade",
    "grundy",
    "judge",
    "paper",
    "plot",
    "position",
    "practice",
    "read",
    "serve",
    "sheet",
    "solve",
    "sql",
    "sweep",
    "tables",
    "variants",
    "verify",
    "write",
]


def __getattr__(name: str) -> object:
    """Names are imported on first use: their libraries take longer to load than most tasks take to solve."""
    if name not in __all__:
        raise AttributeError(f"module 'heapbase' has no attribute '{name}'")
    return getattr(import_module(f"heapbase.api.{name}" if name.islower() else "heapbase.results"), name)


def __dir__() -> list[str]:
    return __all__
