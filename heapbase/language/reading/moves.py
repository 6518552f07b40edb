"""The moves of a task file, from the moves and limits that a statement names."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction

import msgspec

from heapbase.language.reading.conditions import Fields, conjunction, is_vague, parts
from heapbase.language.reading.errors import Span, UnclearError
from heapbase.language.reading.facts import (
    EQUAL_HEAPS,
    UNEQUAL_HEAPS,
    Condition,
    End,
    Move,
    MoveCount,
    MoveName,
    MustChange,
    NoMove,
    NoPass,
    Predicate,
    Restriction,
    Rounding,
    Untouched,
    Uses,
    Winner,
)
from heapbase.language.reading.findings import Said, blaming, of_kind
from heapbase.language.reading.grammar.common import negated
from heapbase_builder.rules.spec import MoveSpec

_DIVISIONS = {"down": "//", "up": "/up:", "exact": "/exact:"}


@dataclass(frozen=True)
class Moves:
    """`guessed` are the divisions whose rounding the statement leaves out."""

    facts: tuple[Move, ...]
    specs: tuple[MoveSpec, ...]
    when: str | None
    guessed: tuple[Span, ...]


def direction(said: Said) -> bool | None:
    """True if every move adds, False if every move takes."""
    kinds = {move.kind for move, _ in of_kind(said, Move)} - {"pass"}
    return True if kinds <= {"add", "multiply", "power"} else False if kinds <= {"take", "divide"} else None


def is_named(move: Move, name: MoveName) -> bool:
    if name.kind == "listed":
        return move.number == name.amount
    if name.kind is None or name.amount is None:
        return name.kind in (None, move.kind) or (name.kind == "divide" and move.kind == "take" and move.share)
    if name.kind in ("multiply", "divide"):
        size = Fraction(name.amount)
        return size > 0 and move.ratio == (size if name.kind == "multiply" else 1 / size)
    return move.kind == name.kind and move.do[1:] == str(name.amount)


def build_moves(said: Said, fields: Fields, rounding: str) -> Moves:
    """`rounding` is used where the statement gives none."""
    listed = _with_uses(said)
    _check_list(said, listed, fields)
    restrictions = of_kind(said, Restriction)
    for restriction, span in restrictions:
        if not any(is_named(move, restriction.moves) for move, _ in listed):
            raise UnclearError("no such move was listed", span)
    specs, guessed = [], []
    for move, span in listed:
        own = [(each, where) for each, where in restrictions if each.moves.kind and is_named(move, each.moves)]
        guards = [move.guard, *(each.condition for each, _ in own if not each.banned and not each.after)]
        banned = [each.condition for each, _ in own if each.banned and not each.after]
        guards += [replace(each, test=negated(each.test)) for each in banned if isinstance(each, Condition)]
        way = _rounding(move, said, [guard for guard in guards if guard], span)
        if way is None:
            guessed.append(span)
        with blaming(span):
            spec = _spec(
                move,
                fields,
                way or rounding,
                [_restriction(each, where, fields, short=move.kind != "assign") for each, where in own],
            )
        if spec.do == "-1..heap//2" and not spec.when and _must_empty(said):
            spec = msgspec.structs.replace(spec, do="-1..max(1, heap//2)")
        if not _is_implied(move, listed):
            specs.append(spec)
    when = [_restriction(each, span, fields, short=False) for each, span in restrictions if not each.moves.kind]
    if of_kind(said, MustChange):
        specs = [_changing(spec, of_kind(said, MustChange)[0][1]) for spec in specs]
    return Moves(
        tuple(move for move, _ in listed), tuple(dict.fromkeys(specs)), conjunction(when) or None, tuple(guessed)
    )


def _must_empty(said: Said) -> bool:
    """«не более половины, но не менее одного»: the last stone can be taken, if the game is said to end only so."""
    ends = [end.condition for end, _ in of_kind(said, End)] + [winner.reaching for winner, _ in of_kind(said, Winner)]
    empties = any(part.test in (("@ <= 0",), ("@ == 0",), ("@ < 1",)) for end in ends if end for part in parts(end))
    return empties and not of_kind(said, NoMove)


def _changing(spec: MoveSpec, span: Span) -> MoveSpec:
    """The move, barred where it would change nothing."""
    found = re.fullmatch(r"([+-]|\*|//|/up:|/exact:)[1-9]\d*", spec.do)
    if not found or spec.otherwise or spec.on == "all":
        raise UnclearError("this is read only of moves that add, take, multiply or divide by a number", span)
    guard = [] if found[1] in "+-" else [f"heap > {int(found[1] == '/up:')}"]
    return msgspec.structs.replace(spec, when=conjunction([*filter(None, [spec.when]), *guard]) or None)


def tidy(spec: MoveSpec) -> str | MoveSpec:
    return spec.do if spec == MoveSpec(spec.do) else spec


def _with_uses(said: Said) -> list[tuple[Move, Span]]:
    listed = [(replace(move, number=at), span) for at, (move, span) in enumerate(of_kind(said, Move), 1)]
    limits = of_kind(said, Uses)
    for uses, span in limits:
        if uses.moves.kind == "pass" and not any(move.kind == "pass" for move, _ in listed):
            listed.append((Move("pass", "pass"), span))
        same = [other for other, _ in limits if other.moves == uses.moves]
        named = [at for at, (move, _) in enumerate(listed) if is_named(move, uses.moves)]
        if (
            len(named) != 1
            or len({other.count for other in same}) > 1
            or {True, False} <= {other.each for other in same}
        ):
            raise UnclearError("it is not clear which move is limited, or how", span)
        move, where = listed[named[0]]
        each = any(other.each for other in same)
        listed[named[0]] = (replace(move, uses_each=uses.count) if each else replace(move, uses=uses.count)), where
    return listed


def _check_list(said: Said, listed: list[tuple[Move, Span]], fields: Fields) -> None:
    if not listed:
        raise UnclearError("no moves are given")
    moves, span = [move for move, _ in listed], listed[0][1]
    for count, where in of_kind(said, MoveCount):
        kinds = {(move.kind, move.guard) for move in moves}
        if count.count not in (len(moves), len(kinds), len(moves) * len(fields.names)):
            raise UnclearError(f"{count.count} moves are announced, but {len(moves)} are listed", where)
    for _, where in of_kind(said, NoPass):
        if any(move.kind == "pass" for move in moves):
            raise UnclearError("a pass is both allowed and forbidden", where)
    for move, where in listed:
        if move.obligatory and any(not other.guard for other in moves):
            raise UnclearError("it is not clear whether the other moves are allowed when this one is due", where)
        if move.guard and any(replace(move, guard=None, number=other.number) == other for other in moves):
            raise UnclearError("this move is listed both with a condition and without one", where)
    players = {move.player for move in moves}
    if players in ({1}, {2}):
        raise UnclearError("only one of the players has moves", span)
    places = {move.place for move in moves if move.kind not in ("pass", "assign")}
    if len(fields.names) > 1 and None in places and places - {None, "any", "same", "all", "both"}:
        raise UnclearError("some moves name their heap and some do not", span)
    for untouched, where in of_kind(said, Untouched):
        other = {"larger": "smaller", "smaller": "larger"}.get(str(untouched.place))
        if any(move.place not in (other, "same") and not _on_equal_heaps(move) for move in moves):
            raise UnclearError("a listed move changes that heap", where)
    for rounding, where in of_kind(said, Rounding):
        if not any(_fits(rounding, move) and move.rounding in (None, rounding) for move in moves):
            raise UnclearError("no listed move needs this rounding", where)


def _on_equal_heaps(move: Move) -> bool:
    return move.guard is not None and parts(move.guard)[0].test == EQUAL_HEAPS


def _is_implied(move: Move, listed: list[tuple[Move, Span]]) -> bool:
    """Of equal heaps either is the larger, so «если кучи равны, можно добавить в любую» may add nothing."""
    if not _on_equal_heaps(move) or move.place != "any":
        return False
    twins = [
        replace(move, guard=None, number=other.number, heaps=other.heaps, place=other.place) == other
        for other, _ in listed
        if other.place in ("larger", "smaller")
    ]
    return any(twins)


def _fits(rounding: Rounding, move: Move) -> bool:
    return move.ratio is not None and move.ratio.denominator > 1 and rounding.divisor in (None, move.ratio.denominator)


def _rounding(move: Move, said: Said, guards: list[Predicate], span: Span) -> str | None:
    """How a move that divides the heap rounds what is left, if that is known."""
    if move.rounding and not _fits(move.rounding, move):
        raise UnclearError("this rounding does not fit the move", span)
    if move.ratio is None or move.ratio.denominator == 1:
        return "down"
    atoms = [atom for guard in guards if is_vague(guard) for atom in parts(guard)[0].test]
    divisors = [int(found[1]) for atom in atoms if (found := re.fullmatch(r"@ % (\d+) == 0", atom))]
    if any(divisor % move.ratio.denominator == 0 for divisor in divisors):
        return "down"
    # A remark after the last of several divisions holds for them all.
    later = [other.rounding for other, where in of_kind(said, Move) if other.rounding and where == span]
    general = [rounding for rounding, _ in of_kind(said, Rounding)] or later
    stated = {move.rounding} if move.rounding else {rounding for rounding in general if _fits(rounding, move)}
    ways = {_of_rest(rounding, move) for rounding in stated}
    if len(ways) > 1:
        raise UnclearError("the rounding is given in two ways", span)
    return ways.pop() if ways else None


def _of_rest(rounding: Rounding, move: Move) -> str:
    """The less is taken, the more is left."""
    if move.share and move.kind == "take" and not rounding.of_rest:
        return {"down": "up", "up": "down"}.get(rounding.way, rounding.way)
    return rounding.way


def short_move(move: Move, way: str) -> tuple[str, str | None]:
    """A move's text, and the guard that exact division needs."""
    if move.ratio is None:
        return move.do, None
    top, bottom = move.ratio.as_integer_ratio()
    if bottom == 1 or top == 1:
        return f"*{top}" if bottom == 1 else f"{_DIVISIONS[way]}{bottom}", None
    if way == "up":
        return f"=ceil_div(heap * {top}, {bottom})", None
    return f"*{top}//{bottom}", f"heap % {bottom} == 0" if way == "exact" else None


def _restriction(restriction: Restriction, span: Span, fields: Fields, *, short: bool) -> str:
    prefix = "to_" if restriction.after else ""
    several = len(fields.names) > 1
    if several and not short and is_vague(restriction.condition):
        raise UnclearError("it is not clear which heap is meant", span)
    condition, banned = restriction.condition, restriction.banned
    if banned and isinstance(condition, Condition) and condition.place not in ("any", "all"):
        opposite = {EQUAL_HEAPS: UNEQUAL_HEAPS, UNEQUAL_HEAPS: EQUAL_HEAPS}.get(condition.test) or negated(
            condition.test
        )
        condition, banned = replace(condition, test=opposite), False
    with blaming(span):
        text = fields.formula(condition, own=f"{prefix}heap" if several else None, prefix=prefix)
    return f"not ({text})" if banned else text


def _spec(move: Move, fields: Fields, way: str, guards: list[str]) -> MoveSpec:
    names = fields.names
    do, exact = short_move(move, way)
    if move.kind == "assign":
        do = re.sub(r"#(\d)", lambda found: names[int(found[1])], do)
        do = re.sub(r"\b(\w) = \1 ([+-]) (\d+)(?=;|$)", r"\1 \2= \3", do)
    if "other" in do and len(names) != 2:
        raise UnclearError("«the other heap» needs two heaps")
    own = [fields.formula(move.guard, own="heap" if len(names) > 1 else None)] if move.guard else []
    spec = MoveSpec(do, _target(move, names), for_=move.amounts, uses=move.uses, uses_each=move.uses_each)
    spec = msgspec.structs.replace(
        spec,
        when=conjunction([*own, *guards, *filter(None, (move.when, exact))]) or None,
        player=None if move.player is None else 1 if move.player == 1 else 2,
    )
    if move.otherwise:
        other = move.otherwise
        if guards or exact or other.when or other.place not in (None, "same", move.place):
            raise UnclearError("this either-or move has too many conditions")
        if other.ratio and other.ratio.denominator > 1 and not other.rounding:
            raise UnclearError("it is not said how this division rounds")
        text, _ = short_move(other, _of_rest(other.rounding, other) if other.rounding else way)
        spec = msgspec.structs.replace(spec, otherwise=text)
    return spec


def _target(move: Move, names: tuple[str, ...]) -> str:
    place = move.place
    if place in (None, "any") or (place == "same" and len(names) == 1):
        return "any"
    if len(names) == 1 or place in ("other", "plural", "same") or (isinstance(place, int) and place > len(names)):
        raise UnclearError("it is not clear which heap the move is made on")
    return names[place - 1] if isinstance(place, int) else "all" if place == "both" else str(place)
