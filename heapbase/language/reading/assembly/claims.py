"""A question's `where`, from what it claims of the players."""

from msgspec.structs import replace

from heapbase.language.reading.assembly.game import ReadGame
from heapbase.language.reading.assembly.nested import NESTED_CLAIMS, condition_of
from heapbase.language.reading.assembly.outcomes import PlacedClaims, labels_of, outcome_of, wins_within
from heapbase.language.reading.errors import Span, UnclearError
from heapbase.language.reading.facts.changes import is_named
from heapbase.language.reading.facts.conditions import applied
from heapbase.language.reading.facts.findings import Findings, PlacedFacts, of_kind
from heapbase.language.reading.facts.picks import MIN
from heapbase.language.reading.facts.questions import (
    Ask,
    Blunder,
    Cue,
    CueKind,
    Depth,
    Draw,
    LosersChoice,
    Luck,
    WinClaim,
)
from heapbase.language.reading.facts.rules import BestPlay
from heapbase_builder.messages import Message
from heapbase_builder.rules.claims import UNLUCKY, Loses, Wins, claim_of
from heapbase_builder.rules.expressions import TRUE, Expr, Op, all_of, op
from heapbase_builder.rules.model import Winner

_FIRST = Depth(1, 1)
_WON = Loses(0, within=True).condition


def build_where(facts: PlacedFacts, game: ReadGame, before_mistake: Expr, findings: Findings) -> Expr:
    """`before_mistake` is what the statement's own meaning of «неудачный ход» asks of the position before it."""
    claims = _with_play_settled(_as_happened(_resolved(facts, findings), facts), facts, findings)
    for claim, span in claims:
        if claim.by_ending and game.rules.winner != Winner.LAST:
            raise UnclearError(Message("reading.ending_is_no_win"), span)
    forced, lucky = _forced(claims), [(claim, span) for claim, span in claims if claim.after]
    extra = [
        _winning_moves(claim, span, forced, findings) if claim.planned and claim.ways else _one_move(claim, span, game)
        for claim, span in claims
        if claim.ways or claim.without
    ]
    extra += [_after_a_move(claim, span, before_mistake, findings) for claim, span in lucky]
    extra += [_never(claim, span, findings) for claim, span in forced if claim.never]
    extra += [condition_of((fact,), span, game) for fact, span in facts if isinstance(fact, NESTED_CLAIMS)]
    extra += [Op("draws") for _ in of_kind(facts, Draw)]
    for choice, span in of_kind(facts, LosersChoice):
        slow = any(claim.wins and claim.depth and claim.depth.high not in (1, 2) for claim, _ in forced)
        if choice.loser != 1 or choice.winner == 1 or choice.depth not in (None, Depth(1, 2)) or slow:
            raise UnclearError(Message("reading.claim_not_read"), span)
        forced.append((WinClaim(2, depth=Depth(2, 2), forced=True), span))
        extra.append(UNLUCKY)
    outcome = outcome_of(_with_short_reply(forced, findings), game)
    if lucky and outcome and isinstance(loss := claim_of(outcome[0]), Loses) and loss.within:
        ways = {
            TRUE: Message("reading.way_any_loss"),
            op("not", wins_within(2, 1)): Message("reading.way_real_mistake"),
        }
        extra.append(findings.choose("assumed_mistake", Message("reading.no_mistake"), ways, lucky[0][1]))
    return all_of(*dict.fromkeys([*outcome, *extra]))


def _forced(claims: PlacedClaims) -> PlacedClaims:
    """The claims about best play. «..., при котором Ваня мог так выиграть» only points back at a lucky win."""
    echoes = [(claim.player, depth) for claim, _ in claims if claim.after for depth in (None, claim.depth)]
    return [
        (claim, span)
        for claim, span in claims
        if not (claim.after or claim.ways or claim.without)
        and (claim.forced or not claim.wins or (claim.player, claim.depth) not in echoes)
    ]


def _with_play_settled(claims: PlacedClaims, facts: PlacedFacts, findings: Findings) -> PlacedClaims:
    """«Ваня может выиграть первым ходом» does not say whether after any move of Petya's or after some."""
    forced = _forced(claims)
    sure = {claim.player for claim, _ in forced if claim.wins and claim.forced}
    ways: dict[Luck | None, Message] = {None: Message("reading.way_any_move"), "some": Message("reading.way_some_move")}
    problem = Message("reading.any_or_some")
    settled = []
    for claim, span in claims:
        unsure = (claim, span) in forced and claim.wins and (claim.past or claim.able) and claim.player not in sure
        # «Известно, что Петя выиграл вторым ходом. Найдите наименьшее S, при котором это возможно»
        happened = claim.past and claim.depth == Depth(2, 2) and any(ask.picks == MIN for ask, _ in of_kind(facts, Ask))
        if unsure and ((claim.player, claim.depth) == (2, _FIRST) or happened):
            after = findings.choose("assumed_any_play", problem, ways, span)
            claim = replace(claim, after=after)
        elif unsure and all(other.depth is None for other, _ in forced if other.player == claim.player):
            findings.doubt("assumed_any_play", Message("reading.any_play_taken"), span)
        elif claim.after == "move" and (claim.forced or not claim.past):
            after = findings.choose("assumed_some_move", problem, dict(reversed(ways.items())), span)
            claim = replace(claim, after=after, forced=after is None)
        settled.append((claim, span))
    return settled


def _as_happened(claims: PlacedClaims, facts: PlacedFacts) -> PlacedClaims:
    """«Ваня выиграл первым ходом. Когда это возможно?» asks for some play, not for the best."""
    possible = any(cue.kind is CueKind.POSSIBLE for cue, _ in of_kind(facts, Cue)) and not of_kind(facts, BestPlay)
    if possible and [claim for claim, _ in claims] == [WinClaim(2, depth=_FIRST, past=True)]:
        return [(replace(claim, after="some"), span) for claim, span in claims]
    return claims


def _never(claim: WinClaim, span: Span, findings: Findings) -> Expr:
    """«После любого хода Пети Ваня не может выиграть первым ходом» says more than that he cannot force it."""
    if claim.wins or claim.depth is None or claim.depth.high != 1:
        raise UnclearError(Message("reading.first_move_only"), span)
    if claim.player != 2:
        return TRUE
    never = op("not", UNLUCKY)
    if claim.never == "play":
        ways = {never: Message("reading.way_no_win"), TRUE: Message("reading.way_no_forced_win")}
        return findings.choose("assumed_any_play", Message("reading.what_is_denied"), ways, span)
    return never


def _with_short_reply(claims: PlacedClaims, findings: Findings) -> PlacedClaims:
    """«Петя не может выиграть первым ходом, но после любого его хода Ваня может выиграть» means at once."""
    match claims:
        case [
            (WinClaim(1, False, Depth(high=1)), _),
            (WinClaim(2, True, None, forced=True, planned=False) as reply, span),
        ]:
            findings.warn("assumed_first_move", Message("reading.at_once"), span)
            return [claims[0], (replace(reply, depth=_FIRST), span)]
        case [(WinClaim(1, False, Depth() as denied), _), (WinClaim(2, True, None, planned=False) as reply, span)]:
            # «Петя не выигрывает вторым ходом, а Ваня выигрывает»
            ways = {denied: Message("reading.way_as_soon"), None: Message("reading.way_at_any_time")}
            depth = findings.choose("assumed_depth", Message("reading.when_won"), ways, span)
            return [claims[0], (replace(reply, depth=depth), span)]
    return claims


def _resolved(facts: PlacedFacts, findings: Findings) -> PlacedClaims:
    """Each claim with its player named, and with what other clauses add to it."""
    claims: PlacedClaims = []
    blunders: list[tuple[Blunder, Span]] = []
    last: int | None = None
    opens_with_denial = any(not claim.wins for claim, _ in of_kind(facts, WinClaim)[:1])
    for fact, span in facts:
        if isinstance(fact, Cue):
            claims = _with_cue(claims, fact, span, opens_with_denial=opens_with_denial)
        if not isinstance(fact, WinClaim | Blunder):
            continue
        # «который» and «тот» are the rival of the player just spoken of.
        player = fact.player or (last and (last if fact.player is None else 3 - last))
        if not player or (isinstance(fact, WinClaim) and fact.rival == player):
            raise UnclearError(Message("reading.which_player"), span)
        last = player
        if isinstance(fact, Blunder):
            blunders.append((replace(fact, player=player), span))
        else:
            claims.append(_as_win(replace(fact, player=player), span, facts, findings))
    for blunder, span in blunders:
        claims = _after_blunder(claims, blunder, span)
    return claims


def _with_cue(claims: PlacedClaims, cue: Cue, span: Span, *, opens_with_denial: bool) -> PlacedClaims:
    """«при любой игре Пети» and «и не быстрее» bear on the claim before them."""
    if cue.kind is CueKind.NO_SOONER:
        depth = claims[-1][0].depth if claims and claims[-1][0].wins else None
        if depth is None or depth.low != depth.high:
            raise UnclearError(Message("reading.claim_not_read"), span)
    if cue.kind is not CueKind.FORCED:
        return claims
    if not claims:
        if opens_with_denial:
            raise UnclearError(Message("reading.what_is_denied"), span)
        return claims
    latest, where = claims[-1]
    if latest.player == cue.number or latest.after:
        raise UnclearError(Message("reading.which_player"), span)
    return [*claims[:-1], (replace(latest, forced=True), where)]


def _after_blunder(claims: PlacedClaims, blunder: Blunder, span: Span) -> PlacedClaims:
    """The one win of the other player comes after the blunder."""
    gainers = [at for at, (claim, _) in enumerate(claims) if claim.player != blunder.player and claim.wins]
    if len(gainers) != 1:
        raise UnclearError(Message("reading.claim_not_read"), span)
    (at,) = gainers
    claim, where = claims[at]
    if claim.forced or claim.turn not in (None, blunder.turn):
        raise UnclearError(Message("reading.claim_not_read"), span)
    after: Luck = "mistake" if "mistake" in (claim.after, blunder.kind) else "some"
    return [*claims[:at], (replace(claim, after=after, turn=blunder.turn), where), *claims[at + 1 :]]


def _as_win(claim: WinClaim, span: Span, facts: PlacedFacts, findings: Findings) -> tuple[WinClaim, Span]:
    """One player's loss is the other's win. «Петя проигрывает за два хода» does not say whose moves are counted."""
    if not claim.loses:
        return claim, span
    if claim.after or claim.able or not claim.wins:
        raise UnclearError(Message("reading.claim_not_read"), span)
    wins = (other for other, _ in of_kind(facts, WinClaim) if other.wins and not other.loses)
    if claim.depth and not any(win.depth == claim.depth and win.player != claim.player for win in wins):
        findings.doubt("assumed_winners_moves", Message("reading.winners_moves"), span)
    return replace(claim, player=3 - (claim.player or 1), rival=None), span


def _some_move(condition: Expr) -> Expr:
    return Op("some_move", (condition,))


def _after_a_move(claim: WinClaim, span: Span, before_mistake: Expr, findings: Findings) -> Expr:
    """A win that the rival's move allows, though another move might not."""
    depth = claim.depth or (_FIRST if claim.player == 2 else None)
    if not claim.wins or claim.ways or claim.without or depth is None or depth.low != depth.high:
        raise UnclearError(Message("reading.claim_not_read"), span)
    if claim.depth is None:
        findings.warn("assumed_first_move", Message("reading.at_once"), span)
    # The rival's move that is meant is by default the last before the win.
    rival_moves = depth.low - 1 if claim.player == 1 else depth.low
    turn = claim.turn or rival_moves
    if not 1 <= turn <= rival_moves <= 3:
        raise UnclearError(Message("reading.claim_not_read"), span)
    if rival_moves > 1:
        findings.doubt("assumed_some_move", Message("reading.other_moves_unsaid"), span)
    condition = _some_move(Wins(rival_moves - turn + 1).condition)
    if claim.at_once and turn == rival_moves:
        condition = _some_move(_some_move(all_of(Op("finished"), Loses().condition)))
    if claim.after == "mistake":
        condition = all_of(before_mistake, condition)
    moves_before = 2 * turn - 1 if claim.player == 1 else 2 * turn - 2
    for _ in range(moves_before):
        condition = _some_move(condition)
    return condition


def _winning_moves(claim: WinClaim, span: Span, forced: PlacedClaims, findings: Findings) -> Expr:
    """«есть два разных первых хода, обеспечивающих выигрыш»"""
    if claim.player != 1 or claim.depth or not claim.wins:
        raise UnclearError(Message("reading.claim_not_read"), span)
    after: Expr = Loses().condition
    for most in [other.depth.high for other, _ in forced if other.wins and other.depth and other.depth.high][:1]:
        ways = {after: Message("reading.way_at_any_time"), wins_within(2, most - 1): Message("reading.way_as_soon")}
        ways = dict(reversed(ways.items())) if most == 1 else ways
        after = findings.choose("assumed_depth", Message("reading.how_soon"), ways, span)
    return applied(claim.ways, Op("count_moves", (after,)))


def _one_move(claim: WinClaim, span: Span, game: ReadGame) -> Expr:
    """Claims about which first moves win: «не используя умножение», «двумя способами»."""
    if claim.player != 1 or claim.after or claim.depth not in (None, _FIRST) or (claim.ways and claim.without):
        raise UnclearError(Message("reading.first_move_only"), span)
    if claim.without:
        kept = [at for at, move in enumerate(game.stated_moves) if not is_named(move, claim.without)]
        if not claim.depth or not 0 < len(kept) < len(game.stated_moves):
            raise UnclearError(Message("reading.which_move"), span)
        condition: Expr = Op("some_move", (_WON,), labels_of(kept, game))
    else:
        condition = applied(claim.ways, Op("count_moves", (_WON,)))
    return condition if claim.wins else op("not", condition)
