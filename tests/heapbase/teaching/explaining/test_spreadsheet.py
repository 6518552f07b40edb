"""The spreadsheet method, recalculated by LibreOffice."""

import shutil
import subprocess

import openpyxl
import pytest

import heapbase
from heapbase.tasks import sources
from heapbase.teaching.explaining.spreadsheet.workbook import MAY_LACK_ROWS, has_spreadsheet
from heapbase_builder.rules.task import compile_task
from tests.heapbase.teaching.explaining.tasks import KINDS, task

LISTS = """[questions]
1 = { where = "loses_within(2)" }
2 = { where = "wins_in(2) and S % 2 == 0", answer = "count" }
3 = { where = "every_move(wins_within(2) or finished())", answer = "largest(2)" }
4 = { where = "loses_in(3)", answer = ["min", "sum"] }
5 = { where = "wins()", answer = "max" }
"""
OWN = task('moves = ["+1", "+4", "*2"]\nend = "s >= 41"', 'S = "5..30"', LISTS)
STARTS = """[questions]
1 = { where = "loses_in(1)", answer = "min", start = { position = "M, M", M = "1.." } }
2 = { where = "wins_in(2)", answer = "largest(2)", descending = true, of = "S", start = { K = 6 } }
3 = { where = "loses_in(2)", answer = "count", of = "K", start = { S = 4 } }
"""
# name: the task with {goal} in it, its goal and another.
TASKS = {kind: (text, goal, other) for kind, (text, goal, other, *_) in KINDS.items()} | {
    "adding the other heap": (
        task('heaps = ["a", "b"]\nmoves = ["+1", "+other"]\nend = "a + b >= {goal}"', 'position = "7, S"\nS = "1.."'),
        41, 63,
    ),
    "larger and smaller": (
        task('heaps = ["a", "b"]\nmoves = [{ do = "+1..2", on = "larger" }, { do = "*2", on = "smaller" }]\n'
             'end = "a + b >= {goal}"', 'position = "9, S"\nS = "1.."'),
        35, 44,
    ),
    "several starts": (
        task('heaps = ["a", "b"]\nmoves = ["+1", "*2"]\nend = "a + b >= {goal}"',
             'position = "K, S"\nK = "1.."\nS = "1.."', STARTS),
        31, 46,
    ),
}  # fmt: skip
GOAL = "Цель: число в условии конца игры"
needs_office = pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")


def text_of(kind, goal=None):
    text, usual, _ = TASKS[kind]
    return text.replace("{goal}", str(goal or usual))


def answers_in(path):
    rows = openpyxl.load_workbook(path, data_only=True)["Задача"].iter_rows(values_only=True)
    found = {text.split()[1].rstrip("."): str(value) for text, value in rows if value is not None and "Задание" in text}
    return {name: [] if text == "нет" else text.split() for name, text in found.items()}


def positions_in(path):
    return openpyxl.load_workbook(path, data_only=True).worksheets[1:]


def key_of(text):
    return {name: list(map(str, answer)) for name, answer in heapbase.solve(text=text).answers.items()}


def changed(source, target, settings):
    """A copy with no saved values, as openpyxl writes it, so that LibreOffice must compute them."""
    book = openpyxl.load_workbook(source)
    cells = {title.value: cell for title, cell in book["Задача"].iter_rows()}
    for title, value in settings.items():
        cells[title].value = value
    book.save(target)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Each spreadsheet as it was written, and in `out` as LibreOffice computes it, with and without changes."""
    folder = tmp_path_factory.mktemp("sheets")
    (copies := folder / "copies").mkdir()
    for kind, text in {"own": OWN, **{kind: text_of(kind) for kind in TASKS}}.items():
        heapbase.explain(text=text, out=folder / f"{kind}.xlsx", store=folder / "store")
        changed(folder / f"{kind}.xlsx", copies / f"{kind}.xlsx", {})
    for kind, (_, _, goal) in TASKS.items():
        changed(folder / f"{kind}.xlsx", copies / f"{kind} goal.xlsx", {GOAL: goal})
    rules = {GOAL: 90, "Начальное значение a": 5, "Ход 1: сколько прибавить": 2, "Ход 2: на что умножить": 3}
    changed(folder / "two heaps.xlsx", copies / "rules.xlsx", rules)
    changed(folder / "growing.xlsx", copies / "far.xlsx", {GOAL: 5000})
    changed(folder / "shrinking.xlsx", copies / "outgrown.xlsx", {GOAL: 90})
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", folder / "out", *copies.iterdir()]
    subprocess.run(command, check=True, capture_output=True, timeout=600)
    return folder


@needs_office
@pytest.mark.parametrize("kind", TASKS)
@pytest.mark.slow
def test_the_formulas_give_the_key_and_follow_the_goal(kind, folder):
    assert answers_in(folder / "out" / f"{kind}.xlsx") == key_of(text_of(kind))
    other = key_of(text_of(kind, TASKS[kind][2]))
    assert answers_in(folder / "out" / f"{kind} goal.xlsx") == other != key_of(text_of(kind))


@needs_office
@pytest.mark.parametrize("kind", [*TASKS, "own"])
@pytest.mark.slow
def test_a_preview_shows_what_the_formulas_give(kind, folder):
    saved, computed = (
        [[cell or None for cell in row] for page in positions_in(path) for row in page.values]
        for path in (folder / f"{kind}.xlsx", folder / "out" / f"{kind}.xlsx")
    )
    assert saved == computed
    assert answers_in(folder / f"{kind}.xlsx") == answers_in(folder / "out" / f"{kind}.xlsx")


@needs_office
@pytest.mark.slow
def test_the_moves_and_the_first_heap_are_live_too(folder):
    text = task('heaps = ["a", "b"]\nmoves = ["+2", "*3"]\nend = "a + b >= 90"', 'position = "5, S"\nS = "1..84"')
    assert answers_in(folder / "out" / "rules.xlsx") == key_of(text)


@needs_office
@pytest.mark.slow
def test_other_questions_are_answered_or_said_not_to_be(folder):
    key = key_of(OWN)
    del key["5"]
    assert answers_in(folder / "out" / "own.xlsx") == key
    texts = [text for text, _ in openpyxl.load_workbook(folder / "own.xlsx")["Задача"].values]
    assert "Задание 5: формулами этой таблицы не решается." in texts


@needs_office
@pytest.mark.slow
def test_a_goal_beyond_the_rows_gives_no_answer(folder):
    assert {" ".join(words) for words in answers_in(folder / "out" / "far.xlsx").values()} == {"не хватает строк"}


@needs_office
@pytest.mark.slow
def test_an_open_range_warns_when_its_numbers_outgrow_the_rows(folder):
    for name, warns in (("shrinking goal", False), ("outgrown", True)):
        page = openpyxl.load_workbook(folder / "out" / f"{name}.xlsx", data_only=True)["Задача"]
        assert (MAY_LACK_ROWS in [text for text, _ in page.values]) == warns


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (task('moves = ["+1..20"]\nend = "s >= 90"', 'S = "1..89"'), "too many moves"),
        (task('moves = ["+1", "*2"]\nend = "s >= 10**6"', 'S = "1.."'), "too large"),
        (task('heaps = ["a", "b"]\nmoves = ["+1", "*2"]\nend = "a + b >= 20"', 'K = "1..5"\nS = "1..9"', ""),
         "one heap"),
        (task('moves = ["+1", "-2"]\nend = "s <= 3"', 'S = "4..20"'), "beyond any number of rows"),
    ],
)  # fmt: skip
def test_a_task_with_no_spreadsheet_is_told_why(text, reason, tmp_path):
    with pytest.raises(heapbase.InputError, match=reason):
        heapbase.explain(text=text, out=tmp_path / "a.xlsx")
    assert not has_spreadsheet(compile_task(sources.parse(text.encode())[0].source.spec))
    assert not (tmp_path / "a.xlsx").exists()
