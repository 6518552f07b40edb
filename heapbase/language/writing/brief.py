"""The shortest description of a task: three cells of a sheet, or a plot's title."""

from collections.abc import Sequence
from typing import NamedTuple, assert_never

from heapbase.language.writing.english import EnglishSummary
from heapbase.language.writing.outline import Outline, repeat_words
from heapbase.language.writing.titles import question_name, russian_title
from heapbase_builder.messages import Language
from heapbase_builder.rules.expressions import FALSE, TRUE
from heapbase_builder.rules.model import USUAL_PLAYERS, NoMove, TaskModel, Winner, WinnerChoice

BRIEF_HEADER = ("Ходы", "Конец игры", "Начало")


class Brief(NamedTuple):
    """The cells under BRIEF_HEADER. They leave out no rule."""

    moves: str
    end: str
    start: str


def brief(model: TaskModel) -> Brief:
    outline = Outline(model, signs=True)
    return Brief("; ".join(_moves(outline)), "; ".join(_end(outline)), "; ".join(_start(outline)))


def plot_title(model: TaskModel, language: Language) -> str:
    """The task's own title, if it has one, and its moves and end."""
    if language is Language.RUSSIAN:
        return contrasted([model])[0]
    english = EnglishSummary(model)
    rules = f"Moves: {english.moves}. End: {english.end}"
    return f"{model.title}. {rules}" if model.title else rules


def contrasted(models: Sequence[TaskModel]) -> tuple[str, list[str]]:
    """For a plot of kindred games: a title with the rules that they share, and for each the rules of its own."""
    outlines, title = [Outline(model, signs=True) for model in models], models[0].title
    sentences = [russian_title(title)] if title else []
    own: list[list[str]] = [[] for _ in models]
    for heading, describe in (("Ходы", _moves), ("Конец", _end)):
        phrases = [describe(outline) for outline in outlines]
        shared = [phrase for phrase in phrases[0] if all(phrase in each for each in phrases)]
        if shared:
            sentences.append(f"{heading}: {'; '.join(shared)}")
        for rules, each in zip(own, phrases, strict=True):
            rules.extend(phrase for phrase in each if phrase not in shared)
    return ". ".join(sentences), ["; ".join(rules) or "без дополнений" for rules in own]


def _moves(outline: Outline) -> list[str]:
    rules, parts = outline.model.rules, outline.moves()
    if rules.when != TRUE:
        parts.append(f"любой ход — только если {outline.notation.condition(rules.when)}")
    if rules.no_repeat:
        parts.append(f"нельзя повторять {repeat_words(rules.no_repeat)}")
    if rules.numbers:
        parts.append(f"{', '.join(rules.numbers)} — любого знака")
    return parts


def _end(outline: Outline) -> list[str]:
    """What is usual goes unsaid: the last mover wins, and a player with no move loses."""
    rules = outline.model.rules
    parts = ["нет ходов" if rules.end == FALSE else outline.notation.condition(rules.end)]
    match rules.winner:
        case _ if rules.end == FALSE and rules.no_move is not NoMove.ENDS:
            pass
        case Winner.LAST:
            pass
        case Winner.OTHER:
            parts.append("последний ход проигрывает")
        case WinnerChoice(condition, Winner.LAST, Winner.OTHER):
            parts.append(f"последний ход выигрывает, только если {outline.notation.condition(condition)}")
        case _:
            parts.append(f"побеждает {outline.winner(rules.winner, outline.notation.condition)}")
    match rules.no_move:
        case NoMove.WINS:
            parts.append("кто не может сделать ход, выигрывает")
        case NoMove.ENDS if rules.end != FALSE:
            parts.append("так же, если нет ходов")
        case NoMove.ENDS | NoMove.LOSES:
            pass
        case _:
            assert_never(rules.no_move)
    if rules.losing_move_counts:
        parts.append("после проигрышного последнего хода победителю засчитывается ход")
    return parts


def _start(outline: Outline) -> list[str]:
    model = outline.model
    parts = [outline.start(model.start)] if model.start else []
    for name, question in model.questions.items():
        starts = dict.fromkeys(outline.start(part.start) for part in question if part.start)
        parts += [f"в задании {question_name(name)}: {start}" for start in starts]
    parts += [f"вначале {name} = {outline.notation.value(value)}" for name, value in model.rules.memory]
    if model.players != USUAL_PLAYERS:
        parts.append(f"начинает {model.players[0]}, отвечает {model.players[1]}")
    return parts
