"""Every position of a box: refuse what cannot fit, choose the solver, and write finished slabs while it runs."""

import hashlib
import random
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

import msgspec
from msgspec.structs import replace

from heapbase_builder import limits
from heapbase_builder.capacity import require_disk, require_memory, size_text
from heapbase_builder.errors import LimitError, RuleError, StoreError
from heapbase_builder.messages import Message
from heapbase_builder.out_of_core import OutOfCorePass
from heapbase_builder.progress import Progress
from heapbase_builder.rules.expressions import TRUE, evaluate, names
from heapbase_builder.rules.game import Game
from heapbase_builder.rules.intervals import Box, cells
from heapbase_builder.rules.reach import trim
from heapbase_builder.rules.spec import TaskSpec
from heapbase_builder.rules.task import compile_task
from heapbase_builder.solvers import retrograde, slabs
from heapbase_builder.solvers.graph import BOX_BYTES_PER_NODE, FINISHED, box_graph
from heapbase_builder.solvers.layout import SMALL, Layout, check_box
from heapbase_builder.solvers.ordered import OrderedPass, TooDeepError, UnorderedError, guess_direction, is_ray
from heapbase_builder.solvers.retrograde import no_grundy_values
from heapbase_builder.solvers.rows import Rows
from heapbase_builder.store.manifest import Manifest, Ranges
from heapbase_builder.store.positions import PositionsWriter
from heapbase_builder.store.resumable import resumable_draft
from heapbase_builder.store.store import BUILD_KEY_PREFIX, Draft, Store

_SAMPLES, _SAMPLE_ABOVE_CELLS = 400, 1 << 24
_DISK_BYTES_PER_ROW = 0.25
_BYTES_PER_LINE, _BYTES_PER_RAY, _BYTES_PER_NIMBER = 16, 4, 4
_LONG_LINE = 1 << 17
# A build with fewer moves to try is over in a second or two, and is not worth keeping when it is interrupted.
_RESUMABLE_FROM_MOVES = 500_000_000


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
        raise no_grundy_values(Message("building.different_moves"))
    if any(name == "previous_move" or name.startswith("rival_left_") for name in game.names):
        raise no_grundy_values(Message("building.own_past"))
    if (game.last_mover_wins, game.stuck_loses) != (TRUE, TRUE):
        raise no_grundy_values(Message("building.not_normal_play"))


class BoxBuild:
    """The job of solving a box. Making one refuses a job that is beyond the limits or the memory."""

    def __init__(self, game: Game, box: Box, *, grundy: bool) -> None:
        check_box(game, box)
        if grundy:
            check_impartial(game)
        self._game, self._box, self._grundy = game, trim(game, box), grundy
        positions, self._moves_each = estimate(game, self._box)
        self.job = Message("building.table_of", positions=positions)
        self.disk_bytes = positions * _DISK_BYTES_PER_ROW
        if (span := cells(self._box)) > limits.POSITIONS:
            disk = size_text(self.disk_bytes)
            raise LimitError(Message("building.too_wide", span=span, disk=disk, limit=limits.POSITIONS))
        listed = replace(game, moves=tuple(move for move in game.moves if grundy or not is_ray(move)))
        if (moves := positions * estimate(listed, self._box)[1]) > limits.LISTED_MOVES:
            raise LimitError(Message("building.too_many_moves", job=self.job, moves=moves, limit=limits.LISTED_MOVES))
        self._direction = guess_direction(game, self._box)
        # What the ordered pass keeps for every cell, apart from the scores, which it can read back.
        kept = _BYTES_PER_NIMBER if grundy else _BYTES_PER_RAY * sum(map(is_ray, game.moves))
        lines = cells(dict(list(self._box.items())[:-1]))
        require_memory(
            _BYTES_PER_LINE * lines + positions * (kept if self._direction else BOX_BYTES_PER_NODE), self.job
        )
        is_long = moves >= _RESUMABLE_FROM_MOVES and positions > slabs.SLAB_CELLS
        self.is_resumable = is_long and self._direction is not None and not kept

    def run(self, draft: Draft, progress: Progress) -> str:
        """Put the box's positions into the draft, after those that an earlier run left. Returns the solver's name."""
        layout = Layout(self._game, self._box, progress)
        try:
            if self._direction is not None:
                with suppress(UnorderedError):
                    self._run_ordered(layout, self._direction, draft, progress)
                    return "ordered"
            draft.clear()
            self._run_general(layout, draft, progress)
            return "retrograde"
        except RuleError:
            draft.clear()
            raise

    def _run_ordered(self, layout: Layout, direction: int, draft: Draft, progress: Progress) -> None:
        with PositionsWriter(draft, layout.count, progress) as writer:
            for bits in _widths(layout, direction):
                solver = OrderedPass(self._game, layout, direction, bits, self._grundy)
                try:
                    OutOfCorePass(solver, writer, self.job).run()
                    return
                except TooDeepError:
                    # Wider scores go on from the files that are written, where the scores are all that is needed.
                    writer.wait_for_all()
                    if not solver.needs_only_scores:
                        writer.clear()
            raise LimitError(Message("building.too_deep", job=self.job))

    def _run_general(self, layout: Layout, draft: Draft, progress: Progress) -> None:
        graph = box_graph(self._game, layout, self._moves_each, progress)
        values = retrograde.solve(graph, self._grundy, progress)
        del graph  # its links are most of the memory

        def rows(start: int, stop: int) -> Rows:
            cells = values[start:stop].at(layout.fields(start, stop))
            finished = cells.outcome == FINISHED
            return cells[~finished] if finished.any() else cells

        _write(rows, layout.count, draft, progress, bounds=_has_bounds(values))


def _widths(layout: Layout, direction: int) -> tuple[int, ...]:
    """The sizes of score to try, in bits. One long line is likely to be too deep for 16.

    Trying costs little where play shrinks, since depth then shows at once; a growing game begins with instant wins.
    """
    is_long_line = len(layout.box) == 1 and layout.count > _LONG_LINE
    is_worth_trying = direction < 0 and layout.count > slabs.SLAB_CELLS
    return (32,) if layout.count <= SMALL or (is_long_line and not is_worth_trying) else (16, 32)


def _has_bounds(rows: Rows) -> bool:
    """Whether some row has only a lower bound for its plies."""
    return rows.exact is not None and bool((~rows.exact & (rows.min_plies >= 0) & (rows.outcome != FINISHED)).any())


def _write(rows: Callable[[int, int], Rows], total: int, draft: Draft, progress: Progress, *, bounds: bool) -> None:
    with PositionsWriter(draft, total, progress, bounds=bounds) as writer:
        for number in range(slabs.slab_count(total)):
            writer.write(number, rows)


def write_rows(rows: Rows, draft: Draft, progress: Progress) -> None:
    _write(lambda start, stop: rows[start:stop], len(rows), draft, progress, bounds=_has_bounds(rows))


def build_box(game: Game, box: Box, draft: Draft, progress: Progress, *, grundy: bool = False) -> str:
    """Put the box's positions into the draft. Returns the solver's name."""
    build = BoxBuild(game, box, grundy=grundy)
    require_disk(build.disk_bytes, draft.folder, build.job)
    return build.run(draft, progress)


def build_table(
    store: Store, name: str, spec: TaskSpec, ranges: Ranges, progress: Progress, *, grundy: bool
) -> Manifest:
    """Store every position in the ranges, replacing any table of that name. A long build resumes an interrupted one."""
    game = compile_task(spec).game
    build = BoxBuild(game, dict(ranges), grundy=grundy)
    with _draft_for(build, store, name, key=(game.key, ranges, slabs.SLAB_CELLS)) as draft:
        solver = build.run(draft, progress)
        manifest = Manifest(
            name=name, kind="game", rules=spec, rules_key=game.key, ranges=ranges, grundy=grundy, solver=solver
        )
        return store.commit(draft, manifest)


@contextmanager
def _draft_for(build: BoxBuild, store: Store, name: str, key: object) -> Iterator[Draft]:
    """A draft with room on the disk: a resumable one, unless the build is short or another process has that one."""
    with ExitStack() as drafts:
        draft = drafts.enter_context(store.draft())
        # What an interrupted job left under this name is either used or deleted.
        unfinished = (store.unfinished / name).rglob("*.parquet") if build.is_resumable else ()
        require_disk(build.disk_bytes - sum(path.stat().st_size for path in unfinished), draft.folder, build.job)
        if build.is_resumable:
            digest = hashlib.sha256(msgspec.json.encode(key)).hexdigest()[:16]
            with suppress(StoreError):
                draft = drafts.enter_context(resumable_draft(store, name, BUILD_KEY_PREFIX + digest))
        yield draft
