"""Choosing members that are about equally hard, and whose keys catch the wrong methods."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from heapbase.engine.mistakes.methods import WrongMethod
from heapbase.engine.mistakes.trials import WrongAnswers
from heapbase.teaching.lesson.choosing import Candidate, choose
from heapbase.teaching.lesson.hardness import Likeness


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

    def best(self, count: int, seed: int) -> list[Candidate]:
        return choose(list(self.wrong), count, seed, rank=self.flaws)


def worth_trying(likeness: Mapping[Candidate, Likeness], count: int) -> Sequence[Candidate]:
    """Those that are not far from the original; all, if those are too few."""
    near = [member for member, own in likeness.items() if own is not Likeness.FAR]
    return near if len({member.key for member in near}) >= count else list(likeness)
