"""The classic games by their bare rules, with no theorem and no code of the product."""

import json
from functools import cache
from itertools import combinations, count, product


def published(shared):
    return json.loads((shared / "classics" / "reference.json").read_text(encoding="utf-8"))


def solver(options):
    """The Grundy value of a position."""

    @cache
    def grundy(position):
        seen = {grundy(option) for option in options(position)}
        return next(value for value in count() if value not in seen)

    return grundy


def on_one_heap(leaves):
    """The options of several heaps, from what a move may leave of one."""
    return lambda heaps: [(*heaps[:i], *left, *heaps[i + 1 :]) for i, heap in enumerate(heaps) for left in leaves(heap)]


def octal(code):
    whole, _, fraction = code.partition(".")

    def leaves(heap):
        for taken, digit in enumerate(map(int, (whole or "0") + fraction)):
            rest = heap - taken
            if digit & 1 and rest == 0:
                yield ()
            if digit & 2 and rest > 0:
                yield (rest,)
            if digit & 4:
                yield from ((part, rest - part) for part in range(1, rest // 2 + 1))

    return leaves


def unequal_splits(heap):
    return [(part, heap - part) for part in range(1, heap) if part < heap - part]


def heap_values(leaves, upto):
    values = []
    for heap in range(upto + 1):
        seen = {values[a] ^ values[b] for a, b in ((*left, 0, 0)[:2] for left in leaves(heap))}
        values.append(next(value for value in count() if value not in seen))
    return values


def moore(most):
    def options(heaps):
        afters = product(*(range(heap + 1) for heap in heaps))
        return [after for after in afters if 0 < sum(a != b for a, b in zip(heaps, after, strict=True)) <= most]

    return options


def wythoff(heaps):
    a, b = heaps
    return moore(1)(heaps) + [(a - k, b - k) for k in range(1, min(heaps) + 1)]


def euclid(numbers):
    a, b = numbers
    return [(x, b) for x in range(a - b, -1, -b)] + [(a, y) for y in range(b - a, -1, -a)] if a and b else []


def ring(edges):
    return [(*edges[1:], left) for left in range(edges[0])] + [(left, *edges[:-1]) for left in range(edges[-1])]


def chomp(rows):
    cells = [(r, c) for r, length in enumerate(rows) for c in range(length)][1:]
    boards = ([length if i < r else min(length, c) for i, length in enumerate(rows)] for r, c in cells)
    return [tuple(length for length in board if length) for board in boards]


def corners(heads):
    flips = ({(x, y), (a, y), (x, b), (a, b)} for x, y in heads for a in range(x) for b in range(y))
    return [tuple(sorted(flip ^ set(heads))) for flip in flips]


def corner_positions(side, most_heads):
    coins = list(product(range(side), repeat=2))
    return [heads for number in range(1, most_heads + 1) for heads in combinations(coins, number)]


def ann_wins(anns, green, successors, path):
    """The green game as it is played: up to the first repeat. Fields count from 1."""
    if path[-1] in path[:-1]:
        return bool(green & set(path[path.index(path[-1]) :]))
    results = (ann_wins(anns, green, successors, (*path, to)) for to in successors[path[-1]])
    return any(results) if path[-1] <= anns else all(results)


def random_green_game(random):
    """Ann's count of fields, the green ones, the successors, and all that in the contest's format."""
    size = random.randint(1, 7)
    fields, anns = range(1, size + 1), random.randint(0, size)
    green = {field for field in fields if random.random() < 0.3}
    successors = {field: random.sample(fields, random.randint(1, min(size, 3))) for field in fields}
    lines = [(anns, size - anns), *((int(f in green), len(successors[f]), *successors[f]) for f in fields)]
    return anns, green, successors, "\n".join(" ".join(map(str, line)) for line in lines)
