"""Which table a question gets, and how it is widened. `solve`, `sweep` and `position` all follow this policy.

A whole box is the fastest for each position, and is taken where it is not much larger than the starts. Otherwise the
table holds what play reaches: a few plies at any cost, then ever larger budgets of positions while that can help.
`plies` is how far ahead the questions look; it is infinite for outcomes at any depth.
"""

from collections.abc import Iterator
from math import inf

from heapbase_builder.building import estimate
from heapbase_builder.rules.game import Game
from heapbase_builder.rules.intervals import Box, cells, is_finite
from heapbase_builder.solvers.ordered import is_ray
from heapbase_builder.solvers.reachable import Explorer

# The cells of a box: taken for any question, and taken for outcomes at any depth if it is stored or held in memory.
EASY_BOX, LARGEST_STORED_BOX, LARGEST_HELD_BOX = 4_000_000, 2_000_000_000, 50_000_000
CELLS_FOR_A_START = 4
# Budgets of reachable positions, where play stays within a box and where it does not.
BOUNDED_BUDGETS, UNBOUNDED_BUDGETS = (1_000_000, 20_000_000, 60_000_000), (10_000, 200_000, 3_000_000)
# A sweep compiles once for thousands of games, so for each of them a smaller table is worth a try.
_SWEEP_TRIAL = 500
_EASY_MOVES = 500_000_000
_FEWEST_PLIES, _USUAL_PLIES = 3, 6
# Taking in one more ply costs as much as this many positions, however few it holds.
_POSITIONS_A_PLY = 200


def most_cells(starts: float, plies: float, largest: int) -> float:
    """The largest box that is taken whole."""
    return largest if plies == inf else max(EASY_BOX, CELLS_FOR_A_START * starts)


def takes_whole_box(game: Game, box: Box, starts: float, plies: float, largest: int) -> bool:
    """Whether to solve every position of the box that holds play, and not only those that are reached."""
    if not is_finite(box) or game.named("memory", "unknown") or cells(box) > most_cells(starts, plies, largest):
        return False
    if plies == inf or lists_no_amounts(game):
        return True
    positions, moves_each = estimate(game, box)
    return positions * moves_each <= _EASY_MOVES


def lists_no_amounts(game: Game) -> bool:
    """Whether the ordered pass takes each move in one step, however many amounts it has."""
    return all(is_ray(move) or not move.amounts for move in game.moves)


def first_plies(plies: float) -> float:
    """How many plies from the starts are taken in whatever the budget."""
    return min(_USUAL_PLIES, max(_FEWEST_PLIES, plies))


def budgets(*, bounded: bool, in_sweep: bool = False) -> tuple[int, ...]:
    """How many reachable positions a game gets at each attempt. `bounded` says that a finite box holds its play."""
    if bounded:
        return BOUNDED_BUDGETS
    return (_SWEEP_TRIAL, *UNBOUNDED_BUDGETS) if in_sweep else UNBOUNDED_BUDGETS


def widenings(explorer: Explorer, attempts: tuple[int, ...]) -> Iterator[None]:
    """Widen by each budget in turn, pausing whenever the table has grown. It ends at a fault, or when all is in."""
    size = 0
    for budget in attempts:
        explorer.widen(budget // _POSITIONS_A_PLY, budget)
        if explorer.size > size:
            size = explorer.size
            yield
        if explorer.complete or explorer.fault:
            return
