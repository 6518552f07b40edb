"""Seeded random games, each both as a task's [game] and as plain Python for the reference solver."""

import random
from dataclasses import dataclass
from itertools import product

import heapbase
from heapbase_builder.rules.spec import GameSpec, MoveSpec, TaskSpec
from tests.reference import Rules

GROWING = ["+1", "+2", "+3", "+5", "*2+1", "*3+1", "*3//2+1"]
SHRINKING = ["-1", "-2", "-3", "-7", "//2-1", "//3-1"]
GUARDS = ["heap % 2 == 0", "heap % 3 != 1", "heap > 4", "to_heap % 5 != 0", "heap < 9 or to_heap % 2 == 1"]


@dataclass
class RandomGame:
    spec: GameSpec
    rules: Rules
    top: int

    def box(self, low, high):
        return [p for p in product(range(low, high + 1), repeat=len(self.spec.heaps)) if not self.rules.end(p)]

    def build(self, low, high, name="game", **options):
        """The stored rows, as position -> (outcome, plies, min_plies, depth, ...)."""
        ranges = dict.fromkeys(self.spec.heaps, (low, high))
        self.table = heapbase.build(TaskSpec(game=self.spec), name=name, range=ranges, **options)
        return stored_rows(name, len(ranges))


def stored_rows(name, fields):
    rows = heapbase.sql(f"FROM {name}.positions").rows()
    assert len({row[:fields] for row in rows}) == len(rows)
    return {row[:fields]: row[fields:] for row in rows}


def random_game(seed, shape, *, plain=False):
    """`shape` is "growing", "shrinking" or "cyclic". All play stays within 0..top. A `plain` game is an exam's."""
    chance = random.Random(f"{shape} {seed}")
    heaps = chance.choice([("s",), ("a", "b"), ("a", "b"), ("a", "b", "c")])
    top = chance.randint(*{1: (30, 90), 2: (14, 26), 3: (8, 11)}[len(heaps)])
    texts = {
        "growing": chance.sample(GROWING, chance.randint(2, 3)),
        "shrinking": chance.sample(SHRINKING, chance.randint(2, 3)),
        "cyclic": [*chance.sample([*GROWING, "*2"], 2), chance.choice([*SHRINKING, "//2"])],
    }[shape]
    moves = [(text, None if plain or chance.random() < 0.6 else chance.choice(GUARDS)) for text in texts]
    total, greatest = " + ".join(heaps), f"max({', '.join(heaps)}, 0)"
    end = (
        f"{total} <= {chance.randint(0, 6)}" if shape == "shrinking" else f"{chance.choice([total, greatest])} > {top}"
    )
    if not plain and chance.random() < 0.3:
        end += f" or ({total}) % 11 == 7"
    verdict = (
        "True" if plain else chance.choice(["True", "True", "False", f"({total}) % 2 == 0", f"{total} < {top + 4}"])
    )
    stuck, counts = (True, False) if plain else (chance.random() < 0.7, chance.random() < 0.3)

    def compiled(text):
        function = eval(f"lambda {', '.join(heaps)}: {text}")
        return lambda position: function(*position)

    steps = [(eval(f"lambda heap: heap{text}"), eval(f"lambda heap, to_heap: {when or True}")) for text, when in moves]

    def successors(position):
        return [
            (*position[:place], step(heap), *position[place + 1 :])
            for step, allowed in steps
            for place, heap in enumerate(position)
            if step(heap) >= 0 and allowed(heap, step(heap))
        ]

    spec = GameSpec(
        heaps=heaps,
        moves=tuple(MoveSpec(text, when=when) for text, when in moves),
        end=end,
        winner=f"last if {verdict} else other",
        no_move="loses" if stuck else "wins",
        losing_move_counts=counts,
    )
    return RandomGame(spec, Rules(successors, compiled(end), compiled(verdict), stuck, counts), top)
