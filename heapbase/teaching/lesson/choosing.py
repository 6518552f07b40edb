"""Which members of a family make a class set."""

import hashlib
import heapq
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from heapbase.teaching.lesson.key import Answer


@dataclass(frozen=True)
class Candidate:
    """A well-formed member: the values of its parameters, and an answer for each question."""

    values: tuple[int | str, ...]
    key: tuple[Answer, ...]
    guessable: bool

    @property
    def ease(self) -> int:
        """2 if the key is guessable; 1 if an answer is 0, or the last one is next to any value of the one before."""
        before, last = ((), *self.key)[-2:]
        adjacent = any(abs(one - other) == 1 for one in before for other in last)
        return 2 if self.guessable else int(adjacent or (0,) in self.key)


def key_count(candidates: Sequence[Candidate]) -> int:
    """How many different keys the candidates have."""
    return len({one.key for one in candidates})


def shuffled(candidates: Sequence[Candidate], seed: int) -> list[Candidate]:
    """The order comes from a hash, so a seed gives the same in any Python and whatever order the rows came in."""
    return sorted(candidates, key=lambda one: hashlib.sha256(f"{seed} {one.values}".encode()).digest())


def choose(
    candidates: Sequence[Candidate],
    count: int,
    seed: int,
    *,
    rank: Callable[[Candidate], Any] = lambda one: one.ease,
    game: Callable[[Candidate], Hashable] = lambda one: one.values,
    accept: Callable[[Candidate], bool] = lambda one: True,
) -> list[Candidate]:
    """Up to `count` with distinct keys. `accept` is asked only about those that would be taken.

    Next is always one of least `rank`; among those, of the `game` least often taken; then with fewest answers repeated.
    """
    chosen: dict[tuple[Answer, ...], Candidate] = {}
    answers: set[tuple[int, Answer]] = set()
    games: Counter[Hashable] = Counter()

    def cost(one: Candidate) -> tuple[Any, int, int]:
        return rank(one), games[game(one)], len(answers.intersection(enumerate(one.key)))

    # Costs only grow, so the first in the queue is the best if its own cost has not.
    queue = sorted((cost(one), place, one) for place, one in enumerate(shuffled(candidates, seed)))
    while queue and len(chosen) < count:
        queued_at, place, one = heapq.heappop(queue)
        if one.key in chosen:
            continue
        if cost(one) != queued_at:
            heapq.heappush(queue, (cost(one), place, one))
        elif accept(one):
            chosen[one.key] = one
            answers.update(enumerate(one.key))
            games[game(one)] += 1
    return list(chosen.values())
