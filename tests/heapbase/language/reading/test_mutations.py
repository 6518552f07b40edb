"""One known word put in, left out or changed: the task is the same, or the right other one, or no longer exact."""

import random

import pytest

from tests.heapbase.language.reading.samples import expected_task, is_sure, meaning, read_one, statement

QUESTION = "Найдите наименьшее значение S, при котором Петя выигрывает первым ходом."
WORDS = statement(question=QUESTION).split()
TASK = meaning(read_one(" ".join(WORDS)).spec)
# Wherever one of these stands, the statement no longer says what it did.
TELLING = "не без кроме дважды половину предыдущий второй чужой побеждённым наоборот почти двойной".split()  # noqa: SIM905


def check(words, right=None):
    """Whether the words are read as the original task. If as another, it must be the `right` one."""
    source = read_one(" ".join(words))
    if not is_sure(source) or (found := meaning(source.spec)) == TASK:
        return is_sure(source)
    assert right is not None, source.understood
    game, questions = meaning(expected_task("one", right))
    assert (found[0], list(found[1].values())) == (game, list(questions.values())), " ".join(words)
    return False


def test_a_telling_word_is_noticed_at_every_place():
    chance = random.Random(14)
    right = {("не", "выигрывает"): 'q = { where = "not wins_within(1)", answer = "min" }'}
    for at in range(WORDS.index("Ходят") + 1, len(WORDS)):
        word = chance.choice(TELLING)
        changed = [*WORDS[:at], word, *WORDS[at:]]
        assert not check(changed, right.get((word, WORDS[at]))), " ".join(changed)


def test_a_word_is_left_out_at_every_place():
    needed = {"добавить", "1", "удвоить", "не", "менее", "40", "наименьшее", "выигрывает", "первым", "39."}
    right = {
        "не": 'end = "s <= 39"',
        "наименьшее": 'q = { where = "wins_in(1)", answer = "only" }',
        "первым": 'q = { where = "wins()", answer = "min" }',
    }
    for at in (at for at in range(WORDS.index("За"), len(WORDS)) if WORDS[at] != "≤"):
        # «добавить камень» is one stone, and a heap has at least one.
        implied = WORDS[at] == "1"
        same = check([*WORDS[:at], *WORDS[at + 1 :]], right.get(WORDS[at]))
        assert not same or implied or WORDS[at] not in needed, WORDS[at]


@pytest.mark.parametrize(
    ("old", "new", "right"),
    [
        ("1 камень", "пару камней", 'moves = ["+2", "*2"]'),
        ("1 камень", "3 пары камней", 'moves = ["+6", "*2"]'),
        ("1 камень", "дюжину камней", 'moves = ["+12", "*2"]'),
        ("1 камень или удвоить", "1 камень, удвоив", None),
        ("в кучу", "в мешок", None),
        ("в кучу", "себе", None),
        ("камень или удвоить", "камень. Вдобавок игрок должен удвоить", 'moves = ["=(heap+1)*2"]'),
        ("Побеждает тот", "Побеждён тот", 'winner = "other"'),
        ("Побеждает тот", "Побеждают того", None),
        ("Побеждает тот", "Игрок проигрывает тому", None),
        ("Побеждает тот", "Побеждает следующий за тем", None),
        ("заканчивается", "может закончиться", None),
        ("40 камней", "40 пар камней", 'end = "s >= 80"'),
        ("по очереди", "одновременно", None),
        ("начинает Петя", "начинает брат Пети", None),
        ("наименьшее значение", "следующее за наименьшим значение", None),
        ("наименьшее значение", "пару наименьших значений", 'q = { where = "wins_in(1)", answer = "smallest(2)" }'),
        ("выигрывает первым", "выигрывает перед первым", None),
        ("ходом.", "ходом. Запишите следующее число.", None),
        ("Вначале", "\nВерх: 70\nВначале", None),
        ("Вначале", "Описать стратегию — значит не описать ходы. Вначале", None),
    ],
)
def test_an_ordinary_word_that_changes_the_task(old, new, right):
    text = statement(question=QUESTION).replace(old, new, 1)
    assert not check([text], right)
    assert right is None or is_sure(read_one(text))
