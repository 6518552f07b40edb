"""Russian titles for the catalogue."""

import re

from heapbase.tasks import catalogue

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
    demo = re.fullmatch(r"demo-(\d+)", name)
    return f"Демоверсия ЕГЭ {demo[1]}" if demo else _TITLES.get(name, name)


def titled(kind: str) -> dict[str, str]:
    """The catalogue's entries of one kind: those that have a title here first, in its order."""
    order = list(_TITLES)
    names = sorted(catalogue.entries(kind), key=lambda name: order.index(name) if name in order else len(order))
    return {name: title_of(name) for name in names}


def demos() -> dict[str, str]:
    """The newest first."""
    return {name: title for name, title in reversed(titled("tasks").items()) if name.startswith("demo-")}
