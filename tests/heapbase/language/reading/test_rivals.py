"""Where words can be taken in several ways, every reading is solved."""

import pytest

import heapbase
from heapbase.results import TaskPart
from heapbase_builder.messages import Language, worded
from tests.heapbase.language.reading.samples import read_one, statement

HALVING = {
    "moves": "За ход можно убрать 1 камень или уменьшить кучу в 2 раза.",
    "end": "Игра заканчивается, когда в куче не более 10 камней.",
    "start": "Вначале в куче S камней, S > 10.",
}


def test_rivals_carry_their_words_and_a_description_in_both_languages():
    text = statement(**HALVING)
    source = read_one(text)
    assert [rival.spec.game.moves[1] for rival in source.rivals] == ["/up:2", "/exact:2"]
    rival = source.rivals[0]
    assert (rival.description, worded(rival.description, Language.RUSSIAN)) == ("rounding up", "с округлением вверх")
    assert (rival.part, rival.codes, rival.questions) == (TaskPart.MOVES, ("assumed_rounding",), ("19",))
    assert "уменьшить кучу" in text[slice(*rival.spans[0])]
    assert (source.doubts, source.contested) == ({"19": "ambiguous"}, ("19",))


def test_an_answer_stands_where_all_readings_agree_and_the_other_keys_are_told_where_not():
    questions = """Задание 19. Найдите наименьшее S, при котором Петя выигрывает первым ходом.
    Задание 20. Найдите наибольшее S, при котором Петя выигрывает первым ходом."""
    solution = heapbase.solve(text=statement(**HALVING, question=questions))
    assert (solution.answers, solution.status) == ({"19": [11], "20": [21]}, {"19": "exact", "20": "ambiguous"})
    told = [notice.message.arguments for notice in solution.warnings if notice.code == "rival_key"]
    assert [(each["question"], each["answer"]) for each in told] == [("20", "20"), ("20", "20")]


def test_readings_that_agree_do_not_excuse_an_unread_word():
    text = statement(**HALVING).replace("1 камень", "1 рыжий камень")
    assert heapbase.solve(text=text).status == {"19": "ambiguous"}


@pytest.mark.parametrize(
    ("base", "part", "text", "code", "rivals"),
    [
        ("one", "moves", "За ход можно добавить 1 или 3 камня, если в куче чётное число камней.", "assumed_scope", 1),
        ("one", "moves", "За ход можно добавить 1 камень. Вдобавок можно удвоить кучу.", "assumed_link", 2),
        ("one", "moves", "Ходы: +1, *2. Удваивать два раза подряд нельзя.", "assumed_repeats", 1),
        ("two", "moves", "За ход можно добавить в меньшую кучу 1 камень или добавить 3 камня.", "assumed_heap", 1),
        ("two", "end", "Игра заканчивается, когда в куче не менее 40 камней.", "assumed_sum", 2),
        ("one", "question", "Найдите S, при котором Ваня может выиграть первым ходом.", "assumed_any_play", 1),
    ],
)  # fmt: skip
def test_each_kind_of_fork(base, part, text, code, rivals):
    source = read_one(statement(base, **{part: text}))
    assert [notice.code for notice in source.warnings] == [code]
    assert [rival.codes for rival in source.rivals] == [(code,)] * rivals
    assert len({repr(spec) for spec in (source.spec, *(rival.spec for rival in source.rivals))}) == rivals + 1


@pytest.mark.parametrize(
    ("parts", "code"),
    [
        (
            {"moves": "За ход можно добавить 1 камень или удвоить кучу, если в ней станет не более 50."},
            "assumed_timing",
        ),
        ({"moves": "За ход можно добавить 1 камень или удвоить кучу. Удваивать можно один раз."}, "assumed_uses"),
        ({"end": "Побеждает тот, кто первым наберёт 40 камней."}, "assumed_goal"),
    ],
)
def test_what_is_left_unsaid_is_named_and_gives_one_rival(parts, code):
    assert [rival.codes for rival in read_one(statement(**parts)).rivals] == [(code,)]


def test_players_who_are_named_only_in_the_questions_keep_the_usual_order():
    question = "Известно, что Ваня выиграл первым ходом после неудачного хода Пети. Найдите наименьшее S."
    assert not read_one(statement(intro="", question=question)).doubts
