"""Strategies are replayed under the reference solver's rules."""

import pytest

from heapbase.teaching.explaining.tablebases import covering, stored
from heapbase_builder.progress import silent
from heapbase_builder.rules.spec import TaskSpec
from heapbase_builder.rules.task import compile_task
from heapbase_builder.store.store import Store
from tests.random_games import random_game
from tests.reference import by_rounds


def check_branch(branch, rules, values):
    position, (outcome, plies) = branch.step.position, values[branch.step.position]
    assert (branch.step.value.outcome, branch.step.value.plies) == (outcome, plies)
    moves = set() if rules.end(position) else set(rules.moves(position))
    shown = [reply.step.position for reply in branch.replies]
    assert branch.is_final == (not moves)
    assert set(shown) <= moves and len(set(shown)) == len(shown)
    if outcome == "loss":
        assert len(shown) + branch.hidden == len(moves)
    elif shown:
        assert [values[reply] for reply in shown] == [("loss", plies - 1)]
    for reply in branch.replies:
        check_branch(reply, rules, values)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("shape", ["growing", "shrinking", "cyclic"])
def test_a_strategy_has_all_moves_of_the_loser_and_a_fastest_one_of_the_winner(shape, seed):
    game = random_game(seed, shape)
    game.build(0, game.top)
    positions = game.box(0, game.top)
    values = by_rounds(game.rules, positions)
    with stored(Store(), "game", compile_task(TaskSpec(game=game.spec))) as table:
        for position in positions[:: len(positions) // 12]:
            if values[position][0] == "draw":
                assert values[table.best(position).position][0] == "draw"
                continue
            root = table.strategy(position, 40, 6)
            check_branch(root, game.rules, values)
            assert len(root.lines) <= 40 and root.height <= 6
            if values[position][1] <= 3:
                assert all(line[-1].is_final for line in root.lines)


def test_a_position_beyond_the_table_is_unknown_until_it_is_solved():
    game = random_game(1, "shrinking", plain=True)
    game.build(0, 8)
    far, task = (12,) * len(game.spec.heaps), compile_task(TaskSpec(game=game.spec))
    with stored(Store(), "game", task) as table:
        assert table.value(far).code == "?"
        with covering(table, task, far, silent) as wider:
            assert (wider.value(far).outcome, wider.value(far).plies) == by_rounds(game.rules, [far])[far]
    assert Store().names() == ["game"]
