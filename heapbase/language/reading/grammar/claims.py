"""What a question says of the players: who wins, how soon, and against what play."""

from typing import Any

from heapbase.language.reading.facts.conditions import compared
from heapbase.language.reading.facts.questions import (
    AfterMove,
    Blunder,
    Depth,
    Draw,
    EitherClaim,
    GameOver,
    LosersChoice,
    Luck,
    Quantifier,
    WinClaim,
)
from heapbase.language.reading.facts.rules import Fact
from heapbase.language.reading.grammar.actions import StatedMoves
from heapbase.language.reading.grammar.common import phrase, rule
from heapbase.language.reading.grammar.parser import flat
from heapbase_builder.rules.expressions import Const

_CLAIM_FIELDS = set(WinClaim.__struct_fields__)


def _run_of(n: tuple[int, ...] = ()) -> Depth | None:
    return Depth(min(n), max(n)) if len(set(n)) == len(n) == max(n) - min(n) + 1 else None


phrase("or_next", "~ход? (~',' ~(или | ни)? | ~или | ~ни) на?")
phrase("ordinals", "или? n:ORD ^игрок ^куча (or_next n:ORD)*")
phrase("depth", "ни? (только | ровно)? на? ordinals (ход ^игра | ! !) | ход ~ordinals", _run_of)
phrase("depth", "ни? (ровно | только)? n:N (or_next n:N)* ход | за ~n:N ^ход ! !", _run_of)
phrase("depth", "n:N ~минус ~m:N ход", lambda n, m: Depth(n, m) if n < m else None)
phrase("depth", "не m:ORD ход? а n:ORD ход", lambda n, m: Depth(n, n) if m < n else None)
phrase("so_many_moves", "(n:N | на? n:ORD) ход")
phrase("depth", "(не (больше | позже) | максимальный) so_many_moves | хотя_бы n:ORD ход", lambda n: Depth(0, n))
phrase("depth", "(n:N | n:ORD) (ход или (меньше | быстрее) | или меньше ход)", lambda n: Depth(0, n))
phrase("depth", "(меньше | быстрее) so_many_moves", lambda n: Depth(0, n - 1) if n else None)
phrase("depth", "(больше | позже) so_many_moves", lambda n: Depth(n + 1, None))
phrase("depth", "не (меньше | быстрее) so_many_moves", lambda n: Depth(n, None))
phrase("depth", "в_течение ~(свой | 1й)* ~n:N ход | к ~свой? ~n:ORD ход", lambda n: Depth(0, n))
phrase("depth", "1 ~свой? ~1й ~ход", lambda: Depth(1, 1))
phrase("depth", "все игра не больше n:N ход", lambda n: Depth(0, n))
phrase("depth", "не делать ни 1 ход", lambda: Depth(0, 0))
phrase("depth", "(любой | некоторый) количество ход | неважно (сколько | какой) ход", lambda: Depth(0, None))
phrase("depth", "сразу (1й ход)? | за ~ход | (следующий | свой) ~пусто? ~ход", lambda: Depth(1, 1))

phrase("play", "момент | ход | игра | ответ | действие | стратегия | действие? сопротивление")
phrase("acting_rival", "rival | rival:SUBJECT")
phrase("any_first_move", "(при | после | на) (любой | каждый | все) 1й? %свой ход rival?")
phrase("before_no", "any_first_move ~subject_player @never=move @forced")
phrase("before_no", "(любой | каждый) 1й? ход rival позволять @never=move @forced")
phrase(
    "any_play",
    """(при | после | на | для) (любой | каждый | все) 1й? %свой play rival? | любой 1й? ход rival получить
    | независимо от?
        (как (ходить | играть) acting_rival | как acting_rival (ходить | играть)
            | (какой | 1й | любой)* play (rival | (делать | выбрать) rival:SUBJECT | ~он)
            | (какой | что) делать rival:SUBJECT | какой 1й? ход rival:SUBJECT (делать | выбрать))
    | (как | что) бы (ни | не) (ходить | играть | делать) (перед ~этот)? (~acting_rival | !)
    | какой бы ни быть 1й? play rival | (как | что) бы acting_rival (ни | не) (ходить | играть | делать)
    | какой бы 1й? ход
        ((ни | не) (делать | выбрать) (~acting_rival | !) | (acting_rival | он) ни (делать | выбрать))""",
)
phrase(
    "best_play",
    """правильный (игра | стратегия) (оба | сторона | rival)*
    | (оба игрок? | игрок)? (играть правильный | не ошибиться) | гарантированно ^не""",
)
phrase("against_any", "any_play | best_play")
phrase(
    "bad_move",
    "(неудачный @after=mistake | turn:ORD)* ход | turn:ORD? ошибка @after=mistake | неудачный ~игра @after=mistake",
)
phrase("after_a_move", "(после | момент | при) bad_move rival? @moved")
phrase("after_a_move", "((после | при) (некоторый | хотя_бы 1) | хотя_бы (при | после) 1) bad_move rival? @moved @some")
phrase("ways", "n:N различный? способ", lambda n: (compared(">=", Const(n)),))
phrase("ways", "(единственный | (ровно | только) n:N) различный? способ", lambda n=1: (compared("==", Const(n)),))
phrase("ways", "test различный? способ", lambda test: test)
phrase(
    "plain_manner",
    """subject_player | depth | best_play @forced | after_a_move | мочь ^не @able | ways | позволять ~свой @forced
    | и? (не использовать | без использовать?) without:move_name | at_start? fact:position""",
)
phrase("manner", "plain_manner | any_play @forced")
phrase("no_play", "ни (при | после) (какой | 1) 1й? play rival? @never=move")
# Before a negation, «при любом ходе» is outside it.
phrase("before_no", "гарантированно ^мочь ^выиграть @never=play @forced !")
phrase("before_no", "plain_manner | ! (any_first_move @never=move | ! any_play @never=play) @forced | no_play")
phrase(
    "winning",
    """выиграл @past выиграть? | %найти выиграть выиграть? | завершаться? выиграть ~player:OBLIQUE
    | проиграть @loses | ! завершаться ~игра @by_ending""",
)
phrase("strategy", "гарантированно? (выигрышный стратегия | стратегия выиграть?) @forced @planned")
phrase("allowing", "позволять ~player:OBLIQUE?")
# What is said of a player. The slots are fields of WinClaim, but for those that `_claim` names.
for pattern in (
    # «Петя выигрывает вторым ходом»
    "allowing? manner* winning manner*",
    # «Петя не может выиграть за один ход»
    """allowing? before_no* %мочь не @no (мочь @able | against_any @forced | depth | позволять @forced)* winning
        (manner | no_play)*""",
    # «у Пети нет выигрышного первого хода»
    """subject_player? нет @no
        (выигрышный 1й ход @first | гарантированно @forced (subject_player | depth)* winning manner*)""",
    # «Петя может избежать выигрыша Вани первым ходом»
    "rival:SUBJECT мочь избежать (он | player:OBLIQUE) выиграть depth @no @forced",
    # «выигрыш первым ходом ему не гарантирован»
    "выиграть depth (он | player:OBLIQUE)? не @no гарантированно @forced",
    # «Пете не хватит одного хода»
    """(player:OBLIQUE | для (гарантированно @forced)? выиграть)*
        (depth player:OBLIQUE? не хватать | не хватать depth) (для (гарантированно @forced)? выиграть)? @no @able""",
    # «иногда одного хода ему не хватает»
    "иногда (depth (он | player:OBLIQUE)? не хватать | (он | player:OBLIQUE)? не хватать depth) @no @forced",
    # «любой ход Пети позволяет Ване выиграть»
    "любой 1й? (ход rival | он 1й? ход) позволять ~player:OBLIQUE manner* winning manner* @forced",
    # «неудачный ход Пети позволяет Ване выиграть»
    "bad_move rival? позволять ~player:OBLIQUE manner* winning manner* @moved @some",
    # «игра завершится первым ходом Вани»
    "manner* game_ends depth ~player:OBLIQUE manner* @by_ending",
    # «Ваня делает первый ход и выигрывает»
    "manner* depth и winning manner*",
    # «у Вани есть стратегия, позволяющая выиграть»
    """(manner* | before_no* (нет | не ~быть) @no) subject_player? strategy (нет @no)? manner*
        (allowing? manner* выиграть manner*)?""",
    # «стратегии, позволяющей выиграть сразу, у него нет»
    "strategy allowing? manner* выиграть manner* (у ~он | subject_player | ~',') нет @no",
    # «нет такой, которая позволит выиграть»
    "нет @no такой ~','? ~который allowing? manner* winning manner* @forced",
    # «гарантированной победы первым ходом у него нет»
    "гарантированно @forced выиграть depth subject_player? (у ~он)? (нет | не ~быть) @no",
    # «у Пети нет победы в один ход»
    "before_no* нет @no manner* winning manner* @able",
    # «выиграть первым ходом он не может»
    "manner* winning manner* (он ~причем)? не ~мочь @no @able",
    # «Пете для победы нужно два хода»
    """(player:OBLIQUE для (гарантированно @forced)? выиграть
            | для (гарантированно @forced)? выиграть player:OBLIQUE?) должен manner+""",
    # «Петя проигрывает, как бы он ни ходил»
    """subject_player? проиграть @loses ((при любой | независимо от) ~свой play | как бы он? ни (ходить | играть))
        @forced""",
    # «после хода Пети игра заканчивается, и Ваня выигрывает»
    "manner* depth после game_ends @at_once и subject_player winning",
):
    phrase("predicate", pattern)


@rule(
    "claim",
    "subject_player? (ровно @exactly)? count:N различный? (1й ход позволять выиграть | различный? выигрышный 1й? ход)",
)
def _winning_moves(count: int, player: int | None = None, exactly: bool = False) -> WinClaim:
    return WinClaim(player, planned=True, ways=(compared("==" if exactly or count == 1 else ">=", Const(count)),))


@rule("claim", "predicate | (~',' ~который | (и | а) ~тот) @which predicate")
@rule("claim", "(причем | и | а) (не | нет) @no (мочь | against_any @forced | позволять он? @forced)* depth")
@rule("claim", "(хотя_бы 1 момент | некоторый момент) (он | player:OBLIQUE)? должен 2 ход @no @forced @first")
@rule(
    "claim",
    "(причем | и | а | '(') (best_play @forced)* depth (best_play @forced)? он? (не ~мочь @able | нет | нельзя) @no",
)
@rule(
    "claim",
    """(быть такой? 1й? ход rival | у ~rival:NAME такой? 1й? ход) после ~который player:SUBJECT не мочь? выиграть
        ((1й | 1) ход | сразу) @no @forced @first""",
)
@rule("claim", "(причем | а) (best_play @forced)* depth (best_play @forced)? мочь @able")
@rule("claim", "(причем | а) depth:so_soon best_play? @forced !")
@rule("claim", "subject_player нет ~вообще на ~выиграть @loses @forced @planned")
@rule("claim", "(причем | и | а) depth не ~гарантированно @no @forced")
@rule("claim", "(а | причем) ~player:SUBJECT (мочь @able | any_play @forced)+")
@rule("claim", "(выигрышный | проигрышный @loses) ~для ~player:OBLIQUE @forced @planned")
@rule("claim", "а у ~player:NAME (есть | нет @no) @forced @planned")
def _claim(
    *,
    player: int | None = None,
    which: bool = False,
    no: bool = False,
    moved: bool = False,
    some: bool = False,
    first: bool = False,
    fact: Fact | None = None,
    **slots: Any,
) -> tuple[Fact, ...] | None:
    """`which`: the player is «который», the rival of the one just spoken of. `no`: the win is denied.

    The win comes after the rival has `moved`, or after `some` move of his, or by the player's `first` move.
    `fact` is a start that is named in passing. The other slots are fields of the claim.
    """
    if player is not None and (player == slots.get("rival") or which):
        return None
    if some or moved:
        slots.setdefault("after", "some" if some else "move")
    if first:
        slots["depth"] = Depth(1, 1)
    if not slots.keys() <= _CLAIM_FIELDS:
        return None
    claim = WinClaim(0 if which else player, not no, **slots)
    return (fact, claim) if fact else (claim,)


@rule(
    "claim",
    """(после ~тот ~','? ~как | потому)? subject_player? (перед ~этот)? специально? (turn:ORD ход)?
        (ошибиться ~OBLIQUE? | ошибка | turn:ORD? неудачный turn:ORD? ход | (ходить | играть) неудачный
            | неудачный (ходить | играть)) (на? turn:ORD ход)? (после ~который)?""",
)
@rule("claim", "subject_player ((делать turn:1й? ход | ходить) так что | ~делать ход после ~который) @kind=some")
@rule(
    "claim", "(быть такой? turn:1й? ход player:OBLIQUE | у ~player:NAME такой? turn:1й? ход) после который @kind=some"
)
def _blunder(player: int | None = None, turn: int | None = None, kind: Luck = "mistake") -> Blunder:
    return Blunder(player, turn, kind)


@rule("claim", "(player:OBLIQUE | для гарантированно? выиграть)+ хватать n:N ход against_any?")
def _enough_moves(player: int, n: int, rival: int | None = None) -> WinClaim | None:
    return WinClaim(player, depth=Depth(0, n), forced=True) if rival != player else None


phrase("claim", "loser:SUBJECT выбрать какой ход выиграть winner:SUBJECT? depth:choice_of_depth?", LosersChoice)
phrase(
    "claim",
    "зависимость от 1й? play rival:OBLIQUE",
    lambda rival: WinClaim(3 - rival, wins=False, depth=Depth(1, 1), forced=True),
)
phrase(
    "claim",
    "loser:SUBJECT проиграть после n:ORD ход winner:OBLIQUE (как бы он ни (ходить | играть) | любой свой play)",
    lambda loser, n, winner: WinClaim(winner, depth=Depth(n, n), forced=True) if loser != winner else None,
)
phrase(
    "claim",
    "(причем | а) n:N ход? хватать against_any",
    lambda n, rival=None: WinClaim(None, depth=Depth(0, n), forced=True),
)
phrase("so_soon", "за ~n:N ход?", lambda n: Depth(n, n))
phrase("choice_of_depth", "ordinals ход?", _run_of)
phrase("claim", "ни (у 1 из игрок | у кто | у NAME ни у NAME) нет выигрышный стратегия", Draw)
phrase("claim", "ни (1 из игрок | NAME ни NAME) не (гарантированно выиграть | быть выигрышный стратегия)", Draw)
phrase("claim", "игра завершаться (выиграть ~winner:OBLIQUE)?", lambda winner=None: GameOver(True, winner))
phrase("claim", "игра еще не завершаться", lambda: GameOver(False))
phrase("so_then", "claim (~',' ~и ~причем claim)*", lambda claim=(): tuple(flat(claim)))


@rule("claim", "mover:SUBJECT мочь делать turn:ORD? ход так что после ~он so_then @quantifier=some")
@rule(
    "claim",
    """mover:SUBJECT мочь turn:ORD ход moves:group ((',' | или)+ moves:group)* так что после ~этот so_then
        @quantifier=some""",
)
@rule("claim", "mover:SUBJECT ~делать turn:1й ход так что после ~он so_then @quantifier=made")
@rule("claim", "у ~mover:NAME нет ход после ~который so_then @quantifier=no")
@rule(
    "claim",
    """(mover:SUBJECT мочь делать ход и)? каждый ~мочь turn:ORD ход mover:OBLIQUE позволять позиция что so_then
        @quantifier=every""",
)
def _after_move(
    quantifier: Quantifier,
    mover: int,
    so_then: tuple[Fact, ...],
    turn: int | None = None,
    moves: tuple[StatedMoves, ...] = (),
) -> AfterMove:
    return AfterMove(quantifier, mover, so_then, turn, tuple(move for group in moves for move in group))


phrase("claim", "или option:so_then (~',' ~или option:so_then)+", lambda option=(): EitherClaim(option))
phrase("claim", "не делать условие so_then", lambda so_then: EitherClaim((so_then,), denied=True))
