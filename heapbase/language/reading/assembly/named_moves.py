"""Which move a later sentence speaks of, and how often it may be made."""

from msgspec.structs import replace

from heapbase.language.reading.errors import Span, UnclearError
from heapbase.language.reading.facts.changes import (
    is_named,
    named_move,
)
from heapbase.language.reading.facts.findings import Findings, PlacedFacts, of_kind
from heapbase.language.reading.facts.rules import (
    MoveName,
    OpeningLimit,
    OwnMove,
    Repeats,
    Restriction,
    StatedMove,
    Uses,
)
from heapbase.results import TaskPart
from heapbase_builder.messages import Message
from heapbase_builder.rules.model import (
    UseLimit,
)

ListedMoves = list[tuple[StatedMove, Span]]
MoveLimit = Restriction | OpeningLimit | OwnMove | Repeats


def resolved(name: MoveName, span: Span, listed: ListedMoves, facts: PlacedFacts) -> MoveName:
    """«такой ход» is the move that was named last."""
    earlier = [move.number for move, where in listed if where[0] <= span[0]]
    if name.kind != "latest" or not earlier:
        return name
    return named_since_list(facts, span) or MoveName("listed", earlier[-1])


def named_since_list(facts: PlacedFacts, span: Span) -> MoveName | None:
    """The move that a limit names between the latest list of moves and this sentence."""
    name = None
    for fact, where in facts:
        if where[0] < span[0] and isinstance(fact, MoveLimit | Uses) and fact.moves.kind not in (None, "latest"):
            name = fact.moves
        elif where[0] <= span[0] and isinstance(fact, StatedMove):
            name = None
    return name


def _uses(facts: PlacedFacts, listed: ListedMoves) -> list[tuple[Uses, Span]]:
    """The counts of uses, with «этот ход» and «суперход» replaced by what they stand for."""
    found = of_kind(facts, Uses)
    defined = {uses.moves for uses, _ in found if uses.special and uses.moves.kind != "special"}
    aliases = {MoveName("special"): defined.pop()} if len(defined) == 1 else {}
    return [
        (replace(uses, moves=aliases.get(uses.moves) or resolved(uses.moves, span, listed, facts)), span)
        for uses, span in found
    ]


def _with_offered(listed: ListedMoves, limits: list[tuple[Uses, Span]]) -> ListedMoves:
    """A pass, or a move that is offered for a few uses, joins the list."""
    added: ListedMoves = []
    for uses, span in limits:
        twins = [move for move, _ in listed if is_named(move, uses.moves)]
        if uses.offered and any(uses.special or twin.guard or twin.player for twin in twins):
            raise UnclearError(Message("reading.which_move"), span)
        is_new = not twins and not any(is_named(move, uses.moves) for move, _ in added)
        if is_new and (uses.offered or uses.moves.kind == "pass") and (new := named_move(uses.moves)):
            added.append((replace(new, number=len(listed) + len(added) + 1), span))
    return listed + added


def with_uses(listed: ListedMoves, facts: PlacedFacts, findings: Findings) -> ListedMoves:
    limits = _uses(facts, listed)
    listed = _with_offered(listed, limits)
    for uses, span in limits:
        same = [other for other, _ in limits if other.moves == uses.moves]
        named = [at for at, (move, _) in enumerate(listed) if is_named(move, uses.moves)]
        disagree = len({other.count for other in same}) > 1 or {True, False} <= {other.each for other in same}
        if len(named) != 1 or disagree:
            raise UnclearError(Message("reading.which_move"), span)
        move, where = listed[named[0]]
        each = next((other.each for other in same if other.each is not None), None)
        if each is None:
            ways = {False: Message("reading.way_uses_shared"), True: Message("reading.way_uses_each")}
            each = findings.choose("assumed_uses", Message("reading.whose_uses"), ways, span, part=TaskPart.MOVES)
        listed[named[0]] = replace(move, uses=UseLimit(uses.count, each)), where
    return listed
