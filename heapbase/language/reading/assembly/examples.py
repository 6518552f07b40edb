"""Replay a statement's worked example by the rules that were read."""

from itertools import zip_longest
from math import ceil, floor

from heapbase.language.reading.errors import Span
from heapbase.language.reading.facts.changes import size_after
from heapbase.language.reading.facts.conditions import applied
from heapbase.language.reading.facts.findings import Findings
from heapbase.language.reading.facts.rules import ExampleStep, Point, StatedMove, StepKind, Test
from heapbase.results import TaskPart
from heapbase_builder.messages import Message
from heapbase_builder.rules.expressions import Const, evaluate, names
from heapbase_builder.rules.game import Game
from heapbase_builder.rules.model import HEAP

_MOST_STONES = 10**9
_MOST_MOVES = 300
_MOST_SHOWN = 12


class _LostTrackError(Exception):
    """The example cannot be followed further, which says nothing against the rules."""


def check_examples(steps: list[tuple[ExampleStep, Span]], game: Game, findings: Findings) -> None:
    replay = _Replay(game, findings)
    for event, span in steps:
        try:
            replay.follow(event, span)
        except (_LostTrackError, ArithmeticError):
            replay.position = None


def _shown(points: set[Point] | tuple[Point, ...]) -> str:
    texts = [str(point[0]) if len(point) == 1 else str(point) for point in sorted(points)]
    return ", ".join(texts[:_MOST_SHOWN]) + (", ..." if len(texts) > _MOST_SHOWN else "") or "—"


class _Replay:
    def __init__(self, game: Game, findings: Findings) -> None:
        self.findings = findings
        self.game = game
        self.slots = [game.names.index(name) for name in game.named("heap", "number")]
        self.initial = [evaluate(field.initial, {}) if field.initial else 0 for field in game.fields]
        self.position: tuple[int, ...] | None = None
        self.mover = 1
        self.fresh = True

    def follow(self, event: ExampleStep, span: Span) -> None:
        if event.kind is StepKind.UNREAD or any(max(map(abs, point)) > _MOST_STONES for point in event.points):
            raise _LostTrackError
        if any(len(point) != len(self.slots) for point in event.points):
            # Single numbers in a game of several heaps are positions written in some way that is not read.
            if all(len(point) > 1 for point in event.points):
                self._differs(Message("reading.start_size", count=len(self.slots)), span)
            raise _LostTrackError
        if event.kind is StepKind.GIVEN or (event.kind is StepKind.ALIAS and self.position is None):
            self.position, self.mover, self.fresh = self._full(event.points[0]), 1, True
        elif event.kind is StepKind.ENDS:
            if wrong := tuple(point for point in event.points if not self.game.is_finished(self._full(point))):
                self._differs(Message("reading.example_goes_on", positions=_shown(wrong)), span)
        elif self.position is None:
            raise _LostTrackError
        elif event.kind is StepKind.ALIAS:
            if event.points[0] != self._point(self.position):
                self._misprint(Message("reading.example_stray", positions=_shown(event.points)), span)
                self.position = self._full(event.points[0])
        elif event.kind is StepKind.OVER:
            self._over(self.position, event, span)
        else:
            self._move(self.position, event, span)

    def _full(self, point: Point) -> tuple[int, ...]:
        values = dict(zip(self.slots, point, strict=True))
        return tuple(values.get(at, initial) for at, initial in enumerate(self.initial))

    def _point(self, position: tuple[int, ...]) -> Point:
        return tuple(position[at] for at in self.slots)

    def _differs(self, how: Message, span: Span) -> None:
        self.findings.doubt("example_differs", Message("reading.example_differs", how=how), span, part=TaskPart.MOVES)

    def _misprint(self, how: Message, span: Span) -> None:
        self.findings.warn("example_differs", Message("reading.example_misprint", how=how), span, part=TaskPart.MOVES)

    def _over(self, position: tuple[int, ...], event: ExampleStep, span: Span) -> None:
        last_wins = self.game.holds(self.game.last_mover_wins, position)
        if not self.game.is_finished(position):
            self._differs(Message("reading.example_goes_on", positions=_shown({self._point(position)})), span)
        elif event.player not in (None, 3 - self.mover if last_wins else self.mover):
            self._differs(Message("reading.example_winner"), span)

    def _move(self, position: tuple[int, ...], event: ExampleStep, span: Span) -> None:
        here = self._point(position)
        if event.player and event.player != self.mover:
            if not self.fresh:
                raise _LostTrackError
            self.mover = event.player
            if "player" in self.game.names:
                position = tuple(
                    event.player if name == "player" else value
                    for name, value in zip(self.game.names, position, strict=True)
                )
        values = dict(zip(self.game.names, position, strict=True))
        ranges = [[evaluate(end, values) for end in move.amounts] for move in self.game.moves if move.amounts]
        if sum(max(0, high - low) for low, high in ranges) > _MOST_MOVES:
            raise _LostTrackError
        steps = self.game.successors(position)
        reached = {self._point(result): result for _, result in steps}
        if event.kind is StepKind.OPTIONS:
            self._options(event, here, [(label, self._point(result)) for label, result in steps], span)
            return
        results = []
        for move, point in zip_longest(event.moves, event.points):
            meant = _results(move, here) if move else {point}
            if point and point not in meant:
                self._misprint(Message("reading.example_stray", positions=_shown({point})), span)
            results.append(meant & {point} or meant)
        legal = [meant & reached.keys() for meant in results]
        if event.kind is StepKind.BARRED:
            if any(legal) or not all(_passes(event.test, point) for point in results[0]):
                self._differs(Message("reading.example_forbids"), span)
        elif not all(legal):
            self._differs(Message("reading.example_no_move", position=_shown({here})), span)
            self.position, self.mover, self.fresh = self._full(min(results[0])), 3 - self.mover, False
        elif event.kind is StepKind.MADE:
            self.position, self.mover, self.fresh = reached[min(legal[0])], 3 - self.mover, False
        elif len(self.slots) == 1 and set().union(*legal) != reached.keys() - {here}:
            self._differs(_moves_differ(here, set(reached), set().union(*legal)), span)

    def _options(self, event: ExampleStep, here: Point, steps: list[tuple[str, Point]], span: Span) -> None:
        listed, true = set(event.points), {point for _, point in steps}
        if listed | {here} == true | {here} and event.count in (None, len(event.points)):
            return
        how = _moves_differ(here, true, listed)
        # If each move is borne out on some heap, one stray position is a misprint. Otherwise the rules are in doubt.
        borne_out = {_kind(label) for label, point in steps if point in listed} == {_kind(label) for label, _ in steps}
        if borne_out and len(listed - true) <= min(1, len(true - listed)):
            self._misprint(how, span)
        else:
            self._differs(how, span)


def _moves_differ(here: Point, true: set[Point], listed: set[Point]) -> Message:
    return Message("reading.example_moves", position=_shown({here}), true=_shown(true), listed=_shown(listed))


def _kind(label: str) -> str:
    """A short move's label without the heap that it is made on."""
    return label.lstrip("abcdef")


def _results(move: StatedMove, here: Point) -> set[Point]:
    """Where a move that an example narrates may lead, on any heap and with either rounding."""
    results = set()
    for at, value in enumerate(here):
        if move.ratio:
            exact = value * move.ratio
            values = {floor(exact), ceil(exact)}
        elif (size := size_after(move)) and names(size) == {HEAP.name}:
            values = {evaluate(size, {HEAP.name: value})}
        else:
            raise _LostTrackError
        results |= {(*here[:at], new, *here[at + 1 :]) for new in values}
    return results


def _passes(test: Test, point: Point) -> bool:
    return applied(test, Const(sum(point))) != Const(0)
