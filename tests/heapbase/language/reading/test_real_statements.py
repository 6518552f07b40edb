"""The real statements in ../shared. Solving them all takes too long here; `python -m benchmarks.reader` does."""

import json
import random
import re

import pytest

from benchmarks.reader import Outcome, outcome
from heapbase.language.reading.reader import read_statements
from tests.heapbase.language.reading.samples import STRANGE_CLAUSES, is_sure


@pytest.fixture(scope="module")
def tasks(shared):
    files = sorted((shared / "exam").glob("*.jsonl"))
    return [json.loads(line) for path in files for line in path.read_text(encoding="utf-8").splitlines()]


@pytest.mark.slow
def test_most_are_read_whole_with_the_questions_of_their_keys(tasks):
    results = [(read_statements(task["text"]), task) for task in tasks]
    sure = [(first, task) for (first, *more), task in results if not more and is_sure(first)]
    assert len(sure) >= 0.92 * len(tasks)
    assert [task["id"] for source, task in sure if list(source.questions) != list(task["answers"])] == []


def test_official_statements_give_their_keys(tasks, store):
    official = [task for task in tasks if "FIPI" in (task.get("origin") or "")]
    assert official
    assert [task["id"] for task in official if outcome(task, store) is not Outcome.EXACT] == []


@pytest.mark.slow
def test_no_kind_of_game_gets_a_wrong_answer_that_is_called_exact(tasks, store):
    one_of_each = {
        feature: task
        for task in tasks
        for feature in task["features"]
        if feature.startswith(("end:", "move:", "memory:"))
    }
    chosen = {task["id"]: task for task in one_of_each.values()}
    assert len(chosen) > 20
    assert [name for name, task in chosen.items() if outcome(task, store) is Outcome.WRONG] == []


@pytest.mark.slow
def test_an_unknown_clause_is_never_ignored(tasks):
    chance = random.Random(2)
    for task in chance.sample(tasks, 30):
        text = task["text"]
        places = [found.end() for found in re.finditer(r"ходом|игрок\b|не менее \d+", text)]
        at = chance.choice(places or [len(text)])
        changed = text[:at] + chance.choice(STRANGE_CLAUSES) + text[at:]
        assert not any(map(is_sure, read_statements(changed))), changed
