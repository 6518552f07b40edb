"""Vector code of every width against the scalar pass."""

import platform
import re
from dataclasses import dataclass

import llvmlite.binding as llvm
import pytest

import heapbase
from heapbase_builder.progress import silent
from heapbase_builder.rules.spec import GameSpec, MoveSpec, TaskSpec
from heapbase_builder.rules.task import compile_task
from heapbase_builder.solvers import jit, layout, ordered, slabs, target
from heapbase_builder.solvers.layout import Layout
from heapbase_builder.solvers.ordered import OrderedPass, guess_direction
from heapbase_builder.solvers.target import Target
from heapbase_builder.store.content import hash_rows

HOST = target.host()


@dataclass(frozen=True)
class Widened(Target):
    """Vectors as wide as AVX-512's, which LLVM splits into those that this processor has."""

    vector_bits = 512


TARGETS = {"host": HOST, "512 bits": Widened(HOST.triple, HOST.cpu, HOST.features)}
if platform.machine().lower() in ("x86_64", "amd64"):
    TARGETS["SSE2"] = Target(HOST.triple, "x86-64", "+sse2")

GUARDED = (
    "+1",
    MoveSpec("+3", when="heap % 2 == 0"),
    MoveSpec("*2", when="heap % 3 != 0"),
    MoveSpec("+40", when="to_heap % 7 > 2"),
)
# The rules, the range of every heap, and the bits of a score.
GAMES = {
    "guards": (GameSpec(heaps=("a", "b"), moves=GUARDED, end="a + b >= 400"), (1, 399), 16),
    "holes, and a winner by parity": (
        GameSpec(
            heaps=("a", "b"),
            moves=("+1..3", "*3", "a += 1; b += 2"),
            end="a * b >= 9000 or a + b > 350 or (a + b) % 11 == 7",
            winner="last if (a - b) % 3 == 0 else other",
            losing_move_counts=True,
        ),
        (1, 350),
        16,
    ),
    "shrinking": (GameSpec(moves=("-3", "-5", "//4", "*2//3"), end="s <= 30"), (31, 9000), 32),
    "a long line": (GameSpec(moves=("+1", "+4", "*11"), end="s >= 300000"), (1, 299_999), 32),
    "negative and huge numbers": (
        GameSpec(
            numbers=("x", "y"),
            moves=(
                "x += 1",
                MoveSpec("y += 2", when="abs(y) // 3 % 2 == (x * 10**10 + y) // -7 % 2"),
                "y += 40 + y % 5",
            ),
            end="x >= 5 or y >= 300",
        ),
        (-300, 300),
        16,
    ),
}


@pytest.fixture
def use_vectors(monkeypatch):
    def use(chosen=HOST):
        monkeypatch.setattr(target, "host", lambda: chosen)
        monkeypatch.setattr(layout, "SMALL", 0)
        monkeypatch.setattr(slabs, "SLAB_CELLS", 2**15)
        for module in (layout, ordered):
            monkeypatch.setattr(module, "VECTORS_FROM_CELLS", 0)

    return use


def solver_of(name):
    spec, ends, bits = GAMES[name]
    game = compile_task(TaskSpec(game=spec)).game
    box = dict.fromkeys(game.names, ends)
    return OrderedPass(game, Layout(game, box, silent), guess_direction(game, box), bits, grundy=False)


def content_hash(solver):
    list(solver.run())
    return hash_rows(solver.rows(0, solver.layout.count))


@pytest.mark.parametrize("name", GAMES)
def test_every_width_gives_the_rows_of_the_scalar_pass(name, use_vectors, monkeypatch):
    expected, emit_cell = content_hash(solver_of(name)), OrderedPass._emit_cell

    def counted(solver, here, cell):
        here.kernel.array("stopped_at")[0] += 1
        emit_cell(solver, here, cell)

    monkeypatch.setattr(OrderedPass, "_emit_cell", counted)
    for width, chosen in TARGETS.items():
        use_vectors(chosen)
        solver = solver_of(name)
        assert content_hash(solver) == expected, width
        one_by_one = solver._arrays["stopped_at"][0]
        assert one_by_one < solver.layout.count / 2, width


@pytest.mark.parametrize(
    ("other", "instruction"),
    [
        (Target("x86_64-unknown-linux-gnu", "skylake-avx512", "+avx512bw"), r"vpminsw.*%zmm"),
        (Target("aarch64-unknown-linux-gnu", "generic", "+neon"), r"smin\s+v\d+\.8h"),
    ],
)
def test_it_compiles_for_other_processors(other, instruction, use_vectors, monkeypatch):
    solver = solver_of("guards")
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    use_vectors(other)
    monkeypatch.setattr(jit, "Compiled", lambda source, *_: other.machine(1).emit_assembly(llvm.parse_assembly(source)))
    assert re.search(instruction, OrderedPass(solver.game, solver.layout, 1, 16, grundy=False).compiled)


@pytest.mark.parametrize(
    ("moves", "end", "solver"),
    [
        (("+1", MoveSpec("s += 2 if s != 300 else -2")), "s >= 2000", "retrograde"),
        (("+1", MoveSpec("s += 50 if s != 300 else 0")), "s >= 2000", "retrograde"),
        (("+3", "+100"), "s >= 2050", "retrograde"),
        ((MoveSpec("+2", when="s % 50 != 0"),), "s >= 2000", "ordered"),
    ],
    ids=["backwards", "a pass", "out of the box", "no move"],
)
def test_a_block_leaves_what_is_irregular_to_the_scalar_code(moves, end, solver, use_vectors):
    spec = TaskSpec(game=GameSpec(moves=moves, end=end))
    expected = heapbase.build(spec, name="game", range="s=1..1999")
    use_vectors()
    table = heapbase.build(spec, name="game", range="s=1..1999")
    assert (table.content_hash, table.solver) == (expected.content_hash, solver)


@pytest.mark.parametrize(
    ("guard", "fault"),
    [("1000 // (s - 700) > -9", "division by zero .* at s=700"), ("(2000 - s) * 2**53 > 0", "overflow .* at s=976")],
)
def test_a_fault_is_reported_at_its_position(guard, fault, use_vectors):
    use_vectors()
    spec = TaskSpec(game=GameSpec(moves=("+1", MoveSpec("+2", when=guard)), end="s >= 2000"))
    with pytest.raises(heapbase.InputError, match=fault):
        heapbase.build(spec, name="game", range="s=1..1999")
