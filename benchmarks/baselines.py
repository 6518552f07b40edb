"""Plain Python solvers: `baselines.py GAME SIZE` prints the CPU seconds, the positions and the sum of their plies."""

import sys
import time
from collections import deque
from collections.abc import Iterable
from functools import cache


def _value(replies: list[int]) -> int:
    """Plies are odd for a win and even for a loss."""
    losses = [plies for plies in replies if plies % 2 == 0]
    return 1 + (min(losses) if losses else max(replies))


def one_heap(size: int) -> Iterable[int]:
    @cache
    def plies(s: int) -> int:
        return 0 if s >= size else _value([plies(s + 1), plies(s * 2)])

    return map(plies, range(size - 1, 0, -1))


def shrinking(size: int) -> Iterable[int]:
    @cache
    def plies(s: int) -> int:
        return 0 if s <= 30 else _value([plies(s - 3), plies(s - 5), plies(s // 4)])

    return map(plies, range(31, size + 1))


def two_heaps(size: int) -> Iterable[int]:
    @cache
    def plies(a: int, b: int) -> int:
        return 0 if a + b >= size else _value([plies(a + 1, b), plies(a * 2, b), plies(a, b + 1), plies(a, b * 2)])

    return (plies(a, b) for a in range(size - 1, 0, -1) for b in range(size - 1 - a, 0, -1))


def guards(size: int) -> Iterable[int]:
    def steps(heap: int) -> list[int]:
        return [heap + 1] + [heap + 3] * (heap % 2 == 0) + [heap * 2] * (heap % 3 != 0)

    @cache
    def plies(a: int, b: int) -> int:
        return 0 if a + b >= size else _value([plies(to, b) for to in steps(a)] + [plies(a, to) for to in steps(b)])

    return (plies(a, b) for a in range(size - 1, 0, -1) for b in range(size - 1 - a, 0, -1))


def cycles(size: int) -> Iterable[int]:
    """A recursion cannot solve a game with cycles, so this is heapbase's own algorithm. A draw counts as 0 plies."""
    sources: list[list[int]] = [[] for _ in range(size + 1)]
    waiting, plies, queue = [0] * (size + 1), [0] + [-1] * size, deque([0])
    for s in range(1, size + 1):
        for to in (s - 1, s // 2, s + 3) if s % 1000 == 0 else (s - 1, s // 2):
            sources[to].append(s)
            waiting[s] += 1
    while queue:
        s = queue.popleft()
        for parent in sources[s]:
            if plies[parent] < 0:
                waiting[parent] -= 1
                if plies[s] % 2 == 0 or not waiting[parent]:
                    plies[parent] = plies[s] + 1
                    queue.append(parent)
    return (max(value, 0) for value in plies[1:])


if __name__ == "__main__":
    began = time.thread_time()
    values = list(globals()[sys.argv[1].replace(" ", "_")](int(sys.argv[2])))
    print(time.thread_time() - began, len(values), sum(values))
