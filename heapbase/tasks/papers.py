"""The game tasks of a whole exam paper, without its other tasks, answer lines and solutions.

The text is cut into passages wherever something may begin. A passage that follows a game stays with it unless there
is a sign that it is something else: a sentence too many makes the reader doubt, but a lost one would go unnoticed.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from heapbase.tasks.formats.signs import FORMULA, PICTURE, RECOGNISED
from heapbase.tasks.vocabulary import PAGES_LEFT_OUT, GameTopic, describes_game, is_imprint, topics

_MARKS = rf"(?:{re.escape(PICTURE)}|{re.escape(FORMULA)}|\s)"
_LABEL = re.compile(
    r"""[#* ]*
    (?: (?:(?:\d{1,3}\.\s*+)?(?:Задани[ея]|ЗАДАНИ[ЕЯ]|Задач[аи]|ЗАДАЧ[АИ]|Тип|Номер)\s*+(?:№|No|N)?|№)
        \s*+(?P<named>\d\d?)
      | (?P<bare>\d\d?)(?=\s*+[.)]?(?:\s*+$|\s*+[А-ЯЁ(№]|\s*+[-–—]\s*+21\b)) )
    (?!\d) (?P<last>\s*+[-–—]\s*+2[01]|,\s*+20\s*+[,и]\s*+21)? (?:\.\d\b)? [.):*\s]*
    (?:(?:\d\ ?вар\.|[№\#]\s*+\d{3,}(?:\s+i\b)?|\(№\s*+\d+\))[.\s]*)*""",
    re.VERBOSE,
)
_LEADING_PICTURES = re.compile(rf"^(\(?){_MARKS}++(?=\(?№|\d\d\b|Зада|Два игрока)")
_HEAPED_NUMBERS = re.compile(r"^(?:(?:19|2[0-7])$\n?){2,}", re.MULTILINE)
_ANSWER = re.compile(r"(?:Ваш |Правильный )?О ?т ?в ?е ?т ?(?:[:.][^а-яё]*|[_ ]*)")
_SOLUTION = re.compile(
    r"[#* ]*(?:Решение|Пояснение|Разбор|Ответы|Ключи?)(?: (?:к )?задани\w+ [-–\d]+)?\**(?:[.:]|$)"
    r"|Система оценивания|Критерии оценивания|Содержание верного ответа|(?:Спрятать|Показать) (?:решение|ответ)",
    re.IGNORECASE,
)
_HEADING = re.compile(r"[#* ]*(?:Вариант|ВАРИАНТ|Часть|ЧАСТЬ)\s*№?\s*\d+")
_INTRO = re.compile(r"\b(?:Два|Двое)\s+игрок|\bигра(?:ют|ли)\s+в\b|\bрешили\s+(?:по|сы)играть")
_MOVES = re.compile(r"[Зз]а\s+(?:один\s+)?ход\s+(?:игрок|можно|разреш)|по\s+очереди")
_END = re.compile("заверша|заканчива|оканчива|Победител|Побеждает|Выигрывает")
_QUESTION = re.compile(
    r"\b(?:[Нн]айдите|[Уу]кажите|[Оо]пределите|[Нн]азовите|Найти|Скольк|Для скольких|При как|Каков|У кого|Кто\b)"
)
_REFERENCE = re.compile(r"Для (?:\w+ )?игры|Вопрос \d")
_NOTE = re.compile("Примечание|Замечание|Уточнение|Внимание")
_GOES_ON = re.compile(r"[а-яё–—−•-]|В ответе|Найденные|Запишите|Если (?:найдено|так)")
_OTHER_TASK = re.compile(
    r"\bфайл|исполнител|вычислительн\w+ процесс|\bалгоритм|электронн\w+ таблиц|бланк\w* ответов", re.IGNORECASE
)
_OTHER_NUMBERS = range(22, 28)
_GAME_NUMBERS = range(19, 22)
_FEWEST_WORDS_OF_A_TASK = 12
_SAME_OPENING = 300
_MOST_PASSAGES_OF_RULES = 30
_LINES_OF_A_QUESTION = 30


class _Opening(Enum):
    """What a passage begins with, or comes after."""

    TEXT = auto()
    LABEL = auto()
    HEADING = auto()
    ANSWER = auto()
    SOLUTION = auto()
    OTHER_TASK = auto()


@dataclass
class _Passage:
    """Lines up to the next place where a task may begin. `label` is as printed, and gives the task's `number`."""

    opening: _Opening
    lines: list[str] = field(default_factory=list)
    label: str = ""
    number: int | None = None

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    @property
    def asks(self) -> bool:
        return bool(_QUESTION.search(self.text))

    @property
    def is_long(self) -> bool:
        return len(re.findall("[а-яё]+", self.text)) >= _FEWEST_WORDS_OF_A_TASK

    @property
    def tells_end(self) -> bool:
        return bool(_END.search(self.text))

    @property
    def opens_game(self) -> bool:
        if _INTRO.search(self.text):
            return True
        return len(topics(self.text)) >= 3 and bool(_MOVES.search(self.text)) and (self.tells_end or not self.asks)

    @property
    def is_other_task(self) -> bool:
        touched = topics(self.text)
        if self.number in _OTHER_NUMBERS or self.opening in (_Opening.OTHER_TASK, _Opening.HEADING):
            return not describes_game(self.text) and not re.search("[Тт]а же игра", self.text)
        if touched & {GameTopic.WIN, GameTopic.ASKED} or _NOTE.match(self.text):
            return False
        if self.opening is _Opening.ANSWER:
            return not touched or bool(_OTHER_TASK.search(self.text))
        return self.number is not None and self.number not in _GAME_NUMBERS and self.is_long and len(touched) < 2


class _GameText:
    """The passages of one game. It is `open` until something else comes, and `solved` if that was its solution."""

    def __init__(self, *passages: _Passage) -> None:
        self.passages: list[_Passage] = []
        self.questions = self.last_number = 0
        self.solved = False
        for passage in passages:
            self.add(passage)

    def add(self, passage: _Passage) -> None:
        self.passages.append(passage)
        self.open = True
        self.questions += sum(1 for line in passage.lines if _QUESTION.search(line))
        if passage.number and passage.number in _GAME_NUMBERS:
            self.last_number = max(self.last_number, passage.number)

    @property
    def wording(self) -> str:
        """Its letters and digits up to the end of the first question, whatever the layout."""
        text = " ".join(passage.text for passage in self.passages[:_MOST_PASSAGES_OF_RULES])
        asked = _QUESTION.search(text)
        end = text.find(".", asked.end()) if asked else -1
        return re.sub(r"\W", "", text if end < 0 else text[:end])

    def awaits(self, passage: _Passage) -> bool:
        """Whether the passage is one of this game's further questions, whatever came between."""
        if passage.number in (20, 21):
            return passage.number > self.last_number and passage.asks and len(topics(passage.text)) >= 2
        if passage.number == 19 or passage.opening is _Opening.SOLUTION:
            return False
        if self.questions >= 3:
            return False
        if passage.opens_game:
            # Some sites print the rules anew above each question, and number the three as they please.
            repeated = _GameText(passage).wording[:_SAME_OPENING] == self.wording[:_SAME_OPENING]
            return repeated and self.last_number < 21
        return bool(_REFERENCE.match(passage.text)) or (passage.asks and describes_game(passage.text))


@dataclass(frozen=True)
class PaperContents:
    """The text of each game, and whether there were other tasks around them."""

    games: list[str]
    has_other_tasks: bool


def paper_contents(text: str) -> PaperContents:
    games: list[_GameText] = []
    others: list[_Passage] = []
    before = _Passage(_Opening.TEXT)
    for passage in _passages(text):
        game = games[-1] if games else None
        if game and game.awaits(passage):
            game.add(passage)
        elif _begins_game(passage, game):
            games.append(_GameText(before, passage) if _leads_in(before, passage, others) else _GameText(passage))
        elif game and game.open and not _ends(game, passage):
            game.add(passage)
        else:
            others.append(passage)
            if game:
                game.solved |= game.open and passage.opening is _Opening.SOLUTION
                game.open = False
        before = passage
    # A part with solutions may print each task again.
    unsolved = {game.wording for game in games if not game.solved}
    texts = [_statement(game) for game in games if not (game.solved and game.wording in unsolved)]
    has_others = any(other.is_other_task and other.is_long for other in others)
    return PaperContents([text for text in texts if describes_game(text)], has_others)


def _begins_game(passage: _Passage, last: _GameText | None) -> bool:
    if last and last.open and not last.questions:
        return passage.number == 19 and bool(_INTRO.search(passage.text))
    # Notes may give the rules in shorthand.
    is_expected = last is None or (passage.number == 19 and passage.asks and passage.opening is _Opening.LABEL)
    return passage.opens_game or (
        is_expected and describes_game(passage.text) and GameTopic.HEAP in topics(passage.text)
    )


def _leads_in(before: _Passage, passage: _Passage, others: list[_Passage]) -> bool:
    """A sentence about the game may come before «играют в игру»."""
    if passage.label or not others or others[-1] is not before or before.opening is _Opening.SOLUTION or before.asks:
        return False
    on_topic = topics(before.text) & {GameTopic.HEAP, GameTopic.MOVE, GameTopic.WIN}
    return (bool(on_topic) or before.number in _GAME_NUMBERS) and not _OTHER_TASK.search(before.text)


def _ends(game: _GameText, passage: _Passage) -> bool:
    if PAGES_LEFT_OUT in passage.lines:
        return True
    # Until something is asked, numbers belong to the rules: a list of moves, or a sentence's wrapped end.
    if not game.questions:
        return passage.number in _OTHER_NUMBERS and passage.is_other_task and bool(_OTHER_TASK.search(passage.text))
    repeats_number = passage.number in _GAME_NUMBERS and game.last_number == 21 and game.questions >= 3
    return passage.opening is _Opening.SOLUTION or passage.is_other_task or repeats_number


def _passages(text: str) -> Iterator[_Passage]:
    passage = _Passage(_Opening.TEXT)
    lines = _lines(text)
    for line, after in zip(lines, [*lines[1:], ""], strict=False):
        plain = line.removesuffix(RECOGNISED)
        label = _LABEL.match(plain)
        following = None
        if plain.isdecimal() and passage.label and not passage.lines and _REFERENCE.match(after):
            continue  # a page number between a label and its question
        if (_HEADING.fullmatch(plain) or plain.isdecimal()) and _GOES_ON.match(after):
            # A running head or a page number. A number may also be the text's own, so the reader judges it.
            if plain.isdecimal():
                passage.lines.append(line)
        elif label and not _is_wrapped_number(label, passage):
            rest = line[label.end() :]
            opening = _Opening.SOLUTION if _SOLUTION.match(rest) else _Opening.LABEL
            following = _Passage(
                opening, [rest] if rest.strip(RECOGNISED) else [], label[0], int(label["named"] or label["bare"])
            )
        elif _ANSWER.fullmatch(plain.replace(PICTURE, "").replace(FORMULA, "")):
            following = _Passage(_Opening.ANSWER)
        elif opening_kind := _opening(plain, passage):
            following = _Passage(opening_kind, [line])
        else:
            passage.lines.append(line)
        if following:
            yield passage
            passage = following
    yield passage


def _lines(text: str) -> list[str]:
    """Without imprints, and without the numbers of a page's margin, which a copy from a PDF heaps together."""
    text = unicodedata.normalize("NFC", re.sub("\xad(?!\n)", "", text))
    lines = [_LEADING_PICTURES.sub(r"\1", line.strip()) for line in text.splitlines()]
    lines = [line for line in lines if line and (_LABEL.match(line) or not is_imprint(line))]
    return _HEAPED_NUMBERS.sub("", "\n".join(lines)).splitlines()


def _is_wrapped_number(label: re.Match[str], passage: _Passage) -> bool:
    """«... не менее» may end one line, and «21. Победителем ...» begin the next."""
    awaited = r"(?:[≤≥<>=–-]|\b(?:менее|более|меньше|больше|равн\w+|превы\w+|задани\w+|Вопрос|на|в|из|до|и|или))$"
    return bool(label["bare"] and passage.lines and re.search(awaited, passage.lines[-1][-20:]))


def _opening(line: str, passage: _Passage) -> _Opening | None:
    """What the line begins, if it has no label."""
    if line == PAGES_LEFT_OUT:
        return _Opening.OTHER_TASK
    if _SOLUTION.match(line) and not line[0].islower():
        return _Opening.SOLUTION
    if _HEADING.match(line):
        return _Opening.HEADING
    if not passage.lines or line[0].islower():
        return None
    if _INTRO.search(line) or _REFERENCE.match(line):
        return _Opening.TEXT
    if _OTHER_TASK.search(line) and not topics(line) and passage.opening is not _Opening.OTHER_TASK:
        recent = "\n".join(passage.lines[-_LINES_OF_A_QUESTION:])
        return _Opening.OTHER_TASK if topics(recent) and _QUESTION.search(recent) else None
    return None


def _statement(game: _GameText) -> str:
    """The game's text with plain labels. A picture before the task or after a question is an illustration."""
    parts = []
    nineteens = [passage for passage in game.passages if passage.number == 19]
    for at, passage in enumerate(game.passages):
        text = _without_ending(passage.text) if passage.asks else passage.text
        if at == 0 or passage.opening is _Opening.ANSWER:
            text = re.sub(rf"\A{_MARKS}*(?:\n|\Z)", "", text)
        heads_task = passage.number == 19 and passage is not nineteens[-1]
        parts.append(text.strip() if heads_task else f"{_label(passage, first=at == 0)}{text}".strip())
    return _without_ending("\n".join(filter(None, parts)).replace(PAGES_LEFT_OUT, ""))


def _without_ending(question: str) -> str:
    """Without the pictures and the rows of bare numbers that follow its last sentence."""
    end = max(question.rfind("."), question.rfind("?")) + 1
    is_empty = re.fullmatch(rf"(?:{re.escape(PICTURE)}| )*+(?:\n(?:{_MARKS}|[\d/])*+)?", question[end:])
    return question[:end] if end and is_empty else question


def _label(passage: _Passage, *, first: bool) -> str:
    """The number of the whole task is left out, since it labels no question."""
    label = _LABEL.match(passage.label)
    if label is None or label["last"]:
        return ""
    # Centred beside its task, the number falls among the rules.
    if passage.number == 19 and not first and passage.tells_end and not _INTRO.search(passage.text):
        return ""
    if passage.number in _GAME_NUMBERS:
        return f"Задание {passage.number}. "
    return "" if first or passage.opens_game else passage.label
