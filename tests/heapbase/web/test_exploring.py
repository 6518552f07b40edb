"""In a browser: positions, play and SQL; by keyboard, and on small screens."""

import re

import openpyxl
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.heapbase.web.visitor import LAPTOP, NO_ROUNDING, PHONE, STATEMENT

HEADING = "#position h2"
TWO_HEAPS = {"heaps": "2", "moves.1.do.verb": "", "moves.2.do.amount": "2", "questions.0.claim": "unlucky"}
ENDLESS = "SELECT count(*) FROM range(1000000000000) WHERE hash(range) % 7 = 3"
# What is too small to hit or to read. A link within a sentence is as high as its line.
TOO_SMALL = """() => {
  const shown = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  const isSmall = ({ width, height }) => Math.min(width, height) < 24;
  const hasText = (each) => [...each.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
  return [
    ...shown("button, select, input, summary, nav a, .cell").filter((each) => isSmall(each.getBoundingClientRect())),
    ...shown("body *").filter((each) => hasText(each) && parseFloat(getComputedStyle(each).fontSize) < 12),
  ].map((each) => each.outerHTML.slice(0, 100));
}"""
SMALLEST_IN_FIGURE = """(image) => {
  const svg = atob(image.src.split(",")[1]);
  const sizes = [...svg.matchAll(/font-size="([\\d.]+)"/g)].map((found) => Number(found[1]));
  return Math.min(...sizes) * image.width / svg.match(/viewBox="0 0 ([\\d.]+)/)[1];
}"""


def click_beside_chosen(page, right, up):
    page.locator("#map").scroll_into_view_if_needed()
    cell = page.locator("#chosen").evaluate("cell => cell.getBoundingClientRect().toJSON()")
    page.mouse.click(cell["x"] + cell["width"] * (0.5 + right), cell["y"] + cell["height"] * (0.5 - up))


@pytest.mark.slow
def test_the_strip_marks_the_answers_and_the_map_zooms_and_pans(page, visitor):
    visitor.solve_form({**TWO_HEAPS, "end.number": "342", "start.heaps.0": "17"})
    visitor.sees(".answer .value >> nth=0", ["82"])
    visitor.open_tab("Позиции")
    visitor.sees("#cells [data-number='82'] em", "19")
    visitor.press("Задание 19: S = 82")
    visitor.sees(HEADING, "Позиция (17, 82)")
    visitor.sees("#map-reading", re.compile(r"a = 17, b = 82: [WL]\d"))

    click_beside_chosen(page, 2, 1)
    visitor.sees(HEADING, "Позиция (18, 84)")
    expect(page.locator("#cells [aria-current]")).to_have_count(0)

    box = page.locator("#map").bounding_box()
    page.mouse.move(box["x"] + 400, box["y"] + 100)
    page.mouse.down()
    page.mouse.move(box["x"] + 40, box["y"] + 100)
    page.mouse.up()
    expect(page.locator("#map text", has_text=re.compile("^96$"))).to_be_attached()
    visitor.press("Мельче")
    expect(page.locator("#map .cell").first).to_have_attribute("width", "15")
    page.click("#map")
    expect(page.locator("#map .cell").first).to_have_attribute("width", "30")
    visitor.sees(HEADING, "Позиция (18, 84)")


def test_the_keyboard_reaches_everything_in_few_stops(page, visitor):
    visitor.take_example("demo-2021")
    visitor.open_tab("Позиции")
    visitor.sees(HEADING, "Позиция (7, 30)")
    page.focus(".landmarks button")
    page.keyboard.press("Tab")
    expect(page.locator("#cells [data-number='30']")).to_be_focused()
    ring, w2 = page.evaluate(
        """() => [getComputedStyle(document.activeElement).outlineColor,
                  getComputedStyle(document.querySelector("[data-number='31']")).backgroundColor]"""
    )
    assert ring != w2
    for key in ("ArrowRight", "Enter"):
        page.keyboard.press(key)
    visitor.sees(HEADING, ["W2Позиция (7, 31), ходит Петя"])
    for _ in range(4):
        page.keyboard.press("Tab")
    expect(page.locator("#map")).to_be_focused()
    for key in ("ArrowUp", "ArrowRight", "ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    visitor.sees(HEADING, ["L1Позиция (8, 34), ходит Петя"])

    page.focus(".moves button")
    page.keyboard.press("Enter")
    visitor.sees(HEADING, ["W1Позиция (9, 34), ходит Ваня"])
    expect(page.locator(".moves button").first).to_be_focused()
    visitor.open_tab("Играть")
    page.focus("[data-move='0']")
    page.keyboard.press("Enter")
    expect(page.locator(".turns li")).to_have_count(2)
    expect(page.locator("[data-move='0']")).to_be_focused()


def test_playing_from_a_position_keeps_the_turn_and_refuses_a_finished_one(page, visitor):
    visitor.take_example("demo-2021")
    visitor.open_tab("Позиции")
    visitor.press("Задание 20: S = 31")
    visitor.sees(HEADING, "(7, 31)")
    visitor.press("a×2: (14, 31)")
    visitor.sees(HEADING, ["L1Позиция (14, 31), ходит Ваня"])
    visitor.press("Сыграть отсюда")
    visitor.sees(".turns b", ["Ваня"])
    visitor.press("Подсказка")
    page.click(".best")
    visitor.sees(".outcome", "Победил Петя, то есть вы!")

    page.fill("[name=start]", "7, 70")
    visitor.press("Новая партия")
    visitor.sees("#play-fault", "В позиции (7, 70) игра уже окончена")


def test_a_barred_move_is_named_and_the_strip_does_not_claim_the_position(page, visitor):
    visitor.take_example("kp-095")
    visitor.open_tab("Позиции")
    page.click("#cells [data-number='11']")
    visitor.press("11 × 2 = 22")
    visitor.sees(HEADING, "L1Позиция 22")
    visitor.sees("#position .notice", "запрещён ход «×2»: нельзя повторять последний ход соперника")
    expect(page.locator("#cells [aria-current]")).to_have_count(0)
    visitor.press("Сыграть отсюда")
    visitor.sees(".barred", "запрещён ход «+1»")


def test_on_a_phone_a_slip_and_the_reply_are_in_sight_and_a_double_click_is_one_move(page, visitor):
    page.set_viewport_size(PHONE)
    visitor.open_tab("Играть")
    visitor.press("Демоверсия ЕГЭ 2022")
    expect(page.locator(".heap")).to_be_visible()
    page.fill("[name=start]", "6")
    visitor.press("Новая партия")
    visitor.sees(".heap b", ["6"])
    page.click("[data-move='0']")
    page.wait_for_timeout(300)
    page.locator("[data-move='0']").click(force=True)
    expect(page.locator("#board")).not_to_have_attribute("aria-disabled", "true")
    expect(page.locator(".turns li")).to_have_count(2)
    visitor.sees(".latest .notice", "Этим ходом упущена победа. Выигрывал ход «6 × 2 = 12».")
    for part in (".latest", ".choices"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    visitor.press("Отменить ход")
    visitor.sees(".heap b", ["6"])


@pytest.mark.slow
def test_numbers_beyond_a_browser_s_own_stay_exact(page, visitor):
    # With +1 and *2 from (7, S) to an odd goal, the least loss in two is at (goal - 17) / 2: 30 for the goal 77.
    goal = 10**17 + 1
    lost = (goal - 17) // 2
    visitor.solve_form({**TWO_HEAPS, "end.number": str(goal)})
    visitor.sees(".answer .value >> nth=2", [str(lost)])
    visitor.open_tab("Позиции")
    visitor.sees("#cells [aria-current]", f"{lost} L2")
    visitor.sees("#map-reading", f"a = 7, b = {lost}: L2")
    click_beside_chosen(page, 1, 0)
    visitor.sees(HEADING, f"W2Позиция (7, {lost + 1})")
    visitor.press("Сыграть отсюда")
    visitor.sees(".heap b", ["7", str(lost + 1)])


@pytest.mark.slow
def test_sql_examples_follow_the_table_and_a_cancelled_query_leaves_no_rows(page, visitor, short_catalogue):
    visitor.paste(STATEMENT)
    expect(page.locator(".answers")).to_be_visible()
    visitor.open_tab("SQL")
    visitor.sees("#table-name option:checked", "one_heap_29 — +1; ×2; s ≥ 29")
    visitor.press("Ответы на вопросы")
    visitor.sees(".data tbody tr >> nth=0", "[14]")
    page.select_option("#table-name", "demo_2025")
    expect(page.locator("[name=query]")).to_have_value("SELECT * FROM demo_2025.answers")
    expect(page.locator(".data")).to_have_count(0)
    visitor.press("Начальные позиции W2")
    visitor.sees("#result .notice", "в задаче значений больше")
    visitor.press("Задачи Полякова с запретом повтора")
    visitor.sees(".data tbody tr >> nth=0", "kp_095")

    page.fill("[name=query]", "SELECT range AS s, '<b>' AS tag, s / 2 AS half FROM range(120)")
    page.keyboard.press("Control+Enter")
    visitor.press("Дальше")
    visitor.sees(".data tbody tr >> nth=1 >> td", ["51", "<b>", "25.5"])
    assert [row[0] for row in openpyxl.load_workbook(visitor.saved("Скачать XLSX")).active.values] == ["s", *range(120)]
    assert visitor.saved("CSV").read().splitlines()[2] == b"1;<b>;0,5"

    page.fill("[name=query]", ENDLESS)
    visitor.press("Выполнить")
    visitor.sees(".job", "Выполняю запрос")
    with page.expect_request(lambda request: request.method == "DELETE") as cancelling:
        visitor.press("Отменить")
    while (state := page.request.get(cancelling.value.url).json()["state"]) == "running":
        pass
    assert state == "cancelled"
    expect(page.locator(".job, .data")).to_have_count(0)


@pytest.mark.slow
def test_every_tab_passes_axe_and_suits_small_screens(page, visitor):
    def check(loaded):
        expect(page.locator(loaded).first).to_be_visible()
        expect(page.locator("[aria-busy=true]")).to_have_count(0)
        for size in (LAPTOP, PHONE):
            page.set_viewport_size(size)
            assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
            assert page.evaluate(TOO_SMALL) == []
        found = Axe().run(page).response["violations"]
        assert [(one["id"], one["nodes"][0]["html"]) for one in found if one["impact"] in ("serious", "critical")] == []

    visitor.paste(f"{NO_ROUNDING}\n\n{STATEMENT}")
    check(".doubt")
    visitor.take_example("kp-051")
    visitor.open_tab("Позиции")
    check("#map .cell")
    page.set_viewport_size(LAPTOP)
    assert page.locator("#strategy .figure").evaluate(SMALLEST_IN_FIGURE) >= 12
    visitor.open_tab("Играть")
    page.click("[data-move='0']")
    check(".turns")
    visitor.open_tab("Класс")
    check("#grade")
    visitor.open_tab("SQL")
    visitor.press("Ответы на вопросы")
    check(".data")


def test_on_a_phone_a_tree_is_a_list_that_fits(page, visitor):
    page.set_viewport_size(PHONE)
    visitor.take_example("demo-2022")
    visitor.open_tab("Позиции")
    visitor.press("Задание 20: S = 7")
    visitor.sees(".branches", re.compile(r"Петя ×2 → 14\s+Ваня \+1 → 15\s+Петя ×2 → 30\s+победа"))
    expect(page.locator(".branches")).to_be_visible()
    expect(page.locator("#strategy .figure")).to_be_hidden()


def test_tab_names_do_not_overlap_with_large_text(page):
    page.set_viewport_size(PHONE)
    page.evaluate("document.documentElement.style.fontSize = '32px'")
    assert page.locator("nav a").evaluate_all("links => links.every((link) => link.scrollWidth <= link.clientWidth)")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


@pytest.mark.slow
def test_the_map_grows_with_large_text(page, visitor):
    page.evaluate("document.documentElement.style.fontSize = '24px'")
    visitor.take_example("demo-2021")
    visitor.open_tab("Позиции")
    assert round(page.locator("#map .cell").first.evaluate("cell => cell.getBoundingClientRect().width")) == 45
    click_beside_chosen(page, 2, 1)
    visitor.sees(HEADING, "Позиция (8, 32)")
