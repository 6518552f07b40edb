"""A paper's text, cut into passages wherever something may begin: at a label, a heading, an answer or a solution."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from heapbase.tasks.formats.signs import FORMULA, PICTURE, RECOGNISED
from heapbase.tasks.vocabulary import PAGES_LEFT_OUT, GameTopic, describes_game, is_imprint, may_belong_to_game, topics

GAME_NUMBERS = range(19, 22)
LATER_NUMBERS = range(22, 28)
MARKS = rf"(?:{re.escape(PICTURE)}|{re.escape(FORMULA)}|\s)"

_LABEL = re.compile(
    r"""[#* ]*
    (?: (?: (?:\d{1,3}\.\s*+)? (?:Задани[ея]|ЗАДАНИ[ЕЯ]|Задач[аи]|ЗАДАЧ[АИ]|Тип|Номер|Вопрос(?=\ \d\d)) \s*+(?:№|No|N)?
          | № | [АВAB](?=\d\d?\.\ [А-Я]) ) \s*+(?P<named>\d\d?)
      | (?P<ordinal>\d\d?)(?:-?о?е)?\ (?:задание|ЗАДАНИЕ)\b
      | (?P<bare>\d\d?)(?=\s*+[.)]?(?:\s*+$|\s*+[А-ЯЁ(№]|\s*+[-–—]\s*+21\b)|\.\d\d?\.?\ [А-Я(]) )
    (?!\d)
    (?P<last> \s*+[-–—]\s*+(?:2[01]|\d{1,3}(?=[.:)]|$)) | [-–—]\d{1,3} | ,\s*+20\s*+[,и]\s*+21 )?
    (?:[./]\d{1,3}\b)* [.):*\s]*
    (?:(?:\d\ ?вар\.|[№\#|_]\s*+\d{3,}(?:\s+i\b)?|\(№\s*+\d+\)|тип\ \d\d?)[.\s]*)*  # the task's number in a bank
    """,
    re.VERBOSE,
)
_TOPIC = re.compile(r"(?:(?:Теория игр|Выигрышная стратегия)[. ]*)+(?:Задание \d\.?)?")
_LEADING_PICTURES = re.compile(rf"^(\(?){MARKS}++(?=\(?№|\d\d\b|Зада|Два игрока)")
_PAGE_NUMBER = re.compile(r"\d+(?: ?/ ?\d+)?")
_SPREAD_NUMBER = re.compile(r"^([12]) (\d) ?(?=\. [А-Я])")
_HEAPED_NUMBERS = re.compile(r"^(?:(?:19|2[0-7])$\n?){2,}", re.MULTILINE)
_ANSWER = re.compile(
    r"(?:(?:Ваш|Твой|Правильный|Верный|Введите(?: ваш)?) [Оо]твет|О ?т ?в ?е ?т|ОТВЕТ) ?"
    r"(?:[:.—–](?:[А-Я][а-я]{2,4}\b|\bи\b|[^а-яё])*+|[_ ]*)|Ваш ответ: .*Правильный ответ: .*"
)
_SOLUTION = re.compile(
    r"""[#* ]*(?:(?:аналитическое|программное|ручное|подробное|возможное)\ )?
    (?: (?:решени[ея]|(?:видео)?разбор)(?:\ (?!\w+ите\b)[\w№–-]+){0,3}
      | (?:пояснени[ея]|ответы|ключи?)(?:\ (?:(?:к\ )?задани\w+[-–\d\ ]*|(?:и|для)\ \w+))?
      | способ\ №?\d | \d\ способ )
    (?:\ \([^()]*\))? \**(?:[.:]|\W*$)
    | (?:система|критерии)\ оцен(?:ивания|ки) | содержание\ верного\ ответа
    | (?:спрятать|скрыть|показать)\ (?:решение|ответ)""",
    re.IGNORECASE | re.VERBOSE,
)
_CODE = re.compile(r"def \w+ ?\(|from \w+ import |import \w+$|for \w+ in |#include")
_HEADING = re.compile(
    r"[#* ]*(?:(?:Вариант|ВАРИАНТ|Часть|ЧАСТЬ|Карточка|Билет|В-)\s*№?\s*\d+|(?:\d\d?|[IV]{1,3}) (?i:вариант)\b"
    r"|(?:Пример задани[яй]|Задачи для \w+ ?\w*|Домашнее задание)[.:]?$)"
)
_INTRO = re.compile(r"\b(?:Два|Двое)\s+игрок|\bигра(?:ют|ли)\s+в\b|\bрешили\s+(?:по|сы)играть")
_MOVES = re.compile(r"[Зз]а\s+(?:один\s+)?ход\s+(?:игрок|можно|разреш)|по\s+очереди")
_END = re.compile("заверша|заканчива|оканчива|Победител|Побеждает|Выигрывает")
_QUESTION = re.compile(
    r"(?<![А-Яа-яё])"
    r"(?:[Нн]айдите|[Уу]кажите|[Оо]пределите|[Нн]азовите|Найти|Скольк|Для скольких|При как|Каков|У кого|Кто\b)"
)
# Words that only a game for two has: a robot has moves, and a tournament has a winner.
_WINNING = re.compile(
    r"стратеги|\b[Кк]то\b[^.]{0,30}(?:выигр|побе[дж])|(?:[вВ]ыигр(?!ыш)|[пП]роигр|[пП]обеди(?!тел)|[пП]обежда)"
    r"[^.]{0,80}(?:\bход|\bигр[еы]\b)|\bход[^.]{0,80}(?:выигр|проигр|побеж)"
)
_AFTER_RULES = re.compile(rf"{_QUESTION.pattern}|Известно|Будем\s+говорить|Говорят|Ответьте")
_REFERENCE = re.compile(r"Для (?:\w+ )?игры|Вопрос \d")
_FOR_ALL_GAMES = re.compile(r"\b[Вв]о?\s+(?:всех|каждо[йм]|обоих|обеих)\s+(?:задач|задани|вариант\w++(?! ход)|играх)")
_GENERAL_RULE = re.compile(r"\bкуч|\bкам(?:ень|н)|\bход(?!е\b)|выигрыва|проигрыва|побед")
_ERRATUM = re.compile(r"(?=.*\b(?:19|2[01])\b).*(?:[Оо]печатк|[Ии]справлени|следует читать)")
_NOTE = re.compile("Примечание|Замечание|Уточнение|Внимание")
_GOES_ON = re.compile(r"[а-яё–—−•-]|В ответе|Найденные|Запишите|Если (?:найдено|так)")
_AWAITS_NUMBER = re.compile(
    r"(?:[≤≥<>=–-]|\b(?:менее|более|меньше|больше|равн\w+|превы\w+|задани\w+|Вопрос|на|в|из|до|и|или))$"
)
_OTHER_TASK = re.compile(
    r"\bфайл|исполнител|вычислительн\w+ процесс|\bалгоритм|электронн\w+ таблиц|бланк\w* ответов", re.IGNORECASE
)
_FEWEST_WORDS_OF_A_TASK = 12
_LINES_OF_A_QUESTION = 30
_LINES_OF_A_MARGIN = 4


class Opening(Enum):
    """What a passage begins with, or comes after. An `ANSWER` is left blank, and a `KEY` is filled in."""

    TEXT = auto()
    LABEL = auto()
    HEADING = auto()
    ANSWER = auto()
    KEY = auto()
    SOLUTION = auto()
    OTHER_TASK = auto()


@dataclass
class Passage:
    """Lines up to the next place where a task may begin.

    `label` is as printed, and gives the task's `number`. One such as «19-21» `labels_several` questions.
    """

    opening: Opening
    lines: list[str] = field(default_factory=list)
    label: str = ""
    number: int | None = None
    labels_several: bool = False

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    @property
    def questions(self) -> int:
        """How many of its lines ask for something."""
        return sum(1 for line in self.lines if _QUESTION.search(line))

    @property
    def begins_by_asking(self) -> bool:
        return bool(_AFTER_RULES.match(self.text))

    @property
    def refers_back(self) -> bool:
        return any(map(_REFERENCE.match, self.lines[:2]))

    @property
    def cites_nineteen(self) -> bool:
        return any(line.startswith("Для игры, описанной в задании 19") for line in self.lines[:2])

    @property
    def is_only_title(self) -> bool:
        """A label with a few words after it, which stays with what follows."""
        return bool(self.label) and len(self.lines) == 1 and not self.is_long and not self.questions

    @property
    def is_note(self) -> bool:
        return bool(_NOTE.match(self.text))

    @property
    def is_long(self) -> bool:
        return len(re.findall("[а-яё]+", self.text)) >= _FEWEST_WORDS_OF_A_TASK

    @property
    def begins_solution(self) -> bool:
        return self.opening is Opening.SOLUTION or (self.opening is Opening.KEY and not self.is_note)

    @property
    def has_intro(self) -> bool:
        return bool(_INTRO.search(self.text))

    @property
    def tells_end(self) -> bool:
        return bool(_END.search(self.text))

    @property
    def tells_of_winning(self) -> bool:
        return bool(_WINNING.search(self.text))

    @property
    def has_words_of_other_tasks(self) -> bool:
        return bool(_OTHER_TASK.search(self.text))

    @property
    def general_rules(self) -> list[str]:
        """Lines such as «Во всех задачах проигрывает тот, кто ...»."""
        return [line for line in self.lines if _FOR_ALL_GAMES.search(line) and _GENERAL_RULE.search(line)]

    @property
    def errata(self) -> list[str]:
        return [line for line in self.lines if _ERRATUM.match(line)]

    @property
    def rules(self) -> str:
        """Its letters and digits before anything is asked, whatever the layout."""
        intro = _INTRO.search(self.text)
        return re.sub(r"\W", "", _AFTER_RULES.split(self.text[intro.start() if intro else 0 :], maxsplit=1)[0])

    @property
    def requests(self) -> list[str]:
        """The letters and digits of each sentence that asks."""
        return [re.sub(r"\W", "", asked[0]) for asked in re.finditer(rf"{_QUESTION.pattern}[^.:?]*", self.text)]

    @property
    def opens_game(self) -> bool:
        if self.has_intro:
            return True
        has_moves = len(topics(self.text)) >= 3 and bool(_MOVES.search(self.text))
        return has_moves and (self.tells_end or not self.questions)

    @property
    def is_other_task(self) -> bool:
        touched = topics(self.text)
        if self.number in LATER_NUMBERS or self.opening in (Opening.OTHER_TASK, Opening.HEADING):
            is_game = describes_game(self.text) and self.tells_of_winning
            return not is_game and not re.search("[Тт]а же игра", self.text)
        if touched & {GameTopic.WIN, GameTopic.ASKED} or self.is_note:
            return False
        if self.opening in (Opening.ANSWER, Opening.KEY):
            return not may_belong_to_game(self.text) or self.has_words_of_other_tasks
        return self.number is not None and self.number not in GAME_NUMBERS and self.is_long and len(touched) < 2


def passages_of(text: str) -> list[Passage]:
    """A collection that counts its own tasks has games at 18 or 22 too, and its «19.» is not the exam's number."""
    passages = list(_cut(_lines(text)))
    tasks = [passage for passage in passages if passage.label and (passage.opens_game or passage.refers_back)]
    counting = {_style(task.label) for task in tasks if task.number in (18, 22) and task.tells_of_winning}
    for task in tasks:
        if _style(task.label) in counting - {"0"} and not task.labels_several:  # a bare number may be the page's
            task.label, task.number = "", None
    return passages


def _style(line: str) -> str:
    return re.sub(r"\d+", "0", line.strip())


def _cut(lines: list[str]) -> Iterator[Passage]:
    passage = Passage(Opening.TEXT)
    for line, after in zip(lines, [*lines[1:], ""], strict=False):
        plain = line.removesuffix(RECOGNISED)
        if _PAGE_NUMBER.fullmatch(plain) and passage.label and not passage.lines and _REFERENCE.match(after):
            continue  # a page number between a label and its question
        interrupts = bool(_GOES_ON.match(after))
        if interrupts and _HEADING.fullmatch(plain):
            continue  # a running head
        # A number that interrupts a sentence may be the page's or the text's own, so the reader judges it.
        following = None if interrupts and plain.isdecimal() else _begun_by(line, passage)
        if following:
            yield passage
            passage = following
        else:
            passage.lines.append(line)
    yield passage


def _begun_by(line: str, passage: Passage) -> Passage | None:
    """The passage that the line begins, unless it goes on with this one."""
    plain = line.removesuffix(RECOGNISED)
    if (label := _LABEL.match(plain)) and not _is_wrapped_number(label, passage):
        rest = line[label.end() :]
        if _TOPIC.fullmatch(plain[label.end() :]) or is_imprint(rest):
            rest = ""
        return Passage(
            Opening.SOLUTION if _SOLUTION.match(plain[label.end() :]) else Opening.LABEL,
            [rest] if rest.strip(RECOGNISED) else [],
            label[0],
            int(label["named"] or label["ordinal"] or label["bare"]),
            labels_several=bool(label["last"]),
        )
    if _ANSWER.fullmatch(plain.replace(PICTURE, "").replace(FORMULA, "")):
        return Passage(Opening.KEY if re.search(r"\d", plain) and "__" not in plain else Opening.ANSWER)
    opening = _opening(plain, passage)
    return Passage(opening, [line]) if opening else None


def _is_wrapped_number(label: re.Match[str], passage: Passage) -> bool:
    """«... не менее» may end one line, and «21. Победителем ...» begin the next."""
    return bool(label["bare"] and passage.lines and _AWAITS_NUMBER.search(passage.lines[-1][-20:]))


def _opening(line: str, passage: Passage) -> Opening | None:
    """What the line begins, if it has no label."""
    if line == PAGES_LEFT_OUT:
        return Opening.OTHER_TASK
    if _CODE.match(line) or (_SOLUTION.match(line) and not line[0].islower()):
        return Opening.SOLUTION
    if _HEADING.match(line):
        return Opening.HEADING
    if not passage.lines or line[0].islower():
        return None
    if _INTRO.search(line) or _REFERENCE.match(line):
        return None if passage.is_only_title else Opening.TEXT
    if _OTHER_TASK.search(line) and not topics(line) and passage.opening is not Opening.OTHER_TASK:
        recent = "\n".join(passage.lines[-_LINES_OF_A_QUESTION:])
        return Opening.OTHER_TASK if topics(recent) and _QUESTION.search(recent) else None
    return None


def _lines(text: str) -> list[str]:
    """Without imprints, and without the numbers of a page's margin, which a copy from a PDF heaps together."""
    text = unicodedata.normalize("NFC", re.sub("\xad(?!\n)", "", text))
    pages = [[" ".join(line.split()) for line in page.splitlines() if line.strip()] for page in text.split("\f")]
    lines = [_LEADING_PICTURES.sub(r"\1", _SPREAD_NUMBER.sub(r"\1\2", line)) for line in _without_margins(pages)]
    lines = [line for line in lines if line and (_LABEL.match(line) or not is_imprint(line))]
    return _HEAPED_NUMBERS.sub("", "\n".join(lines)).splitlines()


def _without_margins(pages: list[list[str]]) -> Iterator[str]:
    """The lines of a text with page breaks, without those that stand at the edge of most pages."""

    def edges(page: list[str]) -> set[int]:
        places = range(len(page))
        return {*places[:_LINES_OF_A_MARGIN], *places[-_LINES_OF_A_MARGIN:]}

    def shape(line: str, page_number: int) -> str | int:
        """A page's own number is known by its distance from the page's place."""
        return int(line) - page_number if re.fullmatch(r"\d{1,3}", line) else _style(line)

    repeats = Counter[str | int]()
    for number, page in enumerate(pages):
        repeats.update({shape(page[at], number) for at in edges(page)})
    for number, page in enumerate(pages):
        for at, line in enumerate(page):
            is_running = at in edges(page) and repeats[shape(line, number)] > max(2, len(pages) / 2)
            is_text = line[-1] in ".,;:?_" or (_LABEL.match(line) and not line.isdecimal())
            if not is_running or is_text or may_belong_to_game(line):
                yield line
