"""What copying and pasting do to a statement does not change its task."""

import re
import textwrap
import unicodedata

import pytest

from heapbase.language.reading.reader import read_statements
from heapbase.results import Source
from heapbase_builder.rules.spec import parse_spec
from tests.heapbase.language.reading.samples import EXAM, meaning, read_one

TASK = parse_spec("""
players = ["Аня", "Борис"]

[game]
heaps = ["a", "b"]
moves = ["+3", "*2"]
end = "a + b >= 47"

[start]
position = "6, S"
S = "1..40"

[questions]
19 = { where = "unlucky()", answer = "min" }
20 = { where = "wins_in(2)", answer = "smallest(2)" }
21 = { where = "loses_in(2)", answer = "min" }
""")
PAGE_BREAKS = [
    "\n7\n\fУчебный центр «Ромашка»   Подготовка к экзамену\n",
    "\n© 2031 Издательство «Пример». Копирование запрещено\nИнформатика. 11 класс. Вариант ИН2031    12 / 20\n",
    "\nexample.o\nexample.org\nmple.org\nexample.org\n",
    "\nСтраница 3 из 9\nhttps://example.org/test?id=15&print=true\n",
    "\n\n14\n\n",
]


def wrapped(width):
    return "\n".join(textwrap.fill(line, width, break_long_words=False) for line in EXAM.splitlines())


def in_long_words(mark):
    return re.sub(r"\b([а-я]{4})([а-я]{3,})", rf"\1{mark}\2", EXAM)


DAMAGED = {
    "none": EXAM,
    "one line": " ".join(EXAM.split()),
    "narrow": wrapped(23),
    "wide": wrapped(67),
    "a word to a line": wrapped(1),
    "windows line ends": wrapped(50).replace("\n", "\r\n"),
    "blank lines": wrapped(50).replace("\n", "\n\n"),
    "hyphenated": in_long_words("-\n"),
    "hyphenated, then joined": in_long_words("- "),
    "hyphens left in": in_long_words("-"),
    "soft hyphens": in_long_words("\xad"),
    "soft hyphens at line ends": in_long_words("\xad\n"),
    "zero-width spaces": in_long_words("\u200b"),
    "a space inside a word": EXAM.replace("количество", "количе ство"),
    "non-breaking spaces": EXAM.replace(" ", "\xa0"),
    "spaces before signs": re.sub(r"([,.;:])", r" \1", EXAM),
    "no spaces after signs": re.sub(r"([,.;:]) ", r"\1", EXAM),
    "glued": EXAM.replace("куч три камня", "кучтрикамня").replace("в два ", "вдва").replace(" S ", "S"),
    "glued lines": EXAM.replace(".\n", "."),
    "misspelt": EXAM.replace("количество", "колличество").replace("стратегия", "стратигия"),
    "math italics": EXAM.replace("S", "𝑆").replace("≤", "⩽"),
    "ascii signs": EXAM.replace("≤", "<=").replace("—", "-").replace("–", "-"),
    "latex": EXAM.replace("1 ≤ S ≤ 40", r"$1 \leqslant S \le 40$")
    .replace(" S,", r" \(S\),")
    .replace("три", r"\textbf{три}"),
    "html": "<p>" + EXAM.replace("≤", "&le;").replace("S", "<i>S</i>").replace("\n", "<br>").replace(" 47", "&nbsp;47"),
    "markdown": re.sub(r"(Задание \d+)\. ", r"### \1\n\n", EXAM)
    .replace("три", "**три**")
    .replace("S", "_S_")
    .replace("–", "*"),
    "bold labels": re.sub(r"(Задание \d+\.)", r"**\1**", EXAM),
    "comment in code": textwrap.indent(wrapped(60), "# "),
    "docstring": f'"""\n{EXAM}"""\n',
    "yo": EXAM.replace("нее", "неё").replace("четыре", "чётыре") + "Причём ответ обоснуйте.",
    "decomposed": unicodedata.normalize("NFD", EXAM),
    "look-alikes": EXAM.translate(str.maketrans("аеосрхВ", "aeocpxB")),
    "capitals": EXAM.replace("наименьшее", "НАИМЕНЬШЕЕ").replace("два наименьших", "ДВА наименьших"),
    "no labels": re.sub(r"Задание \d+\. ", "", EXAM),
    "bare numbers": EXAM.replace("Задание ", ""),
    "numbers in brackets": re.sub(r"Задание (\d+)\.", r"\1)", EXAM),
    "numbers on lines": re.sub(r"Задание (\d+)\. ", r"\1\n", EXAM),
    "questions 1 to 3": re.sub(r"Задание (\d+)", lambda found: f"Вопрос {int(found[1]) - 18}", EXAM),
    "items 1 to 3": re.sub(r"Задание (\d+)", lambda found: f"{int(found[1]) - 18}", EXAM),
    "letters": re.sub(r"Задание (\d+)\.", lambda found: "абв"[int(found[1]) - 19] + ")", EXAM),
    "other labels": EXAM.replace("Задание 19.", "№19")
    .replace("Задание 20.", "20 задание:")
    .replace("Задание 21.", "Задача №21 (1 балл)"),
    "ordinal labels": EXAM.replace("Задание 19.", "Первый вопрос.")
    .replace("Задание 20.", "Второй вопрос:")
    .replace("Задание 21.", "задание 21"),
    "answers": re.sub(r"\nЗадание (2\d)", r"\nОтвет: 12 15\nЗадание \1", EXAM) + "Ответ: ________.",
    "heading": "Вариант 4. Часть 2\nТип 19 № 12345\ni\n(И. Иванов) " + EXAM,
}


@pytest.mark.parametrize("kind", DAMAGED)
def test_damage_is_undone(kind):
    source = read_one(DAMAGED[kind])
    assert isinstance(source, Source), source
    assert (source.spec, source.doubts) == (TASK, {}), source.warnings


@pytest.mark.parametrize("furniture", PAGE_BREAKS)
@pytest.mark.slow
def test_a_page_may_break_at_any_line(furniture):
    lines = wrapped(70).splitlines()
    for at in range(1, len(lines)):
        source = read_one("\n".join(lines[:at]) + furniture + "\n".join(lines[at:]))
        assert isinstance(source, Source), source
        assert (source.spec, source.doubts) == (TASK, {}), source.warnings


@pytest.mark.parametrize(
    ("first", "of_first", "second", "of_second"),
    [
        ("Павел", "Павла", "Люба", "Любы"),
        ("Баба Яга", "Бабы Яги", "Кощей", "Кощея"),
        ("Илья", "Ильи", "Игорь", "Игоря"),
    ],
)
def test_other_players_and_things(first, of_first, second, of_second):
    names = {
        "Аня": first,
        "Ани": of_first,
        "Борис": second,
        "Бориса": of_second,
        "камней": "желудей",
        "камня": "жёлудя",
    }
    source = read_one(re.sub(r"\w+", lambda word: names.get(word[0], word[0]), EXAM))
    assert isinstance(source, Source), source
    assert (meaning(source.spec), source.doubts) == (meaning(TASK), {})
    assert source.spec.players == (first, second)


def test_players_are_numbered_in_the_order_of_play():
    assert read_one(EXAM.replace("Аня и Борис", "Борис и Аня")).spec == TASK


@pytest.mark.parametrize("between", ["\n", "\n\n2. ", "\nЗадача 2\n(П. Петров) ", "\n-----\nВариант 2\n"])
@pytest.mark.parametrize("cut", ["", "Аня и Борис играют в игру. "])
def test_each_task_of_a_text_is_read(between, cut):
    usual = EXAM.replace("Аня", "Петя").replace("Ани", "Пети").replace("Бориса", "Вани").replace("Борис", "Ваня")
    second = usual.replace("47", "53").replace("Петя и Ваня играют в игру. " if cut else "\0", "")
    results = read_statements(between.join([EXAM, second, EXAM.replace("три камня", "три рыжих камня"), EXAM]))
    assert [result.spec.game.end for result in results] == [
        "a + b >= 47",
        "a + b >= 53",
        "a + b >= 47",
        "a + b >= 47",
    ]
    assert [result.questions for result in results] == [("19", "20", "21")] * 4
    assert [len(result.doubts) for result in results] == [0, 0, 3, 0]
    assert [result.statement.count("Задание 21") for result in results] == [1] * 4


def test_rules_repeated_above_each_question_are_one_task():
    rules, *questions = re.split(r"Задание \d+\. ", EXAM)
    assert read_one("".join(f"Тип {19 + at} № 77{at}\n{rules}{text}" for at, text in enumerate(questions))).spec == TASK


@pytest.mark.parametrize("kept", [["19"], ["20"], ["21"], ["19", "21"], ["20", "21"]])
def test_questions_with_no_label_get_their_usual_numbers(kept):
    rules, *questions = re.split(r"Задание \d+\. ", EXAM)
    source = read_one(rules + "".join(questions[int(name) - 19] for name in kept))
    assert source.spec.questions == {name: TASK.questions[name] for name in kept}
