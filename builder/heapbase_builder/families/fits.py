"""The starts that fit a question, found by machine code in the scores of a dense pass: a look ahead is an index."""

from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from heapbase_builder.errors import RuleError
from heapbase_builder.families.dense import LOOKUP_ARGUMENTS, SCORE_BITS, Scores, emit_cell
from heapbase_builder.families.formulas import Members, run_starts
from heapbase_builder.families.starts import Boxes, each_start, volumes
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.rules.expressions import COMPARISONS, PROBES, QUANTIFIERS, Const, Expr, Name, Op, substitute, walk
from heapbase_builder.rules.game import Game
from heapbase_builder.rules.intervals import Box
from heapbase_builder.rules.task import Part
from heapbase_builder.solvers.codegen import Scope, each_result, prepare
from heapbase_builder.solvers.jit import JitValue, Kernel
from heapbase_builder.solvers.scoring import Scoring
from heapbase_builder.solvers.slices import slices

_MOST_LOOKUPS = 200
_STARTS_IN_A_SLICE = 2**30
_USUAL_FITS = 8
_FAULT = -1
_NEVER_FAULTY = {*PROBES, *COMPARISONS, "and", "or", "not"}


def is_compilable(game: Game, part: Part) -> bool:
    """Whether the question is short enough to write out move by move."""
    return part.first_move is None and sum(_lookups(game, expr) for expr in part.expressions()) <= _MOST_LOOKUPS


def _lookups(game: Game, expr: Expr) -> int:
    if not isinstance(expr, Op):
        return 0
    inner = sum(_lookups(game, arg) for arg in expr.args)
    if expr.op not in QUANTIFIERS:
        return inner
    return sum(_MOST_LOOKUPS + 1 if move.amounts else inner + 1 for move in game.chosen(expr.labels))


def _fits_needed(part: Part) -> int | None:
    """How many of the first fits settle the answer, where the later starts can neither change it nor be faulty."""
    unknowns = tuple(Name(unknown.key) for unknown in part.start.unknowns)
    operations = {node.op for node in walk(part.where) if isinstance(node, Op)}
    if len(unknowns) != 1 or part.of != unknowns or part.by or not operations <= _NEVER_FAULTY:
        return None
    if any(pick.kind not in ("min", "smallest") for pick in part.picks):
        return None
    return max(pick.count or 1 for pick in part.picks)


def _outermost_probes(expr: Expr) -> Iterator[Op]:
    if isinstance(expr, Op) and expr.op in PROBES:
        yield expr
    elif isinstance(expr, Op):
        for arg in expr.args:
            yield from _outermost_probes(arg)


def _ascends(members: NDArray[np.int64], values: NDArray[np.int64]) -> bool:
    """Whether each member's values rise. The members are in order."""
    return bool(((members[1:] > members[:-1]) | (values[1:] > values[:-1])).all())


def _ordered(fits: NDArray[np.int64], kept: int) -> NDArray[np.int64]:
    """The distinct rows of the first `kept` columns: by member, then by their rank in the rest, then by value."""
    if fits.shape[1] == kept == 2 and _ascends(*fits.T):
        return fits  # as it is wherever the question asks for its one unknown
    fits = fits[np.lexsort(fits.T[::-1])]
    fits = fits[run_starts(fits[:, :kept])]  # a value that fits twice keeps its least rank
    if fits.shape[1] > kept:
        fits = fits[np.lexsort([*fits.T[kept:][::-1], fits[:, 0]])]
    return fits[:, :kept]


class FitFinder:
    """Lists the starts at which one part of a question holds, in any members of a family whose play lies in `box`.

    `game` is the members' own, with all their parameters; `tabled` is the one that the dense pass solved.
    """

    def __init__(self, game: Game, tabled: Game, box: Box, part: Part) -> None:
        self._game, self._box = prepare(game, box)
        self._tabled, self._scoring = tabled, Scoring(game, SCORE_BITS)
        self._value_count = len(part.of)
        self._width = 1 + len(part.of) + len(part.by)
        self._kernel = kernel = Kernel(
            **{"start": "i64", "stop": "i64", "members": "i64*", "ranges": "i64*", "games": "i64*"},
            **{"room": "i64", "fits": "i64*", **LOOKUP_ARGUMENTS},
        )
        parameters = {name: box[name] for name in game.named("parameter")}
        found, needed = kernel.variable(0), _fits_needed(part)
        with kernel.range(kernel.number("start"), kernel.number("stop")) as member, kernel.block() as settled:
            self._number, found_before = kernel.array("games")[member], found.value
            with each_start(kernel, game, part.start, member, parameters, lambda: kernel.ret(_FAULT)) as unknowns:
                position = dict(zip(game.names, map(unknowns, part.start.position), strict=True))
                here = unknowns.at({**unknowns.values, **position}, unknowns.box | self._box)
                score = self._stored_score(position)
                with kernel.when(self._value(part.where, here, score), likely=False):
                    row = [member, *(self._value(expr, here, score) for expr in (*part.of, *part.by))]
                    with kernel.when(found.value < kernel.number("room")):
                        for place, value in enumerate(row):
                            kernel.array("fits")[found.value * self._width + place] = value
                    found.value += 1
                    if needed:
                        settled.jump(found.value - found_before >= needed)
        kernel.ret(found.value)
        self._find = kernel.compile(hand_tuned=True)

    def __call__(
        self, scores: Scores, members: Members, *, games: NDArray[np.intp], ranges: Boxes, progress: Progress
    ) -> NDArray[np.int64]:
        """A row for each distinct fit, in the answer's order: its member's place, then the values of the part's `of`.

        `games` has each member's game's number in `scores`. Raises RuleError if a formula is faulty at any start.
        """
        arrays = {"members": members, "games": games, "ranges": ranges}
        arguments = {name: np.ascontiguousarray(array, np.int64) for name, array in arrays.items()} | scores.arguments()
        pieces = []
        for start, stop in slices(len(members), int(max(1, _STARTS_IN_A_SLICE // volumes(ranges).max(initial=1)))):
            fits = np.empty((_USUAL_FITS * (stop - start), self._width), np.int64)
            while (found := self._find(start=start, stop=stop, room=len(fits), fits=fits, **arguments)) > len(fits):
                fits = np.empty((found, self._width), np.int64)
            if found == _FAULT:
                raise RuleError(Message("families.question_fault"))
            pieces.append(fits[:found])
            progress(Message("families.answering"), stop, len(members))
        return _ordered(np.concatenate(pieces), 1 + self._value_count)

    def _stored_score(self, position: Mapping[str, JitValue]) -> JitValue:
        return self._kernel.array("scores")[emit_cell(self._kernel, self._tabled, self._number, position)]

    def _value(self, expr: Expr, here: Scope, score: JitValue, finished: JitValue | None = None) -> JitValue:
        """An expression of the question, at a position with this score. A start is never `finished`."""
        finished = self._kernel.constant(0) if finished is None else finished
        probes = {probe: Name(f"hb_probe_{place}") for place, probe in enumerate(_outermost_probes(expr))}
        answers = {name.name: self._probe(probe, here, score, finished) for probe, name in probes.items()}
        return here.at({**here.values, **answers}, here.box)(substitute(expr, dict[Expr, Expr](probes.items())))

    def _probe(self, probe: Op, here: Scope, score: JitValue, finished: JitValue) -> JitValue:
        kernel, wins = self._kernel, score > 0
        plies = self._scoring.top - kernel.max(score, -score)
        match probe.op, probe.args:
            case "win" | "loss", (Const(least), Const(most)):
                return (wins if probe.op == "win" else ~wins) & (plies >= least) & (plies <= most)
            case "win", _:
                return wins
            case "loss", _:
                return ~wins
            case "draws", _:
                return kernel.constant(0)  # all moves go one way
            case "finished", _:
                return finished
            case "winner", _:
                return kernel.select(wins, 1, 2)
            case "plies", _:
                return plies
            case "depth", _:
                return kernel.select(wins, plies + 1, plies) // 2
        moves, holding = self._count_moves(probe, here, finished)
        if probe.op == "some_move":
            return holding > 0
        return (moves > 0) & holding.eq(moves) if probe.op == "every_move" else holding

    def _count_moves(self, quantifier: Op, here: Scope, finished: JitValue) -> tuple[JitValue, JitValue]:
        """How many moves there are, and after how many the quantifier's condition holds."""
        kernel, game, scoring = self._kernel, self._game, self._scoring
        moves, holding = kernel.variable(0), kernel.variable(0)
        with kernel.when(finished.eq(0)):
            for move in game.chosen(quantifier.labels):
                with each_result(game, move, here.at(here.values, self._box)) as (there, _):
                    over, score = there(game.end), kernel.variable(0)
                    with kernel.when(over):
                        score.value = kernel.select(there(game.last_mover_wins), scoring.lost, scoring.won)
                    with kernel.when(over.eq(0)):
                        score.value = self._stored_score(there.values)
                    moves.value += 1
                    with kernel.when(self._value(quantifier.args[0], there, score.value, over.ne(0))):
                        holding.value += 1
        return moves.value, holding.value
