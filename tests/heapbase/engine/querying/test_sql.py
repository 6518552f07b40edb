import json
import re

import polars
import pytest

import heapbase
from heapbase.engine.querying.scripts import all_rows, run_script
from heapbase_builder.errors import DamagedTableError, LimitError
from heapbase_builder.messages import Language, worded
from heapbase_builder.store.store import Store
from heapbase_queries.confinement import Confinement

QUESTION_20 = "SELECT S FROM demo_2021.starts WHERE outcome = 'win' AND depth = 2"


def test_the_relations_have_the_promised_columns(demo):
    values = ["outcome", "plies", "min_plies", "depth"]
    assert {
        name: heapbase.sql(f"FROM demo_2021.{name}").columns for name in ("positions", "moves", "starts", "answers")
    } == {
        "positions": ["a", "b", *values],
        "moves": ["a", "b", *values, "move", "to_a", "to_b", "to_outcome", "to_plies", "to_depth"],
        "starts": ["S", "outcome", "plies", "depth", "unlucky"],
        "answers": ["question", "answer", "status"],
    }
    moves = "SELECT move, to_a, to_b, to_outcome, to_plies FROM demo_2021.moves WHERE a = 7 AND b = 68 ORDER BY 1"
    assert heapbase.sql(moves).rows() == [
        ("a*2", 14, 68, "loss", 0),
        ("a+1", 8, 68, "win", 1),
        ("b*2", 7, 136, "loss", 0),
        ("b+1", 7, 69, "win", 1),
    ]
    assert heapbase.sql("SHOW ALL TABLES")["name"].to_list() == ["answers", "moves", "positions", "runs", "starts"]


def test_every_way_in_and_out(demo, cli, tmp_path):
    (tmp_path / "q.sql").write_bytes(f"-- вопрос 20\r\n{QUESTION_20};\r\n".encode("cp1251"))
    for arguments in ([QUESTION_20], [tmp_path / "q.sql"], ["--file", tmp_path / "q.sql"], ["-"], []):
        assert cli("sql", *arguments, "--format", "csv", stdin=QUESTION_20).stdout == "S\n31\n34\n"
    assert json.loads(cli("sql", QUESTION_20, "--format", "json").stdout) == [{"S": 31}, {"S": 34}]
    assert cli("sql", QUESTION_20).stdout.split() == ["S", "--", "31", "34"]
    for name, read in (("out.csv", polars.read_csv), ("out.parquet", polars.read_parquet)):
        assert cli("sql", QUESTION_20, "--out", tmp_path / name).returncode == 0
        assert read(tmp_path / name)["S"].to_list() == [31, 34]
        assert cli("sql", "SELECT error('late') FROM range(3)", "--out", tmp_path / name).returncode == 2
        assert read(tmp_path / name)["S"].to_list() == [31, 34]


def test_the_sql_that_solve_shows_gives_its_answers():
    solution = heapbase.solve(moves="-3 /up:4", end="s<=30", range="S=31..")
    assert {name: heapbase.sql(sql)["answer"][0].to_list() for name, sql in solution.sql.items()} == solution.answers


def test_a_macro_refuses_what_the_table_leaves_open():
    heapbase.build(name="edge", moves="+1 *2", end="s>=100", range="s=40..60")
    with pytest.raises(heapbase.InputError, match="too narrow"):
        heapbase.sql("FROM edge.loses_in(1)")


@pytest.mark.parametrize(
    "query",
    [
        "COPY (SELECT 1) TO '{file}'",
        "WITH done AS (COPY (SELECT 1) TO '{file}') SELECT 1",
        "SELECT 1; COPY (SELECT 1) TO '{file}'",
        "EXPLAIN ANALYZE COPY (SELECT 1) TO '{file}'",
        "FROM query('WITH done AS (COPY (SELECT 1) TO ''{file}'') SELECT 1')",
        "FROM enable_logging(storage_path := '{file}')",
        "ATTACH '{file}.db'",
        "DROP VIEW demo_2021.positions",
        "CREATE OR REPLACE TEMP VIEW demo_2021.positions AS SELECT 1",
        "CREATE TEMP TABLE t AS WITH done AS (COPY (SELECT 1) TO '{file}') SELECT 1",
        "CREATE MACRO m() AS TABLE FROM enable_logging(storage_path := '{file}'); FROM m()",
        "PIVOT (WITH done AS (COPY (SELECT 1) TO '{file}') SELECT 1 AS x) ON x",
        "SET log_query_path = '{file}'; SELECT 1",
    ],
)
def test_sql_cannot_change_the_store(store, query):
    heapbase.build(name="demo_2021", moves="+1", end="s>=4", range="s=1..3")
    before = {path: path.read_bytes() for path in store.rglob("*") if path.is_file()}
    with pytest.raises(heapbase.InputError):
        heapbase.sql(query.format(file=next(store.rglob("positions*"))))
    assert {path: path.read_bytes() for path in store.rglob("*") if path.is_file()} == before


def test_out_cannot_name_a_stored_file(demo, store):
    with pytest.raises(heapbase.InputError, match="inside the store"):
        heapbase.sql("SELECT 1", out=next(store.rglob("positions*")))


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("SELEC 1", "syntax error"),
        ("FROM demo_2012.starts", "no table 'demo_2012'.*did you mean 'demo_2021'"),
        ("FROM demo_2012.wins_in(2)", "no table 'demo_2012'"),
        ("FROM demo-2021.starts", "demo_2021"),
        ("FROM demo_2021.start", "starts"),
        ("SELECT dept FROM demo_2021.starts", "depth"),
        ("", "no statement"),
    ],
)
def test_broken_sql(demo, query, message):
    with pytest.raises(heapbase.InputError, match=f"(?s){message}"):
        heapbase.sql(query)


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("SELEC 1", "синтаксическая ошибка"),
        ("SELECT rang FROM range(2)", "нет столбца «rang»"),
        ("SELECT t.s FROM (SELECT 1) t", "в «t» нет столбца «s»"),
        ("SELECT range FROM range(2) a, range(2) b", "в нескольких таблицах"),
        ("SELECT range, count(*) FROM range(2)", "указать в GROUP BY"),
        ("SELECT mn(1)", "функции mn нет"),
        ("FROM range(2) WHERE range = 'two'", "текст 'two' стоит.*\n\nстр. 1: "),
        ("FROM range(2) WHERE [range] = 1", "нужен список"),
        ("FROM 'absent.csv'", "не найден"),
    ],
)
def test_the_commonest_mistakes_are_said_in_russian(query, words):
    with pytest.raises(heapbase.InputError, match=r"^SQL: [ -~\n]*$") as caught:
        heapbase.sql(query)
    assert re.search(words, worded(caught.value, Language.RUSSIAN))


def test_only_files_that_a_query_can_touch_are_hashed(monkeypatch):
    monkeypatch.setattr("heapbase_builder.solvers.slabs.SLAB_CELLS", 128)
    table = heapbase.build(name="game", moves="+1 *2", end="a+b>=40", range=["a=1..10", "b=1..39"])
    wheres = ["a = 2", "3 > a AND b < 9", "a BETWEEN 1 AND 2 OR a IN (4, 5)", "a = -1"]
    sound = [heapbase.sql(f"FROM game.positions WHERE {where}").rows() for where in wheres]
    assert [len(rows) for rows in sound] == [37, 16, 144, 0]
    max(table.folder.iterdir()).write_bytes(b"")
    assert [heapbase.sql(f"FROM game.positions WHERE {where}").rows() for where in wheres] == sound
    for query in [
        "FROM game.positions WHERE a = 2 OR b = 3",
        "FROM game.positions WHERE NOT a = 2",
        "FROM game.positions WHERE a < 2.5 + 99",
        "FROM game.positions AS swapped(b, a) WHERE a = 2",
        "FROM game.positions WHERE a = 2 AND b < (SELECT count(*) FROM game.positions)",
        "FROM game.moves WHERE a = 2",
    ]:
        with pytest.raises(DamagedTableError):
            heapbase.sql(query)


def test_a_confined_query(demo, tmp_path):
    def run(query):
        return run_script(Store(), query, all_rows, confinement=Confinement(0.3, 200_000_000)).fetched[1]

    (tmp_path / "private.csv").write_text("secret\n1\n")
    assert run("SELECT count(*) FROM demo_2021.positions") == [(2415,)]
    for query in (f"FROM '{tmp_path}/private.csv'", f"FROM read_csv('{tmp_path}/private.csv')"):
        with pytest.raises(heapbase.InputError):
            run(query)
    with pytest.raises(LimitError, match="longer than"):
        run("SELECT sum(hash(range)) FROM range(10000000000000)")


def test_a_family_s_macros_follow_each_member_s_own_winner(tmp_path):
    family = """
    parameters = { winner = ["last", "other"] }
    game = { heaps = ["s"], moves = ["+1", "+2"], end = "s >= 9" }
    start = { S = "1..8" }
    questions = { 19 = { where = "loses_in(1)" } }
    """
    (tmp_path / "mixed.toml").write_text(family)
    heapbase.sweep(tmp_path / "mixed.toml", name="mixed")
    lost = heapbase.sql("SELECT winner, S FROM mixed.starts WHERE outcome = 'loss' AND depth = 1 ORDER BY ALL").rows()
    assert heapbase.sql("FROM mixed.loses_in(1)").rows() == lost and len({winner for winner, _ in lost}) == 2
