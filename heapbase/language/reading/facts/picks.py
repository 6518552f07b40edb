"""The usual kinds of answer, as a question's `picks`."""

from heapbase_builder.rules.model import Pick, PickKind

Picks = tuple[Pick, ...]

ALL: Picks = (Pick(PickKind.ALL),)
MIN: Picks = (Pick(PickKind.MIN),)
MAX: Picks = (Pick(PickKind.MAX),)
COUNT: Picks = (Pick(PickKind.COUNT),)
SUM: Picks = (Pick(PickKind.SUM),)
PRODUCT: Picks = (Pick(PickKind.PRODUCT),)
WINNER: Picks = (Pick(PickKind.WINNER),)
ONLY: Picks = (Pick(PickKind.EXACTLY, 1),)
# «Укажите любое значение»
ANY: Picks = (Pick(PickKind.SMALLEST, 1),)


def exactly(count: int) -> Picks:
    return (Pick(PickKind.EXACTLY, count),)


def size_of(picks: Picks) -> int | None:
    """How many numbers the answer has, if that is known."""
    return None if ALL[0] in picks else sum(pick.count or 1 for pick in picks)
