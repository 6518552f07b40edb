"""Folders and patterns, wherever tasks are named."""

import os

import pytest

import heapbase
from heapbase.tasks import catalogue, paths, sources
from heapbase_builder.errors import InputError, LimitError


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    task = catalogue.find("demo-2021").read_bytes()
    for name in ("в10.toml", "В2.toml", "в1 [x].toml", "ещё/1.toml", "~$в1.docx", ".~lock.в1.odt#", "фото.jpg"):
        path = tmp_path / "tasks" / name
        path.parent.mkdir(exist_ok=True, parents=True)
        path.write_bytes(task if name.endswith("toml") else b"\0\1")
    (tmp_path / "tasks" / "17.txt").write_text("168\n7\n" * 5000)
    (tmp_path / "tasks" / "список.txt").write_text("Иванов, Петров", encoding="utf-8")
    return tmp_path / "tasks"


def labels(argument):
    return [entry.label.replace(os.sep, "/") for entry in sources.load(argument) if entry.source]


def test_a_folder_is_read_in_natural_order_without_its_litter(folder):
    assert labels("tasks") == ["tasks/в1 [x].toml", "tasks/В2.toml", "tasks/в10.toml", "tasks/ещё/1.toml"]
    assert sources.load_one("tasks#3").name == "в10"


def test_patterns_are_expanded(folder):
    assert labels("tasks/*.toml") == ["tasks/в1 [x].toml", "tasks/В2.toml", "tasks/в10.toml"]
    assert labels("tasks/*[x].toml") == ["tasks/в1 [x].toml"]
    assert labels("tasks/**/?.toml") == ["tasks/ещё/1.toml"]
    assert labels("KP_05?") == [f"kp-05{digit}" for digit in range(10)]


def test_a_folder_or_a_pattern_gives_a_list(folder):
    for argument in (folder / "ещё", "demo-2021*"):
        assert [solution.answers["19"] for solution in heapbase.solve(argument)] == [[18]]


@pytest.mark.parametrize(
    ("argument", "cause"), [("*2", "there is no file"), ("tasks/*.docx", "no file or catalogue"), ("empty", "no task")]
)
def test_what_names_nothing(folder, argument, cause):
    (folder.parent / "empty").mkdir()
    (folder.parent / "2").touch()
    with pytest.raises(InputError, match=cause):
        labels(argument)


def test_the_number_of_files_is_limited(folder, monkeypatch):
    monkeypatch.setattr(paths, "MAX_FILES", 3)
    with pytest.raises(LimitError):
        labels("tasks")
