"""One question of a task, from the facts of its sentences."""

from itertools import pairwise

from msgspec.structs import replace

from heapbase.language.reading.assembly.asking import merged_ask
from heapbase.language.reading.assembly.claims import build_where
from heapbase.language.reading.assembly.game import ReadGame
from heapbase.language.reading.assembly.nested import condition_of
from heapbase.language.reading.assembly.starts import ReadStarts, build_starts
from heapbase.language.reading.errors import Span, UnclearError
from heapbase.language.reading.facts.conditions import letters_in
from heapbase.language.reading.facts.findings import Findings, PlacedFacts, of_kind
from heapbase.language.reading.facts.picks import ALL, COUNT, MAX, MIN, ONLY, WINNER
from heapbase.language.reading.facts.questions import (
    AfterMove,
    Ask,
    AskFirstMove,
    ConditionCount,
    Cue,
    CueKind,
    IfNone,
    NextPart,
    Ranking,
    SameQuestion,
    WinClaim,
)
from heapbase.language.reading.facts.rules import (
    IT,
    BestPlay,
    ClaimFact,
    Fact,
    ListedStarts,
    MistakeMeaning,
    Playthings,
    StartBound,
    StartFact,
)
from heapbase_builder.messages import Message
from heapbase_builder.rules.claims import Loses, Wins, claim_of
from heapbase_builder.rules.expressions import TRUE, Expr, Name, Op, op, operands, substitute
from heapbase_builder.rules.model import QuestionPart


def build_question(
    facts: PlacedFacts, common: PlacedFacts, game: ReadGame, findings: Findings
) -> tuple[QuestionPart, ...]:
    """The question's parts, each with its own start. `common` are the facts that hold for all questions."""
    marks = [at for at, (fact, _) in enumerate(facts) if isinstance(fact, NextPart)]
    if marks and facts[0][0] == NextPart(1):
        pieces = (facts[start + 1 : end] for start, end in pairwise([*marks, len(facts)]))
        return tuple(part for piece in pieces for part in build_question(piece, common, game, findings))
    _check_counts(facts, game)
    for listed, span in of_kind(facts, ListedStarts):
        rest = [placed for placed in facts if placed[0] != listed]
        parts = tuple(_part([*rest, (start, span)], common, game, findings) for start in listed.starts)
        if len(of_kind(facts, ListedStarts)) > 1 or parts[0].picks != WINNER:
            raise UnclearError(Message("reading.two_starts"), span)
        return parts
    return (_part(facts, common, game, findings),)


def spelt_in_full(facts: PlacedFacts, earlier: PlacedFacts) -> PlacedFacts:
    """With what «тот же вопрос» stands for. If it follows something that this question asks, it is one more part."""
    marks = [at for at, (fact, _) in enumerate(facts) if isinstance(fact, SameQuestion)]
    if not marks:
        return facts
    head = facts[: marks[0]]
    model = head if of_kind(head, Ask) else earlier
    if not all(_is_one_value(bound) for bound, _ in of_kind(model, StartBound)):
        # It is not said whether that question's own conditions on S still hold.
        raise UnclearError(Message("reading.two_starts"), facts[marks[0]][1])
    asked = [each for each in model if not isinstance(each[0], StartFact)]
    pieces = [asked + facts[start + 1 : end] for start, end in pairwise([*marks, len(facts)])]
    if not of_kind(head, Ask) and len(pieces) == 1:
        return head + pieces[0]
    numbered = enumerate([head, *pieces], 1)
    return [each for number, piece in numbered for each in [(NextPart(number), facts[0][1]), *piece]]


def _is_one_value(bound: StartBound) -> bool:
    return all(isinstance(atom, Op) and atom.op == "==" and atom.args[0] == IT for atom in bound.test)


def _part(facts: PlacedFacts, common: PlacedFacts, game: ReadGame, findings: Findings) -> QuestionPart:
    before_mistake = _before_mistake(common + facts)
    ask, descending = merged_ask(facts)
    made = [placed for placed in of_kind(facts, AfterMove) if placed[0].quantifier == "made" and ask.after_move]
    claims = [placed for placed in facts if placed not in made]
    where = build_where([*claims, *of_kind(common, BestPlay)], game, before_mistake, findings)
    starts = build_starts(common, facts, game, ask.of if isinstance(ask.of, str) and len(ask.of) == 1 else None)
    ask = _with_known_letter(ask, starts, findings)
    if made:
        part = QuestionPart(where, ask.picks, descending=descending, start=starts.start)
        return _heap_after_move(part, ask, *made[0], game)
    of_first_move = [span for fact, span in facts if _asks_for_move(fact)]
    if of_first_move:
        return _first_move(QuestionPart(where, ask.picks, start=starts.start), starts, game, of_first_move[0], findings)
    if ask.picks == WINNER:
        if where != TRUE or starts.free:
            raise UnclearError(Message("reading.start_incomplete"))
        return QuestionPart(picks=WINNER, start=starts.start)
    _check_claims(facts, where)
    for none, span in of_kind(facts, IfNone):
        findings.warn("if_none", Message("reading.if_none", value=none.value), span)
    part = QuestionPart(where, ask.picks, _of(ask, starts, game), descending=descending, start=starts.start)
    for ranking, span in of_kind(facts, Ranking):
        part = _ranked(part, ranking, starts, span)
    return part


def _before_mistake(facts: PlacedFacts) -> Expr:
    meanings = of_kind(facts, MistakeMeaning)
    if len({meaning for meaning, _ in meanings}) > 1:
        raise UnclearError(Message("reading.mistake_twice"), *(span for _, span in meanings))
    return meanings[0][0].before if meanings else TRUE


def _with_known_letter(ask: Ask, starts: ReadStarts, findings: Findings) -> Ask:
    """Where there is one unknown, another letter in the question is a slip for it."""
    letters = [unknown.name for unknown in starts.start.unknowns]
    if isinstance(ask.of, str) and len(ask.of) == len(letters) == 1 and ask.of != letters[0] and not starts.unsaid:
        findings.warn("misspelt_word", Message("reading.other_letter", asked=ask.of, known=letters[0]))
        return replace(ask, of=letters[0])
    return ask


def _asks_for_move(fact: Fact) -> bool:
    return isinstance(fact, AskFirstMove) or (isinstance(fact, Ask) and fact.after_move)


def _heap_after_move(part: QuestionPart, ask: Ask, move: AfterMove, span: Span, game: ReadGame) -> QuestionPart:
    """«Петя сделал ход так, что ... Сколько камней стало в куче после этого хода?»"""
    names = game.fields.names
    heap = ask.of if isinstance(ask.of, int) else 1 if len(names) == 1 else 0
    if not 0 < heap <= len(names) or move.mover != 1:
        raise UnclearError(Message("reading.which_number"), span)
    return replace(part, of=(Name(f"to_{names[heap - 1]}"),), first_move=condition_of(move.claims, span, game, ply=1))


def _check_claims(facts: PlacedFacts, where: Expr) -> None:
    """A question that asks for values must say which, and not how to write a winner."""
    cues = {cue.kind: span for cue, span in of_kind(facts, Cue)}
    if CueKind.WINNER in cues:
        raise UnclearError(Message("reading.two_answers"), cues[CueKind.WINNER])
    if where == TRUE and CueKind.ANY_START not in cues:
        raise UnclearError(Message("reading.no_claim"))
    counts_ways = any(claim.ways and not (claim.depth or claim.planned) for claim, _ in of_kind(facts, WinClaim))
    if counts_ways and Wins(1).condition not in operands("and", where):
        raise UnclearError(Message("reading.first_move_only"))


def _ranked(part: QuestionPart, ranking: Ranking, starts: ReadStarts, span: Span) -> QuestionPart:
    """Pairs are last compared by their own numbers, which a task need not say."""
    keys = tuple(
        substitute(key, {Name(letter): value for letter, value in starts.free.items()}) for key in ranking.keys
    )
    values = part.of or tuple(starts.free.values())
    if letters_in(*keys) or len(values) < 2:
        raise UnclearError(Message("reading.pair_order"), span)
    by = keys[: -len(values)] if keys[-len(values) :] == values else keys
    return replace(part, picks=ranking.picks or part.picks, by=by)


def _first_move(part: QuestionPart, starts: ReadStarts, game: ReadGame, span: Span, findings: Findings) -> QuestionPart:
    """The position after the winning move: from the one start, or from the least or the greatest that fits."""
    after = tuple(Name(f"to_{name}") for name in game.fields.names)
    claim = claim_of(part.where)
    quickest = Loses(claim.depth - 1, claim.within) if isinstance(claim, Wins) and claim.depth else Loses()
    part = replace(part, first_move=quickest.condition, of=after)
    if not starts.free:
        return replace(part, picks=ALL)
    if len(starts.free) > 1 or part.picks not in (MIN, MAX) or not isinstance(claim, Wins):
        raise UnclearError(Message("reading.start_incomplete"), span)
    ways = {1: Message("reading.way_one_move"), -1: Message("reading.way_another_move")}
    sign = findings.choose("any_value", Message("reading.several_moves_win"), ways, span)
    return replace(part, by=(*starts.free.values(), *(op("*", sign, field) for field in after)))


def _check_counts(facts: PlacedFacts, game: ReadGame) -> None:
    for at, (fact, span) in enumerate(facts):
        if isinstance(fact, ConditionCount):
            found = sum(isinstance(later, ClaimFact | StartBound) for later, _ in facts[at:])
            if found < fact.count:
                raise UnclearError(Message("reading.condition_count", announced=fact.count, listed=found), span)
        if isinstance(fact, Playthings) and fact.heaps not in (None, len(game.fields.names)):
            raise UnclearError(Message("reading.start_size", count=len(game.fields.names)), span)


def _of(ask: Ask, starts: ReadStarts, game: ReadGame) -> tuple[Expr, ...]:
    """What is written for each start that fits. Nothing means the unknowns."""
    of, free, position = ask.of, starts.free, starts.start.position
    unknowns = tuple(Name(unknown.key) for unknown in starts.start.unknowns)
    if of == "sum" or (of == "stones" and len(position) == 1):
        value = game.fields.total if len(position) > 1 else position[0]
    elif isinstance(of, int) and of <= len(position):
        value = position[of - 1]
    elif isinstance(of, tuple) and sorted(of) == sorted(free):
        if ask.picks not in (COUNT, ALL, ONLY):
            raise UnclearError(Message("reading.pair_order"))
        values = tuple(free[letter] for letter in of)
        return () if ask.picks == COUNT or values == unknowns else values
    elif of is None and ask.picks == COUNT and len(free) > 1 and not starts.unsaid:
        return ()
    elif of in (None, "stones") and len(free) == 1 and (of is None or set(free.values()) <= set(position)):
        (value,) = free.values()
    elif isinstance(of, str) and of in free:
        value = free[of]
    else:
        raise UnclearError(Message("reading.which_number"))
    if of != "sum" and (list(free.values()) != [value] or (starts.unsaid and not isinstance(of, int))):
        raise UnclearError(Message("reading.start_incomplete"))
    return () if unknowns == (value,) else (value,)
