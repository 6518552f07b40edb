"""The command line in Russian."""

import os
import re
import subprocess
import sys

import pytest

from heapbase.cli.app import command_names
from heapbase.cli.output import user_language


@pytest.fixture
def russian(monkeypatch):
    monkeypatch.setenv("HEAPBASE_LANGUAGE", "ru")


@pytest.mark.parametrize(
    ("settings", "system", "language"),
    [
        ({"HEAPBASE_LANGUAGE": "RU", "LANG": "en_US.UTF-8"}, "C", "ru"),
        ({"HEAPBASE_LANGUAGE": "en", "LANG": "ru_RU.UTF-8"}, "C", "en"),
        ({"LANG": "ru_RU.UTF-8"}, "C", "ru"),
        ({"LC_ALL": "C", "LANG": "ru_RU.UTF-8"}, "C", "en"),
        ({}, "Russian_Russia.1251", "ru"),
        ({}, "German_Germany.1252", "en"),
    ],
)
def test_the_language_follows_the_setting_and_then_the_system(monkeypatch, settings, system, language):
    monkeypatch.setattr(os, "environ", settings)
    monkeypatch.setattr("locale.setlocale", lambda category: system)
    assert user_language() == language


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["slove"], "нет команды «slove»; может быть, «solve»?"),
        (["solve", "--mvoes", "+1"], "нет параметра --mvoes; может быть, «--moves»?"),
        (["solve", "--name"], "после --name нужно значение"),
        (["solve", "--json=1"], "пишется без значения"),
        (["serve", "--port", "x"], "--port: укажите число"),
        (["serve", "x"], "лишние аргументы"),
        (["sql", "--format", "x"], "table, csv, json"),
        (["drop"], "не хватает аргумента"),
    ],
)
def test_mistakes_in_arguments(cli, russian, arguments, message):
    run = cli(*arguments)
    assert (run.returncode, run.stdout) == (2, "")
    assert message in run.stderr


def test_help_is_russian_and_json_is_not():
    def run(*arguments):
        environment = os.environ | {"HEAPBASE_LANGUAGE": "ru", "PYTHONIOENCODING": "utf-8"}
        command = [sys.executable, "-m", "heapbase", *arguments]
        return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")

    listed = re.findall(r"^  ([a-z]+) +(\S)", run("--help").stdout.partition("Команды:")[2], re.MULTILINE)
    assert [name for name, letter in listed if re.match("[А-Я]", letter)] == command_names()
    failed = run("solve", "missing.toml", "--json")
    assert (failed.returncode, "нет файла" in failed.stderr, "there is no file" in failed.stdout) == (2, True, True)
