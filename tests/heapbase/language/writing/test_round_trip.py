"""Reading what was written gives the same task."""

from itertools import product
from random import Random

import pytest
from hypothesis import given, settings

from heapbase import solve
from heapbase.language.reading.reader import read_statements
from heapbase.language.writing.statement import word_task
from heapbase.results import Source
from heapbase.tasks import catalogue
from heapbase_builder.errors import InputError
from heapbase_builder.rules.parser import parse_bounds
from heapbase_builder.rules.spec import parse_spec
from heapbase_builder.rules.task import compile_task, with_parameters
from tests.heapbase.language.writing.shapes import READ, WORDED, usual_tasks

DEMOS = [name for name in catalogue.entries("tasks") if name.startswith("demo")]


def catalogued(name):
    return parse_spec(catalogue.find(name).read_text(encoding="utf-8"))


def meaning(spec):
    task = compile_task(spec)
    return task.game.key, task.questions


def assert_reads_back(spec):
    text = word_task(spec).text
    (read,) = read_statements(text)
    assert isinstance(read, Source), f"{read}\n{text}"
    assert (read.warnings, read.doubts) == ((), {}), text
    assert meaning(read.spec) == meaning(spec), f"{read.spec}\n{text}"


@given(usual_tasks())
@settings(max_examples=120)
def test_usual_tasks(spec):
    assert_reads_back(spec)


@pytest.mark.parametrize("name", READ)
def test_each_feature(name):
    assert_reads_back(READ[name])


@pytest.mark.parametrize("name", DEMOS)
def test_demos(name):
    assert_reads_back(catalogued(name))


@pytest.mark.parametrize("name", catalogue.entries("families"))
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


@pytest.mark.parametrize("name", WORDED)
def test_rarer_features_are_refused_by_the_reader_or_give_the_same_answers(name):
    (read,) = read_statements(word_task(WORDED[name]).text)
    if isinstance(read, Source) and not read.doubts:
        assert meaning(read.spec) == meaning(WORDED[name]) or solve(read).answers == solve(WORDED[name]).answers
    else:
        assert isinstance(read, InputError) or read.warnings
