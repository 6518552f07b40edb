"""Scripts, parameters, tables built on demand, hints and listings."""

import io
import shutil
import sys

import polars
import pytest

import heapbase
from heapbase.cli.app import main
from heapbase.engine.querying.completion import Vocabulary
from heapbase.engine.querying.ready import ready_columns
from heapbase.engine.querying.scripts import ScriptRunner, all_rows
from heapbase_builder.errors import DamagedTableError
from heapbase_builder.store.store import Store


def rows(script, **options):
    return heapbase.sql(script, **options).rows()


def test_a_catalogue_table_is_built_when_it_is_named_unless_the_user_has_one():
    stages = []
    assert rows("FROM Demo_2021.wins_in(2)", progress=lambda stage, *_: stages.append(stage)) == [(31,), (34,)]
    assert "demo_2021" in stages[0]
    heapbase.build(name="demo_2022", moves="+1", end="s>=4", range="s=1..3")
    assert rows("SELECT s FROM demo_2022.positions") == [(1,), (2,), (3,)]
    assert heapbase.tables(catalogue=True).filter("stored")["name"].to_list() == ["demo_2021", "demo_2022"]


@pytest.mark.parametrize("name", ["two_heaps", "demo_2021"])
def test_a_user_s_interrupted_sweep_is_not_discarded_for_the_catalogue_s(store, name):
    begun = store / ".heapbase-sweeps" / name / "another-key"
    begun.mkdir(parents=True)
    with pytest.raises(heapbase.InputError, match="not finished"):
        heapbase.sql(f"FROM {name}.answers")
    assert begun.is_dir()


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("SELECT 1; SELECT ';' -- ;\n;; /* я */", [(";",)]),
        ("SET VARIABLE k = (SELECT 2); SELECT getvariable('k'); RESET VARIABLE k", [(2,)]),
        ('CREATE TEMP VIEW "мой вид"(n) AS FROM range(2); FROM "мой вид"', [(0,), (1,)]),
        (
            "CREATE MACRO upto(n) AS TABLE FROM range(n); CREATE TEMP MACRO f(x) AS -x; SELECT f(range) FROM upto(2)",
            [(0,), (-1,)],
        ),
        (
            "CREATE TEMP TABLE t(a DECIMAL(4, 0), b INT); INSERT INTO t (a, b) VALUES (1, 2), (3, 4);"
            " UPDATE t SET b = b + 1 WHERE a = 1; DELETE FROM t WHERE a = 3; SELECT b FROM t; DROP TABLE t",
            [(3,)],
        ),
        ("PIVOT (FROM range(3) a(n) JOIN range(3) b(n) USING (n)) ON n % 2 USING count(*)", [(2, 1)]),
        ("CREATE TEMP TABLE t AS PIVOT (FROM range(2)) ON range USING sum(range); FROM t", [(0, 1)]),
        ("CREATE TEMP TABLE t AS SELECT 1", []),
    ],
)
def test_a_script_gives_its_last_result(script, expected):
    assert rows(script) == expected


def test_explain_prints_the_plan_as_it_is(cli):
    plan = cli("sql", "EXPLAIN FROM range(3)").stdout.lower()
    assert "range" in plan and "explain_value" not in plan


def test_parameters_are_values_and_never_sql():
    assert rows("SET VARIABLE a = ?; SELECT getvariable('a'), ?", params=[1, "'; --"]) == [(1, "'; --")]
    assert rows("SELECT $a; SELECT $B + $a", params={"a": 1, "b": 2}) == [(3,)]
    for params, code in (([], "parameter_count"), ({"b": 1}, "parameter_lacking"), ("1", "parameters_type")):
        with pytest.raises(heapbase.InputError) as refusal:
            heapbase.sql("SELECT $a", params=params)
        assert refusal.value.code == f"sql.{code}"


@pytest.mark.parametrize(
    ("query", "hint"),
    [
        ("FROM starts", "demo_2025.starts"),
        ("FROM tasks", "two_heaps.tasks"),
        ("FROM wins_in(2)", r"demo_2025.wins_in\(2\)"),
        ("FROM demo_2026", "demo_2026.starts"),
        ("FROM one_heap", "one_heap.tasks"),
        ("FROM all_task", "'all_tasks'"),
        ("FROM kp-050.starts", "called kp_050"),
        ('FROM "kp-050".starts', "called kp_050"),
        ("FROM kp_50.starts", "'kp_050'"),
        ("SELECT demo_2021.wins_in(2)", "after FROM"),
        ("FROM two_heap.tasks", "'two_heaps'"),
        ("CREATE TEMP TABLE pupils(a INT); FROM pupil", "'pupils'"),
        ("CREATE TABLE t AS SELECT 1", "CREATE TEMP"),
    ],
)
def test_a_mistake_gets_our_hint(query, hint):
    with pytest.raises(heapbase.InputError, match=hint):
        heapbase.sql(query)


def test_a_table_named_as_a_word_of_sql_needs_quotation_marks():
    heapbase.build(name="both", moves="-1", range="s=0..3")
    with pytest.raises(heapbase.InputError, match='called "both"'):
        heapbase.sql("FROM both.positions")


def test_a_view_in_a_shell_reads_all_of_a_table_that_was_replaced(monkeypatch):
    monkeypatch.setattr("heapbase_builder.solvers.slabs.SLAB_CELLS", 128)
    heapbase.build(name="game", moves="+1", end="a+b>=99", range=["a=1..2", "b=1..30"])
    with ScriptRunner(Store()) as runner:
        runner.run("CREATE TEMP VIEW whole AS FROM game.positions", all_rows)
        heapbase.build(name="game", moves="+1", end="a+b>=99", range=["a=1..10", "b=1..30"])
        runner.run("FROM game.positions WHERE a = 1", all_rows)
        assert runner.run("SELECT count(*) FROM whole", all_rows).fetched[1] == [(300,)]


def test_listings_agree_with_the_tables_themselves(store):
    heapbase.solve(["demo-2021", "demo-2022", "demo-2023", "kp-095"])
    heapbase.build(name="bare", moves="-1 -2", range="s=0..9", grundy=True)
    listed = rows("SHOW ALL TABLES")
    with heapbase.connect() as connection:
        assert listed == connection.execute("FROM (SHOW ALL TABLES) WHERE schema != 'main' ORDER BY 2, 3").fetchall()
    names = [name for (name,) in rows("CREATE TEMP TABLE mine(a INT); SHOW TABLES")]
    assert names == sorted(["all_answers", "all_tasks", "mine", *(f"{row[1]}.{row[2]}" for row in listed)])
    real = {row[2]: set(row[3]) for row in listed if row[1] == "kp_095"}
    assert all(set(columns) == real[relation] for relation, columns in ready_columns("kp_095").items())


def test_a_shell_keeps_temporary_objects_and_follows_the_store():
    with ScriptRunner(Store()) as runner:
        runner.run("CREATE TEMP TABLE mine AS SELECT 5 AS zed", all_rows)
        for last in (3, 5):
            heapbase.build(name="game", moves="+1", end="s>=6", range=f"s=1..{last}")
            assert runner.run("SELECT max(s) + max(zed) FROM game.positions, mine", all_rows).fetched[1] == [
                (last + 5,)
            ]
        vocabulary = Vocabulary(Store(), runner.temporary_columns())
    for text, words in {
        "FROM game.po|": ["positions"],
        "SELECT min_| FROM game.positions": ["min_plies"],
        "SELECT m.to_o| FROM kp_050.moves m": ["to_outcome"],
        "FROM mine WHERE z|": ["zed"],
        "from two_h|": ["two_heaps"],
        "FROM all_tasks WHERE fea|": ["features"],
    }.items():
        assert vocabulary.completions(text.replace("|", ""), text.index("|"))[1] == words


def test_a_connection_takes_parameters_and_frames_and_checks_files_first():
    damaged = heapbase.build(name="damaged", moves="+1", end="s>=4", range="s=1..3")
    next(damaged.folder.iterdir()).write_bytes(b"")
    with pytest.raises(DamagedTableError):
        heapbase.connect("damaged")
    heapbase.solve("demo-2021")
    with pytest.warns(UserWarning, match="'damaged' is damaged"):
        connection = heapbase.connect()
    guesses = polars.DataFrame({"S": [31, 32]})  # noqa: F841
    query = "SELECT S, mex([0]) FROM guesses JOIN demo_2021.wins_in(?) USING (S)"
    assert connection.execute(query, [2]).fetchall() == [(31, 1)]


def test_a_table_s_folder_can_be_handed_to_another_store(store, tmp_path):
    heapbase.solve("demo-2021")
    shutil.copytree(store / "tables" / "demo_2021", tmp_path / "theirs" / "tables" / "gift")
    assert rows("FROM gift.wins_in(2)", store=tmp_path / "theirs") == [(31,), (34,)]
    assert heapbase.verify("gift", store=tmp_path / "theirs")[0].ok


@pytest.mark.parametrize(("format", "expected"), [("csv", "имя\nПетя ≥ ²\n"), ("json", '"\\u041f')])
def test_csv_and_json_are_utf8_where_stdout_is_not(monkeypatch, format, expected):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding="cp1251"))
    with pytest.raises(SystemExit):
        main(["sql", "SELECT 'Петя ≥ ²' AS имя", "--format", format])
    assert expected in sys.stdout.buffer.getvalue().decode("utf-8")
