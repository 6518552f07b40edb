"""Python's own `eval` is the reference for the tree, the intervals, the machine code and the SQL."""

import math
import random
from itertools import product

import duckdb
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from heapbase_builder.errors import InputError
from heapbase_builder.rules.expressions import Name, evaluate
from heapbase_builder.rules.intervals import Bounds, assume, surely
from heapbase_builder.rules.notation import formula_text
from heapbase_builder.rules.parser import Parser
from heapbase_builder.solvers.codegen import Scope
from heapbase_builder.solvers.jit import Kernel
from heapbase_queries.session import Session
from heapbase_queries.translate import Translator

SCOPE = {"x": Name("x"), "y": Name("y")}
PYTHON = {
    "gcd": math.gcd,
    "isqrt": math.isqrt,
    "ceil_div": lambda x, y: -(-x // y),
    "digit_sum": lambda x: sum(map(int, str(abs(int(x))))),
    "prime": lambda x: x > 1 and all(x % d for d in range(2, math.isqrt(x) + 1)),
}
FORMS = [
    *(f"({{}} {sign} {{}})" for sign in ["+", "-", "*", "//", "%", "&", "|", "^", "<", "<=", ">", ">=", "==", "!="]),
    *("({} and {})", "({} or {})", "(not {})", "(-{})", "(~{})", "({} if {} else {})", "({} < {} <= {})"),
    *("({} in (1, y))", "({} ** 2)", "({} ** ({} % 3))", "({} << 2)", "({} >> 1)", "(x - x // {})"),
    *("abs({})", "min({}, {})", "max({}, {}, {})", "gcd({}, {})", "isqrt({})", "ceil_div({}, {})"),
    *("digit_sum({})", "prime({})"),
]


def random_text(chance, depth=3):
    if depth == 0 or chance.random() < 0.15:
        return chance.choice(["x", "y", "x", "y", "0", "1", "2", "3", "7", "(-4)"])
    form = chance.choice(FORMS)
    return form.format(*(random_text(chance, depth - 1) for _ in range(form.count("{}"))))


def python_value(text, x, y):
    try:
        return int(eval(text, PYTHON | {"x": x, "y": y}))
    except (ZeroDivisionError, ValueError):
        return None


def test_a_tree_is_written_back_with_the_same_meaning():
    for seed in range(400):
        _, expr, _, values = random_case(seed)
        again = Parser(formula_text(expr, {}, tight=seed % 2 == 0), "test", SCOPE).expression()
        for (x, y), value in list(values.items())[:8]:
            assert value is None or evaluate(again, {"x": x, "y": y}) == value, seed


def random_case(seed):
    chance = random.Random(seed)
    text = random_text(chance)
    box = {name: (low := chance.randint(-9, 6), low + chance.randint(0, 7)) for name in SCOPE}
    points = list(product(*(range(low, high + 1) for low, high in box.values())))
    return text, Parser(text, "test", SCOPE).expression(), box, {point: python_value(text, *point) for point in points}


def machine_code(expr, box):
    kernel = Kernel(x="i64", y="i64", out="i64*")
    kernel.array("out")[0] = Scope(kernel, {name: kernel.number(name) for name in SCOPE}, box, lambda: kernel.ret(1))(
        expr
    )
    compiled, out = kernel.compile(optimise=False), np.zeros(1, np.int64)
    return lambda x, y: None if compiled(x=x, y=y, out=out) else int(out[0])


def tree_value(expr, x, y):
    try:
        return evaluate(expr, {"x": x, "y": y})
    except ArithmeticError:
        return None


def test_the_tree_and_its_intervals():
    for seed in range(2500):
        text, expr, box, values = random_case(seed)
        (low, high), narrowed = Bounds(box)(expr), assume(expr, box)
        for (x, y), value in values.items():
            assert tree_value(expr, x, y) == value, (text, x, y)
            assert Bounds(box).may_fail(expr) if value is None else low <= value <= high, (text, x, y)
            if value:
                assert narrowed["x"][0] <= x <= narrowed["x"][1] and narrowed["y"][0] <= y <= narrowed["y"][1], text
        assert not (surely(expr, box) and 0 in values.values()), text


def test_intervals_of_open_boxes():
    for seed in range(1500):
        text, expr, box, values = random_case(seed)
        low, high = Bounds({"x": (box["x"][0], math.inf), "y": (-math.inf, box["y"][1])})(expr)
        assert all(low <= value <= high for value in values.values() if value is not None), text


def test_machine_code_and_sql():
    with Session() as session:
        for seed in range(150):
            text, expr, box, values = random_case(seed)
            compiled = machine_code(expr, box)
            assert {point: compiled(*point) for point in values} == values, text
            if sound := {point: value for point, value in values.items() if value is not None}:
                rows = ", ".join(f"(({x})::BIGINT, ({y})::BIGINT)" for x, y in sound)
                found = session.execute(f"SELECT x, y, {Translator(box).number(expr)} FROM (VALUES {rows}) t(x, y)")
                assert {(x, y): value for x, y, value in found.fetchall()} == sound, text


@pytest.mark.parametrize("text", ["x + y", "x - y", "x * y", "x // y", "x % y", "x ** y", "abs(x)", "isqrt(x)", "-x"])
def test_the_edges_of_64_bits(text):
    top = 2**63 - 1
    expr, box = Parser(text, "test", SCOPE).expression(), dict.fromkeys(SCOPE, (-top - 1, top))
    compiled = machine_code(expr, box)
    with Session() as session:
        for x, y in product([-top - 1, -2, 3037000499**2 - 1, top], [-1, 0, 2, 63, top]):
            expected = tree_value(expr, x, y)
            assert compiled(x, y) == expected, (x, y)
            try:
                query = f"SELECT {Translator(box).number(expr)} FROM (SELECT ({x})::BIGINT x, ({y})::BIGINT y)"
                assert session.execute(query).fetchall() == [(expected,)], (x, y)
            except duckdb.Error:
                assert expected is None, (x, y)


def test_nested_division_does_not_blow_up_in_sql():
    text = "x" + " // y" * 25
    with Session() as session:
        sql = Translator({}).number(Parser(text, "test", SCOPE).expression())
        assert session.execute(f"SELECT {sql} FROM (SELECT -(2**40)::BIGINT x, 2::BIGINT y)").fetchall() == [
            (-(2**15),)
        ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x + z", "unknown name 'z'"),
        ("x / 2", "rounds down"),
        ("x => 2", "write >="),
        ("x = 2", "write =="),
        ("2x", r"write the \*"),
        ("х + 1", "Latin letters"),
        ("x >=", "stops short"),
        ("__import__('os')", "unknown function"),
        ("x.real", "only whole numbers"),
        ("1.5 * x", "only whole numbers"),
        ("wins_in(1)", "belongs in a question"),
        ("9" * 30, "overflows"),
        ("-" * 100 + "x", "nested deeper"),
        ("x+" * 1500 + "x", "longer than"),
        ("(" * 30 + "x" + " or 2)" * 30, "operations"),
    ],
)
def test_bad_expressions(text, message):
    with pytest.raises(InputError, match=f"^here: .*{message}"):
        Parser(text, "here", SCOPE).expression()


def test_an_error_points_at_its_place():
    with pytest.raises(InputError) as caught:
        Parser("x + yy >= 7", "game.end", SCOPE).expression()
    assert str(caught.value) == "game.end: unknown name 'yy'; did you mean 'y'?\n  x + yy >= 7\n      ^"


TOKENS = [
    *"xy01()[],+-*/%<>=!&|^~.:;'\"\\#\0\n ≥я",
    "**",
    " if ",
    " else ",
    " in ",
    "not ",
    "min(",
    "wins_in(",
    "some_move(",
]


@settings(max_examples=1500)
@given(st.text(max_size=12) | st.lists(st.sampled_from(TOKENS), max_size=14).map("".join))
@pytest.mark.slow
def test_fuzz_only_our_errors_come_out(text):
    for read in (Parser.expressions, lambda parser: parser.assignments(["x", "y"])):
        try:
            assert read(Parser(text, "here", SCOPE, SCOPE))
        except InputError as error:
            assert str(error).startswith("here")
