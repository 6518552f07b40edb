"""The start, and the ranges of its unknowns."""

from heapbase.language.writing.conditions import holds
from heapbase.language.writing.formulas import formula, point
from heapbase.language.writing.russian import STONE
from heapbase.language.writing.scene import Scene
from heapbase.language.writing.traits import may_be_finished
from heapbase_builder.rules.expressions import TRUE, Const, Expr, Name
from heapbase_builder.rules.game import Game
from heapbase_builder.rules.task import Start, Unknown


def word_start(start: Start, game: Game, scene: Scene, place: str) -> str:
    """«Перед началом игры в куче S камней; 1 ≤ S ≤ 28.»"""
    values = [start.position[game.names.index(field)] for field in scene.fields]
    if scene.kind == "plane":
        text = f"фишка стоит в точке {point(values, scene.letters, place)}"
    else:
        text = scene.contents([_size(value, scene, place) for value in values])
    if start.unknowns:
        text += "; " + ", ".join(_range(unknown, scene, place) for unknown in start.unknowns)
    if start.filter != TRUE:
        text += f", причём {holds(start.filter, scene, f'{place}.filter')}"
    over = " Позиция, в которой игра уже окончена, начальной быть не может." if may_be_finished(start, game) else ""
    return f"Перед началом игры {text}.{over}"


def _size(value: Expr, scene: Scene, place: str) -> str:
    if isinstance(value, Const):
        return STONE.count(value.value)
    return f"{formula(value, scene.letters, place)} камней"


def _range(unknown: Unknown, scene: Scene, place: str) -> str:
    letter = formula(Name(unknown.key), scene.letters, place)
    low, high = (None if end is None else formula(end, {}, place) for end in (unknown.low, unknown.high))
    if low and high:
        return f"{letter} = {low}" if low == high else f"{low} ≤ {letter} ≤ {high}"
    return f"{letter} ≥ {low}" if low else f"{letter} ≤ {high}" if high else f"{letter} — любое целое число"
