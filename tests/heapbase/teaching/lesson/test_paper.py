"""A teacher's own tasks as a class set, and as a key for `grade`."""

import shutil
from pathlib import Path

import openpyxl
import pytest

import heapbase
from heapbase.teaching.lesson import folder as set_folder
from heapbase_builder.messages import Language, worded
from heapbase_builder.store.store import Store
from tests.heapbase.documents.readers import csv_rows, docx_pages, moodle_questions, pdf_pages, squeezed
from tests.heapbase.teaching.sheets.test_sheet import cells_of, key_of, task_text

OWN = """Два игрока, Петя и Ваня, играют в следующую игру. Перед игроками лежит куча камней.
Игроки ходят по очереди, первый ход делает Петя. За один ход игрок может добавить в кучу один камень или увеличить \
количество камней в куче в два раза. Игра завершается в тот момент, когда количество камней в куче становится не менее \
33. Победителем считается игрок, сделавший последний ход. В начальный момент в куче было S камней, 1 ≤ S ≤ 32.
Задание 19. Укажите такое значение S, при котором Петя не может выиграть за один ход, но при любом ходе Пети Ваня \
может выиграть своим первым ходом.
"""
UNREAD = "Петя и Ваня играют в игру. За один ход можно спеть песню. Кто выиграет?"


@pytest.fixture(autouse=True)
def tasks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("tasks").mkdir()
    Path("tasks/a.txt").write_text(OWN, encoding="utf-8")
    Path("tasks/b.toml").write_text(task_text(41), encoding="utf-8")
    Path("unread.txt").write_text(UNREAD, encoding="utf-8")
    Path("unsure.toml").write_text(task_text(41, "exactly(3)"), encoding="utf-8")


def graded(key, *rows):
    Path("class.csv").write_text("\n".join(["ФИО;Вариант;19;20;21", *map(";".join, rows)]), encoding="utf-8")
    return [mark.points for mark in heapbase.grade(key, "class.csv").marks]


def test_a_folder_becomes_a_set_that_keeps_its_words_and_is_graded(cli):
    run = cli("paper", "tasks", "--out", "set", "--per-page", 2, "--compact", "--json")
    assert [line["answers"] for line in run.json] == [{"19": key_of(33)["19"]}, key_of(41)]
    code = run.stderr.split()[-1]
    (page,) = pdf_pages(Path("set/paper.pdf"))
    for text in (page, *docx_pages(Path("set/paper.docx"))):
        assert squeezed(OWN) in squeezed(text) and squeezed(text).count(f"Коднабора{code}") == 2
    assert squeezed(Path("set/tasks/01.txt").read_text(encoding="utf-8")) == squeezed(OWN)
    assert "Перед игроками лежит" in moodle_questions(Path("set/moodle.xml"))[0][1]
    assert code in pdf_pages(Path("set/key.pdf"))[0]
    assert openpyxl.load_workbook("set/responses.xlsx").active["F1"].value == f"Код набора {code}"
    (solutions,) = docx_pages(Path("set/solutions.docx"))
    assert (solutions.count("Обозначения."), solutions.count(". Решение")) == (1, 2)
    for key in ("set", "set/key.xlsx", "set/key.pdf", "set/moodle.xml"):
        assert graded(key, ["А", "1", cells_of(33)[0]], ["Б", "2", "0", *cells_of(41)[1:]]) == [
            {"19": 1},
            {"19": 0, "20": 1, "21": 1},
        ]
    Path("set/set.json").unlink()
    assert heapbase.grade("set", "class.csv").code == code


SECOND = """Задание 20. Найдите два значения S, при которых Петя не может выиграть
за один ход, но может выиграть своим вторым ходом независимо от того, как будет ходить Ваня.
Найденные значения запишите в порядке возрастания без разделительных знаков.
"""


def test_pupils_get_the_words_of_each_task_in_a_file_without_its_answers():
    first = f"{OWN}Ответ: 16\nРешение.\nПри S = 16 Петя получит 17 или 32.\n{SECOND}Ответ: 8 15\n"
    Path("two.txt").write_text(first + "\n" + OWN.replace("33", "35").replace("32", "34"), encoding="utf-8")
    made = heapbase.paper("two.txt", out="set", compact=True)
    assert squeezed(made.variants[0].statement) == squeezed(OWN + SECOND)
    assert "не может выиграть за один ход, но может" in made.variants[0].statement
    assert "Перед игроками лежит куча" in made.variants[1].statement and "35" in made.variants[1].statement
    assert graded("set", ["А", "1", "16", "815"]) == [{"19": 1, "20": 1}]


def test_an_inexact_answer_is_refused_or_never_scored():
    for tasks, message in [(["unsure.toml"], "answer 20 is ambiguous"), (["tasks", "unread.txt"], "unread.txt")]:
        with pytest.raises(heapbase.InputError, match=message):
            heapbase.paper(tasks, out="set")
    with pytest.raises(heapbase.InputError, match="is a family"):
        heapbase.paper("one-heap", out="set")
    assert not Path("set").exists()
    made = heapbase.paper("unread.txt", "unsure.toml", out="set", mark_inexact=True, compact=True)
    assert "left_out" in [notice.code for notice in made.warnings]
    assert graded("set", ["А", "1", *cells_of(41)]) == [{"19": 1, "20": None, "21": 1}]


@pytest.mark.parametrize("suffix", ["xlsx", "csv", "docx", "pdf", "xml"])
def test_any_sheet_is_a_key_and_an_unread_task_keeps_its_row(suffix):
    made = heapbase.sheet("unread.txt", "tasks/b.toml", "unsure.toml", out=f"key.{suffix}", mark_inexact=True)
    assert (made.answers["unread.txt"], made.warnings[0].code) == ({}, "unread_task")
    rows = [["А", "2", *cells_of(41)], ["Б", "B.toml", "0", "", ""], ["В", "3", *cells_of(41)], ["Г", "1", "5"]]
    *marked, unread = graded(made.file, *rows)
    assert [list(points.values()) for points in marked] == [[1, 1, 1], [0, 0, 0], [1, None, 1]]
    assert set(unread.values()) == {None}
    if suffix == "csv":
        assert csv_rows(made.file)[1][:2] == ["unread.txt", "(не прочитана)"]


def write_through(target):
    with target.writing() as draft:
        (draft / "tasks").mkdir()
        (draft / "key.csv").write_text("finished")


def refuse(*_):
    raise PermissionError(13, "Access is denied")


def test_a_refused_rename_loses_no_finished_set(monkeypatch):
    monkeypatch.setattr(set_folder, "rename", refuse)
    write_through(set_folder.NewFolder(Path("set"), Store(), force=False))
    assert (Path("set/key.csv").read_text(), list(Path().glob("set.*"))) == ("finished", [])
    Path("set/key.csv").write_text("earlier")
    with pytest.raises(heapbase.HeapbaseError, match="The finished set is in") as caught:
        write_through(set_folder.NewFolder(Path("set"), Store(), force=True))
    assert (caught.value.args[0].arguments["draft"] / "key.csv").read_text() == "finished"
    assert Path("set/key.csv").read_text() == "earlier"
    monkeypatch.setattr(shutil, "copyfile", refuse)
    with pytest.raises(heapbase.HeapbaseError, match="The finished set is in"):
        write_through(set_folder.NewFolder(Path("other"), Store(), force=False))
    assert not Path("other").exists()


def test_a_document_gives_the_true_reason_for_a_doubt():
    text = OWN.replace("добавить в кучу один камень или увеличить", "убрать из кучи один камень или уменьшить")
    text = text.replace("не менее 33", "не более 10").replace("1 ≤ S ≤ 32", "11 ≤ S ≤ 60")
    Path("halves.txt").write_text(text.replace("такое значение", "минимальное значение"), encoding="utf-8")
    heapbase.sheet("halves.txt", "unsure.toml", out="key.csv", mark_inexact=True)
    halves, unsure = (row[-1] for row in csv_rows(Path("key.csv"))[1:])
    (rounding, *_), (count,) = (solved.warnings for solved in heapbase.solve("halves.txt", "unsure.toml"))
    assert "divide" in rounding.message and count.code == "wrong_count"
    assert halves[:100] == worded(rounding.message, Language.RUSSIAN)[:100]
    assert unsure == worded(count.message, Language.RUSSIAN)
    assert halves[:100] in " ".join(heapbase.explain("halves.txt").text.replace("\xa0", " ").split())
