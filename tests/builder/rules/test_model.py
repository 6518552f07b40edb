import pytest
from msgspec.structs import replace

import heapbase
from heapbase_builder.errors import InputError
from heapbase_builder.rules.claims import Loses, Unlucky, Wins, claim_of
from heapbase_builder.rules.expressions import Const, substitute
from heapbase_builder.rules.model import Add, Divide, MoveRule, Rounding, mapped
from heapbase_builder.rules.plain import member_spec
from heapbase_builder.rules.remarks import remarks_on
from heapbase_builder.rules.spec import parse_spec
from heapbase_builder.rules.task import compile_task, model_of
from heapbase_builder.rules.written import spec_of
from heapbase_builder.shipped import DATA_FOLDER
from tests.heapbase.language.writing.shapes import READ, WORDED

CATALOGUE = [path for part in ("tasks", "games", "families") for path in sorted((DATA_FOLDER / part).rglob("*.toml"))]


def task(game='moves = ["+1", "*2"]', start='S = "1..19"', question='where = "wins()"', head=""):
    return parse_spec(f'{head}\n[game]\n{game}\nend = "s >= 20"\n[start]\n{start}\n[questions]\n19 = {{ {question} }}')


def test_a_model_is_written_back_as_the_same_task():
    specs = [*(parse_spec(path.read_text(encoding="utf-8")) for path in CATALOGUE), *READ.values(), *WORDED.values()]
    for spec in specs:
        model = model_of(spec)
        assert model_of(spec_of(model)) == model, spec


@pytest.mark.parametrize(
    ("where", "claim"),
    [
        ("WINS_IN(2)", Wins(2)),
        (" (wins_in( 1 + 1 ))", Wins(2)),
        ("loses_within(3)", Loses(3, within=True)),
        ("loses_in(0)", Loses(0)),
        ("wins_within(1)", Wins(1, within=True)),
        ("loses()", Loses()),
        ("some_move(Wins_In(1))", Unlucky()),
        ("some_move(wins_in(1), '+1')", None),
    ],
)
def test_a_claim_does_not_depend_on_its_spelling(where, claim):
    assert claim_of(model_of(task(question=f'where = "{where}"')).questions["19"][0].where) == claim


def test_a_model_is_changed_without_text():
    model = model_of(task('moves = ["+ 1", "/UP:2"]'))
    assert model.rules.moves == (MoveRule(Add(Const(1))), MoveRule(Divide(Const(2), Rounding.UP)))
    rules = mapped(model.rules, lambda expr: substitute(expr, {Const(2): Const(3), Const(20): Const(-4)}))
    game = spec_of(replace(model, rules=rules)).game
    assert (game.moves, game.end) == (("+1", "/up:3"), "s >= -4")


@pytest.mark.parametrize(
    ("move", "plain"),
    [("+p+1", "+3"), ("-p-1", "-3"), ("+1-p*2", "-3"), ("*p*2", "*4"), ("*3//p", "*3//2"), ("+1..p", "+1..2")],
)
def test_a_member_s_moves_are_plain_numbers(move, plain):
    family = task(f'moves = ["{move}"]', head='[parameters]\np = "1..3"')
    assert member_spec(family, {"p": 2}).game.moves == (plain,)


TWO_UNKNOWNS = """
[game]
heaps = ["a", "b"]
moves = ["a += 1", "b *= 2"]
end = "a + b >= 20"
[start]
K = "1..3"
S = "1..15"
[questions]
plain = { where = "wins_in(1)", answer = "min", of = "S" }
same = { where = "wins_in(1)", answer = "min", of = "S", start = { K = "1..3" } }
small = { where = "wins_in(1)", answer = "min", of = "S", start = { k = "1..3" } }
swapped = { where = "wins_in(1)", answer = "min", of = "S", start = { S = "1..15", K = "1..3" } }
pair = { where = "wins_in(1)", answer = "min", start = { K = 2, position = "K, S" } }
"""


def test_a_question_s_own_start_keeps_the_order_of_the_unknowns():
    answers = heapbase.solve(parse_spec(TWO_UNKNOWNS)).answers
    assert answers == {"plain": [9], "same": [9], "small": [9], "swapped": [9], "pair": [2, 9]}


def test_a_sweep_keeps_that_order_too():
    family = parse_spec('[parameters]\ngoal = "20..21"' + TWO_UNKNOWNS.replace(">= 20", ">= goal"))
    name = heapbase.sweep(family, name="unknowns").name
    query = f"SELECT answer FROM {name}.answers WHERE goal = 20 AND question IN ('plain', 'same', 'swapped')"
    assert heapbase.sql(query)["answer"].to_list() == [[9]] * 3


def test_a_new_unknown_stands_where_the_question_writes_it():
    spec = task('heaps = ["r", "s"]\nmoves = ["+1"]', question='start = { K = "1..2", S = "1..5" }')
    assert compile_task(spec).questions["19"][0].start.names == ["K", "S"]


def test_unknowns_named_after_the_heaps_go_to_those_heaps_beside_one_of_the_rules():
    spec = task('heaps = ["r", "s"]\nmoves = ["+x"]', start='S = "1..5"\nR = "6..7"\nX = "1..2"')
    assert spec_of(model_of(spec)).start["position"] == "R, S"


@pytest.mark.parametrize(
    ("spec", "codes"),
    [
        (task(start='position = "S+5"\nS = "1..9"', question='where = "some_move(s > 9)"'), ["two_meanings"]),
        (task(start='position = "S+5"\nS = "1..9"', question='first_move = "s > 9"'), ["two_meanings"]),
        (task(start='position = "S+5"\nS = "1..9"'), []),
        (task(question='where = "s > 3 and some_move(s > 9)"'), []),
        (task('moves = ["s = s^2 + s"]'), ["xor"]),
        (task(start='S = "1..4 ^ 2"'), ["xor"]),
        (task('moves = [{ do = "s = s ^ 20", label = "x^2" }]'), []),
    ],
)
def test_doubtful_spellings_are_remarked_on(spec, codes):
    assert [code for code, _ in remarks_on(compile_task(spec))] == codes


@pytest.mark.parametrize("players", ['["Аня"]', '["Аня", "Аня"]', '["Аня", " "]', '"Аня, Боря"', '["Аня", 2]'])
def test_players_are_two_different_names(players):
    with pytest.raises(InputError, match="players: give two different names"):
        compile_task(task(head=f"players = {players}"))
