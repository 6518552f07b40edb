"""The few words by which a game task is told from the rest of a paper, before anything is read."""

import re
from enum import Enum

# A line that stands for the pages of a PDF that were passed over.
PAGES_LEFT_OUT = "\u2042"


class GameTopic(Enum):
    """Other tasks touch one or two of these, with a robot's moves or a tournament's winner."""

    PLAY = r"\bигр(?:[аыуе]|ой|а[юе]т|ок\w*)\b"
    MOVE = r"\bход(?:[аыуе]|о[мв]|ам|ами|ах|[ия]т|ить)?\b"
    TURNS = r"по\s+очереди|поочер[её]дно|противник|соперник"
    WIN = r"выигр|проигр|побе[дж]"
    HEAP = r"\bкуч|\bкам(?:ень|н[яеи])|\bфишк|\bспич"
    ASKED = r"стратеги|значени\w+\s+[sk]\b|[≤<]\s*s\b|\bs\s*[≥>]"


_TOPICS = {topic: re.compile(topic.value, re.IGNORECASE) for topic in GameTopic}
# «Умножить на 2» may be all of a line.
_RULE = re.compile(
    r"\b(?:добав|прибав|увелич|умнож|убра|уменьш|удв[ао]и|утр[ао]и|(?:раз|по)дели|выч[еи][ст]|нельзя|(?:не)?ч[её]тн|кратн)",
    re.IGNORECASE,
)
_IMPRINT = re.compile(
    r"©|https?:|www\.|\w\.(?:ru|com|рф)\b|(?<!\w)@\w|&%\w+&%|\bК?ЕГЭ\b|(?i:статград|\bинформатика\b|\b1[01] класс)"
    r"|^(?i:стр(?:аница|\.) ?\d|копирование не допускается)"
    r"|^(?:[А-Я]\w+ вариант|Вариант-\w+)[\w №]{0,30}$"
    r"|^(?:[-–—=_✂] ?){10,}$"
    r"|^\d\d?[./]\d\d?[./]\d{2,4}\b"
)
_CAPTION = re.compile(
    r"""\W*(?: (?:базовый|повышенный|высокий|средний|сложный|л[её]гкий)\ уровень(?:\ сложности)?\W*$
             | \d\ балла?\W*$
             | (?:максимум\ баллов|макс\w*\.?\ балл|спасибо\ за\ внимание|впишите\ правильный\ ответ)\b
             | (?:фамилия|фио|ф\.\ ?и)\b | (?:оценка|балл):
             | (?:i\ )?(?:уровень|сложность|номер|статус\ задания|источники?|автор|раздел\ кодификатора[\w\ ]*):
             | файлы?\ к\ заданию | пока\ нет\ ответа )""",
    re.IGNORECASE | re.VERBOSE,
)
_LONGEST_IMPRINT = 200


def topics(text: str) -> set[GameTopic]:
    return {topic for topic, words in _TOPICS.items() if words.search(text)}


def describes_game(text: str) -> bool:
    touched = topics(text)
    return len(touched) >= 3 and {GameTopic.MOVE, GameTopic.WIN} <= touched


def may_belong_to_game(line: str) -> bool:
    """Such a line is never taken for a part of the page, however often it is repeated."""
    return bool(topics(line) or _RULE.search(line))


def is_imprint(line: str) -> bool:
    """A line that names the paper or its publisher, or tells a task's level, worth or source."""
    if len(line) >= _LONGEST_IMPRINT:
        return False
    is_caption = _CAPTION.match(line) and not line.removeprefix("i ")[0].islower()
    return bool(is_caption or _IMPRINT.search(line)) and not may_belong_to_game(line)
