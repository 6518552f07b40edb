"""The compiled loop of the sparse-space method (Flammenkamp).

A heap's tag is its value followed by one bit for the parity of its size. Under a mask, a tag with an even number of
ones is rare and any other is common. Only a split with exactly one rare part can give a common value, so the few
splits with a rare part show which common values are options. Each smaller rare value is then looked for among all
splits, a window of them at a time; it is nearly always found at once. Any mask gives exact values: under mask 0
every value is looked for.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from llvmlite import ir

from heapbase_builder.classics.octal import LEAVES_NOTHING
from heapbase_builder.solvers.jit import I64, Compiled, JitValue, Kernel, Label, Operand, Variable

WINDOW = 256
WORD = 64
_UNROLL = 4
# The cells of `state`.
LISTED, RARE_COUNT, VALUE_BOUND, MARKED, SEARCHED = range(5)
VALUE_LIMIT = 1 << 16


class _SparseKernel(Kernel):
    """Emits the loop that finds the Grundy values of the heaps from `start` to `stop`."""

    def __init__(self) -> None:
        super().__init__(
            values="u16*",
            start="i64",
            stop="i64",
            digits="u8*",
            digit_count="i64",
            shrinking="i32*",
            shrinking_count="i64",
            splitting="i32*",
            splitting_count="i64",
            unequal="i64",
            mask="i64",
            phase="i64",
            first_splits="i64",
            rare_heaps="i32*",
            rare_values="u16*",
            seen="u8*",
            hints="i32*",
            tag_counts="i32*",
            state="i64*",
        )
        self.values, self.seen, self.state = self.array("values"), self.array("seen"), self.array("state")

    def write(self) -> None:
        """Fill `values` from `start` to `stop`. Returns the heap reached, which is less if a value is too large."""
        state, values = self.state, self.values
        with self.range(self.number("start"), self.number("stop")) as heap:
            with self.range(state[LISTED], heap) as earlier:
                self._list_if_rare(earlier)
            state[LISTED] = self.max(heap, 1)
            self._mark_whole_options(heap)
            with self.range(0, self.number("splitting_count")) as index:
                self._mark_splits(heap - self.array("splitting")[index])
            value = self._least_missing(heap)
            with self.when(value >= VALUE_LIMIT, likely=False):
                self.ret(heap)
            values[heap] = value
            self.array("tag_counts")[self._tag(heap, value)] += 1
            with self.range(0, state[VALUE_BOUND], WORD) as first:
                self.builder.store(ir.VectorType(ir.IntType(8), WORD)(None), self._lanes("seen", first, WORD), align=1)
            with self.when(value >= state[VALUE_BOUND], likely=False):
                state[VALUE_BOUND] *= 2
        self.ret(self.number("stop"))

    def _tag(self, heap: JitValue, value: JitValue) -> JitValue:
        return value * 2 + ((heap + self.number("phase")) & 1)

    def _common(self, heap: JitValue, value: JitValue) -> JitValue:
        return (self.intrinsic("ctpop", self._tag(heap, value) & self.number("mask")) & 1).ne(0)

    def _list_if_rare(self, heap: JitValue) -> None:
        with self.when(self.number("mask").ne(0) & ~self._common(heap, self.values[heap]), likely=False):
            self.array("rare_heaps")[self.state[RARE_COUNT]] = heap
            self.array("rare_values")[self.state[RARE_COUNT]] = self.values[heap]
            self.state[RARE_COUNT] += 1

    def _mark_whole_options(self, heap: JitValue) -> None:
        with self.when(heap < self.number("digit_count"), likely=False):
            self.seen[0] = self.array("digits")[heap] & LEAVES_NOTHING
        with self.range(0, self.number("shrinking_count")) as index:
            left = heap - self.array("shrinking")[index]
            with self.when(left > 0):
                self.seen[self.values[left]] = 1

    def _parts(self, rest: JitValue) -> JitValue:
        """How many ways there are to split `rest`."""
        return self.max(rest - self.number("unequal"), 0) >> 1

    def _mark_splits(self, rest: JitValue) -> None:
        """Mark the splits with a rare part, and the first few; all, if they do not fill a window."""
        values, rare_heaps, parts = self.values, self.array("rare_heaps"), self._parts(rest)
        first_few = self.select(parts < WINDOW, parts, self.min(parts, self.number("first_splits")))
        self._mark_each(first_few, lambda index: values[index + 1] ^ values[rest - 1 - index])
        count = self.variable(self.state[RARE_COUNT])
        with self.loop() as leave:
            leave.jump(count.value.eq(0))
            leave.jump(rare_heaps[count.value - 1] < rest)
            count.value -= 1
        zero_seen = self.seen[0]
        rare_values = self.array("rare_values")
        self._mark_each(count.value, lambda index: rare_values[index] ^ values[rest - rare_heaps[index]])
        # Two equal parts give 0, which is rare and so is looked for anyway.
        with self.when(self.number("unequal")):
            self.seen[0] = zero_seen
        self.state[MARKED] += first_few + count.value

    def _mark_each(self, count: JitValue, option: Callable[[JitValue], JitValue]) -> None:
        unrolled = count & -_UNROLL
        for first, stop, step in ((self.constant(0), unrolled, _UNROLL), (unrolled, count, 1)):
            with self.range(first, stop, step) as index:
                for value in [option(index + lane) for lane in range(step)]:
                    self.seen[value] = 1

    def _least_missing(self, heap: JitValue) -> JitValue:
        value, first = self.variable(), self.variable()
        with self.loop() as done:
            marks = self.builder.load(self._lanes("seen", first.value, WORD), align=1)
            missing = self.variable(JitValue(self, self._bits(marks, marks.type(None))))
            with self.loop() as next_word:
                next_word.jump(missing.value.eq(0))
                value.value = first.value + self.intrinsic("ctpop", (missing.value - 1) & ~missing.value)
                done.jump(self._common(heap, value.value))
                self._look_for(heap, value.value, absent=done)
                missing.value &= missing.value - 1
            first.value += WORD
        return value.value

    def _look_for(self, heap: JitValue, value: JitValue, absent: Label) -> None:
        """Search all splits for the value, beginning with the window where it was last found."""
        absent.jump(self.number("splitting_count").eq(0) | (value >= self.state[VALUE_BOUND]))
        hints, parts = self.array("hints"), self._parts(heap - self.array("splitting")[0])
        offset, following = self.variable(hints[value]), self.variable(0)
        with self.loop() as found:
            self._try_window(heap, value, offset, found)
            absent.jump(following.value >= parts)
            offset.value = following.value
            following.value += WINDOW
        hints[value] = offset.value

    def _try_window(self, heap: JitValue, value: JitValue, offset: Variable, found: Label) -> None:
        builder = self.builder
        lanes, places = ir.VectorType(ir.IntType(16), WINDOW), ir.VectorType(ir.IntType(32), WINDOW)
        wanted = builder.insert_element(lanes(None), builder.trunc(value.ir, lanes.element), I64(0))
        wanted = builder.shuffle_vector(wanted, wanted, places(None))
        with self.range(0, self.number("splitting_count")) as index:
            rest = heap - self.array("splitting")[index]
            last_offset = self._parts(rest) - WINDOW
            with self.when(last_offset >= 0, likely=True):
                self.state[SEARCHED] += WINDOW // 12
                skipped = self.min(offset.value, last_offset)
                smaller = builder.load(self._lanes("values", skipped + 1, WINDOW), align=2)
                larger = builder.load(self._lanes("values", rest - skipped - WINDOW, WINDOW), align=2)
                larger = builder.shuffle_vector(larger, larger, places(list(reversed(range(WINDOW)))))
                hits = self._bits(builder.xor(smaller, larger), wanted)
                found.jump(JitValue(self, builder.icmp_unsigned("!=", hits, hits.type(0))))

    def _lanes(self, name: str, index: Operand, count: int) -> Any:
        """A pointer to `count` items of an array."""
        array = self.number(name).ir
        item = self.builder.gep(array, [self.integer(index)], inbounds=True)
        return self.builder.bitcast(item, ir.VectorType(array.type.pointee, count).as_pointer())

    def _bits(self, left: Any, right: Any) -> Any:
        """An integer with a one for each lane in which two vectors agree."""
        return self.builder.bitcast(self.builder.icmp_unsigned("==", left, right), ir.IntType(left.type.count))


@cache
def sparse_kernel() -> Compiled:
    kernel = _SparseKernel()
    kernel.write()
    return kernel.compile(hand_tuned=True)
