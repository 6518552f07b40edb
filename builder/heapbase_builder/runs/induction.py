"""The game played from all values of the unknown at once. Every answer is the set of values for which it is yes.

A position is a term for each field. `among` is always the set of values that the caller still cares about: a win needs
only one good move, so each further move is tried for fewer values, and most of the tree is never looked at.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeVar

from heapbase_builder.messages import Message
from heapbase_builder.rules.expressions import COMPARISONS, OPERATIONS, TRUE, Const, Expr, Name, Op, is_condition, op
from heapbase_builder.rules.game import AMOUNT, Game, Move
from heapbase_builder.runs.by_period import ANY_DEPTH, WINNER
from heapbase_builder.runs.sets import RunSet, TooManyRunsError
from heapbase_builder.runs.terms import Term, apply, at_least, repeats_beyond

if TYPE_CHECKING:
    from heapbase_builder.runs.periodic_outcomes import PeriodicOutcomes

# An open range is followed to twice this. What repeats from here on is seen there, and stands for all the rest.
FAR_OUT = 2**255

Terms = tuple[Term, ...]
_Values = Mapping[str, Term]
_Result = TypeVar("_Result")
# The values for which a move is available, and where it leads.
_Option = tuple[RunSet, Terms]


class _ForkError(Exception):
    """An expression is one term for these values, and another for the rest."""

    def __init__(self, values: RunSet) -> None:
        self.values = values


@dataclass
class _Visited:
    """What is known of one position. `verdicts` has, by outcome and plies, the values asked and those found."""

    values: dict[str, Term]
    finished: RunSet
    options: dict[int, list[_Option]] = field(default_factory=dict)
    verdicts: dict[tuple[bool, int], tuple[RunSet, RunSet]] = field(default_factory=dict)


class RunInduction:
    """One game for all values in `universe`. Raises TooManyRunsError once it has taken `effort` steps.

    Outcomes at any depth may be asked only if it has a `period` to read them from. `repeats_far_out` stays true
    while every comparison made, and so every set found, is proved to repeat for ever beyond FAR_OUT.
    """

    def __init__(self, game: Game, universe: RunSet, effort: int, period: "PeriodicOutcomes | None" = None) -> None:
        self._game, self._names, self._universe, self._period = game, game.names, universe, period
        self._effort, self._spent = effort, 0
        self.repeats_far_out = True
        self._visited: dict[Terms, _Visited] = {}
        self._results = [[move.result(name) for name in game.names] for move in game.moves]
        self._is_normal_play = game.is_normal_play
        self._never_sticks = any(m.when == TRUE and m.allowed == TRUE and not m.amounts for m in game.moves)

    def _spend(self, steps: int) -> None:
        self._spent += steps
        if self._spent > self._effort:
            raise TooManyRunsError(Message("runs.too_much_work", positions=len(self._visited), steps=self._effort))

    def terms(self, exprs: Sequence[Expr], values: _Values, among: RunSet) -> Iterator[tuple[RunSet, Terms]]:
        """The expressions as terms, for each part of `among` on which they are the same terms."""
        return self._cases(lambda part: tuple(self._term(expr, values, part) for expr in exprs), among)

    def _cases(self, compute: Callable[[RunSet], _Result], among: RunSet) -> Iterator[tuple[RunSet, _Result]]:
        pending = [among] if among else []
        while pending:
            part = pending.pop()
            try:
                result = compute(part)
            except _ForkError as fork:
                self._spend(1)
                pending += [fork.values, part - fork.values]
            else:
                yield part, result

    def _term(self, expr: Expr, values: _Values, among: RunSet) -> Term:
        if isinstance(expr, Name):
            return values[expr.name]
        if isinstance(expr, Const):
            return expr.value
        if is_condition(expr):
            return int(_everywhere(self.holds(expr, values, among), among))
        if expr.op == "if":
            chosen = expr.args[1 if _everywhere(self.holds(expr.args[0], values, among), among) else 2]
            return self._term(chosen, values, among)
        if expr == WINNER:
            return self._term(op("if", Op("win"), 1, op("if", Op("loss"), 2, 0)), values, among)
        if expr.op == "count_moves":
            tested = self._tested(expr, self._position(values), among)
            return sum(1 for _, fitting in tested if _everywhere(fitting, among))
        args = [self._term(arg, values, among) for arg in expr.args]
        if isinstance(args[0], int) and isinstance(args[-1], int):
            return int(OPERATIONS[expr.op](*args))
        if expr.op == "abs":
            return args[0] if _everywhere(self._at_least(args[0], 0, among), among) else apply("-", 0, args[0])
        if expr.op in ("min", "max"):
            sign = "<=" if expr.op == "min" else ">="
            return args[0] if _everywhere(self._compare(sign, args[0], args[1], among), among) else args[1]
        return apply(expr.op, *args)

    def _compare(self, sign: str, left: Term, right: Term, among: RunSet) -> RunSet:
        gap = 0 if left == right else apply("-", left, right)
        if sign in (">", ">=", "<", "<="):
            reached = self._at_least(gap, 1 if sign in (">", "<=") else 0, among)
            return reached if sign in (">", ">=") else among - reached
        not_less = self._at_least(gap, 0, among)
        equal = not_less - self._at_least(gap, 1, not_less)
        return equal if sign == "==" else among - equal

    def _at_least(self, term: Term, bound: int, among: RunSet) -> RunSet:
        for end in among.bounds if among else ():
            if abs(end) > FAR_OUT and not repeats_beyond(term, bound, FAR_OUT if end > 0 else -FAR_OUT):
                self.repeats_far_out = False
        return at_least(term, bound, among, self._spend)

    def holds(self, condition: Expr, values: _Values, among: RunSet) -> RunSet:
        """Where a condition of the rules, or of a question, is true. `values` are its names'."""
        if not among or isinstance(condition, Const):
            return among if condition != Const(0) else RunSet()
        if not (isinstance(condition, Op) and is_condition(condition)):
            return self.holds(op("!=", condition, 0), values, among)
        if condition.op in COMPARISONS:
            sides = self.terms(condition.args, values, among)
            return RunSet.union(self._compare(condition.op, left, right, part) for part, (left, right) in sides)
        match condition.op:
            case "and":
                for part in condition.args:
                    among = self.holds(part, values, among)
                return among
            case "or":
                failing = among
                for part in condition.args:
                    failing -= self.holds(part, values, failing)
                return among - failing
            case "not":
                return among - self.holds(condition.args[0], values, among)
            case "prime":
                numbers = self.terms(condition.args, values, among)
                return RunSet.union(part for part, (number,) in numbers if OPERATIONS["prime"](_fixed(number, "prime")))
        return self._probe(condition, self._position(values), among)

    def _position(self, values: _Values) -> Terms:
        return tuple(values[name] for name in self._names)

    def _probe(self, probe: Op, position: Terms, among: RunSet) -> RunSet:
        if probe.op == "finished":
            return among & self._visit(position).finished
        if probe in ANY_DEPTH:
            return self.with_outcome(ANY_DEPTH[probe], position, among)
        if probe.op in ("win", "loss"):
            least, most = (arg.value for arg in probe.args if isinstance(arg, Const))
            soon = self.within(position, probe.op == "win", most, among)
            return soon - self.within(position, probe.op == "win", least - 1, soon)
        tested = list(self._tested(probe, position, among))
        if probe.op == "some_move":
            return RunSet.union(fitting for _, fitting in tested)
        movable = RunSet.union(available for available, _ in tested)
        return movable - RunSet.union(available - fitting for available, fitting in tested)

    def _tested(self, quantifier: Op, position: Terms, among: RunSet) -> Iterator[tuple[RunSet, RunSet]]:
        """For each move that a quantifier looks at: where it is available, and where its result fits."""
        for available, after in self._options(self._visit(position), self._game.chosen(quantifier.labels)):
            values = dict(zip(self._names, after, strict=True))
            yield among & available, self.holds(quantifier.args[0], values, among & available)

    def _visit(self, position: Terms) -> _Visited:
        if position not in self._visited:
            values = dict(zip(self._names, position, strict=True))
            self._visited[position] = _Visited(values, self.holds(self._game.end, values, self._universe))
        return self._visited[position]

    def _options(self, here: _Visited, chosen: Sequence[Move] | None = None) -> Iterator[_Option]:
        for number, move in enumerate(self._game.moves):
            if chosen is None or move in chosen:
                if number not in here.options:
                    here.options[number] = list(self._play(number, here))
                self._spend(len(here.options[number]))
                yield from here.options[number]

    def _play(self, number: int, here: _Visited) -> Iterator[_Option]:
        move = self._game.moves[number]
        for among, values in self._amounts(move, here):
            for part, after in self.terms(self._results[number], values, self.holds(move.when, values, among)):
                available = part
                if move.allowed != TRUE:
                    results = {f"to_{name}": term for name, term in zip(self._names, after, strict=True)}
                    available = self.holds(move.allowed, values | results, part)
                if available:
                    yield available, after

    def _amounts(self, move: Move, here: _Visited) -> Iterator[tuple[RunSet, dict[str, Term]]]:
        live = self._universe - here.finished
        if move.amounts is None:
            yield live, here.values
            return
        for part, ends in self.terms(move.amounts, here.values, live):
            low, high = (_fixed(end, move.name) for end in ends)
            self._spend(max(0, high - low))
            yield from ((part, here.values | {AMOUNT: amount}) for amount in range(low, high + 1))

    def with_outcome(self, outcome: str, position: Terms, among: RunSet) -> RunSet:
        """Where the position is a win, a loss or a draw, however long play lasts."""
        assert self._period is not None
        here = self._visit(position)
        finished = among & here.finished
        lost = self.holds(self._game.last_mover_wins, here.values, finished)
        over = {"loss": lost, "win": finished - lost, "draw": RunSet()}[outcome]
        return over | self._period.where(outcome, here.values, among - finished)

    def within(self, position: Terms, winning: bool, plies: int, among: RunSet) -> RunSet:
        """Where the player to move wins (or else loses) in at most so many plies."""
        if self._is_normal_play and plies % 2 == (0 if winning else 1):
            plies -= 1  # there a win takes an odd number of plies, and a loss an even one
        if plies < 0 or not among:
            return RunSet()
        here = self._visit(position)
        asked, found = here.verdicts.get((winning, plies), (RunSet(), RunSet()))
        if new := among - asked:
            to_play = new
            if self._period and 0 < plies <= self._period.most_plies:
                # Where moves are many, there are far too many lines of play to try.
                found |= self._period.where("win" if winning else "loss", here.values, new - here.finished, plies)
                to_play = new & here.finished
            found |= self._wins(here, plies, to_play) if winning else self._loses(here, plies, to_play)
            here.verdicts[winning, plies] = asked | new, found
        return found & among

    def _wins(self, here: _Visited, plies: int, among: RunSet) -> RunSet:
        won = RunSet()
        if not self._is_normal_play and (plies > 0 or not self._game.losing_move_counts):
            over, lost = self._ended(here, among)
            won = over - lost
        unwon = among - here.finished
        for available, after in self._options(here) if plies and unwon else ():
            if found := self.within(after, False, plies - 1, unwon & available):
                won, unwon = won | found, unwon - found
                if not unwon:
                    break
        return won

    def _loses(self, here: _Visited, plies: int, among: RunSet) -> RunSet:
        over, lost = self._ended(here, among)
        if not plies:
            return lost
        doomed = among - over
        for available, after in self._options(here) if doomed else ():
            tried = doomed & available
            doomed -= tried - self.within(after, True, plies - 1, tried)
            if not doomed:
                break
        return lost | doomed

    def _ended(self, here: _Visited, among: RunSet) -> tuple[RunSet, RunSet]:
        """Where the game is over or no move is left; and where, of those, the player to move has lost."""
        finished = among & here.finished
        stuck = RunSet() if self._never_sticks else among - finished
        for available, _ in self._options(here) if stuck else ():
            stuck -= available
            if not stuck:
                break
        lost = self.holds(self._game.last_mover_wins, here.values, finished)
        return finished | stuck, lost | self.holds(self._game.stuck_loses, here.values, stuck)


def _everywhere(values: RunSet, among: RunSet) -> bool:
    """Whether `values` are all of `among` or none of it. Anything between is a fork."""
    if values and among - values:
        raise _ForkError(values)
    return bool(values)


def _fixed(term: Term, operation: str) -> int:
    if not isinstance(term, int):
        raise TooManyRunsError(Message("runs.irregular", operation=operation))
    return term
