"""Small families that between them take every path of a sweep."""

from heapbase_builder.rules.spec import parse_spec

EXAM = """
19 = { where = "some_move(wins_in(1))", answer = "min" }
20 = { where = "wins_in(2)", answer = "exactly(2)" }
21 = { where = "loses_in(2)", answer = "max" }
"""
PLAIN_GAME = 'moves = ["+step", "*2"]\nend = "s >= goal"'


def family_text(parameters, game=PLAIN_GAME, start='S = "1..goal-1"', questions=EXAM):
    lines = parameters.replace("; ", "\n")
    return f"[parameters]\n{lines}\n[game]\n{game}\n[start]\n{start}\n[questions]\n{questions}"


def family(*arguments, **options):
    return parse_spec(family_text(*arguments, **options))


CASES = {
    "every kind of question": family(
        'step = "1..3"; goal = [23, 40]',
        questions="""
        a = { where = "every_move(wins_within(2)) and not loses_in(1)", answer = "min, max, count" }
        b = { where = "count_moves(loses() or finished()) == 2", answer = "sum", of = "S * step" }
        c = { where = "some_move(every_move(wins_in(1)), '*2')", answer = "largest(2)", descending = true }
        d = [{ where = "depth() == 3", answer = "only" }, { where = "plies() > 4 and winner() == 2", by = "-S" }]
        e = { where = "S > goal // 3", first_move = "loses_in(1)", of = ["S", "to_s"] }
        f = { answer = "winner", start = { position = "step + 4" } }
        """,
    ),
    "a table shared by starts": family(
        'first = "2..5"; step = "1..2"; goal = "20..21"; gap = "first..first+1"',
        'heaps = ["a", "b"]\nmoves = ["+step", "*2"]\nend = "a + b >= goal"',
        'position = "first, S"\nS = "gap..goal-first-1"\nfilter = "S % 7 != first"',
    ),
    "parameters in the starts alone": family('top = "5..8"', 'moves = ["-1", "-3"]', 'S = "1..top"', ""),
    "an open range": family(
        'take = "2..3"; parts = "1..3"; goal = [7, 30]',
        'moves = ["-take", "//parts"]\nend = "s <= goal"',
        'S = "goal+1.."',
    ),
    "an open range with no proof": family(
        'take = "2..4"',
        'moves = ["-1", "-take"]',
        'S = "1.."',
        'a = { where = "loses()", answer = "smallest(3)" }\nb = { where = "loses()", answer = "count" }\n'
        'c = { where = "loses() and S > 5000 * take", answer = "min" }',
    ),
    "two shrinking heaps": family(
        'first = "9..11"; goal = "12..13"',
        'heaps = ["a", "b"]\nmoves = ["-1", "/up:2"]\nend = "a + b <= goal"',
        'position = "first, S"\nS = "goal-first+1.."',
    ),
    "steps of either sign, and draws": family(
        'step = "-2..2"; goal = "15..16"',
        questions=EXAM + 'd = { where = "draws()", answer = "count" }',
    ),
    "an overshoot that counts": family(
        'step = "1..2"; goal = "20..21"; top = "goal+3..goal+4"',
        PLAIN_GAME + '\nwinner = "last if s <= top else other"\nlosing_move_counts = true',
    ),
    "memory": family(
        'step = "2..3"; goal = "21..23"',
        'moves = ["+1", "+step", "*2", { do = "pass", uses = 1 }]\nno_repeat = "opponent"\nend = "s >= goal"',
    ),
    "no repeats of a ranged amount": family(
        'least = "1..2"; most = "least+1..4"',
        'moves = ["-least..most", "//2"]\nno_repeat = "own"\nend = "s <= 3"',
        'S = "4..30"',
    ),
    "ranged and guarded moves": family(
        'most = "0..3"; goal = "18..19"',
        'moves = ["+1..most", { do = "*2", when = "s % most == 0", otherwise = "+5" }]\nend = "s >= goal or s == 11"',
    ),
    "unbounded play": family(
        'back = "1..2"; goal = "6..7"',
        'numbers = ["x", "y"]\nmoves = ["x += 2", "x -= back; y += 1", "y -= 3"]\nend = "x >= goal"',
        'position = "S, 0"\nS = "-3..goal-1"',
    ),
    "answers that need a wider table": family(
        "goal = [150, 170]",
        'numbers = ["x", "y"]\nmoves = ["x += 1; y += 1", "x += 2; y -= 1"]\nend = "x >= goal"',
        'position = "S, 0"\nS = "1..3"',
        'a = { where = "loses()" }',
    ),
    "an unknown in the rules": family(
        'step = "1..3"',
        'moves = ["+step", "*2"]\nend = "s >= X"',
        'position = "5"\nX = "6..40"',
    ),
    "two unknowns": family(
        'goal = "11..13"',
        'heaps = ["a", "b"]\nmoves = ["+other", "+1"]\nend = "a + b >= goal"',
        'A = "1..goal"\nB = "1..4"',
        'a = { where = "loses_in(1)" }\nb = { where = "wins_in(2)", answer = "min", of = "a + b" }',
    ),
    "huge numbers": family(
        "base = [5, 3000000000, 2000000000000000000]; factor = [2, 7]",
        'moves = ["+1", "*factor"]\nend = "s >= base + 20"',
        'S = "base..base+19"',
    ),
    "moves and options": family(
        'extra = ["none", "+step", "*3"]; step = "2..3"; goal = "24..25"; no_repeat = ["none", "opponent"]; '
        'winner = ["last", "other"]; constraint = "step == 2 or goal == 25"',
        'moves = ["+1", { do = "extra", when = "s > 2" }, "*2"]\nend = "s >= goal"',
    ),
    "faulty members": family(
        'parts = "0..2"; goal = [0, 1, 9, 10]; low = [1, 9]',
        'moves = ["+1", "+goal//parts"]\nend = "s >= goal"',
        'S = "low..9"',
        EXAM + 'f = { where = "S == 9", of = "100 // (S - parts - 7)" }',
    ),
}
