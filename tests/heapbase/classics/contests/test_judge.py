import random
import subprocess
import sys
from itertools import product

import pytest

import heapbase
from heapbase.classics.contests.problems import PROBLEMS
from tests.heapbase.classics import reference


@pytest.mark.parametrize("problem", PROBLEMS)
def test_contest_cases(problem, shared, cli):
    cases = sorted((shared / "classics" / "contest" / problem).glob("*.in"))
    assert cases
    for case in cases:
        run = cli("judge", problem, stdin=case.read_bytes())
        assert (run.returncode, run.stdout) == (0, case.with_suffix(".out").read_text(encoding="utf-8")), case.name


def test_small_inputs_against_the_rules():
    nim, euclid, wythoff, ring = map(
        reference.solver, (reference.moore(1), reference.euclid, reference.wythoff, reference.ring)
    )
    for a, b in product(range(1, 14), repeat=2):
        assert heapbase.judge("nim", f"1 3 {a} {b} 3") == ("Yes\n" if nim((a, b, 3)) else "No\n")
        assert heapbase.judge("euclid", f"1 {a} {b}") == ("Stan wins\n" if euclid((a, b)) else "Ollie wins\n")
        assert heapbase.judge("wythoff", f"{a} {b}") == ("1\n" if wythoff((a, b)) else "0\n")
    for a, b, c, d in product(range(3), repeat=4):
        assert heapbase.judge("ring", f"5 {a} {b} {c} 0 {d}") == ("YES\n" if ring((a, b, c, 0, d)) else "NO\n")
    values = reference.heap_values(reference.octal(".0770007"), 60)[1:]
    answer = heapbase.judge("stripes", "7 2 3 60 " + " ".join(map(str, range(1, 61))))
    assert answer.split() == ["1" if value else "2" for value in values]


def test_green_game_against_play_to_the_first_repeat():
    generator = random.Random(2)
    for _ in range(200):
        anns, green, successors, text = reference.random_green_game(generator)
        starts = [field for field in successors if reference.ann_wins(anns, green, successors, (field,))]
        assert heapbase.judge("green-game", text).split() == [str(number) for number in (len(starts), *starts)]


def test_nim_move_at_the_full_limit():
    heaps = [2] * 499_996 + [10**9, 10**9, 1, 0]
    first, second = heapbase.judge("nim-move", " ".join(map(str, [len(heaps), *heaps]))).splitlines()
    assert first == "1 499999"
    assert second.split() == [*map(str, heaps[:-2]), "0", "0"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_input_from_windows(cli, encoding):
    assert cli("judge", "nim-move", stdin="\r\n2\r\n\r\n5 5\r\n".encode(encoding)).stdout == "lose\n"


@pytest.mark.parametrize(
    ("problem", "text", "message"),
    [
        ("nim", "", "the input is empty: the number of games is missing"),
        ("nim", "2\n1 5\n3 1 2", "cut off: heap 3 of 3 in game 2 is missing"),
        ("nim", "1\n2\n\n5 10000", "line 4: heap 2 of 2 in game 1 must be from 0 to 9,999, not 10000"),
        ("nim-move", "2 1 x", "heap 2 of 2 must be a whole number, not 'x'"),
        ("nim-move", "500001", "from 1 to 500,000"),
        ("wythoff", "1 -2", "from 0 to 1,000,000,000, not -2"),
        ("wythoff", "1 " + "9" * 5_000, "from 0 to 1,000,000,000"),
        ("wythoff", "1 2\n3", "line 2: the input should have ended before '3'"),
        ("euclid", "1 0 5", "number 1 of 2 in pair 1 must be from 1"),
        ("euclid", "1 2147483648 5", "to 2,147,483,647"),
        ("ring", "2 1 1", "one of the edges must be 0"),
        ("stripes", "1 2 3 1 1001", "board length 1 of 1 must be from 1 to 1,000"),
        ("green-game", "1 1\n0 1 2\n1 1 3", "line 3: successor 1 of 1 of field 2 must be from 1 to 2"),
        ("green-game", "101 0 " + "1 1 1 " * 101, "at most 100 fields may be green"),
        ("wytoff", "1 2", "did you mean 'wythoff'?"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_input_is_named_and_nothing_is_answered(cli, problem, text, message):
    run = cli("judge", problem, stdin=text)
    assert (run.returncode, run.stdout) == (2, "")
    assert message in run.stderr


def test_no_heavy_package_is_loaded():
    script = (
        "import atexit, sys; heavy = {'numpy', 'duckdb', 'pyarrow', 'polars', 'llvmlite', 'rich'};"
        "atexit.register(lambda: print(sorted(heavy & set(sys.modules))));"
        "from heapbase.cli.app import main; main(['judge', 'stripes'])"
    )
    run = subprocess.run([sys.executable, "-c", script], input="2 3 7 1 1000", capture_output=True, text=True)
    assert run.stdout.splitlines()[1:] == ["[]"]
