import random
from itertools import count, product
from pathlib import Path

import duckdb
import pytest

import heapbase_queries
from heapbase.classics.nimbers import factorings, nim_inverse, nim_product
from tests.heapbase.classics import reference


@pytest.fixture(scope="module")
def products():
    """By Conway's definition."""
    table = {}
    for x, y in product(range(20), repeat=2):
        seen = {table[a, y] ^ table[x, b] ^ table[a, b] for a in range(x) for b in range(y)}
        table[x, y] = next(value for value in count() if value not in seen)
    return table


@pytest.fixture(scope="module")
def sql():
    with duckdb.connect() as connection:
        connection.execute((Path(heapbase_queries.__file__).parent / "sql" / "nimbers.sql").read_text(encoding="utf-8"))
        yield lambda query: connection.execute(query).fetchall()


def test_small_products(products):
    assert {pair: nim_product(*pair) for pair in products} == products


def test_published_products(shared):
    table = reference.published(shared)["nim_multiplication"]["table_16x16"]
    assert [[nim_product(x, y) for y in range(16)] for x in range(16)] == table


def test_large_nimbers_form_a_field():
    generator = random.Random(3)
    for bits in (9, 33, 64, 100):
        a, b, c = (generator.getrandbits(bits) | 1 for _ in range(3))
        assert nim_product(nim_product(a, b), c) == nim_product(a, nim_product(b, c))
        assert nim_product(a ^ b, c) == nim_product(a, c) ^ nim_product(b, c)
        assert nim_product(a, nim_inverse(a)) == 1
    assert nim_product(2**64, 2**64) == 3 * 2**63


def test_factorings_are_all_the_pairs():
    for left, right in product(range(6), repeat=2):
        pairs = list(product(range(1 << left, 2 << left), range(1 << right, 2 << right)))
        for wanted in (1, 2, 3, 7, 13, 16, 77, 200, 255, 256):
            found = sorted(filter(None, factorings(wanted, left, right)))
            assert found == [pair for pair in pairs if nim_product(*pair) == wanted]


def test_sql_product(sql, products):
    rows = sql("SELECT x, y, nim_product(x, y) FROM range(20) one(x), range(20) other(y)")
    assert {(x, y): value for x, y, value in rows} == products
    rows = sql("SELECT hash(n) AS a, hash(-n) >> (n % 64)::UBIGINT AS b, nim_product(a, b) FROM range(128) t(n)")
    assert [value for _, _, value in rows] == [nim_product(a, b) for a, b, _ in rows]
    assert sql("SELECT nim_product(NULL, 2), nim_product(2, NULL)") == [(None, None)]
    with pytest.raises(duckdb.ConversionException):
        sql("SELECT nim_product(-1, 2)")


def test_sql_mex_and_sum(sql):
    assert sql("SELECT mex([3, 0, 1, 1]), mex([]), mex([1]), mex([0, NULL, -1, 1])") == [(2, 0, 0, 2)]
    assert sql("SELECT mex(list(n)), nim_sum(list(n)) FROM range(7) t(n)") == [(7, 7)]
    assert sql("SELECT nim_sum(5, 3), nim_sum(1, 2, 3), nim_sum(1, 2, 4, 8), nim_sum([])") == [(6, 0, 15, 0)]
