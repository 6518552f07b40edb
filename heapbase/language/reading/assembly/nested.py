"""Claims about the position after some moves: «Петя может сделать ход так, что после него ...»."""

from msgspec.structs import replace

from heapbase.language.reading.assembly.game import ReadGame
from heapbase.language.reading.assembly.outcomes import labels_of, outcome_of
from heapbase.language.reading.errors import Span, UnclearError
from heapbase.language.reading.facts.changes import action_of
from heapbase.language.reading.facts.questions import AfterMove, Depth, Draw, EitherClaim, GameOver, WinClaim
from heapbase.language.reading.facts.rules import Fact, StatedMove
from heapbase_builder.messages import Message
from heapbase_builder.rules.expressions import Expr, Op, all_of, any_of, op
from heapbase_builder.rules.model import Rounding

NESTED_CLAIMS = (AfterMove, EitherClaim, GameOver)


def condition_of(claims: tuple[Fact, ...], span: Span, game: ReadGame, ply: int = 0) -> Expr:
    """What the claims say of the position after `ply` half-moves. They count moves from the start of the game."""
    wins, conditions = [], []
    for claim in claims:
        match claim:
            case WinClaim(player=1 | 2 as player, after=None, ways=(), without=None, never=None, loses=False):
                wins.append((_seen_from(claim, player, ply, span), span))
            case AfterMove():
                conditions.append(_after_move(claim, span, game, ply))
            case EitherClaim(options, denied):
                either = any_of(*(condition_of(option, span, game, ply) for option in options))
                conditions.append(op("not", either) if denied else either)
            case GameOver(is_over, winner) if ply:
                conditions.append(Op("finished") if is_over else op("not", Op("finished")))
                if winner:
                    wins.append((_seen_from(WinClaim(winner), winner, ply, span), span))
            case Draw():
                conditions.append(Op("draws"))
            case _:
                raise UnclearError(Message("reading.claim_not_read"), span)
    return all_of(*outcome_of(wins, game, at_start=ply == 0), *conditions)


def _seen_from(claim: WinClaim, player: int, ply: int, span: Span) -> WinClaim:
    """The claim as if the game began after `ply` half-moves."""
    made = (ply + 2 - player) // 2
    depth = claim.depth
    if depth:
        if depth.high is not None and depth.high < made:
            raise UnclearError(Message("reading.contradiction"), span)
        depth = Depth(max(0, depth.low - made), None if depth.high is None else depth.high - made)
    return replace(claim, player=player if ply % 2 == 0 else 3 - player, depth=depth)


def _after_move(claim: AfterMove, span: Span, game: ReadGame, ply: int) -> Expr:
    if claim.mover != ply % 2 + 1 or claim.turn not in (None, ply // 2 + 1):
        raise UnclearError(Message("reading.claim_not_read"), span)
    then = condition_of(claim.claims, span, game, ply + 1)
    chosen = [at for at, move in enumerate(game.stated_moves) if _change(move) in map(_change, claim.moves)]
    if len(chosen) != len(claim.moves):
        raise UnclearError(Message("reading.no_such_move"), span)
    condition = Op("every_move" if claim.quantifier == "every" else "some_move", (then,), labels_of(chosen, game))
    return op("not", condition) if claim.quantifier == "no" else condition


def _change(move: StatedMove) -> object:
    return action_of(move, Rounding.DOWN)[0], move.amounts
