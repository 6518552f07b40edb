"""A whole statement."""

from dataclasses import dataclass

from heapbase.language.writing.claims import Claims
from heapbase.language.writing.endings import word_ending
from heapbase.language.writing.examples import word_example
from heapbase.language.writing.moves import word_moves
from heapbase.language.writing.questions import word_part
from heapbase.language.writing.scene import Scene, scene_of
from heapbase.language.writing.starts import word_start
from heapbase.language.writing.traits import Traits, traits_of
from heapbase_builder.rules.spec import TaskSpec
from heapbase_builder.rules.task import Task, compile_task

# A term is defined where a question uses it; the key is its stem.
_DEFINITIONS = {
    "стратеги": "Стратегия называется выигрышной, если она позволяет победить при любой игре соперника.",
    "неудачн": "Ход называется неудачным, если после него соперник может выиграть следующим ходом.",
}


@dataclass(frozen=True)
class Statement:
    """`rules` are paragraphs. `questions` gives each one's text by its name; a text may have several lines."""

    rules: tuple[str, ...]
    questions: dict[str, str]

    @property
    def text(self) -> str:
        questions = (f"Задание {name}.\n{text}" for name, text in self.questions.items())
        return "\n\n".join(["\n".join(self.rules), *questions]) + "\n"


def word_task(spec: TaskSpec) -> Statement:
    """The task in Russian. Raises UnwordableError rather than leave out or blur any part of it."""
    task = compile_task(spec)
    game, scene = task.game, scene_of(task)
    traits = traits_of(game)
    play = [
        "Петя и Ваня играют в такую игру.",
        scene.introduction(),
        "Игроки ходят по очереди, начинает Петя.",
        *word_moves(spec.game, scene, traits),
        *word_example(game, scene),
        *(["Запас камней не ограничен."] if traits.grows and spec.game.when is None else []),
    ]
    ending = word_ending(game, scene, traits)
    starts = {part.start for part in task.parts()}
    common = [word_start(start, game, scene, "start") for start in starts] if len(starts) == 1 else []
    questions = {name: _question(name, task, scene, traits, own_start=not common) for name in spec.questions}
    terms = [meaning for stem, meaning in _DEFINITIONS.items() if any(stem in text for text in questions.values())]
    return Statement(tuple(" ".join(sentences) for sentences in (play, ending, common + terms) if sentences), questions)


def _question(name: str, task: Task, scene: Scene, traits: Traits, own_start: bool) -> str:
    place = f"questions.{name}"
    claims = Claims(task.spec.game, scene, traits, place)
    texts = []
    for part in task.questions[name]:
        start = f"{word_start(part.start, task.game, scene, f'{place}.start')} " if own_start else ""
        texts.append(start + word_part(part, task.game, claims))
    if len(texts) == 1:
        return texts[0]
    numbered = (f"Часть {number}. {text}" for number, text in enumerate(texts, 1))
    return "\n".join([*numbered, "Ответы на все части запишите подряд, как один ответ."])
