"""Every message is in the catalogue, in both languages."""

import ast
import copy
import pickle
import re
from functools import cache
from pathlib import Path
from string import Formatter

import pytest

from heapbase_builder.errors import InputError, did_you_mean
from heapbase_builder.messages import Language, Message, joined, templates, worded

ROOT = Path(__file__).parents[1]
TOPICS = sorted(path.stem for path in (ROOT / "data" / "messages").glob("*.toml"))


@cache
def nodes():
    files = (path for folder in ("heapbase", "builder", "queries") for path in (ROOT / folder).rglob("*.py"))
    return [(path, node) for path in files for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))]


def calls(pattern):
    for path, node in nodes():
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and re.fullmatch(pattern, node.func.id):
            yield f"{path.relative_to(ROOT)}:{node.lineno}", node


def placeholders(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


@pytest.mark.parametrize("topic", TOPICS)
def test_every_code_has_both_languages(topic):
    for name, entry in templates(topic).items():
        assert set(entry) == set(Language), name
        has_words = re.search("[a-z]", re.sub(r"{.*?}", "", entry["en"]))
        assert not has_words or re.search("[а-яА-Я]", entry["ru"]), name


def test_every_message_is_in_the_catalogue_and_is_given_its_arguments():
    for place, call in calls("Message"):
        if isinstance(call.args[0], ast.Constant):
            topic, _, name = call.args[0].value.partition(".")
            assert name in templates(topic), place
            given = {keyword.arg for keyword in call.keywords}
            needed = {name for template in templates(topic)[name].values() for name in placeholders(template)}
            assert None in given or given == needed, place


def test_nothing_is_said_to_a_user_past_the_catalogue():
    def has_words(node):
        pieces = node.values if isinstance(node, ast.JoinedStr) else [node]
        return any(isinstance(piece, ast.Constant) and re.search(r"\w\w+ \w", str(piece.value)) for piece in pieces)

    ours = r"(?!Arithmetic|Attribute|Value|Type|Index|Key|Runtime|Assertion)\w+Error|\w*Notice|say|progress"
    assert [place for place, call in calls(ours) if any(map(has_words, call.args))] == []


def test_every_code_is_used():
    texts = {node.value for _, node in nodes() if isinstance(node, ast.Constant) and isinstance(node.value, str)}
    prefixes = tuple(text for text in texts if re.fullmatch(rf"({'|'.join(TOPICS)})\.(\w+_)?", text))
    codes = [f"{topic}.{name}" for topic in TOPICS for name in templates(topic)]
    assert [code for code in codes if code not in texts and not code.startswith(prefixes)] == []


def test_a_message_is_english_and_is_worded_again_in_russian():
    message = Message("common.at", place="s.toml", problem=joined("; ", [did_you_mean("hep", ["heap"]), "{x}"]))
    error = InputError(message)
    assert (str(error), error.code) == ("s.toml: did you mean 'heap'?; {x}", "common.at")
    for same in (error, copy.deepcopy(error), pickle.loads(pickle.dumps(error))):
        assert worded(same, Language.RUSSIAN) == "s.toml: может быть, «heap»?; {x}"


def test_an_error_of_a_user_s_program_keeps_its_text():
    assert (worded(InputError("mine"), Language.RUSSIAN), InputError("mine").code) == ("mine", None)
