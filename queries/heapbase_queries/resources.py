"""Threads and memory for a task's questions. The memory goes with the table, however many moves they must list."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from msgspec.structs import replace

from heapbase_builder import limits
from heapbase_builder.building import estimate
from heapbase_builder.errors import LimitError
from heapbase_builder.messages import Message
from heapbase_builder.rules.expressions import QUANTIFIERS, Expr, Op
from heapbase_builder.rules.task import Part
from heapbase_queries.session import Session
from heapbase_queries.slides import as_slide
from heapbase_queries.steps import RulesSql

ROWS_FOR_ONE_THREAD, _EASY_MOVES = 200_000, 1_000_000
_LEAST_BYTES, _BYTES_A_ROW = 300_000_000, 400


@contextmanager
def resources_for(session: Session, rules: RulesSql, parts: Sequence[Part], starts: float, rows: int) -> Iterator[None]:
    """Fit a borrowed session to these questions and a table of so many rows. Raises LimitError for too many moves."""
    moves = max(_listed_moves(rules, part, starts, rows) for part in parts)
    if moves > limits.GRAPH_MOVES:
        raise LimitError(Message("solve.question_too_large", count=moves, limit=limits.GRAPH_MOVES))
    if max(moves, rows) <= ROWS_FOR_ONE_THREAD:
        yield
        return
    session.execute("RESET threads")
    if moves > max(_EASY_MOVES, rows):
        # DuckDB cannot see how many amounts a move has, so it would keep the moves in memory and stream the table.
        session.execute("SET disabled_optimizers = 'build_side_probe_side,join_order'")
        session.execute(f"SET memory_limit = '{_LEAST_BYTES + _BYTES_A_ROW * int(rows + starts)} bytes'")
    yield
    session.execute("RESET disabled_optimizers; RESET memory_limit; SET threads = 1")


def _listed_moves(rules: RulesSql, part: Part, starts: float, rows: int) -> float:
    """About how many moves the deepest look ahead of a question lists. It is 0 where no move has amounts."""
    game = rules.game
    listed = game.moves if part.first_move else tuple(move for move in game.moves if not as_slide(move, rules.box))
    depth = max(map(_nesting, part.expressions()))
    if not depth or not any(move.amounts for move in listed):
        return 0
    origins = min(rows, starts * estimate(game, rules.box)[1] ** (depth - 1))
    return origins * estimate(replace(game, moves=listed), rules.box)[1]


def _nesting(expr: Expr) -> int:
    if not isinstance(expr, Op):
        return 0
    inner = max(map(_nesting, expr.args), default=0)
    return inner + 1 if expr.op in QUANTIFIERS else inner
