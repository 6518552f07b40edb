"""A thin layer over llvmlite that lets a kernel read like Python.

    kernel = Kernel(values="i32*", count="i64")
    total = kernel.variable(0)
    with kernel.range(0, kernel.number("count")) as index:
        with kernel.when(kernel.array("values")[index] > 0):
            total.value += 1
    kernel.ret(total.value)
    kernel.compile()(values=numpy_array, count=len(numpy_array))

Every number is a signed 64-bit integer: arrays widen on load and narrow on store. Nothing is bounds-checked,
and a compiled kernel releases the GIL.
"""

from __future__ import annotations

import ctypes
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir

I64 = ir.IntType(64)
BIT = ir.IntType(1)
_LLVM_LOCK = threading.RLock()


def _arithmetic(instruction: str, *flags: str, swap: bool = False) -> Callable[[Value, Operand], Value]:
    def apply(self: Value, other: Operand) -> Value:
        left, right = self.kernel.integer(self), self.kernel.integer(other)
        operands = (right, left) if swap else (left, right)
        return Value(self.kernel, getattr(self.kernel.builder, instruction)(*operands, flags=flags))

    return apply


def _comparison(sign: str) -> Callable[[Value, Operand], Value]:
    def apply(self: Value, other: Operand) -> Value:
        kernel = self.kernel
        return Value(kernel, kernel.builder.icmp_signed(sign, kernel.integer(self), kernel.integer(other)))

    return apply


def _bitwise(instruction: str) -> Callable[[Value, Operand], Value]:
    def apply(self: Value, other: Operand) -> Value:
        if isinstance(other, Value) and self.ir.type == other.ir.type:
            return Value(self.kernel, getattr(self.kernel.builder, instruction)(self.ir, other.ir))
        return _arithmetic(instruction)(self, other)

    return apply


class Value:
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

    def __neg__(self) -> Value:
        return 0 - self

    def __invert__(self) -> Value:
        return Value(self.kernel, self.kernel.builder.not_(self.ir))

    def __bool__(self) -> bool:
        raise TypeError("a kernel's value is not known yet: use kernel.when(), & and |")


Operand = Value | int


class Variable:
    """A mutable number: read and assign `.value`."""

    def __init__(self, kernel: Kernel, slot: Any) -> None:
        self._kernel, self._slot = kernel, slot

    @property
    def value(self) -> Value:
        return Value(self._kernel, self._kernel.builder.load(self._slot))

    @value.setter
    def value(self, new: Operand) -> None:
        self._kernel.builder.store(self._kernel.integer(new), self._slot)


class Array:
    """A contiguous array argument."""

    def __init__(self, kernel: Kernel, pointer: Any, kind: str) -> None:
        self._kernel, self._pointer = kernel, pointer
        self._signed, self._item = kind.startswith("i"), ir.IntType(int(kind[1:-1]))

    def _address(self, index: Operand) -> Any:
        return self._kernel.builder.gep(self._pointer, [self._kernel.integer(index)], inbounds=True)

    def __getitem__(self, index: Operand) -> Value:
        builder = self._kernel.builder
        return Value(
            self._kernel, (builder.sext if self._signed else builder.zext)(builder.load(self._address(index)), I64)
        )

    def __setitem__(self, index: Operand, new: Operand) -> None:
        builder = self._kernel.builder
        builder.store(builder.trunc(self._kernel.integer(new), self._item), self._address(index))


class Label:
    """The end of a `block`, or the top of a `loop`."""

    def __init__(self, kernel: Kernel, target: Any) -> None:
        self._kernel, self._target = kernel, target

    def jump(self, condition: Value | None = None) -> None:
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
        types = [ir.IntType(int(kind[1:-1])).as_pointer() if kind.endswith("*") else I64 for kind in arguments.values()]
        function = ir.Function(self.module, ir.FunctionType(I64, types), "kernel")
        function.attributes.add("nounwind")
        self._arguments = dict(zip(arguments, function.args, strict=True))
        for name, kind in arguments.items():
            if kind.endswith("*"):
                self._arguments[name].add_attribute("noalias")
        self._entry = ir.IRBuilder(function.append_basic_block())
        self._body = function.append_basic_block()
        self.builder = ir.IRBuilder(self._body)

    def number(self, name: str) -> Value:
        return Value(self, self._arguments[name])

    def array(self, name: str) -> Array:
        return Array(self, self._arguments[name], self._kinds[name])

    def constant(self, operand: Operand) -> Value:
        return Value(self, self.integer(operand))

    def variable(self, initial: Operand = 0) -> Variable:
        variable = Variable(self, self._entry.alloca(I64))
        variable.value = initial
        return variable

    def integer(self, operand: Operand) -> Any:
        if not isinstance(operand, Value):
            return ir.Constant(I64, int(operand))
        return self.builder.zext(operand.ir, I64) if operand.ir.type == BIT else operand.ir

    def condition(self, operand: Operand) -> Any:
        if isinstance(operand, Value) and operand.ir.type == BIT:
            return operand.ir
        return self.constant(operand).ne(0).ir

    def select(self, condition: Operand, yes: Operand, no: Operand) -> Value:
        return Value(self, self.builder.select(self.condition(condition), self.integer(yes), self.integer(no)))

    def min(self, left: Operand, right: Operand) -> Value:
        return self.intrinsic("smin", left, right)

    def max(self, left: Operand, right: Operand) -> Value:
        return self.intrinsic("smax", left, right)

    def assume(self, condition: Value) -> None:
        """Promise the optimiser that the condition holds."""
        self.builder.assume(self.condition(condition))

    def intrinsic(self, name: str, *operands: Operand) -> Value:
        """An LLVM intrinsic over 64-bit integers, such as "ctpop"."""
        function = self.module.declare_intrinsic(f"llvm.{name}", [I64], ir.FunctionType(I64, [I64] * len(operands)))
        return Value(self, self.builder.call(function, [self.integer(operand) for operand in operands]))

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
    def range(self, start: Operand, stop: Operand, step: int = 1) -> Iterator[Value]:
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
            llvm.initialize_native_target()
            llvm.initialize_native_asmprinter()
            machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(
                cpu=llvm.get_host_cpu_name(), features=llvm.get_host_cpu_features().flatten(), opt=level, jit=True
            )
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
