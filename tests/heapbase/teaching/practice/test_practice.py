"""The practice file, used as a pupil would use it on a phone with no network."""

import json
import re

import pytest

import heapbase
from tests.heapbase.teaching.explaining.tasks import KINDS, task, text_of
from tests.reference import memoised

FAMILY = task('moves = ["+1", "*2"]\nend = "s >= goal"', 'S = "1..goal-1"') + '[parameters]\ngoal = "30..60"\n'
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True, "offline": True}


def data_of(path):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', path.read_text(encoding="utf-8"))[1])


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("practice")
    hostile = text_of("overshoot").replace('"*3"]', '{ do = "*3", label = "</script><img src=x>" }]')
    (folder / "own.toml").write_text('players = ["Полина", "Вера"]\n' + hostile, encoding="utf-8")
    return heapbase.practice("demo-2021", folder / "own.toml", out=folder / "p.html", store=folder / "store").path


@pytest.fixture
def page(browser, file):
    """It fails on a script error, and on a request for anything but the file."""
    page, faults = browser.new_page(**PHONE), []
    page.on("pageerror", faults.append)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda request: request.url == file.as_uri() or faults.append(request.url))
    page.goto(file.as_uri())
    yield page
    page.close()
    assert not faults


def shown(page, selector):
    return page.locator(f".task:not([hidden]) {selector}")


def verdicts(page, *numbers):
    for field, number in zip(shown(page, "input").all(), numbers, strict=True):
        field.fill(str(number))
    shown(page, "form button").click()
    return shown(page, ".verdict").all_text_contents()


def test_answers_get_verdicts_and_the_likely_mistake(page):
    first, second, third = verdicts(page, 17, 34, 31, 33)
    assert "ошибка на единицу" in first and "не в том порядке" in second and "спрашивали другое" in third
    assert verdicts(page, "", "x", 34, 5) == ["Ответа пока нет.", "В ответе нужны целые числа.", "Неверно."]
    assert page.text_content("#score") == "Решено: 0 из 2"
    assert verdicts(page, " 018", 31, 34, 30) == ["Верно."] * 3
    assert page.text_content("#score") == "Решено: 1 из 2"


def test_the_solution_is_hidden_until_asked_and_fits_a_phone(page):
    assert not page.get_by_text("Ответ: 31 34").is_visible()
    shown(page, ".solution summary").click()
    assert page.get_by_text("Ответ: 31 34").is_visible() and shown(page, "svg").count() == 2
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]


def test_the_game_s_starts_do_not_give_the_answers_away(page):
    offered = [int(title.split()[-1]) for title in shown(page, ".start option").all_text_contents()]
    odd_ones = [start for start in offered if start % 5]
    assert len(offered) >= 8 and odd_ones == [start for start in range(min(odd_ones, default=70), 70) if start % 5]


def test_the_table_is_beaten_by_right_moves_and_punishes_a_wrong_one(page):
    shown(page, ".solution summary").click()
    shown(page, ".game summary").click()
    shown(page, ".start").select_option(label="S = 31")
    shown(page, ".moves button").get_by_text("b×2 → (7, 62)").click()
    assert "упускает победу; нужен был ход a×2 → (14, 31)" in shown(page, "ol").text_content()
    assert shown(page, ".state").text_content() == "Игра окончена. Выиграл компьютер."
    shown(page, ".undo").click()
    for _ in range(2):
        shown(page, ".hint").click()
        move = re.search(r"выигрывает ход (.+)\.", shown(page, ".advice").text_content())[1]
        shown(page, ".moves button").get_by_text(move).click()
    assert shown(page, ".state").text_content() == "Игра окончена. Вы выиграли!"


def test_the_next_task_keeps_its_names_and_its_text_stays_text(page):
    shown(page, ".next").click()
    assert shown(page, "h2").text_content() == "Задача 2 из 2"
    shown(page, ".game summary").click()
    shown(page, ".start").select_option(label="S = 32")
    shown(page, ".side").select_option(label="Вера")
    assert shown(page, "li").all_text_contents() == ["Полина: +1 → 33."]
    shown(page, ".moves button").get_by_text("</script><img src=x> → 99").click()
    assert shown(page, ".state").text_content() == "Игра окончена. Выиграл компьютер."
    assert page.locator("img").count() == 0


def test_the_game_is_the_true_one(file):
    rules = KINDS["two heaps"][3]
    value, game = memoised(rules), data_of(file)[0]["game"]
    places = [tuple(map(int, re.findall(r"\d+", text))) for text, *_ in game["positions"]]
    assert len(game["starts"]) >= 10 and file.stat().st_size < 120_000
    for position, (_, code, best, *links) in zip(places, game["positions"], strict=True):
        (outcome, plies), reached = value(position), [places[link] for link in links[1::2]]
        assert code == f"{outcome[0].upper()}{(plies + 1) // 2}"
        if not rules.end(position):
            assert reached in (rules.moves(position), *([one] for one in rules.moves(position)))
            assert value(reached[best])[1] == plies - 1 and value(reached[best])[0] != outcome


def test_a_family_or_one_task_gives_more_tasks(cli, tmp_path):
    (tmp_path / "family.toml").write_text(FAMILY)
    run = cli("practice", tmp_path / "family.toml", "--count", 3, "--seed", 1, "--out", tmp_path / "a.html")
    assert run.returncode == 0 and "3 task(s)" in run.stderr
    assert len({str(one["keys"]) for one in data_of(tmp_path / "a.html")}) == 3
    heapbase.practice("demo-2024", out=tmp_path / "b.html", count=2, seed=1)
    first, second = ([key["answer"] for key in one["keys"]] for one in data_of(tmp_path / "b.html"))
    assert first == ["64", "32 63", "62"] != second


def test_an_answer_that_is_not_exact_is_not_checked(tmp_path):
    questions = '[questions]\n1 = { where = "wins_in(2)", answer = "exactly(5)" }\n2 = { where = "loses_in(1)" }'
    (tmp_path / "a.toml").write_text(task('moves = ["+1", "*2"]\nend = "s >= 29"', 'S = "1..28"', questions))
    made = heapbase.practice(tmp_path / "a.toml", out=tmp_path / "a.html", count=1)
    assert [key and key["answer"] for key in data_of(made.path)[0]["keys"]] == [None, "14"] and made.warnings


@pytest.mark.parametrize(
    ("options", "message"), [({"out": "a.pdf"}, "must end in .html"), ({"out": "a.html", "count": 0}, "from 1 to 200")]
)
def test_bad_options_are_named(options, message):
    with pytest.raises(heapbase.InputError, match=message):
        heapbase.practice("demo-2021", **options)
