"""What is made of a statement whose words are not all understood: the likeliest task, and never an exact answer."""

import pytest

from tests.heapbase.language.reading.samples import QUESTION, expected_task, meaning, read_one, statement


def assert_guessed(text, meant):
    source = read_one(text)
    (game, questions), (right_game, right_questions) = meaning(source.spec), meaning(expected_task("one", meant))
    assert (game, list(questions.values())) == (right_game, list(right_questions.values())), source.understood
    assert set(source.doubts.values()) == {"ambiguous"}


@pytest.mark.parametrize(
    ("claim", "where"),
    [
        ("Петя промахнётся мимо выигрыша первым ходом не всерьёз, зато вторым ходом Петя выиграет шутя", "wins_in(2)"),
        ("Петя не в силах выиграть сразу, а у Вани в рукаве лежит выигрыш", "loses_in(1)"),
        ("Ваня вырвет у судьбы победу на первом либо на втором ходу, но не сразу", "loses_in(2)"),
        ("Ваня, дождавшись от Пети неудачного хода, тотчас празднует выигрыш", "unlucky()"),
    ],
)
def test_a_question_that_no_frame_fits_is_read_by_its_key_words(claim, where):
    question = f"Найдите наибольшее значение S, при котором {claim}."
    assert_guessed(statement(question=question), f'q = {{ where = "{where}", answer = "max" }}')


@pytest.mark.parametrize(
    "parts",
    [
        {"moves": "За ход можно добавить 1 камень или удвоить кучу. Какой ход милее, выясняет нянюшка."},
        {"start": "Сколько камней было в начале, неизвестно; обозначим это число S. Вначале 1 ≤ S ≤ 39."},
        {"end": "Победа улыбается удальцу, сколотившему не менее 40 камней."},
        {"question": f"Начните с позиций, из которых можно выиграть одним ходом. {QUESTION}"},
    ],
)
def test_a_sentence_that_is_not_understood_does_not_spoil_the_rest(parts):
    assert_guessed(statement(**parts), "")
