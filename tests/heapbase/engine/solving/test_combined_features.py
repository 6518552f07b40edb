"""Random tasks that combine the format's features, through everything that gives answers, against the reference."""

import contextlib
import io
from dataclasses import replace

import pytest

import heapbase
from heapbase.language.task_file import to_toml
from tests import reference
from tests.random_tasks import random_task

SEEDS = range(4)
# An open range is stored only as far as it was searched, and SQL says so.
pytestmark = pytest.mark.filterwarnings("ignore:.*holds only")


def solved(task, path):
    """Tasks in files of one name vie for one table."""
    path.write_text(to_toml(task.spec()), encoding="utf-8")
    solution = heapbase.solve(path)
    assert solution.answers == task.answers(), path.read_text(encoding="utf-8")
    assert "bounded" not in solution.status.values()
    return solution


def check_relations(task, table):
    starts = task.stored_starts
    values = reference.by_rounds(task.rules, list(starts.values()))
    due = [(*key, *values[p], task.holds("unlucky()", p, key[-1])) for key, p in starts.items()]
    with heapbase.connect() as database:
        assert database.sql(f"SELECT * EXCLUDE (depth) FROM {table}.starts").fetchall() == due
        assert dict(database.sql(f"SELECT question, answer FROM {table}.answers").fetchall()) == task.answers()
        listed = (
            f"SELECT {'K, ' if task.has_two_unknowns else ''}unnest(range(first, last + 1)), outcome, plies, unlucky"
        )
        assert sorted(database.sql(f"{listed} FROM {table}.runs").fetchall()) == due
        if not task.no_repeat:
            heaps, results = ", ".join(task.fields), ", ".join(f"to_{field}" for field in task.fields)
            moves = database.sql(f"SELECT [{heaps}], [{results}], to_outcome, to_plies FROM {table}.moves").fetchall()
            size, first = len(task.fields), next(iter(starts.values()))
            assert sorted(move[1:] for move in moves if move[0] == [*first[:size]]) == sorted(
                ([*after[:size]], *values[after]) for after in task.rules.moves(first)
            )


@pytest.mark.parametrize("seed", SEEDS)
def test_solve_its_relations_and_tasks_nearly_the_same(seed, tmp_path):
    task, path = random_task(seed), tmp_path / "mine.toml"
    table = solved(task, path).table
    check_relations(task, table)
    others = task.near_equals()
    for other in (others[0], others[1 + seed % 7]):
        solved(other, path)
    assert solved(task, path).table == table


@pytest.mark.parametrize("seed", SEEDS[:2])
def test_a_sweep(seed):
    task = random_task(seed)
    goals = (task.goal - 1, task.goal)
    heapbase.sweep(task.spec(goals), "family")
    swept = heapbase.sql("SELECT goal, question, answer FROM family.answers").rows()
    due = [(goal, *answer) for goal in goals for answer in replace(task, goal=goal).answers().items()]
    assert sorted(swept) == due


def test_the_pupils_program():
    tasks = [task for task in map(random_task, range(8 * len(SEEDS))) if len(task.questions) == 4]
    for task in tasks[: len(SEEDS) // 2]:
        printed = io.StringIO()
        with contextlib.redirect_stdout(printed):
            exec(heapbase.explain(task.spec()).program, {})
        lines = (line.partition(":") for line in printed.getvalue().splitlines())
        assert {
            name: [int(word) for word in words.split() if word.isdecimal()] for name, _, words in lines
        } == task.answers()
