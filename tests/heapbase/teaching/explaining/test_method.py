"""What a solution derives, read back from its text and compared with the reference solver."""

import re

import pypdf
import pytest

import heapbase
from heapbase.tasks import sources
from heapbase.teaching.explaining.derivation import derive
from heapbase.teaching.explaining.tablebases import stored
from heapbase_builder.rules.task import compile_task
from heapbase_builder.store.store import Store
from tests.heapbase.teaching.explaining.tasks import KINDS, either_heap, said, task, text_of
from tests.reference import Rules, memoised

FARTHEST = 250


def values_in(text):
    """The S up to FARTHEST in a text such as «S = 1, 4; 7 ≤ S ≤ 9; S = 12, 14, …, 20»."""
    found = set()
    for piece in text.split("; "):
        numbers = [int(number) for number in re.findall(r"\d+", piece)]
        if "…" in piece or "так далее" in piece:
            found |= {*range(numbers[0], [*numbers, FARTHEST][2] + 1, numbers[1] - numbers[0])}
        elif "≤" in piece or "≥" in piece:
            found |= {*range(numbers[0], [*numbers, FARTHEST][1] + 1)}
        else:
            found |= {*numbers}
    return {s for s in found if s <= FARTHEST}


def code_of(value):
    outcome, plies = value
    return f"{outcome[0].upper()}{(plies + (outcome == 'win')) // 2}"


@pytest.mark.parametrize("kind", KINDS)
def test_each_class_is_derived_and_is_the_true_one(kind):
    *_, rules, start = KINDS[kind]
    value, text = memoised(rules), said(text=text_of(kind))
    playing = values_in(re.search(r"[Ии]гра не окончена при (.+?)\. ", text)[1])
    assert playing >= {s for s in range(1, FARTHEST + 1) if not rules.end(start(s))}
    for code in ("W1", "L1", "W2", "L2"):
        derived = re.search(rf"и получаем {code}: (.+?)\.(?: |$)", text)
        assert values_in(derived[1] if derived else "") == {s for s in playing if code_of(value(start(s))) == code}
    assert "Перебор всех" not in text and not re.search(r"//|\*\*| == |>=|<=|last_move", text.partition("Python")[0])


def test_the_steps_are_those_of_the_board():
    text = said(text=text_of("growing"), question=20)
    assert "×3 | 3S | 3S ≥ 134 | 45 ≤ S ≤ 133 Объединяем и получаем W1: 45 ≤ S ≤ 133." in text
    assert "+2 | S + 2 | 45 ≤ S + 2 ≤ 133 | S = 43, 44" in text
    assert "+1 | S + 1 | S + 1 = 44 | S = 43" in text
    strips = re.findall(r"(?<=- )\|[ |WL12]+\| конец", text)
    assert [re.findall(r"[WL]\d", strip) for strip in strips] == [["W1"], ["L1", "W1"], ["W2", "L1", "W1"]]


def test_every_cell_of_the_map_is_true():
    value = memoised(KINDS["two heaps"][3])
    lines = heapbase.explain(text=text_of("two heaps"), question=21).text.splitlines()
    header = [line for line in lines if line.startswith("  S ")][-1]
    spans = [[int(end) for end in title.split("–")] for title in header.split("|")[1:]]
    rows = [line.split("|") for line in lines if re.match(r"  \(\d+, S\)", line)][-7:]
    marked = [
        (int(re.search(r"\d+", title)[0]), b, cell.strip())
        for title, *cells in rows
        for span, cell in zip(spans, cells, strict=True)
        for b in range(span[0], span[-1] + 1)
        if cell.strip()
    ]
    assert {code for _, _, code in marked} == {"W1", "L1", "W2", "L2"}
    assert all(code_of(value((a, b))) == code for a, b, code in marked)


def test_a_table_that_says_otherwise_stops_the_solution():
    ours, other = (compile_task(sources.parse(text_of("growing", goal).encode())[0].source.spec) for goal in (134, 137))
    with stored(Store(), heapbase.solve(other.spec).table, other) as table:
        table.game = ours.game
        with pytest.raises(heapbase.HeapbaseError, match="disagree at s="):
            derive(table, ours.start, list(ours.parts()))


def test_a_huge_goal_is_derived_as_a_small_one():
    goal = 10**15
    text = said(text=task(f'moves = ["+1", "*2"]\nend = "s >= {goal}"', 'S = "1.."'))
    assert f"2S ≥ {goal} | {goal // 2} ≤ S ≤ {goal - 1}" in text and f"получаем L1: S = {goal // 2 - 1}." in text
    assert "Python" not in text


def test_classes_that_repeat_are_told_by_their_remainders():
    text = said("kp-115", question=19)
    assert "получаем W1: S ≥ 17 с остатком 7 или 9 от деления на 10." in text


def test_outcomes_beyond_the_rows_come_from_the_period():
    question = '[questions]\nq = { where = "wins()", answer = "max" }'
    text = said(text=task('moves = ["-1", "-2"]', 'S = "1..10**15"', question))
    assert "с периодом 3" in text and f"ход «{10**15} − 1 = {10**15 - 1}»" in text and "не решает" not in text


def test_two_unknowns_are_reasoned_from_the_table():
    game = 'heaps = ["a", "b"]\nmoves = ["+1", "*2"]\nend = "a + b >= 20"'
    question = '[questions]\nq = { where = "loses_in(1)", answer = "count" }'
    text = heapbase.explain(text=task(game, 'K = "1..4"\nS = "1..9"', question)).text
    value = memoised(Rules(either_heap, lambda p: sum(p) >= 20))
    rows = [line for line in text.splitlines() if re.match(r"  K = \d", line)][-4:]
    assert "где каждый ход ведёт в W1" in text and "2K + S ≥ 20" in " ".join(text.split())
    assert ["L1" in row for row in rows] == [
        any(value((k, s)) == ("loss", 2) for s in range(1, 10)) for k in range(1, 5)
    ]


def test_several_tasks_go_into_one_document(cli, tmp_path):
    assert (
        cli(
            "explain", *(f"demo-{year}" for year in range(2022, 2027)), "--compact", "--out", tmp_path / "all.pdf"
        ).returncode
        == 0
    )
    pages = pypdf.PdfReader(tmp_path / "all.pdf").pages
    assert len(pages) <= 2 and " ".join(page.extract_text() for page in pages).count("Решение: ") == 5
    first, second = heapbase.explain("demo-2022", "demo-2024", question=19)
    assert (first.text.count("Ответ: 14"), second.text.count("Ответ: 64")) == (1, 1)
    with pytest.raises(heapbase.InputError, match="can hold one task, but there are 2"):
        heapbase.explain(["demo-2022", "demo-2024"], out=tmp_path / "a.xlsx")


def test_a_move_that_cannot_be_made_is_not_said_to_lead_anywhere():
    game = 'moves = ["+3", "+4", { do = "*2", when = "s % 2 == 1" }]\nend = "s >= 56"'
    text = heapbase.explain(text=task(game, 'S = "1..55"'), compact=True).text
    assert "«×2» при S = 27, а при S = 2, 4, …, 50 этого хода нет" in " ".join(text.split())
