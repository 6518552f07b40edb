"""The form is filled from a model, and gives back the same task."""

import pytest
from msgspec.structs import replace

from heapbase.tasks import catalogue, sources
from heapbase.web.form.conditions import KEPT
from heapbase.web.form.task import TaskFields
from heapbase_builder.rules.expressions import FALSE
from heapbase_builder.rules.task import compile_task
from heapbase_builder.rules.written import spec_of


@pytest.fixture(scope="module")
def tasks():
    names = [*catalogue.entries("tasks"), *catalogue.entries("games")]
    specs = {name: sources.load_one(name).source.spec for name in names}
    return {name: compile_task(spec) for name, spec in specs.items()}


def test_an_untouched_form_changes_no_task_of_the_catalogue(tasks):
    for name, task in tasks.items():
        again = compile_task(spec_of(TaskFields.of(task.model).model(task.model)))
        # Where only the lack of moves ends a game, there are two ways to write who wins it.
        game = replace(again.game, last_mover_wins=task.game.last_mover_wins) if task.game.end == FALSE else again.game
        assert game.means_the_same(task.game) and again.questions == task.questions, name


def test_the_controls_say_the_rules_of_most_tasks(tasks):
    forms = [TaskFields.of(task.model).model_dump_json(exclude={"questions", "start"}) for task in tasks.values()]
    assert sum(KEPT not in form for form in forms) >= 140
