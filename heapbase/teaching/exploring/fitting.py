"""Finding a formula that gives an answer from a parameter: linear with rounding, perhaps by cases of a remainder.

A formula is only ever a short way to say the answers that it was fitted to. Nothing here proves it for other values.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import gcd

from heapbase.teaching.explaining.words import signed
from heapbase.teaching.lesson.key import Answer

# With fewer points, or fewer turns of its rounding, a formula would fit by chance.
_FEWEST_POINTS, _FEWEST_TURNS = 5, 3
_LARGEST_DIVISOR, _LARGEST_MODULUS = 256, 64
# More would be no easier to read than the answers themselves.
_MOST_CASES, _MOST_NUMBERS = 4, 6


@dataclass(frozen=True)
class RoundedLine:
    """⌊(slope · x + offset) / divisor⌋."""

    slope: int
    offset: int
    divisor: int

    def __call__(self, x: int) -> int:
        return (self.slope * x + self.offset) // self.divisor

    def text(self, name: str) -> str:
        """As a person would write it: ⌈N/2⌉ − 1."""
        if self.slope == 0:
            return signed(self(0))
        term = {1: name, -1: f"−{name}"}.get(self.slope, f"{signed(self.slope)}·{name}")
        whole, rest = divmod(self.offset, self.divisor)
        if self.divisor == 1:
            rounded = term
        elif rest == 0:
            rounded = f"⌊{term}/{self.divisor}⌋"
        elif rest == self.divisor - 1:
            rounded = f"⌈{term}/{self.divisor}⌉"
        else:
            rounded = f"⌊({term} + {rest})/{self.divisor}⌋"
        return f"{rounded} {'+' if whole > 0 else '−'} {abs(whole)}" if whole else rounded


@dataclass(frozen=True)
class RemainderCase:
    """A line for each number of the answer, where the parameter leaves one of these remainders."""

    remainders: tuple[int, ...]
    lines: tuple[RoundedLine, ...]

    def text(self, name: str) -> str:
        return ", ".join(line.text(name) for line in self.lines) or "—"


@dataclass(frozen=True)
class FittedFormula:
    """An answer as a formula in a parameter.

    It gives the answer at each value in `checked`. With a `modulus` of 1 it has one case.
    """

    modulus: int
    cases: tuple[RemainderCase, ...]
    checked: tuple[int, ...]

    def texts(self, name: str) -> list[str]:
        """One for each case."""
        if len(self.cases) == 1:
            return [self.cases[0].text(name)]
        return [
            f"{name} mod {self.modulus} = {', '.join(map(str, case.remainders))}: {case.text(name)}"
            for case in self.cases
        ]


def fit_formula(answers: Mapping[int, Answer]) -> FittedFormula | None:
    """The simplest formula for the answers by the parameter's value; failing that, for the upper half or more of them.

    Small values often break a pattern, since the game is over before it sets in.
    """
    values = sorted(answers)
    for skipped in dict.fromkeys((0, len(values) // 8, len(values) // 4, len(values) // 2)):
        for modulus in range(1, _LARGEST_MODULUS + 1):
            if cases := _fit_cases(values[skipped:], answers, modulus):
                first = skipped
                while first > 0 and _answer_at(values[first - 1], cases, modulus) == answers[values[first - 1]]:
                    first -= 1
                return FittedFormula(modulus, cases, tuple(values[first:]))
    return None


def _answer_at(value: int, cases: Sequence[RemainderCase], modulus: int) -> Answer | None:
    for case in cases:
        if value % modulus in case.remainders:
            return tuple(line(value) for line in case.lines)
    return None


def _fit_cases(values: list[int], answers: Mapping[int, Answer], modulus: int) -> tuple[RemainderCase, ...]:
    """The fewest cases found that cover all the values, or none."""
    by_remainder: dict[int, list[int]] = {}
    for value in values:
        by_remainder.setdefault(value % modulus, []).append(value)
    cases: list[RemainderCase] = []
    for remainder, own in sorted(by_remainder.items()):
        if (lines := _fit_lines(own, answers)) is None:
            return ()
        for place, case in enumerate(cases):
            together = sorted(value for other in (*case.remainders, remainder) for value in by_remainder[other])
            if (shared := _fit_lines(together, answers)) is not None:
                cases[place] = RemainderCase((*case.remainders, remainder), shared)
                break
        else:
            cases.append(RemainderCase((remainder,), lines))
        if len(cases) > _MOST_CASES:
            return ()
    return tuple(cases) if any(case.lines for case in cases) else ()


def _fit_lines(values: list[int], answers: Mapping[int, Answer]) -> tuple[RoundedLine, ...] | None:
    """A line for each number of the answers, if all have as many numbers."""
    count = len(answers[values[0]])
    if len(values) < _FEWEST_POINTS or count > _MOST_NUMBERS or any(len(answers[value]) != count for value in values):
        return None
    lines = []
    for place in range(count):
        if (line := _fit_line([(value, answers[value][place]) for value in values])) is None:
            return None
        lines.append(line)
    return tuple(lines)


def _fit_line(points: list[tuple[int, int]]) -> RoundedLine | None:
    """The line with the least divisor through all the points, which ascend in x."""
    (first_x, first_y), (last_x, last_y) = points[0], points[-1]
    step, run = gcd(*(after[0] - before[0] for before, after in pairwise(points))), last_x - first_x
    for divisor in range(1, min(_LARGEST_DIVISOR, step * len(points) // _FEWEST_TURNS) + 1):
        if _FEWEST_TURNS * divisor // gcd(divisor, step) > len(points):
            continue
        # The ends are over two divisors apart, so only the nearest slope can fit them.
        slope = (2 * divisor * (last_y - first_y) + run) // (2 * run)
        if offsets := _fitting_offsets(points, slope, divisor):
            plain = (offset for rest in (0, divisor - 1) for offset in offsets if offset % divisor == rest)
            return RoundedLine(slope, next(plain, offsets[0]), divisor)
    return None


def _fitting_offsets(points: list[tuple[int, int]], slope: int, divisor: int) -> range:
    least = most = divisor * points[0][1] - slope * points[0][0]
    for x, y in points:
        gap = divisor * y - slope * x
        least, most = min(least, gap), max(most, gap)
        if most - least >= divisor:
            break
    return range(most, least + divisor)
