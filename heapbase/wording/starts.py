"""The start, and the ranges of its unknowns."""

from heapbase.wording.conditions import holds
from heapbase.wording.formulas import formula, point
from heapbase.wording.russian import STONE, ordinal, preposition
from heapbase.wording.scene import Scene
from heapbase_builder.rules.expressions import TRUE, Const, Expr, Name, Op
from heapbase_builder.rules.game import Game
from heapbase_builder.rules.task import Start, Unknown


def word_start(start: Start, game: Game, scene: Scene, place: str) -> str:
    """«в куче S камней, 1 ≤ S ≤ 28», to follow «Перед началом игры»."""
    values = tuple(start.position[game.names.index(field)] for field in scene.fields)
    if scene.kind == "plane":
        position = f"фишка стоит в точке {point(values, scene.letters, place)}"
    elif scene.single:
        position = f"в куче {_size(values[0], scene, place)}"
    else:
        heaps = [
            f"{preposition('в', ordinal(number, 'ой'))} {'куче' if number == 1 else '—'} {_size(value, scene, place)}"
            for number, value in enumerate(values, 1)
        ]
        position = ", ".join(heaps)
    ranges = [_range(unknown, scene, place) for unknown in start.unknowns]
    text = f"{position}; {', '.join(ranges)}" if ranges else position
    return text if start.filter == TRUE else f"{text}, причём {holds(start.filter, scene, f'{place}.filter')}"


def _size(value: Expr, scene: Scene, place: str) -> str:
    if isinstance(value, Const):
        return STONE.count(value.value)
    text = formula(value, scene.letters, place)
    return f"({text}) камней" if isinstance(value, Op) and " " in text else f"{text} камней"


def _range(unknown: Unknown, scene: Scene, place: str) -> str:
    letter = formula(Name(unknown.key), scene.letters, place)
    low, high = (None if end is None else formula(end, {}, place) for end in (unknown.low, unknown.high))
    if low and high:
        return f"{letter} = {low}" if low == high else f"{low} ≤ {letter} ≤ {high}"
    return f"{letter} ≥ {low}" if low else f"{letter} ≤ {high}" if high else f"{letter} — любое целое число"
