"""Real forms: whose rows they are, which columns are read, and whether the key is the right one."""

import io
import shutil
import sys
import zipfile
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter

import heapbase
from heapbase.teaching.grading.slips import causes
from heapbase.teaching.lesson.key import QuestionRecord, set_code
from tests.heapbase.teaching.grading.test_grade import CLASS, HEADER, LAYOUTS, POINTS, as_csv, as_xlsx, codes, points
from tests.heapbase.teaching.grading.test_grade import folder as folder

IVANOV = CLASS[0]


def marks_of(folder, rows, header=HEADER, **options):
    return heapbase.grade(folder, as_csv(folder, [header, *rows]), **options).marks


def refusal(folder, rows, **options):
    with pytest.raises(heapbase.InputError) as caught:
        heapbase.grade(folder, as_csv(folder, rows), **options)
    assert not (folder / "marks.xlsx").exists()
    return caught.value


def test_a_zipped_quiz_is_marked_and_its_columns_are_told(folder, cli):
    with zipfile.ZipFile(folder / "Тест.csv.zip", "w") as archive:
        archive.write(as_csv(folder, LAYOUTS["quiz"], ","), "Тест.csv")
    assert points(folder, folder / "Тест.csv.zip") == POINTS
    (used,) = heapbase.grade(folder, folder / "Тест.csv.zip").columns
    answers = {"19": ("I",), "20": ("L",), "21": ("O",)}
    assert used.columns == heapbase.Columns(pupil=("C",), variant=("F",), answers=answers)
    assert "C 'Как тебя зовут?'" in cli("grade", folder, folder / "Тест.csv.zip").stderr


def test_an_unsafe_guess_is_refused_until_the_column_is_named(folder, cli):
    rows = [[*HEADER, "20 после исправления"], *([*row, "5 6"] for row in CLASS)]
    error = refusal(folder, rows)
    assert (error.code, error.titles["F"]) == ("grade.several_columns", "20 после исправления")
    run = cli("grade", folder, folder / "answers.csv", "--column", "20=d", "--json")
    assert [line["total"] for line in run.json] == [3, 2, 1, 1]
    columns = heapbase.Columns(answers={"20": "20 после исправления"})
    assert [mark.total for mark in marks_of(folder, rows[1:], rows[0], columns=columns)] == [2, 2, 0, 0]


def test_points_are_not_taken_for_answers(folder):
    assert refusal(folder, [HEADER, *([*row[:4], "1"] for row in CLASS)]).code == "grade.no_answers_in_column"
    written = heapbase.grade(folder, as_csv(folder, [HEADER, *CLASS]), out=folder / "first.xlsx").file
    assert points(folder, written) == POINTS  # its columns «19» and «Ключ 19» stand beside «Ответ 19»


@pytest.mark.parametrize("header", [[], [["кто", "что", "раз", "два", "три"]], [["Итоги"], ["a", "b", "c", "d", "e"]]])
def test_columns_named_by_letters_need_no_titles(folder, header):
    columns = heapbase.Columns(pupil="A", variant="B", answers={"19": "C", "20": ["D"], "21": "E"})
    marks = heapbase.grade(folder, as_csv(folder, [*header, *CLASS]), columns=columns).marks
    assert [mark.total for mark in marks] == [3, 2, 1, 1]


def test_a_named_column_that_is_not_there_is_refused(folder):
    assert refusal(folder, [HEADER, *CLASS], columns=heapbase.Columns(pupil="Имя")).code == "grade.no_column"
    error = refusal(folder, [HEADER, *CLASS], columns=heapbase.Columns(answers={"22": "C"}))
    assert error.code == "grade.unknown_subject"


def test_an_absent_pupil_is_neither_wrong_nor_in_doubt(folder, cli):
    rows = [HEADER, IVANOV, ["А", "н"], ["Б", "2", "н", "н", "н"], ["В", "3", "Н/Б"], ["Г", "", "болела"]]
    run = cli("grade", folder, as_csv(folder, rows), "--json")
    assert run.returncode == 0
    assert [(line["total"], line.get("absent")) for line in run.json] == [(3, None), *[(None, True)] * 4]
    book = openpyxl.load_workbook(folder / "marks.xlsx")
    assert list(book["Сводка"].values)[1][:5] == ("19", 1, 0, 0, 100)
    assert list(book["Баллы"].values)[2][5] == "н"


def test_the_same_answers_sent_twice_are_one(folder):
    (mark,) = marks_of(folder, [IVANOV, ["петр иванов", "№1", "18", "31, 34", "30"]])
    assert (mark.total, codes(mark)) == (3, ["sent_twice"])


def test_namesakes_in_other_classes_or_variants_are_other_people(folder):
    rows = [[*IVANOV, "11А"], [*IVANOV[:4], "7", "11Б"], [IVANOV[0], *CLASS[1][1:], "11А"]]
    marks = marks_of(folder, rows, [*HEADER, "Класс"])
    assert [(mark.group, mark.total) for mark in marks] == [("11А", 3), ("11Б", 2), ("11А", 2)]
    rows[1][-1] = "11-a"
    assert [mark.total for mark in marks_of(folder, rows, [*HEADER, "Класс"])] == [None, None, 2]
    assert [total for *_, total in points(folder, as_xlsx(folder, [HEADER, IVANOV], [HEADER, IVANOV]))] == [3, 3]


def test_a_remark_on_many_rows_of_one_name_is_short(folder):
    marks = marks_of(folder, [["Ученик", 1, number, "", ""] for number in range(300)], out=folder / "marks.csv")
    assert {mark.problems for mark in marks} == {marks[0].problems}
    assert "(2, 3, 4, 5, 6, 7, 8, 9, …)" in marks[0].problems[0].text


def test_the_key_of_another_variant_is_named(folder, cli):
    rows = [HEADER, ["Орлов", "2", *IVANOV[2:]], ["Ким", "2", "18", "30 40", "29"], ["Ли", "3", "18", "", "30"]]
    run = cli("grade", folder, as_csv(folder, rows), "--json")
    slips = [[slip["code"] for slip in line.get("slips", [])] for line in run.json]
    assert slips == [["other_variant"] * 3, [], ["other_variant"] * 2]
    assert "Орлов: these are the answers to variant 1" in run.stderr


def test_a_formula_counts_only_if_it_was_computed(folder):
    book = openpyxl.Workbook()
    for row in (HEADER, [*IVANOV[:4], "=15*2"]):
        book.active.append(row)
    book.save(folder / "a.xlsx")
    with xlsxwriter.Workbook(folder / "b.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([HEADER, [*IVANOV[:4], "=15*2"], ["Ким", *IVANOV[1:]]]):
            sheet.write_row(number, 2, row)
        sheet.write_formula("G3", "=15*2", value=30)
    marks = [mark for name in ("a.xlsx", "b.xlsx") for mark in heapbase.grade(folder, folder / name).marks]
    assert [(mark.points["21"], codes(mark)) for mark in marks] == [(None, ["formula"]), (None, ["formula"]), (1, [])]


def test_a_dash_is_not_blamed_on_excel(folder):
    (folder / "key.csv").write_text("variant;19;20;21\n1;5;17 18;3\n2;6;17 20;4\n", encoding="utf-8")
    neighbours, apart = marks_of(folder, [["А", 1, 5, "17-18", 3], ["Б", 2, 6, "17-20", 4]])
    assert (neighbours.total, apart.total) == (3, None)
    assert "Excel" not in apart.problems[0].message + apart.problems[0].text


def test_another_set_s_code_stops_the_marking(folder):
    code = heapbase.grade(folder, as_csv(folder, [HEADER, IVANOV]), out=folder / "first.csv").code
    assert refusal(folder, [[*HEADER, "Код набора 10000"], IVANOV]).code == "grade.other_code"
    assert refusal(folder, [[*HEADER, "Код набора"], [*IVANOV, "10000"]]).code == "grade.other_code"
    rows = [[*row, written] for row, written in zip(CLASS, (code, "", code, "10000"), strict=True)]
    marks = marks_of(folder, rows, [*HEADER, "Код набора"])
    assert ([mark.total for mark in marks], codes(marks[3])) == ([3, 2, 1, None], ["other_set"])
    assert marks_of(folder, [IVANOV], [*HEADER, "Код набора 10000"], trust_key=True)[0].total == 3


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_where_almost_nothing_matches_the_teacher_is_asked(folder, monkeypatch):
    from heapbase.cli.commands.grade import command

    rows = [HEADER, *([name, variant, 70, "60 65", 55] for name, variant, *_ in CLASS)]
    assert refusal(folder, rows).code == "grade.few_matches"
    monkeypatch.setattr(sys, "stdin", Terminal("да\n"))
    monkeypatch.setattr(sys, "stderr", Terminal())
    command(folder, folder / "answers.csv")
    assert "all the same?" in sys.stderr.getvalue() and (folder / "marks.xlsx").exists()


def test_a_key_that_excel_has_saved_is_read(folder):
    (folder / "key.csv").write_text("variant,19.0,20,21\n1.0,18.0,31 34,30.0\n2.0,1.0,2 3,4.0\n", encoding="utf-8")
    assert marks_of(folder, [IVANOV])[0].total == 3


@pytest.mark.parametrize("key", ["", "key.csv", "key.xlsx", "moodle.xml"])
def test_a_set_of_the_first_release_is_marked_whole(tmp_path, key):
    """first-set holds files of `variants one-heap --count 3 --seed 1 --where "goal < 100"`, as that release wrote."""
    made = shutil.copytree(Path(__file__).with_name("first-set"), tmp_path / "set")
    book = openpyxl.load_workbook(made / "responses.xlsx")
    rows = [["А", 1, "11", "4 5", "2"], ["Б", 2, "5", "10 4", "8"], ["В", 3, "19", "5", "12"]]
    for cells, row in zip(book.active.iter_rows(min_row=2), rows, strict=False):
        for cell, value in zip(cells, row, strict=True):
            cell.value = value
    book.save(made / "responses.xlsx")
    grades = heapbase.grade(made / key, made / "responses.xlsx")
    assert [(mark.total, [slip.code for slip in mark.slips]) for mark in grades.marks] == [
        (3, []),
        (0, ["any_all", "swapped_order", "other_value"]),
        (1, ["incomplete", "off_by_one"]),
    ]
    assert grades.code == set_code([mark.key for mark in grades.marks])


@pytest.mark.parametrize("title", ["20", ""])
def test_points_beside_a_weak_class_s_answers_are_not_their_second_half(folder, title):
    weak = [[name, "1", "18", "31", "0", "30"] for name in ("Ли Ан", "Ли Ю", "Ли Мин")]
    rows = [["ФИО", "Вариант", "19", "20", title, "21"], ["Ким Ли", "1", "18", "31 34", "1", "30"], *weak]
    assert [mark.points["20"] for mark in heapbase.grade(folder, as_csv(folder, rows)).marks] == [1, 0, 0, 0]


def test_a_right_answer_with_more_beside_it_is_a_doubt(folder):
    halves = [[name, "1", "18", "31", "34", "30"] for name in ("Ли Ан", "Ли Ю")]
    rows = [["ФИО", "Вариант", "19", "20а", "20б", "21"], ["Ким Ли", "1", "18", "31 34", "34", "30"], *halves]
    marks = heapbase.grade(folder, as_csv(folder, rows)).marks
    assert [mark.points["20"] for mark in marks] == [None, 1, 1] and codes(marks[0]) == ["extra_cell"]


def test_two_attempts_are_not_joined_into_one_answer(folder):
    rows = [[*HEADER, "20 (2 попытка)"], ["Ким Ли", "1", "18", "31", "30", "34"]]
    with pytest.raises(heapbase.InputError, match="--column 20=D"):
        heapbase.grade(folder, as_csv(folder, rows))


def test_what_people_write_by_hand_is_understood(folder):
    rows = [HEADER, ["Ким Ли", "II вариант", "21 камень", "30,0 40,0", "29"], ["Ли Ан", "3)", "7", "10 12", "9"]]
    rows += [["Ли Ю", "1", "H", "", ""], ["Ли Мин", "1", "осв.", "", ""]]
    marks = heapbase.grade(folder, as_csv(folder, rows)).marks
    assert [(mark.total, mark.absent) for mark in marks] == [(3, False), (3, False), (None, True), (None, True)]


def test_a_number_written_twice_is_not_called_another_value():
    record = QuestionRecord((18,), fits=(18, 19, 25))
    assert [[cause.code for cause in causes(given, record)] for given in ((25,), (18, 18))] == [
        ["slip.other_value"],
        [],
    ]
