"""A thin layer over llvmlite that lets a kernel read like Python.

    kernel = Kernel(values="i32*", count="i64")
    total = kernel.variable(0)
    with kernel.range(0, kernel.number("count")) as index:
        with kernel.when(kernel.array("values")[index] > 0):
            total.value += 1
    kernel.ret(total.value)
    kernel.compile()(values=numpy_array, count=len(numpy_array))

Every number is a signed 64-bit integer: arrays widen on load and narrow on store. A number that meets a vector
(lanes.py) is repeated in every lane. Nothing is bounds-checked, and a compiled kernel releases the GIL.
"""

from __future__ import annotations

import ctypes
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir

from heapbase_builder.solvers import target

I64 = ir.IntType(64)
BIT = ir.IntType(1)
_LLVM_LOCK = threading.RLock()


def _is_vector(value: Any) -> bool:
    return isinstance(value.type, ir.VectorType)


def _is_condition(value: Any) -> bool:
    return bool((value.type.element if _is_vector(value) else value.type).width == 1)


def _arithmetic(instruction: str, *flags: str, swap: bool = False) -> Callable[[JitValue, Operand], JitValue]:
    def apply(self: JitValue, other: Operand) -> JitValue:
        left, right = self.kernel.alike(other, self) if swap else self.kernel.alike(self, other)
        # Lanes that nobody wants may wrap around.
        promises = () if _is_vector(left) else flags
        return JitValue(self.kernel, getattr(self.kernel.builder, instruction)(left, right, flags=promises))

    return apply


def _comparison(sign: str) -> Callable[[JitValue, Operand], JitValue]:
    def apply(self: JitValue, other: Operand) -> JitValue:
        kernel = self.kernel
        return JitValue(kernel, kernel.builder.icmp_signed(sign, *kernel.alike(self, other)))

    return apply


def _bitwise(instruction: str) -> Callable[[JitValue, Operand], JitValue]:
    def apply(self: JitValue, other: Operand) -> JitValue:
        if not (isinstance(other, JitValue) and _is_condition(self.ir) and _is_condition(other.ir)):
            return _arithmetic(instruction)(self, other)
        kernel, kind = self.kernel, self.ir.type if self.is_vector else other.ir.type
        join = getattr(kernel.builder, instruction)
        return JitValue(kernel, join(kernel.spread(self.ir, kind), kernel.spread(other.ir, kind)))

    return apply


class JitValue:
    """A number or a condition. `//` and `%` truncate as in C, `>>` is unsigned, and `& | ~` join conditions."""

    def __init__(self, kernel: Kernel, value: Any) -> None:
        self.kernel, self.ir = kernel, value

    __add__ = __radd__ = _arithmetic("add", "nsw")
    __mul__ = __rmul__ = _arithmetic("mul", "nsw")
    __sub__, __rsub__ = _arithmetic("sub", "nsw"), _arithmetic("sub", "nsw", swap=True)
    __floordiv__, __mod__ = _arithmetic("sdiv"), _arithmetic("srem")
    __lshift__, __rlshift__, __rshift__ = _arithmetic("shl"), _arithmetic("shl", swap=True), _arithmetic("lshr")
    __and__, __or__, __xor__ = _bitwise("and_"), _bitwise("or_"), _bitwise("xor")
    __lt__, __le__, __gt__, __ge__ = _comparison("<"), _comparison("<="), _comparison(">"), _comparison(">=")
    __eq__, __ne__ = _comparison("=="), _comparison("!=")  # type: ignore[assignment]
    eq, ne = _comparison("=="), _comparison("!=")  # the same, in a spelling that type checkers follow
    wrapping_add, wrapping_mul = _arithmetic("add"), _arithmetic("mul")

    @property
    def is_vector(self) -> bool:
        return _is_vector(self.ir)

    def sign_bits(self) -> JitValue:
        """-1 if it is negative, else 0."""
        width = self.ir.type.element.width if self.is_vector else 64
        return _arithmetic("ashr")(self, width - 1)

    def __neg__(self) -> JitValue:
        return 0 - self

    def __invert__(self) -> JitValue:
        return self ^ (JitValue(self.kernel, BIT(1)) if _is_condition(self.ir) else -1)

    def __bool__(self) -> bool:
        raise TypeError("a kernel's value is not known yet: use kernel.when(), & and |")


Operand = JitValue | int


class Variable:
    """A mutable number: read and assign `.value`."""

    def __init__(self, kernel: Kernel, slot: Any) -> None:
        self._kernel, self._slot = kernel, slot

    @property
    def value(self) -> JitValue:
        return JitValue(self._kernel, self._kernel.builder.load(self._slot))

    @value.setter
    def value(self, new: Operand) -> None:
        self._kernel.builder.store(self._kernel.integer(new), self._slot)


class Array:
    """A contiguous array."""

    def __init__(self, kernel: Kernel, pointer: Any, kind: str) -> None:
        self._kernel, self._pointer = kernel, pointer
        self._signed, self.item = kind.startswith("i"), _item_type(kind)

    def address(self, index: Operand) -> Any:
        return self._kernel.builder.gep(self._pointer, [self._kernel.integer(index)], inbounds=True)

    def __getitem__(self, index: Operand) -> JitValue:
        builder = self._kernel.builder
        widen = builder.sext if self._signed else builder.zext
        return JitValue(self._kernel, widen(builder.load(self.address(index)), I64))

    def __setitem__(self, index: Operand, new: Operand) -> None:
        builder = self._kernel.builder
        builder.store(builder.trunc(self._kernel.integer(new), self.item), self.address(index))


def _item_type(kind: str) -> Any:
    return ir.IntType(int(kind[1:-1]))


class Label:
    """The end of a `block`, or the top of a `loop`."""

    def __init__(self, kernel: Kernel, target: Any) -> None:
        self._kernel, self._target = kernel, target

    def jump(self, condition: JitValue | None = None) -> None:
        """Go there, if the condition holds or there is none."""
        builder = self._kernel.builder
        rest = builder.append_basic_block()
        if condition is None:
            builder.branch(self._target)
        else:
            builder.cbranch(self._kernel.condition(condition), self._target, rest)
        builder.position_at_end(rest)


class Kernel:
    """One function under construction. Arguments are "i64" or arrays ("u8*", "i32*", ...) that must not overlap."""

    def __init__(self, **arguments: str) -> None:
        self._kinds = arguments
        self.module = ir.Module()
        types = [_item_type(kind).as_pointer() if kind.endswith("*") else I64 for kind in arguments.values()]
        function = ir.Function(self.module, ir.FunctionType(I64, types), "kernel")
        function.attributes.add("nounwind")
        self._arguments = dict(zip(arguments, function.args, strict=True))
        for name, kind in arguments.items():
            if kind.endswith("*"):
                self._arguments[name].add_attribute("noalias")
        self._entry = ir.IRBuilder(function.append_basic_block())
        self._body = function.append_basic_block()
        self.builder = ir.IRBuilder(self._body)
        # What a vector of conditions becomes when it is used as numbers. `Lanes` sets it.
        self.vector_type: Any = None

    def number(self, name: str) -> JitValue:
        return JitValue(self, self._arguments[name])

    def array(self, name: str) -> Array:
        return Array(self, self._arguments[name], self._kinds[name])

    def array_at(self, address: JitValue, kind: str) -> Array:
        return Array(self, self.builder.inttoptr(address.ir, _item_type(kind).as_pointer()), kind)

    def constant(self, operand: Operand) -> JitValue:
        return JitValue(self, self.integer(operand))

    def variable(self, initial: Operand = 0) -> Variable:
        first = self.constant(initial)
        variable = Variable(self, self._entry.alloca(first.ir.type))
        variable.value = first
        return variable

    def integer(self, operand: Operand) -> Any:
        if not isinstance(operand, JitValue):
            return ir.Constant(I64, int(operand))
        if _is_condition(operand.ir):
            return self.builder.zext(operand.ir, self.vector_type if operand.is_vector else I64)
        return operand.ir

    def alike(self, *operands: Operand) -> list[Any]:
        """Integers of one type: vectors, if any of them is."""
        integers = [self.integer(operand) for operand in operands]
        kind = next((integer.type for integer in integers if _is_vector(integer)), I64)
        return [self.spread(integer, kind) for integer in integers]

    def spread(self, value: Any, kind: Any) -> Any:
        """The value in every lane, if `kind` is a vector and the value is not."""
        if _is_vector(value) or not isinstance(kind, ir.VectorType):
            return value
        one = self.builder.insert_element(kind(ir.Undefined), self.builder.trunc(value, kind.element), I64(0))
        return self.builder.shuffle_vector(one, one, ir.VectorType(ir.IntType(32), kind.count)(None))

    def condition(self, operand: Operand) -> Any:
        if isinstance(operand, JitValue) and _is_condition(operand.ir):
            return operand.ir
        return self.constant(operand).ne(0).ir

    def some(self, condition: JitValue) -> JitValue:
        """Whether the condition holds in any lane."""
        if not condition.is_vector:
            return condition
        return JitValue(self, self.call("vector.reduce.or", BIT, self.condition(condition)))

    def every(self, condition: JitValue) -> JitValue:
        return ~self.some(~condition)

    def select(self, condition: Operand, yes: Operand, no: Operand) -> JitValue:
        chooser, choices = self.condition(condition), self.alike(yes, no)
        if _is_vector(chooser):
            choices = [self.spread(choice, self.vector_type) for choice in choices]
        return JitValue(self, self.builder.select(chooser, *choices))

    def min(self, left: Operand, right: Operand) -> JitValue:
        return self.intrinsic("smin", left, right)

    def max(self, left: Operand, right: Operand) -> JitValue:
        return self.intrinsic("smax", left, right)

    def assume(self, condition: JitValue) -> None:
        """Promise the optimiser that the condition holds."""
        self.builder.assume(self.condition(condition))

    def intrinsic(self, name: str, *operands: Operand) -> JitValue:
        """An LLVM intrinsic from integers to one of their type, such as "ctpop"."""
        integers = self.alike(*operands)
        return JitValue(self, self.call(name, integers[0].type, *integers))

    def call(self, intrinsic: str, result: Any, *arguments: Any) -> Any:
        kind = arguments[0].type
        name = f"llvm.{intrinsic}.v{kind.count}{kind.element}" if _is_vector(arguments[0]) else f"llvm.{intrinsic}.i64"
        signature = ir.FunctionType(result, [argument.type for argument in arguments])
        return self.builder.call(self.module.globals.get(name) or ir.Function(self.module, signature, name), arguments)

    @contextmanager
    def when(self, condition: Operand, *, likely: bool | None = None) -> Iterator[None]:
        with self.builder.if_then(self.condition(condition), likely):
            yield

    @contextmanager
    def block(self) -> Iterator[Label]:
        """Code that can be left early through the label: `break`, `continue` and `else` are all made of this."""
        end = self.builder.append_basic_block()
        yield Label(self, end)
        self.builder.branch(end)
        self.builder.position_at_end(end)

    @contextmanager
    def loop(self) -> Iterator[Label]:
        """`while True`; the label is `break`."""
        with self.block() as leave:
            top = self.builder.append_basic_block()
            self.builder.branch(top)
            self.builder.position_at_end(top)
            yield leave
            Label(self, top).jump()

    @contextmanager
    def range(self, start: Operand, stop: Operand, step: int = 1) -> Iterator[JitValue]:
        counter = self.variable(start)
        with self.loop() as leave:
            index = counter.value
            leave.jump(index >= stop if step > 0 else index <= stop)
            yield index
            counter.value = index + step

    def ret(self, result: Operand = 0) -> None:
        self.builder.ret(self.integer(result))
        self.builder.position_at_end(self.builder.append_basic_block())

    def compile(self, *, optimise: bool = True, hand_tuned: bool = False) -> Compiled:
        """Machine code for this processor. Without `optimise` it is ready sooner and runs a few times slower.

        A `hand_tuned` kernel needs no unrolling, hoisting or vectorising, and is ready in a quarter of the time.
        """
        self.builder.ret(ir.Constant(I64, 0))
        self._entry.branch(self._body)
        return Compiled(str(self.module), self._kinds, 1 if hand_tuned else 3 if optimise else 0)


class Compiled:
    """A kernel's machine code. Call it with keywords: integers, and numpy arrays or other writable buffers."""

    def __init__(self, source: str, kinds: dict[str, str], level: int) -> None:
        self._kinds = kinds
        with _LLVM_LOCK:
            machine = target.host().machine(level)
            module = llvm.parse_assembly(source)
            module.triple, module.data_layout = machine.triple, str(machine.target_data)
            if level:
                passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=level))
                (_tidying_passes() if level == 1 else passes.getModulePassManager()).run(module, passes)
            self._engine = llvm.create_mcjit_compiler(module, machine)
            self._engine.finalize_object()
            address = self._engine.get_function_address("kernel")
        types = [ctypes.c_void_p if kind.endswith("*") else ctypes.c_int64 for kind in kinds.values()]
        self._function = ctypes.CFUNCTYPE(ctypes.c_int64, *types)(address)

    def __call__(self, **arguments: Any) -> int:
        return int(self._function(*(_argument(name, kind, arguments[name]) for name, kind in self._kinds.items())))


def _tidying_passes() -> Any:
    manager = llvm.create_new_module_pass_manager()
    manager.add_sroa_pass()
    manager.add_simplify_cfg_pass()
    manager.add_instruction_combine_pass()
    manager.add_loop_rotate_pass()
    return manager


def _argument(name: str, kind: str, given: Any) -> Any:
    if not kind.endswith("*"):
        return int(given)
    view = memoryview(given)
    if not view.c_contiguous or view.itemsize * 8 != int(kind[1:-1]):
        raise TypeError(f"{name} must be a contiguous {kind} array")
    if hasattr(given, "__array_interface__"):
        return given.__array_interface__["data"][0]
    return (ctypes.c_char * view.nbytes).from_buffer(view)
