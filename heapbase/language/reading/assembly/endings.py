"""When a game ends and who has won it, from the facts of a statement."""

from msgspec import Struct
from msgspec.structs import replace

from heapbase.language.reading.errors import Span, UnclearError
from heapbase.language.reading.facts.conditions import (
    EMPTY,
    GameFields,
    bound_in,
    compared,
    is_about_remainders,
    is_vague,
    like,
    loosened,
    negated,
    parts,
)
from heapbase.language.reading.facts.findings import Findings, PlacedFacts, blaming, of_kind
from heapbase.language.reading.facts.rules import (
    End,
    FoulCounts,
    HeapCondition,
    NewGoal,
    Place,
    Predicate,
    StatedWinner,
    Stuck,
)
from heapbase.results import TaskPart
from heapbase_builder.messages import Message
from heapbase_builder.rules.expressions import FALSE, Expr, Name, Op, any_of, op
from heapbase_builder.rules.model import NoMove, Winner, WinnerChoice

_OPPOSED = {Winner.LAST: Winner.OTHER, Winner.OTHER: Winner.LAST, Winner.FIRST: Winner.SECOND}
_OPPOSED[Winner.SECOND] = Winner.FIRST
_NO_MOVE = {True: NoMove.LOSES, False: NoMove.WINS, None: NoMove.ENDS}
PlacedWinners = list[tuple[StatedWinner, Span]]
PlacedEnds = list[tuple[Predicate, Span]]


class Ending(Struct, frozen=True):
    end: Expr
    winner: Winner | WinnerChoice
    no_move: NoMove
    losing_move_counts: bool = False


def build_ending(facts: PlacedFacts, fields: GameFields, findings: Findings) -> Ending:
    for _, span in of_kind(facts, NewGoal):
        raise UnclearError(Message("reading.two_ends"), span)
    ending = _ending(facts, fields, findings)
    fouls = of_kind(facts, FoulCounts)
    winner = ending.winner
    if fouls and Winner.OTHER not in ((winner,) if isinstance(winner, Winner) else (winner.then, winner.otherwise)):
        raise UnclearError(Message("reading.no_losing_move"), fouls[0][1])
    goal = bound_in(ending.end)
    for foul, span in fouls:
        if foul.counts != fouls[0][0].counts:
            raise UnclearError(Message("reading.two_winners"), span)
        if foul.goal is not None and (not goal or goal[2] != foul.goal):
            raise UnclearError(Message("reading.two_ends"), span)
    return replace(ending, losing_move_counts=any(foul.counts for foul, _ in fouls))


def _ending(facts: PlacedFacts, fields: GameFields, findings: Findings) -> Ending:
    plain, special = _verdicts(facts)
    ends = [(end.condition, span) for end, span in of_kind(facts, End) if end.condition and not end.also]
    more = [(end.condition, span) for end, span in of_kind(facts, End) if end.condition and end.also]
    restated = [(winner.reaching, span) for winner, span in plain if winner.reaching]
    if special and (losing := special[0][0].when):
        restated = [(_without_ceiling(reached, losing), span) for reached, span in restated]
    if not ends and not restated:
        ends, more = more[:1], more[1:]
    if not ends and not restated and len(special) == 1 and not plain and (only := special[0][0]).when:
        ends, plain, special = [(only.when, special[0][1])], [(StatedWinner(only.who), special[0][1])], []
    if not ends and not restated:
        return _ending_when_stuck(plain, special, fields, facts)
    if ends and not special and len(plain) == 1 and plain[0][0].who is Winner.OTHER and restated:
        ends[0] = _without_ceiling(ends[0][0], restated[0][0]), ends[0][1]
        # «Игра кончается при 65. Кто получил 109 или больше, проигрывает»: a limit beyond the end.
        with blaming(restated[0][1]):
            beyond = _beyond(fields.formula(ends[0][0]), fields.formula(like(restated[0][0], ends[0][0])))
        if beyond:
            plain, special, restated = [], [(StatedWinner(Winner.OTHER, restated[0][0]), restated[0][1])], []
    end, span = _agreed_end(ends or restated[:1], restated, fields, findings)
    if fields.grows and not special and not more:
        end = _with_goal_settled(end, span, findings)
    with blaming(span):
        formula = fields.formula(end)
        special = [(replace(each, when=each.when and _of_final_heap(each.when, end)), at) for each, at in special]
        if special and special[0][0].when:
            formula = _with_overshoot(formula, fields.formula(like(special[0][0].when, end)))
        formula = any_of(formula, *(fields.formula(like(other, end)) for other, _ in more))
        return Ending(formula, _winner(plain, special, end, fields, facts), _no_move(facts))


def _of_final_heap(when: Predicate, end: Predicate) -> Predicate:
    """Where any one heap ends the game, «в этой куче» is the heap that has ended it."""
    is_of_one_heap = is_vague(when) and parts(when)[0].place != "both"
    if not (isinstance(end, HeapCondition) and end.place == "any" and is_of_one_heap):
        return when
    bound = bound_in(loosened(end.test[0])) if len(end.test) == 1 else None
    if not bound or bound[1] not in (">=", "<="):
        raise UnclearError(Message("reading.which_heap"))
    return replace(parts(when)[0], place="larger" if bound[1] == ">=" else "smaller")


def _without_ceiling(end: Predicate, losing: Predicate) -> Predicate:
    """«Игра кончается при числе от 40 до 60. Кто получил больше 60, проигрывает»: it ends from 40 up."""
    match end, losing:
        case HeapCondition(test=(floor, ceiling)), HeapCondition(test=(limit,)):
            if loosened(limit) == loosened(op("not", ceiling)):
                return replace(parts(end)[0], test=(floor,))
    return end


def _no_move(facts: PlacedFacts) -> NoMove:
    stuck = of_kind(facts, Stuck)
    if len({fact.loses for fact, _ in stuck}) > 1:
        raise UnclearError(Message("reading.two_winners"), *(span for _, span in stuck))
    return _NO_MOVE[stuck[0][0].loses if stuck else True]


def _ending_when_stuck(plain: PlacedWinners, special: PlacedWinners, fields: GameFields, facts: PlacedFacts) -> Ending:
    """A game that ends only when there is no move."""
    stuck, no_move = of_kind(facts, Stuck), _no_move(facts)
    if special and any(end.condition is None for end, _ in of_kind(facts, End)) and not stuck:
        return Ending(FALSE, _winner(plain, special, HeapCondition(()), fields, facts), NoMove.ENDS)
    if special or no_move is NoMove.ENDS or not any(isinstance(fact, Stuck | End) for fact, _ in facts):
        raise UnclearError(Message("reading.no_end"))
    by_stuck = Winner.OTHER if no_move is NoMove.WINS else Winner.LAST
    if stuck and plain and plain[0][0].who != by_stuck:
        raise UnclearError(Message("reading.two_winners"), stuck[0][1], plain[0][1])
    return Ending(FALSE, plain[0][0].who if plain else by_stuck, NoMove.ENDS)


def _with_goal_settled(end: Predicate, span: Span, findings: Findings) -> Predicate:
    """«первым получит 40 камней», where heaps only grow and nothing is said of more than 40."""
    match end:
        case HeapCondition(test=(Op("==", (Name(), goal)),), is_bare=True):
            at_least = replace(end, test=(compared(">=", goal),))
            ways = {at_least: Message("reading.way_goal_or_more"), end: Message("reading.way_goal_exactly")}
            return findings.choose("assumed_goal", Message("reading.bare_goal"), ways, span, part=TaskPart.END)
    return end


def _beyond(end: Expr, limit: Expr) -> bool:
    first, second = bound_in(end), bound_in(limit)
    if first and second and first[0] == second[0]:
        match *first[1:], *second[1:]:
            case (">=" | "==", goal, ">=", far) | ("<=" | "==", far, "<=", goal):
                return bool(far > goal)
    return False


def _with_overshoot(end: Expr, judged: Expr) -> Expr:
    """Where the goal is an exact number, a position that is judged is final too."""
    goal, limit = bound_in(end), bound_in(judged)
    if not goal or not limit or goal[1] != "==" or not _beyond(end, judged):
        return end
    return op(limit[1], goal[0], goal[2]) if abs(limit[2] - goal[2]) == 1 else any_of(end, judged)


def _verdicts(facts: PlacedFacts) -> tuple[PlacedWinners, PlacedWinners]:
    """Who wins as a rule, and who wins in certain final positions."""
    plain: PlacedWinners = []
    special: PlacedWinners = []
    for winner, span in of_kind(facts, StatedWinner):
        if winner.when and winner.reaching:
            raise UnclearError(Message("reading.winner_conditions"), span)
        if winner.when:
            special.append((winner, span))
        elif winner.otherwise:
            continue
        elif winner.who in (Winner.FIRST, Winner.SECOND):
            raise UnclearError(Message("reading.winner_conditions"), span)
        elif not plain or plain[0][0].who == winner.who:
            plain.append((winner, span))
        elif winner.reaching and not is_about_remainders(winner.reaching):
            special.append((StatedWinner(winner.who, winner.reaching), span))
        else:
            raise UnclearError(Message("reading.two_winners"), plain[0][1], span)
    return plain, special


def _agreed_end(
    ends: PlacedEnds, restated: PlacedEnds, fields: GameFields, findings: Findings
) -> tuple[Predicate, Span]:
    """The end as it is first given. What says it again must agree, or it is a rival."""
    end, span = ends[0]
    for other, _ in restated:
        end = like(end, other)
    if len(fields.names) > 1 and is_vague(end) and parts(end)[0].test != EMPTY:
        ways: dict[Place, str] = {
            None: "reading.way_sum",
            "any": "reading.way_any_heap",
            "all": "reading.way_every_heap",
        }
        described = {place: Message(code) for place, code in ways.items()}
        place = findings.choose("assumed_sum", Message("reading.vague_end"), described, span, part=TaskPart.END)
        end = replace(parts(end)[0], place=place, measure=None if place else "sum")
    with blaming(span):
        formula = fields.formula(end)
    for other, where in ends[1:]:
        with blaming(where):
            if fields.formula(like(other, end)) != formula:
                raise UnclearError(Message("reading.two_ends"), span, where)
    for other, where in restated:
        with blaming(where):
            agrees = _agrees(formula, like(other, end), fields)
        if not agrees:
            versions = {end: Message("reading.way_first_end"), like(other, end): Message("reading.way_restated_end")}
            problem = Message("reading.restatement_differs")
            return findings.choose("restatement_differs", problem, versions, span, where, part=TaskPart.END), span
    return end, span


def _agrees(end: Expr, restated: Predicate, fields: GameFields) -> bool:
    """«получивший 65 камней» is a loose way to say «65 или больше»."""
    again, goal = fields.formula(restated), bound_in(end)
    if again == end or (goal and goal[1:] == ("==", 0) and again == op("<=", goal[0], 0)):
        return True
    match restated:
        case HeapCondition(test=(Op("==", (_, value)), *_)):
            loose = (replace(restated, test=(compared(sign, value),)) for sign in (">=", "<="))
            return end in map(fields.formula, loose)
    return False


def _winner(
    plain: PlacedWinners, special: PlacedWinners, end: Predicate, fields: GameFields, facts: PlacedFacts
) -> Winner | WinnerChoice:
    otherwise = [
        (winner, span) for winner, span in of_kind(facts, StatedWinner) if winner.otherwise and not winner.when
    ]
    in_order = len(otherwise) == 1 and special and not plain and all(each.otherwise for each, _ in special[1:])
    if in_order:
        return _chain([each for each, _ in special], otherwise[0][0].who, end, fields)
    if not special:
        if otherwise:
            raise UnclearError(Message("reading.winner_conditions"), otherwise[0][1])
        return plain[0][0].who if plain else Winner.LAST
    (first, span), rest = special[0], special[1:]
    assert first.when
    opposed = _OPPOSED[first.who]
    with blaming(span):
        ended = fields.formula(end)
        when = _beside_end(like(first.when, end), ended, fields)
        formula = fields.formula(when)
        opposite = fields.formula(replace(when, test=negated(when.test))) if isinstance(when, HeapCondition) else None
        complete = all(
            other.who == opposed
            and other.when
            and fields.formula(_beside_end(like(other.when, end), ended, fields)) == opposite
            for other, _ in rest
        )
    if _is_short_of(formula, ended):
        raise UnclearError(Message("reading.winner_conditions"), span)
    alone = not otherwise and not rest
    if (
        not complete
        or any(other.who != opposed for other, _ in otherwise)
        or (alone and plain and plain[0][0].who != opposed)
    ):
        raise UnclearError(Message("reading.winner_conditions"), *(where for _, where in special + otherwise))
    if alone and not plain and formula == ended:
        return first.who
    if alone and not plain and first.who in (Winner.FIRST, Winner.SECOND):
        raise UnclearError(Message("reading.winner_conditions"), span)
    return WinnerChoice(formula, first.who, opposed)


def _is_short_of(judged: Expr, end: Expr) -> bool:
    """«Кто получит ровно 30, проигрывает», in a game to 40: such a position is not final."""
    position, goal = bound_in(judged), bound_in(end)
    if not position or not goal or position[:2] != (goal[0], "=="):
        return False
    return position[2] < goal[2] if goal[1] == ">=" else goal[1] == "<=" and position[2] > goal[2]


def _chain(cases: list[StatedWinner], otherwise: Winner, end: Predicate, fields: GameFields) -> Winner | WinnerChoice:
    """«Если ..., выигрывает Петя. Иначе, если ..., выигрывает Ваня. Иначе ...»"""
    winner: Winner | WinnerChoice = otherwise
    for case in reversed(cases):
        assert case.when
        winner = WinnerChoice(
            fields.formula(_beside_end(like(case.when, end), fields.formula(end), fields)), case.who, winner
        )
    return winner


def _beside_end(when: Predicate, end: Expr, fields: GameFields) -> Predicate:
    """«от 24 до 38», in a game that ends at 24, is «не более 38»."""
    if not isinstance(when, HeapCondition):
        return when
    rest = tuple(atom for atom in when.test if fields.formula(replace(when, test=(atom,))) != end)
    return replace(when, test=rest or when.test)
