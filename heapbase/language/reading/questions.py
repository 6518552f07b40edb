"""One question of a task file, from the facts of its sentences."""

import re
from dataclasses import dataclass

from heapbase.language.reading.claims import CLAIMS, build_where
from heapbase.language.reading.errors import UnclearError
from heapbase.language.reading.facts import Ask, BestPlay, Board, Bound, Claim, Cue, IfNone, Listed, Order, Unlucky
from heapbase.language.reading.findings import Findings, Said, of_kind
from heapbase.language.reading.game import Rules
from heapbase.language.reading.starts import Starts, build_starts
from heapbase_builder.rules.spec import QuestionSpec, StartSpec


@dataclass(frozen=True)
class Question:
    """`spec` has no start of its own yet: that is known once all questions are."""

    spec: QuestionSpec
    start: StartSpec


def build_question(said: Said, common: Said, rules: Rules, findings: Findings) -> Question:
    """`common` are the facts that hold for all questions."""
    _check_counts(said, rules)
    meanings = of_kind(common + said, Unlucky)
    if len({meaning for meaning, _ in meanings}) > 1:
        raise UnclearError("«неудачный ход» is defined twice", *(span for _, span in meanings))
    where = build_where(
        [*said, *of_kind(common, BestPlay)], rules, meanings[0][0].before if meanings else None, findings
    )
    ask, descending = _merged(said)
    letter = ask.of if isinstance(ask.of, str) and len(ask.of) == 1 else None
    starts = build_starts(common, said, rules, letter)
    if ask.answer == "winner":
        if where or starts.free:
            raise UnclearError("the winner is asked for, but the start is not one position")
        return Question(QuestionSpec(answer="winner"), starts.spec)
    for cue, span in of_kind(said, Cue):
        if cue.kind == "winner":
            raise UnclearError("a player is to be written, but a number is asked for", span)
    if where is None and not any(cue.kind == "any start" for cue, _ in of_kind(said, Cue)):
        raise UnclearError("the question does not say who is to win")
    for none, span in of_kind(said, IfNone):
        findings.warn("if_none", f"if the answer is empty, the statement wants {none.value} written", span)
    counts_ways = any(claim.ways and not claim.depth for claim, _ in of_kind(said, Claim))
    if counts_ways and not (where or "").startswith("wins_in(1)"):
        raise UnclearError("ways to win are counted only for a win in one move")
    answer = ask.answer or "only"
    if answer == "any":
        findings.warn("any_value", "any value that fits will do; the smallest is given")
    return Question(
        QuestionSpec(where, "min" if answer == "any" else answer, _of(ask, starts, rules), descending=descending),
        starts.spec,
    )


def _check_counts(said: Said, rules: Rules) -> None:
    for at, (fact, span) in enumerate(said):
        if isinstance(fact, Listed):
            found = sum(isinstance(later, (*CLAIMS, Bound)) for later, _ in said[at:])
            if found < fact.count:
                raise UnclearError(f"{fact.count} conditions are announced, but {found} are given", span)
        if isinstance(fact, Board) and fact.heaps not in (None, len(rules.fields.names)):
            raise UnclearError("the game has another number of heaps", span)


def _size(answer: str) -> int | None:
    found = re.search(r"\d+", answer)
    return int(found[0]) if found else None if answer == "all" else 2 if "," in answer else 1


def _merged(said: Said) -> tuple[Ask, bool]:
    """Later sentences narrow what the first asks for, or give the order of the answer."""
    asks = of_kind(said, Ask)
    if not asks:
        raise UnclearError("nothing is asked")
    answer, of = asks[0][0].answer or "only", asks[0][0].of
    orders = {order.descending for order, _ in of_kind(said, Order)}
    for ask, span in asks[1:]:
        new = ask.answer or "only"
        if ask.of not in (None, of) and of is not None:
            raise UnclearError("two different things are asked for", asks[0][1], span)
        of = of or ask.of
        loose = answer in ("all", "only", "any") or (
            answer.startswith("exactly") and (_size(new) == _size(answer) or new in ("min", "max", "sum"))
        )
        if ask.sequence and not ask.if_many and _size(answer) == 2:
            orders.add(new == "max, min")
        elif new in (answer, "all") or (new in ("only", "any") and _size(answer) == 1 and answer != "only"):
            answer = "all" if new == "all" and answer == "only" and ask.if_many else answer
        elif new.startswith("exactly") and _size(new) == _size(answer):
            continue
        elif loose:
            answer = new
        else:
            raise UnclearError("two different answers are asked for", asks[0][1], span)
    if len(orders) > 1:
        raise UnclearError("the order of the answer is given in two ways")
    if "," in answer and orders:
        return Ask("max, min" if True in orders else "min, max", of), False
    return Ask(answer, of), True in orders and _size(answer) != 1


def _of(ask: Ask, starts: Starts, rules: Rules) -> str | tuple[str, ...]:
    """What is written for each start that fits. Nothing means the unknowns."""
    names, of = rules.fields.names, ask.of
    unknowns = tuple(name for name in starts.spec if name not in ("position", "filter"))
    if of == "sum" or (of == "stones" and len(names) == 1):
        value = " + ".join(names) if len(names) > 1 else starts.position[0]
    elif isinstance(of, int) and of <= len(names):
        value = starts.position[of - 1]
    elif isinstance(of, tuple) and sorted(of) == sorted(starts.free):
        if ask.answer not in ("count", "all", "only"):
            raise UnclearError("it is not clear how pairs are compared")
        return () if ask.answer == "count" or of == unknowns else of
    elif of is None and ask.answer == "count" and len(starts.free) > 1 and not starts.unsaid:
        return ()
    elif of in (None, "stones") and len(starts.free) == 1 and (of is None or starts.free[0] in starts.position):
        value = starts.free[0]
    elif isinstance(of, str) and of in starts.free:
        value = of
    else:
        raise UnclearError("it is not clear which number of the start is asked for")
    if of != "sum" and (starts.free != (value,) or (starts.unsaid and not isinstance(of, int))):
        raise UnclearError("the start is not given in full")
    return () if unknowns == (value,) else value
