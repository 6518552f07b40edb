import os
import re
import subprocess
import sys
import zipfile
from itertools import pairwise
from xml.etree import ElementTree

import docx
import pypdf
import pytest
from msgspec.structs import replace

import heapbase
from heapbase.documents.model import Document, Picture
from heapbase.documents.writing import write_document
from heapbase.tasks import sources
from heapbase.teaching.explaining.document import solution_blocks
from heapbase.teaching.explaining.formulas import python_text
from heapbase_builder.rules.expressions import Name
from heapbase_builder.rules.parser import Parser
from heapbase_builder.rules.spec import TaskSpec
from heapbase_builder.store.store import Store
from tests.heapbase.teaching.explaining.tasks import either_heap, said, text_of
from tests.random_games import random_game
from tests.reference import Rules, memoised

TWO_HEAPS = Rules(either_heap, lambda p: sum(p) >= 77)


def task(game, start, *questions):
    return "\n".join(["[game]", game, "[start]", start, "[questions]", *questions])


def printed_by(program, capsys):
    capsys.readouterr()
    exec(program, {})
    lines = (line.partition(":") for line in capsys.readouterr().out.splitlines())
    return {name: [int(value) for value in values.split()] for name, _, values in lines}


def test_the_printed_table_is_a_whole_winning_strategy():
    text = heapbase.explain("demo-2021", question=21).text
    lines, above = [], []
    for row in text.splitlines():
        cells = [re.search(r"([(\[])(\d+), (\d+)", cell) for cell in row.split("|")]
        if len(cells) == 5 and any(cells):
            first = next(place for place, cell in enumerate(cells) if cell)
            above = above[:first] + [(int(cell[2]), int(cell[3])) for cell in cells if cell]
            assert [cell[1] == "[" for cell in cells if cell] == [TWO_HEAPS.end(p) for p in above[first:]]
            lines.append(tuple(above))
    assert {line[0] for line in lines} == {(7, 30)}
    for line in lines:
        assert len(line) in (3, 5) and TWO_HEAPS.end(line[-1])
        for ply in range(len(line) - 1):
            replies = {other[ply + 1] for other in lines if other[: ply + 1] == line[: ply + 1]}
            legal = set(TWO_HEAPS.moves(line[ply]))
            assert replies == legal if ply % 2 == 0 else len(replies) == 1 and replies <= legal


@pytest.mark.parametrize("s", [17, 29, 30, 31])
def test_any_start_is_told_why_it_fits_or_fails(s):
    value = memoised(TWO_HEAPS)
    outcome, plies = value((7, s))
    fits = [any(value(p) == ("win", 1) for p in TWO_HEAPS.moves((7, s))), plies == 3, plies == 4]
    text = said("demo-2021", at=f"S={s}")
    assert f"Это позиция {outcome[0].upper()}{(plies + 1) // 2}:" in text
    assert [not found for found in re.findall(rf"S = {s} (не )?подходит", text)] == fits


def test_a_position_may_be_written_in_many_ways():
    texts = {said("demo-2021", at=at) for at in ("7,31", "(7; 31)", "b = 31", "s=31", 31, (7, 31))}
    assert len(texts) == 1 and "Позиция (7, 31), ходит Петя" in texts.pop()


def test_positions_that_are_no_starts_are_solved_but_not_judged():
    text = said("demo-2021", at="2,36")
    assert memoised(TWO_HEAPS)((2, 36)) == ("win", 3)
    assert "Это позиция W2" in text and "Задание" not in text
    assert "Игра окончена, победил Ваня." in said("demo-2021", at="70,7")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"at": "7,8,9"}, "has 3 number"),
        ({"at": "семь"}, "is not a position"),
        ({"at": "z=1"}, "no 'z'"),
        ({"at": "a=1"}, "does not give 'b'"),
        ({"at": "a=1,a=2"}, "twice"),
        ({"at": "-1,5"}, "'a' cannot be -1"),
        ({"question": 22}, "no question '22'"),
        ({"out": "a.odt"}, "must end in"),
        ({"at": "70,7", "out": "a.png"}, "no strategy tree"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(heapbase.InputError, match=message):
        heapbase.explain("demo-2021", **options)


def test_misere_play_has_the_loser_move_last():
    text = said(text=task('moves = ["+1", "*2"]\nend = "s >= 20"\nwinner = "other"', 'S = "1..19"'), at=18)
    assert "Это позиция W1: Петя выигрывает, сделав один ход." in text
    assert "18 | 18 + 1 = 19 | 19 + 1 = [20] — проигрыш | | 19 × 2 = [38] — проигрыш" in text


def test_memory_bans_a_move_and_is_named():
    rules = task('moves = ["+1", "*2"]\nno_repeat = "opponent"\nend = "s >= 20"', 'S = "1..19"')
    assert "Это позиция W1" in said(text=rules, at=12)
    text = said(text=rules, at="s=12,last_move=2")
    assert "Позиция 12, последним был ход № 2 («×2»), ходит Петя" in text
    assert "Это позиция L1" in text and "12 × 2" not in text


def test_a_draw_is_said_to_be_one():
    rules = task('moves = ["pass", "+1"]\nend = "s >= 5"', 'position = "2"', 'w = { answer = "winner" }')
    assert "но есть ход «пропуск хода: 2»" in (text := said(text=rules))
    assert "Ответ: при правильной игре не выигрывает никто." in text


def test_what_the_table_does_not_know_is_not_claimed():
    rules = task('moves = ["+1", "+2"]\nend = "s < 0"', 'S = "1..3"', 'q = { where = "wins()" }')
    text = said(text=rules.replace("wins()", "wins_in(2)"), at=2)
    assert "Исход неизвестен" in text and "S = 2 не подходит" in text and "по стратегии" not in text


def test_several_unknowns_and_other_values_are_traced_to_a_start():
    game = 'heaps = ["a", "b"]\nmoves = ["+1", "*2"]\nend = "a + b >= 77"'
    question = 'q = { where = "loses_in(1)", of = "K * S", answer = "max" }'
    value = memoised(TWO_HEAPS)
    k, s = max(
        ((k, s) for k in range(1, 11) for s in range(1, 41) if value((k, s)) == ("loss", 2)), key=lambda p: p[0] * p[1]
    )
    text = said(text=task(game, 'K = "1..10"\nS = "1..40"', question))
    assert f"K = {k}, S = {s} даёт значение {k * s}" in text and f"Ответ: {k * s}" in text


def test_first_moves_are_listed_with_their_verdicts():
    question = 'q = { first_move = "loses()", of = "to_s" }'
    text = said(text=task('moves = ["-1..3"]', 'position = "10"', question))
    assert re.findall(r"= (\d+) \| \w\d: победа \w+ \| (да|нет)", text) == [("9", "нет"), ("8", "да"), ("7", "нет")]


@pytest.mark.parametrize("name", ["demo-2021", "demo-2026"])
def test_the_saved_program_prints_the_key(name, tmp_path):
    explanation = heapbase.explain(name, out=tmp_path / "p.py")
    output = subprocess.run([sys.executable, "-S", tmp_path / "p.py"], capture_output=True, text=True, check=True)
    key = explanation.solution.answers
    assert output.stdout.splitlines() == [" ".join([f"{q}:", *map(str, values)]) for q, values in key.items()]


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("shape", ["growing", "shrinking", "cyclic"])
def test_the_program_agrees_on_random_games(shape, seed, capsys):
    game = random_game(seed, shape)
    start = {"position": ", ".join(["3"] * (len(game.spec.heaps) - 1) + ["S"]), "S": f"0..{game.top}"}
    explanation = heapbase.explain(TaskSpec(game=replace(game.spec, no_move="loses"), start=start))
    assert printed_by(explanation.program, capsys) == explanation.solution.answers
    assert printed_by(explanation.short_program, capsys) == explanation.solution.answers


def test_the_program_keeps_memory_and_ranged_moves(capsys):
    game = 'moves = ["+1..2", { do = "*2", uses_each = 1 }]\nend = "s >= 25"'
    explanation = heapbase.explain(text=task(game, 'S = "1..24"'))
    assert printed_by(explanation.program, capsys) == explanation.solution.answers
    assert explanation.solution.answers["L2"]


def test_no_program_is_offered_for_play_of_any_depth():
    assert heapbase.explain("subtract-a-square").program is None


@pytest.mark.parametrize(
    "text",
    ["a - (b - 1)", "(a + b) * 2 // (b % 5 + 1)", "-a ** 2 + (-2) ** b", "(a < b) == (b < 3)", "(a | 1) & b ^ 3",
     "(a if a > b else b) + 1", "not (a > 1 or b > 1) and max(a, b) != 1"],
)  # fmt: skip
def test_formulas_keep_their_meaning(text):
    written = python_text(Parser(text, "test", {"a": Name("a"), "b": Name("b")}).expression(), {})
    assert all(eval(written, {"a": a, "b": b}) == eval(text, {"a": a, "b": b}) for a in range(5) for b in range(5))


def test_files_are_read_back(cli, tmp_path):
    for suffix in ("docx", "pdf", "svg", "png"):
        assert cli("explain", "demo-2024", "--question", 20, "--out", tmp_path / f"a.{suffix}").returncode == 0
    word = docx.Document(tmp_path / "a.docx")
    assert "Ответ: 32 63" in [paragraph.text for paragraph in word.paragraphs]
    assert [cell.text for cell in word.tables[3].rows[1].cells][:2] == ["32", "32 × 2 = 64"]
    assert len(word.inline_shapes) == 3 + 2  # the strip after W1, L1 and W2, and two trees
    assert "63 + 1 = 64" in " ".join(page.extract_text() for page in pypdf.PdfReader(tmp_path / "a.pdf").pages)
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    styles = [node.attrib for node in ElementTree.parse(tmp_path / "a.svg").iter()]
    # In each tree: Petya's first move and two last ones, Vanya's two, two final positions, and one of each in the key.
    assert sum("stroke-dasharray" in style for style in styles) == 2 * 4
    assert sum(style.get("stroke") == "#17508f" and "stroke-dasharray" not in style for style in styles) == 2 * 3
    assert sum(style.get("fill") == "#f2f4f7" for style in styles) == 2 * 3


def test_a_variants_solution_fits_three_pages(tmp_path):
    blocks = solution_blocks(sources.load_one("demo-2021").source, Store())
    write_document(Document("", blocks), tmp_path / "a.pdf")
    assert len(pypdf.PdfReader(tmp_path / "a.pdf").pages) <= 3
    assert [block.caption.split()[0] for block in blocks if isinstance(block, Picture)] == ["Карта", "Выигрышная"]


def test_the_text_survives_a_windows_console(cli):
    run = cli("explain", "--moves", "+1 *2", "--end", "s>=29", "--range", "S=1..28")
    assert "Ответ: 7 13" in run.stdout and b"?" not in run.stdout.encode("cp1251", "heapbase")


def test_output_that_has_no_russian_letters_becomes_utf8():
    command = [sys.executable, "-m", "heapbase", "explain", "demo-2022"]
    run = subprocess.run(command, capture_output=True, check=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "Ответ: 7 13" in run.stdout.decode()


@pytest.mark.parametrize("kind", ["two heaps", "shrinking", "overshoot", "misere", "stuck", "no repeats"])
def test_the_short_program_prints_the_key(kind, capsys):
    explanation = heapbase.explain(text=text_of(kind))
    assert printed_by(explanation.short_program, capsys) == explanation.solution.answers
    assert "return any(h) if m % 2 else" in explanation.text and "def lose(" in explanation.text


@pytest.mark.parametrize("short", [(), ("--short",)])
def test_a_program_answers_only_the_question_asked(short, cli, tmp_path, capsys):
    assert cli("explain", "demo-2024", "--question", 19, "--out", tmp_path / "a.py", *short).returncode == 0
    program = (tmp_path / "a.py").read_text(encoding="utf-8")
    assert printed_by(program, capsys) == {"19": [64]} and ("def f(s, m):" in program) == bool(short)


def test_a_losing_overshoot_is_drawn_unlike_a_win(tmp_path):
    heapbase.explain(text=text_of("overshoot"), at=34, out=tmp_path / "a.svg")
    nodes = list(ElementTree.parse(tmp_path / "a.svg").iter())
    boxes = {text.text: box.get("fill") for box, text in pairwise(nodes) if text.text in ("36", "68", "102")}
    assert boxes["68"] == boxes["102"] != boxes["36"]
    assert "конец: ходивший проиграл" in [node.text for node in nodes]


def test_no_text_of_a_task_spoils_xml(tmp_path):
    game = 'moves = ["+1", { do = "*2", label = "<x2> & \\u000b]]>" }]\nend = "s >= 29"'
    path = tmp_path / "task.toml"
    path.write_text('title = "A\\u0001 <&> \\uffff"\n' + task(game, 'S = "1..28"', 'q = { where = "wins_in(2)" }'))
    heapbase.plot(path, out=tmp_path / "plot.svg")
    for name in ("tree.svg", "solution.docx", "solution.pdf", "method.xlsx"):
        heapbase.explain(path, out=tmp_path / name)
    for name in ("key.xml", "key.docx", "key.xlsx"):
        heapbase.sheet(path, out=tmp_path / name)
    parts = [(tmp_path / name).read_bytes() for name in ("plot.svg", "tree.svg", "key.xml")]
    for archive in map(zipfile.ZipFile, tmp_path.glob("*.???x")):
        parts += [archive.read(name) for name in archive.namelist() if name.endswith(".xml")]
    assert all(ElementTree.fromstring(part) is not None for part in parts) and len(parts) > 20
