import pytest

from heapbase.language.morphology import Case, Gender, cardinal, counted, declined, gender_of, ordinal


@pytest.mark.parametrize(
    "forms",
    [
        "Петя, Пети, Пете, Петю, Петей, Пете",
        "Вера, Веры, Вере, Веру, Верой, Вере",
        "Лев, Льва, Льву, Льва, Львом, Льве",
        "Мария, Марии, Марии, Марию, Марией, Марии",
        "первый игрок, первого игрока, первому игроку, первого игрока, первым игроком, первом игроке",
        "Bob, Bob, Bob, Bob, Bob, Bob",
    ],
)
def test_names_are_declined(forms):
    assert ", ".join(declined(forms.split(",")[0], case) for case in Case) == forms


def test_gender():
    assert [name for name in ("Полина", "Паша", "Вера", "Илья", "Bob") if gender_of(name) is Gender.FEMININE] == [
        "Полина",
        "Вера",
    ]


def test_nouns_agree_with_numbers():
    assert [counted(n, "камень") for n in (1, 2, 5, 11, 21, 112)] == [
        *("1 камень", "2 камня", "5 камней", "11 камней", "21 камень", "112 камней")
    ]
    assert [counted(n, "раз") for n in (1, 3, 7)] == ["1 раз", "3 раза", "7 раз"]
    assert [counted(n, "ход", Case.GENITIVE) for n in (1, 3)] == ["1 хода", "3 ходов"]
    assert [counted(n, "ход") for n in (1, 3, 5)] == ["1 ход", "3 хода", "5 ходов"]
    assert [counted(n, "куча") for n in (2, 5)] == ["2 кучи", "5 куч"]


def test_numerals():
    assert " ".join(cardinal(n, Case.GENITIVE) for n in range(1, 12)) == (
        "одного двух трёх четырёх пяти шести семи восьми девяти десяти 11"
    )
    assert [cardinal(n, gender=Gender.FEMININE) for n in (1, 2, 3)] == ["одна", "две", "три"]
    assert " ".join(ordinal(n, Case.INSTRUMENTAL) for n in range(1, 12)) == (
        "первым вторым третьим четвёртым пятым шестым седьмым восьмым девятым десятым 11-м"
    )
    assert [ordinal(n, Case.ACCUSATIVE, Gender.FEMININE) for n in (2, 3, 12)] == ["вторую", "третью", "12-ю"]
