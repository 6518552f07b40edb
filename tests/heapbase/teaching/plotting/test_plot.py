import re
from itertools import combinations
from xml.etree import ElementTree

import pytest
from matplotlib.colors import to_rgb
from matplotlib.image import imread

import heapbase
from heapbase.teaching.plotting.legend import LOOKS
from tests.heapbase.teaching.explaining.tasks import either_heap
from tests.reference import Rules, memoised


def code(value, position):
    outcome, plies = value(position)
    return f"{outcome[0].upper()}{(plies + (outcome == 'win')) // 2}"


def two_heaps(goal):
    return memoised(Rules(either_heap, lambda p: sum(p) >= goal))


def strip_of(text):
    lines, cells = text.splitlines()[3:], {}
    for spans, codes in zip(lines[::2], lines[1::2], strict=True):
        for span, shown in zip(spans.split()[1:], codes.split(), strict=True):
            low, _, high = span.partition("..")
            cells |= dict.fromkeys(range(int(low), int(high or low) + 1), shown)
    return cells


def test_the_strip_shows_every_value(cli):
    value = memoised(Rules(lambda p: [(p[0] + 1,), (p[0] * 2,)], lambda p: p[0] >= 129))
    assert strip_of(cli("plot", "demo-2024").stdout) == {s: code(value, (s,)) for s in range(1, 129)}


def test_the_map_shows_every_value_even_outside_the_tasks_table(cli):
    text = cli("plot", "demo-2021", "--range", "S=1..45", "--range", "a=1..38", "--language", "en").stdout
    rows = {int(a): row for a, row in re.findall(r"^ *(\d+) [|>](.*)$", text, re.MULTILINE)}
    value, letters = two_heaps(77), {"W1": ".", "L1": "#", "W2": "+", "L2": "o", "W": "w", "L": "-"}
    for a in range(1, 39):
        codes = [code(value, (a, b)) for b in range(1, 46) if a + b < 77]
        assert rows[a] == "".join(letters.get(one) or letters[one[0]] for one in codes)
    assert " 7 >" in text and text.isascii()


def test_a_built_table_is_shown_as_stored():
    heapbase.build(name="part", moves="+1 *2", end="s>=100", range="s=10..60")
    cells = strip_of(heapbase.plot("part").text)
    assert (min(cells), max(cells), cells[50]) == (10, 60, "W1")
    assert strip_of(heapbase.plot("part", range="s=60..61").text) == {60: "W1", 61: "?"}


def test_a_single_value_turns_a_map_into_a_strip():
    drawn, value = heapbase.plot("demo-2021", range="a=7"), two_heaps(77)
    assert "a = 7" in drawn.text
    assert strip_of(drawn.text) == {b: code(value, (7, b)) for b in range(1, 70)}


def test_a_large_table_is_shown_where_it_matters():
    heapbase.build(name="large", moves="+1 *2", end="s>=100001", range="s=1..100000")
    cells = strip_of(heapbase.plot("large").text)
    assert len(cells) == 200 and (cells[49999], cells[50000], cells[50001]) == ("W2", "L1", "W1")


def test_memory_is_as_at_the_start(tmp_path):
    game = '[game]\nmoves = ["+1", "*2"]\nno_repeat = "opponent"\nend = "s >= 20"\n[start]\nS = "1..19"'
    (tmp_path / "m.toml").write_text(game, encoding="utf-8")
    rules = Rules(lambda p: [to for to in [(p[0] + 1, 1), (p[0] * 2, 2)] if to[1] != p[1]], lambda p: p[0] >= 20)
    assert strip_of(heapbase.plot(tmp_path / "m.toml").text) == {s: code(memoised(rules), (s, 0)) for s in range(1, 20)}


def test_pictures_have_each_class_in_its_share(tmp_path):
    heapbase.build(name="small", moves="+1 *2", end="a+b>=41", range={"a": (1, 39), "b": (1, 39)})
    heapbase.plot("small", out=tmp_path / "map.png")
    heapbase.plot("demo-2022", out=tmp_path / "strip.svg")
    pixels, value = imread(tmp_path / "map.png")[:, :, :3], two_heaps(41)
    codes = [code(value, (a, b)) for a in range(1, 40) for b in range(1, 41 - a)]
    areas = {
        key: (abs(pixels - to_rgb(LOOKS[key].colour)).max(axis=2) < 0.002).sum() for key in ("W1", "L1", "W2", "L2")
    }
    for key, area in areas.items():
        assert 0.6 < area / codes.count(key) / (areas["W1"] / codes.count("W1")) < 1.2
    styles = [node.get("style", "") for node in ElementTree.parse(tmp_path / "strip.svg").iter()]
    # S = 7 and 13, and the key.
    assert sum(f"fill: {LOOKS['W2'].colour}" in style for style in styles) == 3


def test_the_four_classes_need_no_colour_vision():
    def lightness(look):
        return sum(part * weight for part, weight in zip(to_rgb(look.colour), (0.3, 0.59, 0.11), strict=True))

    for one, other in combinations([LOOKS[key] for key in ("W1", "L1", "W2", "L2")], 2):
        assert abs(lightness(one) - lightness(other)) > 0.15 and one.mark != other.mark


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"out": "a.jpg"}, "must end in .png or .svg"),
        ({"range": "z=1..5"}, "no 'z'"),
        ({"range": "a=-5..5"}, "cannot have"),
        ({"range": "a=1..5000"}, "at most 400"),
        ({"language": "de"}, "neither ru nor en"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(heapbase.InputError, match=message):
        heapbase.plot("demo-2021", **options)


def test_a_familys_parameter_can_be_an_axis(tmp_path):
    family = '[parameters]\ngoal = "20..23"\n[game]\nmoves = ["+1", "*2"]\nend = "s >= goal"\n[start]\nS = "1..goal-1"'
    (tmp_path / "f.toml").write_text(family, encoding="utf-8")
    heapbase.sweep(tmp_path / "f.toml", name="goals")
    cells = strip_of(heapbase.plot("goals", range=["goal=20..23", "s=10"]).text)
    games = {
        goal: Rules(lambda p: [(p[0] + 1,), (p[0] * 2,)], lambda p, goal=goal: p[0] >= goal) for goal in range(20, 24)
    }
    assert cells == {goal: code(memoised(rules), (10,)) for goal, rules in games.items()}
