"""The start, and the ranges of its unknowns."""

from heapbase.language.morphology import counted
from heapbase.language.writing.conditions import holds
from heapbase.language.writing.formulas import Notation, formula, point
from heapbase.language.writing.scene import Scene
from heapbase.language.writing.traits import may_be_finished
from heapbase_builder.rules.expressions import TRUE, Const, Expr
from heapbase_builder.rules.game import Game
from heapbase_builder.rules.task import Start


def word_start(start: Start, game: Game, scene: Scene, place: str) -> str:
    """«Перед началом игры в куче S камней; 1 ≤ S ≤ 28.»"""
    values = [start.position[game.names.index(field)] for field in scene.fields]
    if scene.plane:
        text = f"фишка стоит в точке {point(values, scene.letters, place)}"
    else:
        text = scene.contents([_size(value, scene, place) for value in values])
    if start.unknowns:
        text += "; " + ", ".join(Notation({}).between(scene.letters[u.key], u.low, u.high) for u in start.unknowns)
    if start.filter != TRUE:
        text += f", причём {holds(start.filter, scene, f'{place}.filter')}"
    over = " Позиция, в которой игра уже окончена, начальной быть не может." if may_be_finished(start, game) else ""
    return f"Перед началом игры {text}.{over}"


def _size(value: Expr, scene: Scene, place: str) -> str:
    if isinstance(value, Const):
        return counted(value.value, "камень")
    return f"{formula(value, scene.letters, place)} камней"
