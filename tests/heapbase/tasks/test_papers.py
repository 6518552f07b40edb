"""Whole exam papers and collections: which of their text belongs to which game."""

import json
import re
import unicodedata

import pytest

import heapbase
from heapbase.tasks import papers, sources
from heapbase.tasks.papers import paper_contents
from heapbase_builder.errors import InputError, LimitError
from tests.heapbase.language.reading.samples import EXAM, read_one

RULES, *QUESTIONS = re.split(r"Задание \d\d\. ", EXAM.replace("выиграть\n", "выиграть "))
OTHER_TASKS = {
    8: "Петя составляет слова из пяти букв, а Ваня считает их по очереди. Сколько слов может составить Петя?",
    18: "Робот за один ход выполняет одну из двух команд и собирает камни. Определите, сколько камней он соберёт.",
    22: "Процессы выполняются параллельно или один за другим. Определите, за какое время завершатся они все.",
    23: "У исполнителя есть две команды:\n1. Прибавить 1\n2. Умножить на 2\nСколько программ переводят число 1 в 20?",
    26: "Игроки турнира набирают очки, и победителем становится лучший. Найдите по файлу результат победителя.",
}


def tasks(goal=47):
    game = {19: RULES.replace("47", str(goal)) + QUESTIONS[0], 20: QUESTIONS[1], 21: QUESTIONS[2]}
    return {number: text.strip() for number, text in sorted((OTHER_TASKS | game).items())}


def assert_games(data, *goals):
    entries = sources.parse(data)
    assert [entry.source.spec for entry in entries] == [read_one(EXAM.replace("47", str(goal))).spec for goal in goals]
    assert not any(entry.source.doubts for entry in entries)
    return entries


def pasted(template, goal=47):
    return "\n".join(template.format(number=number, text=text) for number, text in tasks(goal).items())


@pytest.mark.parametrize(
    "template",
    [
        "{number}. {text}",
        "{number}\n{text}\nОтвет: ________.",
        "Задание №{number}\n{text}\n© 2026 Школа № 5",
        "{text}\nОтвет: ________.",
        "7. Тип {number} № 31415 i\n{text}\nРешение.\nПетя выиграет ходом при S = 5.\n1. Ход в кучу 7.\nОтвет: 5",
    ],
)
def test_a_pasted_paper_gives_one_task_for_each_variant(template):
    paper = f"Вариант 1\n{pasted(template)}\nВариант 2\n{pasted(template, 53)}\nОтветы\n19 11\n20 5 7\n21 3"
    first, second = assert_games(paper.encode(), 47, 53)
    assert "Аня и Борис" in first.source.statement and "не менее 53" in second.source.statement
    assert not re.search("Ответ|Робот|Процессы|©|53", first.source.statement)


@pytest.mark.parametrize(("lost", "named"), [([], []), ([20], ["20"]), ([20, 21], ["20, 21"])])
def test_questions_that_a_paper_lacks_are_named(lost, named):
    paper = "\n".join(f"{number}. {text}" for number, text in tasks().items() if number not in lost)
    (entry,) = sources.parse(paper.encode())
    missing = [notice.message for notice in entry.source.warnings if notice.code == "missing_questions"]
    assert [message.arguments["numbers"] for message in missing] == named


def test_decomposed_letters_are_no_obstacle():
    assert_games(unicodedata.normalize("NFD", pasted("{number}. {text}")).encode(), 47)


def test_tasks_printed_again_with_their_solutions_count_once():
    solved = pasted("Задание {number}. {text}\nРешение.\nАня выиграет ходом в кучу 7.")
    assert_games(f"{pasted('{number}. {text}')}\nОтветы\n{solved}".encode(), 47)


@pytest.mark.parametrize("after", ["\n", "\nОтвет: ____\n"])
def test_a_rule_after_the_last_question_is_not_cut_off(after):
    rule = "Примечание: удваивать два раза подряд нельзя."
    (game,) = paper_contents(pasted("{number}. {text}").replace("\n22. ", f"{after}{rule}\n22. ")).games
    assert game.endswith(rule)


@pytest.mark.parametrize("head", ["23", "Вариант 1", "22\n23\n24", "Открытый вариант 7", "ЕГЭ 2026. Информатика"])
@pytest.mark.parametrize("before", ["– Аня может", "Запишите их"])
def test_a_page_break_does_not_end_a_question(head, before):
    (game,) = paper_contents(pasted("{number}. {text}").replace(before, f"{head}\n{before}")).games
    assert game.replace("23\n", "") == paper_contents(pasted("{number}. {text}")).games[0]


def test_a_paper_without_a_game_gives_one_error():
    (entry,) = sources.parse("\n".join(f"{number}. {text}" for number, text in OTHER_TASKS.items()).encode())
    assert entry.content.code == "documents.no_game"


def game(goal=47, *, repeats_rules=False):
    """Its three tasks, with no numbers."""
    rules = RULES.replace("47", str(goal))
    return [rules + QUESTIONS[0], *(rules + question if repeats_rules else question for question in QUESTIONS[1:])]


def numbered(template, texts, first=19):
    return "\n".join(template.format(number=number, text=text.strip()) for number, text in enumerate(texts, first))


def page(text):
    return f"<p>{text}".replace("\n", "<br>").encode()


def test_other_tasks_that_are_told_as_games_give_no_errors():
    words = "Петя и Ваня играют в слова. Ходы делают по очереди, за победу дают камень. Сколько слов они составят?"
    chip = "Игрок за один ход может сдвинуть фишку. Игра заканчивается в углу. Найдите наибольший выигрыш игрока."
    cup = "Игроки ходят по очереди. Победителем считается игрок, набравший больше очков. Найдите по файлу его номер."
    assert_games(numbered("{number}. {text}", [words, chip, *game(), cup], 17).encode(), 47)


def test_a_game_that_is_not_understood_is_still_named():
    strange = "Два игрока жонглируют камнями по очереди. Побеждает тот, чей ход красивее."
    first, second = sources.parse(page(f"Вариант 1\n{strange}\nВариант 2\n{EXAM}"))
    assert isinstance(first.content, InputError) and not second.source.doubts


@pytest.mark.parametrize(
    "template",
    [
        "ЗАДАНИЕ №{number} | 8178\n{text}\nТвой ответ:\n[рисунок]",
        "{number}.2. {text}\n- - - - - - - - - - - -",
        "В{number}. {text}",
        "Вопрос {number}\nПока нет ответа\nБалл: 1,00\n{text}",
        "Задание {number} № 27416 тип {number}\n{text}\nРешение ·\nАня выиграет ходом в кучу 7.",
        "{number} задание\nПовышенный уровень\n{text}\nВведите ответ",
        "Задание {number}. Выигрышная стратегия. Задание 1\n{text}\nИсточник: пробник",
        "Задание {number}. Игра с камнями\n{text}\n14.03.2024, 12:01",
        "№{number}\n{text}\nОтвет: 12 (Аня)\nЗаметим, что ход в кучу 7 выигрывает.",
        "№{number}\n{text}\ndef f(s):\n# ход противника\nreturn 5",
        "№{number}\n{text}\nСпособ 1. Руками\nАня выиграет ходом в кучу 7.",
        "№{number}\n{text}\nРешение программой\nВо всех вариантах Аня выигрывает ходом в кучу 7.",
    ],
)
def test_what_stands_around_a_task_is_left_out(template):
    assert_games(page(numbered(template, game())), 47)


def test_a_margin_s_number_may_be_copied_after_its_task():
    first, *others = game()
    referring = [question.replace("Найдите", "Для игры, описанной в задании 19, найдите") for question in others]
    assert_games(page(numbered("{text}\nОтвет: ___\n{number}\n8 / 10", [first, *referring])), 47)


def test_the_number_of_games_is_limited(monkeypatch):
    monkeypatch.setattr(papers, "MAX_GAMES", 1)
    with pytest.raises(LimitError, match="more games"):
        paper_contents(EXAM + EXAM)


@pytest.mark.parametrize("label", ["Задачи 1–3", "Задачи 1 - 3.", "Задание 19-1", "Задача 5/2", "Задача 1.2.3"])
def test_no_part_of_a_label_is_left_to_be_read_as_a_move(label):
    assert paper_contents(f"{label}\n{EXAM}").games == paper_contents(EXAM).games


def test_a_game_may_be_introduced_twice():
    opening = "Два игрока договорились не повторяться."
    assert paper_contents(f"{opening}\n{EXAM}").games[0].startswith(opening)


def test_an_instruction_is_no_solution():
    instruction = "Решение запишите так:\nсначала большее число."
    assert paper_contents(f"{EXAM}{instruction}").games[0].endswith(instruction)


def test_a_collection_may_count_past_the_exam_s_numbers():
    texts = [text for goal in (47, 53, 59) for text in game(goal, repeats_rules=True)]
    assert_games(page(numbered("{number}. {text}", texts, 17)), 47, 53, 59)


def test_a_collection_may_be_ordered_by_question():
    both = zip((19, 20, 21), game(47, repeats_rules=True), game(53, repeats_rules=True), strict=True)
    assert_games(page("".join(f"Тип {number}\n{one}\nТип {number}\n{two}\n" for number, one, two in both)), 47, 53)


def test_the_older_task_26_is_printed_again_with_its_criteria():
    task = f"26. {game()[0]}\n27. {OTHER_TASKS[22]}"
    criteria = task.replace("27. ", "Содержание верного ответа\nЗадание 1\nАня выиграет ходом в кучу 7.\n27. ")
    assert paper_contents(f"{task}\nКритерии оценивания\n{criteria}").games == paper_contents(task).games


def test_a_solved_example_is_no_reprint_of_a_game_that_only_begins_alike():
    example, exercise = (EXAM.replace("47", goal).replace("\nЗапас", "\n1. Запас") for goal in ("47", "53"))
    assert len(paper_contents(f"{example}\nРешение.\nЗадача 2\n{exercise}").games) == 2


def test_questions_of_two_games_in_one_row_are_not_exact():
    both = zip((19, 20, 21), game(47), game(53), strict=True)
    _, second = sources.parse(page("".join(f"{number}. {one}\n{number}. {two}\n" for number, one, two in both)))
    assert set(second.source.doubts) == set(second.source.questions)
    assert second.source.warnings[-1].code == "mixed_questions"


@pytest.mark.parametrize(
    "template",
    [
        "Во всех вариантах удваивать кучу можно лишь однажды.\n{}",
        "{}\nВ задании 19 опечатка: вместо двух раз читайте «три».",
    ],
)
def test_what_is_said_of_games_elsewhere_reaches_each(template):
    paper = template.format(f"Вариант 1\n{pasted('{number}. {text}')}\nВариант 2\n{pasted('{number}. {text}', 53)}")
    games = paper_contents(paper).games
    assert [game.endswith(template.replace("{}", "").strip()) for game in games] == [True, True]


def test_the_margins_of_pages_copied_from_a_pdf_are_left_out():
    words = pasted("{number}. {text}").split(" ")
    parts = [" ".join(words[at : at + 40]) for at in range(0, len(words), 40)]
    assert_games(numbered("{text}\nШкола у реки\n{number}\n\f", parts, 7).encode(), 47)


@pytest.mark.slow
def test_real_papers(shared):
    folder = shared / "exam" / "files"
    for row in map(json.loads, (folder / "keys.jsonl").read_text(encoding="utf-8").splitlines()):
        entries = sources.load(folder / row["file"])
        assert len(entries) == len(row["answers"]), row["file"]
        for entry, key in zip(entries, row["answers"], strict=True):
            answers = heapbase.solve(entry.source).answers
            assert {name: " ".join(map(str, values)) for name, values in answers.items()} == key, row["file"]
