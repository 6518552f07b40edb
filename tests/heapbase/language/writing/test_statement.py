"""The Russian of a statement, its example, and what is refused."""

import json
import re

import pytest
from hypothesis import given, settings
from msgspec.structs import replace

import heapbase
from heapbase.language.writing.errors import UnwordableError
from heapbase.language.writing.statement import word_task
from heapbase.tasks import catalogue
from heapbase_builder.rules.spec import MoveSpec, parse_spec
from tests.heapbase.language.writing.shapes import DOWN, ONE, PAIRS, READ, TWO, WORDED, asking, task, usual_tasks

SHAPES = READ | WORDED


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        (task(ONE, moves=["+21", "*22"]), "в кучу 21 камень или увеличить число камней в куче в 22 раза"),
        (task(ONE, moves=["+1", "+12", "*21"]), "1 или 12 камней либо увеличить число камней в куче в 21 раз."),
        (task(ONE, moves=["+2..21"]), "от 2 до 21 камня"),
        (task(ONE, moves=["+1", "+11"]), "кучу из 11 или 21 камня"),
        (task(ONE, moves=["+1", "*5//4"]), "в 1,25 раза с округлением вниз"),
        (task(DOWN, moves=["-heap//3"]), "в полтора раза с округлением вверх"),
        (task(DOWN, moves=["-1", "/exact:3"]), "в 3 раза, если число камней в куче делится на 3"),
        (task(TWO, {"position": "31, S", "S": "1..9"}), "в первой куче 31 камень, во второй — S камней"),
        (task(TWO, moves=[{"do": "+1", "on": "all"}]), "в каждую кучу по 1 камню"),
        (task(TWO, moves=["b -= 1"]), "убрать из второй кучи 1 камень"),
        (task(TWO, {"position": "4, S", "S": "1..57"}), "игра уже окончена"),
        (task(DOWN, {"S": "1.."}, moves=["-2"], end="s <= 0"), "Игрок, который не может сделать ход, проигрывает."),
        (asking("wins()", "smallest(21)"), "21 наименьшее значение S"),
        (asking("some_move(loses_in(2))"), "Петя может выиграть вторым или третьим ходом"),
        (asking("some_move(some_move(finished() and loses()))"), "игра окончена победой Вани"),
        (task(TWO, moves=[{"do": "*2", "on": "a", "when": "a + b < 30"}]), "если общее число камней в кучах меньше 30"),
        (asking("not (draws() or wins_in(1))"), "не выполнено условие «либо ни у одного"),
        (WORDED["limited amount"], "б) добавить в кучу 2 камня (не более 21 раза за игру на двоих)."),
        (asking("some_move(wins_in(2))"), "Ваня может выиграть своим вторым ходом"),
        (task(ONE, ask={"where": "loses_in(0)"}, winner="other"), "Ваня выигрывает, не сделав ни одного хода"),
    ],
)
def test_phrases(spec, words):
    assert words in word_task(spec).text


def test_rules_that_never_apply_are_left_unsaid():
    text = word_task(task(DOWN)).text
    assert "нельзя" not in text and "не может сделать ход" not in text and "Запас" not in text


@given(usual_tasks())
@settings(max_examples=150)
def test_the_example_is_true(spec):
    """Against the moves as they are written, applied by Python itself."""
    rules, heaps = word_task(spec).rules[0].partition("Так, если")[0], spec.game.heaps
    if len(heaps) == 1:
        start, results = re.search(r"Например, если [^\d]+(\d+) .*? кучу из (.+?) камн", rules).groups()
        here, there = (int(start),), {(int(size),) for size in re.findall(r"\d+", results)}
    else:
        here, *there = (tuple(map(int, point.split(","))) for point in re.findall(r"\(([\d, ]+)\)", rules))
    assert not eval(spec.game.end, dict(zip(heaps, here, strict=True)))
    expected = set()
    for move in (MoveSpec(move) if isinstance(move, str) else move for move in spec.game.moves):
        for at, size in enumerate(here):
            after = -(-size // int(move.do[4:])) if move.do.startswith("/up:") else eval(f"{size}{move.do}")
            if move.on in ("any", heaps[at]) and after >= 0:
                expected.add((*here[:at], after, *here[at + 1 :]))
    assert set(there) == expected


@pytest.mark.parametrize(
    ("game", "example"),
    [
        ('moves = ["+1", "+2", "*2"]\nno_repeat = "opponent"',
         "если Петя получит кучу из 11 камней, то Ваня может получить кучу из 13 или 22 камней,"
         " а получить кучу из 12 камней Ваня не может."),
        ('moves = ["+1", "+3", "*2"]\nno_repeat = "own"',
         "если Петя получит кучу из 11 камней и Ваня получит кучу из 12 камней, то Петя может получить кучу из 15"
         " или 24 камней, а получить кучу из 13 камней Петя не может."),
        ('moves = ["+1", { do = "+3", when = "s % 2 == 0", otherwise = "*2" }]',
         "из 11 или 13 камней. А если, например, в куче 11 камней, то одним ходом можно получить кучу из 12 или 22"),
        ('moves = ["+1", { do = "*2", when = "s <= 25" }]',
         "из 11 или 20 камней. А если, например, в куче 35 камней, то одним ходом можно получить кучу из 36 камней."),
        ('moves = ["+1", "*2"]\nwinner = "last if s <= 60 else other"',
         "если в куче 35 камней и Петя получит кучу из 70 камней, то игра завершится и выиграет Ваня."),
    ],
)  # fmt: skip
def test_the_example_shows_the_special_rule_and_is_checked_when_read(game, example):
    question = '19 = { where = "wins_in(2)", answer = "min" }'
    written = f'[game]\n{game}\nend = "s >= 40"\n[start]\nS = "1..39"\n[questions]\n{question}'
    text = word_task(parse_spec(written)).text
    assert example in text
    read = heapbase.solve(text=text)
    assert (read.answers, read.status, read.warnings) == (heapbase.solve(text=written).answers, {"19": "exact"}, ())
    # The first number of the example made wrong.
    spoiled = text.replace(example, re.sub(r"\d+", lambda number: str(int(number[0]) + 4), example, count=1))
    assert "example_differs" in [notice.code for notice in heapbase.solve(text=spoiled).warnings]


def test_different_tasks_never_get_the_same_words():
    """So no option of these tasks is dropped."""
    specs = {repr(spec): spec for spec in SHAPES.values()}
    assert len({word_task(spec).text for spec in specs.values()}) == len(specs)


@pytest.mark.parametrize(
    "change",
    [
        {"on": "a"},
        {"on": "all"},
        {"on": "larger"},
        {"when": "heap > 3"},
        {"when": "to_heap < 50"},
        {"when": "a + b > 9", "otherwise": "+5"},
        {"player": 2},
        {"turn": "later"},
        {"uses": 3},
        {"uses_each": 3},
    ],
    ids=str,
)
def test_each_option_of_a_move_changes_the_rules(change):
    plain, changed = (word_task(task(TWO, moves=["+2", {"do": "*3", **more}])) for more in ({}, change))
    assert plain.rules[0].partition("Пусть")[0] != changed.rules[0].partition("Пусть")[0]


@pytest.mark.parametrize(
    ("spec", "place"),
    [
        (task(ONE, memory={"top": 0}), "game.memory"),
        (task(ONE, moves=["+1", "+digit_sum(s)"]), "move 2"),
        (task(ONE, moves=[{"do": "+1", "when": "last_move != 2"}, "*2"]), "move 1"),
        (task(ONE, moves=[{"do": "*2", "when": "to_s - s < 9"}]), "move 1"),
        (task(TWO, moves=[{"do": "//2", "when": "heap > 9", "otherwise": "/exact:3"}]), "move 1"),
        (task(ONE, moves=["+1", {"do": "+1", "player": 1}], no_repeat="own"), "game.no_repeat"),
        (task(ONE, end="s ^ 5 > 40"), "game.end"),
        (task(ONE, end="s > 40 or s > 20 and s % 7 == 0"), "game.end"),
        (task(ONE, {"S": "1..40", "filter": "digit_sum(S) == 4"}), "start.filter"),
        (asking("depth() == 3"), "questions.19"),
        (asking("some_move(some_move(wins()) and every_move(wins()))"), "questions.19"),
        (asking("wins()", "smallest(2)", PAIRS), "questions.19"),
        (asking("wins()", by="-S"), "questions.19"),
        (asking(first_move="loses()"), "questions.19"),
    ],
)
def test_what_has_no_exact_words_is_refused_by_its_place(spec, place):
    with pytest.raises(UnwordableError, match=f"^{place}: cannot put"):
        word_task(spec)


def test_a_task_with_no_questions_has_only_rules():
    statement = word_task(replace(task(ONE), questions={}))
    assert statement.questions == {} and statement.rules[-1].endswith("1 ≤ S ≤ 40.")


def test_nearly_all_of_the_catalogue_is_worded_in_clean_text():
    refused = []
    for name, path in catalogue.entries("tasks").items():
        try:
            text = word_task(parse_spec(path.read_text(encoding="utf-8"))).text
        except UnwordableError:
            refused.append(name)
        else:
            assert not re.search(r"[{}_#]|  | [,.;]|[a-z]{2}", text), (name, text)
    assert refused == ["kp-102"]


def test_no_run_of_words_is_taken_from_a_real_statement(shared):
    def runs(text):
        paragraphs = [re.findall(r"\w+", line) for line in text.lower().splitlines()]
        return {" ".join(words[at : at + 10]) for words in paragraphs for at in range(len(words) - 9)}

    lines = (shared / "exam" / "polyakov.jsonl").read_text(encoding="utf-8").splitlines()
    real = {run for line in lines for run in runs(json.loads(line)["text"])}
    assert real and {run for spec in SHAPES.values() for run in runs(word_task(spec).text)} & real == set()
