"""Reading what was written gives the same task."""

from contextlib import suppress
from itertools import product
from random import Random

import pytest
from hypothesis import given, settings
from msgspec.structs import replace

from heapbase import solve
from heapbase.language.reading.reader import read_statements
from heapbase.language.writing.errors import UnwordableError
from heapbase.language.writing.statement import word_task
from heapbase.results import Source
from heapbase.tasks import catalogue
from heapbase_builder.errors import InputError
from heapbase_builder.rules.expressions import evaluate
from heapbase_builder.rules.parser import parse_bounds
from heapbase_builder.rules.spec import QuestionSpec, TaskSpec, parse_spec
from heapbase_builder.rules.task import compile_task, with_parameters
from tests.heapbase.language.writing.shapes import DOWN, ONE, PLANE, READ, WORDED, task, usual_tasks
from tests.random_games import random_game

FEATURES = {
    **READ,
    **WORDED,
    "one division": task(DOWN, moves=["-1", {"do": "//2", "uses": 1}]),
    "a loss within one move": task(ONE, ask={"where": "loses_within(1)"}, winner="other"),
    "any whole number": task(PLANE, {"position": "3, S", "S": ".."}),
    "other players": replace(task(ONE), players=("Полина", "Вера")),
    "the usual second player first": replace(task(ONE), players=("Ваня", "Петя")),
}
DEMOS = [name for name in catalogue.entries("tasks") if name.startswith("demo")]


def catalogued(name):
    return parse_spec(catalogue.find(name).read_text(encoding="utf-8"))


def play(compiled):
    """How the game goes from its first few starts, whatever its formulas look like."""
    game, seen = compiled.game, {}
    waiting = []
    for start in dict.fromkeys(part.start for part in compiled.parts()):
        lows = {key: int(max(low, -3)) for key, (low, _) in start.ranges().items()}
        for step in range(0, 30, 3):
            waiting.append(tuple(evaluate(value, {k: v + step for k, v in lows.items()}) for value in start.position))
    while waiting and len(seen) < 150:
        if (position := waiting.pop(0)) not in seen:
            after = [] if game.is_finished(position) else sorted({result for _, result in game.successors(position)})
            seen[position] = after or (game.is_finished(position), game.holds(game.last_mover_wins, position))
            waiting += after
    return seen, compiled.model.rules.no_move, compiled.model.rules.losing_move_counts


def assert_reads_back(spec):
    text = word_task(spec).text
    (read,) = read_statements(text)
    assert isinstance(read, Source), f"{read}\n{text}"
    assert (read.warnings, read.doubts) == ((), {}), text
    ours, theirs = compile_task(read.spec), compile_task(spec)
    assert ours.model.players == theirs.model.players
    assert ours.game.key == theirs.game.key or play(ours) == play(theirs), f"{read.spec}\n{text}"
    # One condition has many spellings, so where they differ it is the starts that fit that must agree.
    assert ours.questions == theirs.questions or solve(read).fits == solve(spec).fits, f"{read.spec}\n{text}"


@given(usual_tasks())
@settings(max_examples=60)
@pytest.mark.slow
def test_usual_tasks(spec):
    assert_reads_back(spec)


@pytest.mark.parametrize("name", FEATURES)
def test_each_feature(name):
    assert_reads_back(FEATURES[name])


@pytest.mark.parametrize("name", DEMOS)
def test_demos(name):
    assert_reads_back(catalogued(name))


@pytest.mark.parametrize("name", catalogue.entries("families"))
@pytest.mark.slow
def test_members_of_every_family(name):
    family, random, tried = catalogued(name), Random(name), 0
    ranges = {key: parse_bounds(text, key) for key, text in family.parameters.items() if key != "constraint"}
    corners = [dict(zip(ranges, values, strict=True)) for values in product(*ranges.values())]
    inside = [{key: random.randint(*ends) for key, ends in ranges.items()} for _ in range(2000)]
    for values in corners + inside:
        member = with_parameters(family, values)
        try:
            compile_task(member)
        except InputError:
            continue
        assert_reads_back(member)
        if (tried := tried + 1) == 24:
            return
    pytest.fail("too few members meet the constraint")


@pytest.mark.parametrize("shape", ["growing", "shrinking", "cyclic"])
def test_random_games(shape):
    worded = 0
    for seed in range(15):
        game, chance = random_game(seed, shape).spec, Random(seed)
        start = {"position": ", ".join([*["3"] * (len(game.heaps) - 1), "S"]), "S": "1..20"}
        question = QuestionSpec(chance.choice(["wins_in(1)", "loses_in(1)", "wins_in(2)", "unlucky()", "loses()"]))
        with suppress(UnwordableError):
            assert_reads_back(TaskSpec(game=game, start=start, questions={"19": question}))
            worded += 1
    assert worded
