"""How each class of position looks. W1, L1, W2 and L2 differ in lightness and in mark, not only in hue."""

from dataclasses import dataclass

from heapbase.teaching.plotting.chart import FINISHED, Chart, Colouring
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
_OUTCOME_LOOKS = {
    "W": Look("W", "#fdf3e3", "#6b4a24", "", ".", "выигрыш", "win"),
    "L": Look("L", "#10305c", "#ffffff", "", "#", "проигрыш", "loss"),
    **{key: LOOKS[key] for key in ("=", "?", FINISHED)},
}
# Each is for the Grundy values from its key up to the next. They get lighter as they grow, so the losses stand out.
_GRUNDY_LOOKS = [
    Look("0", "#0b1f3f", "#ffffff", "", "#", "0: проигрыш", "0: loss"),
    Look("1", "#c2560c", "#ffffff", "", "1", "1", "1"),
    Look("2", "#e8832a", "#3a1a00", "", "2", "2", "2"),
    Look("3", "#f3a653", "#3a1a00", "", "3", "3", "3"),
    Look("4", "#f8c483", "#3a1a00", "", "+", "от 4 до 7", "4 to 7"),
    Look("8", "#fbd9a8", "#6b3200", "", ":", "от 8 до 15", "8 to 15"),
    Look("16", "#fce8c9", "#6b3200", "", "-", "от 16 до 31", "16 to 31"),
    Look("32", "#fef6ea", "#6b4a24", "", ".", "32 и больше", "32 or more"),
]
STARTS = {"ru": "начальные позиции", "en": "the task's starts"}
_GRUNDY_VALUES = {"ru": "Числа Гранди", "en": "Grundy values"}
FOR_THE_MOVER = {"ru": "Оценки даны для того, кто ходит", "en": "Values are for the player to move"}


def look_of(code: str, colouring: Colouring = Colouring.DEPTH) -> Look:
    """The colours and signs of a chart's cell that has this code."""
    if colouring is Colouring.OUTCOME:
        return _OUTCOME_LOOKS[code]
    if colouring is Colouring.GRUNDY and code != FINISHED:
        return next(look for look in reversed(_GRUNDY_LOOKS) if int(look.key) <= int(code))
    return LOOKS.get(code) or LOOKS[code[0]]


def looks_in(chart: Chart) -> list[Look]:
    """The looks that a chart uses, in the order of its legend."""
    present = {look_of(code, chart.colouring) for code in {code for row in chart.codes for code in row}}
    in_order = [*_GRUNDY_LOOKS, _OUTCOME_LOOKS["W"], _OUTCOME_LOOKS["L"], *LOOKS.values()]
    return [look for look in in_order if look in present]


def subtitle(chart: Chart, language: Language) -> str:
    what = _GRUNDY_VALUES if chart.colouring is Colouring.GRUNDY else FOR_THE_MOVER
    return "; ".join([what[language], *chart.remarks[language]])
