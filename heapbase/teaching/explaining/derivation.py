"""The classes W1, L1, W2, L2 derived one from another, as at the board, and checked against the task's table."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from heapbase.teaching.explaining.lines import (
    LetterMove,
    LetterPlay,
    LetterPosition,
    Stage,
    between,
    letter_moves,
    run_set,
    single_moves,
    stage_of,
)
from heapbase.teaching.explaining.tablebases import TaskTable
from heapbase_builder.errors import HeapbaseError
from heapbase_builder.messages import Message
from heapbase_builder.rules.expressions import PROBES, QUANTIFIERS, TRUE, Expr, Op, evaluate
from heapbase_builder.rules.game import Game, Move, Position
from heapbase_builder.rules.intervals import Box
from heapbase_builder.rules.task import Part, Start
from heapbase_builder.runs.sets import RunSet, TooManyRunsError

# Questions about play of any depth get the exam's classes, and no question gets more than L3.
USUAL_STAGE, _LAST_STAGE = Stage(4), Stage(6)
_MOST_ROWS = 8
# A set is compared with the table at both ends of each of its runs, and of each gap.
_MOST_CHECKED_RUNS = 50
_LARGEST_CHECKED = 2**62


@dataclass(frozen=True)
class MoveCase:
    """The values at which one move is `possible`, and those of them at which it `leads` where it is wanted to.

    It is `finishing` if it leads there just where it ends the game.
    """

    move: LetterMove
    possible: RunSet
    leads: RunSet
    finishing: bool


@dataclass(frozen=True)
class Inference:
    """From the values `among`, those at which some move, or `every_move`, leads to where `target` holds."""

    target: Op
    every_move: bool
    among: RunSet
    cases: tuple[MoveCase, ...]

    def allowed_by(self, case: MoveCase) -> RunSet:
        """Where all moves must lead to the target, one that cannot be made is no obstacle."""
        return (self.among - case.possible) | case.leads if self.every_move else case.leads

    @property
    def values(self) -> RunSet:
        leading = RunSet.union(case.leads for case in self.cases)
        if self.every_move:
            return leading - RunSet.union(case.possible - case.leads for case in self.cases)
        return leading


@dataclass
class MapRow:
    """A line that play reaches by any of the `paths` of moves. It is marked only as far as the questions need."""

    line: LetterPosition
    paths: list[tuple[str, ...]]
    unfinished: RunSet
    classes: dict[Stage, RunSet] = field(default_factory=dict)


class Derivation:
    """The steps for one set of starts. `rows` begin with the starts' own; at `stuck` values they have no move.

    `questions` has the last step of each part that asks where a move leads, and `fitting` the starts that fit each
    part that the steps answer.
    """

    def __init__(self, game: Game, moves: Sequence[Move], start: Start, parts: Sequence[Part]) -> None:
        self.play = play = LetterPlay(game, start)
        self._moves = letter_moves(game, moves, start.position)
        self._all_moves = moves
        unfinished = play.unfinished(start.position)
        self.stuck = unfinished - RunSet.union(play.true(move.guard, unfinished) for move in self._moves)
        self.steps = self._steps(unfinished - self.stuck, last_stage(parts))
        self.rows = self._rows(unfinished, max(_reach(part.where) for part in parts))
        self.questions: dict[Part, Inference] = {}
        self.fitting: dict[Part, RunSet] = {}
        for part in parts:
            self._answer(part)
        self._targets = {
            (line, inference.target): play.holds(inference.target, line, play.universe)
            for inference in self.inferences
            for line in {play.line_of(case.move.after) for case in inference.cases}
            if line
        }

    @property
    def inferences(self) -> list[Inference]:
        return [*self.steps.values(), *self.questions.values()]

    def target_on_line(self, inference: Inference, case: MoveCase) -> RunSet | None:
        """Where the target holds on the line that the move leads to, if it leads to one line."""
        line = self.play.line_of(case.move.after)
        return self._targets[line, inference.target] if line else None

    def _infer(self, target: Op, among: RunSet, *, every_move: bool) -> Inference:
        play, cases = self.play, []
        may_finish = target == Stage(1).target and play.game.last_mover_wins == TRUE
        for move in self._moves:
            possible = play.true(move.guard, among)
            leads = play.holds(target, move.after, possible)
            finishing = may_finish and not leads - play.holds(play.game.end, move.after, leads)
            cases.append(MoveCase(move, possible, leads, finishing))
        return Inference(target, every_move, among, tuple(cases))

    def _steps(self, rest: RunSet, last: Stage) -> dict[Stage, Inference]:
        steps = {}
        for stage in map(Stage, range(last.number + 1)):
            inference = self._infer(stage.target, rest, every_move=not stage.is_winning)
            # In most games no move loses at once, and then L0 is not worth a word.
            if stage.number or inference.values:
                steps[stage] = inference
            rest -= inference.values
        return steps

    def _rows(self, unfinished: RunSet, reach: int) -> list[MapRow]:
        play, last = self.play, max(self.steps, default=Stage(0))
        rows = {play.start.position: MapRow(play.start.position, [()], unfinished)}
        for distance in (1, 2):
            found = self._next_rows([row for row in rows.values() if len(row.paths[0]) == distance - 1], known=rows)
            if distance < reach and len(rows) + len(found) <= _MOST_ROWS:
                rows |= found
        for row in rows.values():
            for stage in map(Stage, range(min(last.number, reach - len(row.paths[0])) + 1)):
                row.classes[stage] = play.holds(stage.condition, row.line, row.unfinished)
        return list(rows.values())

    def _next_rows(self, rows: Sequence[MapRow], known: Iterable[LetterPosition]) -> dict[LetterPosition, MapRow]:
        found: dict[LetterPosition, MapRow] = {}
        for row in rows:
            for move in letter_moves(self.play.game, self._all_moves, row.line):
                line = self.play.line_of(move.after)
                if line and line not in known:
                    reached = found.setdefault(line, MapRow(line, [], self.play.unfinished(line)))
                    reached.paths.append((*row.paths[0], move.label))
        return found

    def _answer(self, part: Part) -> None:
        def is_derived(probe: Expr) -> bool:
            return isinstance(probe, Op) and stage_of(probe) in self.steps

        if part.first_move is not None:
            return
        match part.where:
            case Op("some_move" | "every_move" as quantifier, (Op() as target,), ()) if is_derived(target):
                self.questions[part] = self._infer(target, self.play.starts, every_move=quantifier == "every_move")
                self.fitting[part] = self.questions[part].values
            case claim if is_derived(claim):
                self.fitting[part] = self.play.holds(claim, part.start.position, self.play.starts)

    def check(self, table: TaskTable) -> None:
        """Raises an error if the table says otherwise than any set that a solution would show."""
        claims = [
            (condition, position, is_claimed)
            for condition, line, among, values in self._claims()
            for position, is_claimed in self._samples(line, among, values)
        ]
        table.values([position for _, position, _ in claims])
        for condition, position, is_claimed in claims:
            if table.holds(condition, [position], {})[0] not in (is_claimed, None):
                raise HeapbaseError(Message("explain.table_disagrees", position=table.game.show(position)))

    def check_fits(self, part: Part, searched: Box, fits: Sequence[int]) -> None:
        """Raises an error unless the steps give the values that the task's answer was picked from."""
        derived = self.fitting[part] & between(*searched[self.play.key])
        solved = run_set(fits)
        if differing := (derived - solved) | (solved - derived):
            place = f"{self.play.letter}={differing.runs()[0][0]}"
            raise HeapbaseError(Message("explain.table_disagrees", position=place))

    def _claims(self) -> Iterator[tuple[Op, LetterPosition, RunSet, RunSet]]:
        """A condition, a position, the values that were looked at, and those at which it is said to hold."""
        start = self.play.start.position
        for stage, inference in self.steps.items():
            yield stage.condition, start, inference.among, inference.values
        for inference in self.inferences:
            yield from ((inference.target, case.move.after, case.possible, case.leads) for case in inference.cases)
        for row in self.rows:
            yield from ((stage.condition, row.line, row.unfinished, values) for stage, values in row.classes.items())
        for (line, target), values in self._targets.items():
            yield target, line, self.play.universe, values

    def _samples(self, line: LetterPosition, among: RunSet, values: RunSet) -> Iterator[tuple[Position, bool]]:
        for claimed, is_claimed in ((values, True), (among - values, False)):
            for run in claimed.runs()[:_MOST_CHECKED_RUNS]:
                for value in {run[0], run[-1]}:
                    with suppress(ArithmeticError):
                        position = tuple(evaluate(one, {self.play.key: value}) for one in line)
                        if max(map(abs, position)) <= _LARGEST_CHECKED:
                            yield position, is_claimed


def derive(table: TaskTable, start: Start, parts: Sequence[Part]) -> Derivation | None:
    """The steps by which a pupil would find the classes of a task's starts.

    None where the rules do not allow it: with several unknowns, many moves, or too irregular classes.
    """
    moves = single_moves(table.game)
    if len(start.unknowns) != 1 or moves is None:
        return None
    try:
        derivation = Derivation(table.game, moves, start, parts)
    except (TooManyRunsError, ArithmeticError):
        return None
    derivation.check(table)
    return derivation


def last_stage(parts: Sequence[Part]) -> Stage:
    """The last class that these parts are about."""
    stages = [stage for part in parts for expr in part.expressions() for stage in stages_in(expr)]
    return min(_LAST_STAGE, max([Stage(1), *stages]))


def stages_in(expr: Expr) -> Iterator[Stage]:
    """The last class that each of its probes is about."""
    if isinstance(expr, Op):
        if expr.op in PROBES and expr.op not in (*QUANTIFIERS, "finished"):
            yield stage_of(expr) or USUAL_STAGE
        for arg in expr.args:
            yield from stages_in(arg)


def _reach(condition: Expr) -> int:
    """How many steps stand behind a condition: one more than its class takes, if it is about where a move leads."""
    last = max([Stage(1), *stages_in(condition)]).number
    return last + 1 if isinstance(condition, Op) and condition.op in QUANTIFIERS else last
