"""Vectors in a kernel: several neighbouring positions at once, one in each lane.

A vector is a `JitValue` like any other, so `Scope` emits an expression for it unchanged. What differs is here: memory,
and the steps that cross lanes.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from llvmlite import ir

from heapbase_builder.rules.expressions import Expr, Op, walk
from heapbase_builder.rules.intervals import Bounds, Box
from heapbase_builder.solvers.codegen import LOOPING_OPERATIONS
from heapbase_builder.solvers.jit import Array, JitValue, Kernel, Operand

# For fewer cells than this, vector code takes longer to compile than it saves.
VECTORS_FROM_CELLS = 1 << 22
_I32 = ir.IntType(32)


def lane_bits(checks: Iterable[tuple[Box, Expr]]) -> int | None:
    """The narrowest lanes that hold every step of each expression over its box.

    None if a step can fail or needs a loop: only scalar code can stop at the right position.
    """
    extreme: float = 0
    for box, expr in checks:
        bounds = Bounds(box)
        if bounds.may_fail(expr):
            return None
        for node in walk(expr):
            if isinstance(node, Op) and node.op in LOOPING_OPERATIONS:
                return None
            extreme = max(extreme, *map(abs, bounds(node)))
    return next((bits for bits in (16, 32, 64) if extreme < 2 ** (bits - 1)), None)


class Lanes:
    """Emits vectors of `count` lanes. Those that hold fields and expressions have `bits` bits a lane."""

    def __init__(self, kernel: Kernel, count: int, bits: int) -> None:
        self.kernel, self.count, self._builder = kernel, count, kernel.builder
        kernel.vector_type = self._type(bits)

    def _type(self, bits: int) -> Any:
        return ir.VectorType(ir.IntType(bits), self.count)

    def counting_from(self, first: JitValue) -> JitValue:
        """first, first + 1, first + 2 and so on."""
        return first + JitValue(self.kernel, ir.Constant(self.kernel.vector_type, list(range(self.count))))

    def filled(self, number: Operand, bits: int) -> JitValue:
        return JitValue(self.kernel, self.kernel.spread(self.kernel.integer(number), self._type(bits)))

    def lane(self, vector: JitValue, place: int) -> JitValue:
        if not vector.is_vector:
            return vector
        return self._number(self._builder.extract_element(vector.ir, _I32(place)))

    def greatest(self, vector: JitValue) -> JitValue:
        return self._reduce("smax", vector)

    def least(self, vector: JitValue) -> JitValue:
        return self._reduce("smin", vector)

    def _reduce(self, name: str, vector: JitValue) -> JitValue:
        return self._number(self.kernel.call(f"vector.reduce.{name}", vector.ir.type.element, vector.ir))

    def _number(self, element: Any) -> JitValue:
        return JitValue(self.kernel, self._builder.sext(element, ir.IntType(64)))

    def shifted(self, low: JitValue, high: JitValue, by: int) -> JitValue:
        """The lanes from number `by` on, of `low` followed by `high`."""
        return self._picked(low.ir, high.ir, range(by, by + self.count))

    def _picked(self, low: Any, high: Any, places: Sequence[int]) -> JitValue:
        order = ir.Constant(ir.VectorType(_I32, self.count), list(places))
        return JitValue(self.kernel, self._builder.shuffle_vector(low, high, order))

    def load(self, array: Array, first: Operand, stride: int = 1) -> JitValue:
        """Every `stride`-th item from `first` on. All `count * stride` items must be in the array."""
        kind = ir.VectorType(array.item, self.count * stride)
        items = self._builder.load(self._builder.bitcast(array.address(first), kind.as_pointer()), align=1)
        return self._picked(items, items, range(0, kind.count, stride))

    def gather(self, array: Array, origin: JitValue, places: JitValue) -> JitValue:
        """The item at `origin + place` for each lane's place."""
        items = ir.Constant(self._type(array.item.width), ir.Undefined)
        for lane in range(self.count):
            item = self._builder.load(array.address(origin + self.lane(places, lane)))
            items = self._builder.insert_element(items, item, _I32(lane))
        return JitValue(self.kernel, items)

    def store(self, array: Array, first: Operand, vector: JitValue) -> None:
        address = self._builder.bitcast(array.address(first), vector.ir.type.as_pointer())
        self._builder.store(vector.ir, address, align=1)
