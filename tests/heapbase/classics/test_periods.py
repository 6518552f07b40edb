"""Periods of users' own rules, through `grundy` and `position`."""

import pytest

import heapbase
from tests import reference

TAKE = (2, 5, 7)


def plain_rules(*, misere=False):
    return reference.Rules(lambda p: [(p[0] - k,) for k in TAKE if k <= p[0]], lambda p: False, stuck_loses=not misere)


@pytest.fixture
def rules(tmp_path):
    def write(more=""):
        path = tmp_path / "sub.toml"
        path.write_text(f'[game]\nmoves = ["-2", "-5", "-7"]\n{more}', encoding="utf-8")
        return path

    return write


def test_three_names_of_one_game_give_one_period(rules):
    value = reference.grundy(plain_rules())
    expected = (tuple(value((heap,)) for heap in range(11)), 0, 22)
    for game in (rules(), ".0300303", "subtraction 2,5,7", "subtraction take=7,2,5"):
        table = heapbase.grundy(game, upto=10)
        assert (table.values, table.preperiod, table.period) == expected


def test_outcomes_may_repeat_sooner_than_values():
    values, outcomes = (heapbase.grundy("subtraction 2 4 7", upto=6, outcomes=asked) for asked in (False, True))
    assert (values.preperiod, outcomes.preperiod, outcomes.values) == (8, 4, (0, 0, 1, 1, 1, 1, 0))


@pytest.mark.parametrize("heap", [10**18, 10**18 + 1, 10**40 + 5])
def test_a_huge_heap_is_like_a_small_one(rules, heap):
    small, value = 220 + heap % 22, reference.grundy(plain_rules())
    winning = [(heap - k,) for k in TAKE if value((small - k,)) == 0]
    for game in (rules(), "subtraction 2,5,7"):
        found = heapbase.position(game, heap)
        assert (found.grundy, [move.to for move in found.winning_moves]) == (value((small,)), winning)
    assert heapbase.position(rules(), heap, "+", "nim", value((small,))).outcome == "loss"


def test_misere_play_has_a_period_of_outcomes(rules):
    path, value = rules('winner = "other"'), reference.memoised(plain_rules(misere=True))
    with pytest.raises(heapbase.InputError, match="--outcomes"):
        heapbase.grundy(path)
    table = heapbase.grundy(path, upto=60, outcomes=True)
    assert (table.period, table.values) == (22, tuple(int(value((heap,))[0] == "win") for heap in range(61)))
    assert heapbase.position(path, 10**18).outcome == value((10**18 % 22,))[0]
