"""From what a teacher names, a task or a family, to the members that make a class set."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from heapbase.engine.mistakes.methods import WrongMethod
from heapbase.engine.mistakes.trials import WrongAnswers, try_on_members
from heapbase.language.writing.errors import UnwordableError
from heapbase.language.writing.statement import word_task
from heapbase.results import Notice
from heapbase.tasks import sources
from heapbase.tasks.sources import TaskArgument
from heapbase.teaching.lesson.catching import Contenders, contenders_among
from heapbase.teaching.lesson.choosing import Candidate, choose, key_count
from heapbase.teaching.lesson.given import GivenFamily, given_family
from heapbase.teaching.lesson.hardness import Likeness, likeness_to
from heapbase.teaching.lesson.members import SweptFamily, stored_family, swept_spec
from heapbase.teaching.lesson.reasking import reasked
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message, joined
from heapbase_builder.progress import Progress
from heapbase_builder.rules.choices import choices_of
from heapbase_builder.store.store import Store

_WIDEST_SPREAD = 4


@dataclass(frozen=True, kw_only=True)
class SetRequest:
    """What a teacher asks of a set. With `catch` None, it is on for a task and for a family with choices."""

    count: int
    seed: int | None = None
    where: str | None = None
    ranges: Mapping[str, str] = field(default_factory=dict)
    catch: bool | None = None
    change_questions: bool = False


@dataclass(frozen=True)
class Selection:
    """The `chosen` members in order, each with what wrong methods give on it.

    `uncatchable` methods pass on every member that was considered. `is_made` tells that the family is not the one that
    the teacher has: it was made from a task, or asks other questions.
    """

    family: SweptFamily
    seed: int
    chosen: dict[Candidate, WrongAnswers]
    uncatchable: Sequence[WrongMethod] = ()
    warnings: Sequence[Notice] = ()
    is_made: bool = False

    @property
    def passing(self) -> dict[WrongMethod, list[int]]:
        """For each method that gets full marks on some variants, their numbers."""
        found: dict[WrongMethod, list[int]] = {method: [] for method in WrongMethod}
        for number, wrong in enumerate(self.chosen.values(), 1):
            for method in wrong.passing:
                found[method].append(number)
        return {method: numbers for method, numbers in found.items() if numbers}

    @property
    def program_passes(self) -> int:
        """How often a wrong program gets full marks."""
        return sum(len(numbers) for method, numbers in self.passing.items() if not method.is_guess)

    @property
    def is_short_of_members(self) -> bool:
        """Whether a wrong program passes on some variants, though the rest catch it."""
        return any(len(numbers) < len(self.chosen) for method, numbers in self.passing.items() if not method.is_guess)


def select(argument: TaskArgument, request: SetRequest, store: Store, progress: Progress) -> Selection:
    """Sweep the family unless it has been swept, and choose from it. No other table is replaced."""
    if request.change_questions and request.catch is False:
        raise InputError(Message("like.change_needs_catch"))
    seed = secrets.randbelow(1_000_000) if request.seed is None else request.seed
    families = _families(argument, request.ranges, store, progress)
    offers = (_Offer(given, family, request, seed, progress) for given, family in families)
    offer = next(offers)
    while offer.is_too_small and (wider := next(offers, None)):
        offer = wider
    selection = offer.selection()
    while offer.is_catching and selection.is_short_of_members and (wider := next(offers, None)):
        if (from_wider := wider.selection()).program_passes >= selection.program_passes:
            break
        selection = from_wider
    return selection


def _families(
    argument: TaskArgument, ranges: Mapping[str, str], store: Store, progress: Progress
) -> Iterator[tuple[GivenFamily, SweptFamily]]:
    """The family that is named. That of a task is followed by ever wider ones, unless the teacher has set ranges."""
    if stored := stored_family(argument, store):
        if ranges:
            raise InputError(Message("like.ranges_of_sweep", name=stored.name))
        yield GivenFamily(stored.spec, stored.name), stored
        return
    entry = sources.load_one(argument)
    if not entry.source.spec.questions:
        raise InputError(Message("lesson.task_without_questions", task=entry.label))
    given = given_family(entry, ranges)
    if given.original:
        word_task(entry.source.spec)  # what has no words is refused before a sweep
    yield given, swept_spec(given.spec, given.name, store, progress)
    if given.original and not ranges:
        for spread in range(2, _WIDEST_SPREAD + 1):
            wider = given_family(entry, {}, spread)
            yield wider, swept_spec(wider.spec, wider.name, store, progress)


@dataclass(frozen=True)
class _Offer:
    """The members of one swept family, and the choice among them."""

    given: GivenFamily
    family: SweptFamily
    request: SetRequest
    seed: int
    progress: Progress

    @property
    def is_catching(self) -> bool:
        if self.request.catch is None and not self.request.change_questions:
            return self.given.original is not None or bool(choices_of(self.family.spec))
        return self.request.catch is not False

    @property
    def is_too_small(self) -> bool:
        """Where no member at all is well formed, the questions are at fault and not the size."""
        return key_count(self.members) < self.request.count and bool(self._well_formed or self.request.where)

    @cached_property
    def _well_formed(self) -> list[Candidate]:
        if not self.family.spec.questions:
            raise InputError(Message("lesson.family_without_questions"))
        return sorted(self.family.candidates(self.request.where), key=lambda member: member.values)

    @cached_property
    def _original(self) -> Candidate | None:
        return next((member for member in self._well_formed if member.values == self.given.original), None)

    @cached_property
    def members(self) -> list[Candidate]:
        """Those that may be handed out. The original's key is not."""
        return [member for member in self._well_formed if not self._original or member.key != self._original.key]

    def selection(self) -> Selection:
        if self.is_catching:
            selection = self._catching()
        else:
            self._require_enough(self.members)
            chosen = choose(self.members, self.request.count, self.seed, accept=self._has_words)
            self._require_enough(chosen)
            selection = Selection(self.family, self.seed, self._tried(chosen))
        if self.request.change_questions and selection.passing:
            selection = self._with_other_questions() or selection
        warnings = [*self.given.warnings, *selection.warnings]
        if guessable := sum(member.guessable for member in selection.chosen):
            warnings.append(Notice("guessable", Message("lesson.guessable", count=guessable)))
        is_made = self.given.original is not None or selection.family.spec != self.family.spec
        return replace(selection, warnings=warnings, is_made=is_made)

    def _require_enough(self, members: Sequence[Candidate]) -> None:
        count, where = self.request.count, self.request.where
        if not self._well_formed and not where:
            if self.given.original:
                raise InputError(Message("like.none_well_formed", question=self.family.least_sound_question()))
            raise InputError(Message("lesson.none_well_formed", family=self.family.name))
        if (keys := key_count(members)) < count:
            facts = {"count": count, "family": self.family.name, "tasks": len(members), "keys": keys}
            if where:
                raise InputError(Message("lesson.too_few_where", where=where, **facts))
            raise InputError(Message("lesson.too_few", **facts))

    def _has_words(self, member: Candidate) -> bool:
        """A member that the exam has no words for is passed over if we made the family, and else is an error."""
        try:
            word_task(self.family.member(member.values))
        except UnwordableError:
            if self.given.original is None:
                raise
            return False
        return True

    def _tried(self, members: Sequence[Candidate]) -> dict[Candidate, WrongAnswers]:
        keys = {member.values: dict(zip(self.family.questions, member.key, strict=True)) for member in members}
        wrong = try_on_members(self.family.spec, keys, self.progress)
        return {member: wrong[member.values] for member in members}

    @cached_property
    def _contenders(self) -> Contenders:
        self._require_enough(self.members)
        likeness = likeness_to(self._original, self.members, self.family.model)
        return contenders_among(likeness, self.request.count, self.seed, self._tried)

    def _catching(self) -> Selection:
        contenders, warnings = self._contenders, []
        chosen = choose(
            list(contenders.wrong),
            self.request.count,
            self.seed,
            rank=contenders.flaws,
            game=self.family.apart_from_goal,
            accept=self._has_words,
        )
        self._require_enough(chosen)
        if far := sum(contenders.likeness[member] is Likeness.FAR for member in chosen):
            warnings.append(Notice("uneven", Message("like.uneven", count=far)))
        wrong = {member: contenders.wrong[member] for member in chosen}
        selection = Selection(self.family, self.seed, wrong, contenders.uncatchable)
        return replace(selection, warnings=[*warnings, *passing_notices(selection)])

    def _with_other_questions(self) -> Selection | None:
        """None if no other questions catch more."""
        family, members = self.family, [member.values for member in self._contenders.wrong]
        spec = reasked(family, members, self.request.count, self.progress)
        changed = swept_spec(spec, self.given.name, family.store, self.progress)
        names = [name for name, own in changed.model.questions.items() if own != family.model.questions[name]]
        if not names:
            return None
        selection = replace(self, family=changed)._catching()
        notice = Notice("changed_questions", Message("like.changed", questions=", ".join(names)))
        return replace(selection, warnings=[notice, *selection.warnings])


def passing_notices(selection: Selection) -> Iterator[Notice]:
    """Which wrong methods get full marks, and on which variants."""
    if selection.uncatchable:
        methods = joined("; ", [method.description for method in selection.uncatchable])
        yield Notice("uncatchable", Message("like.uncatchable", methods=methods))
    for method, numbers in selection.passing.items():
        if method in selection.uncatchable:
            continue
        if len(numbers) == len(selection.chosen):
            yield Notice("not_caught", Message("like.never_caught", method=method.description))
        else:
            variants = ", ".join(map(str, numbers))
            yield Notice("not_caught", Message("like.not_caught", method=method.description, variants=variants))
