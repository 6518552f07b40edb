"""Russian titles for the catalogue."""

import re

from heapbase.tasks import catalogue

_SERIES = {"demo": "Демоверсия ЕГЭ {}", "kp": "Поляков, № {}"}
_TITLES = {
    "one-heap": "Одна куча: два сложения и умножение",
    "two-heaps": "Две кучи: сложение и умножение",
    "shrinking": "Одна куча убывает: два вычитания и деление",
    "overshoot": "Одна куча с потолком: кто перебрал, тот проиграл",
    "bounded-nim": "Игра Баше: брать от 1 до m",
    "chocolate": "Шоколадка",
    "euclid": "Игра Евклида",
    "misere-nim": "Ним-поддавки",
    "nim": "Ним",
    "subtract-a-square": "Вычитание квадратов",
    "wythoff": "Игра Витхоффа",
}


def title_of(name: str) -> str:
    if numbered := re.fullmatch(r"(demo|kp)-0*(\d+)", name):
        return _SERIES[numbered[1]].format(numbered[2])
    return _TITLES.get(name, name)


def titled(kind: str) -> dict[str, str]:
    """The catalogue's entries of one kind: those that have a title here first, in its order."""
    order = list(_TITLES)
    names = sorted(catalogue.entries(kind), key=lambda name: order.index(name) if name in order else len(order))
    return {name: title_of(name) for name in names}


def demos() -> dict[str, str]:
    """The newest first."""
    return {name: title for name, title in reversed(titled("tasks").items()) if name.startswith("demo-")}


def polyakov() -> dict[str, str]:
    return {name: title for name, title in titled("tasks").items() if name.startswith("kp-")}
