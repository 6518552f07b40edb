"""The scoring rule of the ordered passes, as machine code and back to plies.

A score is one number for a position's whole value: top - plies for a win, plies - top for a loss, and 0 for a finished
position. The best move is then simply the one to the least score.
"""

from collections.abc import Callable, Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from heapbase_builder.rules.game import Game, Move
from heapbase_builder.solvers.codegen import Scope, each_result
from heapbase_builder.solvers.jit import JitValue
from heapbase_builder.solvers.rows import Integers, Rows


def top_score(bits: int) -> int:
    """The score of a win in no plies."""
    return (1 << (bits - 1)) - 1


def scored_rows(fields: Mapping[str, Integers], scores: Integers, grundy: NDArray[np.int32] | None = None) -> Rows:
    """A row for each score. Those of finished positions, whose score is 0, are for the caller to leave out."""
    plies = np.abs(scores)
    np.subtract(top_score(8 * scores.itemsize), plies, out=plies)
    return Rows(fields, (scores > 0).view(np.int8), plies.astype(np.int32, copy=False), grundy=grundy)


def scores_of(rows: Rows, bits: int) -> Integers:
    """The scores of wins and losses whose plies fit."""
    scores: Integers = top_score(bits) - rows.min_plies.astype(f"i{bits // 8}")
    scores *= 2 * rows.outcome - 1  # LOSS is 0 and WIN is 1
    return scores


class Scoring:
    """Emits scores of `bits` bits: a position's is `score(here, [best_reply(move, here, ...) for each move])`."""

    def __init__(self, game: Game, bits: int) -> None:
        self.game, self.bits, self.top = game, bits, top_score(bits)
        self.lost = -self.top
        self.won = self.top - 1 if game.losing_move_counts else self.top
        self._no_reply = self.top + 1

    def best_reply(
        self,
        move: Move,
        here: Scope,
        look_up: Callable[[Scope], JitValue],
        *,
        observe: Callable[[JitValue], None] = lambda score: None,
        nearest_only: bool = False,
    ) -> JitValue:
        """The least score among the move's results, or more than `top` if it has none.

        `look_up` emits the score of an unfinished result, and `observe` is shown that of every result.
        With `nearest_only` a ranged move stops at its first unfinished result.
        """
        kernel = here.kernel
        best = kernel.variable(self._no_reply)

        def reply(score: JitValue) -> None:
            observe(score)
            best.value = kernel.min(best.value, score)

        with each_result(self.game, move, here) as (there, enough), kernel.block() as done:
            with kernel.when(there(self.game.end)):
                reply(kernel.select(there(self.game.last_mover_wins), self.lost, self.won))
                done.jump()
            reply(look_up(there))
            if nearest_only:
                enough.jump()
        return best.value

    def score(self, here: Scope, replies: Iterable[JitValue]) -> JitValue:
        """The score of an unfinished position. It is 0 if the plies do not fit."""
        kernel = here.kernel
        best = kernel.constant(self._no_reply)
        for reply in replies:
            best = kernel.min(best, reply)
        score = kernel.variable(self.before(best))
        with kernel.when(best > self.top, likely=False):
            score.value = kernel.select(here(self.game.stuck_loses), self.lost, self.won)
        return score.value

    @staticmethod
    def before(best: JitValue) -> JitValue:
        """The score of the player who moves to `best`: the other sign, and one ply nearer to 0."""
        return (best.sign_bits() | 1) - best
