"""Every row of the cookbook is a valid part of a task."""

import re
import tomllib
from pathlib import Path

import pytest

from heapbase_builder.errors import InputError
from heapbase_builder.rules.spec import GameSpec, QuestionSpec, convert_spec
from heapbase_builder.rules.task import compile_task

PAGE = (Path(__file__).parents[2] / "docs" / "cookbook.md").read_text(encoding="utf-8")
ROWS = [line.strip("|").split("|") for line in PAGE.splitlines() if re.match(r"\| (?!phrase)", line)]
# The fields, the end and the start of the tasks into which a row is put.
SETTINGS = [
    ({"heaps": ["s"]}, "s >= 45", "S"),
    ({"heaps": ["a", "b"]}, "a + b >= 45", "6, S"),
    ({"heaps": ["a", "b", "c"]}, "a + b + c >= 45", "3, 6, S"),
    ({"numbers": ["x", "y"]}, "x + y >= 45", "6, S"),
]


def tasks_with(cell):
    lines = tomllib.loads("\n".join(re.findall(r"`(\w+ = .+?)`", cell)))
    assert lines
    game = {key: lines.pop(key) for key in GameSpec.__struct_fields__ if key in lines}
    question = {key: lines.pop(key) for key in QuestionSpec.__struct_fields__ if key in lines}
    questions = {"19": lines.pop("19", question)}
    for fields, end, position in SETTINGS:
        start = {"position": position} | lines
        if "S" in start["position"]:
            start.setdefault("S", "1..20")
        own = {} if game.keys() & {"heaps", "numbers"} else fields
        yield convert_spec(
            {"game": own | {"moves": ["+1", "*2"], "end": end} | game, "start": start, "questions": questions}
        )


@pytest.mark.parametrize(("phrase", "cell"), ROWS, ids=[cell.strip() for _, cell in ROWS])
def test_a_row_compiles(phrase, cell):
    assert re.search("[а-я]", phrase)
    errors = []
    for spec in tasks_with(cell):
        try:
            compile_task(spec)
        except InputError as error:
            errors.append(str(error))
    assert len(errors) < len(SETTINGS), errors


def test_every_key_of_a_game_and_a_question_has_a_row():
    cells = " ".join(cell for _, cell in ROWS)
    assert [
        key for key in (*GameSpec.__struct_fields__, *QuestionSpec.__struct_fields__) if f"{key} = " not in cells
    ] == []
