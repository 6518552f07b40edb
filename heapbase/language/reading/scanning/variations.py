"""«Вариант 2. Та же игра, но ...»: a task that is the one before it, with some rules changed."""

from collections.abc import Sequence

from msgspec.structs import replace

from heapbase.language.reading.facts.conditions import bound_in, compared, is_about_remainders, loosened, parts
from heapbase.language.reading.facts.rules import (
    IT,
    End,
    ExampleStep,
    Fact,
    HeapCondition,
    Holds,
    MoveCount,
    MoveFact,
    NewGoal,
    StartBound,
    StartsAt,
    StatedMove,
    StatedRounding,
    StatedWinner,
)
from heapbase.language.reading.scanning.layout import changes_in
from heapbase.language.reading.scanning.proposing import ReadSentence, placed_facts
from heapbase.language.reading.scanning.scanner import scan_changes
from heapbase.language.reading.scanning.sorting import ScannedTask
from heapbase.language.reading.text.sentences import Sentence, mentions, span_of
from heapbase_builder.messages import Message
from heapbase_builder.rules.expressions import Const, Op
from heapbase_builder.rules.model import Winner

_PART_OF_LIST = (StatedMove, MoveCount, StatedRounding)


def scan_variation(sentences: Sequence[Sentence], original: ScannedTask) -> ScannedTask:
    """It has the questions of the original, unless it asks its own."""
    changed = scan_changes([changes_in(sentence) or sentence for sentence in sentences], original.cast)
    old = [fact for fact, _ in placed_facts(original.rules)]
    end = next((each for fact in old if (each := _end_in(fact))), None)
    news = [_with_goal(reading, end) for reading in changed.rules]
    new = [fact for fact, _ in placed_facts(news)]
    lists = [each for each in news if each.says(StatedMove) and not mentions(each.sentence, "также", "вдобавок")]
    for reading in lists:
        kinds = {fact.kind for fact in reading.facts or () if isinstance(fact, StatedMove)}
        old_kinds = {fact.kind for fact in old if isinstance(fact, StatedMove)}
        if sum(isinstance(fact, StatedMove) for fact in reading.facts or ()) == 1 or len(kinds) == 1 < len(old_kinds):
            changed.findings.doubt("unread_rule", Message("reading.move_added_or_replaced"), reading.span)
    for reading in news:
        if any(_may_leave_old_rule(fact, old) for fact in reading.facts or ()):
            changed.findings.doubt("unread_rule", Message("reading.old_rules_unclear"), reading.span)
    if not changed.rules and not changed.chunks:
        changed.findings.doubt("unread_words", Message("reading.not_understood"), span_of(sentences[1]))
    limit = _last_start(end, old)
    kept = []
    for reading in original.rules:
        facts = [
            _inherited(fact, new, limit) for fact in reading.facts or () if not (lists and isinstance(fact, MoveFact))
        ]
        left = None if reading.facts is None else tuple(fact for each in facts for fact in each)
        kept.append(
            replace(reading, facts=left, rivals=(), unread=reading.sentence if reading.rivals else reading.unread)
        )
    changed.findings.doubtful |= original.findings.doubtful
    return replace(
        changed,
        rules=[*kept, *news],
        chunks=changed.chunks or original.chunks,
        explains=changed.explains or original.explains,
    )


def _may_leave_old_rule(new: Fact, old: list[Fact]) -> bool:
    """The new rule may stand in place of an old one or beside it, and the game differs either way."""
    match new:
        case StatedMove():
            limits = [fact for fact in old if isinstance(fact, MoveFact) and not isinstance(fact, _PART_OF_LIST)]
            return bool(limits) or new.guard is not None
        case StatedWinner():
            is_overshoot = new.who is Winner.OTHER and new.reaching is not None
            return is_overshoot or any(isinstance(fact, StatedWinner) and fact.when for fact in old)
        case StartBound():
            atoms = [atom for fact in old if isinstance(fact, StartBound) for atom in fact.test]
            bounds = [bound_in(loosened(atom)) for atom in atoms]
            return any(not bound or bound[0] != IT or (bound[1] == ">=" and bound[2] > 1) for bound in bounds)
    return False


def _end_in(fact: Fact) -> HeapCondition | None:
    """The end, if it is one bound."""
    condition = fact.condition if isinstance(fact, End) else fact.reaching if isinstance(fact, StatedWinner) else None
    return condition if isinstance(condition, HeapCondition) and len(condition.test) == 1 else None


def _with_goal(reading: ReadSentence, end: HeapCondition | None) -> ReadSentence:
    """A new end that does not say what it counts, or only gives a number, is like the old one."""
    facts = []
    for fact in reading.facts or ():
        if end and isinstance(fact, NewGoal) and isinstance(sign := end.test[0], Op):
            fact = End(replace(end, test=(compared(sign.op, Const(fact.goal)),)))
        facts.append(fact)
    return replace(reading, facts=tuple(facts)) if reading.facts else reading


def _last_start(end: HeapCondition | None, old: list[Fact]) -> int | None:
    """The value of S at which the old game would be over."""
    bound = bound_in(parts(end)[0].test[0]) if end else None
    given = [fact.value.value for fact in old if isinstance(fact, Holds) and isinstance(fact.value, Const)]
    return bound[2] - sum(given) if bound else None


def _is_range(bound: StartBound) -> bool:
    return not is_about_remainders(HeapCondition(bound.test))


def _inherited(fact: Fact, new: list[Fact], limit: int | None) -> list[Fact]:
    """What is left of an old fact beside the `new` ones."""
    new_end = any(_end_in(each) or isinstance(each, End) for each in new)
    new_start = any(
        isinstance(each, StartsAt) or (isinstance(each, Holds) and isinstance(fact, Holds) and each.place == fact.place)
        for each in new
    )
    match fact:
        case ExampleStep():
            return []
        case End() if new_end and not any(isinstance(each, End) and each.also for each in new):
            return []
        case StatedWinner(when=None, otherwise=False):
            verdict: list[Fact] = (
                []
                if any(isinstance(each, StatedWinner) and not each.when for each in new)
                else [StatedWinner(fact.who)]
            )
            return [*verdict, End(fact.reaching)] if fact.reaching and not new_end else verdict
        case Holds() | StartsAt() if new_start:
            return []
        case StartBound() if any(isinstance(each, StartBound) and _is_range(each) for each in new):
            return []
        case StartBound() if limit is not None and (new_end or any(isinstance(each, Holds) for each in new)):
            # A range that only stopped short of the old end moves with it.
            rest = [atom for atom in fact.test if not ((bound := bound_in(atom)) and abs(bound[2] - limit) <= 1)]
            return [replace(fact, test=tuple(rest))]
    return [fact]
