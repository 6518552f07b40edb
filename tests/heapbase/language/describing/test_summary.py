"""Any task as a task file, and in plain Russian."""

import pytest

from heapbase.language.describing.summary import describe
from heapbase.language.task_file import to_toml
from heapbase.tasks import catalogue
from heapbase_builder.rules.spec import parse_spec

UNUSUAL = parse_spec("""
title = "Кавычки \\" и\\nстроки"
[parameters]
goal = [21, 22]
[game]
heaps = ["a", "b"]
moves = [
    "/up:2",
    { do = "*3", on = "smaller", when = "heap % 2 == 0", otherwise = "+1", player = 2 },
    { do = "-k", for = "k in 2..heap", uses_each = 2 },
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


def test_every_catalogue_entry_and_an_unusual_task_come_back_from_their_files():
    specs = [parse_spec(catalogue.find(name).read_text(encoding="utf-8")) for name in catalogue.entries()]
    assert specs
    for spec in [*specs, UNUSUAL]:
        assert parse_spec(to_toml(spec)) == spec
        assert describe(spec).count("\n") >= 2 + len(spec.questions)


@pytest.mark.parametrize(
    "words",
    [
        "goal из списка 21, 22",
        "разделить на 2 с округлением вверх в любой одной куче",
        "умножить на 3 в меньшей куче, если куча % 2 = 0, а иначе добавить 1 (так ходит только Ваня)",
        "2 раза за игру у каждого игрока",
        "Нельзя повторять свой предыдущий ход",
        "когда a + b ≥ goal",
        "если в кучах вместе не более 30, иначе его соперник",
        "позиция (3, S), S ≥ 4",
        "5 наибольших значений S, если Ваня при любой игре соперника выигрывает не позже чем своим третьим ходом",
        "неверно, что Петя может пойти так, что Ваня",
        "кто выигрывает при правильной игре; начало: S = 9",
    ],
)
def test_each_part_of_a_task_is_told(words):
    assert words in describe(UNUSUAL)
