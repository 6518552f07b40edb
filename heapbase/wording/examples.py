"""A worked example: every result of one move from an unfinished position, computed by the rules."""

from collections.abc import Iterator
from itertools import islice

from heapbase.wording.russian import STONE, listed, ordinal, preposition
from heapbase.wording.scene import Scene
from heapbase_builder.errors import InputError
from heapbase_builder.rules.expressions import Const, evaluate
from heapbase_builder.rules.game import Game, Position
from heapbase_builder.rules.expressions import walk

_MOST_RESULTS = 12
_ROUND_SIZES = (10, 12, 20, 15, 6, 8, 5, 7, 9, 4, 3, 2, 1)


def word_example(game: Game, scene: Scene) -> list[str]:
    """Sentences; none if no position with a short list of results is found."""
    if game.named("unknown"):
        return []
    best: tuple[tuple[bool, ...], Position, list[Position]] | None = None
    for sizes in _candidates(game, len(scene.fields)):
        found = _tried(game, sizes)
        if found and (best is None or found[0] > best[0]):
            best = found[0], sizes, found[1]
            if all(found[0]):
                break
    return _told(*best[1:], scene, first=len(game.fields) > len(scene.fields)) if best else []


def _candidates(game: Game, count: int) -> Iterator[Position]:
    bounds = sorted({node.value for node in walk(game.end) if isinstance(node, Const) and node.value > 0})
    near = [bound + gap for bound in bounds[:4] for gap in (10, 20, 12, 5, 1)]
    for size in (*_ROUND_SIZES, *near):
        yield tuple(max(1, size - 3 * index) for index in range(count))


def _tried(game: Game, sizes: Position) -> tuple[tuple[bool, ...], list[Position]] | None:
    """The merits of an example from here, and its results."""
    position = (*sizes, *(evaluate(field.initial, {}) for field in game.fields if field.initial is not None))
    try:
        if game.is_finished(position):
            return None
        steps = [list(islice(game.steps(move, position), _MOST_RESULTS + 1)) for move in game.moves]
    except InputError:
        return None
    results = [result[: len(sizes)] for each in steps for _, result in each]
    if not 0 < len(results) <= _MOST_RESULTS:
        return None
    distinct = list(dict.fromkeys(results))
    every_rule = {move.rule for move, each in zip(game.moves, steps, strict=True) if each} == {
        m.rule for m in game.moves
    }
    return (every_rule, len(distinct) == len(results), all(map(any, distinct))), distinct


def _shown(position: Position) -> str:
    return f"({', '.join(map(str, position))})".replace("-", "−")


def _told(sizes: Position, results: list[Position], scene: Scene, first: bool) -> list[str]:
    """`first`: the rules have a memory, so the example is of the game's first move."""
    when, move = ("в начале игры ", "первым ходом") if first else ("", "за один ход")
    if scene.single:
        heaps = [size for (size,) in results]
        reached = f"{listed(heaps, 'или')} {STONE.after(heaps[-1], 'genitive')}"
        return [f"Например, если {when}в куче {STONE.count(sizes[0])}, то {move} можно получить кучу из {reached}."]
    points = listed([_shown(result) for result in results], "или")
    if scene.kind == "plane":
        return [
            f"Например, если {when}фишка стоит в точке {_shown(sizes)}, то {move} её можно переместить в точку {points}."
        ]
    heaps_at = ", ".join(
        f"{preposition('в', ordinal(number, 'ой'))} {'куче' if number == 1 else '—'} {STONE.count(size)}"
        for number, size in enumerate(sizes, 1)
    )
    return [
        f"Пусть, например, {when}{heaps_at}; обозначим эту позицию {_shown(sizes)}.",
        f"Тогда {move} можно получить позицию {points}.",
    ]
