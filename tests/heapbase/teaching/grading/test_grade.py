import csv
import datetime
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import heapbase
from heapbase.teaching.grading.answers import read_answer

KEY = "variant;19;20;21\n1;18;31 34;30\n2;21;30 40;29\n3;7;10 12;9\n4;50;98  102;97\n"
HEADER = ["ФИО", "Вариант", "19", "20", "21"]
CLASS = [
    ["Иванов Пётр", "1", "18", "31 34", "30"],
    ["Петрова Анна", "2", "21", "40 30", "29"],
    ["=Сидоров", "3", "8", "10 12", ""],
    ["Ким Ли", "4", "", "98 102", "5"],
]
POINTS = [("Иванов Пётр", 1, [1, 1, 1], 3), ("Петрова Анна", 2, [1, 0, 1], 2), ("=Сидоров", 3, [0, 1, 0], 1)]
POINTS += [("Ким Ли", 4, [0, 1, 0], 1)]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "11[А]").mkdir()
    (tmp_path / "11[А]" / "key.csv").write_text(KEY, encoding="utf-8")
    return tmp_path / "11[А]"


def as_csv(folder, rows, separator=";", encoding="utf-8"):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator).writerows(rows)
    (folder / "answers.csv").write_bytes(stream.getvalue().encode(encoding))
    return folder / "answers.csv"


def as_xlsx(folder, *sheets):
    book = openpyxl.Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"11-{number}")
        for row in rows:
            sheet.append([int(cell) if isinstance(cell, str) and cell.isdigit() else cell for cell in row])
            for cell in sheet[sheet.max_row]:
                cell.data_type = "s" if cell.data_type == "f" else cell.data_type
    book.save(folder / "answers.xlsx")
    return folder / "answers.xlsx"


def points(folder, path):
    return [(m.pupil, m.variant, list(m.points.values()), m.total) for m in heapbase.grade(folder, path).marks]


def codes(mark):
    return [problem.code for problem in mark.problems]


def pairs_with(separator):
    return [HEADER, *([*row[:3], row[3].replace(" ", separator), row[4]] for row in CLASS)]


def in_two_columns(first, second, step=1):
    return [[*HEADER[:3], first, second, "21"], *([*row[:3], *row[3].split()[::step], row[4]] for row in CLASS)]


QUIZ_TITLES = ["{} [Количество баллов]", "{} [Отзыв]"]


def quiz_fields(cells, companions):
    return [text for cell in cells for text in (cell, *(companion.format(cell) for companion in companions))]


LAYOUTS = {
    "plain": [HEADER, *CLASS],
    "english": [["PUPIL", "variant", "Q19", "q20", "Question 21"], *CLASS],
    "title and blanks": [["Задания 19-21, вариант по списку"], [], HEADER, CLASS[0], ["", "", ""], *CLASS[1:], []],
    "columns reversed": [row[::-1] for row in [HEADER, *CLASS]],
    "form": [
        [
            "Отметка времени",
            "Имя пользователя",
            "Ваши фамилия и имя",
            "Номер варианта (от 1 до 20)",
            "Задание 19 (1 балл)",
            "20. Для игры из задания 19 найдите два значения",
            "ответ №21",
            "ответ №21 [Баллы]",
        ],
        *(["19.12.2026 10:20:21", "user", *row, "0.00 / 1"] for row in CLASS),
    ],
    **{
        f"beside {title}: {cell}": [[*HEADER, title], *([*row, cell] for row in CLASS)]
        for title, cell in [
            ("20 верно?", "1"),
            ("20 верно?", "да"),
            ("Решение задания 20 (код)", "for s in range(1, 70): print(s)"),
            ("Решение задания 20 (код)", ""),
            ("20", "0"),
            ("Что было трудного в задании 19?", "ничего"),
            ("Правильный ответ 21", "30"),
            ("Понравился ли вариант?", "да"),
        ]
    },
    "ticks after 20": [[*HEADER[:4], "", "21"], *([*row[:4], "+", row[4]] for row in CLASS)],
    "quiz": [
        ["Отметка времени", "Всего баллов", *quiz_fields(["Как тебя зовут?", *HEADER[1:]], QUIZ_TITLES)],
        *(["2026/12/19 10:20:21 AM GMT+3", "2.00 / 3", *quiz_fields(row, ["1.00 / 1", ""])] for row in CLASS),
    ],
    "questions from one": [["Как вас зовут", "Вариант", "Задание 1", "Задание 2", "Задание №3"], *CLASS],
    "names known by sight": [["Подпишитесь", *HEADER[1:]], *CLASS],
    "variants abbreviated": [HEADER, *([row[0], f"{row[1]} вар.", *row[2:]] for row in CLASS)],
    "name in parts": [["Имя", "Фамилия", *HEADER[1:]], *([*[*row[0].split(), ""][1::-1], *row[1:]] for row in CLASS)],
    "header of two rows": [["Ф.И.О.", "№ варианта", "Ответы"], ["", "", "19", "20", "21"], *CLASS],
    "header repeated": [HEADER, *CLASS[:2], HEADER, *CLASS[2:]],
    "unused rows of the form": [HEADER, *CLASS, ["", "5", "", "", ""]],
    "variants in words": [HEADER, *([row[0], f"Вариант №0{row[1]}", *row[2:]] for row in CLASS)],
    **{f"pairs with {separator!r}": pairs_with(separator) for separator in (";", ", ", ",", "; ", " и ", "\n", "\xa0")},
    **{f"columns {pair}": in_two_columns(*pair) for pair in [("20", ""), ("20", "20"), ("20а", "20б"), ("20", "20.1")]},
    "second column by name": in_two_columns("20", "Второе число"),
    "numbered columns reversed": in_two_columns("20 (2)", "20 (1)", -1),
    "named columns reversed": in_two_columns("20, большее значение", "20, меньшее значение", -1),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_marks(folder, layout):
    assert points(folder, as_xlsx(folder, LAYOUTS[layout])) == POINTS
    for separator, encoding in [(";", "cp1251"), (";", "cp866"), (",", "utf-8-sig"), ("\t", "utf-16")]:
        assert points(folder, as_csv(folder, LAYOUTS[layout], separator, encoding)) == POINTS


def test_json_has_a_line_a_pupil(folder, cli):
    run = cli("grade", folder, as_csv(folder, [HEADER, *CLASS]), "--json")
    assert run.returncode == 0
    assert run.json[0] == {"pupil": "Иванов Пётр", "variant": 1, "points": {"19": 1, "20": 1, "21": 1}, "total": 3}
    assert [[slip["code"] for slip in line.get("slips", [])] for line in run.json] == [
        [],
        ["swapped_order"],
        ["off_by_one"],
        [],
    ]


def test_marks_workbook_reads_back_and_holds_no_formula(folder):
    grades = heapbase.grade(folder, as_csv(folder, [HEADER, *CLASS, ["Орлов", "2", "21", "30,4", "29"]]))
    book = openpyxl.load_workbook(grades.file)
    rows = list(book["Баллы"].values)
    assert [row[:6] for row in rows[1:5]] == [(name, variant, *own, total) for name, variant, own, total in POINTS]
    assert rows[5][:6] == ("Орлов", 2, 1, "?", 1, "?")
    assert "не в том порядке" in rows[2][-1]
    assert list(book["Сводка"].values)[2][:5] == ("20", 3, 1, 1, 75)
    assert list(book["Проверьте"].values)[1][:3] == (6, "Орлов", "20")
    assert not [cell for sheet in book for row in sheet.rows for cell in row if cell.data_type == "f"]


@pytest.mark.parametrize(
    ("variant", "cell", "code"),
    [
        (2, 30.4, "decimal"),
        (2, "30,4", "decimal"),
        (1, "30.4", "decimal"),
        (3, "10.01", "decimal"),
        (3, datetime.date(2026, 12, 10), "date"),
        (3, datetime.time(10, 12), "date"),
        (3, "10.дек", "date"),
        (3, "12-Oct", "date"),
        (3, "10.12.2026", "date"),
        (3, 46366, "glued"),
        (4, 98102, "glued"),
        (1, 3134, "glued"),
        (1, "#VALUE!", "unreadable"),
        (1, "31 или 34", "unreadable"),
        (1, "3l 34", "unreadable"),
        (1, "17-18", "unreadable"),
    ],
)
def test_a_cell_in_doubt_is_reported_and_not_scored(folder, cli, variant, cell, code):
    run = cli("grade", folder, as_xlsx(folder, [HEADER, ["Орлов", variant, 0, cell, 0], CLASS[0]]), "--json")
    doubted, sound = run.json
    assert (doubted["points"], doubted["total"]) == ({"19": 0, "20": None, "21": 0}, None)
    assert [problem["code"] for problem in doubted["problems"]] == [code]
    assert (run.returncode, sound["total"]) == (2, 3)
    assert "row 2, Орлов, question 20" in run.stderr


def test_a_fraction_with_one_reading_is_scored_with_a_note(folder):
    (mark,) = heapbase.grade(folder, as_xlsx(folder, [HEADER, ["Орлов", 1.0, 18.0, 31.34, "30,0"]])).marks
    assert (mark.total, codes(mark)) == (3, ["read_as_pair"])


@given(st.integers(1, 400), st.integers(1, 400), st.sampled_from([",", "."]))
def test_a_right_pair_is_never_marked_wrong_whatever_excel_did_to_it(first, step, sign):
    key = (first, first + step)
    kept = str(float(f"{key[0]}.{key[1]}")).replace(".", sign)
    assert read_answer([kept], "20", key).values in (key, None)
    assert read_answer([f"{key[0]}{key[1]}"], "20", key).values is None


@given(st.text("0123456789 ,.;-+и²٣S=()", max_size=12))
def test_numbers_that_are_read_are_those_that_were_written(cell):
    reading = read_answer([cell], "20", (31, 34))
    assert reading.problem or reading.values is not None
    assert all(str(abs(value)) in cell for value in reading.values or ())


def test_unknown_variants_and_repeated_pupils_are_not_scored(folder):
    rows = [CLASS[0], ["петр  ИВАНОВ", 1, 1, 1, 1], ["А", "9", 1, 1, 1], ["Б", "", 1, 1, 1], ["", *CLASS[1][1:]]]
    marks = heapbase.grade(folder, as_csv(folder, [HEADER, *rows, CLASS[3]])).marks
    expected = [["repeated_pupil"], ["repeated_pupil"], ["unknown_variant"], ["no_variant"], ["no_pupil"], []]
    assert [codes(mark) for mark in marks] == expected
    assert [mark.total for mark in marks] == [None] * 5 + [1]


@pytest.mark.parametrize("line", ["Орлов;1;18;31;34;30", "Орлов;1;18;31;34;", "Орлов;1;18;31 34;30;33"])
def test_a_pair_that_spills_into_the_next_column_is_reported(folder, line):
    (folder / "answers.csv").write_text(f"{';'.join(HEADER)}\n{line}\nКим;1;18;31 34;30;\n", encoding="utf-8")
    spilt, sound = heapbase.grade(folder, folder / "answers.csv").marks
    assert (spilt.total, codes(spilt), sound.total) == (None, ["shifted"], 3)


def test_classes_on_several_sheets_are_all_marked(folder):
    assert points(folder, as_xlsx(folder, [HEADER, *CLASS[:2]], [["Заметки"]], [HEADER, *CLASS[2:]])) == POINTS
    with pytest.raises(heapbase.InputError, match=r"sheet '11-1'.*question 21"):
        heapbase.grade(folder, as_xlsx(folder, [HEADER, *CLASS[:2]], [HEADER[:4], CLASS[2][:4]]))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no header row"),
        ("ФИО;19;20;21\nКим;1;2;3".encode(), "row 1: there is no column for the variant"),
        ("ФИО;Вариант;19;20;21\n".encode(), "no responses"),
        ("ФИО;Вариант;19;19;20;21\nКим;1;2;3;4;5".encode(), "2 columns are headed as question 19"),
        ('ФИО;Вариант;19;20;21\nКим;1;18;"31 34;30\nЛи;1;18;31 34;30\n'.encode(), "line 2.*quotation mark"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "neither a workbook nor CSV"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(folder, content, message):
    (folder / "answers.csv").write_bytes(content)
    with pytest.raises(heapbase.InputError, match=message):
        heapbase.grade(folder, folder / "answers.csv")
    assert not (folder / "marks.xlsx").exists()


@pytest.mark.parametrize("row", ["1;18;30,4;30", "1;18;;30", "1;18;31;34;30", "2;1;2 3;4", "x;1;2 3;4"])
def test_a_damaged_key_is_refused(folder, row):
    (folder / "key.csv").write_text(f"variant;19;20;21\n2;21;30 40;29\n{row}\n", encoding="utf-8")
    with pytest.raises(heapbase.InputError, match=r"key\.csv', row 3"):
        heapbase.grade(folder, as_csv(folder, [HEADER, *CLASS]))


def test_a_key_that_has_lost_a_title_is_refused(folder):
    (folder / "key.csv").write_text("variant;;20;21\n1;18;31 34;30\n", encoding="utf-8")
    with pytest.raises(heapbase.InputError, match="a title of its own"):
        heapbase.grade(folder, as_csv(folder, [HEADER, CLASS[0]]))


def test_marks_never_replace_the_responses_or_the_key(folder):
    answers = as_csv(folder, [HEADER, *CLASS])
    for kept in (answers, folder / "key.csv"):
        before = kept.read_bytes()
        with pytest.raises(heapbase.InputError, match="would replace"):
            heapbase.grade(folder, answers, out=kept)
        assert kept.read_bytes() == before
    with pytest.raises(heapbase.InputError, match="not a class set"):
        heapbase.grade(folder.parent, answers)
