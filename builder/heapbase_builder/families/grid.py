"""The combinations of a family's parameters, a block at a time: they are never all in memory."""

from collections.abc import Iterator, Sequence
from math import prod

import numpy as np
from numpy.typing import NDArray

from heapbase_builder.errors import InputError, LimitError
from heapbase_builder.families.formulas import Formulas, Mask, Members
from heapbase_builder.messages import Message
from heapbase_builder.rules.expressions import Const, names
from heapbase_builder.rules.model import AmountRange, Parameter, TaskModel

MOST_COMBINATIONS = 10**9
_LARGEST_VALUE = 2**61
_BLOCK = 1 << 15


class _ParameterValues:
    """The values of one parameter: a list, or a range whose ends may name the earlier parameters that it `needs`.

    `count` is how many values it has, or None if that depends on others.
    """

    def __init__(self, parameter: Parameter, earlier: list[str]) -> None:
        self._place, values = f"parameters.{parameter.name}", parameter.values
        self._listed: NDArray[np.int64] | None = None
        if isinstance(values, tuple):
            if not values or max(map(abs, values)) > _LARGEST_VALUE:
                raise InputError(Message("families.bad_list", place=self._place))
            self._listed = np.array(sorted(set(values)), np.int64)
            values = AmountRange(Const(0), Const(len(self._listed) - 1))
        low, high = values.low, values.high
        self.needs = [other for other in earlier if other in names(low, high)]
        self._fixed = [end.value for end in (low, high) if isinstance(end, Const)]
        self._formulas = None if len(self._fixed) == 2 else Formulas(self.needs, [low, high])
        self.count = None if self._formulas else self._fixed[1] - self._fixed[0] + 1

    def extend(self, rows: Members, order: Sequence[str]) -> Iterator[Members]:
        """Each row with each of this parameter's values."""
        ends, faulty = np.tile(np.array(self._fixed, np.int64), (len(rows), 1)), np.zeros(len(rows), np.bool_)
        if self._formulas:
            ends, faulty = self._formulas(rows[:, [order.index(name) for name in self.needs]])
        for row in rows[faulty | ((ends > _LARGEST_VALUE) | (ends < -_LARGEST_VALUE)).any(axis=1)][:1]:
            where = "".join(f", {name}={value}" for name, value in zip(order, row, strict=False) if name in self.needs)
            raise InputError(Message("families.range_fault", place=self._place, where=where))
        counts = (ends[:, 1] - ends[:, 0] + 1).clip(0, MOST_COMBINATIONS + 1)
        stops = counts.cumsum()
        _check_count(int(stops[-1]))
        for start in range(0, int(stops[-1]), _BLOCK):
            ranks = np.arange(start, min(start + _BLOCK, stops[-1]))
            owners = stops.searchsorted(ranks, "right")
            values = ranks + (ends[:, 0] - stops + counts)[owners]
            yield np.column_stack([rows[owners], values if self._listed is None else self._listed[values]])


def _check_count(combinations: int) -> None:
    if combinations > MOST_COMBINATIONS:
        raise LimitError(Message("families.too_many", count=combinations, limit=MOST_COMBINATIONS))


class ParameterGrid:
    """The members of a family: the combinations of its parameters that the constraint allows."""

    def __init__(self, family: TaskModel) -> None:
        self.axes: dict[str, _ParameterValues] = {}
        for parameter in family.parameters:
            self.axes[parameter.name.lower()] = _ParameterValues(parameter, list(self.axes))
        self.names = list(self.axes)
        _check_count(prod(axis.count or 1 for axis in self.axes.values()))
        self._constraint = Formulas(self.names, [family.constraint])

    def undecidable(self, members: Members) -> Mask:
        """The members at which the constraint itself is faulty."""
        return self._constraint(members)[1]

    def blocks(self, last: Sequence[str] = ()) -> Iterator[Members]:
        """All that the constraint does not rule out, ascending; the parameters `last` change fastest."""
        order = [*(name for name in self.names if name not in last), *last]

        def extended(rows: Members) -> Iterator[Members]:
            if rows.shape[1] == len(order):
                yield rows[:, [order.index(name) for name in self.names]]
                return
            for longer in self.axes[order[rows.shape[1]]].extend(rows, order):
                yield from extended(longer)

        seen = 0
        for block in extended(np.zeros((1, 0), np.int64)):
            _check_count(seen := seen + len(block))
            holds, faulty = self._constraint(block)
            if (kept := faulty | (holds[:, 0] != 0)).any():
                yield block[kept]
