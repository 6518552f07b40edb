"""In a browser: giving tasks, mending them, and keeping the work."""

import io
import threading
import zipfile
from urllib.parse import urlsplit

import docx
import openpyxl
import pytest
from playwright.sync_api import expect

from heapbase.web import handouts
from tests.heapbase.web.visitor import KEY, NO_MOVES, NO_ROUNDING, STATEMENT, Visitor, serving
from tests.reference import Rules, pupils_lists


def key_by_reference(moves, end, starts):
    lists = pupils_lists(Rules(lambda p: [(s,) for s in moves(p[0])], lambda p: end(p[0])), {s: (s,) for s in starts})
    return [" ".join(map(str, values)) or "нет" for values in (lists["L1"][:1], lists["W2"][:2], lists["L2"][:1])]


def tick_all(page):
    for box in page.locator("#mend .doubt [type=checkbox]").all():
        box.check()


@pytest.mark.slow
def test_a_statement_without_moves_is_finished_in_the_form(page, visitor):
    visitor.paste("😀 " + NO_MOVES.replace("жонглировать", "жонглировать <b id=raw>"))
    expect(page.locator("#mend [data-part=moves] mark", has_text="жонглировать")).to_be_visible()
    expect(page.locator("#raw")).to_have_count(0)
    expect(page.locator("#mend [name='end.number']")).to_have_value("29")
    visitor.press("Решить с исправлениями")
    visitor.sees("#mend .faults", "Укажите хотя бы один ход")

    moves = {
        "moves.0.do.verb": "add",
        "moves.0.do.amount": "1",
        "moves.1.do.verb": "multiply",
        "moves.1.do.amount": "2",
    }
    visitor.set_fields("#mend", moves)
    visitor.press("Решить с исправлениями")
    visitor.sees_answers(KEY, "неоднозначно")
    tick_all(page)
    visitor.press("Решить с исправлениями")
    visitor.sees_answers(KEY)


def test_an_unread_rule_stays_a_doubt_in_the_form_and_in_toml(page, visitor):
    visitor.paste(STATEMENT.replace("Игра завершается", "По пятницам удваивать запрещено. Игра завершается"))
    visitor.sees_answers(KEY, "неоднозначно")
    expect(page.locator("#mend .doubt mark", has_text="пятницам")).to_be_visible()
    visitor.unfold("TOML")
    editor = page.locator("#mend-toml textarea")
    editor.fill('title = "<i>41</i>"\n' + editor.input_value().replace("29", "41"))
    visitor.press("Решить по описанию")
    visitor.sees(".rules >> nth=0", "не менее 41")
    visitor.sees(".answer .status", ["неоднозначно"] * 3)


def test_rival_readings_are_a_choice_beside_the_moves(page, visitor):
    visitor.paste(NO_ROUNDING)
    visitor.sees(".answer .status", ["неоднозначно"] * 3)
    visitor.sees("#mend [data-part=moves] .doubt legend", "как округлять")
    up = key_by_reference(lambda s: [s - 1, -(-s // 3)], lambda s: s <= 10, range(11, 400))
    visitor.sees("#mend .doubt .choice >> nth=1", f"вверх. Тогда №19: {up[0]}; №20: {up[1]}; №21: {up[2]}.")
    visitor.press("Уточнить")
    expect(page.locator("#mend .doubt input").first).to_be_focused()
    visitor.set_fields("#mend", {"moves.0.do.amount": "2"})
    page.locator("#mend .doubt").get_by_label("вверх").check()
    visitor.press("Решить с исправлениями")
    visitor.sees_answers(key_by_reference(lambda s: [s - 2, -(-s // 3)], lambda s: s <= 10, range(11, 400)))
    expect(page.locator("#mend [name='moves.1.do.verb']")).to_have_value("up")


def test_a_reading_finds_its_move_among_changed_ones_or_is_refused(page, visitor):
    visitor.paste(NO_ROUNDING)
    page.click("#mend [aria-label='Ход 1: удалить']")
    visitor.set_fields("#mend", {"moves.1.do.verb": "exact", "moves.2.do.verb": "take", "moves.2.do.amount": "2"})
    page.locator("#mend .doubt").get_by_label("вверх").check()
    visitor.press("Решить с исправлениями")
    visitor.sees("#mend .faults", "не сочетается с вашими исправлениями")
    visitor.set_fields("#mend", {"moves.1.do.verb": "down"})
    visitor.press("Решить с исправлениями")
    visitor.sees_answers(key_by_reference(lambda s: [-(-s // 3), s - 2], lambda s: s <= 10, range(11, 400)))

    visitor.unfold("Исправить")
    visitor.set_fields("#mend", {"moves.0.do.verb": "down", "moves.0.do.amount": "2"})
    page.locator("#mend .doubt").get_by_label("Иначе").check()
    visitor.press("Решить с исправлениями")
    visitor.sees_answers(key_by_reference(lambda s: [s // 2, s - 2], lambda s: s <= 10, range(11, 400)))


def test_the_form_says_guards_no_repeat_and_overshoot(page, visitor):
    page.check("[name=way][value=form]")
    page.click("#way-form [aria-label='Ход 2: удалить']")
    page.click("#way-form [aria-label='Ход 3: условия']")
    guarded = {"moves.2.guard.test": "even", "moves.2.otherwise.verb": "add", "moves.2.otherwise.amount": "5"}
    visitor.solve_form(guarded)
    key = key_by_reference(lambda s: [s + 1, s + 5 if s % 2 else s * 3], lambda s: s >= 67, range(1, 67))
    visitor.sees(".answer .value", key)
    overshoot = {"winner.kind": "if", "winner.condition.test": "at_most", "winner.condition.number": "90"}
    visitor.solve_form({"no_repeat": "own", **overshoot})
    visitor.sees("#shown-task .rules", "Нельзя повторять свой предыдущий ход")
    visitor.sees("#shown-task .rules", "если в куче не более 90, иначе его соперник")


def test_a_hidden_field_cannot_stop_the_form(page, visitor):
    visitor.solve_form({"heaps": "2", "start.heaps.0": "-1"})
    visitor.sees("#way-form .faults", "Куча 1: число камней не может быть отрицательным")
    visitor.solve_form({"heaps": "1"})
    visitor.sees_answers(["22", "18 21", "17"])


@pytest.mark.slow
def test_a_document_gives_a_list_that_a_correction_keeps(page, visitor):
    paper, data = docx.Document(), io.BytesIO()
    for text in (STATEMENT, NO_MOVES, STATEMENT.replace("29", "41").replace("28", "40")):
        for line in text.splitlines():
            paper.add_paragraph(line)
    paper.save(data)
    visitor.choose_file("#task-files", "Вариант.docx", data.getvalue())
    visitor.sees("#task-list .status", ["точно", "не прочитана", "точно"])
    visitor.sees("#task-list .key >> nth=2", "19: 20 20: 10 19 21: 18")

    visitor.press("задача 2")
    visitor.set_fields("#mend", {"moves.0.do.verb": "add", "moves.0.do.amount": "1..3"})
    tick_all(page)
    visitor.set_fields("#mend", {"questions.1.pick": "all"})
    visitor.press("Решить с исправлениями")
    visitor.sees("#task-list .status", ["точно"] * 3)
    page.reload()
    visitor.sees("#task-list [aria-current] .key", "19: 25 20: 22 23 24 21: 21")
    rows = openpyxl.load_workbook(visitor.saved("Ответы в XLSX")).worksheets[0].values
    assert [row[1] for row in rows if str(row[0]).startswith("Вариант.docx")] == [14, 25, 20]

    visitor.open_tab("Класс")
    page.select_option("[name=source]", "own")
    visitor.press("Составить")
    with zipfile.ZipFile(visitor.saved("Скачать архив")) as archive:
        assert archive.read("key.csv").decode("utf-8-sig").splitlines()[2] == "2;25;22 23 24;21"


def test_a_dropped_file_is_solved(page, visitor):
    files = page.evaluate_handle(
        "text => { const files = new DataTransfer(); files.items.add(new File([text], 'урок.txt')); return files }",
        STATEMENT,
    )
    page.dispatch_event("#solution", "drop", {"dataTransfer": files})
    visitor.sees_answers(KEY)
    visitor.sees("#solved-title", ["урок"])


def test_a_reload_and_a_failure_lose_nothing(page, visitor):
    text = STATEMENT.replace("Пет", "Кол").replace("Ван", "Тан")
    visitor.paste(text)
    visitor.sees_answers(KEY)
    visitor.open_tab("Играть")
    page.click("[data-move='0']")
    visitor.sees(".turns b", ["Коля", "Таня"])
    page.reload()
    visitor.sees(".turns b", ["Коля", "Таня"])
    visitor.open_tab("Решить")
    expect(page.locator("#way-text textarea")).to_have_value(text)
    visitor.sees_answers(KEY)

    visitor.paste("[game]\nmoves = [+1")
    visitor.sees("#solve-fault", "TOML")
    expect(page.locator(".answers")).to_be_hidden()
    visitor.open_tab("Играть")
    visitor.sees(".turns b", ["Коля", "Таня"])
    visitor.open_tab("Решить")
    visitor.press("Вернуться к прежней задаче")

    visitor.unfold("Исправить")
    visitor.set_fields("#mend", {"end.number": "много"})
    visitor.press("Решить с исправлениями")
    visitor.sees("#mend .faults", "вместо «много» нужно целое число")
    visitor.press("Показать разбор")
    visitor.sees("#explanation", "14 × 2 = 28")
    word = docx.Document(visitor.saved("Разбор в DOCX"))
    assert "Ответ: 14" in [paragraph.text for paragraph in word.paragraphs]
    page.reload()
    expect(page.locator("#mend [name='end.number']")).to_have_value("много")
    expect(page.locator("#mend [name='end.number']")).to_be_visible()
    visitor.sees("#explanation", "14 × 2 = 28")


@pytest.mark.slow
def test_a_restarted_server_is_given_the_task_and_its_corrections_again(tab, page_store):
    visitor, key = Visitor(tab), key_by_reference(lambda s: [s + 1, s * 2], lambda s: s >= 25, range(1, 25))
    with serving(page_store, 0) as url:
        tab.goto(url)
        visitor.paste(STATEMENT)
        visitor.unfold("Исправить")
        visitor.set_fields("#mend", {"end.number": "25"})
        visitor.press("Решить с исправлениями")
        visitor.sees_answers(key)
    with serving(page_store, urlsplit(url).port):
        tab.reload()
        visitor.sees_answers(key)


def test_one_download_does_not_cancel_another(page, visitor, monkeypatch):
    pdf_is_saved = threading.Event()

    def slow_for_word(source, out, store, progress):
        while out.suffix == ".docx" and not pdf_is_saved.wait(0.05):
            progress("building", 0, 0)
        out.write_text(out.suffix)

    monkeypatch.setattr(handouts, "explain", slow_for_word)
    visitor.paste(STATEMENT)
    visitor.press("Разбор в DOCX")
    visitor.sees(".job", "Разбор в DOCX")
    assert visitor.saved("Разбор в PDF").read() == b".pdf"
    with page.expect_download() as download:
        pdf_is_saved.set()
    assert download.value.path().read_text() == ".docx"


@pytest.mark.slow
def test_a_solved_task_is_checked_and_gives_a_spreadsheet_practice_and_similar_ones(page, visitor):
    visitor.paste(NO_ROUNDING)
    visitor.press("Проверить условие")
    visitor.sees("#explanation", "округлять")
    visitor.paste(STATEMENT)
    visitor.sees_answers(KEY)
    cells = [
        cell
        for sheet in openpyxl.load_workbook(visitor.saved("Решение в Excel"))
        for row in sheet.values
        for cell in row
    ]
    assert 29 in cells and any(str(cell).startswith("=") for cell in cells)
    assert "не менее 29" in visitor.saved("Тренажёр для ученика").read().decode()
    visitor.press("Составить похожие")
    visitor.set_fields("#make-set", {"count": "2"})
    visitor.press("Составить")
    with zipfile.ZipFile(visitor.saved("Скачать архив")) as archive:
        texts = [archive.read(f"tasks/0{number}.txt") for number in (1, 2)]
    assert texts[0] != texts[1]
