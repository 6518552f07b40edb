"""In a browser: class sets and marks."""

import re
import threading
import zipfile

import openpyxl
import pytest
from playwright.sync_api import expect

from heapbase.web import class_tab
from tests.heapbase.web.visitor import STATEMENT

HEADER = "ФИО;Вариант;19"


@pytest.mark.slow
def test_a_class_from_variants_to_marks(page, visitor, tmp_path):
    visitor.open_tab("Класс")
    visitor.choose_file("#key-file", "прошлый.csv", b"variant;19;20;21\n1;1;1;1\n2;2;2;2")
    visitor.sees("#key-in-use", "файл «прошлый.csv»")
    visitor.set_fields("#make-set", {"count": "2", "seed": "1"})
    visitor.press("Составить")
    visitor.sees("#key-in-use", "составленный здесь")
    page.reload()
    visitor.sees("#key-in-use", "составленный здесь")
    archive = visitor.saved("Скачать архив")
    with zipfile.ZipFile(archive) as packed:
        _, first, second = packed.read("key.csv").decode("utf-8-sig").splitlines()

    responses = tmp_path / "11А.csv"
    responses.write_text(f"ФИО;Вариант;19;20;21\nАнна <b>;{first}", encoding="cp1251")
    page.set_input_files("#responses-file", responses)
    visitor.press("Проверить")
    visitor.sees(".marks .total", ["3"])

    swapped = re.sub(r"(\d+) +(\d+)", r"\2 \1", second)
    responses.write_text(f"ФИО;Вариант;19;20;21\nАнна <b>;{first}\nБорис;{swapped}", encoding="cp1251")
    visitor.choose_file("#key-file", "набор.zip", archive.getvalue())
    visitor.sees("#key-in-use", "файл «набор.zip»")
    page.set_input_files("#responses-file", responses)
    visitor.press("Проверить")
    visitor.sees(".marks .total", ["3", "2"])
    visitor.sees(".marks", "Анна <b>")
    visitor.sees(".marks", "не в том порядке")
    sheet = openpyxl.load_workbook(visitor.saved("Скачать оценки")).worksheets[0]
    assert ("Борис", 2, 1, 0, 1, 2) in [row[:6] for row in sheet.values]


def test_the_teacher_settles_doubts_about_columns_and_the_key(page, visitor):
    visitor.open_tab("Класс")
    visitor.choose_file("#key-file", "key.csv", b"variant;19\n1;14")
    visitor.sees("#key-in-use", "key.csv")
    rows = "".join(f"\nУченик {letter};14;77" for letter in "АБВГДЕЖЗИК")
    visitor.choose_file("#responses-file", "ответы.csv", f"ФИО;Задание 19;Ответ 19{rows}".encode())
    visitor.press("Проверить")
    visitor.sees("#marks .notice", "подходят несколько столбцов")
    expect(page.locator("#marks")).not_to_contain_text("--")
    visitor.set_fields("#columns", {"columns.answers.0.0": "C"})
    visitor.press("Проверить по этим столбцам")
    visitor.press("Ключ верный")
    visitor.sees(".marks .total", ["0"] * 10)
    visitor.unfold("Из каких столбцов")
    visitor.set_fields("#columns", {"columns.answers.0.0": "B"})
    visitor.press("Проверить по этим столбцам")
    visitor.sees(".marks .total", ["1"] * 10)


@pytest.mark.slow
def test_a_set_that_is_being_made_outlasts_a_reload(page, visitor, monkeypatch):
    is_reloaded, own_set, calls = threading.Event(), class_tab.own_set, []

    def slow_set(*arguments, **options):
        calls.append(arguments)
        is_reloaded.wait(60)
        return own_set(*arguments, **options)

    monkeypatch.setattr(class_tab, "own_set", slow_set)
    visitor.paste(STATEMENT)
    expect(page.locator(".answers")).to_be_visible()
    visitor.open_tab("Класс")
    page.select_option("[name=source]", "own")
    visitor.press("Составить")
    expect(page.locator(".job")).to_be_visible()
    page.reload()
    is_reloaded.set()
    visitor.sees("#set", "Готово: 1 вариант")
    assert len(calls) == 1


@pytest.fixture
def responses(visitor, tmp_path):
    """A file with a wrong answer, and the page ready to mark it."""
    visitor.open_tab("Класс")
    visitor.choose_file("#key-file", "key.csv", b"variant;19\n1;14")
    visitor.sees("#key-in-use", "key.csv")
    path = tmp_path / "responses.csv"
    path.write_text(f"{HEADER}\nАнна;1;4", encoding="utf-8")
    return path


def mark_then_save_again(visitor, responses):
    visitor.press("Проверить")
    visitor.sees(".marks .total", ["0"])
    responses.write_text(f"{HEADER}\nАнна;1;14", encoding="utf-8")


def test_responses_that_were_saved_again_are_read_again(page, visitor, responses):
    # No test can work the system's dialog, but a dropped file gives the same handle.
    box, session = page.locator("#responses-file").bounding_box(), page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(responses)], "dragOperationsMask": 1}
    for event in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": event, "x": box["x"] + 9, "y": box["y"] + 9, "data": data})
    visitor.sees("#responses-file + span", "responses.csv")
    mark_then_save_again(visitor, responses)
    visitor.press("Проверить")
    visitor.sees(".marks .total", ["1"])


def test_a_browser_that_cannot_read_them_again_asks_for_them_at_once(page, visitor, responses):
    page.evaluate("() => { showOpenFilePicker = () => Promise.reject(new DOMException('forbidden', 'AbortError')) }")
    page.set_input_files("#responses-file", responses)
    mark_then_save_again(visitor, responses)
    with page.expect_file_chooser() as dialog:
        visitor.press("Проверить")
    visitor.sees("#grade-fault", "Файл «responses.csv» изменился")
    dialog.value.set_files(responses)
    visitor.sees(".marks .total", ["1"])
