"""The catalogue's tasks from Polyakov's collection give the collection's answers."""

import csv
import json
from pathlib import Path

from heapbase.tasks import catalogue
from heapbase_builder.rules.spec import parse_spec

FILES = {name: path for name, path in catalogue.entries("tasks").items() if path.parent.name == "polyakov"}


def keys():
    lines = Path(__file__).with_name("polyakov_keys.csv").read_text(encoding="utf-8").splitlines()
    return {row.pop("task"): row for row in csv.DictReader(line for line in lines if not line.startswith("#"))}


def test_one_call_gives_all_468_answers_exactly(cli):
    expected = {
        task: {question: [int(value) for value in key.split()] for question, key in row.items()}
        for task, row in keys().items()
    }
    assert sum(map(len, expected.values())) == 468
    run = cli("solve", "--json", *FILES.values())
    assert run.returncode == 0, run.stderr
    solved = {Path(line["task"]).stem: line for line in run.json}
    assert {task: line["answers"] for task, line in solved.items()} == expected
    doubtful = [task for task, line in solved.items() if set(line["status"].values()) != {"exact"} or line["warnings"]]
    assert doubtful == []


def test_the_keys_and_the_credit_are_those_of_the_source(shared):
    lines = (shared / "exam" / "polyakov.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [json.loads(line) for line in lines]
    assert keys() == {row["id"]: row["answers"] for row in rows}
    for row in rows:
        credit = parse_spec(FILES[row["id"]].read_text(encoding="utf-8")).source
        assert "Polyakov" in credit and f"task {int(row['id'][3:])}" in credit and (row["author"] or "") in credit
