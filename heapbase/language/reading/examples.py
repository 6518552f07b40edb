"""Replay a statement's worked example by the rules that were read."""

from itertools import zip_longest

from heapbase.language.reading.conditions import applied
from heapbase.language.reading.errors import Span, UnclearError
from heapbase.language.reading.facts import Event, Move, Point
from heapbase.language.reading.findings import Findings, Said, blaming, of_kind
from heapbase.language.reading.game import Rules
from heapbase_builder.errors import InputError
from heapbase_builder.rules.expressions import evaluate
from heapbase_builder.rules.spec import GameSpec, StartSpec, TaskSpec
from heapbase_builder.rules.task import compile_task

_MOST_STONES = 10**9
_MOST_MOVES = 300


def check_examples(said: Said, rules: Rules, start: StartSpec) -> Findings:
    findings = Findings()
    events = of_kind(said, Event)
    for (event, span), following in zip_longest(events, events[1:]):
        if event.kind == "given" and (following is None or following[0].kind == "given"):
            raise UnclearError("the example says nothing of this position", span)
    if events:
        replay = _Replay(rules, start, findings)
        for event, span in events:
            with blaming(span):
                replay.follow(event, span)
    return findings


def _shown(points: set[Point] | tuple[Point, ...]) -> str:
    texts = [str(point[0]) if len(point) == 1 else str(point) for point in sorted(points)]
    return ", ".join(texts[:12]) + (", ..." if len(texts) > 12 else "") or "nothing"


class _Replay:
    def __init__(self, rules: Rules, start: StartSpec, findings: Findings) -> None:
        self.findings = findings
        self.game = compile_task(TaskSpec(game=rules.spec, start=start)).game
        self.slots = [self.game.names.index(name) for name in rules.fields.names]
        self.initial = [evaluate(field.initial, {}) if field.initial else 0 for field in self.game.fields]
        self.position: tuple[int, ...] | None = None
        self.mover = 1
        self.fresh = True

    def follow(self, event: Event, span: Span) -> None:
        if any(len(point) != len(self.slots) or max(map(abs, point)) > _MOST_STONES for point in event.points):
            raise UnclearError("the example's position does not fit the game")
        if event.kind == "given" or (event.kind == "alias" and self.position is None):
            self.position, self.mover, self.fresh = self._full(event.points[0]), 1, True
        elif event.kind == "ends":
            if wrong := tuple(point for point in event.points if not self.game.is_finished(self._full(point))):
                self._differs(f"the game does not end at {_shown(wrong)}", span)
        elif self.position is None:
            raise UnclearError("the example gives no position to start from")
        elif event.kind == "alias":
            if event.points[0] != self._point(self.position):
                self.findings.warn("example_differs", "the example writes its position in two ways", span)
                self.position = self._full(event.points[0])
        elif event.kind == "over":
            self._over(self.position, event, span)
        else:
            self._move(self.position, event, span)

    def _full(self, point: Point) -> tuple[int, ...]:
        values = dict(zip(self.slots, point, strict=True))
        return tuple(values.get(at, initial) for at, initial in enumerate(self.initial))

    def _point(self, position: tuple[int, ...]) -> Point:
        return tuple(position[at] for at in self.slots)

    def _differs(self, how: str, span: Span) -> None:
        self.findings.doubt("example_differs", f"the example disagrees with the rules as read: {how}", span)

    def _over(self, position: tuple[int, ...], event: Event, span: Span) -> None:
        last_wins = self.game.holds(self.game.last_mover_wins, position)
        if not self.game.is_finished(position):
            self._differs(f"the game does not end at {_shown({self._point(position)})}", span)
        elif event.player not in (None, 3 - self.mover if last_wins else self.mover):
            self._differs("the other player wins", span)

    def _move(self, position: tuple[int, ...], event: Event, span: Span) -> None:
        here = self._point(position)
        if event.player and event.player != self.mover:
            if not self.fresh:
                raise UnclearError("it is the other player's turn in the example")
            self.mover = event.player
            if "player" in self.game.names:
                position = tuple(
                    event.player if name == "player" else value
                    for name, value in zip(self.game.names, position, strict=True)
                )
        values = dict(zip(self.game.names, position, strict=True))
        ranges = [[evaluate(end, values) for end in move.amounts] for move in self.game.moves if move.amounts]
        if sum(max(0, high - low) for low, high in ranges) > _MOST_MOVES:
            raise UnclearError("the example cannot list all moves from its position")
        steps = self.game.successors(position)
        reached = {self._point(result): result for _, result in steps}
        if event.kind == "options":
            self._options(event, here, [(label, self._point(result)) for label, result in steps], span)
            return
        results = []
        for move, point in zip_longest(event.moves, event.points):
            meant = _results(move, here) if move else {point}
            if point and point not in meant:
                self.findings.warn("example_differs", f"the example's move does not give {_shown({point})}", span)
            results.append(meant & {point} or meant)
        legal = [meant & reached.keys() for meant in results]
        if event.kind == "barred":
            if any(legal):
                raise UnclearError("the example forbids a move that the rules allow")
            if event.test and not all(_passes(event.test, point) for point in results[0]):
                raise UnclearError("the example's reason does not hold")
        elif not all(legal):
            if event.moves and event.kind == "some":
                raise UnclearError("the example has a move that the rules do not")
            self._differs(f"no such move leads from {_shown({here})}", span)
            self.position, self.mover, self.fresh = self._full(min(results[0])), 3 - self.mover, False
        elif event.kind == "made":
            self.position, self.mover, self.fresh = reached[min(legal[0])], 3 - self.mover, False
        elif len(self.slots) == 1 and set().union(*legal) != reached.keys() - {here}:
            self._differs(f"from {_shown({here})} one gets {_shown(set(reached))}", span)

    def _options(self, event: Event, here: Point, steps: list[tuple[str, Point]], span: Span) -> None:
        listed, true = set(event.points), {point for _, point in steps}
        if listed | {here} == true | {here} and event.count in (None, len(event.points)):
            return
        how = f"from {_shown({here})} one gets {_shown(true)}, but the example has {_shown(event.points)}"
        how += f", and counts them as {event.count}" if event.count not in (None, len(event.points)) else ""
        # If each move is borne out on some heap, one stray position is a misprint. Otherwise the rules are in doubt.
        borne_out = {_kind(label) for label, point in steps if point in listed} == {_kind(label) for label, _ in steps}
        if borne_out and len(listed - true) <= min(1, len(true - listed)):
            self.findings.warn("example_differs", f"the example seems to have a misprint: {how}", span)
        else:
            self._differs(how, span)


def _kind(label: str) -> str:
    """A short move's label without the heap that it is made on."""
    return label.lstrip("abcdef")


def _results(move: Move, here: Point) -> set[Point]:
    """Where a move that an example narrates may lead, on any heap and with either rounding."""
    results = set()
    for at, value in enumerate(here):
        if move.ratio:
            exact = value * move.ratio
            values = {exact.__floor__(), exact.__ceil__()}
        elif move.do[1:].isdecimal() and move.do[0] in "+-":
            values = {value + int(move.do)}
        else:
            raise UnclearError("this move is not followed in an example")
        results |= {(*here[:at], new, *here[at + 1 :]) for new in values}
    return results


def _passes(test: tuple[str, ...], point: Point) -> bool:
    try:
        return compile_task(TaskSpec(game=GameSpec(moves=("+1",), end=applied(test, "s")))).game.is_finished(
            [sum(point)]
        )
    except InputError:
        return False
