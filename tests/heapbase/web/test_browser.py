"""Each tab, driven in a real Chromium: the one in HEAPBASE_BROWSER, or on PATH."""

import io
import os
import re
import shutil
import zipfile

import docx
import openpyxl
import pytest

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

BROWSER = os.environ.get("HEAPBASE_BROWSER") or shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
FLAGS += ["--disable-background-networking", "--disable-component-update"]
pytestmark = pytest.mark.skipif(not BROWSER, reason="no Chromium: put it on PATH, or set HEAPBASE_BROWSER")

STATEMENT = """Петя и Ваня ходят по очереди, начинает Петя. За ход можно добавить в кучу один камень или удвоить кучу.
Побеждает тот, кто первым получит 29 или больше камней. Вначале в куче S камней, 1 ≤ S ≤ 28.
Задание 19. Найдите наименьшее значение S, при котором Ваня выигрывает своим первым ходом при любой игре Пети."""


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=60_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=BROWSER, args=FLAGS)


@pytest.fixture
def page(browser, url):
    """It fails on a script error, on anything that the page's policy blocks, and on a request to another host."""
    page, faults = browser.new_page(viewport={"width": 1366, "height": 768}), []
    page.set_default_timeout(60_000)
    page.on("pageerror", faults.append)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda request: request.url.startswith((url, "data:")) or faults.append(request.url))
    page.goto(url)
    yield page
    page.close()
    assert not faults


def press(page, name):
    page.get_by_role("button", name=name).filter(visible=True).first.click()


def open_tab(page, name):
    page.locator("nav").get_by_text(name).click()


def saved(page, locator):
    with page.expect_download() as download:
        locator.click()
    return io.BytesIO(download.value.path().read_bytes())


def test_solve_a_statement_then_correct_it(page):
    page.fill("#way-text textarea", "😀 " + STATEMENT.replace("удвоить", "заколдовать") + " <b id=raw>")
    press(page, "Решить")
    expect(page.locator("mark").filter(has_text="заколдовать")).to_have_text("заколдовать")
    expect(page.locator(".statement")).to_contain_text("<b id=raw>")

    page.fill("#way-text textarea", STATEMENT)
    press(page, "Решить")
    expect(page.locator(".answer .value")).to_have_text(["14"])
    expect(page.locator(".rules")).to_contain_text("не менее 29")

    page.get_by_text("Исправить, если понято не так").click()
    editor = page.locator("#correction textarea")
    corrected = 'title = "<i>41</i>"\n' + editor.input_value().replace("29", "41")
    editor.fill(corrected + "[oops")
    press(page, "Решить с исправлениями")
    expect(page.get_by_role("alert")).to_contain_text("нарушена запись")
    editor.fill(corrected)
    press(page, "Решить с исправлениями")
    expect(page.locator(".answer .value")).to_have_text(["20"])
    expect(page.locator("#solved-title")).to_have_text("<i>41</i>")

    press(page, "Показать разбор")
    expect(page.locator("#explanation")).to_contain_text("20 × 2 = 40")
    word = docx.Document(saved(page, page.get_by_text("Скачать DOCX")))
    assert "Ответ: 20" in [paragraph.text for paragraph in word.paragraphs]

    page.get_by_text("SQL, которым получены ответы").click()
    press(page, "Открыть на вкладке SQL")
    expect(page.locator(".data td").first).to_have_text("[20]")


def test_solve_a_form_and_see_its_map(page):
    page.check("[name=way][value=form]")
    page.select_option("[name=heaps]", "a + b")
    page.fill("[name=moves]", "+1, *2")
    page.fill("[name=goal]", "77")
    page.select_option("[name=where19]", "unlucky()")
    press(page, "Решить")
    expect(page.locator(".answer .value")).to_have_text(["18", "31 34", "30"])

    open_tab(page, "Позиции")
    heading = page.locator("#position h2")
    expect(heading).to_contain_text("Позиция (7, 30)")
    cell = page.locator("#chosen").bounding_box()
    side = page.evaluate("document.querySelector('#map').getScreenCTM().a")
    page.mouse.click(cell["x"] + cell["width"] / 2 + 4 * side, cell["y"] + cell["height"] / 2 - side)
    expect(heading).to_have_text("L1Позиция (8, 34), ходит Петя")
    expect(page.locator(".moves span")).to_have_text(["a+1: (9, 34)", "b+1: (8, 35)", "a×2: (16, 34)", "b×2: (8, 68)"])
    expect(page.get_by_alt_text("Выигрышная стратегия Вани")).not_to_have_js_property("naturalWidth", 0)
    press(page, "a×2: (16, 34)")
    expect(heading).to_have_text("W1Позиция (16, 34), ходит Ваня")

    page.fill("#ranges [name=a]", "7")
    press(page, "Перерисовать")
    page.click("#cells [data-x='31']")
    expect(heading).to_have_text("W2Позиция (7, 31), ходит Петя")
    press(page, "Сыграть отсюда")
    expect(page.locator(".heap b")).to_have_text(["7", "31"])


def test_play_with_a_slip_an_undo_and_a_hint(page):
    open_tab(page, "Играть")
    press(page, "Демоверсия ЕГЭ 2022")
    expect(page.locator(".heap")).to_be_visible()
    page.fill("[name=start]", "13")
    press(page, "Новая партия")
    press(page, "13 × 2 = 26")
    expect(page.locator(".turns li").first).to_contain_text("Этим ходом упущена победа. Выигрывал ход «13 + 1 = 14».")
    expect(page.locator(".outcome")).to_contain_text("Победил Ваня")
    press(page, "Отменить ход")
    expect(page.locator(".heap b")).to_have_text("13")
    press(page, "Подсказка")
    expect(page.locator(".best")).to_have_text("13 + 1 = 14")
    page.click(".best")
    press(page, "15 × 2 = 30")
    expect(page.locator(".outcome")).to_contain_text("Победил Петя, то есть вы!")
    expect(page.locator(".turns .notice")).to_have_count(0)

    page.select_option("[name=side]", "1")
    press(page, "Новая партия")
    expect(page.locator(".turns li")).to_have_text(["Петя 13 + 1 = 14"])
    expect(page.get_by_text("Отменить ход")).to_be_disabled()


def test_a_class_from_variants_to_marks(page):
    open_tab(page, "Класс")
    page.fill("[name=count]", "2")
    page.fill("[name=seed]", "1")
    press(page, "Составить")
    archive = saved(page, page.get_by_text("Скачать архив"))
    with zipfile.ZipFile(archive) as packed:
        assert {"tasks/01.txt", "tasks/02.txt"} <= set(packed.namelist())
        _, first, second = packed.read("key.csv").decode("utf-8-sig").splitlines()
    swapped = re.sub(r"(\d+) (\d+)", r"\2 \1", second)
    responses = f"ФИО;Вариант;19;20;21\nАнна <b>;{first}\nБорис;{swapped}".encode("cp1251")

    def grade():
        page.set_input_files("[name=responses]", {"name": "11А.csv", "mimeType": "text/csv", "buffer": responses})
        press(page, "Проверить")
        expect(page.locator(".marks .total")).to_have_text(["3", "2"])

    grade()
    # A week later the page has forgotten the set, and the teacher brings its archive.
    page.reload()
    page.set_input_files("[name=key]", {"name": "set.zip", "mimeType": "application/zip", "buffer": archive.getvalue()})
    grade()
    expect(page.locator(".marks")).to_contain_text("Анна <b>")
    expect(page.locator(".marks")).to_contain_text("не в том порядке")
    sheet = openpyxl.load_workbook(saved(page, page.get_by_text("Скачать оценки"))).worksheets[0]
    assert ("Борис", 2, 1, 0, 1, 2) in [row[:6] for row in sheet.values]


def test_sql_examples_pages_a_download_and_cancelling(page):
    press(page, "Попробовать")
    expect(page.locator(".answer .value")).to_have_text(["124", "127 128", "132"])
    open_tab(page, "SQL")
    expect(page.locator(".relations")).to_contain_text("S, outcome, plies, depth, unlucky")
    press(page, "Начальные позиции W2")
    expect(page.locator(".data td").first).to_have_text("127")

    page.fill("[name=query]", "SELECT s, '<b>' AS tag FROM demo_2026.positions WHERE s <= 150 ORDER BY s")
    page.keyboard.press("Control+Enter")
    press(page, "Дальше")
    expect(page.locator(".count")).to_have_text("Строки 51–100 из 120")
    expect(page.locator(".data tbody tr").first.locator("td")).to_have_text(["81", "<b>"])
    sheet = openpyxl.load_workbook(saved(page, page.get_by_text("Скачать XLSX"))).active
    assert [row[0] for row in sheet.values] == ["s", *range(31, 151)]

    page.fill("[name=query]", "SELECT count(*) FROM range(1000000000000) WHERE hash(range) % 7 = 3")
    press(page, "Выполнить")
    expect(page.locator(".job")).to_contain_text("Выполняю запрос")
    with page.expect_request(lambda request: request.method == "DELETE") as cancelling:
        press(page, "Отменить")
    while (state := page.request.get(cancelling.value.url).json()["state"]) == "running":
        pass
    assert state == "cancelled"
    expect(page.locator(".job")).to_have_count(0)


def test_no_tab_is_wider_than_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 740})
    press(page, "Попробовать")
    for tab, loaded in {
        "Решить": ".answer",
        "Позиции": ".tree",
        "Играть": ".heap",
        "Класс": "#grade",
        "SQL": "dl",
    }.items():
        open_tab(page, tab)
        expect(page.locator(loaded).first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
