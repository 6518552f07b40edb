"""What a task's questions are called: 19, 20 and 21, or 1а, 1б, 2 and 3 in the older task 26."""

from collections import Counter

from heapbase.language.reading.scanning.layout import EXAM_NUMBERS, QuestionText
from heapbase.language.reading.scanning.sorting import ScannedTask
from heapbase_builder.rules.claims import Loses, Wins, claim_of
from heapbase_builder.rules.expressions import TRUE, operands
from heapbase_builder.rules.model import QuestionPart

_LETTERS = "абвгдежзик"
_OLD_NAMES = ["1а", "1б", "2", "3"]


def is_old_form(scanned: ScannedTask, texts: list[QuestionText]) -> bool:
    """Task 26 has lettered questions, or asks for reasons, and knows nothing of the numbers 19 to 21."""
    referred = [token.value for text in texts for each in text.readings for token in each.sentence if token.has("TASK")]
    if any(number in EXAM_NUMBERS for number in (scanned.heading, *referred, *(text.number for text in texts))):
        return False
    numbered = [text.number for text in texts if text.number]
    lettered = any(text.letter for text in texts)
    if scanned.explains:
        return len(texts) >= 3 or (len(texts) == 2 and (lettered or numbered == [1, 2]))
    return len(texts) > 3 and (lettered or not numbered)


def old_names(texts: list[QuestionText], *, explains: bool) -> list[str]:
    """By the printed labels; several questions under one number get letters."""
    printed = [text.number for text in texts if text.number]
    if len(printed) < 2 or printed != sorted(printed) or printed[0] > 2:
        in_order = [str(number) for number in range(1, len(texts) + 1)]
        return _OLD_NAMES if len(texts) == len(_OLD_NAMES) and (explains or texts[0].letter) else in_order
    numbers = [texts[0].number or 1]
    for text in texts[1:]:
        numbers.append(text.number or numbers[-1])
    shared, seen = Counter(numbers), Counter[int]()
    names = []
    for number in numbers:
        letter = _LETTERS[seen[number]] if seen[number] < len(_LETTERS) else f".{seen[number] + 1}"
        names.append(f"{number}{letter}" if shared[number] > 1 else str(number))
        seen[number] += 1
    return names


def exam_names(texts: list[QuestionText], heading: int | None, parts: list[QuestionPart | None]) -> list[str]:
    """By the labels, else by the order, else, for fewer than three, by what each kind of question usually is."""
    numbers = [text.number if text.number in EXAM_NUMBERS else None for text in texts]
    if numbers and numbers[0] is None and heading:
        # The heading is the first question's label, unless it may stand for all three.
        others_follow = len(texts) < 3 and heading + len(texts) <= 22
        others_are_labelled = len(texts) > 1 and all(numbers[1:]) and heading not in numbers
        numbers[0] = heading if others_follow or others_are_labelled else None
    # The questions before the first label come before the least one, wherever that is printed.
    anchor = next((min(filter(None, numbers)) - at for at, number in enumerate(numbers) if number), None)
    usual = [_usual_number(text, part) for text, part in zip(texts, parts, strict=True)]
    if anchor is None and len(texts) < 3 and usual == sorted(set(usual)):
        return [str(number) for number in usual]
    # A printed label never moves: a question with none takes the next number only if that is free.
    names: list[str] = []
    latest = max(anchor or 19, 19) - 1
    for at, number in enumerate(numbers):
        if number and str(number) not in names:
            latest = number
        elif latest + 1 in numbers[at:] or str(latest + 1) in names:
            names.append(f"{latest}.{at + 1}")
            continue
        else:
            latest += 1
        names.append(str(latest))
    return names


def _usual_number(text: QuestionText, part: QuestionPart | None) -> int:
    first, *more = operands("and", part.where if part else TRUE)
    claim = claim_of(first)
    if isinstance(claim, Loses) and claim != Loses(1):
        return 21
    slow_win = isinstance(claim, Wins) and claim != Wins(1) and not (more and claim == Wins())
    return 20 if slow_win or text.refers_back else 19
