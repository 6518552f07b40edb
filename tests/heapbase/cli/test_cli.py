import inspect
import os
import subprocess
import sys

import pytest

import heapbase
from heapbase.cli.app import command_names

TASK = '# Задание ≥ 19\n[game]\nmoves = ["+1", "*2"]\nend = "s ≥ 29"\n[start]\nS = "1..28"\n'
TWO_HEAPS = ["--moves", "+1 *2", "--end", "a+b>=77"]


def test_solve_from_flags(cli):
    (line,) = cli("solve", *TWO_HEAPS, "--start", "7,S", "--range", "S=1..69", "--json").json
    assert list(line) == ["task", "table", "answers", "status", "warnings"]
    assert (line["task"], line["answers"]["W2"], line["answers"]["L2"]) == ("-", [31, 34], [30, 33])
    (line,) = cli("solve", "--moves", "-3 -5 //4", "--end", "s<=30", "--range", "S=31..200", "--json").json
    assert line["answers"]["L1"] == [124, 125, 126]
    (line,) = cli("solve", *TWO_HEAPS, "--start", "7,30", "--json").json
    assert line["answers"] == {"winner": [2]}


def test_solve_shows_the_game_the_answers_and_all_that_fit(cli):
    shown = cli("solve", "demo-2021").stdout
    for text in ("multiply by 2", "a + b >= 77", "Answer 20: 31 34\n", "Answer 21: 30    (all that fit: 30 33)"):
        assert text in shown


def test_solve_goes_on_after_a_bad_task(cli):
    run = cli("solve", "demo-2012", "-", "missing.toml", "demo-2022", "--json", stdin=TASK)
    assert run.returncode == 2
    assert [(line["task"], "error" in line) for line in run.json] == [
        ("demo-2012", True),
        ("-", False),
        ("missing.toml", True),
        ("demo-2022", False),
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1251"])
def test_task_files_as_windows_saves_them(tmp_path, encoding):
    path = tmp_path / "Задача 1.toml"
    text = TASK.replace("≥", ">=") if encoding == "cp1251" else TASK
    path.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    solution = heapbase.solve(path)
    assert (solution.table, solution.answers["W2"]) == ("задача_1", [7, 13])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["solve"], "name a task"),
        (["solve", "demo-2O21"], "did you mean 'demo-2021'"),
        (["solve", "demo-2021", "--moves", "+1"], "not both"),
        (["solve", *TWO_HEAPS, "--range", "S=1..69"], "--start is missing"),
        (["solve", *TWO_HEAPS, "--start", "7,S"], "--range is missing"),
        (["solve", *TWO_HEAPS, "--start", "7,S", "--range", "1..69"], "needs a name"),
        (["solve", *TWO_HEAPS, "--start", "7,S", "--range", "S=9..1"], "is empty"),
        (["solve", *TWO_HEAPS, "--start", "7,S", "--range", "S=80..90"], "no starts"),
        (["solve", "--moves", "+1 /2", "--end", "s>9", "--range", "S=1..9"], "/exact:2"),
        (["solve", "--moves", "+1", "--end", "digit_sum(s)>99", "--range", "S=1..10**12"], "the limit is"),
        (["build", *TWO_HEAPS, "--range", "a=1..9", "--range", "b=1..9"], "--name is missing"),
        (["build", "--name", "x", *TWO_HEAPS, "--range", "a=1..9"], "'b' needs a range"),
        (["build", "--name", "x", *TWO_HEAPS, "--range", "a=1..9", "--range", "b=1.."], "both ends"),
        (["build", "--name", "x", *TWO_HEAPS, "--range", "a=1..9", "--range", "b=-1..9"], "outside 0.."),
        (["build", "--name", "x", *TWO_HEAPS, "--range", "a=80..90", "--range", "b=1..9"], "already over"),
        (["solve", "--moves", "+1", "--moves=*2", "--end", "s>9", "--range", "S=1..9"], "--moves is given twice"),
        (["solve", "--moves", "+1*2", "--end", "s>9", "--range", "S=1..9"], "looks like several moves"),
        (["solve", "--moves", "+1", "--end", "S>9", "--start", "7,S", "--range", "S=1..9"], "names no heap"),
        (["solve", "--moves", "+1", "--end", "a>9 | b>9", "--start", "7,S", "--range", "S=1..9"], "with 'or'"),
        (["drop", "nothing"], "no table 'nothing'"),
        (["verify", "nothing"], "no table 'nothing'"),
        (["sql", "--file", "missing.sql"], "no file 'missing.sql'"),
    ],
)
def test_bad_input(cli, arguments, message):
    run = cli(*arguments)
    assert (run.returncode, run.stdout) == (2, "")
    assert message in run.stderr


def test_tables_and_drop(cli):
    cli("build", "--name", "demo", *TWO_HEAPS, "--range", "a=1..76", "--range", "b=1..76")
    assert [(line["name"], line["rows"]) for line in cli("tables", "--json").json] == [("demo", 2850)]
    assert "a=1..76 b=1..76" in cli("tables").stdout
    assert cli("drop", "demo").returncode == 0
    assert heapbase.tables().is_empty()


@pytest.mark.parametrize("is_terminal", [True, False])
def test_a_long_job_shows_progress_on_a_terminal_alone(cli, monkeypatch, is_terminal):
    monkeypatch.setattr("heapbase.cli.output._QUIET_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    monkeypatch.setenv("TERM", "xterm")
    run = cli("build", "--name", "demo", *TWO_HEAPS, "--range", "a=1..76", "--range", "b=1..76")
    assert ("100%" in run.stderr) == is_terminal
    assert "%" not in run.stdout


def test_output_survives_cp1251_and_solve_loads_no_heavy_extra():
    script = "import sys\nfrom heapbase.cli.app import main\ntry: main(['solve', '-'])\nfinally: print(*sys.modules)"
    environment = os.environ | {"PYTHONIOENCODING": "cp1251"}
    run = subprocess.run([sys.executable, "-c", script], input=TASK.encode(), env=environment, capture_output=True)
    assert run.returncode == 0
    assert b"when s >= 29" in run.stdout
    assert not {b"polars", b"rich", b"matplotlib", b"pandas"} & set(run.stdout.split())


@pytest.mark.parametrize("name", command_names())
def test_every_command_has_its_twin(name, cli):
    assert name in heapbase.__all__
    assert inspect.getdoc(getattr(heapbase, name))
    assert "Usage" in cli(name, "--help").stdout


def test_natural_spellings_of_starts_and_ranges():
    for start, ranges in [("(7; S)", "1 ≤ S ≤ 69"), ((7, "S"), {"S": (1, None)}), ("7,S", {"s": range(1, 70)})]:
        assert heapbase.solve(moves=["+1", "*2"], end="a+b>=77", start=start, range=ranges).answers["W2"] == [31, 34]
    for wrong in ({"end": 29}, {"moves": ["+1", 2]}, {"name": 5.5}):
        with pytest.raises(heapbase.InputError):
            heapbase.solve(**{"moves": "+1", "end": "s>9", "range": "S=1..9"} | wrong)


def test_likely_slips_in_the_rules_get_a_warning():
    solution = heapbase.solve(moves="+1", end="s^2 >= 900", range="S=1..9")
    assert [notice.code for notice in solution.warnings] == ["xor", "none_fit"]


def test_each_task_of_a_call_keeps_its_own_table(tmp_path):
    paths = [tmp_path / folder / "task.toml" for folder in "ab"]
    for path, where in zip(paths, ("wins_in(2)", "loses_in(2)"), strict=True):
        path.parent.mkdir()
        path.write_text(f'{TASK}[questions]\n20 = {{ where = "{where}" }}', encoding="utf-8")
    for solution in heapbase.solve(paths):
        assert heapbase.sql(f"SELECT answer FROM {solution.table}.answers").row(0) == (solution.answers["20"],)
