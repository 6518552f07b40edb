"""Parameters that range over moves and options."""

import pytest

import heapbase
from heapbase_builder.rules.spec import parse_spec
from tests import reference
from tests.heapbase.engine.families.cases import family, family_text

QUESTIONS = 'w2 = { where = "wins_in(2)" }\nl2 = { where = "loses_in(2)" }'
GAME = 'moves = ["+1", "extra"]\nend = "s >= goal"'
MOVES = {"+1": lambda s: s + 1, "+3": lambda s: s + 3, "*2": lambda s: s * 2}


def expected(moves, no_repeat, goal):
    """A position is the heap and the last move."""
    rules = reference.Rules(
        lambda p: [(MOVES[move](p[0]), move) for move in moves if no_repeat == "none" or move != p[1]],
        lambda p: p[0] >= goal,
    )
    values = reference.by_rounds(rules, [(s, "") for s in range(1, goal)])
    return [[s for s in range(1, goal) if values[s, ""] == value] for value in (("win", 3), ("loss", 4))]


def test_each_branch_has_the_answers_of_its_own_rules():
    parameters = 'first = ["+1", "+3"]; goal = "20..22"; second = ["+1", "+3", "*2"]; no_repeat = ["none", "opponent"]'
    game = 'moves = ["first", "second"]\nend = "s >= goal"'
    heapbase.sweep(family(f'{parameters}; constraint = "first < second"', game, questions=QUESTIONS), "fam")
    rows = heapbase.sql("SELECT first, second, no_repeat, goal, qw2, ql2 FROM fam.tasks").rows()
    assert len(rows) == 3 * 2 * 3
    assert {row[:2] for row in rows} == {("+1", "+3"), ("+1", "*2"), ("+3", "*2")}
    for first, second, no_repeat, goal, *key in rows:
        assert key == expected((first, second), no_repeat, goal)
    moves = "SELECT move, to_s FROM fam.moves WHERE (first, second, goal, s) = ('+3', '*2', 20, 8)"
    assert sorted(heapbase.sql(f"{moves} AND no_repeat = 'none'").rows()) == [("*2", 16), ("+3", 11)]
    assert heapbase.sql(f"{moves} AND last_move = 2").rows() == [("+3", 11)]
    assert heapbase.verify("fam")[0].problem is None


def test_members_are_worded_and_handed_out(tmp_path, cli):
    path = tmp_path / "mine.toml"
    questions = '19 = { where = "loses_in(1)", answer = "min" }'
    text = family_text('extra = ["*2", "*3"]; winner = ["last", "other"]; goal = "30..31"', GAME, questions=questions)
    path.write_text(text, encoding="utf-8")
    assert '--range "extra=*2"' in cli("write", path).stderr
    plain = family_text("goal = 30", 'moves = ["+1", "*3"]\nend = "s >= goal"\nwinner = "other"', questions=questions)
    worded = heapbase.write(path, range={"extra": "*3", "winner": "other", "goal": 30})
    assert worded == heapbase.write(parse_spec(plain))
    (variant,) = heapbase.variants(
        path, out=tmp_path / "set", count=1, where="extra = '*3' AND winner = 'other' AND goal = 30"
    ).variants
    assert variant.parameters == {"extra": "*3", "winner": "other", "goal": 30}
    assert (variant.statement, variant.answers) == (worded, heapbase.solve(parse_spec(plain)).answers)
    assert cli("sheet", "--sql", "FROM mine.tasks WHERE well_formed", "--out", tmp_path / "key.csv").returncode == 0
    assert cli("export", "mine", "--out", tmp_path / "mine.duckdb").returncode == 0
    assert "extra=*3, winner=other" in cli("read", path).stdout


@pytest.mark.parametrize(
    ("parameters", "game", "message"),
    [
        ('extra = ["+2", 3]', GAME, "either numbers or texts"),
        ('extra = ["+2"]; spare = ["+3"]', GAME, "parameters.spare: .* must be an entry of game.moves"),
        ('extra = ["+2", "+&"]', GAME, r"extra=\+&: move 2"),
        ('extra = ["+2"]; no_repeat = ["oponent"]', GAME, "did you mean 'opponent'"),
        ('extra = ["+2"]; no_repeat = ["none"]', GAME + '\nno_repeat = "own"', "it is a parameter too"),
        ('extra = ["+2"]; winner = ["none"]', GAME, "winner=none: game.winner"),
        ('extra = ["+2", "+3"]', 'moves = ["extra"]\nend = "s >= goal + extra"', "game.end: .*'extra'"),
        (f"extra = {[f'+{step}' for step in range(300)]}", GAME, "the limit is 256"),
    ],
)
def test_bad_choices(parameters, game, message):
    with pytest.raises(heapbase.InputError, match=message):
        heapbase.sweep(family(f"goal = 9; {parameters}", game))
