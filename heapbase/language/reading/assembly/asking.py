"""What a question asks for, when several of its sentences speak of the answer."""

from msgspec.structs import replace

from heapbase.language.reading.errors import UnclearError
from heapbase.language.reading.facts.findings import PlacedFacts, of_kind
from heapbase.language.reading.facts.picks import ALL, ANY, COUNT, MAX, MIN, ONLY, PRODUCT, SUM, Picks, size_of
from heapbase.language.reading.facts.questions import (
    AnswerOrder,
    Ask,
    AskFirstMove,
)
from heapbase_builder.messages import Message
from heapbase_builder.rules.model import PickKind


def merged_ask(facts: PlacedFacts) -> tuple[Ask, bool]:
    """What is asked, and whether in descending order. Later sentences narrow the first, add to it or order it."""
    asks = of_kind(facts, Ask)
    if not asks:
        if of_kind(facts, AskFirstMove):
            return Ask(ALL), False
        raise UnclearError(Message("reading.nothing_asked"))
    merged, first_span = asks[0]
    descending = {order.descending for order, _ in of_kind(facts, AnswerOrder)}
    for ask, span in asks[1:]:
        if _only_orders(ask, merged.picks):
            descending.add(ask.picks == MAX + MIN)
            picks: Picks | None = merged.picks
        else:
            picks = _added(merged.picks, ask.picks) if ask.further else _narrowed(merged.picks, ask)
        if picks is None or (merged.of is not None and ask.of not in (None, merged.of)):
            raise UnclearError(Message("reading.two_answers"), first_span, span)
        merged = replace(merged, picks=picks, of=merged.of or ask.of)
    return _in_order(merged, descending)


def _only_orders(ask: Ask, picks: Picks) -> bool:
    """«Сначала меньшее, затем большее», of the two values that were asked for."""
    return ask.sequence and not ask.further and not ask.if_many and size_of(picks) == 2 and COUNT[0] not in picks


def _added(picks: Picks, more: Picks) -> Picks | None:
    """«..., а также их количество»"""
    return None if set(more) & set(picks) or picks == ONLY or ONLY[0] in more else picks + more


def _narrowed(picks: Picks, ask: Ask) -> Picks | None:
    """«Найдите все S. В ответе укажите наименьшее». None if the two ask for different things."""
    new = ask.picks
    if new == ALL:
        return ALL if picks == ONLY and ask.if_many else picks
    same_size = size_of(new) == size_of(picks)
    only_counts = picks != ONLY if new in (ONLY, ANY) else new[0].kind is PickKind.EXACTLY
    if new == picks or (same_size and only_counts):
        return picks
    is_open = picks in (ALL, ONLY, ANY)
    is_counted = picks[0].kind is PickKind.EXACTLY and (same_size or new in (MIN, MAX, SUM, PRODUCT))
    return new if is_open or is_counted else None


def _in_order(ask: Ask, descending: set[bool]) -> tuple[Ask, bool]:
    """`descending` has each order that is named."""
    both_ends = set(ask.picks) == {*MIN, *MAX}
    has_list = any(size_of((pick,)) != 1 for pick in ask.picks)
    if len(descending) > 1 or (descending and len(ask.picks) > 1 and not both_ends and not has_list):
        raise UnclearError(Message("reading.two_orders"))
    if both_ends and descending:
        return Ask(MAX + MIN if True in descending else MIN + MAX, ask.of), False
    return ask, True in descending and size_of(ask.picks) != 1
