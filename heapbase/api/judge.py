"""`judge`: the answer to a contest problem."""

from heapbase.classics.contests.problems import PROBLEMS
from heapbase.classics.contests.tokens import Tokens
from heapbase.classics.words import plain_name
from heapbase.files import decode_text, read_bytes
from heapbase_builder.errors import InputError, did_you_mean
from heapbase_builder.messages import Message

_INPUT_BYTES = 64_000_000


def judge(problem: str, text: str | None = None) -> str:
    """The output of a contest problem for this input, or for standard input. docs/classics.md gives the formats.

    >>> judge("euclid", "2  25 7  24 15").splitlines()
    ['Stan wins', 'Ollie wins']
    """
    name = plain_name([problem])
    if name not in PROBLEMS:
        raise InputError(Message("contests.no_problem", name=problem, hint=did_you_mean(name, PROBLEMS)))
    tokens = Tokens(decode_text(read_bytes("-", _INPUT_BYTES)) if text is None else text)
    lines = PROBLEMS[name](tokens)
    tokens.finish()
    return "\n".join(lines) + "\n"
