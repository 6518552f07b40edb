"""A whole statement."""

from dataclasses import dataclass

from heapbase.wording.endings import word_ending
from heapbase.wording.examples import word_example
from heapbase.wording.moves import word_moves
from heapbase.wording.questions import word_question
from heapbase.wording.scene import scene_of
from heapbase.wording.starts import word_start
from heapbase_builder.rules.expressions import TRUE
from heapbase_builder.rules.spec import TaskSpec
from heapbase_builder.rules.task import compile_task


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
    can_stick = not any(move.when == move.allowed == TRUE for move in game.moves)
    questions = {name: word_question(name, task, scene) for name in spec.questions}
    play = [
        "Петя и Ваня играют в такую игру.",
        scene.introduction(),
        "Игроки ходят по очереди, начинает Петя.",
        *word_moves(spec.game, scene),
        *word_example(game, scene),
    ]
    paragraphs = [" ".join(play), " ".join(word_ending(game, scene, can_stick))]
    if task.start:
        paragraphs.append(f"Перед началом игры {word_start(task.start, game, scene, 'start')}.")
    return Statement(tuple(paragraphs), questions)
