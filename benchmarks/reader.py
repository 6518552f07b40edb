"""The statement reader: how its time grows with the text, and how it does on the real statements in ../shared.

python -m benchmarks.reader [--time-only]
"""

import json
import random
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from heapbase.api.solve import solve
from heapbase.language.reading.grammar.common import GRAMMAR
from heapbase.language.reading.reader import MAX_CHARACTERS, read_statements
from heapbase.results import Source

SIZES = (MAX_CHARACTERS // 16, MAX_CHARACTERS // 4, MAX_CHARACTERS)
ROUNDS = 3
EXAM = Path(__file__).parents[2] / "shared" / "exam"
OUTCOMES = (
    "all right and exact",
    "in part, or not exact",
    "refused",
    "wrong but exact",
    "wrong but exact, faulty text",
)

_PLAYERS = {"Петя": 1, "П": 1, "Ваня": 2, "В": 2}
_TASK = """Петя и Ваня играют в игру. На столе лежат две кучи камней. Игроки ходят по очереди, начинает Петя. За один
ход можно добавить в любую кучу {0} камней или удвоить любую кучу. Игра заканчивается, когда в сумме в кучах не менее
{1} камней. Побеждает тот, кто сделал последний ход. Вначале в первой куче {0} камней, во второй S камней.
Задание 19. Известно, что Ваня выиграл первым ходом после неудачного хода Пети. Найдите наименьшее значение S.
Задание 20. Найдите два значения S, при которых Петя не может выиграть за один ход, но выигрывает вторым ходом.
"""
_KNOTTY = ["ход", "в куче", "игрок может", "Петя выигрывает", "количество камней", ",", "первым ходом", "значение"]


def _tasks(chance: random.Random) -> str:
    return _TASK.format(chance.randrange(5, 99), chance.randrange(200, 9999))


def _knots(chance: random.Random) -> str:
    """Sentences of known words with many partial readings, after the rules of a game."""
    sentences = (" ".join(chance.choices(_KNOTTY, k=40)).capitalize() for _ in range(20))
    return _tasks(chance) + ". ".join(sentences) + ".\n"


def _noise(chance: random.Random) -> str:
    return "".join(chance.choices("аеиоклмнрст     .,*(\\-\n1", k=1000))


SHAPES: dict[str, Callable[[random.Random], str]] = {
    "tasks": _tasks,
    "known words, no sense": _knots,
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
    print(f"Microseconds of processor time for each character, median of {ROUNDS}:\n")
    print("| text |", " | ".join(f"{size:,} characters" for size in SIZES), "| largest to smallest |")
    print("|---|" + "---:|" * (len(SIZES) + 1))
    read_statements(_TASK.format(5, 200))
    for name, piece in SHAPES.items():
        texts = [_text(piece, size) for size in SIZES]
        rounds = [[_seconds(text) / len(text) * 1e6 for text in texts] for _ in range(ROUNDS)]
        each = [statistics.median(column) for column in zip(*rounds, strict=True)]
        print(f"| {name} |", " | ".join(f"{value:.1f}" for value in each), f"| {each[-1] / each[0]:.2f} |", flush=True)


def outcome(task: dict[str, Any], store: str | Path) -> str:
    """One of OUTCOMES, for a statement with its key."""
    source, *more = read_statements(task["text"])
    if more or not isinstance(source, Source):
        return OUTCOMES[2]
    key = {name: [int(_PLAYERS.get(word, word)) for word in words.split()] for name, words in task["answers"].items()}
    solution = solve(source, store=store)
    exact = {name: answer for name, answer in solution.answers.items() if solution.status[name] == "exact"}
    if any(answer != key.get(name) for name, answer in exact.items()):
        return OUTCOMES[4 if "ambiguous" in task["features"] else 3]
    return OUTCOMES[0 if exact == key else 1]


def print_outcomes() -> None:
    print("\n| statements |", " | ".join(OUTCOMES), "|\n|---|" + "---:|" * len(OUTCOMES))
    with tempfile.TemporaryDirectory() as store:
        for path in sorted(EXAM.glob("*.jsonl")):
            lines = path.read_text(encoding="utf-8").splitlines()
            counts = Counter(outcome(json.loads(line), store) for line in lines)
            print(f"| {path.name}, {len(lines)} |", " | ".join(str(counts[name]) for name in OUTCOMES), "|")


if __name__ == "__main__":
    print_times()
    if EXAM.is_dir() and "--time-only" not in sys.argv:
        print_outcomes()
