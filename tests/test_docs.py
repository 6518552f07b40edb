"""The examples in the READMEs and docs run, and print what they show."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

import heapbase
from heapbase.cli.app import command_names
from heapbase_builder.rules.choices import branches_of
from heapbase_builder.rules.spec import parse_spec
from heapbase_builder.rules.task import compile_task

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])


def squeezed(text):
    return " ".join(text.split())


def code_blocks(page):
    return "".join(re.findall(r"^```\w*\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL))


def run_console(block, cli):
    for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        command, _, example = example.partition("\n")
        words = shlex.split(command)
        assert words[0] == "heapbase", command
        run = cli(*words[1:])
        assert run.returncode == 0, (command, run.stderr)
        for line in example.splitlines():
            for piece in line.split("..." if line.strip().endswith("...") else "\0"):
                assert squeezed(piece) in squeezed(run.stdout), (command, run.stdout)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page(page, cli, short_catalogue, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = page.read_text(encoding="utf-8")
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", text):
        assert (page.parent / target).exists(), target
    names = {"heapbase": heapbase}
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        if named := re.match(r"(?:#|--) (\S+\.\w+)\n", block):
            Path(named[1]).write_text(block if language in ("toml", "sql") else block[named.end() :], encoding="utf-8")
        if language == "toml" and "[game]" in block:
            spec = parse_spec(block)
            assert compile_task(branches_of(spec)[0].spec, family=bool(spec.parameters)).game.moves
        elif language == "console":
            run_console(block, cli)
        elif language == "python":
            example = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
            assert not runner.run(example, clear_globs=False).failed
            names = example.globs


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_mean_the_same_in_sh_cmd_and_powershell(page):
    commands = re.findall(r"^(?:\$ )?((?:heapbase|python|py|uv) [^А-я].*)", code_blocks(page), re.MULTILINE)
    for command in commands:
        pieces = command.split('"')
        bare, quoted = " ".join(pieces[::2]), " ".join(pieces[1::2])
        assert len(pieces) % 2 and not re.search(r"[&|<>^;,(){}'`$%@]| #|\\$", bare), command
        assert not re.search(r"[`$\\]|%\w+%", quoted), command


def test_the_examples_in_public_docstrings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
    public = {name: getattr(heapbase, name) for name in heapbase.__all__}
    for name, value in public.items():
        runner.run(doctest.DocTestParser().get_doctest(value.__doc__, public | {"heapbase": heapbase}, name, None, 0))
    assert runner.tries and not runner.failures


def test_every_command_public_name_and_page_is_listed():
    docs = "".join(page.read_text(encoding="utf-8") for page in ROOT.glob("docs/*.md"))
    api, readme = ((ROOT / name).read_text(encoding="utf-8") for name in ("docs/api.md", "README.md"))
    assert [name for name in command_names() if f"heapbase {name}" not in docs] == []
    assert [name for name in heapbase.__all__ if f"`{name}" not in api] == []
    assert [page.name for page in ROOT.glob("docs/*.md") if f"docs/{page.name}" not in readme] == []
