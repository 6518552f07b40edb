"""Claims about best play, as conditions on the outcome of a position and its depth."""

from heapbase.language.reading.assembly.game import ReadGame
from heapbase.language.reading.errors import Span, UnclearError
from heapbase.language.reading.facts.questions import Depth, WinClaim
from heapbase_builder.messages import Message
from heapbase_builder.rules.claims import Loses, Wins
from heapbase_builder.rules.expressions import TRUE, Expr, op
from heapbase_builder.rules.model import MoveRule, NoMove, TaskModel, Winner
from heapbase_builder.rules.written import SpecWriter

PlacedClaims = list[tuple[WinClaim, Span]]
_ANY = Depth(0, None)


def outcome_of(claims: PlacedClaims, game: ReadGame, *, at_start: bool = True) -> list[Expr]:
    """The claims about best play, as one range of depths where a winner is named."""
    winners = {claim.player for claim, _ in claims if claim.wins}
    denied: dict[int | None, int | None] = {}
    for claim, span in claims:
        depth = claim.depth or _ANY
        if claim.at_once or (not claim.wins and depth.high is None and depth.low):
            raise UnclearError(Message("reading.claim_not_read"), span)
        if not claim.wins:
            known = denied.get(claim.player, 0)
            denied[claim.player] = None if known is None or depth.high is None else max(known, depth.high)
    if not winners:
        return [op("not", wins_within(player or 1, most)) for player, most in denied.items()]
    winner = winners.pop() or 1
    depths = [claim.depth or _ANY for claim, _ in claims if claim.wins]
    too_soon = denied.get(winner, -1)
    low = max((too_soon or 0) + 1, *(depth.low for depth in depths))
    high = min((depth.high for depth in depths if depth.high is not None), default=None)
    if winners or too_soon is None or (high is not None and low > high):
        raise UnclearError(Message("reading.contradiction"), *(span for _, span in claims))
    # Only where a move can lose does anyone win without moving.
    plain = game.rules.winner == Winner.LAST and game.rules.no_move is not NoMove.WINS
    if winner == 1:
        must_move = plain or (at_start and game.rules.no_move is NoMove.LOSES)
    else:
        must_move = plain and at_start and not _may_be_stuck(game)
    shallowest = 1 if must_move else 0
    if high in (low, shallowest):
        return [(Wins if winner == 1 else Loses)(high).condition]
    return [wins_within(winner, high), *([op("not", wins_within(winner, low - 1))] if low > shallowest else [])]


def wins_within(player: int, most: int | None) -> Expr:
    """The player wins within so many moves."""
    return (Wins if player == 1 else Loses)(most, within=True).condition


def _may_be_stuck(game: ReadGame) -> bool:
    """Whether the first player may have no move from the start. A plain move that adds is always there."""
    free = (
        stated.kind in ("add", "multiply") and rule == MoveRule(rule.action, rule.on, amounts=rule.amounts)
        for stated, rule in zip(game.stated_moves, game.rules.moves, strict=True)
    )
    return game.rules.when != TRUE or not any(free)


def labels_of(indexes: list[int], game: ReadGame) -> tuple[str, ...]:
    """The names by which a question chooses these moves."""
    writer = SpecWriter(TaskModel(rules=game.rules))
    moves = (writer.move(game.rules.moves[at]) for at in indexes)
    return tuple(move if isinstance(move, str) else move.do for move in moves)
