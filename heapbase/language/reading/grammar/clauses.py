"""Several statements in one sentence, each of which must stand by itself."""

from collections.abc import Hashable

from heapbase.language.reading.facts.rules import (
    EndFact,
    Forbidden,
    Link,
    OpeningLimit,
    OwnMove,
    Repeats,
    Restriction,
    StatedMove,
    Untouched,
    Uses,
)
from heapbase.language.reading.grammar.common import phrase, rule
from heapbase.language.reading.grammar.parser import flat

Clause = tuple[Hashable, ...]
_LIMITS = (Forbidden, OpeningLimit, OwnMove, Repeats, Restriction, Untouched, Uses)

phrase("rules", "(ITEM | ';' | то_есть | а | и | известно | в ~(каждый | все) ~(вопрос | задание))* statements ';'?")


@rule(
    "statements",
    """statement
        (! (и | то_есть | ',' | ':' | '(' | '-' | причем | а | затем | (';' | ITEM) @apart)+ rest:statements)?""",
)
def _statements(statement: Hashable, rest: Hashable = None, apart: bool = False) -> Clause | None:
    first, others = tuple(flat(statement)), () if rest is None else tuple(flat(rest))
    if _lists_moves_twice(first, others) or _shares_verb(first, others) or (not apart and _shares_scope(first, others)):
        return None
    return *first, *others


def _lists_moves_twice(first: Clause, others: Clause) -> bool:
    """A sentence lists moves once, or once for each player: «удвоить и добавить 1» is not two moves."""
    movers = [{fact.player for fact in facts if isinstance(fact, StatedMove)} for facts in (first, others)]
    return all(movers) and movers not in ([{1}, {2}], [{2}, {1}])


def _shares_verb(first: Clause, others: Clause) -> bool:
    """«Нельзя пропускать ход и утраивать кучу» does not allow the tripling."""
    is_bare = any(isinstance(fact, StatedMove) and fact.link is Link.BARE for fact in others[:1])
    return is_bare and any(isinstance(fact, (*_LIMITS, EndFact)) for fact in first)


def _shares_scope(first: Clause, others: Clause) -> bool:
    """In «Петя не может удваивать, но может добавить 5», the adding is not for both players."""
    scopes = [_scopes(fact) for fact in first if isinstance(fact, (StatedMove, *_LIMITS, EndFact))]
    common = set.intersection(*scopes) if scopes else set()
    return any(common - _scopes(fact) for fact in others if isinstance(fact, (StatedMove, *_LIMITS)))


def _scopes(fact: Hashable) -> set[str]:
    """What narrows a rule, and may reach on into the next clause."""
    move = fact if isinstance(fact, StatedMove) else None
    scopes = {
        "player": isinstance(fact, OwnMove) or (move and move.player),
        "condition": isinstance(fact, Restriction) or (move and move.guard),
        "opening": isinstance(fact, OpeningLimit),
        "uses": isinstance(fact, Uses),
        "end": isinstance(fact, EndFact),
    }
    return {scope for scope, holds in scopes.items() if holds}
