"""Which table a question gets, and how it is widened. `solve`, `sweep` and `position` all follow this policy.

A whole box is the fastest for each position, and is taken where it is not much larger than the starts. Otherwise the
table holds what play reaches: a few plies at any cost, then ever larger budgets of positions while that can help.
`plies` is how far ahead the questions look; it is infinite for outcomes at any depth.
"""

from collections.abc import Iterator
from math import inf, prod

from heapbase_builder.building import estimate
from heapbase_builder.rules.expressions import Name, Op, names
from heapbase_builder.rules.game import Game
from heapbase_builder.rules.intervals import Bounds, Box, cells, is_finite
from heapbase_builder.rules.reach import with_amounts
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
_POSITIONS_A_START = 20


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
    """How many plies from the starts are taken in before anything is asked."""
    return min(_USUAL_PLIES, max(_FEWEST_PLIES, plies))


def first_budget(starts: int, *, hopeless: bool) -> int:
    """How many positions those first plies may have. A `hopeless` search is not expected to settle its questions."""
    return max(UNBOUNDED_BUDGETS[-1], _POSITIONS_A_START * starts) if hopeless else BOUNDED_BUDGETS[-1]


def budgets(*, bounded: bool, in_sweep: bool = False) -> tuple[int, ...]:
    """How many reachable positions a game gets at each attempt. `bounded` says that a finite box holds its play."""
    if bounded:
        return BOUNDED_BUDGETS
    return (_SWEEP_TRIAL, *UNBOUNDED_BUDGETS) if in_sweep else UNBOUNDED_BUDGETS


def outgrows_every_table(game: Game, box: Box) -> bool:
    """Whether the moves that add or take a fixed amount alone lead to more of a finite box than any table holds."""
    stops: dict[str, float] = {}
    for move in game.moves:
        if not names(move.when) <= {"last_move", "previous_move"}:
            continue
        for name, result in move.assigns:
            if isinstance(result, Op) and result.op in ("+", "-") and result.args[0] == Name(name):
                step = max(map(abs, Bounds(with_amounts(move, box))(result.args[1])))
                stops[name] = max(stops.get(name, 1), cells({name: box[name]}) / step if step else 1)
    return prod(stops.values()) > LARGEST_STORED_BOX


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
