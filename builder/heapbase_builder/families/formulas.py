"""Expressions over the parameters, evaluated for many members at once."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from heapbase_builder.rules.expressions import Expr
from heapbase_builder.rules.intervals import Box
from heapbase_builder.solvers.codegen import Scope
from heapbase_builder.solvers.jit import JitValue, Kernel
from heapbase_builder.solvers.rows import Integers

# A row for each member of a family, and a column for each parameter.
Members = NDArray[np.int64]
Mask = NDArray[np.bool_]


def box_around(names: Sequence[str], rows: NDArray[np.int64]) -> Box:
    """The least box that holds the rows, which have a column for each name."""
    return {name: (int(column.min()), int(column.max())) for name, column in zip(names, rows.T, strict=True)}


def run_starts(rows: Integers) -> NDArray[np.intp]:
    """Where each run of equal rows begins."""
    return np.flatnonzero(np.r_[True, (rows[1:] != rows[:-1]).any(axis=1)][: len(rows)])


def load_row(kernel: Kernel, array: str, row: JitValue, names: Sequence[str]) -> dict[str, JitValue]:
    """Emit the loads of one row of an array that has a column for each name."""
    return {name: kernel.array(array)[row * len(names) + place] for place, name in enumerate(names)}


class Formulas:
    """Evaluates expressions over `names` for many rows at once, in machine code."""

    def __init__(self, names: Sequence[str], exprs: Sequence[Expr]) -> None:
        self._count = len(exprs)
        kernel = Kernel(count="i64", rows="i64*", values="i64*", sound="u8*")
        with kernel.range(0, kernel.number("count")) as row, kernel.block() as done:
            scope = Scope(kernel, load_row(kernel, "rows", row, names), {}, done.jump)
            for place, expr in enumerate(exprs):
                kernel.array("values")[row * len(exprs) + place] = scope(expr)
            kernel.array("sound")[row] = 1
        self._evaluate = kernel.compile(optimise=False)

    def __call__(self, rows: Members) -> tuple[NDArray[np.int64], Mask]:
        """A column for each expression, and the rows at which one of them overflows or divides by zero."""
        values, sound = np.zeros((len(rows), self._count), np.int64), np.zeros(len(rows), np.bool_)
        self._evaluate(count=len(rows), rows=np.ascontiguousarray(rows), values=values, sound=sound)
        return values, ~sound
