"""Closing an open range: the game is played on whole boxes of positions, with None for "it depends"."""

from collections.abc import Iterable
from math import inf

from heapbase_builder.rules.expressions import QUANTIFIERS, Const, Expr, Op, all_of, any_of, op, walk
from heapbase_builder.rules.game import Game, Move
from heapbase_builder.rules.intervals import MAYBE, Bounds, Box, Interval, assume, from_truth, surely
from heapbase_builder.rules.memory import with_amount
from heapbase_builder.rules.reach import image, start_box
from heapbase_builder.rules.task import Part

Truth = bool | None
_Key = tuple[Interval, ...]
MOST_BOXES = 4_000
_MOST_PLIES = 40


def _some(truths: Iterable[Truth]) -> Truth:
    """The "or" of three-valued logic. It stops at the first that is true."""
    result: Truth = False
    for truth in truths:
        if truth:
            return True
        if truth is None:
            result = None
    return result


def _not(truth: Truth) -> Truth:
    return None if truth is None else not truth


def _both(first: Truth, second: Truth) -> Truth:
    return _not(_some([_not(first), _not(second)]))


def _agreed(truths: list[Truth]) -> Truth:
    return truths[0] if len(set(truths)) == 1 else None


class _BoxPly:
    """What one ply can do from a box."""

    def __init__(self, game: Game, playable: list[Expr], can_move: Expr, box: Box) -> None:
        self.bounds = Bounds(box)
        self.finished = self.bounds.truth(game.end)
        live = None if self.finished else assume(op("not", game.end), box)
        self.steps: list[tuple[Move, Truth, Box]] = []
        for move, condition in zip(game.moves, playable, strict=True):
            if live and (reached := image(game, move, live)):
                self.steps.append((move, Bounds(live).truth(condition) or None, reached))
        self.may_stick = bool(live and not surely(can_move, live))


class Prover:
    """Proofs about one game. They share their work, and each is given up after `most_boxes`."""

    def __init__(self, game: Game, most_boxes: int = MOST_BOXES) -> None:
        self._game, self._most_boxes = game, most_boxes
        self._playable = [self._surely_playable(move) for move in game.moves]
        self._can_move = any_of(*self._playable)
        self._plies: dict[_Key, _BoxPly] = {}
        self._verdicts: dict[tuple[_Key, bool, int], Truth] = {}
        self._budget = 0

    @property
    def boxes(self) -> int:
        """How many boxes have been played from: the work so far."""
        return len(self._plies)

    def _surely_playable(self, move: Move) -> Expr:
        plain = with_amount(move, move.amounts[0]) if move.amounts else move
        ranged = [op("<=", *move.amounts)] if move.amounts else []
        return all_of(*ranged, self._game.needs(plain))

    def none_fit(self, part: Part, ranges: Box) -> bool:
        """Whether it is proved that no start with its unknowns in `ranges` fits."""
        box = start_box(self._game, part.start, ranges)
        if box is None or (live := assume(op("not", self._game.end), box)) is None:
            return True
        self._budget = self._most_boxes
        return self._holds(all_of(part.start.filter, part.condition), live, ranges) is False

    def _holds(self, condition: Expr, box: Box, unknowns: Box) -> Truth:
        return Bounds(box | unknowns, lambda probe: self._probe(probe, box)).truth(condition)

    def _ply(self, box: Box) -> _BoxPly:
        key = tuple(box.values())
        if key not in self._plies:
            self._plies[key] = _BoxPly(self._game, self._playable, self._can_move, box)
        return self._plies[key]

    def _probe(self, probe: Op, box: Box) -> Interval:
        if probe.op in ("win", "loss"):
            if not probe.args:
                return MAYBE
            least, most = (arg.value for arg in probe.args if isinstance(arg, Const))
            within = self._within(box, probe.op == "win", most) if most <= _MOST_PLIES else None
            if within is False or least > _MOST_PLIES:
                return from_truth(within)
            return from_truth(_both(within, _not(self._within(box, probe.op == "win", least - 1))))
        self._budget -= 1
        if probe.op not in ("finished", "some_move", "every_move") or self._budget < 0:
            return 0, inf
        node = self._ply(box)
        if probe.op == "finished":
            return from_truth(node.finished)
        chosen, wanted = self._game.chosen(probe.labels), probe.op == "some_move"
        steps = [step for step in node.steps if step[0] in chosen]
        sought = probe.args[0] if wanted else op("not", probe.args[0])
        found = _some(_both(playable, self._holds(sought, reached, {})) for _, playable, reached in steps)
        truth = found if wanted else _both(_not(found), _some(playable for _, playable, _ in steps))
        return from_truth(_both(_not(node.finished), truth))

    def _within(self, box: Box, winning: bool, plies: int) -> Truth:
        """Whether the player to move wins (or loses) in at most so many plies."""
        if plies < 0:
            return False
        key = (tuple(box.values()), winning, plies)
        if key in self._verdicts:
            return self._verdicts[key]
        self._budget -= 1
        if self._budget < 0:
            return None
        game, node = self._game, self._ply(box)
        cases: list[Truth] = []
        for possible, mover_loses in (
            (node.finished is not False, game.last_mover_wins),
            (node.may_stick, game.stuck_loses),
        ):
            if possible:
                lost = node.bounds.truth(mover_loses)
                cases.append(_both(_not(lost), plies > 0 or not game.losing_move_counts) if winning else lost)
        if node.steps:
            # A win needs one move to a loss; a loss needs there to be no move to anything but a win.
            replies = ((playable, self._within(reached, not winning, plies - 1)) for _, playable, reached in node.steps)
            found = _some(_both(playable, reply if winning else _not(reply)) for playable, reply in replies)
            cases.append(False if plies == 0 else found if winning else _not(found))
        verdict = _agreed(cases)
        if self._budget >= 0:
            self._verdicts[key] = verdict
        return verdict


def horizon(expr: Expr) -> float:
    """How many plies ahead the expression looks; infinite for outcomes at any depth."""
    if not isinstance(expr, Op):
        return 0
    if expr.op in ("win", "loss") and expr.args:
        return max(node.value for node in walk(expr) if isinstance(node, Const))
    if expr.op in ("win", "loss", "draws", "winner", "plies", "depth"):
        return inf
    inner = max(map(horizon, expr.args), default=0)
    return inner + 1 if expr.op in QUANTIFIERS else inner
