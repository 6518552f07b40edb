"""`position` and `grundy` as people type them."""

import pytest

from tests.heapbase.classics import reference


@pytest.mark.parametrize(
    ("plain", "spellings"),
    [
        ("chocolate 5 7 9", ["chocolate 5x7x9", "Chocolate 5×7×9", "chocolate 5 x 7 x 9", "chocolate (5, 7, 9)"]),
        ("misere-nim 1 2", ["misère nim 1 2", "misere_nim 1,2", "Misère-Nim 1 2"]),
        ("moores-nim k=2 1 2", ["Moore's nim k=2 1 2", "moore 1 2 K=2"]),
        ("nim 1000000 1023", ["nim 10^6 2**10-1", "nim 1e6 1_023"]),
        ("turning-corners 2,3", ["turning corners 2 3", "turning-corners (2,3)"]),
    ],
)
def test_spellings(cli, plain, spellings):
    expected = cli("position", *plain.split(), "--json").json
    assert expected
    for spelling in spellings:
        assert cli("position", *spelling.split(), "--json").json == cli("position", spelling, "--json").json == expected


def test_position_as_text_and_as_json(cli):
    assert cli("position", "chocolate", "5x7x9").stdout.splitlines() == [
        "chocolate (5, 7, 9): the player to move wins (N)",
        "Grundy value: 10",
        "By theorem: chocolate is Nim on the sides less one (Bouton's theorem)",
        "Winning moves:",
        "  shorten side 3 from 9 to 3 -> (5, 7, 3)",
    ]
    (found,) = cli("position", "nim", 10**30, "+", "kayles", 1, "--json").json
    assert (found["outcome"], found["grundy"], found["method"]) == ("win", 10**30 + 1, "theorem")
    assert [move["to"] for move in found["winning_moves"]] == [[[1], [1]]]
    assert "(the first 2; see --limit)" in cli("position", "nim", 1, 1, 1, "--limit", 2).stdout


@pytest.mark.parametrize("game", [".77", "0.77", ".770", "Kayles", "octal .77", "stripes 1 2", "stripes lengths=2,1"])
def test_grundy_as_json(cli, game):
    values = reference.heap_values(reference.octal(".77"), 200)
    assert cli("grundy", *game.split(), "--upto", 200, "--json").json == [
        {"values": values, "preperiod": 71, "period": 12}
    ]
    assert cli("grundy", *game.split(), "--json").json == [{"values": values[:101], "preperiod": None, "period": None}]


def test_grundy_as_text(cli):
    lines = cli("grundy", "bounded-nim", "m=2", "--upto", "1e4").stdout.splitlines()
    assert lines[0].split() == ["0:", *"01201201201201201201"]
    assert lines[-3].startswith("... and 8,000 more")
    assert lines[-1] == "Period 3 from heap 0 on, proved."
    assert cli("grundy", "nim", "--upto", 3).stdout.startswith("0: 0 1 2 3\n")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("position nom 3", "did you mean 'nim'?"),
        ("position nim", "give the heaps; for example: nim 3 4 5"),
        ("position nim 3 -4", "at least 0, not -4"),
        ("position nim 3.5", "'3.5' is not a whole number"),
        ("position nim 1,000,000", "is unclear"),
        ("position nim 9^99999", "limit of 4,000 digits"),
        ("position nim 3 --jsn", "'--jsn' is not an option"),
        ("position nim m=3 4", "no setting 'm'"),
        ("position nim 3 +", "a game is missing"),
        ("position nim 3 + misere-nim 4", "game 2 (misere-nim), but misere play has none"),
        ("position nim 3 + wythoff 10^9 5", "too large for a table"),
        ("position bounded-nim 7", "as m=..."),
        ("position bounded-nim m=0 7", "from 1"),
        ("position chocolate 3x0", "at least 1"),
        ("position wythoff 1 2 3", "give 2 heaps"),
        ("position chomp 5 5 3", "rows=5,5,3"),
        ("position chomp rows=3,5", "none longer than the one above"),
        ("position ring 1 2", "must be 0"),
        ("position turning-corners 1,2 3", "two coordinates"),
        ("position turning-corners 1,2 1,2", "named twice"),
        ("position graph absent.txt A", "no file 'absent.txt'"),
        ("position absent.txt A", "position graph absent.txt VERTEX"),
        ("position grundys-game 10^9", "no period of this game is known"),
        ("position subtract-a-square 10^30", "has no theorem"),
        ("position subtract-a-square 1 2", "give 1 number(s), for: s"),
        ("position subtract-a-square -1", "s cannot be -1"),
        ("grundy .78", "not an octal code"),
        ("grundy 77", "not an octal code"),
        ("grundy .77 100", "for example: .77 --upto 100"),
        ("grundy .77 --upto -1", "0 or more"),
        ("grundy .77 --upto 10^12", "at most 1,000,000,000 values"),
        ("grundy .77 --name a.b", "cannot name a table"),
        ("grundy chomp", "no game of one heap"),
        ("grundy wythoff", "heapbase build wythoff --grundy"),
        ("grundy misere-nim", "normal play"),
    ],
)
def test_bad_input(cli, words, message):
    run = cli(*words.split())
    assert (run.returncode, run.stdout) == (2, "")
    assert message in run.stderr
