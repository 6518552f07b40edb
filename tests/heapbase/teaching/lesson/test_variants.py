import json
import pickle
import random
from dataclasses import replace

import openpyxl
import pytest

import heapbase
from heapbase.engine.sharing import SharedJobs
from heapbase.tasks import catalogue
from heapbase.teaching.lesson import class_set, members
from heapbase.teaching.lesson.choosing import Candidate, choose
from tests.heapbase.documents.readers import csv_rows, docx_pages, moodle_accepts, moodle_questions, pdf_pages, squeezed
from tests.reference import Rules, pupils_lists

SMALL = """
[parameters]
step = "1..2"
goal = "30..45"
[game]
moves = ["+step", "*2"]
end = "s >= goal"
[start]
S = "1..goal-1"
[questions]
19 = { where = "loses_in(1)", answer = "min" }
20 = { where = "wins_in(2)", answer = "exactly(2)" }
21 = { where = "loses_in(2)", answer = "min" }
"""


def one_heap_lists(goal, factor, *steps):
    rules = Rules(lambda p: [(p[0] * factor,), *((p[0] + step,) for step in steps)], lambda p: p[0] >= goal)
    return pupils_lists(rules, {s: (s,) for s in range(1, goal)})


def lists_of(variant):
    return one_heap_lists(*(variant.parameters[name] for name in ("goal", "factor", "small", "large")))


def key_file(folder):
    header, *rows = csv_rows(folder / "key.csv")
    assert header == ["variant", "19", "20", "21"]
    return {int(row[0]): dict(zip(header[1:], ([*map(int, c.split())] for c in row[1:]), strict=True)) for row in rows}


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    home = tmp_path_factory.mktemp("lesson")
    return heapbase.variants("one-heap", count=30, seed=1, out=home / "11[А]", store=home / "store")


@pytest.fixture
def small(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "small.toml").write_text(SMALL, encoding="utf-8")
    return "small.toml"


def test_keys_are_right_distinct_and_hard_to_guess(lesson):
    key = key_file(lesson.folder)
    assert key == {variant.number: variant.answers for variant in lesson.variants}
    for variant in lesson.variants:
        lists = lists_of(variant)
        assert variant.answers == {"19": lists["L1"][:1], "20": lists["W2"][:2], "21": lists["L2"][:1]}
        assert variant.answers["21"][0] != variant.answers["20"][0] - 1
    assert [len({tuple(one[name]) for one in key.values()}) for name in ("19", "20", "21")] == [30, 30, 30]
    assert [table.name for table in (lesson.folder.parent / "store" / "tables").iterdir()] == ["one_heap"]


@pytest.mark.slow
def test_each_written_statement_solves_to_its_key(lesson):
    paths = [lesson.folder / "tasks" / f"{number:02}.txt" for number in range(1, 31)]
    assert sorted((lesson.folder / "tasks").iterdir()) == paths
    solutions = heapbase.solve(paths)
    assert [solution.answers for solution in solutions] == list(key_file(lesson.folder).values())
    assert {status for solution in solutions for status in solution.status.values()} == {"exact"}


@pytest.mark.parametrize(("name", "read"), [("paper.pdf", pdf_pages), ("paper.docx", docx_pages)])
def test_the_paper_has_a_variant_a_page_and_nothing_else(lesson, name, read):
    for variant, page in zip(lesson.variants, read(lesson.folder / name), strict=True):
        head, body, rest = squeezed(page).partition(squeezed(variant.statement))
        assert body and head.replace("_", "") == f"Вариант{variant.number}Фамилия,имяКлассКоднабора{lesson.code}"
        assert rest.removesuffix(str(variant.number) if "pdf" in name else "") == "Ответ19Ответ20Ответ21"


def test_the_key_the_solutions_and_moodle_agree(lesson):
    folder = lesson.folder
    assert sorted(lesson.files) == sorted(path for path in folder.rglob("*.*") if path.name != "marks.xlsx")
    rows = list(openpyxl.load_workbook(folder / "key.xlsx").active.values)[2:]
    printed, solutions = squeezed(pdf_pages(folder / "key.pdf")[0]), docx_pages(folder / "solutions.docx")
    solutions_pdf = squeezed("".join(pdf_pages(folder / "solutions.pdf")))
    questions = moodle_questions(folder / "moodle.xml")
    for variant, row, solution, (name, text, fields) in zip(lesson.variants, rows, solutions, questions, strict=True):
        cells = [" ".join(map(str, answer)) for answer in variant.answers.values()]
        assert list(map(str, row[:4])) == [str(variant.number), *cells]
        assert squeezed(f"{variant.number}{''.join(cells)}+{variant.parameters['small']}") in printed
        assert all(squeezed(f"Ответ21{''.join(cells)}") in where for where in (squeezed(solution), solutions_pdf))
        assert name == f"Вариант {variant.number:02}" and variant.statement.splitlines()[1] in text
        assert all(moodle_accepts(field, cell) for field, cell in zip(fields, cells, strict=True))
        assert f"S = {variant.answers['21'][0]} " in solution and "small" not in solution


def with_any(variant):
    """The usual program's answers where `all` was typed as `any`."""
    small, large, factor, goal = variant.parameters.values()

    def wins(s, plies):
        if s >= goal or plies == 0:
            return s >= goal and plies % 2 == 0
        return any(wins(after, plies - 1) for after in (s + small, s + large, s * factor))

    fits = [[s for s in range(1, goal) if wins(s, n) and not wins(s, n - 2)] for n in (2, 3, 4)]
    return [fits[0][:1], fits[1][:2], fits[2][:1]]


def test_a_class_goes_from_the_blank_form_to_marks(lesson, cli, tmp_path):
    book = openpyxl.load_workbook(lesson.folder / "responses.xlsx")
    expected = []
    for variant, row in zip(lesson.variants, book.active.iter_rows(min_row=2), strict=False):
        assert [cell.value for cell in row] == [None, variant.number, None, None, None, None]
        assert {cell.number_format for cell in row[2:5]} == {"@"}
        right = list(variant.answers.values())
        given, slip = [
            (right, None),
            ([answer[::-1] for answer in right], "swapped_order"),
            ([[value + 1 for value in answer] for answer in right], "off_by_one"),
            (with_any(variant), "any_all"),
        ][variant.number % 4]
        row[0].value = f"Ученик {variant.number}"
        for cell, answer in zip(row[2:5], given, strict=True):
            cell.value = ",".join(map(str, answer))
        points = {name: int(one == own) for name, one, own in zip(variant.answers, given, right, strict=True)}
        expected.append((row[0].value, variant.number, points, slip))
    book.save(tmp_path / "filled.xlsx")
    run = cli("grade", lesson.folder, tmp_path / "filled.xlsx", "--json")
    for line, (pupil, number, points, slip) in zip(run.json, expected, strict=True):
        assert (line["pupil"], line["variant"]) == (pupil, number)
        if line["total"] is None:  # 10,9 could have been 10,90
            assert [problem["code"] for problem in line["problems"]] == ["decimal"] and points["20"] == 0
            continue
        assert (line["points"], line["total"]) == (points, sum(points.values()))
        named = {one["question"] for one in line.get("slips", []) if one["code"] == slip}
        assert named == {name for name, point in points.items() if not point}
    assert sum(line["total"] is not None for line in run.json) >= 25


def test_a_guessable_key_is_used_only_with_a_warning(lesson, tmp_path):
    made = heapbase.variants(
        "one_heap", count=1, seed=1, where="guessable", out=tmp_path / "set", store=lesson.folder.parent / "store"
    )
    answers = made.variants[0].answers
    assert (answers["21"][0] + 1, [notice.code for notice in made.warnings]) == (answers["20"][0], ["guessable"])


def test_the_key_workbook_can_stand_in_for_the_key_file(lesson, tmp_path):
    (tmp_path / "key.csv").write_bytes((lesson.folder / "key.xlsx").read_bytes())
    (tmp_path / "a.csv").write_text("pupil,variant,19,20,21\nA,30,,,\n", encoding="utf-8")
    assert heapbase.grade(tmp_path, tmp_path / "a.csv").marks[0].key == lesson.variants[-1].answers


def test_marks_follow_an_edited_key(lesson, tmp_path):
    first = lesson.variants[0]
    (tmp_path / "set.json").write_bytes((lesson.folder / "set.json").read_bytes())
    (tmp_path / "key.csv").write_text("Вариант;19;20;21\n1;500;7 8;9\n", encoding="cp1251")
    rows = f"pupil,variant,19,20,21\nA,1,500,7 8,9\nB,1,{first.answers['19'][0]},,\n"
    (tmp_path / "a.csv").write_text(rows, encoding="utf-8")
    marks = heapbase.grade(tmp_path, tmp_path / "a.csv").marks
    assert [(mark.total, mark.slips) for mark in marks] == [(3, ()), (0, ())]
    glued = "".join(map(str, first.answers["20"]))
    (tmp_path / "key.csv").write_text(f"variant;19;20;21\n1;500;{glued};9\n", encoding="utf-8")
    with pytest.raises(heapbase.InputError, match="run together"):
        heapbase.grade(tmp_path, tmp_path / "a.csv")


@pytest.mark.parametrize(
    ("name", "narrowed"),
    [("two-heaps", ('"40..130"', '"40..44"')), ("shrinking", ('"10..60"', "30")), ("overshoot", ('"25..150"', "40"))],
)
@pytest.mark.slow
def test_the_other_families_make_sets_that_read_back(tmp_path, name, narrowed):
    text = catalogue.find(name).read_text(encoding="utf-8")
    assert narrowed[0] in text
    (tmp_path / "family.toml").write_text(text.replace(*narrowed), encoding="utf-8")
    made = heapbase.variants(tmp_path / "family.toml", count=1, seed=3, out=tmp_path / "set")
    assert heapbase.solve(made.folder / "tasks" / "01.txt").answers == key_file(made.folder)[1]


def test_choosing_ignores_the_order_of_rows_and_takes_guessable_keys_last():
    pool = [Candidate((n,), ((n // 2,), (n // 2 + 100, 300), (500,)), n >= 20) for n in range(40)]
    chosen = choose(pool, 13, seed=5)
    assert [one.guessable for one in chosen] == [False] * 10 + [True] * 3
    assert len({one.key for one in chosen}) == 13
    assert choose(random.Random(0).sample(pool, 40), 13, seed=5) == chosen != choose(pool, 13, seed=6)


def test_choosing_takes_another_game_before_another_goal():
    pool = [Candidate((step, goal), ((100 * step + goal,),), False) for step in range(4) for goal in range(50)]
    for seed in range(5):
        steps = [one.values[0] for one in choose(pool, 8, seed, game=lambda one: one.values[0])]
        assert sorted(steps[:4]) == sorted(steps[4:]) == [0, 1, 2, 3]


@pytest.mark.slow
def test_a_seed_repeats_a_set_and_an_earlier_set_is_never_lost(small, tmp_path, cli):
    options = ["variants", small, "--count", 2, "--where", "step = 1", "--out", "new/set", "--json"]
    first = cli(*options)
    assert first.returncode == 0
    for line in first.json:
        assert line["parameters"]["step"] == 1
        assert line["answers"]["20"] == one_heap_lists(line["parameters"]["goal"], 2, 1)["W2"]
    folder = tmp_path / "new" / "set"
    seed = json.loads((folder / "set.json").read_bytes())["seed"]
    assert f"seed {seed}" in first.stderr
    (folder / "responses.xlsx").write_bytes(b"filled in")
    refused = cli(*options)
    assert (refused.returncode, "earlier set" in refused.stderr) == (2, True)
    assert cli(*options, "--seed", seed, "--force").json == first.json
    assert (tmp_path / "new" / "set.old" / "responses.xlsx").read_bytes() == b"filled in"
    assert key_file(folder) == key_file(tmp_path / "new" / "set.old")


def test_an_unrelated_table_of_the_same_name_is_kept_and_an_empty_folder_is_used(small, tmp_path):
    heapbase.solve("demo-2022", name="small")
    (tmp_path / "set").mkdir()
    assert heapbase.variants(small, count=1, seed=1, out="set").warnings == ()
    assert len(key_file(tmp_path / "set")) == 1
    assert heapbase.sql("SELECT answer FROM small.answers WHERE question = '20'").item().to_list() == [7, 13]


@pytest.mark.parametrize(
    ("family", "options", "message"),
    [
        ("small.toml", {"count": 30}, r"too few candidates for 30 variant\(s\).* distinct key"),
        ("small.toml", {"count": 0}, "--count"),
        ("small.toml", {"out": ".", "force": True}, "overlap"),
        ("small.toml", {"out": "papers", "force": True}, "holds other files"),
        ("small.toml", {"out": "small.toml"}, "is a file"),
        ("kp-102", {}, "no number that could be changed"),
    ],
)
def test_bad_requests_write_nothing(small, tmp_path, family, options, message):
    (tmp_path / "papers" / "mine").mkdir(parents=True)
    with pytest.raises(heapbase.InputError, match=message):
        heapbase.variants(family, **{"out": "set", "count": 1} | options)
    assert {path.name for path in tmp_path.iterdir()} <= {"small.toml", "store", "papers"}


def test_a_failure_or_a_wrong_sweep_leaves_no_folder(small, tmp_path, monkeypatch):
    def full_disk(document, path):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(class_set, "write_document", full_disk)
    with pytest.raises(heapbase.HeapbaseError, match="No space left"):
        heapbase.variants(small, count=1, out="set")
    sound = members.SweptFamily.candidates
    wrong = lambda *given: [replace(one, key=((1,), *one.key[1:])) for one in sound(*given)]  # noqa: E731
    monkeypatch.setattr(members.SweptFamily, "candidates", wrong)
    with pytest.raises(heapbase.HeapbaseError, match=r"question 19.* has \[1\], but solving gives"):
        heapbase.variants(small, count=1, out="set")
    assert {path.name for path in tmp_path.iterdir()} == {"small.toml", "store"}


def test_a_variant_can_go_to_a_worker_process_and_back(small, monkeypatch):
    def sent(value):
        return pickle.loads(pickle.dumps(value))

    monkeypatch.setattr(SharedJobs, "claim", lambda shared, place: sent(sent(shared._jobs[place])()))
    (variant,) = heapbase.variants(small, count=1, seed=1, where="step = 1", out="set").variants
    assert variant.answers["20"] == one_heap_lists(variant.parameters["goal"], 2, 1)["W2"]
