"""From what a teacher names, a task or a family, to the members that make a class set."""

import secrets
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any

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


def select(argument: TaskArgument, request: SetRequest, store: Store, progress: Progress) -> Selection:
    """Sweep the family unless it has been swept, and choose from it. No other table is replaced."""
    if request.change_questions and request.catch is False:
        raise InputError(Message("like.change_needs_catch"))
    return _Selecting(request, store, progress).select(argument)


class _Selecting:
    def __init__(self, request: SetRequest, store: Store, progress: Progress) -> None:
        self._request, self._store, self._progress = request, store, progress
        self._seed = secrets.randbelow(1_000_000) if request.seed is None else request.seed

    def select(self, argument: TaskArgument) -> Selection:
        request = self._request
        given, family = self._swept(argument)
        is_new = given.original is not None or bool(choices_of(family.spec))
        catch = is_new if request.catch is None else request.catch
        if catch or request.change_questions:
            selection = self._catching(given, family)
        else:
            members, _ = self._on_offer(given, family)
            chosen = self._chosen(given, family, members, rank=lambda member: member.ease)
            selection = Selection(family, self._seed, self._tried(family, chosen))
        warnings = [*given.warnings, *selection.warnings]
        if guessable := sum(member.guessable for member in selection.chosen):
            warnings.append(Notice("guessable", Message("lesson.guessable", count=guessable)))
        is_made = given.original is not None or selection.family.spec != family.spec
        return replace(selection, warnings=warnings, is_made=is_made)

    def _swept(self, argument: TaskArgument) -> tuple[GivenFamily, SweptFamily]:
        """The family like a task is widened while it has too few keys, unless the teacher has set ranges."""
        request = self._request
        if stored := stored_family(argument, self._store):
            if request.ranges:
                raise InputError(Message("like.ranges_of_sweep", name=stored.name))
            return GivenFamily(stored.spec, stored.name), stored
        entry = sources.load_one(argument)
        if not entry.source.spec.questions:
            raise InputError(Message("lesson.task_without_questions", task=entry.label))
        given = given_family(entry, request.ranges)
        if given.original:
            word_task(entry.source.spec)
        family = swept_spec(given.spec, given.name, self._store, self._progress)
        for spread in range(2, _WIDEST_SPREAD + 1) if given.original and not request.ranges else ():
            if key_count(family.candidates(None)) > request.count:
                break
            wider = given_family(entry, {}, spread)
            ranges = ", ".join(f"{name}={ends}" for name, ends in wider.spec.parameters.items() if name != "constraint")
            given = replace(
                wider, warnings=(*wider.warnings, Notice("widened", Message("like.widened", ranges=ranges)))
            )
            family = swept_spec(given.spec, given.name, self._store, self._progress)
        return given, family

    def _on_offer(self, given: GivenFamily, family: SweptFamily) -> tuple[list[Candidate], Candidate | None]:
        """The members that may be handed out, and the original if it meets the request. Its key is not handed out."""
        where = self._request.where
        if not family.spec.questions:
            raise InputError(Message("lesson.family_without_questions"))
        members = sorted(family.candidates(where), key=lambda member: member.values)
        if not members and not where:
            raise InputError(Message("lesson.none_well_formed", family=family.name))
        original = next((member for member in members if member.values == given.original), None)
        members = [member for member in members if not original or member.key != original.key]
        self._require_enough(family, members)
        return members, original

    def _require_enough(self, family: SweptFamily, members: Sequence[Candidate]) -> None:
        count, where = self._request.count, self._request.where
        if (keys := key_count(members)) < count:
            facts = {"count": count, "family": family.name, "tasks": len(members), "keys": keys}
            if where:
                raise InputError(Message("lesson.too_few_where", where=where, **facts))
            raise InputError(Message("lesson.too_few", **facts))

    def _chosen(
        self, given: GivenFamily, family: SweptFamily, members: Sequence[Candidate], rank: Callable[[Candidate], Any]
    ) -> list[Candidate]:
        """A member that the exam has no words for is passed over if we made the family, and else is an error."""

        @cache
        def has_words(member: Candidate) -> bool:
            try:
                word_task(family.member(member.values))
            except UnwordableError:
                if given.original is None:
                    raise
                return False
            return True

        chosen = choose(members, self._request.count, self._seed, rank=rank, accept=has_words)
        self._require_enough(family, chosen)
        return chosen

    def _tried(self, family: SweptFamily, members: Sequence[Candidate]) -> dict[Candidate, WrongAnswers]:
        questions = family.questions
        keys = {member.values: dict(zip(questions, member.key, strict=True)) for member in members}
        wrong = try_on_members(family.spec, keys, self._progress)
        return {member: wrong[member.values] for member in members}

    def _best(self, given: GivenFamily, family: SweptFamily) -> tuple[list[Candidate], Contenders]:
        members, original = self._on_offer(given, family)
        likeness = likeness_to(original, members, family.model)
        contenders = contenders_among(likeness, self._request.count, self._seed, partial(self._tried, family))
        return self._chosen(given, family, list(contenders.wrong), rank=contenders.flaws), contenders

    def _catching(self, given: GivenFamily, family: SweptFamily) -> Selection:
        count, warnings = self._request.count, []
        chosen, contenders = self._best(given, family)
        if self._request.change_questions and any(contenders.wrong[member].passing for member in chosen):
            spec = reasked(family, [member.values for member in contenders.wrong], count, self._progress)
            changed = swept_spec(spec, given.name, self._store, self._progress)
            if names := [name for name, own in changed.model.questions.items() if own != family.model.questions[name]]:
                warnings.append(Notice("changed_questions", Message("like.changed", questions=", ".join(names))))
                family = changed
                chosen, contenders = self._best(given, family)
        if far := sum(contenders.likeness[member] is Likeness.FAR for member in chosen):
            warnings.append(Notice("uneven", Message("like.uneven", count=far)))
        wrong = {member: contenders.wrong[member] for member in chosen}
        selection = Selection(family, self._seed, wrong, contenders.uncatchable)
        return replace(selection, warnings=[*warnings, *passing_notices(selection)])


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
