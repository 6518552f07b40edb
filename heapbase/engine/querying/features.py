"""A task's rules as words to search by: the `features` of all_tasks. docs/sql.md lists them."""

from collections.abc import Iterator
from typing import assert_never

from heapbase_builder.rules import model
from heapbase_builder.rules.expressions import COMPARISONS, FALSE, TRUE, Expr, Op, names, walk
from heapbase_builder.rules.model import GameRules, MoveAction, MoveRule, TaskModel

_SIZE_OPERATIONS = {*COMPARISONS, "and", "or", "not", "+", "*", "min", "max"}


def features_of(task: TaskModel) -> list[str]:
    """The words that describe a task's rules, in alphabetical order."""
    found = {*_of_game(task.rules), *_of_ending(task.rules), *_of_starts(task)}
    for move in task.rules.moves:
        found.update(_of_move(move))
    return sorted(found)


def _of_game(rules: GameRules) -> Iterator[str]:
    if rules.no_repeat is not None:
        yield "no_repeat"
    if rules.when != TRUE:
        yield "guards"
    if rules.memory:
        yield "memory"
    if rules.numbers:
        yield "numbers"


def _of_ending(rules: GameRules) -> Iterator[str]:
    if rules.end != FALSE or rules.no_move is model.NoMove.ENDS:
        match rules.winner:
            case model.WinnerChoice(condition):
                yield "conditional_winner"
                if _is_ceiling(condition, rules):
                    yield "overshoot"
            case model.Winner.OTHER:
                yield "misere"
            case model.Winner.FIRST | model.Winner.SECOND:
                yield "fixed_winner"
            case model.Winner.LAST:
                pass
            case _:
                assert_never(rules.winner)
    if rules.no_move is model.NoMove.WINS:
        yield "misere"


def _is_ceiling(condition: Expr, rules: GameRules) -> bool:
    """Whether it asks only how large the final heaps are, and not, say, whether they are even."""
    operations = {node.op for node in walk(condition) if isinstance(node, Op)}
    return operations <= _SIZE_OPERATIONS and names(condition) <= set(rules.targets)


def _of_starts(task: TaskModel) -> Iterator[str]:
    for start in task.starts:
        if any(unknown.low is None or unknown.high is None for unknown in start.unknowns):
            yield "open_range"
        if len(start.unknowns) > 1:
            yield "several_unknowns"


def _of_move(move: MoveRule) -> Iterator[str]:
    yield _of_action(move.action)
    if move.otherwise is not None:
        yield _of_action(move.otherwise)
    applies = {
        "guards": move.when != TRUE,
        "ranged": move.amounts is not None,
        "limited_uses": move.uses is not None,
        "partisan": move.player is not None,
        "opening": move.turn is not None,
        "heap_choice": move.chooses_heap and move.on != model.HeapChoice.ANY,
    }
    yield from (feature for feature, holds in applies.items() if holds)


def _of_action(action: MoveAction) -> str:
    match action:
        case model.Add():
            return "add"
        case model.Take():
            return "take"
        case model.Multiply():
            return "multiply"
        case model.Divide():
            return "divide"
        case model.Power():
            return "power"
        case model.Pass():
            return "pass"
        case model.SetHeap() | model.Assign():
            return "formula"
        case _:
            assert_never(action)
