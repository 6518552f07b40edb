"""The game of a task file, from the facts of a statement."""

import re
from dataclasses import dataclass
from typing import Literal

from heapbase.language.reading.conditions import Fields, is_vague, like, parts
from heapbase.language.reading.errors import Span, UnclearError
from heapbase.language.reading.facts import (
    Board,
    Condition,
    End,
    Fact,
    FoulCounts,
    Holds,
    Move,
    NoMove,
    Predicate,
    Repeats,
    Restriction,
    StartsAt,
    Winner,
)
from heapbase.language.reading.findings import Findings, Said, blaming, of_kind
from heapbase.language.reading.grammar.common import negated
from heapbase.language.reading.moves import Moves, build_moves, direction, tidy
from heapbase_builder.rules.spec import GameSpec

_RIVAL = {"last": "other", "other": "last", "first": "second", "second": "first"}
NoMoveRule = Literal["wins", "ends"] | None
_NO_MOVE: dict[bool | None, NoMoveRule] = {True: None, False: "wins", None: "ends"}


@dataclass(frozen=True)
class Rules:
    """`least` is the lowest value that an unknown has if no range is given."""

    spec: GameSpec
    fields: Fields
    moves: Moves
    least: int | None


def find_fields(said: Said, everywhere: Said) -> Fields:
    """Every count of heaps in the statement, its questions included, must be the same."""
    counts = [(count, span) for fact, span in everywhere for count in _counts(fact) if count is not None]
    places = [fact.place for fact, _ in of_kind(everywhere, Holds) if isinstance(fact.place, int)]
    unnumbered = sum(fact.place == "next" for fact, _ in of_kind(said, Holds))
    count = counts[0][0] if counts else max([*places, unnumbered, 1])
    own = {span for _, span in said}
    for other, span in counts:
        if other != count and span in own:
            raise UnclearError(f"the number of heaps is given as both {count} and {other}", counts[0][1], span)
    if not 0 < count <= 6:
        raise UnclearError(f"a game of {count} heaps is not read", counts[0][1])
    if any(board.kind == "plane" for board, _ in of_kind(said, Board)):
        return Fields(("x", "y"))
    return Fields(("s",) if count == 1 else tuple("abcdef"[:count]), direction(said))


def _counts(fact: Fact) -> list[int | None]:
    predicates: list[Predicate | None] = []
    match fact:
        case StartsAt():
            return [len(fact.position)]
        case Board():
            return [fact.heaps]
        case Move():
            return [fact.heaps, *(part.heaps for part in (parts(fact.guard) if fact.guard else ()))]
        case End() | Restriction():
            predicates = [fact.condition]
        case Winner():
            predicates = [fact.when, fact.reaching]
    return [part.heaps for predicate in predicates if predicate for part in parts(predicate)]


def build_rules(said: Said, fields: Fields, rounding: str, findings: Findings) -> Rules:
    moves = build_moves(said, fields, rounding)
    end, winner, no_move = build_ending(said, fields, findings)
    plane = fields.names == ("x", "y")
    fouls = of_kind(said, FoulCounts)
    if fouls and "other" not in winner:
        raise UnclearError("no last move loses in this game", fouls[0][1])
    for foul, span in fouls:
        if foul.counts != fouls[0][0].counts:
            raise UnclearError("it is said both that the winner makes one more move and that he does not", span)
        if foul.goal is not None and not (end or "").endswith(f"= {foul.goal}"):
            raise UnclearError("the game does not end at this number", span)
    spec = GameSpec(
        heaps=() if plane else fields.names,
        numbers=fields.names if plane else (),
        moves=tuple(map(tidy, moves.specs)),
        when=moves.when,
        no_repeat=_no_repeat(said),
        end=end,
        winner=winner,
        losing_move_counts=any(foul.counts for foul, _ in fouls),
        no_move=no_move,
    )
    least = [board.least for board, _ in of_kind(said, Board) if board.least is not None]
    return Rules(spec, fields, moves, max(least) if least else None if plane else 1)


def _no_repeat(said: Said) -> Literal["opponent", "own", "both"] | None:
    banned = {fact.whose for fact, _ in of_kind(said, Repeats) if not fact.allowed}
    for fact, span in of_kind(said, Repeats):
        if fact.allowed and fact.whose in banned:
            raise UnclearError("the same repetition is both forbidden and allowed", span)
    return "both" if len(banned) == 2 else "own" if "own" in banned else "opponent" if banned else None


def build_ending(said: Said, fields: Fields, findings: Findings) -> tuple[str | None, str, NoMoveRule]:
    """The keys `end`, `winner` and `no_move`."""
    plain, special = _verdicts(said)
    ends = [(end.condition, span) for end, span in of_kind(said, End) if end.condition]
    restated = [(winner.reaching, span) for winner, span in plain if winner.reaching]
    stuck = of_kind(said, NoMove)
    if len({fact.loses for fact, _ in stuck}) > 1:
        raise UnclearError("a player with no move both wins and loses", *(span for _, span in stuck))
    if not ends and not restated and len(special) == 1 and not plain and (only := special[0][0]).when:
        ends, plain, special = [(only.when, special[0][1])], [(Winner(only.who), special[0][1])], []
    no_move = _NO_MOVE[stuck[0][0].loses if stuck else True]
    if not ends and not restated:
        if special or no_move == "ends" or not (stuck or any(isinstance(fact, End) for fact, _ in said)):
            raise UnclearError("it is not said when the game ends")
        who = plain[0][0].who if plain else "other" if no_move else "last"
        if stuck and (who == "other") != bool(no_move):
            raise UnclearError("the winner is given in two ways", stuck[0][1], plain[0][1])
        return None, who, None
    if ends and not special and len(plain) == 1 and plain[0][0].who == "other" and restated:
        # «Игра кончается при 65. Кто получил 109 или больше, проигрывает»: a limit beyond the end.
        with blaming(restated[0][1]):
            beyond = _beyond(fields.formula(ends[0][0]), fields.formula(like(restated[0][0], ends[0][0])))
        if beyond:
            plain, special, restated = [], [(Winner("other", restated[0][0]), restated[0][1])], []
    end, span = _ending(ends or restated[:1], restated, fields, findings)
    with blaming(span):
        text = fields.formula(end)
        if special and special[0][0].when:
            text = _with_overshoot(text, fields.formula(like(special[0][0].when, end)))
        return text, _winner(plain, special, end, fields, said), no_move


def _bounds(end: str, other: str) -> tuple[str, str, int, str, int] | None:
    """The quantity that both conditions compare with a number, and the sign and the number of each."""
    first, second = (re.fullmatch(r"([^<>=]+) ([<>=]=) (-?\d+)", text) for text in (end, other))
    return (
        (first[1], first[2], int(first[3]), second[2], int(second[3]))
        if first and second and first[1] == second[1]
        else None
    )


def _beyond(end: str, limit: str) -> bool:
    match _bounds(end, limit):
        case (_, ">=" | "==", goal, ">=", far) | (_, "<=" | "==", far, "<=", goal):
            return far > goal
    return False


def _with_overshoot(end: str, judged: str) -> str:
    """Where the goal is an exact number, a position that is judged is final too."""
    found = _bounds(end, judged)
    if not found or found[1] != "==" or not _beyond(end, judged):
        return end
    quantity, _, goal, sign, far = found
    return f"{quantity} {sign} {goal}" if abs(far - goal) == 1 else f"{end} or {judged}"


def _verdicts(said: Said) -> tuple[list[tuple[Winner, Span]], list[tuple[Winner, Span]]]:
    """Who wins as a rule, and who wins in certain final positions."""
    plain: list[tuple[Winner, Span]] = []
    special: list[tuple[Winner, Span]] = []
    for winner, span in of_kind(said, Winner):
        if winner.when and winner.reaching:
            raise UnclearError("the winner has two conditions", span)
        if winner.when:
            special.append((winner, span))
        elif winner.otherwise:
            continue
        elif winner.who in ("first", "second"):
            raise UnclearError("it is not said when this player wins", span)
        elif not plain or plain[0][0].who == winner.who:
            plain.append((winner, span))
        elif winner.reaching:
            special.append((Winner(winner.who, winner.reaching), span))
        else:
            raise UnclearError("the winner is given in two ways", plain[0][1], span)
    return plain, special


def _ending(
    ends: list[tuple[Predicate, Span]], restated: list[tuple[Predicate, Span]], fields: Fields, findings: Findings
) -> tuple[Predicate, Span]:
    end, span = ends[0]
    for other, _ in restated:
        end = like(end, other)
    with blaming(span):
        text = fields.formula(end)
    if len(fields.names) > 1 and is_vague(end) and parts(end)[0].test != ("@ <= 0",):
        findings.doubt("assumed_sum", "it is not said which heaps end the game, so their sum is taken", span)
    for other, where in ends[1:]:
        with blaming(where):
            if fields.formula(like(other, end)) != text:
                raise UnclearError("the end of the game is given in two ways", span, where)
    for other, where in restated:
        with blaming(where):
            again = fields.formula(like(other, end))
        if not _agrees(text, again, like(other, end), fields):
            message = f"the game ends at {text}, but the winner is said to reach {again}; the former is used"
            findings.doubt("restatement_differs", message, span, where)
    return end, span


def _agrees(text: str, again: str, restated: Predicate, fields: Fields) -> bool:
    """«получивший 65 камней» is a loose way to say «65 или больше»."""
    if again in (text, text.replace("== 0", "<= 0")):
        return True
    if not isinstance(restated, Condition) or not (found := re.fullmatch(r"@ == (\w+)", restated.test[0])):
        return False
    loose = (Condition((f"@ {sign} {found[1]}",), restated.measure, restated.place) for sign in (">=", "<="))
    return text in map(fields.formula, loose)


def _winner(
    plain: list[tuple[Winner, Span]], special: list[tuple[Winner, Span]], end: Predicate, fields: Fields, said: Said
) -> str:
    otherwise = [(winner, span) for winner, span in of_kind(said, Winner) if winner.otherwise]
    if not special:
        if otherwise:
            raise UnclearError("«otherwise» follows no condition", otherwise[0][1])
        return plain[0][0].who if plain else "last"
    (first, span), rest = special[0], special[1:]
    assert first.when
    rival = _RIVAL[first.who]
    with blaming(span):
        when = like(first.when, end)
        text = fields.formula(when)
        opposite = isinstance(when, Condition) and fields.formula(
            Condition(negated(when.test), when.measure, when.place)
        )
        complete = all(
            other.who == rival and other.when and fields.formula(like(other.when, end)) == opposite for other, _ in rest
        )
    alone = not otherwise and not rest
    if (
        not complete
        or any(other.who != rival for other, _ in otherwise)
        or (alone and plain and plain[0][0].who != rival)
    ):
        raise UnclearError("these conditions on the winner do not add up", *(where for _, where in special + otherwise))
    if alone and not plain and text == fields.formula(end):
        return first.who
    return f"{first.who} if {text} else {rival}"
