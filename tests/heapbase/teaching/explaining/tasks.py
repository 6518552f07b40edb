"""Tasks of every kind that has a derivation and a spreadsheet, each with the same rules for the reference solver."""

import heapbase
from tests.reference import Rules

EXAM = """[questions]
19 = { where = "some_move(wins_in(1))", answer = "min" }
20 = { where = "wins_in(2)", answer = "smallest(2)" }
21 = { where = "loses_in(2)", answer = "min" }
"""


def task(game, start, questions=EXAM):
    return f"[game]\n{game}\n[start]\n{start}\n{questions}"


def said(*arguments, **options):
    """The text of `explain`, with its lines joined."""
    return " ".join(heapbase.explain(*arguments, **options).text.split())


def one_heap(moves, end, **options):
    return Rules(lambda p: [(s,) for s in moves(p[0]) if s >= 0], lambda p: end(p[0]), **options)


def either_heap(p):
    return [(p[0] + 1, p[1]), (p[0], p[1] + 1), (p[0] * 2, p[1]), (p[0], p[1] * 2)]


def unrepeated(p):
    return [(s, move) for move, s in enumerate((p[0] + 1, p[0] + 2, p[0] * 2), 1) if move != p[1]]


# name: the task with {goal} in it, its goal, another goal, the rules for the first goal, and the start for each S.
KINDS = {
    "growing": (
        task('moves = ["+1", "+2", "*3"]\nend = "s >= {goal}"', 'S = "1..{goal}-1"'),
        134, 200, one_heap(lambda s: (s + 1, s + 2, 3 * s), lambda s: s >= 134), lambda s: (s,),
    ),
    "shrinking": (
        task('moves = ["-2", "-5", "//3"]\nend = "s <= {goal}"', 'S = "{goal}+1.."'),
        19, 31, one_heap(lambda s: (s - 2, s - 5, s // 3), lambda s: s <= 19), lambda s: (s,),
    ),
    "two heaps": (
        task('heaps = ["a", "b"]\nmoves = ["+1", "*2"]\nend = "a + b >= {goal}"',
             'position = "7, S"\nS = "1..{goal}-8"'),
        77, 101, Rules(either_heap, lambda p: sum(p) >= 77), lambda s: (7, s),
    ),
    "parity": (
        task('moves = ["+1", { do = "+3", when = "s % 2 == 0", otherwise = "*2" }]\nend = "s >= {goal}"',
             'S = "1..{goal}-1"'),
        50, 73, one_heap(lambda s: (s + 1, s + 3 if s % 2 == 0 else 2 * s), lambda s: s >= 50), lambda s: (s,),
    ),
    "overshoot": (
        task('moves = ["+1", "*2", "*3"]\nend = "s >= {goal}"\nwinner = "last if s <= 60 else other"',
             'S = "1..{goal}-1"'),
        36, 45, one_heap(lambda s: (s + 1, 2 * s, 3 * s), lambda s: s >= 36, last_mover_wins=lambda p: p[0] <= 60),
        lambda s: (s,),
    ),
    "misere": (
        task('moves = ["+1..2", "*2"]\nend = "s >= {goal}"\nwinner = "other"', 'S = "1..{goal}-1"'),
        20, 33, one_heap(lambda s: (s + 1, s + 2, 2 * s), lambda s: s >= 20, last_mover_wins=lambda p: False),
        lambda s: (s,),
    ),
    "stuck": (
        task('moves = ["-4", "-7"]\nend = "s == {goal}"', 'S = "1..60"'),
        2, 9, one_heap(lambda s: (s - 4, s - 7), lambda s: s == 2), lambda s: (s,),
    ),
    "no repeats": (
        task('moves = ["+1", "+2", "*2"]\nend = "s >= {goal}"\nno_repeat = "opponent"', 'S = "1..{goal}-1"'),
        34, 55, Rules(unrepeated, lambda p: p[0] >= 34), lambda s: (s, 0),
    ),
}  # fmt: skip


def text_of(kind, goal=None):
    text, usual, *_ = KINDS[kind]
    return text.replace("{goal}", str(goal or usual))
