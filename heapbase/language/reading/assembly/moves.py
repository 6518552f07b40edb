"""The moves of a game, from the moves and limits that a statement names."""

from itertools import groupby, pairwise

from msgspec import Struct
from msgspec.structs import replace

from heapbase.language.reading.assembly.named_moves import ListedMoves, MoveLimit, named_since_list, resolved, with_uses
from heapbase.language.reading.errors import Span, UnclearError
from heapbase.language.reading.facts.changes import (
    action_of,
    in_turn,
    is_named,
    rounding_of,
    rounds,
    when_stuck,
)
from heapbase.language.reading.facts.conditions import EMPTY, GameFields, compared, is_vague, negated, parts
from heapbase.language.reading.facts.findings import Findings, PlacedFacts, blaming, of_kind
from heapbase.language.reading.facts.rules import (
    EQUAL_HEAPS,
    End,
    Forbidden,
    HeapCondition,
    Link,
    MoveCount,
    MustChange,
    OpeningLimit,
    OwnMove,
    Place,
    Repeats,
    Restriction,
    StatedMove,
    StatedRounding,
    StatedWinner,
    StepWhenStuck,
    Stuck,
    Untouched,
    field_at,
)
from heapbase.results import TaskPart
from heapbase_builder.messages import Message
from heapbase_builder.rules.expressions import TRUE, Const, Expr, Name, all_of, op, substitute
from heapbase_builder.rules.expressions import names as names_in
from heapbase_builder.rules.model import (
    ANY_AMOUNT,
    HEAP,
    HEAP_AFTER,
    OTHER_HEAP,
    Add,
    AmountRange,
    Assign,
    Divide,
    HeapChoice,
    MoveRule,
    MoveTime,
    Multiply,
    NoRepeat,
    Rounding,
    Seat,
    Take,
    expressions_in,
    mapped,
)

_UP_TO_HALF = AmountRange(Const(1), op("//", HEAP, 2))


class GameMoves(Struct, frozen=True):
    """A game's moves as the model's `rules`, with what each was `stated` as. `when` guards them all."""

    stated: tuple[StatedMove, ...]
    rules: tuple[MoveRule, ...]
    when: Expr = TRUE
    no_repeat: NoRepeat | None = None


def direction(facts: PlacedFacts) -> bool | None:
    """True if every move adds, False if every move takes."""
    kinds = {move.kind for move, _ in of_kind(facts, StatedMove)} - {"pass"}
    return True if kinds <= {"add", "multiply", "power"} else False if kinds <= {"take", "divide"} else None


def build_moves(facts: PlacedFacts, fields: GameFields, findings: Findings) -> GameMoves:
    listed = _with_places(with_uses(_listed(facts, findings), facts, findings), facts, fields, findings)
    if {move.player for move, _ in listed} in ({1}, {2}):
        findings.doubt("unread_rule", Message("reading.one_mover"), listed[0][1], part=TaskPart.MOVES)
        listed = [(replace(move, player=None), span) for move, span in listed]
    for (before, _), (move, span) in pairwise(listed):
        if before.player and not move.player:  # «Петя может добавить 1. Он также может удвоить.»
            findings.doubt("unread_rule", Message("reading.which_player"), span, part=TaskPart.MOVES)
    _check_list(facts, listed, fields)
    _check_remarks(facts, [move for move, _ in listed])
    limits = _limits(facts, listed)
    built: dict[MoveRule, StatedMove] = {}
    for move, span in listed:
        if _is_implied(move, listed):
            continue
        own = [(limit, where) for limit, where in limits if limit.moves.kind and is_named(move, limit.moves)]
        with blaming(span):
            rule = _rule(move, span, fields, of_kind(list(own), Restriction), facts, findings)
        for limit, where in own:
            rule = _limited(rule, limit, len(built) + 1, where, findings)
        if rule.action == Take(ANY_AMOUNT) and (rule.amounts, rule.when) == (_UP_TO_HALF, TRUE) and _must_empty(facts):
            rule = replace(rule, amounts=AmountRange(Const(1), op("max", 1, _UP_TO_HALF.high)))
        for _, where in of_kind(facts, MustChange)[:1]:
            rule = _changing(rule, where)
        built.setdefault(rule, move)
    general = [(each, span) for each, span in of_kind(facts, Restriction) if not each.moves.kind]
    when = all_of(*(_restriction(each, span, fields, short=False) for each, span in general))
    return GameMoves(tuple(built.values()), tuple(built), when, _no_repeat(facts, findings))


def _listed(facts: PlacedFacts, findings: Findings) -> ListedMoves:
    """The moves in order. A later sentence gives more moves, or a second step of those before it."""
    listed: ListedMoves = []
    for span, group in groupby(of_kind(facts, StatedMove), key=lambda placed: placed[1]):
        moves = [_with_guard_settled(move, span, findings) for move, _ in group]
        link = moves[0].link if listed else Link.OR
        case_by_case = all(move.guard for move in [*moves, *(move for move, _ in listed)])
        if link is Link.BARE or (
            link is Link.UNSAID and (of_kind(facts, MoveCount) or listed[0][0].player or case_by_case)
        ):
            link = Link.OR
        if link in (Link.UNSAID, Link.MAYBE_THEN):
            ways = {Link.OR: "reading.way_other_move", Link.THEN: "reading.way_second_step"}
            ways = {Link.MAYBE_THEN: "reading.way_optional_step", **ways} if link is Link.MAYBE_THEN else ways
            described = {way: Message(code) for way, code in ways.items()}
            link = findings.choose("assumed_link", Message("reading.link"), described, span, part=TaskPart.MOVES)
        unlimited = [replace(move, link=link) for move, _ in listed]
        if len(moves) == 1 and moves[0].uses and (same := replace(moves[0], uses=None, link=link)) in unlimited:
            # «Удвоить кучу можно не более двух раз» limits the move that is listed already.
            listed[unlimited.index(same)] = moves[0], span
            continue
        if link is Link.OR:
            listed += [(move, span) for move in moves]
            continue
        joined = [(in_turn(first, second), where) for first, where in listed for second in moves]
        # After a sentence on one move, the step may follow that move alone.
        is_unclear = named_since_list([(fact, where) for fact, where in facts if where != span], span)
        if is_unclear or any(move is None for move, _ in joined):
            raise UnclearError(Message("reading.second_step"), span)
        listed = [*(listed if link is Link.MAYBE_THEN else []), *((move, where) for move, where in joined if move)]
    for fallback, span in of_kind(facts, StepWhenStuck):
        with blaming(span):
            listed += [(move, span) for move in when_stuck(fallback.step, [move for move, _ in listed])]
    return [(replace(move, number=at, link=Link.OR), span) for at, (move, span) in enumerate(listed, 1)]


def _with_guard_settled(move: StatedMove, span: Span, findings: Findings) -> StatedMove:
    if not move.loose_guard:
        return move
    ways = {True: Message("reading.way_guard_all"), False: Message("reading.way_guard_last")}
    guarded = findings.choose("assumed_scope", Message("reading.guard_scope"), ways, span, part=TaskPart.MOVES)
    return replace(move, loose_guard=False, guard=move.guard if guarded else None)


def _with_places(listed: ListedMoves, facts: PlacedFacts, fields: GameFields, findings: Findings) -> ListedMoves:
    """Where some moves name their heap, one that does not is made on the heap named before it, or on any."""
    named = [move.place for move, _ in listed if move.place not in (None, "any", "same", "all", "both")]
    if len(fields.names) == 1 or not named:
        return listed
    placed: ListedMoves = []
    latest: Place = named[0]
    for move, span in listed:
        if move.place is None and move.kind not in ("pass", "assign"):
            ways: dict[Place, Message] = {
                latest: Message("reading.way_same_heap"),
                "any": Message("reading.way_on_any_heap"),
            }
            if not of_kind(facts, Untouched):
                problem = Message("reading.which_heap")
                move = replace(move, place=findings.choose("assumed_heap", problem, ways, span, part=TaskPart.MOVES))
            else:
                move = replace(move, place=latest)
        latest = move.place if move.place in named else latest
        placed.append((move, span))
    return placed


def _limits(facts: PlacedFacts, listed: ListedMoves) -> list[tuple[MoveLimit, Span]]:
    limits: list[tuple[MoveLimit, Span]] = []
    for fact, span in facts:
        if isinstance(fact, MoveLimit):
            name = resolved(fact.moves, span, listed, facts)
            if not any(is_named(move, name) for move, _ in listed):
                raise UnclearError(Message("reading.no_such_move"), span)
            limits.append((replace(fact, moves=name), span))
    return limits


def _limited(rule: MoveRule, limit: MoveLimit, number: int, span: Span, findings: Findings) -> MoveRule:
    """`number` is the move's own, by which the game remembers it."""
    match limit:
        case OpeningLimit(only=only):
            return replace(rule, turn=MoveTime.FIRST if only else MoveTime.LATER)
        case OwnMove(player=player):
            return replace(rule, player=Seat(player))
        case Repeats(whose=whose, allowed=False):
            if rule.otherwise:
                raise UnclearError(Message("reading.either_or"), span)
            remembered = "previous_move" if (whose or _whose(span, findings)) == "own" else "last_move"
            return replace(rule, when=all_of(rule.when, op("!=", Name(remembered), number)))
    return rule


def _whose(span: Span, findings: Findings) -> str:
    ways = {"opponent": Message("reading.way_after_opponent"), "own": Message("reading.way_after_own")}
    return findings.choose("assumed_repeats", Message("reading.in_a_row"), ways, span, part=TaskPart.MOVES)


def _no_repeat(facts: PlacedFacts, findings: Findings) -> NoRepeat | None:
    repeats = [(fact, span) for fact, span in of_kind(facts, Repeats) if not fact.moves.kind]
    banned = {fact.whose or _whose(span, findings) for fact, span in repeats if not fact.allowed}
    for fact, span in repeats:
        if fact.allowed and fact.whose in banned:
            raise UnclearError(Message("reading.allowed_and_forbidden"), span)
    return NoRepeat.BOTH if len(banned) == 2 else NoRepeat(banned.pop()) if banned else None


def _must_empty(facts: PlacedFacts) -> bool:
    """«не более половины, но не менее одного»: the last stone can be taken, if the game is said to end only so."""
    ends = [end.condition for end, _ in of_kind(facts, End)] + [
        each.reaching for each, _ in of_kind(facts, StatedWinner)
    ]
    empty = (EMPTY, (compared("==", Const(0)),), (compared("<", Const(1)),))
    return any(part.test in empty for end in ends if end for part in parts(end)) and not of_kind(facts, Stuck)


def _changing(rule: MoveRule, span: Span) -> MoveRule:
    """The move, barred where it would change nothing."""
    if not rule.otherwise and rule.on != HeapChoice.ALL:
        match rule.action:
            case Add(Const(amount)) | Take(Const(amount)) if amount > 0:
                return rule
            case Divide(Const(), Rounding.UP):
                return replace(rule, when=all_of(rule.when, op(">", HEAP, 1)))
            case Multiply(Const()) | Divide(Const()):
                return replace(rule, when=all_of(rule.when, op(">", HEAP, 0)))
    raise UnclearError(Message("reading.must_change"), span)


def _check_list(facts: PlacedFacts, listed: ListedMoves, fields: GameFields) -> None:
    if not listed:
        raise UnclearError(Message("reading.no_moves"))
    moves = [move for move, _ in listed]
    for count, where in of_kind(facts, MoveCount):
        kinds = {(move.kind, move.guard) for move in moves}
        if count.count not in (len(moves), len(kinds), len(moves) * len(fields.names)):
            raise UnclearError(Message("reading.move_count", announced=count.count, listed=len(moves)), where)
    for move, where in listed:
        if move.obligatory and any(not other.guard for other in moves):
            raise UnclearError(Message("reading.obligatory"), where)
        if move.guard and any(replace(move, guard=None, number=other.number) == other for other in moves):
            raise UnclearError(Message("reading.guarded_and_not"), where)


def _check_remarks(facts: PlacedFacts, moves: list[StatedMove]) -> None:
    """A ban must fit no move of the list, and a remark on rounding must fit one."""
    for ban, where in of_kind(facts, Forbidden):
        if any(is_named(move, ban.moves) for move in moves):
            raise UnclearError(Message("reading.allowed_and_forbidden"), where)
    for untouched, where in of_kind(facts, Untouched):
        other = {"larger": "smaller", "smaller": "larger"}.get(str(untouched.place))
        if any(move.place not in (other, "same") and not _on_equal_heaps(move) for move in moves):
            raise UnclearError(Message("reading.allowed_and_forbidden"), where)
    for rounding, where in of_kind(facts, StatedRounding):
        if not any(rounds(rounding, move) and move.rounding in (None, rounding) for move in moves):
            raise UnclearError(Message("reading.stray_rounding"), where)


def _on_equal_heaps(move: StatedMove) -> bool:
    return move.guard is not None and parts(move.guard)[0].test == EQUAL_HEAPS


def _is_implied(move: StatedMove, listed: ListedMoves) -> bool:
    """Of equal heaps either is the larger, so «если кучи равны, можно добавить в любую» may add nothing."""
    if not _on_equal_heaps(move) or move.place != "any":
        return False
    return any(
        replace(move, guard=None, number=other.number, heaps=other.heaps, place=other.place) == other
        for other, _ in listed
        if other.place in ("larger", "smaller")
    )


def _restriction(restriction: Restriction, span: Span, fields: GameFields, *, short: bool) -> Expr:
    several = len(fields.names) > 1
    if several and not short and is_vague(restriction.condition):
        raise UnclearError(Message("reading.which_heap"), span)
    condition, banned = restriction.condition, restriction.banned
    if banned and isinstance(condition, HeapCondition) and condition.place not in ("any", "all"):
        condition, banned = replace(condition, test=negated(condition.test)), False
    own = HEAP_AFTER if restriction.after else HEAP
    with blaming(span):
        formula = fields.formula(condition, own=own if several else None, after=restriction.after)
    return op("not", formula) if banned else formula


def _rule(
    move: StatedMove,
    span: Span,
    fields: GameFields,
    restrictions: list[tuple[Restriction, Span]],
    facts: PlacedFacts,
    findings: Findings,
) -> MoveRule:
    way = rounding_of(move, span, [each for each, _ in restrictions], facts, findings)
    action, exact = action_of(move, way)
    if isinstance(action, Assign):
        named: dict[Expr, Expr] = {field_at(at): Name(name) for at, name in enumerate(fields.names)}
        values = mapped(action, lambda formula: substitute(formula, named)).values
        action = Assign(tuple((fields.names[int(name[1:])], value) for name, value in values))
    if OTHER_HEAP.name in names_in(*expressions_in((action, move.amounts))) and len(fields.names) != 2:
        raise UnclearError(Message("reading.no_such_heap"))
    guards = [_restriction(each, where, fields, short=move.kind != "assign") for each, where in restrictions]
    guard = move.guard
    if move.place in ("all", "both") and isinstance(guard, HeapCondition) and guard.place == "both":
        guard = replace(guard, place="all")
    own = fields.formula(guard, own=HEAP if len(fields.names) > 1 else None) if guard else TRUE
    if move.after:
        own = all_of(own, fields.formula(move.after, own=HEAP_AFTER if len(fields.names) > 1 else None, after=True))
    otherwise = None
    if other := move.otherwise:
        if (
            guards
            or exact != TRUE
            or other.when != TRUE
            or other.amounts
            or other.place not in (None, "same", move.place)
        ):
            raise UnclearError(Message("reading.either_or"))
        otherwise, _ = action_of(other, rounding_of(other, span, [], facts, findings))
    return MoveRule(
        action,
        on=_target(move, fields.names),
        when=all_of(own, *guards, move.when, exact),
        otherwise=otherwise,
        amounts=move.amounts,
        player=Seat(move.player) if move.player else None,
        turn=move.turn,
        uses=move.uses,
    )


def _target(move: StatedMove, names: tuple[str, ...]) -> HeapChoice | tuple[str, ...]:
    place = move.place
    if place in (None, "any") or (place == "same" and len(names) == 1):
        return HeapChoice.ANY
    if len(names) == 1 or place in ("other", "plural", "same") or (isinstance(place, int) and place > len(names)):
        raise UnclearError(Message("reading.which_heap"))
    return (names[place - 1],) if isinstance(place, int) else HeapChoice("all" if place == "both" else place)
