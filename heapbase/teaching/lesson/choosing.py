"""Which members of a family make a class set."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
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
    accept: Callable[[Candidate], bool] = lambda one: True,
) -> list[Candidate]:
    """Up to `count` with distinct keys. Those of least `rank` come first, and among them those that repeat no answer.

    `accept` is asked only about those that would be taken.
    """
    chosen: dict[tuple[Answer, ...], Candidate] = {}
    used: set[tuple[int, Answer]] = set()
    for _, equals in groupby(sorted(shuffled(candidates, seed), key=rank), key=rank):
        pool = list(equals)
        for repeats in range(len(pool[0].key) + 1):
            for one in pool:
                if len(chosen) == count:
                    return list(chosen.values())
                if one.key not in chosen and len(used.intersection(enumerate(one.key))) <= repeats and accept(one):
                    chosen[one.key] = one
                    used.update(enumerate(one.key))
    return list(chosen.values())
