"""A whole statement."""

from dataclasses import dataclass

from heapbase.language.morphology import capital
from heapbase.language.writing.claims import Claims
from heapbase.language.writing.endings import word_ending
from heapbase.language.writing.examples import Examples
from heapbase.language.writing.moves import word_moves
from heapbase.language.writing.questions import word_part
from heapbase.language.writing.scene import Scene, scene_of
from heapbase.language.writing.starts import word_start
from heapbase.language.writing.titles import question_name
from heapbase.language.writing.traits import Traits, traits_of
from heapbase_builder.rules.expressions import TRUE
from heapbase_builder.rules.spec import TaskSpec
from heapbase_builder.rules.task import Task, compile_task

# A term is defined where a question uses it; the key is its stem.
_DEFINITIONS = {
    "стратеги": "Стратегия называется выигрышной, если она позволяет победить при любой игре соперника.",
    "неудачн": "Ход называется неудачным, если после него соперник может выиграть следующим ходом.",
}


@dataclass(frozen=True)
class Statement:
    """A task in words: its `rules` as paragraphs, and the text of each question, of one or more lines, by name."""

    rules: tuple[str, ...]
    questions: dict[str, str]

    @property
    def headed(self) -> dict[str, str]:
        """The questions by their headings. One that is named by an English word is numbered instead."""
        is_numbered = all(name.isascii() and name.isalpha() and len(name) > 1 for name in self.questions)
        names = range(1, len(self.questions) + 1) if is_numbered else map(question_name, self.questions)
        return {f"Задание {name}.": text for name, text in zip(names, self.questions.values(), strict=True)}

    @property
    def text(self) -> str:
        questions = (f"{heading}\n{text}" for heading, text in self.headed.items())
        return "\n\n".join(["\n".join(self.rules), *questions]) + "\n"


def word_task(spec: TaskSpec) -> Statement:
    """The task in Russian. Raises UnwordableError rather than leave out or blur any part of it."""
    task = compile_task(spec)
    game, scene = task.game, scene_of(task)
    rules, traits, (first, second) = task.model.rules, traits_of(game, task.model.rules), scene.players
    examples = Examples(game, rules, scene)
    play = [
        capital(f"{first} и {second} играют в такую игру."),
        scene.introduction(),
        f"Игроки ходят по очереди, начинает {first}.",
        *word_moves(rules, scene, traits),
        *examples.of_moves(),
        *(["Запас камней не ограничен."] if traits.grows and rules.when == TRUE else []),
    ]
    ending = [*word_ending(rules, scene, traits), *examples.of_ending()]
    starts = {part.start for part in task.parts()}
    common = [word_start(start, game, scene, "start") for start in starts] if len(starts) == 1 else []
    questions = {name: _question(name, task, scene, traits, own_start=not common) for name in spec.questions}
    terms = [meaning for stem, meaning in _DEFINITIONS.items() if any(stem in text for text in questions.values())]
    return Statement(tuple(" ".join(sentences) for sentences in (play, ending, common + terms) if sentences), questions)


def _question(name: str, task: Task, scene: Scene, traits: Traits, own_start: bool) -> str:
    place = f"questions.{name}"
    claims = Claims(task.model.rules, scene, traits, place)
    texts = []
    for part in task.questions[name]:
        start = f"{word_start(part.start, task.game, scene, f'{place}.start')} " if own_start else ""
        texts.append(start + word_part(part, task.game, claims))
    if len(texts) == 1:
        return texts[0]
    numbered = (f"Часть {number}. {text}" for number, text in enumerate(texts, 1))
    return "\n".join([*numbered, "Ответы на все части запишите подряд, как один ответ."])
