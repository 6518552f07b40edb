"""Choosing members that are about equally hard, and whose keys catch the wrong methods."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from heapbase.engine.mistakes.methods import WrongMethod
from heapbase.engine.mistakes.trials import WrongAnswers
from heapbase.teaching.lesson.choosing import Candidate, key_count, shuffled
from heapbase.teaching.lesson.hardness import Likeness

_FIRST_TRIED_EACH, _FIRST_TRIED_BESIDES = 6, 20


class Flaws(NamedTuple):
    """What speaks against a member, the worst first: the least of these is the best."""

    is_far: bool
    passing_programs: int
    passing_guesses: int
    likeness: Likeness
    ease: int


@dataclass(frozen=True)
class Contenders:
    """The members that a set is chosen from: how like the original each is, and what wrong methods give on it."""

    likeness: Mapping[Candidate, Likeness]
    wrong: Mapping[Candidate, WrongAnswers]

    @cached_property
    def uncatchable(self) -> list[WrongMethod]:
        """The methods that get full marks wherever they apply."""
        tried = {method for answers in self.wrong.values() for method in answers.lost}
        caught = {method for answers in self.wrong.values() for method, lost in answers.lost.items() if lost}
        return [method for method in WrongMethod if method in tried - caught]

    def flaws(self, member: Candidate) -> Flaws:
        passing, likeness = self.wrong[member].passing, self.likeness[member]
        guesses = sum(method.is_guess for method in passing)
        return Flaws(likeness is Likeness.FAR, len(passing) - guesses, guesses, likeness, member.ease)


def contenders_among(
    likeness: Mapping[Candidate, Likeness],
    count: int,
    seed: int,
    try_methods: Callable[[Sequence[Candidate]], dict[Candidate, WrongAnswers]],
) -> Contenders:
    """The members that are not far from the original; or all, if those are too few.

    The closest are tried first. If plenty of them catch every method, the rest could do no better.
    """
    near = [member for member, own in likeness.items() if own is not Likeness.FAR]
    members = sorted(shuffled(near if key_count(near) >= count else list(likeness), seed), key=likeness.__getitem__)
    first = _FIRST_TRIED_EACH * count + _FIRST_TRIED_BESIDES
    # Each trial has a cost of its own, so a second one is not left with a few members.
    first = first if len(members) > 2 * first else len(members)
    wrong = try_methods(members[:first])
    if members[first:] and key_count([member for member in wrong if not wrong[member].passing]) < 2 * count:
        wrong |= try_methods(members[first:])
    return Contenders(likeness, wrong)
