"""How each class of position looks. W1, L1, W2 and L2 differ in lightness and in mark, not only in hue."""

from dataclasses import dataclass

from heapbase.teaching.plotting.chart import FINISHED, Chart
from heapbase_builder.messages import Language


@dataclass(frozen=True)
class Look:
    """How one class of position is drawn.

    `mark` is drawn in `ink` on `colour` where a cell is too small for its code; `letter` is for the terminal.
    """

    key: str
    colour: str
    ink: str
    mark: str
    letter: str
    ru: str
    en: str

    def title(self, language: Language) -> str:
        return self.ru if language is Language.RUSSIAN else self.en


LOOKS = {
    look.key: look
    for look in (
        Look("W1", "#fbd9a8", "#6b3200", "·", ".", "W1: выигрыш за 1 ход", "W1: win in 1"),
        Look("L1", "#10305c", "#ffffff", "●", "#", "L1: проигрыш за 1 ход", "L1: loss in 1"),
        Look("W2", "#f0942b", "#3a1a00", "+", "+", "W2: выигрыш за 2 хода", "W2: win in 2"),
        Look("L2", "#2f6fbf", "#ffffff", "○", "o", "L2: проигрыш за 2 хода", "L2: loss in 2"),
        Look("W", "#fdf3e3", "#6b4a24", "", "w", "другой выигрыш", "other win"),
        Look("L", "#b3cfee", "#10305c", "–", "-", "другой проигрыш", "other loss"),
        Look("=", "#c9e2c5", "#1f4a1c", "=", "=", "ничья", "draw"),
        Look("?", "#d5d8de", "#3c4250", "?", "?", "исход неизвестен", "unknown"),
        Look(FINISHED, "#ffffff", "#98a2b3", "", " ", "игра окончена", "game over"),
    )
}
STARTS = {"ru": "начальные позиции", "en": "the task's starts"}
FOR_THE_MOVER = {"ru": "Оценки даны для того, кто ходит", "en": "Values are for the player to move"}


def look_of(code: str) -> Look:
    return LOOKS.get(code) or LOOKS[code[0]]


def looks_in(chart: Chart) -> list[Look]:
    present = {look_of(code) for code in {code for row in chart.codes for code in row}}
    return [look for look in LOOKS.values() if look in present]


def subtitle(chart: Chart, language: Language) -> str:
    return "; ".join([FOR_THE_MOVER[language], *chart.remarks[language]])
