"""Any task as a task file, in a sheet's cells, and as a summary."""

import random
import re

import pytest
from msgspec.structs import replace

import heapbase
from heapbase.engine.mistakes.methods import wrong_tasks
from heapbase.language.task_file import to_toml
from heapbase.language.writing.brief import brief, plot_title
from heapbase.language.writing.english import EnglishSummary
from heapbase.language.writing.statement import word_task
from heapbase.language.writing.summary import summarize
from heapbase.language.writing.titles import russian_title
from heapbase.tasks import catalogue
from heapbase_builder.messages import Language
from heapbase_builder.rules.model import GameRules, MoveRule, QuestionPart, StartSet
from heapbase_builder.rules.spec import convert_spec, parse_spec
from heapbase_builder.rules.task import model_of
from tests.builder.rules.test_expressions import random_text
from tests.heapbase.language.writing.shapes import DOWN, ONE, PLANE, READ, TWO, WORDED, asking, task

CODE = re.compile(r"[*%_^&\[\]]|//|[=!<>]=|\.\.|\b(and|or|not|in|if|else|heap|other|isqrt|abs|pass|up|exact|losing)\b")

UNUSUAL = parse_spec("""
title = "Кавычки \\" и\\nстроки"
[parameters]
goal = [21, 22]
[game]
heaps = ["a", "b"]
moves = [
    "/up:2",
    { do = "*3", on = "smaller", when = "heap % 2 == 0", otherwise = "+1", player = 2 },
    { do = "-k", for = "k in 2..4", uses_each = 2 },
    "a, b = b, a",
]
no_repeat = "own"
end = "a + b >= goal"
winner = "last if a + b <= 30 else other"
[start]
position = "3, S"
S = "4.."
[questions]
"вопрос 1" = [
    { where = "loses_within(3) and not unlucky()", answer = "largest(5)" },
    { answer = "winner", start = { S = 9 } },
]
""")


def russian(spec):
    model = model_of(spec)
    return "\n".join([*brief(model), summarize(model).text])


def test_every_task_comes_back_from_its_file_and_is_told_with_no_code():
    specs = [parse_spec(catalogue.find(name).read_text(encoding="utf-8")) for name in catalogue.entries()]
    assert specs
    for spec in [*specs, *READ.values(), *WORDED.values(), UNUSUAL]:
        assert parse_spec(to_toml(spec)) == spec
        assert not CODE.search(russian(spec)), russian(spec)
    assert [spec.title for spec in specs if re.search("[a-z]{2}", russian_title(spec.title))] == []


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        (UNUSUAL, "goal из списка 21, 22"),
        (UNUSUAL, "разделить на 2 с округлением вверх одну из куч"),
        (UNUSUAL, "×3 в меньшей из куч, если n чётно, а иначе +1 (n — размер этой кучи, так ходит только Ваня)"),
        (UNUSUAL, "2 раза за игру у каждого игрока"),
        (UNUSUAL, "если в кучах вместе не более 30, иначе его соперник"),
        (UNUSUAL, "пять наибольших значений S, если Ваня при любой игре соперника выигрывает, сделав не более трёх"),
        (UNUSUAL, "кто выигрывает при правильной игре: Петя (1) или Ваня (2); начало: позиция (3, S), S = 9"),
        (task(ONE, moves=["+1", {"do": "*3//2", "when": "s % 2 == 0"}]), "+1; ×3/2, если s чётно"),
        (task(ONE, moves=[{"do": "*3//2", "when": "s % 3 == 0"}]), "×3/2 с округлением вниз, если s делится на 3"),
        (task(TWO, moves=["+1", {"do": "-2", "on": "all"}]), "добавить 1 в одну из куч; убрать 2 из каждой кучи"),
        (task(PLANE, moves=["x += 3", "y *= 2", "x = y"]), "3 к числу x; умножить на 2 число y; заменить x на y."),
        (task(TWO, moves=[{"do": "pass", "when": "a > 3", "otherwise": "+5"}]), "а иначе добавить 5 в одну из куч"),
        (task(ONE, moves=["+1", {"do": "+7", "when": "s < 3 and s > 5"}]), "Ходы: добавить 1."),
        (task(ONE, moves=["+1", {"do": "+7", "when": "s % 2 == 0 and s % 2 == 1"}]), "Ходы: добавить 1."),
        (
            task(ONE, ask={"first_move": "loses()"}, moves=["+1", {"do": "+7", "uses": 0}, "*2"]),
            "номера первого хода (1 — «+1», 3 — «×2»)",
        ),
        (asking("loses() and not loses_in(1)"), "и при этом Ваня не может гарантированно выиграть своим первым ходом"),
        (replace(asking("loses()"), players=("Оля", "Лев")), "Лев при любой игре соперницы"),
        # The loser may be forced to end the first game, but never the second.
        (task(ONE, ask={"where": "wins_in(1)"}, winner="last if s % 2 == 0 else other"), "выигрывает, сделав один ход"),
        (task(ONE, ask={"where": "wins_in(1)"}, winner="last if s <= 60 else other"), "выиграть своим первым ходом"),
        (task(ONE, end="s**2 > 50"), "s² > 50"),
        (task(ONE, moves=[{"do": "+1", "when": "s in (0, 4)"}]), "если s равно 0 или 4"),
        (task(TWO, moves=["a += 1; b += 2", "a *= 2"]), "(a, b) → (a + 1, b + 2); ×2 в куче a"),
        (task(ONE, moves=["+1..2", {"do": "*2", "when": "last_move == 2"}], no_repeat="own"), "был ход № 2 («+2»)"),
        (task(DOWN, moves=["-1..heap"]), "убрать от 1 до s"),
        (task(DOWN, moves=[{"do": "-k*k", "for": "k in 1..isqrt(s)"}]), "где 1 ≤ k ≤ √s"),
        (task(DOWN, end=None, no_move="wins"), "осталось. Игрок, который не может сделать ход, выигрывает.\n"),
        (task(ONE, moves=["+1", {"do": "+7", "when": "s > 3 and 1 > 2"}, "*2"]), "Ходы: добавить 1; умножить на 2."),
        (task(ONE, moves=[{"do": "+7", "when": "s < 0", "otherwise": "+2"}]), "Ходы: добавить 2."),
        (task(ONE, end="s ^ 5 > 40 - (s - 2)"), "поразрядное исключающее ИЛИ чисел s и 5 > 40 − (s − 2)"),
        (asking("count_moves(finished()) == 1"), "число ходов Пети, после которых (игра окончена) = 1"),
    ],
)
def test_each_part_of_a_task_is_told(spec, words):
    assert words in russian(spec)


def test_any_formula_is_told_with_no_code():
    chance = random.Random(0)
    for _ in range(150):
        size, condition = random_text(chance, 2), random_text(chance)
        moves = ["+1", {"do": f"={size}", "when": condition}]
        text = russian(task(PLANE, ask={"where": f"some_move({condition})", "of": size}, moves=moves))
        assert not CODE.search(text), text


def test_a_plot_s_title_leaves_out_no_rule():
    model = model_of(task(ONE, no_repeat="own"))
    assert plot_title(model, Language.RUSSIAN) == "Ходы: +1; ×2; нельзя повторять свой предыдущий ход. Конец: s ≥ 41"
    assert "one's own latest move" in plot_title(model, Language.ENGLISH)


def changed(game=None, move=None, start=None, ask=None, **top):
    moves = ["+2", {"do": "*3", "when": "a + b > 9", **(move or {})}, "-1"]
    question = {"where": "wins_in(2)", "answer": "smallest(2)", **(ask or {})}
    game = TWO["game"] | {"moves": moves} | (game or {})
    return convert_spec({"game": game, "start": TWO["start"] | (start or {}), "questions": {"19": question}, **top})


# By the field of the model that each changes.
CHANGES = {
    "players": [changed(players=["Ваня", "Петя"]), changed(players=["Петя", "Вера"])],
    "heaps": [changed({"heaps": ["a", "b", "c"]}, start={"position": "4, S, 1"})],
    "numbers": [changed({"heaps": [], "numbers": ["a", "b"]})],
    "memory": [changed({"memory": {"top": value}}) for value in (0, 1)],
    "moves": [changed({"moves": ["+2"]})],
    "when": [changed({"when": "to_a < 50"}), changed(move={"when": "a + b > 8"})],
    "no_repeat": [changed({"no_repeat": whose}) for whose in ("own", "opponent", "both")],
    "end": [changed({"end": "a + b > 61"}), changed({"end": None})],
    "winner": [changed({"winner": text}) for text in ("other", "first", "second", "last if a < 70 else other")],
    "losing_move_counts": [changed({"losing_move_counts": True})],
    "no_move": [changed({"no_move": "wins"}), changed({"no_move": "ends", "winner": "first"})],
    "action": [
        changed(move={"do": do}) for do in ("*4", "+3", "-3", "//3", "/up:3", "/exact:3", "**3", "pass", "*3+1")
    ],
    "on": [changed(move={"on": on}) for on in ("a", "b", "all", "larger", "smaller")],
    "otherwise": [changed(move={"otherwise": do}) for do in ("+1", "pass")],
    "amounts": [changed(move={"do": do}) for do in ("+1..3", "+2..3", "+1..4")],
    "player": [changed(move={"player": player}) for player in (1, 2)],
    "turn": [changed(move={"turn": turn}) for turn in ("first", "later")],
    "uses": [changed(move=uses) for uses in ({"uses": 1}, {"uses": 2}, {"uses_each": 1})],
    "unknowns": [changed(start={"S": text}) for text in ("2..56", "1..55", "1..")],
    "position": [changed(start={"position": text}) for text in ("5, S", "S, 4")],
    "filter": [changed(start={"filter": "S % 2 == 0"})],
    "start": [changed(ask={"start": {"S": "1..9"}})],
}
QUESTION_CHANGES = {
    "where": [changed(ask={"where": text}) for text in ("wins_within(2)", "loses_in(2)", "wins_in(3)", "wins()")],
    "picks": [changed(ask={"answer": text}) for text in ("largest(2)", "exactly(2)", "min", "only", "sum", "count")],
    "of": [changed(ask={"of": "a + b"})],
    "by": [changed(ask={"by": "-S"})],
    "descending": [changed(ask={"descending": True})],
    "first_move": [changed(ask={"first_move": "loses()"})],
}


def test_every_field_of_the_model_has_a_change_to_try():
    fields = {name for kind in (GameRules, MoveRule, StartSet, QuestionPart) for name in kind.__struct_fields__}
    assert fields - {*CHANGES, *QUESTION_CHANGES} == {"label"}


@pytest.mark.parametrize(
    ("describe", "changes"),
    [
        (lambda spec: brief(model_of(spec)), CHANGES),
        (lambda spec: summarize(model_of(spec)).text, CHANGES | QUESTION_CHANGES),
        (lambda spec: EnglishSummary(model_of(spec)).text, CHANGES | QUESTION_CHANGES),
        (lambda spec: word_task(spec).text, CHANGES | QUESTION_CHANGES),
    ],
    ids=["brief", "summary", "english", "statement"],
)
def test_changing_any_field_changes_every_description(describe, changes):
    """A statement may be refused instead."""
    seen = {describe(changed()): "nothing"}
    for field, specs in changes.items():
        for spec in specs:
            try:
                text = describe(spec)
            except heapbase.InputError as error:
                assert error.code == "writing.unwordable"
                continue
            assert text not in seen, (field, seen[text])
            seen[text] = field


@pytest.mark.parametrize("where", ["WINS_IN(2)", "(wins_in(2))", "wins_in (1 + 1)"])
def test_a_claim_s_spelling_changes_nothing(where):
    usual, spelled = asking("wins_in(2)"), asking(where)
    assert russian(spelled) == russian(usual)
    assert EnglishSummary(model_of(spelled)).text == EnglishSummary(model_of(usual)).text
    assert wrong_tasks(model_of(spelled)) == wrong_tasks(model_of(usual)) != {}


def test_players_keep_their_names_in_a_statement_and_a_solution():
    spec = replace(asking("loses_in(2)"), players=("Полина", "Вера"))
    statement, solution = heapbase.write(spec), heapbase.explain(spec).text
    assert "Вера может выиграть первым или вторым ходом, как бы ни играла Полина" in statement
    assert "Выигрышная стратегия Веры" in solution or "ход Веры" in solution
    assert "Любой ход Полины" in solution and not re.search("Пет|Ван", statement + solution)


def test_the_winner_is_named_by_who_moves_first():
    spec = replace(task(ONE, {"S": 20}, {"answer": "winner"}, end="s >= 30"), players=("Ваня", "Петя"))
    assert "Ответ: Ваня (1)" in heapbase.explain(spec).text


def test_a_solution_names_the_moves_that_a_question_chooses():
    spec = task(TWO, ask={"where": "some_move(wins_in(1), '*3')", "answer": "min"})
    assert "(из ходов ×3)" in heapbase.explain(spec).text


def test_a_solution_names_moves_with_no_code():
    moves = ["a -= 1; b -= 2", "/up:2", "*2//3", "-1..2", "/exact:5"]
    text = heapbase.explain(task(TWO, moves=moves, end="a + b <= 3"), at="10,9").text
    for move in ("a−1, b−2: (9, 7)", "b/2 вверх: (10, 5)", "a×2/3 вниз: (6, 9)", "b−2: (10, 7)", "a/5: (2, 9)"):
        assert move in text.replace("\xa0", " ")
