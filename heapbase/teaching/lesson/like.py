"""The family of tasks like a given one: the same game and questions, with other numbers near its own."""

from dataclasses import dataclass
from itertools import pairwise
from math import isqrt, prod

from msgspec.structs import replace

from heapbase.teaching.lesson.edges import Threshold, last_unfinished, threshold_of
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.rules.expressions import (
    COMPARISONS,
    Const,
    Expr,
    Name,
    Op,
    all_of,
    evaluate,
    op,
    substitute,
    walk,
)
from heapbase_builder.rules.model import (
    ANY_AMOUNT,
    Add,
    AmountRange,
    Assign,
    Divide,
    GameRules,
    MoveAction,
    MoveRule,
    Multiply,
    Parameter,
    StartSet,
    Take,
    TaskModel,
    Unknown,
    mapped,
)
from heapbase_builder.rules.plain import plain_action

# A family has about so many members, where its numbers allow that: enough to choose from, and quick to sweep.
_FEWEST_MEMBERS, _MOST_MEMBERS, _MOST_STARTS = 400, 2_500, 2_000_000
_MOST_COSTLY_MEMBERS, _MOST_STRETCH = 250, 4
# A bound that differs from the goal by no more than this is the goal in other words.
_NEXT_TO = 3
# The goal may be so far from its value, or further by a third of it.
_GOAL_RADIUS = 8
_SIGNS = {"+": "step", "-": "step", "*": "factor"}
_NAMES = {"step": ("small", "large"), "first": ("first", "second")}


@dataclass
class _Number:
    """A number of the task that becomes a parameter: `radius` either way from `centre`, and not below `least`."""

    role: str
    value: int
    centre: Expr
    radius: int
    least: int

    def parameter(self, name: str) -> Parameter:
        low, high = op("-", self.centre, self.radius), op("+", self.centre, self.radius)
        if isinstance(low, Const):
            low = Const(max(low.value, self.least))
        return Parameter(name, AmountRange(low, high))

    @property
    def count(self) -> int:
        return self.value + self.radius - max(self.value - self.radius, self.least) + 1

    @property
    def stand_in(self) -> Name:
        """Its name until all numbers are known."""
        return Name(f"hb_{self.role}_{self.value}")


def family_like(task: TaskModel, spread: int = 1) -> tuple[TaskModel, tuple[int, ...]]:
    """The family, and the values of its parameters that give the task. A greater `spread` gives wider ranges."""
    return _Generalising(task).family(spread)


class _Generalising:
    """Walks a task, putting parameters in the place of its numbers. Equal numbers of one role are one parameter."""

    def __init__(self, task: TaskModel) -> None:
        self._task = task
        self._numbers: dict[Name, _Number] = {}
        self._threshold = threshold_of(task.rules.end)
        self._goal: Expr | None = None

    def family(self, spread: int) -> tuple[TaskModel, tuple[int, ...]]:
        task = self._task
        rules = self._rules(task.rules)
        starts = {start: self._start(start, rules) for start in task.starts}
        questions = {
            name: tuple(replace(part, start=part.start and starts[part.start]) for part in parts)
            for name, parts in task.questions.items()
        }
        if not self._numbers:
            raise InputError(Message("like.no_numbers"))
        self._fit_radii()
        for number in self._numbers.values():
            number.radius += (spread - 1) * (number.radius if number.role == "goal" else 1)
        names = self._names()
        family = TaskModel(
            players=task.players,
            parameters=tuple(self._numbers[stand_in].parameter(name) for stand_in, name in names.items()),
            constraint=self._same_order(),
            rules=rules,
            start=task.start and starts[task.start],
            questions=questions,
        )
        renamed: dict[Expr, Expr] = {stand_in: Name(name) for stand_in, name in names.items()}
        original = tuple(self._numbers[stand_in].value for stand_in in names)
        return mapped(family, lambda formula: substitute(formula, renamed)), original

    def _vary(self, role: str, value: int, *, radius: int, least: int, centre: Expr | None = None) -> Name:
        number = _Number(role, value, centre or Const(value), radius, least)
        self._numbers.setdefault(number.stand_in, number)
        return number.stand_in

    def _amount(self, role: str, amount: Expr) -> Expr:
        least = 1 if role == "step" else 2
        if not isinstance(amount, Const) or amount.value < least:
            return amount
        radius = max(2, amount.value // 5) if role == "step" else 1
        return self._vary(role, amount.value, radius=radius, least=least)

    def _rules(self, rules: GameRules) -> GameRules:
        # Fields of the author's own have meanings that their numbers must keep.
        moves = rules.moves if rules.memory else tuple(map(self._move, rules.moves))
        end = self._end(rules.end, self._threshold)
        moves = tuple(replace(move, when=self._bounds(move.when, "limit")) for move in moves)
        winner = mapped(rules.winner, lambda condition: self._bounds(condition, "ceiling"))
        return replace(rules, moves=moves, end=end, when=self._bounds(rules.when, "limit"), winner=winner)

    def _move(self, move: MoveRule) -> MoveRule:
        if move.label:
            return move  # it is known by a text that has its number
        if move.amounts:
            return self._ranged(move, move.amounts)
        action, when = self._action(move.action), move.when
        if isinstance(action, Divide) and isinstance(move.action, Divide):
            # «If it divides by 3, divide it by 3.»
            tests = (one for one in walk(when) if isinstance(one, Op) and one.op == "%")
            tied = [test for test in tests if test.args[1] == move.action.amount]
            when = substitute(when, {test: op("%", test.args[0], action.amount) for test in tied})
        return replace(move, action=action, when=when, otherwise=move.otherwise and self._action(move.otherwise))

    def _ranged(self, move: MoveRule, amounts: AmountRange) -> MoveRule:
        match move.action, amounts:
            case Add(amount) | Take(amount), AmountRange(Const(low), Const(high)) if (
                amount == ANY_AMOUNT and low < high
            ):
                most = self._vary("most", high, radius=max(1, high // 3), least=low + 1)
                return replace(move, amounts=replace(amounts, high=most))
        return move

    def _action(self, action: MoveAction) -> MoveAction:
        match action := plain_action(action):
            case Add(amount) | Take(amount):
                return replace(action, amount=self._amount("step", amount))
            case Multiply(amount):
                return Multiply(self._amount("factor", amount))
            case Divide(amount):
                return replace(action, amount=self._amount("divisor", amount))
            case Assign():
                return mapped(action, self._assigned)
        return action

    def _assigned(self, value: Expr) -> Expr:
        match value:
            case Op(sign, (Name() as field, amount)) if sign in _SIGNS:
                return op(sign, field, self._amount(_SIGNS[sign], amount))
        return value

    def _end(self, end: Expr, threshold: Threshold | None) -> Expr:
        if threshold is None:
            return end
        value, root = threshold.goal, isqrt(threshold.goal)
        is_distance = root**2 == value and any(isinstance(one, Op) and one.op == "**" for one in walk(end))
        if is_distance:
            goal = op("**", self._vary("goal", root, radius=root // 3 + 1, least=2), 2)
        else:
            goal = self._goal = self._vary("goal", value, radius=value // 3 + _GOAL_RADIUS, least=(value + 1) // 2)
        rest = self._bounds(substitute(end, {threshold.condition: Name("hb_threshold")}), "limit")
        return substitute(rest, {Name("hb_threshold"): Op(threshold.sign, (threshold.measure, goal))})

    def _bounds(self, condition: Expr, role: str) -> Expr:
        """The condition with its bounds following the goal. Remainders and numbers far below the goal stay."""
        match condition:
            case Op("and" | "or" | "not" as link, parts):
                return Op(link, tuple(self._bounds(part, role) for part in parts))
            case Op(sign, (measure, Const(bound))) if sign in COMPARISONS and threshold_of(condition):
                return Op(sign, (measure, self._by_the_goal(bound, role) or Const(bound)))
        return condition

    def _by_the_goal(self, value: int, role: str) -> Expr | None:
        """A number that follows the goal; None if it is far below it."""
        if self._goal is None or self._threshold is None or 3 * value < self._threshold.goal:
            return None
        if abs(value - self._threshold.goal) <= 1:
            return self._scaled(value)
        return self._vary(role, value, radius=2, least=1, centre=self._scaled(value))

    def _scaled(self, value: int) -> Expr:
        """A number that keeps its distance from the goal if it is next to it, and else its ratio to it."""
        if self._goal is None or self._threshold is None:
            return Const(value)
        if abs(value - self._threshold.goal) <= 1:
            return _shifted(self._goal, value - self._threshold.goal)
        return op("//", op("*", self._goal, value), self._threshold.goal)

    def _start(self, start: StartSet, rules: GameRules) -> StartSet:
        unknowns = tuple(self._fixed_unknown(one) if one.low == one.high else one for one in start.unknowns)
        sizes = {size: self._heap(size) for size in start.position}
        varied = StartSet(unknowns, tuple(sizes[size] for size in start.position), self._filter(start.filter, sizes))
        ranges = (one if one.low == one.high else self._range(one, varied, rules) for one in unknowns)
        return replace(varied, unknowns=tuple(ranges))

    def _fixed_unknown(self, unknown: Unknown) -> Unknown:
        size = unknown.low and self._heap(unknown.low)
        return replace(unknown, low=size, high=size)

    def _heap(self, size: Expr) -> Expr:
        if not isinstance(size, Const) or size.value == 0 or self._task.rules.memory:
            return size
        radius = max(2, abs(size.value) // 4)
        least = 1 if size.value > 0 else size.value - radius
        return self._by_the_goal(size.value, "first") or self._vary("first", size.value, radius=radius, least=least)

    def _filter(self, condition: Expr, sizes: dict[Expr, Expr]) -> Expr:
        """A bound next to the goal says that the game is not over, and may name the `sizes` of the start's heaps."""
        if self._goal is None or self._threshold is None:
            return condition
        near = range(self._threshold.goal - _NEXT_TO, self._threshold.goal + _NEXT_TO + 1)
        bounds = (bound for one in walk(condition) if (bound := threshold_of(one)) and bound.goal in near)
        tied: dict[Expr, Expr] = {}
        for bound in bounds:
            goal = _shifted(self._goal, bound.goal - self._threshold.goal)
            tied[bound.condition] = Op(bound.sign, (substitute(bound.measure, sizes), goal))
        return substitute(condition, tied)

    def _range(self, unknown: Unknown, start: StartSet, rules: GameRules) -> Unknown:
        """The end of the range that faces the goal stays as far from the finished starts as it was."""
        scaled = replace(unknown, high=self._scaled(unknown.high.value)) if isinstance(unknown.high, Const) else unknown
        edge = last_unfinished(unknown, start, rules)
        if edge is None or self._threshold is None:
            return scaled
        old_edge = evaluate(edge, {name.name: number.value for name, number in self._numbers.items()})
        # A lone unknown's range is also trimmed of its finished starts.
        is_alone = sum(one.low != one.high for one in start.unknowns) == 1
        if not self._threshold.is_reached_from_below:
            if isinstance(unknown.low, Const) and abs(gap := unknown.low.value - old_edge) <= _NEXT_TO:
                return replace(scaled, low=_shifted(edge, max(gap, 0) if is_alone else gap))
        elif isinstance(unknown.high, Const):
            high, gap = unknown.high.value, unknown.high.value - old_edge
            if abs(gap) <= _NEXT_TO:
                return replace(unknown, high=_shifted(edge, min(gap, 0) if is_alone else gap))
            # Starts beyond a goal that must be hit exactly are not finished.
            if is_alone and (gap < 0 or self._threshold.sign != "=="):
                return replace(unknown, high=op("//", op("*", edge, high), old_edge) if 0 < high < old_edge else edge)
        return scaled

    def _fit_radii(self) -> None:
        """Widen the small numbers of a family that has few members, and narrow all in one that has too many."""
        numbers, most = list(self._numbers.values()), self._most_members()

        def members() -> int:
            return prod(number.count for number in numbers)

        for _ in range(_MOST_STRETCH):
            if members() < min(_FEWEST_MEMBERS, most):
                for number in (number for number in numbers if number.role in ("step", "first", "most")):
                    number.radius += 1
        while members() > most:
            # The goal keeps several times as many values as the others: it is what tells keys apart.
            widest = max(numbers, key=lambda one: one.radius / (_GOAL_RADIUS if one.role == "goal" else 1))
            widest.radius = widest.radius * 4 // 5

    def _most_members(self) -> int:
        """Fewer where each is costly: it has many starts or heaps, or may need a proof of its own for an open range."""
        heaps, starts = len(self._task.rules.targets), self._threshold.goal if self._threshold else 1
        unknowns = (unknown for start in self._task.starts for unknown in start.unknowns)
        if heaps > 1 and any(unknown.low is None or unknown.high is None for unknown in unknowns):
            return _MOST_COSTLY_MEMBERS
        most = _MOST_MEMBERS if heaps < 3 else 2 * _FEWEST_MEMBERS
        return max(_MOST_COSTLY_MEMBERS, min(most, _MOST_STARTS // starts))

    def _names(self) -> dict[Name, str]:
        """Heaps are named in their order, and other numbers ascending. Those that follow the goal come after it."""
        task, names = self._task, {}
        taken = {*task.rules.fields, *(one.name.lower() for start in task.starts for one in start.unknowns)}
        for role in dict.fromkeys(number.role for number in self._numbers.values()):
            own = [one for one in self._numbers.values() if one.role == role] if role == "first" else self._sorted(role)
            titles = [role] if len(own) == 1 else [f"{role}{place}" for place in range(1, len(own) + 1)]
            for number, title in zip(own, _NAMES.get(role, titles) if len(own) == 2 else titles, strict=True):
                names[number.stand_in] = f"{title}_value" if title in taken else title
        return names

    def _sorted(self, *roles: str) -> list[_Number]:
        return sorted((one for one in self._numbers.values() if one.role in roles), key=lambda one: one.value)

    def _same_order(self) -> Expr:
        """Moves that differ stay different, and a ceiling stays on its side of the goal."""
        groups = (["step"], ["most"], ["factor"], ["divisor"], ["goal", "ceiling"], ["goal", "limit"])
        pairs = (pair for roles in groups for pair in pairwise(self._sorted(*roles)))
        return all_of(*(op("<", lesser.stand_in, greater.stand_in) for lesser, greater in pairs))


def _shifted(formula: Expr, by: int) -> Expr:
    """The formula plus a number, with the numbers at its end gathered."""
    match formula:
        case Op("+", (rest, Const(last))):
            return _shifted(rest, by + last)
        case Op("-", (rest, Const(last))):
            return _shifted(rest, by - last)
    return op("+" if by > 0 else "-", formula, abs(by)) if by else formula
