"""Tasks to word: one for each feature of the format, and random mixtures of the usual ones."""

from hypothesis import strategies as st

from heapbase_builder.rules.spec import convert_spec

ONE = {"game": {"moves": ["+1", "*2"], "end": "s >= 41"}, "start": {"S": "1..40"}}
DOWN = {"game": {"moves": ["-2", "//3"], "end": "s <= 11"}, "start": {"S": "12.."}}
TWO = {
    "game": {"heaps": ["a", "b"], "moves": ["+2", "*3"], "end": "a + b >= 61"},
    "start": {"position": "4, S", "S": "1..56"},
}
THREE = {
    "game": {"heaps": ["a", "b", "c"], "moves": ["+3", "*2"], "end": "a + b + c >= 70"},
    "start": {"position": "2, S, 2 * S", "S": "1..22"},
}
PLANE = {
    "game": {"numbers": ["x", "y"], "moves": ["x = 2 * x", "y += 3"], "end": "x * x + y * y > 144"},
    "start": {"position": "3, S", "S": "1..11"},
}
PAIRS = TWO | {"start": {"position": "K, S", "K": "1..20", "S": "1..30"}}


def task(base, start=None, ask=None, **game):
    questions = {"19": ask or {"where": "wins_in(2)", "answer": "min"}}
    return convert_spec({"game": base["game"] | game, "start": start or base["start"], "questions": questions})


def asking(where=None, answer="min", base=ONE, **more):
    return task(base, ask={"where": where, "answer": answer, **more})


# Those that the reader must read back.
READ = {
    "steps": task(ONE, moves=["+1", "+4", "+21", "*3"]),
    "many moves": task(ONE, moves=["+1", "*2", "+5", "*3", "+7"]),
    "range": task(ONE, moves=["+1..3", "*2"]),
    "any amount": task(DOWN, moves=["-1..heap"]),
    "square": task(ONE, moves=["+3", "**2"]),
    "round up": task(DOWN, moves=["-1", "/up:2"]),
    "exact division": task(DOWN, moves=["-1", {"do": "//3", "when": "s % 3 == 0"}]),
    "one and a half": task(ONE, moves=["+1", "*3//2"]),
    "guard": task(ONE, moves=["+1", {"do": "*2", "when": "s % 2 == 1"}]),
    "bound as a guard": task(ONE, moves=[{"do": "*3", "when": "s <= 10"}, "+2"]),
    "either-or": task(DOWN, moves=[{"do": "//2", "when": "s % 2 == 0", "otherwise": "-3"}, "-1"]),
    "stock": task(ONE, when="to_s <= 50"),
    "odd results": task(ONE, moves=["+1", "+2", "*3"], when="to_s % 2 == 1"),
    "pass once": task(ONE, moves=["+1", "*2", {"do": "pass", "uses": 1}]),
    "twice each": task(ONE, moves=["+1", {"do": "*2", "uses_each": 2}]),
    "own moves": task(ONE, moves=[{"do": "+1", "player": 1}, {"do": "*2", "player": 1}, {"do": "+3", "player": 2}]),
    "no repeat of the opponent": task(ONE, moves=["+1", "+2", "*2"], no_repeat="opponent"),
    "no repeat of one's own": task(ONE, moves=["+1", "+2", "*2"], no_repeat="own"),
    "no repeat of either": task(ONE, moves=["+1", "+2", "+5", "*2"], no_repeat="both"),
    "per heap": task(TWO, moves=[{"do": "+4", "on": "a"}, {"do": "+3", "on": "b"}, {"do": "*2", "on": "b"}]),
    "larger and smaller": task(TWO, moves=[{"do": "+1..3", "on": "larger"}, {"do": "*2", "on": "smaller"}]),
    "all heaps": task(TWO, moves=["+1", {"do": "+21", "on": "all"}, {"do": "*2", "on": "all"}]),
    "the other heap": task(TWO, moves=["+1", "+other"]),
    "two shrinking": task(TWO, {"position": "10, S", "S": "11.."}, moves=["-1", "/up:2"], end="a + b <= 20"),
    "three heaps": task(THREE),
    "plane": task(PLANE),
    "product": task(TWO, {"position": "3, S", "S": "1..30"}, end="a * b >= 123"),
    "either heap": task(TWO, end="max(a, b) >= 57"),
    "both heaps": task(TWO, end="min(a, b) >= 57"),
    "exact value": task(DOWN, {"S": "2..30"}, moves=["-1", "-3"], end="s == 1"),
    "no move left": task(DOWN, {"S": "1..30"}, moves=["-2", "-5"], end=None),
    "misère": task(ONE, winner="other"),
    "overshoot": task(ONE, winner="last if s <= 60 else other"),
    "forced overshoot": task(ONE, moves=["+9", "*2"], winner="last if s <= 44 else other"),
    "counted overshoot": task(TWO, winner="last if a + b <= 79 else other", losing_move_counts=True),
    "parity decides": task(DOWN, winner="last if s % 2 == 0 else other"),
    "filter": task(ONE, {"S": "1..40", "filter": "S % 10 != 0"}),
    "equal heaps": task(TWO, {"position": "S, S", "S": "1..30"}),
    "unknown goal": task(TWO, {"position": "4, 9", "X": "14..100"}, end="a + b >= X"),
    "winner": task(TWO, {"position": "4, 3"}, {"answer": "winner"}),
    "own starts": convert_spec(
        TWO
        | {
            "questions": {
                "19": {"where": "loses_in(1)", "answer": "min"},
                "20": {"where": "wins_in(2)", "answer": "max", "start": {"position": "S, S", "S": "1..30"}},
            }
        }
    ),
    "pairs": asking("loses_in(1)", "count", PAIRS),
    "unlucky": asking("some_move(wins_in(1))"),
    "missed win": asking("wins_in(1) and some_move(wins_in(1))", "max"),
    "any win": asking("wins()"),
    "any loss": asking("loses()", "max"),
    "within": asking("wins_within(3)"),
    "descending": asking("wins_in(2)", "largest(2)", descending=True),
    **{f"{verb} in {k}": asking(f"{verb}_in({k})") for verb in ("wins", "loses") for k in (1, 2, 3, 4, 21)},
    **{
        f"misère, {verb} in {k}": task(ONE, ask={"where": f"{verb}_in({k})", "answer": "min"}, winner="other")
        for verb in ("wins", "loses")
        for k in (1, 3)
    },
    **{
        f"answer {answer}": asking("wins_in(2)", answer)
        for answer in ("all", "max", "count", "sum", "product", "only", "exactly(5)", "smallest(3)", "min, max")
    },
}

# The reader may refuse these, but must not take them for something else.
WORDED = {
    "must change": task(DOWN, when="to_s != s"),
    "limited amount": task(ONE, moves=["+1..3", {"do": "+2", "uses": 21}]),
    "first move only": task(ONE, moves=["+1", {"do": "*3", "turn": "first"}, {"do": "*2", "turn": "later"}]),
    "a move of one player": task(ONE, moves=["+1", "*2", {"do": "+5", "player": 2}]),
    "divisor": task(DOWN, moves=["-1", {"do": "-k", "for": "k in 2..s-1", "when": "s % k == 0"}]),
    "up to half": task(DOWN, moves=["-1..heap//2"]),
    "any factor": task(ONE, moves=["+2", {"do": "*k", "for": "k in 2..31", "when": "to_s - s <= 30"}]),
    "two thirds": task(DOWN, moves=["-1", "*2//3", "*3//7"]),
    "double and add": task(ONE, moves=["+1", "*2+1"]),
    "no repeat of an amount": task(ONE, moves=["+1..3", "*2"], no_repeat="opponent"),
    "no repeat on two heaps": task(TWO, no_repeat="own"),
    "guard on a heap": task(TWO, moves=["+1", {"do": "*2", "when": "heap < other"}]),
    "transfer": task(TWO, moves=["+1", "a -= 2; b += 2"]),
    "formula": task(TWO, moves=["+1", "a, b = b, a + b"]),
    "smallest of three": task(THREE, moves=["+1", {"do": "*2", "on": "smaller"}]),
    "heaps meet": task(TWO, {"position": "13, S", "S": "1..23"}, moves=[{"do": "+1", "on": "smaller"}], end="a == b"),
    "difference": task(TWO, {"position": "13, S", "S": "1..23"}, end="abs(a - b) >= 30"),
    "prime": task(ONE, {"S": "1..40", "filter": "not prime(S)"}, end="prime(s)"),
    "no move wins": task(DOWN, {"S": "3..30"}, moves=["-3", "-5"], end="s <= 0", no_move="wins"),
    "named winner": task(TWO, winner="second if a + b >= 80 else first"),
    "three verdicts": task(ONE, winner="last if s <= 50 else first if s % 2 == 0 else second"),
    "draws": asking("draws()", "count"),
    "slow loss": asking("loses_in(2) or loses_in(3)"),
    "not at once": asking("wins() and not wins_in(1)", "all"),
    "no luck": asking("loses_in(2) and not unlucky()"),
    "second mistake": asking("some_move(some_move(wins_in(1)))"),
    "every move": asking("every_move(wins_in(2))"),
    "chosen moves": asking('some_move(loses_in(1), "+1")'),
    "either": asking("wins_in(1) or loses_in(2)"),
    "even starts": asking("loses() and S % 2 == 0"),
    "least sum": asking("wins_in(1)", "min", PAIRS, of="a + b"),
    "closest pair": asking("wins_in(2)", "min", PAIRS, by=["abs(K - S)", "K + S"]),
    "all pairs": asking("loses_in(1)", "all", PAIRS),
    "winning moves": task(ONE, {"S": 9}, {"first_move": "loses()", "of": "to_s"}),
    "two answers": asking("wins_in(2)", "smallest(2), count"),
    "two parts": task(ONE, ask=[{"where": f"wins_in({k})", "answer": "count"} for k in (1, 2)]),
}

_CLAIMS = [
    "some_move(wins_in(1))",
    "wins()",
    "loses()",
    *(f"{v}_in({k})" for v in ("wins", "loses") for k in (1, 2, 3)),
]
_ANSWERS = [
    "min",
    "max",
    "only",
    "all",
    "count",
    "sum",
    "product",
    "min, max",
    "exactly(2)",
    "smallest(2)",
    "largest(3)",
]


@st.composite
def usual_tasks(draw):
    count, grows = draw(st.integers(1, 3)), draw(st.booleans())
    heaps = ["s"] if count == 1 else list("abc"[:count])
    steps = draw(st.lists(st.integers(1, 125), min_size=1, max_size=4 - count, unique=True))
    factors = draw(st.lists(st.integers(2, 22), max_size=2, unique=True))
    scaling = "*" if grows else draw(st.sampled_from(["//", "/up:"]))
    moves = [f"{'+' if grows else '-'}{step}" for step in steps] + [f"{scaling}{factor}" for factor in factors]
    fixed = draw(st.lists(st.integers(1, 24), min_size=count - 1, max_size=count - 1))
    goal, total = sum(fixed) + draw(st.integers(3, 1200)), " + ".join(heaps)
    game = {"heaps": heaps, "moves": moves, "end": f"{total} {'>=' if grows else '<='} {goal}"}
    if count > 1 and draw(st.booleans()):
        game["moves"] = [{"do": move, "on": draw(st.sampled_from(heaps))} for move in moves]
    if count == 1 and len(moves) > 2:
        game["no_repeat"] = draw(st.sampled_from([None, "opponent", "own", "both"]))
    if grows:
        ceiling = f"last if {total} <= {goal + draw(st.integers(0, 200))} else other"
        game["winner"] = draw(st.sampled_from(["last", "last", "other", ceiling]))
    rest = goal - sum(fixed)
    start = {"position": ", ".join([*map(str, fixed), "S"]), "S": f"1..{rest - 1}" if grows else f"{rest + 1}.."}
    question = st.fixed_dictionaries({"where": st.sampled_from(_CLAIMS), "answer": st.sampled_from(_ANSWERS)})
    return convert_spec({"game": game, "start": start, "questions": {n: draw(question) for n in ("19", "20", "21")}})
