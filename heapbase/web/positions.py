"""What the tabs See and Play both need of a position."""

from heapbase.language.writing.outline import repeat_words
from heapbase.teaching.explaining import words
from heapbase.teaching.explaining.places import parse_position
from heapbase.teaching.explaining.tablebases import TaskTable
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.rules.expressions import Const
from heapbase_builder.rules.game import Position
from heapbase_builder.rules.task import Task


def read_position(text: str, task: Task) -> Position:
    """A position typed on the page. The error for a bad one gives an example for this game."""
    try:
        return parse_position(text, task)
    except InputError:
        example = ", ".join("30" for _ in task.game.named("heap", "number"))
        example += "".join(f", {name}=30" for name in task.game.named("unknown"))
        raise InputError(Message("page.not_a_position", text=text, example=example)) from None


def barred_moves(table: TaskTable, task: Task, position: Position) -> str:
    """Tells of the moves that these heaps would allow at the start of a game, but that earlier moves now bar."""
    game = task.game
    history = set(game.named("memory")) - {*words.own_memory(game), "player"}
    fresh = tuple(
        field.initial.value if field.name in history and isinstance(field.initial, Const) else value
        for field, value in zip(game.fields, position, strict=True)
    )
    if fresh == position or game.is_finished(position):
        return ""
    allowed = {label for label, _ in game.successors(position)}
    barred = [f"«{table.narrator.moves.name(label)}»" for label, _ in game.successors(fresh) if label not in allowed]
    if not barred:
        return ""
    no_repeat = task.model.rules.no_repeat
    reason = f": нельзя повторять {repeat_words(no_repeat)}" if no_repeat else ""
    return f"Сейчас {'запрещён ход' if len(barred) == 1 else 'запрещены ходы'} {words.listed(barred)}{reason}."
