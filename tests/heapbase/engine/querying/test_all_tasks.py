"""all_tasks and all_answers."""

import pytest

import heapbase
from heapbase.engine.querying import overview
from heapbase.engine.querying.features import features_of
from heapbase_builder.rules.spec import parse_spec
from heapbase_builder.rules.task import compile_task


def test_connecting_solves_nothing(monkeypatch):
    monkeypatch.setattr(overview, "_solved_row", lambda *_: pytest.fail("solved"))
    with heapbase.connect() as connection:
        columns = {row[2]: row[3] for row in connection.execute("SHOW ALL TABLES").fetchall()}
    assert columns == overview.OVERVIEW_RELATIONS


def test_the_catalogue_and_the_store_are_listed_and_solved_once(short_catalogue, store, monkeypatch):
    keys = "SELECT name, heaps, q19, q20, q21 FROM all_tasks WHERE 'no_repeat' IN features ORDER BY name DESC LIMIT 1"
    assert heapbase.sql(keys).rows() == [("kp_110", 1, [31], [47], [35, 46])]
    assert heapbase.tables().is_empty()
    assert "повторять" in heapbase.sql("SELECT rules FROM all_tasks WHERE name = 'kp_095'").item()

    def refuse(*_):
        raise AssertionError("solved again")

    with monkeypatch.context() as patch:
        patch.setattr(overview, "_solved_row", refuse)
        heapbase.solve("kp-095")
        heapbase.solve(moves="+1", end="s>=4", range="S=1..3", name="kp_096")
        listed = heapbase.sql("SELECT name, q19 FROM all_tasks WHERE name LIKE 'kp_09_'").rows()
        assert listed == [("kp-096", [33]), ("kp_095", [21]), ("kp_096", None)]
        with heapbase.connect() as connection:
            answers = connection.execute("FROM all_answers WHERE name = 'kp_096' AND question = 'W1'").fetchall()
        assert answers == [("kp_096", "W1", [3], "exact")]

    cache = store / ".heapbase-all-tasks"
    cache.write_bytes(cache.read_bytes().replace(b"[47]", b"[48]"))
    next((store / "tables" / "kp_096").rglob("answers*")).write_bytes(b"")
    with pytest.warns(UserWarning, match="'kp_096' is damaged"):
        assert heapbase.sql(keys)["q20"].to_list() == [[47]]


def test_an_answer_too_long_for_a_list_is_null(short_catalogue):
    short_catalogue.clear()
    heapbase.solve(moves="+1 *2", end="s>=10**15", range="S=1..", name="big")
    answers = dict(heapbase.sql("SELECT question, answer FROM all_answers").rows())
    assert (answers["W1"], answers["L1"]) == (None, [10**15 // 2 - 1])


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ('moves = ["+1", "*2"]', "add multiply"),
        ('moves = ["+1"]\nwinner = "last if s <= 60 else other"', "add conditional_winner overshoot"),
        ('moves = ["+1"]\nwinner = "last if s % 2 == 0 else other"', "add conditional_winner"),
        ('moves = ["+1", "+2"]\nwinner = "other"\nno_repeat = "own"', "add misere no_repeat"),
        ('moves = ["+1..3", { do = "*2", when = "s % 2 == 0", uses = 1 }]', "add guards limited_uses multiply ranged"),
    ],
)
def test_features_follow_from_the_rules(rules, expected):
    spec = parse_spec(f'title = "overshoot, guards"\n[game]\nheaps = ["s"]\nend = "s >= 50"\n{rules}')
    assert features_of(compile_task(spec).model) == expected.split()
