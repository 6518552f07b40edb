"""What stands around a statement costs it nothing, and the older task 26 keeps its labels."""

import pytest

import heapbase
from heapbase.language.reading.reader import read_statements
from heapbase_builder.rules.task import compile_task
from tests.heapbase.language.reading.samples import PARTS, QUESTION, is_sure, read_one, statement

TASK = read_one(statement()).spec
OLD_QUESTIONS = """Во всех случаях обоснуйте ответ.
1. а) Перечислите все S, при которых Петя выигрывает первым ходом, и выигрышные ходы.
б) Назовите такое S, при котором Ваня выигрывает первым ходом при любой игре Пети. Опишите стратегию Вани.
2. Назовите два значения S, при которых Петя выигрывает вторым ходом при любой игре Вани.
3. У кого есть выигрышная стратегия при S = 19, 18, 17? Нарисуйте дерево партий, подписав на рёбрах ходы."""


@pytest.mark.parametrize(
    ("part", "extra"),
    [
        ("intro", "За окном идёт снег. Петя и Ваня учатся в 11 классе."),
        ("moves", "Все камни одинаковые. Ходы записывают в блокнот."),
        ("moves", "Например, пусть в куче 5 камней. Ваня, подумав, удваивает, и получается 10."),
        ("moves", "Убирать камни нельзя."),
        ("end", "Победитель получает приз."),
        ("question", "Желаю удачи! Не забудьте подписать работу."),
        ("question", "\nОтветы: 19 — 20."),
    ],
)
def test_an_aside_changes_nothing(part, extra):
    source = read_one(statement(**{part: f"{PARTS['one'][part]} {extra}"}))
    assert (source.spec, source.doubts) == (TASK, {}), source.warnings


@pytest.mark.parametrize(
    "sentence", ["Ваня копирует Петю.", "Ветер уносит камень.", "Куча тает.", "Так можно не всегда.", "Всё наоборот."]
)
def test_a_sentence_that_may_be_a_rule_is_no_aside(sentence):
    source = read_one(statement(start=f"{PARTS['one']['start']} {sentence}"))
    assert (source.spec, is_sure(source)) == (TASK, False)


def test_a_heading_and_a_doubled_word():
    source = read_one("Задача 2 (повышенный уровень)\n" + statement().replace("в кучу", "в в кучу"))
    assert (source.spec, source.doubts) == (TASK, {})


@pytest.mark.parametrize("change", ["она заканчивается, когда в куче не менее 61 камня", "до 61"])
def test_a_variation_is_a_task_of_its_own(change):
    first, second = read_statements(f"{statement()}\nВариант 2. Та же игра, но {change}.")
    assert (first.spec, first.doubts, second.doubts) == (TASK, {}, {})
    assert heapbase.solve(second).answers == {"19": [31]}


def test_the_older_task_lists_all_values_and_names_winners():
    solution = heapbase.solve(text=statement(question=OLD_QUESTIONS))
    assert solution.answers == {"1а": list(range(20, 40)), "1б": [19], "2": [18], "3": [2, 1, 2]}
    assert set(solution.status.values()) == {"exact"}
    assert "explanation_wanted" in [notice.code for notice in solution.warnings]


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Пусть S = 18. Укажите, сколько камней будет в куче после выигрышного первого хода Пети.", [19]),
        ("Найдите наименьшее S, при котором Петя выигрывает первым ходом, и количество таких значений.", [20, 20]),
    ],
)
def test_a_winning_move_and_two_things_at_once(question, answer):
    solution = heapbase.solve(text=statement(question=question))
    assert (solution.answers, solution.status) == ({"19": answer}, {"19": "exact"})


def test_a_list_of_starts_keeps_its_last_number():
    source = read_one(statement(question="Кто выигрывает при S = 5; 6; 7. Ответ обоснуйте."))
    assert len(compile_task(source.spec).questions["19"]) == 3


def test_a_question_after_a_pasted_program_is_found():
    program = "def f(s):\n    return s >= 40\nprint([s for s in range(1, 40) if f(s)])"
    source = read_one(statement(question=f"19. {QUESTION}\n{program}\n20. {QUESTION}"))
    assert source.questions == ("19", "20")


def test_rules_that_are_printed_anew_make_one_task_even_with_other_starts():
    texts = [
        f"Задание {number}. {statement('two', start=f'Вначале в первой куче {number - 15} камней, во второй S.')}"
        for number in (19, 20, 21)
    ]
    model = compile_task(read_one("\n".join(texts)).spec).model
    firsts = {name: model.start_of(parts[0]).position[0].value for name, parts in model.questions.items()}
    assert firsts == {"19": 4, "20": 5, "21": 6}


@pytest.mark.parametrize("names", [("Винни-Пух", "Пятачок", "Пятачка"), ("Алиса", "Базилио", "Базилио")])
def test_players_of_a_story_keep_their_parts(names):
    first, second, of_second = names
    question = f"Найдите наименьшее S, при котором {first} не может выиграть сразу, но выигрывает вторым ходом"
    text = statement(
        intro=f"{first} и {second} делят добычу. Начинает {first}.", question=f"{question} при любой игре {of_second}."
    )
    source = read_one(f"{text} Найдите наименьшее S, при котором {second} выигрывает первым ходом.")
    assert [question.where for question in source.spec.questions.values()] == ["wins_in(2)", "loses_in(1)"]
    assert not source.doubts


@pytest.mark.parametrize("between", ["Решение: ________", "Ответ – 20."])
def test_a_key_or_a_blank_for_a_solution_ends_at_the_next_question(between):
    second = "Найдите два значения S, при которых Петя выигрывает вторым ходом."
    assert read_one(statement(question=f"1) {QUESTION}\n{between}\n2) {second}")).questions == ("19", "20")


@pytest.mark.parametrize("words", ["То же для Вани.", "Постройте дерево игры."])
def test_a_labelled_question_is_never_dropped(words):
    source = read_one(statement(question=f"19. {QUESTION}\n20. {words}\n21. {QUESTION}"))
    assert source.doubts["20"] == "unread"


@pytest.mark.parametrize("labels", [("19", "21", "20"), ("20", "19", "21"), ("21", "19", "20"), ("21", "20")])
def test_questions_keep_their_labels_in_any_order(labels):
    heading, *later = (f"Задание {label}.\n" for label in labels)
    text = heading + statement(question="\n".join(label + QUESTION for label in ["", *later]))
    assert read_one(text).questions == labels


def test_a_start_that_is_set_for_the_later_questions_is_a_doubt():
    source = read_one(statement(question=f"19. {QUESTION}\nПусть теперь S > 15.\n20. {QUESTION}"))
    assert set(source.doubts) == {"19", "20"}


def test_the_same_question_is_asked_of_other_starts():
    question = "1. Кто выигрывает при S = 19? А если S = 18?\n2. Кто выигрывает при S = 9?\n3. Тот же вопрос для S = 8."
    source = read_one(statement(question=question))
    model = compile_task(source.spec).model
    starts = [[model.start_of(part).unknowns[0].low.value for part in parts] for parts in model.questions.values()]
    assert (starts, source.doubts) == ([[19, 18], [9], [8]], {})


def test_a_lettered_question_begins_at_its_letter():
    question = """1. а) Найдите все S, при которых Петя выигрывает первым ходом.
    б) Петя ошибся, и Ваня выиграл первым ходом. Найдите наименьшее S. Ответ обоснуйте."""
    questions = read_one(statement(question=question)).spec.questions
    assert [each.where for each in questions.values()] == ["wins_in(1)", "unlucky()"]


@pytest.mark.parametrize(
    ("parts", "change"),
    [
        ({"moves": f"{PARTS['one']['moves']} Повторять ход соперника нельзя."}, "можно добавить 2 или утроить кучу"),
        ({}, "проигрывает тот, кто получит больше 60 камней"),
        ({"start": "Вначале в куче S камней, 10 ≤ S ≤ 39."}, "S ≤ 20"),
    ],
)
def test_a_change_that_may_leave_an_old_rule_standing_is_a_doubt(parts, change):
    first, second = read_statements(f"{statement(**parts)}\nВариант 2. Та же игра, но {change}.")
    assert is_sure(first)
    assert not is_sure(second)


def test_what_is_known_of_the_start_before_the_first_label_holds_for_every_question():
    source = read_one(statement(question=f"Известно, что S больше десяти.\nЗадание 19. {QUESTION}"))
    assert (source.spec.start, source.questions, source.doubts) == ({"S": "11..39"}, ("19",), {})


def test_the_older_form_does_not_say_how_a_win_by_an_overshoot_is_counted():
    end = f"{PARTS['one']['end']} Тот, кто получил больше 60 камней, проигрывает."
    source = read_one(statement(end=end, question=OLD_QUESTIONS))
    assert "assumed_winners_moves" in {notice.code for notice in source.warnings}
    assert set(source.doubts.values()) == {"ambiguous"}
