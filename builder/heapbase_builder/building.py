"""Every position of a box: choose the solver, and write finished slabs while it runs."""

import random
from contextlib import suppress

from msgspec.structs import replace

from heapbase_builder import limits
from heapbase_builder.capacity import require_disk, require_memory, size_text
from heapbase_builder.errors import InputError, LimitError
from heapbase_builder.progress import Progress
from heapbase_builder.rules.expressions import TRUE, evaluate, names
from heapbase_builder.rules.game import Game
from heapbase_builder.rules.intervals import Box, cells
from heapbase_builder.rules.reach import trim
from heapbase_builder.rules.spec import TaskSpec
from heapbase_builder.rules.task import compile_task
from heapbase_builder.solvers import retrograde
from heapbase_builder.solvers.graph import BYTES_PER_NODE, FIRST, box_graph
from heapbase_builder.solvers.layout import SMALL, Layout
from heapbase_builder.solvers.ordered import OrderedPass, TooDeepError, UnorderedError, guess_direction, is_ray
from heapbase_builder.solvers.rows import Rows
from heapbase_builder.store.manifest import Manifest, Ranges
from heapbase_builder.store.positions import FILE_ROWS, PositionsWriter
from heapbase_builder.store.store import Draft, Store

_SAMPLES, _SAMPLE_ABOVE_CELLS = 400, 1 << 24
_DISK_BYTES_PER_ROW = 0.25
_LONG_LINE, _TIGHT_MEMORY_CELLS = 1 << 17, 1 << 27


def estimate(game: Game, box: Box) -> tuple[float, float]:
    """About how many unfinished positions the box has, and how many moves each has at most."""
    if cells(box) <= _SAMPLE_ABOVE_CELLS and not any(move.amounts for move in game.moves):
        return cells(box), len(game.moves)
    chance = random.Random(0)
    live, moves = 1, len(game.moves)
    for _ in range(_SAMPLES):
        values = {name: chance.randint(int(low), int(high)) for name, (low, high) in box.items()}
        with suppress(ArithmeticError):
            if not evaluate(game.end, values):
                live += 1
                ranges = [[evaluate(end, values) for end in move.amounts or (TRUE, TRUE)] for move in game.moves]
                moves += sum(max(0, high - low + 1) for low, high in ranges)
    return cells(box) * live / (_SAMPLES + 1), moves / live


def check_impartial(game: Game) -> None:
    """Refuse a game that has no Grundy values. Cycles and open edges are found by the solver."""
    rules = [expr for move in game.moves for expr in move.expressions() if expr != dict(move.assigns).get("player")]
    if "player" in names(game.end, *rules):
        raise InputError("no Grundy values: the players have different moves, so the game is not impartial")
    if any(name == "previous_move" or name.startswith("rival_left_") for name in game.names):
        raise InputError("no Grundy values: each player's moves hang on their own past, so the game is not impartial")
    if (game.last_mover_wins, game.stuck_loses) != (TRUE, TRUE):
        raise InputError("no Grundy values: they need normal play, in which whoever moves last wins (not misere play)")


def build_box(game: Game, box: Box, draft: Draft, progress: Progress, *, grundy: bool = False) -> str:
    """Put the box's positions into the draft. Returns the solver's name."""
    if grundy:
        check_impartial(game)
    box = trim(game, box)
    positions, moves_each = estimate(game, box)
    job = f"a table of about {positions:,.0f} positions"
    if cells(box) > limits.POSITIONS:
        raise LimitError(
            f"the ranges span {cells(box):,.0f} positions, which would need about {size_text(2 * positions)} of"
            f" memory; the limit is {limits.POSITIONS:,} positions"
        )
    direction = guess_direction(game, box)
    listed = replace(game, moves=tuple(move for move in game.moves if grundy or not is_ray(move)))
    if (moves := positions * estimate(listed, box)[1]) > limits.LISTED_MOVES:
        raise LimitError(f"{job} has about {moves:,.0f} moves to try; the limit is {limits.LISTED_MOVES:,}")
    scores_each = 1 + sum(map(is_ray, game.moves))
    line_bytes = 16 * cells(dict(list(box.items())[:-1]))
    require_memory(line_bytes + positions * (2 * scores_each if direction else BYTES_PER_NODE), job)
    require_disk(positions * _DISK_BYTES_PER_ROW, draft.folder, job)
    layout = Layout(game, box, progress)
    with suppress(UnorderedError):
        for bits in () if direction is None else _widths(layout):
            require_memory(layout.count * (bits // 8 * scores_each + 4 * grundy), job)
            with suppress(TooDeepError):
                _write_ordered(OrderedPass(game, layout, direction or 1, bits, grundy), layout, draft, progress)
                return "ordered"
    graph = box_graph(game, layout, moves_each, progress)
    rows = retrograde.solve(graph, FIRST + layout.count, layout.fields(0, layout.count), grundy, progress)
    write_rows(rows, draft, progress)
    return "retrograde"


def _widths(layout: Layout) -> tuple[int, ...]:
    """The sizes of score to try, in bits. One long line is likely to be too deep for 16, unless memory calls for it."""
    is_long_line = len(layout.box) == 1 and _LONG_LINE < layout.count < _TIGHT_MEMORY_CELLS
    return (32,) if layout.count <= SMALL or is_long_line else (16, 32)


def _write_ordered(solver: OrderedPass, layout: Layout, draft: Draft, progress: Progress) -> None:
    pending = {(start, min(start + FILE_ROWS, layout.count)) for start in range(0, layout.count, FILE_ROWS)}
    with PositionsWriter(draft, solver.rows, layout.count, progress) as writer:
        for first, last in solver.run():
            for start, stop in [(start, stop) for start, stop in pending if first <= start and stop <= last]:
                writer.write(start, stop)
                pending.remove((start, stop))
            writer.report(solved=last - first)


def write_rows(rows: Rows, draft: Draft, progress: Progress) -> None:
    bounds = rows.exact is not None and bool((~rows.exact & (rows.min_plies >= 0)).any())
    with PositionsWriter(draft, lambda start, stop: rows[start:stop], len(rows), progress, bounds=bounds) as writer:
        for start in range(0, len(rows), FILE_ROWS):
            writer.write(start, min(start + FILE_ROWS, len(rows)))


def build_table(
    store: Store, name: str, spec: TaskSpec, ranges: Ranges, progress: Progress, *, grundy: bool
) -> Manifest:
    """Store every position in the ranges, replacing any table of that name."""
    game = compile_task(spec).game
    with store.draft() as draft:
        solver = build_box(game, dict(ranges), draft, progress, grundy=grundy)
        manifest = Manifest(
            name=name, kind="game", rules=spec, rules_key=game.key, ranges=ranges, grundy=grundy, solver=solver
        )
        return store.commit(draft, manifest)
