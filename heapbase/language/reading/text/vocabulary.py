"""Numerals, and the groups of concepts that the reader asks about. The other words are in data/vocabulary.txt."""


def concepts(names: str) -> frozenset[str]:
    """The concepts with these names, which are parted by spaces."""
    return frozenset(names.split())


_UNITS = "ноль один два три четыре пять шесть семь восемь девять десять"
_TEENS = "одиннадцать двенадцать тринадцать четырнадцать пятнадцать шестнадцать семнадцать восемнадцать девятнадцать"
_TENS = "двадцать тридцать сорок пятьдесят шестьдесят семьдесят восемьдесят девяносто"
_HUNDREDS = "сто двести триста четыреста пятьсот шестьсот семьсот восемьсот девятьсот тысяча"
_NUMBERS = dict(enumerate(f"{_UNITS} {_TEENS}".split()))
_NUMBERS |= dict(zip(range(20, 100, 10), _TENS.split(), strict=True))
_NUMBERS |= dict(zip(range(100, 1001, 100), _HUNDREDS.split(), strict=True))
_ORDINALS = "первый второй третий четвертый пятый шестой седьмой восьмой девятый десятый"

# Words that carry a number: the grammar's terminal, then the words for each value. A BUNCH counts what follows it.
VALUED: dict[str, dict[int, str] | dict[str, str]] = {
    "N": _NUMBERS | {0: "ноль нуль", 1: "один единица", 2: "два =двойку", 1_000_000: "миллион"},
    "BUNCH": {2: "пара парочка", 3: "тройка", 4: "четверка", 5: "пяток", 6: "полдюжины", 10: "десяток", 12: "дюжина"}
    | {50: "полсотни", 100: "сотня"},
    "ORD": dict(enumerate(_ORDINALS.split(), 1)),
    "PART": {2: "половина", 3: "=треть =трети =третей", 4: "четверть"},
    "TIMES": {2: "вдвое двукратно", 3: "втрое трехкратно троекратно", 4: "вчетверо", 5: "впятеро", 6: "вшестеро"}
    | {10: "вдесятеро"},
    "SCALE": {2: "удвоить удваивать удвоение", 3: "утроить утраивать утроение", 4: "учетверить учетверять учетверение"}
    | {5: "упятерить упятерять", 10: "удесятерить удесятерять"},
    "OFTEN": {1: "однократно единожды однажды", 2: "дважды", 3: "трижды"},
    "DIGITS": {1: "однозначный", 2: "двузначный двухзначный", 3: "трехзначный", 4: "четырехзначный"},
    "DECIMAL": {"3/2": "полтора"},
}

# A slip in a word is forgiven, but not in these: a neighbour may mean the opposite.
UNFORGIVING = "четный нечетный кратный некратный простой составной правильный ограничен FURNITURE THING HAZARD"

MOVE_WORDS = (
    "добавить", "убрать", "увеличить", "уменьшить", "умножить", "разделить", "заменить", "изменить", "SCALE",
    "переместить", "переложить", "возвести", "повторять", "пропустить", "суперход",
)  # fmt: skip

# Words that say something about the game. Text that has one is never passed over as a heading or a page's furniture.
RULE_WORDS = """
добавить убрать увеличить уменьшить умножить разделить возвести заменить изменить переложить переместить повторять
пропустить суперход SCALE TIMES PART нельзя должен мочь не только если когда иначе ход ходить больше меньше четный
нечетный кратный завершаться выиграть проиграть каждый любой камень игрок ограничен найти сколько < > <= >= = != HAZARD
"""
