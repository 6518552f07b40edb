import hashlib
import random
from array import array

import pytest

from heapbase_builder.classics import sparse
from heapbase_builder.classics.octal import GRUNDYS_GAME, SplittingGame, proved_period
from heapbase_builder.classics.sequence import GrundySequence, grundy_values
from heapbase_builder.classics.sparse import SparseSolver, best_mask
from heapbase_builder.errors import InputError
from tests.heapbase.classics import reference

RANDOM = random.Random(8)
CODES = [RANDOM.choice(["", "", "4"]) + "." + "".join(RANDOM.choices("01234567", k=k)) for k in (1, 2, 3, 4, 6) * 3]


def compiled(game, count, mask=None):
    values = array("H")
    solver = SparseSolver(game, values, mask)
    while len(values) < count:
        solver.advance(count)
    return values.tolist(), solver


@pytest.mark.parametrize("code", [*CODES, ".0", ".127", "grundy"])
def test_any_mask_gives_the_values_of_the_definition(code):
    game = GRUNDYS_GAME if code == "grundy" else SplittingGame.from_code(code)
    expected = reference.heap_values(reference.unequal_splits if code == "grundy" else reference.octal(code), 750)
    for mask in (None, 0, 2, 6, 0b11100, 0b1010110, *([3, 1] if code == ".127" else [])):
        assert compiled(game, 751, mask)[0] == expected
    assert grundy_values(game, 750)[0].tolist() == expected


@pytest.mark.parametrize("code", [".16", ".56", ".127", ".007", ".376", "4.045", ".6", "grundy"])
def test_long_runs_agree_with_the_definition_at_their_end(code):
    game = GRUNDYS_GAME if code == "grundy" else SplittingGame.from_code(code)
    values = compiled(game, 20_000)[0]
    assert all(values[heap] == game.value_by_definition(values, heap) for heap in range(19_999, 0, -397))


def test_the_mask_is_chosen_from_the_values():
    assert compiled(SplittingGame.from_code(".16"), 30_000)[1].mask == 0x1E << 1
    assert compiled(SplittingGame.from_code(".127"), 60_000)[1].mask & 1, "the parity of the heap is mixed in"


def test_the_best_mask_is_the_best_of_all():
    counts = random.Random(1).choices(range(100), k=32)
    rare = [sum(count for tag, count in enumerate(counts) if (tag & mask).bit_count() % 2 == 0) for mask in range(32)]
    assert best_mask(counts, by_size=True) == (rare.index(min(rare)), min(rare))
    assert best_mask(counts, by_size=False)[1] == min(rare[::2])


def test_values_above_the_first_word_of_marks():
    assert compiled(SplittingGame([0] + [3] * 300), 1_000)[0] == [heap % 301 for heap in range(1_000)]


def test_a_value_that_does_not_fit_is_refused(monkeypatch):
    monkeypatch.setattr(sparse, "sparse_kernel", lambda: lambda **arguments: arguments["start"])
    with pytest.raises(InputError, match="beyond the limit of 65,535"):
        compiled(GRUNDYS_GAME, 10)


def test_a_period_needs_exactly_the_values_of_the_theorem():
    kayles = SplittingGame.from_code(".77")
    needed = 2 * 71 + 2 * 12 + 2
    assert grundy_values(kayles, needed - 2)[1] is None
    assert grundy_values(kayles, needed - 1)[1] == (71, 12)


@pytest.mark.parametrize("code", [".4", ".04", ".004", "4", ".33", ".0", ".05", ".102", *CODES[:8]])
def test_a_proved_period_holds_for_good_and_is_the_least(code):
    game, values = SplittingGame.from_code(code), reference.heap_values(reference.octal(code), 400)
    periods = {proved_period(game, memoryview(array("H", values[:count]))) for count in range(300)} - {None}
    assert len(periods) <= 1
    for start, length in periods:
        assert values[start:-length] == values[start + length :]
        assert start == 0 or values[start - 1] != values[start - 1 + length]
        assert all(values[200:-shorter] != values[200 + shorter :] for shorter in range(1, length))


def test_a_match_between_the_bytes_of_two_values_is_no_period():
    values = array("H", [0x0101] * 30 + [0x0001])
    assert proved_period(SplittingGame.from_code(".3"), memoryview(values)) is None


def test_work_is_bounded():
    sequence = GrundySequence(SplittingGame.from_code(".6"))
    assert not sequence.reach(10**30, most_work=10**6)
    assert sequence.period is None


@pytest.mark.parametrize("code", ["", ".", "77", ".8", "1.3", "0.7.7", "7", ".7 7"])
def test_bad_codes(code):
    with pytest.raises(InputError, match="not an octal code"):
        SplittingGame.from_code(code)


def test_published_short_periods(shared):
    known = reference.published(shared)
    for game in [*known["octal_short"]["games"], known["kayles"], known["dawsons_chess"], known["dawsons_kayles"]]:
        values, period = grundy_values(SplittingGame.from_code(game["code"]), 1_000)
        first = game.get("first_values") or game["values"]
        assert (period, values[: len(first)].tolist()) == ((game["preperiod"], game["period"]), first), game["code"]


def test_published_long_periods(shared):
    games = [game for game in reference.published(shared)["octal_long"] if game["sha256"]["count"] < 10**6]
    assert len(games) == 8
    for game in games:
        values, period = grundy_values(SplittingGame.from_code(game["code"]), game["sha256"]["count"] - 1)
        assert period == (game["preperiod"], game["period"])
        assert hashlib.sha256(values).hexdigest() == game["sha256"]["hex"]


def test_published_values_without_a_period(shared):
    known = reference.published(shared)
    values, period = grundy_values(GRUNDYS_GAME, 30_000)
    assert period is None
    assert values[:200].tolist() == known["grundys_game"]["values"][:200]
    assert [heap for heap, value in enumerate(values) if not value] == known["grundys_game"]["zeros_up_to_1000000"]
    pairs = list(zip(*(grundy_values(SplittingGame.from_code(code), 600)[0] for code in (".161", ".36")), strict=True))
    first = next(heap for heap, (one, other) in enumerate(pairs) if one != other)
    assert first == known["octal_161_vs_36"]["first_difference_at"]
    assert list(pairs[first]) == known["octal_161_vs_36"]["values"]
