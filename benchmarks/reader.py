"""The statement reader: how its time grows with the text, and how it does on statements with known keys.

python -m benchmarks.reader [--time-only]      the times, then the real statements in ../shared
python -m benchmarks.reader FILE.jsonl...      only the statements in these files; --list names those that fall short

A line of such a file has a statement's `text` and its `answers`, as {"19": "14", "20": "10 13"}, or null if no answer
may be exact.
"""

import json
import random
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import Any

from heapbase.api.solve import solve
from heapbase.language.reading.grammar.common import GRAMMAR
from heapbase.language.reading.reader import read_statements
from heapbase.results import Source
from heapbase_builder.errors import HeapbaseError

SIZES = (10_000, 40_000)
EXAM = Path(__file__).parents[2] / "shared" / "exam"


class Outcome(StrEnum):
    EXACT = "right and exact"
    MARKED = "right, but marked"
    PARTLY = "answered otherwise, and marked"
    REFUSED = "refused"
    WRONG = "wrong but exact"
    FAULTY = "wrong but exact, faulty text"


_PLAYERS = {"Петя": 1, "П": 1, "Ваня": 2, "В": 2}
_TASK = """Петя и Ваня играют в игру. На столе лежат две кучи камней. Игроки ходят по очереди, начинает Петя. За один
ход можно добавить в любую кучу {0} камней или удвоить любую кучу. Игра заканчивается, когда в сумме в кучах не менее
{1} камней. Побеждает тот, кто сделал последний ход. Вначале в первой куче {0} камней, во второй S камней.
Задание 19. Известно, что Ваня выиграл первым ходом после неудачного хода Пети. Найдите наименьшее значение S.
Задание 20. Найдите два значения S, при которых Петя не может выиграть за один ход, но выигрывает вторым ходом.
"""
_KNOWN_WORDS = ["ход", "в куче", "игрок может", "Петя выигрывает", "количество камней", ",", "первым ходом", "значение"]


def _tasks(chance: random.Random) -> str:
    return _TASK.format(chance.randrange(5, 99), chance.randrange(200, 9999))


def _nonsense(chance: random.Random) -> str:
    """Sentences of known words with many partial readings, after the rules of a game."""
    sentences = (" ".join(chance.choices(_KNOWN_WORDS, k=40)).capitalize() for _ in range(20))
    return _tasks(chance) + ". ".join(sentences) + ".\n"


def _noise(chance: random.Random) -> str:
    return "".join(chance.choices("аеиоклмнрст     .,*(\\-\n1", k=1000))


SHAPES: dict[str, Callable[[random.Random], str]] = {
    "tasks": _tasks,
    "known words, no sense": _nonsense,
    "random letters": _noise,
    "one sentence": lambda _: "добавить 1 камень или ",
}


def _text(piece: Callable[[random.Random], str], size: int) -> str:
    chance = random.Random(size)
    pieces: list[str] = []
    length = 0
    while length < size:
        pieces.append(piece(chance))
        length += len(pieces[-1])
    return "".join(pieces)[:size]


def _seconds(text: str) -> float:
    GRAMMAR.parse.cache_clear()
    began = time.process_time()
    read_statements(text)
    return time.process_time() - began


def print_times() -> None:
    print("Microseconds of processor time for each character:\n")
    print("| text |", " | ".join(f"{size:,} characters" for size in SIZES), "| largest to smallest |")
    print("|---|" + "---:|" * (len(SIZES) + 1))
    read_statements(_TASK.format(5, 200))
    for name, piece in SHAPES.items():
        each = [_seconds(_text(piece, size)) / size * 1e6 for size in SIZES]
        print(f"| {name} |", " | ".join(f"{value:.1f}" for value in each), f"| {each[-1] / each[0]:.2f} |", flush=True)


def outcome(task: dict[str, Any], store: str | Path) -> Outcome:
    """How a statement with its key comes out. A question that the key leaves out is not judged.

    A key that has other names for the questions is matched in order.
    """
    source, *more = read_statements(task["text"])
    if more or not isinstance(source, Source):
        return Outcome.REFUSED
    try:
        solution = solve(source, store=store)
    except HeapbaseError:
        return Outcome.REFUSED
    exact = {name for name, status in solution.status.items() if status == "exact"}
    if task["answers"] is None:
        return Outcome.WRONG if exact else Outcome.PARTLY
    key = {name: [int(_PLAYERS.get(word, word)) for word in words.split()] for name, words in task["answers"].items()}
    answers = {name: list(answer) for name, answer in solution.answers.items()}
    if key.keys() <= answers.keys():
        answers = {name: answers[name] for name in key}
    elif len(key) == len(answers):
        key = dict(zip(answers, key.values(), strict=True))
    if any(answers[name] != key.get(name) for name in exact & answers.keys()):
        return Outcome.FAULTY if "ambiguous" in task.get("features", ()) else Outcome.WRONG
    if answers != key:
        return Outcome.PARTLY
    return Outcome.EXACT if exact >= key.keys() else Outcome.MARKED


def print_outcomes(paths: list[Path], *, listing: bool) -> None:
    print("\n| statements |", " | ".join(Outcome), "|\n|---|" + "---:|" * len(Outcome))
    short = []
    with tempfile.TemporaryDirectory() as store:
        for path in paths:
            tasks = [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line.strip()]
            counts: dict[str, Counter[Outcome]] = defaultdict(Counter)
            for number, task in enumerate(tasks, 1):
                result = outcome(task, store)
                counts[" ".join(filter(None, (path.name, task.get("kind"))))][result] += 1
                if result is not Outcome.EXACT:
                    short.append(f"{task.get('id', number)}: {result}")
            for name, count in counts.items():
                print(f"| {name}, {count.total()} |", " | ".join(str(count[each]) for each in Outcome), "|", flush=True)
    if listing:
        print("", *short, sep="\n")


if __name__ == "__main__":
    files = [Path(argument) for argument in sys.argv[1:] if not argument.startswith("--")]
    if not files:
        print_times()
    if "--time-only" not in sys.argv:
        print_outcomes(files or sorted(EXAM.glob("*.jsonl")), listing="--list" in sys.argv)
