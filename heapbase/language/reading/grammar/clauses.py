"""Several statements in one sentence, each of which must stand by itself."""

from collections.abc import Hashable

from heapbase.language.reading.facts.rules import EndFact, Forbidden, Link, StatedMove
from heapbase.language.reading.facts.scopes import LIMITS, LostScope, loses_scope
from heapbase.language.reading.grammar.common import phrase, rule
from heapbase.language.reading.grammar.parser import flat

Clause = tuple[Hashable, ...]

phrase("rules", "(ITEM | ';' | то_есть | а | и | известно | в ~(каждый | все) ~(вопрос | задание))* statements ';'?")


@rule(
    "statements",
    "statement (! (и | то_есть | ',' | ';' | ':' | '(' | '-' | причем | а | затем | ITEM)+ rest:statements)?",
)
def _statements(statement: Hashable, rest: Hashable = None) -> Clause | None:
    first, others = tuple(flat(statement)), () if rest is None else tuple(flat(rest))
    if _lists_moves_twice(first, others) or _shares_verb(first, others):
        return None
    return (*first, LostScope(), *others) if loses_scope(first, others) else (*first, *others)


def _lists_moves_twice(first: Clause, others: Clause) -> bool:
    """A sentence lists moves once, or once for each player: «удвоить и добавить 1» is not two moves."""
    movers = [{fact.player for fact in facts if isinstance(fact, StatedMove)} for facts in (first, others)]
    return all(movers) and movers not in ([{1}, {2}], [{2}, {1}])


def _shares_verb(first: Clause, others: Clause) -> bool:
    """«Нельзя пропускать ход и утраивать кучу» does not allow the tripling."""
    is_bare = any(isinstance(fact, StatedMove) and fact.link is Link.BARE for fact in others[:1])
    return is_bare and any(isinstance(fact, (*LIMITS, Forbidden, EndFact)) for fact in first)
