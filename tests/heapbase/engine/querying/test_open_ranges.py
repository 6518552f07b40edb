"""No result over an open range is silently partial."""

from functools import cache
from itertools import product

import pytest

import heapbase
from heapbase.engine.querying.scripts import run_script
from heapbase_builder.errors import LimitError
from heapbase_builder.store.store import Store
from tests.reference import Rules, memoised

pytestmark = pytest.mark.filterwarnings("error")
TASK = """
[game]
heaps = ["s"]
moves = ["-4", "-5", "//2"]
end = "s <= 56"
[start]
S = "57.."
[questions]
19 = { where = "loses_in(1)", answer = "min" }
"""


@pytest.fixture
def short(store):
    heapbase.solve(text=TASK, name="short")


@cache
def plies(s):
    """Odd if the player to move wins."""
    if s <= 56:
        return 0
    replies = [plies(to) for to in (s - 4, s - 5, s // 2)]
    losses = [reply for reply in replies if reply % 2 == 0]
    return 1 + (min(losses) if losses else max(replies))


def test_a_macro_covers_the_whole_range_and_leaves_the_table_as_it_is(short):
    before = heapbase.tables().rows()
    assert heapbase.sql("FROM short.wins_in(2)")["S"].to_list() == [*range(118, 123), *range(228, 236)]
    with heapbase.connect() as connection:
        found = connection.execute("FROM short.loses_within(?)", [3]).fetchall()
    assert found == [(s,) for s in range(57, 5000) if plies(s) in (2, 4, 6)]
    assert heapbase.tables().rows() == before


def test_a_macro_is_solved_before_the_query_begins_while_ctrl_c_can_stop_it(short):
    def interrupt(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_script(Store(), "FROM Short.wins_in(2)", lambda _: pytest.fail("the query began"), progress=interrupt)


def test_a_macro_says_when_it_has_no_proof(short):
    with pytest.warns(UserWarning, match=r"may be incomplete: only S = 57\.\."):
        heapbase.sql("FROM short.loses_in(25)")


def test_starts_say_how_far_they_go_however_they_are_reached(short, demo, cli):
    with pytest.warns(UserWarning, match=r"only S = 57\.\.") as caught:
        last = heapbase.sql("CREATE TEMP VIEW v AS FROM short.starts; SELECT max(S) FROM v").item()
    assert f"57..{last}," in str(caught[0].message)
    assert f"57..{last}," in cli("sql", "FROM short.starts", "--format", "csv").stderr
    with heapbase.connect() as connection, pytest.warns(UserWarning, match=f"57..{last},"):
        connection.execute("FROM short.starts").fetchall()
    assert cli("sql", "FROM short.answers, demo_2021.starts").stderr == ""


def test_a_family_says_so_too(monkeypatch):
    heapbase.sweep("shrinking", name="few", range={"goal": "10..11", "small": "1", "large": "2", "divisor": "2"})
    monkeypatch.setattr("heapbase.engine.querying.open_ranges._MOST_MEMBERS", 1)
    for query in ("FROM few.starts", "FROM few.wins_in(3)"):
        with pytest.warns(UserWarning, match="go only as far"):
            heapbase.sql(query)
    assert heapbase.sql("FROM few.tasks").height == 2


def test_a_family_s_macro_searches_the_whole_range(tmp_path):
    parameters = '[parameters]\ngoal = [56, 60]\nhalving = ["//2", "//3"]\n'
    (tmp_path / "few.toml").write_text(parameters + TASK.replace("56", "goal").replace('"//2"', '"halving"'))
    heapbase.sweep(tmp_path / "few.toml")
    expected = []
    for goal, divisor in product((56, 60), (2, 3)):
        rules = Rules(lambda p, d=divisor: [(p[0] - 4,), (p[0] - 5,), (p[0] // d,)], lambda p, g=goal: p[0] <= g)
        value = memoised(rules)
        expected += [(goal, f"//{divisor}", s) for s in range(57, 2000) if value((s,)) == ("win", 3)]
    assert heapbase.sql("FROM few.wins_in(2)").rows() == expected


def test_a_table_of_runs_says_how_far_it_goes_and_its_macros_go_further():
    goal = 10**12
    heapbase.solve(text=TASK.replace("56", str(goal)).replace("57", str(goal + 1)), name="huge")
    with pytest.warns(UserWarning, match=f"only S = {goal + 1}"):
        heapbase.sql("FROM huge.runs")
    # The lost starts come just after 2 * goal + 1, and a win is a move into them.
    lost = range(2 * goal + 2, 2 * goal + 6)
    won = {start for to in lost for start in (to + 4, to + 5, 2 * to, 2 * to + 1)}
    assert heapbase.sql("FROM huge.wins_in(2)")["S"].to_list() == sorted(won)
    with pytest.raises(LimitError, match="as runs"):
        heapbase.sql("FROM huge.wins_in(1)")


def test_a_macro_of_closed_runs_goes_deeper_than_the_questions():
    heapbase.solve(moves="+1 *2", end="s>=10**12", range=f"S=1..{10**12 - 1}", name="huge")
    half = 10**12 // 2
    assert heapbase.sql("FROM huge.wins_in(3)")["S"].to_list() == [half - 4]
    with pytest.raises(LimitError, match="depth of 20"):
        heapbase.sql("FROM huge.wins_in(30)")
