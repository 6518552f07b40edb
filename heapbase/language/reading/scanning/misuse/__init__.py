"""Words that a frame has used or passed over, but whose form or company shows that they have another role.

Each check names the concepts that it watches, and its docstring gives the wording that it catches.
"""

from heapbase.language.reading.facts.rules import Fact
from heapbase.language.reading.scanning.misuse import endings, moves, questions, setting  # noqa: F401
from heapbase.language.reading.scanning.misuse.checks import CHECKS, WordInUse
from heapbase.language.reading.text.sentences import Sentence


def is_misused(sentence: Sentence, at: int, facts: tuple[Fact, ...]) -> bool:
    checks = [check for kind in sentence[at].kinds for check in CHECKS.get(kind, ())]
    return any(check(WordInUse(sentence, at, facts)) for check in checks)
