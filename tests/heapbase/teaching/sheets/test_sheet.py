import openpyxl
import pytest

import heapbase
from tests.heapbase.documents.readers import csv_rows, docx_pages, moodle_accepts, moodle_questions, pdf_pages, squeezed
from tests.reference import Rules, pupils_lists

TASK = """
[game]
moves = ["+1", "*2"]
end = "s >= {goal}"
[start]
S = "1..{goal}-1"
[questions]
19 = {{ where = "loses_in(1)", answer = "min" }}
20 = {{ where = "wins_in(2)", answer = "{pick}" }}
21 = {{ where = "{last}", answer = "min" }}
"""


def task_text(goal, pick="exactly(2)", last="loses_in(2)"):
    return TASK.format(goal=goal, pick=pick, last=last)


def key_of(goal):
    rules = Rules(lambda p: [(p[0] + 1,), (p[0] * 2,)], lambda p: p[0] >= goal)
    lists = pupils_lists(rules, {s: (s,) for s in range(1, goal)})
    return {"19": lists["L1"][:1], "20": lists["W2"], "21": lists["L2"][:1]}


def cells_of(goal):
    return [" ".join(map(str, answer)) for answer in key_of(goal).values()]


@pytest.fixture(autouse=True)
def tasks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "=a.toml").write_text(task_text(41), encoding="utf-8")
    (tmp_path / "семья.toml").write_text('[parameters]\ngoal = "30..45"' + task_text("goal"), encoding="utf-8")


def test_each_format_reads_back(tmp_path):
    for suffix in ("xlsx", "csv", "docx", "pdf", "xml"):
        assert heapbase.sheet("=a.toml", out=f"key.{suffix}").answers == {"=a.toml": key_of(41)}
    expected = ["=a.toml", *cells_of(41), "+1; ×2", "s ≥ 41", "1 ≤ S ≤ 40"]
    _, header, row = openpyxl.load_workbook("key.xlsx").active.rows
    assert [cell.value for cell in header[:4]] == ["Задача", "19", "20", "21"]
    assert [str(cell.value) for cell in row] == expected
    assert [cell.data_type for cell in row] == list("snsnsss")
    assert csv_rows(tmp_path / "key.csv")[1] == ["'=a.toml", *cells_of(41), "'+1; ×2", "s ≥ 41", "1 ≤ S ≤ 40"]
    for (page,) in (docx_pages(tmp_path / "key.docx"), pdf_pages(tmp_path / "key.pdf")):
        assert squeezed("".join(expected)) in squeezed(page)

    ((name, text, fields),) = moodle_questions(tmp_path / "key.xml")
    assert (name, "не меньше 41" in text) == ("=a.toml", True)
    assert [field[:2] for field in fields] == [(1, "SHORTANSWER")] * 3
    (first,), (low, high), _ = key_of(41).values()
    assert moodle_accepts(fields[0], str(first))
    assert not any(moodle_accepts(fields[0], typed) for typed in (f"{first + 1}", f"{first} или {first + 1}"))
    assert all(moodle_accepts(fields[1], f"{low}{between}{high}") for between in (" ", ";", ", ", ","))
    assert not any(moodle_accepts(fields[1], typed) for typed in (f"{high} {low}", f"{low}", f"{low} 1{high}"))


def test_a_statement_on_stdin_joins_other_tasks(tmp_path, cli):
    statement = cli("write", "=a.toml").stdout
    assert cli("sheet", "demo-2021", "-", "--out", "key.csv", stdin=statement).returncode == 0
    rows = [row[:4] for row in csv_rows(tmp_path / "key.csv")[1:]]
    assert rows == [["demo-2021", "18", "31 34", "30"], ["Задача 2", *cells_of(41)]]


def test_members_of_a_family_are_chosen_by_sql(tmp_path):
    chosen = heapbase.sheet("семья.toml", where="goal > 38 AND well_formed -- a comment", out="key.csv").answers
    assert chosen == {f"goal={goal}": key_of(goal) for goal in range(39, 46) if len(key_of(goal)["20"]) == 2}
    ordered = heapbase.sheet(sql="SELECT goal FROM семья.tasks WHERE goal IN (33, 41) ORDER BY -goal", out="key.csv")
    assert list(ordered.answers) == ["goal=41", "goal=33"]
    assert csv_rows(tmp_path / "key.csv")[2][1:6] == [*cells_of(33), "'+1; ×2", "s ≥ 33"]
    for options, message in [
        ({"where": "goal > 99"}, "no member"),
        ({"where": "gaol = 1"}, "columns goal, q19"),
        ({"sql": "SELECT 1 AS x"}, "lacks goal"),
        ({"sql": "SELECT 7 AS goal"}, "no member goal=7"),
    ]:
        with pytest.raises(heapbase.InputError, match=message):
            heapbase.sheet("семья", out="other.csv", **options)


def test_a_key_that_is_not_exact_is_refused_or_marked(tmp_path, cli):
    (tmp_path / "b.toml").write_text(task_text(41, "exactly(3)", "loses_in(30)"), encoding="utf-8")
    run = cli("sheet", "b.toml", "--out", "key.csv")
    assert (run.returncode, (tmp_path / "key.csv").exists()) == (2, False)
    assert "answer 20 is ambiguous" in run.stderr and "answer 21 is empty" in run.stderr
    for name in ("key.csv", "key.xml"):
        assert cli("sheet", "b.toml", "--out", name, "--mark-inexact").returncode == 0
    first, pair, _ = cells_of(41)
    assert csv_rows(tmp_path / "key.csv")[1][1:4] == [first, f"{pair} (неоднозначен)", "(нет решений)"]
    ((name, _, fields),) = moodle_questions(tmp_path / "key.xml")
    assert ("20: неоднозначен" in name, len(fields)) == (True, 2)


def test_a_task_with_no_exam_wording_still_reaches_moodle(tmp_path):
    text = task_text(41, "min", "loses()").replace('"*2"', '"s = s + 1 + (s ^ 5) % 3"')
    (tmp_path / "b.toml").write_text(text, encoding="utf-8")
    answers = heapbase.sheet("b.toml", out="key.xml", mark_inexact=True).answers["b.toml"]
    ((_, text, fields),) = moodle_questions(tmp_path / "key.xml")
    assert [options for *_, options in fields] == [[str(answer[0])] for answer in answers.values() if answer]
    assert "41" in text and "Задание 21" in text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["=a.toml", "--out", "key.txt"], "must end in"),
        (["=a.toml", "lost.toml", "--out", "key.csv"], "no file 'lost.toml'"),
        (["=a.toml", "--where", "true", "--out", "key.csv"], "no family is named"),
        (["--out", "key.csv"], "name a task"),
        (["key.csv", "--out", "key.csv"], "would replace"),
    ],
)
def test_bad_input_leaves_an_earlier_sheet_alone(tmp_path, cli, arguments, message):
    (tmp_path / "key.csv").write_bytes(b"earlier")
    run = cli("sheet", *arguments)
    assert (run.returncode, message in run.stderr, (tmp_path / "key.csv").read_bytes()) == (2, True, b"earlier")
