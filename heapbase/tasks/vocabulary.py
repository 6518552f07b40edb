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
_IMPRINT = re.compile(
    r"©|https?:|www\.|\w\.(?:ru|com|рф)\b|(?<!\w)@\w|&%\w+&%|\bЕГЭ\b|(?i:статград|\bинформатика\b|\b1[01] класс)"
    r"|^(?i:стр(?:аница|\.) ?\d|копирование не допускается)"
    r"|^(?:[А-Я]\w+ вариант|Вариант-\w+)[\w №]{0,30}$"
)


def topics(text: str) -> set[GameTopic]:
    return {topic for topic, words in _TOPICS.items() if words.search(text)}


def describes_game(text: str) -> bool:
    touched = topics(text)
    return len(touched) >= 3 and {GameTopic.MOVE, GameTopic.WIN} <= touched


def is_imprint(line: str) -> bool:
    """A line that names the paper or its publisher."""
    return len(line) < 200 and bool(_IMPRINT.search(line)) and not topics(line)
