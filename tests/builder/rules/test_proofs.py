"""Whatever interval arithmetic proves must hold at every position, by a plain depth-limited search."""

import random
from functools import cache
from math import inf

import pytest

from heapbase_builder.rules.proofs import Prover
from heapbase_builder.rules.reach import enclose, start_box
from heapbase_builder.rules.spec import QuestionSpec, TaskSpec
from heapbase_builder.rules.task import compile_task
from tests import reference
from tests.random_games import random_game

GAMES = 45


def conditions(rules):
    def moves(position):
        return [] if rules.end(position) else rules.moves(position)

    @cache
    def within(position, outcome, plies):
        if final := reference.final_value(rules, position):
            return final[0] == outcome and final[1] <= plies
        quantifier, reply = (any, "loss") if outcome == "win" else (all, "win")
        return plies > 0 and quantifier(within(after, reply, plies - 1) for after in moves(position))

    def wins_in(position, depth):
        return within(position, "win", 2 * depth) and not within(position, "win", 2 * depth - 2)

    return {
        "wins_in(1)": lambda p: wins_in(p, 1),
        "wins_in(2)": lambda p: wins_in(p, 2),
        "not wins_within(1)": lambda p: not within(p, "win", 2),
        "loses_within(1)": lambda p: within(p, "loss", 3),
        "not loses_in(0)": lambda p: not within(p, "loss", 1),
        "unlucky()": lambda p: any(wins_in(q, 1) for q in moves(p)),
        "not some_move(finished())": lambda p: not any(rules.end(q) for q in moves(p)),
        "every_move(wins_in(1))": lambda p: bool(moves(p)) and all(wins_in(q, 1) for q in moves(p)),
        "not every_move(not finished())": lambda p: not moves(p) or any(rules.end(q) for q in moves(p)),
    }


def tasks():
    for seed in range(100, 100 + GAMES):
        game = random_game(seed, ["growing", "shrinking", "cyclic"][seed % 3])
        fixed, tests = (1, 2)[: len(game.spec.heaps) - 1], conditions(game.rules)
        start = {"position": ", ".join(map(str, [*fixed, "S"])), "S": "1.."}
        questions = {where: QuestionSpec(where) for where in tests}
        yield game, fixed, tests, compile_task(TaskSpec(game=game.spec, start=start, questions=questions))


@pytest.mark.slow
def test_no_start_fits_where_that_is_proved():
    chance, proved = random.Random(0), 0
    for game, fixed, tests, task in tasks():
        prover = Prover(task.game)
        for where, (part,) in task.questions.items():
            for width in (0, 2, 9, inf):
                low = chance.randint(0, game.top)
                if prover.none_fit(part, {"hb_u_s": (low, low + width)}):
                    starts = [(*fixed, s) for s in range(low, low + min(width, 60) + 1)]
                    live = [position for position in starts if not game.rules.end(position)]
                    assert not any(map(tests[where], live)), (game.spec, where, low, width)
                    proved += bool(live)
    assert proved > 8 * GAMES


def test_the_enclosing_box_holds_all_play():
    for game, fixed, _, task in tasks():
        box = enclose(task.game, start_box(task.game, task.start, {"hb_u_s": (4, 9)}))
        for position in reference.reachable(game.rules, [(*fixed, s) for s in range(4, 10)]):
            inside = all(low <= value <= high for value, (low, high) in zip(position, box.values(), strict=True))
            assert inside or game.rules.end(position), (game.spec, position)
