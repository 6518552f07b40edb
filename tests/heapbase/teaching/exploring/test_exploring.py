"""Formulas and charts of a family's answers, and pictures of its members."""

import math
import random
import re
from fractions import Fraction

import pytest

import heapbase
from heapbase.teaching.exploring.fitting import fit_formula
from tests import reference
from tests.heapbase.engine.families.cases import family

SLICE = {"small": 1, "large": 2, "factor": 2}


def evaluated(formula, value):
    """The answer that a reader gets from the text of a formula in N."""
    for case in formula.split("; "):
        if chosen := re.fullmatch(r"N mod (\d+) = ([\d, ]+): (.*)", case):
            if str(value % int(chosen[1])) not in chosen[2].split(", "):
                continue
            case = chosen[3]
        signs = {"⌊": "floor(", "⌈": "ceil(", "⌋": ")", "⌉": ")", "−": "-", "·": "*", "—": ""}
        names = {"N": Fraction(value), "floor": math.floor, "ceil": math.ceil}
        return tuple(eval(f"[{case.translate(str.maketrans(signs))}]", names))
    return None


def text_of(answers):
    fitted = fit_formula(answers)
    return fitted and "; ".join(fitted.texts("N"))


@pytest.mark.parametrize(
    ("answer", "text"),
    [
        (lambda n: (-(-n // 2) - 1,), "⌈N/2⌉ − 1"),
        (lambda n: (n // 3, 2 * n + 4), "⌊N/3⌋, 2·N + 4"),
        (lambda n: (7,), "7"),
        (lambda n: (100 - n,), "−N + 100"),
        (lambda n: ((2 * n + 1) // 5,), "⌊(2·N + 1)/5⌋"),
        (lambda n: () if n % 3 == 0 else (n,), "N mod 3 = 0: —; N mod 3 = 1, 2: N"),
        (lambda n: (n * n,), None),
        (lambda n: (math.isqrt(100 * n),), None),
        (lambda n: (), None),
    ],
)
def test_the_formula_as_a_person_would_write_it(answer, text):
    assert text_of({n: answer(n) for n in range(30, 130)}) == text


def test_a_formula_claims_only_values_at_which_it_is_right():
    chance = random.Random(1)
    for _ in range(20):
        modulus, spoiled = chance.randint(1, 3), chance.randint(-20, 10)
        lines = [(chance.randint(-5, 5), chance.randint(-30, 30), chance.randint(1, 5)) for _ in range(modulus)]
        answers = {}
        for n in range(-20, 400, chance.choice([1, 5])):
            slope, offset, divisor = lines[n % modulus]
            answers[n] = (10**6 + n * n if n <= spoiled else (slope * n + offset) // divisor,)
        checked = fit_formula(answers).checked
        assert checked == tuple(n for n in answers if n > spoiled)
        text = text_of(answers)
        assert all(evaluated(text, n) == answers[n] for n in checked)


def test_a_few_members_or_noise_give_no_formula():
    chance = random.Random(2)
    assert text_of({n: (n,) for n in range(4)}) is None
    assert text_of({n: (chance.randint(0, 50),) for n in range(200)}) is None


def test_formulas_of_a_family_against_the_reference(cli):
    questions = '19 = { where = "loses_in(1)", answer = "min" }\n20 = { where = "wins_in(2)", answer = "exactly(2)" }'
    spec = family('step = "1..2"; N = "20..70"', 'moves = ["+step", "*2"]\nend = "s >= N"', 'S = "1..N-1"', questions)
    heapbase.sweep(spec, "fam", answers_only=True)
    first, second = heapbase.formulas("fam", "n", range={"step": 1, "N": (25, 99)})
    assert (first.fixed, first.formula, first.checked) == ({"step": 1}, "⌈N/2⌉ − 1", tuple(range(25, 71)))
    pairs = {}
    for goal in range(25, 71):
        rules = reference.Rules(lambda p: [(p[0] + 1,), (p[0] * 2,)], lambda p, goal=goal: p[0] >= goal)
        values = reference.by_rounds(rules, [(s,) for s in range(1, goal)])
        if len(fits := tuple(s for s in range(1, goal) if values[s,] == ("win", 3))) == 2:
            pairs[goal] = fits
    assert {goal: evaluated(second.formula, goal) for goal in second.checked} == pairs
    assert second.note == f"checked for the {len(pairs)} members with N in 25..70 whose answer is exact"
    assert "step=1\n  19: ⌈N/2⌉ − 1   (checked for N = 20..70)\n" in cli("formulas", "fam", "--by", "N").stdout
    assert cli("formulas", "fam", "--by", "step", "--json").json[0]["formula"] is None
    for arguments, message in [
        (["formulas", "fam", "--by", "stp"], "did you mean 'step'"),
        (["formulas", "fam", "--by", "N", "--range", "N=5..9"], "no valid member"),
        (["plot", "fam", "--by", "N", "--question", "22"], "no question '22'"),
        (["plot", "fam", "--question", "19"], "--by"),
        (["plot", "demo-2024", "--by", "N"], "known: step, factor, goal"),
    ]:
        assert message in cli(*arguments).stderr


def test_a_chart_of_answers(tmp_path):
    chart = heapbase.plot("one-heap", by="goal", question=19, range=SLICE | {"goal": (31, 38)}, out=tmp_path / "a.svg")
    assert "goal    19\n31..32  15\n33..34  16\n35..36  17\n37..38  18\n" in chart.text
    assert chart.text.endswith("19: ⌈goal/2⌉ − 1   (проверено при goal = 31..38)\n")
    assert "проверено при goal = 31..38" in (tmp_path / "a.svg").read_text(encoding="utf-8")


def test_a_task_is_explored_with_its_other_numbers_kept():
    first, *others = heapbase.formulas("demo-2024", "goal")
    assert (first.fixed, first.formula, len(others)) == ({"step": 1, "factor": 2}, "⌈goal/2⌉ − 1", 2)
    assert 129 in first.checked


def test_a_chart_and_a_strip_of_a_choice():
    game, question = 'moves = ["+1", "extra"]\nend = "s >= goal"', '19 = { where = "loses_in(1)" }'
    heapbase.sweep(family('extra = ["+5", "*3"]; goal = "30..31"', game, questions=question), "fam")
    chart = heapbase.plot("fam", by="extra")
    assert chart.text.startswith("Ходы: +1. Конец: s ≥ goal\n")
    assert chart.text.endswith("goal = 30\n\nправила  19\n+5       24\n×3       9\n")
    assert "extra = *3  9" in heapbase.plot("fam", by="extra", language="en").text
    assert heapbase.plot("fam", by="goal").text.startswith(
        "Ходы: +1; +5. Конец: s ≥ goal\nЗависимость ответов от goal\n"
    )
    assert chart._repr_png_().startswith(b"\x89PNG")
    strip = heapbase.plot("fam", range={"extra": "*3", "goal": 31, "S": (10, 12)})
    assert strip.text.split()[-4:] == ["10", "11..12", "L1", "W1"]


def test_ranges_choose_the_members_of_a_picture():
    member = heapbase.plot("one-heap", range=SLICE | {"goal": 50, "S": (24, 26)})
    assert member.text.split()[-4:] == ["24", "25..26", "L1", "W1"]
    goals = heapbase.plot("one-heap", range={"goal": (47, 50), "S": (23, 24)} | SLICE)
    assert "24 |..##\n23 |##++\n" in goals.text
