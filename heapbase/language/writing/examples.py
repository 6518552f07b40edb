"""A worked example: every result of one move from an unfinished position, computed by the rules."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from heapbase.language.morphology import Case, counted, listed, noun_after
from heapbase.language.writing.formulas import point
from heapbase.language.writing.scene import Scene
from heapbase_builder.errors import InputError
from heapbase_builder.rules.expressions import Const, Expr, Op, evaluate, walk
from heapbase_builder.rules.game import Game, Position

_MOST_RESULTS, _MOST_NUMBERS = 12, 27
_SIZES = (10, 12, 11, 13, 20, 15, 6, 8, 5, 7, 9, 4, 3, 2, 1)
_GAPS = (10, 20, 11, 12, 13, 14, 5, 1)


class _Example(NamedTuple):
    merits: tuple[bool, ...]
    sizes: Position
    results: list[Position]


def word_example(game: Game, scene: Scene) -> list[str]:
    """Sentences; none if no position with a short list of results is found, or the rules have an unknown."""
    if game.named("unknown"):
        return []
    values = (node for move in game.moves for _, value in move.assigns for node in walk(value))
    divisors = [node.args[1] for node in values if isinstance(node, Op) and node.op == "//"]
    rounded = {divisor.value for divisor in divisors if isinstance(divisor, Const) and divisor.value > 1}
    best = None
    for sizes in _candidates(game, len(scene.fields)):
        example = _tried(game, sizes, rounded)
        if example and (best is None or example.merits > best.merits):
            best = example
            if all(best.merits):
                break
    return _told(best, scene, first=len(game.fields) > len(scene.fields)) if best else []


def _candidates(game: Game, count: int) -> Iterator[Position]:
    """Small positions, then those beyond the numbers of the rules: a shrinking game may be over or stuck below."""
    goal, step = _greatest(game.end), _greatest(*(value for move in game.moves for _, value in move.assigns))
    near = [bound + gap for bound in (goal, goal + step) for gap in _GAPS]
    for size in (*_SIZES, *near):
        yield tuple(max(1, size - 3 * index) for index in range(count))


def _greatest(*exprs: Expr) -> int:
    return max((node.value for expr in exprs for node in walk(expr) if isinstance(node, Const)), default=0)


def _tried(game: Game, sizes: Position, divisors: set[int]) -> _Example | None:
    position = (*sizes, *(evaluate(field.initial, {}) for field in game.fields if field.initial is not None))
    try:
        if game.is_finished(position):
            return None
        steps = [list(islice(game.steps(move, position), _MOST_RESULTS + 1)) for move in game.moves]
    except InputError:
        return None
    results = [result[: len(sizes)] for each in steps for _, result in each]
    if not 0 < len(results) <= min(_MOST_RESULTS, _MOST_NUMBERS // len(sizes)):
        return None
    distinct = list(dict.fromkeys(results))
    shown = {move.rule for move, each in zip(game.moves, steps, strict=True) if each}
    merits = (
        shown == {move.rule for move in game.moves},
        len(distinct) == len(results),
        all(map(any, distinct)),
        all(any(size % divisor for size in sizes) for divisor in divisors),
    )
    return _Example(merits, sizes, distinct)


def _told(example: _Example, scene: Scene, first: bool) -> list[str]:
    """`first`: the rules have a memory, so the example is of the game's first move."""
    when, can = ("в начале игры ", f"первым ходом {scene.players[0]} может") if first else ("", "одним ходом можно")
    contents = scene.contents([counted(size, "камень") for size in example.sizes])
    if scene.single:
        heaps = [size for (size,) in example.results]
        reached = f"{listed(heaps, 'или')} {noun_after(heaps[-1], 'камень', Case.GENITIVE)}"
        return [f"Например, если {when}{contents}, то {can} получить кучу из {reached}."]
    here, *there = (point(map(Const, sizes), {}, "") for sizes in (example.sizes, *example.results))
    points = listed(there, "или")
    if scene.plane:
        return [f"Например, если {when}фишка стоит в точке {here}, то {can} переместить её в точку {points}."]
    return [
        f"Пусть, например, {when}{contents}; обозначим эту позицию {here}.",
        f"Тогда {can} получить позицию {points}.",
    ]
