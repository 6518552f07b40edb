"""Refusals, warnings and unread questions; the command and its twin."""

import re

import pytest

import heapbase
from heapbase.language.reading.errors import UnreadStatementError
from heapbase.results import TaskPart
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Language, worded
from heapbase_builder.rules.spec import parse_spec
from heapbase_builder.rules.task import compile_task
from tests.heapbase.language.reading.samples import EXAM, read_one, statement

TASK = read_one(EXAM).spec
ODD_RULE = EXAM.replace("Запас камней", "По пят\xadницам  удваивать нельзя. Запас камней")
ODD_QUESTION = re.sub(r"(?s)(?<=Задание 20. ).*(?=Задание 21)", "Найдите самое красивое значение S.\n", EXAM)
NO_GAME = statement(moves="За ход можно жонглировать камнями.")


def quoted(text, spans):
    return [text[start:end] for start, end in spans]


def test_an_unread_rule_is_quoted_and_the_best_reading_is_given():
    source = read_one(ODD_RULE)
    (notice,) = source.warnings
    assert (source.spec, source.doubts) == (TASK, dict.fromkeys(("19", "20", "21"), "ambiguous"))
    assert (notice.code, quoted(ODD_RULE, notice.spans)) == ("unread_words", ["По пят\xadницам"])
    assert "«По пятницам удваивать нельзя»" in notice.message
    assert worded(notice.message, Language.RUSSIAN).startswith("не понято: «По пятницам»")


@pytest.mark.parametrize(
    ("moves", "words"),
    [
        ("За ход можно добавить один рыжий камень или удвоить кучу.", "рыжий"),
        ("За ход можно запулить в кучу один камень или удвоить кучу.", "запулить"),
        ("За ход можно добавить один камень или почти удвоить кучу.", "почти"),
    ],
)
def test_a_doubt_points_at_the_word_at_fault(moves, words):
    text = statement(moves=moves)
    source = read_one(text)
    (notice,) = source.warnings
    assert (source.spec.game.moves, source.doubts) == (("+1", "*2"), {"19": "ambiguous"})
    assert (quoted(text, notice.spans), notice.part) == ([words], TaskPart.MOVES)


def test_a_refusal_quotes_the_words_and_offers_the_rest_as_a_draft():
    error = read_one(NO_GAME)
    assert isinstance(error, UnreadStatementError)
    assert quoted(NO_GAME, error.spans) == ["жонглировать"]
    assert "жонглировать" in error.draft
    assert (error.model.rules.moves, list(error.model.questions), error.questions) == ((), ["19"], ("19",))
    assert (error.notices[-1].code, error.notices[-1].part) == ("unread_rule", TaskPart.MOVES)


def test_a_draft_without_moves_still_has_the_end_and_the_start():
    draft = parse_spec(read_one(NO_GAME).draft)
    assert (draft.game.moves, draft.game.end, draft.start) == ((), "s >= 40", {"S": "1..39"})


def test_an_unread_question_leaves_the_others():
    source = read_one(ODD_QUESTION)
    assert (source.questions, source.doubts) == (("19", "20", "21"), {"20": "unread"})
    assert source.spec.questions == {name: TASK.questions[name] for name in ("19", "21")}
    assert {(notice.code, notice.question) for notice in source.warnings} == {("unread_question", "20")}


def test_a_strange_word_in_a_question_costs_only_that_question_its_exactness():
    text = EXAM.replace("Аня может выиграть вторым", "Аня может выиграть вслепую вторым")
    source = read_one(text)
    (notice,) = source.warnings
    assert (source.spec, source.doubts) == (TASK, {"20": "ambiguous"})
    assert (quoted(text, notice.spans), notice.part, notice.question) == (["вслепую"], TaskPart.QUESTION, "20")


def test_the_winner_is_named_by_the_order_of_play():
    intro = "Петя и Ваня играют в игру. На столе лежит куча камней. Первый ход делает Ваня."
    source = read_one(statement(intro=intro, question="Кто выигрывает при S = 20?"))
    assert (source.spec.players, heapbase.solve(source).answers) == (("Ваня", "Петя"), {"19": [1]})


def test_a_question_that_changes_the_game_puts_the_later_ones_in_doubt():
    source = read_one(
        EXAM.replace("Задание 20.", "Задание 20. Теперь игра заканчивается, когда в сумме не менее 90 камней.")
    )
    assert (source.doubts["20"], source.doubts["21"]) == ("unread", "ambiguous")


@pytest.mark.parametrize(
    ("old", "new", "code", "exact"),
    [
        ("(8, 6)", "(8, 7)", "example_differs", True),
        ("(7, 6), (8, 6), (4, 9)", "(6, 6), (8, 6), (4, 8)", "example_differs", False),
        ("47 или больше", "48 или больше", "restatement_differs", False),
        ("количество камней становится", "количиство камней становится", "misspelt_word", True),
    ],
)
def test_a_statement_is_checked_against_itself(old, new, code, exact):
    source = read_one(EXAM.replace(old, new))
    assert source.spec == TASK
    assert [notice.code for notice in source.warnings] == [code]
    assert source.doubts == ({} if exact else dict.fromkeys(source.questions, "ambiguous"))


@pytest.mark.parametrize(("results", "move"), [("18 или 6", "//3"), ("18 или 7", "/up:3"), ("только 18", "/exact:3")])
def test_the_example_shows_how_to_round(results, move):
    source = read_one(
        statement(moves=f"Можно убрать 2 камня или уменьшить кучу втрое. Например, из 20 можно получить {results}.")
    )
    assert (source.spec.game.moves, source.doubts) == (("-2", move), {})


def test_the_last_stone_can_be_taken_where_the_game_ends_only_so():
    moves = "За ход можно съесть не более половины всех камней, но не менее одного."
    source = read_one(statement(moves=moves, end="Побеждает тот, кто съел последний камень."))
    assert source.spec.game.moves == ("-1..max(1, heap//2)",)


def test_each_question_may_have_its_own_start():
    questions = """Задание 19. Пусть в каждой куче по S камней.
    Найдите наименьшее S, при котором Петя выигрывает первым ходом.
    Задание 20. Сколько существует пар (K, S), при которых Петя выигрывает первым ходом?
    Задание 21. При K = 30 найдите наименьшее S, при котором Петя выигрывает первым ходом."""
    start = "Вначале в первой куче K камней, во второй S камней; K ≥ 1, S ≥ 1, K + S < 40."
    pairs = sum(a + b < 40 <= a + b + max(a, b) for a in range(1, 40) for b in range(1, 40))
    assert heapbase.solve(text=statement("two", start=start, question=questions)).answers == {
        "19": [14],
        "20": [pairs],
        "21": [1],
    }


def test_read_prints_a_task_file_that_solves_alike(cli, tmp_path):
    path = tmp_path / "задача.txt"
    path.write_bytes(EXAM.replace("≤", "<=").encode("cp1251"))
    printed = cli("read", path)
    assert (printed.returncode, printed.stderr, parse_spec(printed.stdout)) == (0, "", TASK)
    assert "# Ходы: добавить 3" in printed.stdout
    assert cli("read", path, "--out", tmp_path / "task.toml").stdout == ""
    assert (tmp_path / "task.toml").read_text(encoding="utf-8") == printed.stdout == heapbase.read(path).text
    from_text, from_file = cli("solve", path, tmp_path / "task.toml", "--json").json
    assert from_text["answers"] == from_file["answers"]
    assert set(from_text["status"].values()) == {"exact"}


def test_read_prints_the_draft_but_never_saves_it(cli, tmp_path):
    run = cli("read", "-", "--out", tmp_path / "task.toml", stdin=NO_GAME)
    assert (run.returncode, parse_spec(run.stdout).game.end) == (2, "s >= 40")
    assert "жонглировать" in run.stderr
    assert not (tmp_path / "task.toml").exists()


def test_read_says_in_the_file_what_it_left_out(cli):
    run = cli("read", "-", stdin=ODD_QUESTION)
    assert (run.returncode, "# Question 20 was NOT read" in run.stdout, "красивое" in run.stderr) == (0, True, True)
    assert heapbase.read(text=ODD_QUESTION).doubts == {"20": "unread"}


def test_read_of_many_tasks(cli, tmp_path):
    path = tmp_path / "many.txt"
    path.write_text(EXAM + EXAM.replace("47", "51"), encoding="utf-16")
    assert [parse_spec(f"#{part}").game.end for part in cli("read", path).stdout.split("# =====")[1:]] == [
        "a + b >= 47",
        "a + b >= 51",
    ]
    assert parse_spec(heapbase.read(f"{path}#2").text).game.end == "a + b >= 51"
    with pytest.raises(InputError, match="2 tasks"):
        heapbase.read(path)


def test_a_name_may_have_a_hyphen_or_lose_a_vowel():
    intro = "Винни-Пух и Пятачок играют в игру. На столе лежит куча камней. Первым ходит Пятачок."
    question = "Найдите S, при котором Винни-Пух выигрывает первым ходом при любой игре Пятачка."
    assert read_one(statement(intro=intro, question=question)).spec.questions["19"].where == "loses_in(1)"


def test_a_player_with_no_move_takes_a_step_first():
    moves = """Если число камней делится на k (2 ≤ k ≤ 3), можно добавить k камней. Если оно не делится ни на одно из
    этих чисел, игрок добавляет один камень, после чего делает ход по описанному правилу."""
    source = read_one(statement(moves=moves))
    game = compile_task(source.spec).game
    reached = {start: sorted(after for _, (after,) in game.successors((start,))) for start in (4, 5, 6, 7)}
    assert (reached, source.doubts) == ({4: [6], 5: [8, 9], 6: [8, 9], 7: [10]}, {})
