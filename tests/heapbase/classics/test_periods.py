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


def family(tmp_path, game, parameters='a = "1..3"\nb = "a+1..5"\nc = "b+1..7"'):
    path = tmp_path / "sets.toml"
    path.write_text(f"[parameters]\n{parameters}\n[game]\n{game}", encoding="utf-8")
    return path


def test_a_family_has_the_periods_of_its_members(tmp_path):
    swept = heapbase.sweep(family(tmp_path, 'moves = ["-a", "-b", "-c"]\n[start]\nS = "0..30"'), grundy=True)
    periods = heapbase.sql(f"FROM {swept.name}.periods").rows(named=True)
    stored = heapbase.sql("SELECT a, b, c, list(grundy ORDER BY s) FROM sets.positions WHERE s <= 30 GROUP BY ALL")
    values = {row[:3]: tuple(row[3]) for row in stored.rows()}
    assert swept.tasks == len(periods) == 28
    for row in periods:
        amounts = row["a"], row["b"], row["c"]
        octal, outcomes = (heapbase.grundy("subtraction", *amounts, upto=30, outcomes=asked) for asked in (False, True))
        assert (row["preperiod"], row["period"], values[amounts]) == (octal.preperiod, octal.period, octal.values)
        assert (row["outcome_preperiod"], row["outcome_period"]) == (outcomes.preperiod, outcomes.period)
    assert heapbase.verify("sets")[0].ok
    assert heapbase.build(name="sets", rebuild=True).rows == swept.positions


def test_a_family_that_does_not_repeat_has_values_and_no_periods(tmp_path):
    heapbase.sweep(
        family(tmp_path, 'moves = ["-1", "//k"]\nend = "s == 0"\n[start]\nS = "1..40"', 'k = "2..3"'), grundy=True
    )
    value = reference.grundy(reference.Rules(lambda p: [(p[0] - 1,), (p[0] // 3,)], lambda p: p == (0,)))
    assert heapbase.sql("SELECT DISTINCT period, outcome_period FROM sets.periods").rows() == [(None, None)]
    rows = heapbase.sql("SELECT s, grundy FROM sets.positions WHERE k = 3").rows()
    assert rows == [(heap, value((heap,))) for heap in range(1, 41)]


def test_a_misere_family_has_periods_of_outcomes_and_replaces_no_other_table(tmp_path):
    path = family(tmp_path, 'moves = ["-1..m"]\nwinner = "other"', 'm = "2..4"')
    heapbase.solve("demo-2022", name="mine")
    with pytest.raises(heapbase.InputError, match="holds something else"):
        heapbase.sweep(path, "mine", grundy=True)
    heapbase.sweep(path, grundy=True)
    rows = heapbase.sql("SELECT m, period, outcome_period FROM sets.periods").rows()
    assert rows == [(2, None, 3), (3, None, 4), (4, None, 5)]
