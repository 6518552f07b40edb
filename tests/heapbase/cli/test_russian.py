"""The command line in Russian."""

import os

import pytest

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
