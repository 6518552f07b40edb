"""Members of a sweep against `solve` on the same task, and against the independent reference."""

import os
import random

import pytest

import heapbase
from heapbase.engine.families.plan import plan_sweep
from heapbase.tasks.sources import load_one
from heapbase_builder.progress import silent
from heapbase_builder.rules.choices import choices_of, numbered_texts
from heapbase_builder.rules.task import with_parameters
from tests import reference
from tests.heapbase.engine.families.cases import CASES, family

pytestmark = pytest.mark.filterwarnings("ignore:.*range goes further")


def by_member(query, width):
    found = {}
    for row in heapbase.sql(query).rows():
        found.setdefault(row[:width], []).append(row[width:])
    return found


def combinations(spec):
    plan, choices, texts = plan_sweep(spec, False, silent), choices_of(spec), numbered_texts(spec)
    names = [name for name in spec.parameters if name != "constraint"]
    return names, [
        tuple(texts[value] if name in choices else value for name, value in zip(names, member, strict=True))
        for shard in plan.shards()
        for member in shard.members.tolist()
    ]


def claims(answers):
    """A bounded answer claims no value: it depends on how far the search went."""
    return [(question, None if status == "bounded" else answer, status) for question, answer, status in answers]


def assert_equal_to_solve(spec, name, sample):
    names, members = combinations(spec)
    answers, invalid = (by_member(f"FROM {name}.{relation}", len(names)) for relation in ("answers", "invalid"))
    assert sorted([*answers, *invalid]) == sorted(members)
    for member in random.Random(0).sample(members, min(sample, len(members))):
        task = with_parameters(spec, dict(zip(names, member, strict=True)))
        if member in invalid:
            with pytest.raises(heapbase.InputError):
                heapbase.solve(task)
            continue
        solved = heapbase.solve(task)
        expected = [(question, answer, solved.status[question]) for question, answer in solved.answers.items()]
        assert claims(answers[member]) == claims(expected), member
        chosen = " AND ".join(f'"{column}" = {value!r}' for column, value in zip(names, member, strict=True))
        assert_same_starts(
            f"SELECT * EXCLUDE ({', '.join(names)}) FROM {name}.starts WHERE {chosen}", solved.table, spec
        )


def assert_same_starts(query, table, spec):
    """An open range may be searched further by either, and either may leave a start unknown."""
    swept, solved = (heapbase.sql(select).rows() for select in (query, f"FROM {table}.starts"))
    ours, theirs = ({row[:-4]: row[-4:] for row in rows} for rows in (swept, solved))
    assert len(ours) == len(swept)
    assert ours.keys() == theirs.keys() or any(text.endswith("..") for text in spec.start.values())
    both = ours.keys() & theirs.keys()
    assert both
    for start in both:
        assert all(a == b or {a, b} & {None, "unknown"} for a, b in zip(ours[start], theirs[start], strict=True)), start


@pytest.mark.parametrize("case", CASES)
def test_members_equal_solve(case):
    heapbase.sweep(CASES[case], "fam")
    assert_equal_to_solve(CASES[case], "fam", sample=int(os.environ.get("HEAPBASE_TEST_MEMBERS", "2")))


@pytest.mark.parametrize("name", ["one-heap", "two-heaps", "shrinking", "overshoot"])
@pytest.mark.slow
def test_a_shipped_family_has_many_good_tasks(name):
    swept = heapbase.sweep(name)
    assert swept.invalid == 0
    assert_equal_to_solve(load_one(name).source.spec, swept.name, sample=1)
    keys = f"SELECT DISTINCT q19, q20, q21 FROM {swept.name}.tasks WHERE well_formed AND NOT guessable"
    assert len(heapbase.sql(keys)) >= 200


@pytest.mark.parametrize("answers_only", [False, True])
@pytest.mark.parametrize("steps", ["1..2", "0..1"], ids=["ordered", "with cycles"])
def test_relations_equal_the_reference(steps, answers_only):
    spec = family(
        f'first = "2..4"; step = "{steps}"; goal = "17..18"',
        'heaps = ["a", "b"]\nmoves = ["+step", "*2"]\nend = "a + b >= goal"',
        'position = "first, S"\nS = "1..goal"',
    )
    heapbase.sweep(spec, "fam", answers_only=answers_only)
    starts = by_member("SELECT first, step, goal, S, outcome, plies, unlucky FROM fam.starts ORDER BY ALL", 3)
    assert len(starts) == 12
    if not answers_only:
        positions = by_member("SELECT first, step, goal, a, b, outcome, plies FROM fam.positions", 3)
        moves = by_member("SELECT first, step, goal, a, b, to_a, to_b, to_outcome, to_plies FROM fam.moves", 3)
    for member in starts:
        first, step, goal = member
        rules = reference.Rules(
            lambda p, step=step: [(p[0] + step, p[1]), (p[0], p[1] + step), (p[0] * 2, p[1]), (p[0], p[1] * 2)],
            lambda p, goal=goal: sum(p) >= goal,
        )
        values = reference.by_rounds(rules, [(a, b) for a in range(2, goal) for b in range(1, goal)])
        assert starts[member] == [
            (s, *values[first, s], any(values[after] == ("win", 1) for after in rules.moves((first, s))))
            for s in range(1, goal - first)
        ]
        if not answers_only:
            stored = [row[:2] for row in positions[member]]
            needed = reference.reachable(rules, [(first, s) for s in range(1, goal - first)])
            assert len(set(stored)) == len(stored)
            assert {position for position in needed if not rules.end(position)} <= set(stored)
            assert positions[member] == [(*position, *values[position]) for position in stored]
            due = [(*position, *after, *values[after]) for position in stored for after in rules.moves(position)]
            assert sorted(moves[member]) == sorted(due)
