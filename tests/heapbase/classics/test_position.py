"""Each game's analyses against its bare rules."""

import random
from itertools import product

import pytest

import heapbase
from heapbase.classics import chomp, corners, theorems
from heapbase.classics.games import read_position
from heapbase.classics.nimbers import nim_product
from heapbase_builder.progress import silent
from tests.heapbase.classics import reference
from tests.heapbase.classics.reference import on_one_heap

NIM = reference.moore(1)
TRIPLES = list(product(range(6), repeat=3))
PAIRS = list(product(range(12), repeat=2))
GAMES = {
    "nim": (NIM, TRIPLES),
    "chocolate": (on_one_heap(lambda side: [(left,) for left in range(1, side)]), list(product((1, 2, 4), repeat=4))),
    "bounded-nim m=4": (on_one_heap(lambda heap: [(left,) for left in range(max(0, heap - 4), heap)]), PAIRS),
    "moores-nim k=1": (NIM, PAIRS[:30]),
    "moores-nim k=2": (reference.moore(2), [*TRIPLES[::5], *list(product(range(4), repeat=4))[::3]]),
    "moores-nim k=3": (reference.moore(3), list(product(range(3), repeat=5))[::4]),
    "euclid": (reference.euclid, list(product(range(25), repeat=2))),
    "ring": (reference.ring, [edges for size in range(1, 6) for edges in product(range(3), repeat=size) if 0 in edges]),
    "kayles": (on_one_heap(reference.octal(".77")), PAIRS[:90]),
    "4.12": (on_one_heap(reference.octal("4.12")), PAIRS[:60]),
    "grundys-game": (on_one_heap(reference.unequal_splits), PAIRS[:90]),
    "stripes lengths=2,5,2": (on_one_heap(reference.octal(".07007")), PAIRS),
    "turning-corners": (reference.corners, reference.corner_positions(4, 2)),
}


def words(position):
    return [",".join(map(str, field)) if isinstance(field, tuple) else str(field) for field in position]


def check(game_words, position, options, grundy):
    """The analysis, and the moves to every value, which sums rely on."""
    analysis = heapbase.position(*game_words)
    assert (analysis.outcome, analysis.grundy) == ("win" if grundy(position) else "loss", grundy(position))
    assert sorted(move.to for move in analysis.winning_moves) == sorted(o for o in options(position) if not grundy(o))
    assert analysis.complete
    found = read_position(game_words, None, silent)[1]
    for value in {1, 2, 3, 6} - {grundy(position)}:
        assert sorted(m.to for m in found.moves_to(value)) == sorted(o for o in options(position) if grundy(o) == value)


@pytest.mark.parametrize("game", GAMES)
def test_against_the_rules(game):
    options, positions = GAMES[game]
    grundy = reference.solver(options)
    for position in positions:
        check([*game.split(), *words(position)], position, options, grundy)


def test_chomp_against_the_rules():
    grundy = reference.solver(reference.chomp)
    for rows in [(1,), (2, 1), (4, 4, 4), (5, 5, 3), (3, 3, 3, 3, 3), (6, 2, 2, 1)]:
        check(["chomp", "rows=" + ",".join(map(str, rows))], rows, reference.chomp, grundy)


@pytest.mark.parametrize("size", [(1, 1), (1, 6), (6, 1), (2, 2), (2, 7), (7, 2), (3, 3), (6, 6)])
def test_chomp_theorems_against_the_table(size):
    proved, tabled = chomp.LargeRectangle(*size).analysis("chomp", 9), heapbase.position("chomp", *size)
    assert (proved.method, tabled.method) == ("theorem", "table")
    assert (proved.outcome, proved.winning_moves) == (tabled.outcome, tabled.winning_moves)
    assert proved.grundy in (None, tabled.grundy)


def test_chomp_beyond_the_table_says_what_is_not_known():
    analysis = heapbase.position("chomp 30x40")
    assert (analysis.outcome, analysis.grundy, analysis.winning_moves, analysis.complete) == ("win", None, (), False)
    assert heapbase.position("chomp 10^20x10^20").winning_moves[0].move == "eat row 2, column 2"


def test_misere_nim_against_the_rules():
    loses = {}
    for heaps in TRIPLES:
        winning = [option for option in NIM(heaps) if loses[option]]
        loses[heaps] = any(heaps) and not winning
        analysis = heapbase.position("misere-nim", *heaps)
        assert (analysis.outcome, analysis.grundy) == ("loss" if loses[heaps] else "win", None)
        assert sorted(move.to for move in analysis.winning_moves) == winning


def test_splits_repeat_with_the_period():
    values = reference.heap_values(reference.octal(".77"), 700)
    for heap in (699, 700):
        analysis = heapbase.position("kayles", heap, limit=1_000)
        expected = [left for left in reference.octal(".77")(heap) if not theorems.nim_sum(values[n] for n in left)]
        assert (analysis.method, analysis.complete) == ("theorem", True)
        assert sorted(move.to for move in analysis.winning_moves) == sorted(expected)
    huge = heapbase.position("kayles", 700 + 12 * 10**40, limit=3)
    assert (huge.grundy, len(huge.winning_moves), huge.complete) == (values[700], 3, False)


@pytest.mark.parametrize("game", ["nim", "misere-nim", "chocolate", "bounded-nim m=10^9", "moores-nim k=2", ".137"])
def test_winning_moves_from_huge_heaps_lead_to_losses(game):
    analysis = heapbase.position(game, 10**40 + 1, 7**45, 2**133, limit=5)
    assert analysis.method == "theorem"
    assert {heapbase.position(game, *move.to).outcome for move in analysis.winning_moves} == {"loss"}


def test_far_corners_always_get_a_move(monkeypatch):
    monkeypatch.setattr(corners, "_SHORT_SIDE", 0)
    generator = random.Random(4)
    for bits in [3, 5, 9, 17, 20, 33, 40, 64] * 8:
        heads = {tuple(generator.getrandbits(generator.randint(1, bits)) + 1 for _ in "xy") for _ in range(2)}
        analysis = heapbase.position("turning-corners", *words(heads), limit=2)
        assert bool(analysis.winning_moves) == bool(analysis.grundy)
        for move in analysis.winning_moves:
            flipped = heads ^ set(move.to)
            assert len(flipped) == 4 and max(flipped) in heads
            assert theorems.nim_sum(nim_product(*head) for head in move.to) == 0


def test_a_sum_against_the_rules():
    games = (NIM, on_one_heap(reference.octal(".77")), reference.chomp)

    def options(parts):
        return [(*parts[:i], option, *parts[i + 1 :]) for i, game in enumerate(games) for option in game(parts[i])]

    grundy = reference.solver(options)
    for heap, pins, width in product(range(4), range(6), range(1, 4)):
        typed = f"nim {heap} + kayles {pins} + chomp 2x{width}".split()
        check(typed, ((heap,), (pins,), (width, width)), options, grundy)


def test_published_chocolate(shared):
    for block, replies in reference.published(shared)["chocolate"]["winning_replies"].items():
        assert [list(move.to) for move in heapbase.position("chocolate", block).winning_moves] == replies
