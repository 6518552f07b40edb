"""Russian for the English titles of the catalogue's tasks, and for the names that heapbase gives to questions."""

_SERIES = {"FIPI demo": "Демоверсия ЕГЭ {}", "Polyakov": "Поляков, № {}"}
# By the English title, which is all that a stored table keeps.
_TITLES = {
    "One heap: two steps and a factor": "Одна куча: два сложения и умножение",
    "Two heaps: a step and a factor": "Две кучи: сложение и умножение",
    "One shrinking heap: two steps and a divisor": "Одна куча убывает: два вычитания и деление",
    "One heap with a ceiling: whoever overshoots it loses": "Одна куча с потолком: кто перебрал, тот проиграл",
    "Bounded nim: take 1 to m from one heap": "Игра Баше: брать от 1 до m",
    "Chocolate: shorten one side of a block; whoever is handed the single cell loses": "Шоколадка",
    "Euclid's game: take a multiple of the smaller number from the larger; making 0 wins": "Игра Евклида",
    "Misere nim: whoever cannot move wins": "Ним-поддавки",
    "Nim: take any amount from one heap": "Ним",
    "Subtract a square: take a positive perfect square from the heap": "Вычитание квадратов",
    "Wythoff's game: take any amount from one heap, or the same from both": "Игра Витхоффа",
}
_TOPICS = {"unlucky": "о неудачном ходе", "losing": "о проигрышных позициях", "winner": "о победителе"}


def question_name(name: str) -> str:
    """What follows «вопрос», «задание» or «ответ»."""
    return _TOPICS.get(name, name)


def russian_title(title: str) -> str:
    """«Демоверсия ЕГЭ 2026». A user's own title stays as it is."""
    series, _, number = title.rpartition(" ")
    if series in _SERIES and number.isdecimal():
        return _SERIES[series].format(number)
    return _TITLES.get(title, title)
