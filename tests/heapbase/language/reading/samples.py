"""Statements of our own, made of parts that a test can replace."""

import tomllib
from pathlib import Path

from heapbase.language.reading.reader import read_statements
from heapbase.results import Source
from heapbase_builder.rules.spec import convert_spec
from heapbase_builder.rules.task import compile_task

QUESTION = "Найдите наименьшее значение S, при котором Петя выигрывает первым ходом."
PARTS = {
    "one": {
        "intro": "Петя и Ваня играют в игру. На столе лежит куча камней. Ходят по очереди, начинает Петя.",
        "moves": "За ход можно добавить в кучу 1 камень или удвоить число камней.",
        "end": "Игра заканчивается, когда в куче не менее 40 камней. Побеждает тот, кто сделал последний ход.",
        "start": "Вначале в куче S камней, 1 ≤ S ≤ 39.",
        "question": QUESTION,
    },
    "two": {
        "intro": "Петя и Ваня играют в игру. На столе лежат две кучи камней. Ходят по очереди, начинает Петя.",
        "moves": "За ход можно добавить в любую кучу 1 камень или удвоить число камней в любой куче.",
        "end": "Игра заканчивается, когда в кучах в сумме не менее 40 камней. Побеждает сделавший последний ход.",
        "start": "Вначале в первой куче 5 камней, во второй S камней, 1 ≤ S ≤ 34.",
        "question": QUESTION,
    },
}
_ASKED = {"19": {"where": "wins_in(1)", "answer": "min"}}
TASKS = {
    "one": {"game": {"heaps": ["s"], "moves": ["+1", "*2"], "end": "s >= 40"}, "start": {"S": "1..39"}},
    "two": {
        "game": {"heaps": ["a", "b"], "moves": ["+1", "*2"], "end": "a + b >= 40"},
        "start": {"position": "5, S", "S": "1..34"},
    },
}

EXAM = """Аня и Борис играют в игру. На столе лежат две кучи камней. Они ходят по очереди, первой ходит Аня.
За один ход игрок может добавить в одну из куч три камня или увеличить количество камней в ней в два раза.
Например, из позиции (4, 6) за один ход можно получить позиции (7, 6), (8, 6), (4, 9) и (4, 12).
Запас камней у игроков неограничен. Игра заканчивается, когда общее количество камней становится не менее 47.
Побеждает тот, кто сделал последний ход, то есть первым получил в сумме 47 или больше камней.
В начале игры в первой куче 6 камней, во второй — S камней; 1 ≤ S ≤ 40.
Будем говорить, что у игрока есть выигрышная стратегия, если он может выиграть при любой игре соперника.
Задание 19. Известно, что Борис выиграл первым ходом после неудачного хода Ани. Найдите наименьшее значение S.
Задание 20. Найдите два наименьших значения S, при которых выполнены два условия:
– Аня не может выиграть за один ход;
– Аня может выиграть вторым ходом при любой игре Бориса.
Запишите их в порядке возрастания.
Задание 21. Найдите наименьшее значение S, при котором у Бориса есть стратегия, позволяющая ему выиграть
первым или вторым ходом при любой игре Ани, но нет стратегии, позволяющей гарантированно выиграть первым ходом.
"""


def statement(base="one", **parts):
    return "\n".join((PARTS[base] | parts).values())


def read_one(text):
    (result,) = read_statements(text)
    return result


def meaning(spec):
    """A task whatever its spelling and its players' names."""
    task = compile_task(spec)
    return task.game.key, task.questions


def is_sure(result):
    return isinstance(result, Source) and not result.doubts


def expected_task(base, changes):
    """The base task with the keys of a TOML inline table: `start` and `q` whole, any other into [game]."""
    changes = tomllib.loads(f"it = {{ {changes} }}")["it"]
    start, question = changes.pop("start", TASKS[base]["start"]), changes.pop("q", None)
    game = {key: value for key, value in (TASKS[base]["game"] | changes).items() if value != ""}
    return convert_spec({"game": game, "start": start, "questions": {"19": question} if question else _ASKED})


def phrasings():
    """The cases in phrasings/. `@ BASE PART` says which part each line replaces, and `= ...` what it must mean."""
    for path in sorted((Path(__file__).parent / "phrasings").glob("*.txt")):
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            if line.startswith("@"):
                base, part = line.split()[1:]
            elif line.startswith("="):
                meaning = line[1:].strip()
            elif line and not line.startswith("#"):
                yield f"{path.stem}:{number}", base, statement(base, **{part: line.replace("\\n", "\n")}), meaning


STRANGE_SENTENCES = [
    "Каждый третий ход пропускается.",
    "По вторникам удваивать нельзя.",
    "Если число камней делится на семь, судья забирает половину.",
    "Игра длится не более пяти ходов.",
    "Один из камней волшебный.",
    "Игрок может сделать ещё один ход.",
]
STRANGE_CLAUSES = [
    ", если это не третий ход,",
    ", но не два раза подряд,",
    ", кроме первого хода,",
    " по вторникам",
    " (если судья согласен)",
    ", пока светит солнце,",
    " почти",
]
