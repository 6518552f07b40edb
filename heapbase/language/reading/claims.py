"""A question's `where`, from what it claims of the players."""

from dataclasses import replace

from heapbase.language.reading.conditions import applied, conjunction
from heapbase.language.reading.errors import Span, UnclearError
from heapbase.language.reading.facts import BestPlay, Blunder, Choice, Claim, Cue, Depth, Draw
from heapbase.language.reading.findings import Findings, Said, of_kind
from heapbase.language.reading.game import Rules
from heapbase.language.reading.moves import is_named

CLAIMS = (Claim, Blunder, Choice, Draw)

_FIRST = Depth(1, 1)
_ANY = Depth(0, None)
_VERBS = {1: "wins", 2: "loses"}
_UNLUCKY = "some_move(wins_in(1))"


def build_where(said: Said, rules: Rules, before_mistake: str | None, findings: Findings) -> str | None:
    """`before_mistake` is what the statement's own meaning of «неудачный ход» asks of the position before it."""
    claims = _as_happened(_resolved(said), said)
    for claim, span in claims:
        if claim.by_ending and rules.spec.winner != "last":
            raise UnclearError("in this game, to end it is not to win it", span)
    forced = [(claim, span) for claim, span in claims if not claim.after and not claim.ways and not claim.without]
    lucky = [(claim, span) for claim, span in claims if claim.after]
    # «..., при котором Ваня мог так выиграть» only points back at the win after a mistake.
    echoes = [(claim.player, depth) for claim, _ in lucky for depth in (None, claim.depth)]
    forced = [
        (claim, span)
        for claim, span in forced
        if claim.forced or not claim.wins or (claim.player, claim.depth) not in echoes
    ]
    extra = [_one_move(claim, span, rules) for claim, span in claims if claim.ways or claim.without]
    extra += [_after_a_move(claim, span, before_mistake, findings) for claim, span in lucky]
    extra += [text for claim, span in forced if claim.never for text in _never(claim, span, findings)]
    extra += ["draws()" for _ in of_kind(said, Draw)]
    for choice, span in of_kind(said, Choice):
        if choice.loser != 1 or choice.winner == 1 or choice.depth not in (None, Depth(1, 2)):
            raise UnclearError("only the first player's choice between losing in one move and in two is read", span)
        if any(claim.wins and claim.depth and claim.depth.high not in (1, 2) for claim, _ in forced):
            raise UnclearError("only a choice between the first and the second move is read", span)
        forced.append((Claim(2, depth=Depth(2, 2), forced=True), span))
        extra.append(_UNLUCKY)
    sure = {claim.player for claim, _ in forced if claim.wins and claim.forced}
    for claim, span in forced:
        untimed = all(other.depth is None for other, _ in forced if other.player == claim.player)
        open_to_luck = untimed or (claim.player, claim.depth) == (2, _FIRST)
        if claim.wins and open_to_luck and (claim.past or claim.able) and claim.player not in sure:
            findings.doubt(
                "assumed_any_play", "it is not said whether this holds after any move or after some; any is taken", span
            )
    outcome = _outcome(_with_short_reply(forced, findings), rules)
    if lucky and outcome and outcome[0].startswith("loses_within"):
        message = "starts where every move loses at once are counted, though no move there is a mistake"
        findings.doubt("assumed_mistake", message, lucky[0][1])
    return conjunction([*outcome, *extra]) or None


def _as_happened(claims: list[tuple[Claim, Span]], said: Said) -> list[tuple[Claim, Span]]:
    """«Ваня выиграл первым ходом. Когда это возможно?» asks for some play, not for the best."""
    possible = any(cue.kind == "possible" for cue, _ in of_kind(said, Cue)) and not of_kind(said, BestPlay)
    if possible and [claim for claim, _ in claims] == [Claim(2, depth=_FIRST, past=True)]:
        return [(replace(claim, after="some"), span) for claim, span in claims]
    return claims


def _never(claim: Claim, span: Span, findings: Findings) -> list[str]:
    """«После любого хода Пети Ваня не может выиграть первым ходом» says more than that he cannot force it."""
    at_once = claim.depth is not None and claim.depth.high == 1
    if claim.wins or not at_once:
        raise UnclearError("a win that no play allows is read only of the first move", span)
    if claim.player == 2 and claim.never == "play":
        findings.doubt("assumed_any_play", "this may deny any such win, or a forced one; any is taken", span)
    return [f"not {_UNLUCKY}"] if claim.player == 2 else []


def _with_short_reply(claims: list[tuple[Claim, Span]], findings: Findings) -> list[tuple[Claim, Span]]:
    """«Петя не может выиграть первым ходом, но после любого его хода Ваня может выиграть» means at once."""
    match claims:
        case [(Claim(1, False, Depth(high=1)), _), (Claim(2, True, None, forced=True, planned=False) as reply, span)]:
            findings.warn("assumed_first_move", "the win after the rival's move is taken to come at once", span)
            return [claims[0], (replace(reply, depth=_FIRST), span)]
    return claims


def _resolved(said: Said) -> list[tuple[Claim, Span]]:
    """Each claim with its player named, and with what other clauses add to it."""
    claims: list[tuple[Claim, Span]] = []
    blunders: list[tuple[Blunder, Span]] = []
    last: int | None = None
    opens_with_denial = any(not claim.wins for claim, _ in of_kind(said, Claim)[:1])
    for fact, span in said:
        if isinstance(fact, Cue) and fact.kind == "forced" and claims:
            if claims[-1][0].player == fact.number or claims[-1][0].after:
                raise UnclearError("it is not clear whose play this is", span)
            claims[-1] = replace(claims[-1][0], forced=True), claims[-1][1]
        elif isinstance(fact, Cue) and fact.kind == "forced" and opens_with_denial:
            raise UnclearError("it is not clear what is denied of every move", span)
        if fact == Cue("no sooner"):
            depth = claims[-1][0].depth if claims and claims[-1][0].wins else None
            if depth is None or depth.low != depth.high:
                raise UnclearError("it is not clear which move the win cannot come before", span)
        if not isinstance(fact, Claim | Blunder):
            continue
        # «который» and «тот» are the rival of the player just spoken of.
        player = fact.player or (last and (last if fact.player is None else 3 - last))
        if not player or (isinstance(fact, Claim) and fact.rival == player):
            raise UnclearError("it is not clear which player is meant", span)
        last = player
        if isinstance(fact, Blunder):
            blunders.append((replace(fact, player=player), span))
        elif not fact.loses:
            claims.append((replace(fact, player=player), span))
        elif fact.depth or fact.after or fact.able or not fact.wins:
            raise UnclearError("say who wins, not who loses", span)
        else:
            claims.append((replace(fact, player=3 - player, rival=None), span))
    for blunder, span in blunders:
        gainers = [at for at, (claim, _) in enumerate(claims) if claim.player != blunder.player and claim.wins]
        if len(gainers) != 1 or claims[gainers[0]][0].forced or claims[gainers[0]][0].turn not in (None, blunder.turn):
            raise UnclearError("it is not clear what this move leads to", span)
        claim, where = claims[gainers[0]]
        after = "mistake" if "mistake" in (claim.after, blunder.kind) else "some"
        claims[gainers[0]] = replace(claim, after=after, turn=blunder.turn), where
    return claims


def _outcome(claims: list[tuple[Claim, Span]], rules: Rules) -> list[str]:
    """The claims about best play, as one range of depths where a winner is named."""
    winners = {claim.player for claim, _ in claims if claim.wins}
    spans = [span for _, span in claims]
    denied: dict[int | None, int | None] = {}
    for claim, span in claims:
        depth = claim.depth or _ANY
        if claim.at_once or (not claim.wins and depth.high is None and depth.low):
            raise UnclearError("this number of moves is not read here", span)
        if not claim.wins:
            known = denied.get(claim.player, 0)
            denied[claim.player] = None if known is None or depth.high is None else max(known, depth.high)
    if not winners:
        return [f"not {_term(player or 1, most)}" for player, most in denied.items()]
    winner = winners.pop() or 1
    depths = [claim.depth or _ANY for claim, _ in claims if claim.wins]
    slower = denied.get(winner, -1)
    low = max([(slower or 0) + (slower != -1), *(depth.low for depth in depths)])
    high = min((depth.high for depth in depths if depth.high is not None), default=None)
    if winners or slower is None or (high is not None and low > high):
        raise UnclearError("these conditions contradict each other", *spans)
    if low == high:
        return [f"{_VERBS[winner]}_in({low})"]
    # Only where a move can lose does anyone win without moving.
    shallowest = 1 if winner == 1 or (rules.spec.winner == "last" and rules.spec.when is None) else 0
    if high == shallowest:
        return [f"{_VERBS[winner]}_in({high})"]
    return [_term(winner, high), *([f"not {_term(winner, low - 1)}"] if low > shallowest else [])]


def _term(player: int, most: int | None) -> str:
    return f"{_VERBS[player]}()" if most is None else f"{_VERBS[player]}_within({most})"


def _after_a_move(claim: Claim, span: Span, before_mistake: str | None, findings: Findings) -> str:
    """A win that the rival's move allows, though another move might not."""
    depth = claim.depth or (_FIRST if claim.player == 2 else None)
    if not claim.wins or claim.ways or claim.without or depth is None or depth.low != depth.high:
        raise UnclearError("this win after the rival's move is not read", span)
    if claim.depth is None:
        findings.warn("assumed_first_move", "the win after the rival's move is taken to come at once", span)
    if claim.after == "move" and (claim.forced or not claim.past):
        findings.doubt(
            "assumed_some_move", "it is not said whether this holds after any move or after some; some is taken", span
        )
    # The rival's move that is meant is by default the last before the win.
    rival_moves = depth.low - (claim.player == 1)
    turn = claim.turn or rival_moves
    if not 1 <= turn <= rival_moves <= 3:
        raise UnclearError("the rival makes no such move before this win", span)
    if rival_moves > 1:
        findings.doubt("assumed_some_move", "it is not said how well the other moves are played", span)
    text = f"some_move(wins_in({rival_moves - turn + 1}))"
    if claim.at_once and turn == rival_moves:
        text = "some_move(some_move(finished() and loses()))"
    if before_mistake and claim.after == "mistake":
        text = f"{before_mistake} and {text}"
    for _ in range(2 * (turn - 1) + (claim.player == 1)):
        text = f"some_move({text})"
    return text


def _one_move(claim: Claim, span: Span, rules: Rules) -> str:
    """Claims about which first moves win: «не используя умножение», «двумя способами»."""
    if claim.player != 1 or claim.after or claim.depth not in (None, _FIRST) or (claim.ways and claim.without):
        raise UnclearError("this is read only of the first player's first move", span)
    if claim.without:
        pairs = zip(rules.moves.facts, rules.moves.specs, strict=False)
        labels = [f'"{spec.do}"' for move, spec in pairs if not is_named(move, claim.without)]
        if (
            not claim.depth
            or len(rules.moves.facts) != len(rules.moves.specs)
            or not 0 < len(labels) < len(rules.moves.specs)
        ):
            raise UnclearError("it is not clear which moves are left out", span)
        text = f"some_move(loses_within(0), {', '.join(labels)})"
    else:
        text = applied(claim.ways, "count_moves(loses_within(0))")
    return text if claim.wins else f"not {text}"
