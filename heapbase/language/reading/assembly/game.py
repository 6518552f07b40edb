"""The rules of a game, from the facts of a statement."""

from msgspec import Struct

from heapbase.language.reading.assembly.endings import build_ending
from heapbase.language.reading.assembly.moves import build_moves, direction
from heapbase.language.reading.errors import UnclearError
from heapbase.language.reading.facts.conditions import GameFields, letters_in, parts
from heapbase.language.reading.facts.findings import Findings, PlacedFacts, of_kind
from heapbase.language.reading.facts.rules import (
    End,
    Fact,
    FirstMover,
    Holds,
    ListedStarts,
    Playthings,
    Predicate,
    Restriction,
    StartsAt,
    StatedMove,
    StatedWinner,
)
from heapbase_builder.messages import Message
from heapbase_builder.rules.expressions import Expr, Name, substitute
from heapbase_builder.rules.model import GameRules, expressions_in, mapped

_MOST_HEAPS = 6
_PLANE = ("x", "y")


class ReadGame(Struct, frozen=True):
    """A game's `rules`, with what its questions need too: what each move was made from, and the rules' `letters`.

    `least` is the lowest value that an unknown has if no range is given.
    """

    rules: GameRules
    fields: GameFields
    stated_moves: tuple[StatedMove, ...] = ()
    letters: tuple[str, ...] = ()
    least: int | None = 1


def find_fields(facts: PlacedFacts, everywhere: PlacedFacts) -> GameFields:
    """Every count of heaps in the rules must be the same. `everywhere` has the questions' facts too."""
    counts = [(count, span) for fact, span in everywhere for count in _counts(fact) if count is not None]
    places = [fact.place for fact, _ in of_kind(everywhere, Holds) if isinstance(fact.place, int)]
    unnumbered = sum(fact.place == "next" for fact, _ in of_kind(facts, Holds))
    count = counts[0][0] if counts else max([*places, unnumbered, 1])
    own = {span for _, span in facts}
    for other, span in counts:
        if other != count and span in own:
            raise UnclearError(Message("reading.two_heap_counts", first=count, second=other), counts[0][1], span)
    if not 0 < count <= _MOST_HEAPS:
        raise UnclearError(Message("reading.too_many_heaps", count=count), *(span for _, span in counts[:1]))
    if any(things.kind == "plane" for things, _ in of_kind(facts, Playthings)):
        return GameFields(_PLANE)
    return GameFields(("s",) if count == 1 else tuple("abcdef"[:count]), direction(facts))


def _counts(fact: Fact) -> list[int | None]:
    predicates: list[Predicate | None] = []
    match fact:
        case StartsAt():
            return [len(fact.position)]
        case ListedStarts():
            return _counts(fact.starts[0])
        case Playthings():
            return [fact.heaps]
        case StatedMove():
            return [fact.heaps, *(part.heaps for part in (parts(fact.guard) if fact.guard else ()))]
        case End() | Restriction():
            predicates = [fact.condition]
        case StatedWinner():
            predicates = [fact.when, fact.reaching]
    return [part.heaps for predicate in predicates if predicate for part in parts(predicate)]


def build_game(facts: PlacedFacts, everywhere: PlacedFacts, findings: Findings) -> ReadGame:
    if len({fact for fact, _ in of_kind(facts, FirstMover)}) > 1:
        raise UnclearError(Message("reading.both_first"), *(span for _, span in of_kind(facts, FirstMover)))
    fields = find_fields(facts, everywhere)
    moves, ending = build_moves(facts, fields, findings), build_ending(facts, fields, findings)
    plane = fields.names == _PLANE
    rules = GameRules(
        heaps=() if plane else fields.names,
        numbers=fields.names if plane else (),
        moves=moves.rules,
        when=moves.when,
        no_repeat=moves.no_repeat,
        end=ending.end,
        winner=ending.winner,
        losing_move_counts=ending.losing_move_counts,
        no_move=ending.no_move,
    )
    letters = letters_in(*expressions_in(rules))
    if any(letter.lower() in fields.names for letter in letters):
        raise UnclearError(Message("reading.which_letter"))
    as_fields: dict[Expr, Expr] = {Name(letter): Name(letter.lower()) for letter in letters}
    lowest = [things.least for things, _ in of_kind(facts, Playthings) if things.least is not None]
    return ReadGame(
        mapped(rules, lambda formula: substitute(formula, as_fields)),
        fields,
        moves.stated,
        tuple(letters),
        least=max(lowest, default=None if plane else 1),
    )
