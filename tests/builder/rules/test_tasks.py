import copy
import random
import tomllib

import pytest

from heapbase_builder.errors import InputError
from heapbase_builder.rules.spec import convert_spec, parse_spec
from heapbase_builder.rules.task import compile_task

TASK = """
[parameters]
goal = 30
[game]
heaps = ["a", "b"]
memory = { top = 0 }
moves = ["+1", { do = "*k", for = "k in 2..3", on = "smaller", when = "to_heap < 50", uses = 2 }, "a, top = b, a"]
end = "a + b >= goal"
winner = "last if a < 40 else other"
[start]
position = "7, S"
S = "1..goal-8"
[questions]
19 = { where = "some_move(wins_in(1), '+1')", answer = "min" }
20 = [{ where = "wins_in(2)", answer = "count" }, { first_move = "loses()", start = { position = "3, 4" } }]
"""


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("moves =", "movs =", "game: unknown key 'movs'; did you mean 'moves'"),
        ("[start]", "[stort]", "unknown key 'stort'; did you mean 'start'"),
        ('answer = "min"', 'anser = "min"', "questions.19: unknown key 'anser'"),
        ('"min"', '"minimum"', "questions.19.answer: unknown answer 'minimum'"),
        ("uses = 2", "usez = 2", r"game.moves\[1\]: unknown key 'usez'"),
        ('position = "7', 'postion = "7', "start: unknown key 'postion'; did you mean 'position'"),
        ('["+1",', '["/2",', "move 1: .*//2.*/up:2.*/exact:2"),
        ('["+1",', '["x2",', r"write \*2"),
        ('"smaller"', '"smaler"', "move 2, on: unknown heap 'smaler'; did you mean 'smaller'"),
        ("1..goal-8", "9..3", "start.S: the range 9..3 is empty"),
        ("1..goal-8", "1-22", "start.S: '1-22' is not a range"),
        ('"7, S"', '"S"', "start.position: the game has 2 heap"),
        ('"7, S"', '"7, 8"', "start: 'S' is neither"),
        ('["a", "b"]', '["a", "A"]', "used twice"),
        ('["a", "b"]', '["a", "depth"]', "'depth' is a reserved word"),
        ("goal = 30", 'goal = "30..40"', "family; run `heapbase sweep`"),
        ("else other", "else 3", "game.winner: must be"),
        ("'+1')", "'+2')", "no move has the label '\\+2'"),
        ("wins_in(1),", "wins_in(1) and S > 3,", "belongs to the start"),
        ("wins_in(2)", "win_in(2)", "did you mean 'wins_in'"),
        ('end = "a + b >= goal"', "end = a + b", "not valid TOML.*line 8"),
        ('end = "a + b >= goal"', 'end = "a > 1"\nend = "b > 1"', "given twice.*line 9"),
        ('end = "a + b >= goal"', "end = 5", "game.end: expected a text in quotes"),
        ("[parameters]", "format = 2\n[parameters]", "upgrade"),
    ],
)
def test_a_mistake_is_named_with_its_place(old, new, message):
    assert old in TASK
    with pytest.raises(InputError, match=message):
        compile_task(parse_spec(TASK.replace(old, new, 1)))


def test_a_task_copied_from_a_page():
    assert parse_spec("```toml" + TASK.replace(" ", "\u00a0") + "```\n") == parse_spec(TASK)


def key_of(game):
    return compile_task(parse_spec(f"[game]\n{game}")).game.key


def test_a_games_key_ignores_spelling_but_not_meaning():
    key = key_of('moves = ["+1", "*2"]\nend = "s>=29"')
    assert key == key_of('heaps = ["S"]\nmoves = ["s *= 2", "+ 1"]\nend = "S ≥ 28 + 1"')
    assert key != key_of('moves = ["+1", "*2"]\nend = "s>29"')
    assert key != key_of('moves = ["+1", "*2"]\nend = "s>=29"\nwinner = "other"')


def slots(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from slots(node[key])


JUNK = [
    0,
    -1,
    2**70,
    1.5,
    True,
    "",
    " ",
    "S",
    "..",
    "1..",
    "pass",
    "+",
    "-1..",
    "k in 1..a",
    "a",
    [],
    [[]],
    [""],
    {},
    {"do": ""},
]


@pytest.mark.slow
def test_fuzz_only_our_errors_come_out():
    chance, sound, compiled = random.Random(0), tomllib.loads(TASK), 0
    for _ in range(2500):
        data = copy.deepcopy(sound)
        for _ in range(chance.randint(1, 2)):
            owner, key = chance.choice(list(slots(data)))
            if isinstance(text := owner[key], str) and text and chance.random() < 0.5:
                cut = chance.randrange(len(text))
                owner[key] = text[:cut] + chance.choice(["", *"(),.=-1ak'"]) + text[cut + 1 :]
            elif chance.random() < 0.3:
                del owner[key]
            else:
                owner[key] = copy.deepcopy(chance.choice(JUNK))
        try:
            compiled += bool(compile_task(convert_spec(data)).game.moves)
        except InputError as error:
            assert str(error)
    assert 50 < compiled < 1500


def test_a_spec_that_is_changed_in_place_is_compiled_afresh():
    spec = parse_spec(TASK)
    before = compile_task(spec).game.key
    spec.parameters["goal"] = 31
    assert compile_task(spec).game.key != before
    assert compile_task(parse_spec(TASK)).spec.parameters == {"goal": 30}
