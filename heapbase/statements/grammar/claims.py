"""What a question says of the players: who wins, how soon, and against what play."""

from heapbase.statements.facts import Blunder, Choice, Claim, Depth, Draw, MoveName, Test
from heapbase.statements.grammar.common import phrase, rule


def _run_of(n: tuple[int, ...] = ()) -> Depth | None:
    return Depth(min(n), max(n)) if len(set(n)) == len(n) == max(n) - min(n) + 1 else None


phrase("ordinals", "или? n:ORD (ход? (',' | или | ни)+ (на)? n:ORD)*")
phrase("depth", "ни? (на? ordinals (по ~количество)? ход | ход ~ordinals)", _run_of)
phrase("depth", "ни? (ровно | только)? n:N (ход? (~',' | ~или | ~',' ~или | ~','? ~ни) n:N)* ход", _run_of)
phrase("depth", "n:N ~минус ~m:N ход", lambda n, m: Depth(n, m) if n < m else None)
phrase("depth", "(ровно | только) на? n:ORD ход", _run_of)
phrase(
    "depth",
    "(не (больше | позже) | максимальный) (n:N | на? n:ORD) ход | n:N ход? или (меньше | быстрее) ход? | n:N или меньше ход",
    lambda n: Depth(0, n),
)
phrase("depth", "хотя_бы n:ORD ход | n:ORD ход или быстрее", lambda n: Depth(0, n))
phrase("depth", "(меньше | быстрее) (n:N | на? n:ORD) ход", lambda n: Depth(0, n - 1) if n else None)
phrase("depth", "(больше | позже) (n:N | на? n:ORD) ход", lambda n: Depth(n + 1, None))
phrase("depth", "не (меньше | быстрее) (n:N | на? n:ORD) ход", lambda n: Depth(n, None))
phrase("depth", "не делать ни 1 ход", lambda: Depth(0, 0))
phrase("depth", "любой количество ход", lambda: Depth(0, None))
phrase("depth", "сразу (1й ход)? | за ~ход | следующий ~ход", lambda: Depth(1, 1))

phrase("play", "ход | игра | ответ | действие | стратегия | действие? сопротивление")
phrase(
    "against_any",
    """(при | после | на | для) (любой | каждый | все) 1й? play rival?
    | независимо от? (как (ходить | играть) (rival | rival:SUBJECT) | как (rival | rival:SUBJECT) (ходить | играть)
        | (какой | 1й | любой)? play (rival | делать rival:SUBJECT))
    | как бы (ни | не) (ходить | играть) (rival | rival:SUBJECT) | как бы rival:SUBJECT ни (ходить | играть)
    | какой бы ход ни делать (rival | rival:SUBJECT)
    | правильный (игра | стратегия) (оба | сторона | rival)* | играть правильный | гарантированно""",
)
phrase(
    "bad_move",
    "(неудачный @after=mistake | turn:ORD)* ход | turn:ORD? ошибка @after=mistake | неудачный игра @after=mistake",
)
phrase(
    "after_a_move",
    "(после | момент | при) (некоторый | хотя_бы 1)? bad_move rival? @moved | хотя_бы (при | после) 1 bad_move rival? @moved",
)
phrase("ways", "n:N различный? способ", lambda n: (f"@ >= {n}",))
phrase("ways", "(единственный | (ровно | только) n:N) различный? способ", lambda n=1: (f"@ == {n}",))
phrase("ways", "test различный? способ", lambda test: test)
phrase(
    "manner",
    """subject_player | depth | against_any @forced | after_a_move | мочь @able | ways
    | и? (не использовать | без использовать?) without:move_name | at_start? fact:position""",
)
phrase("winning", "выиграл @past выиграть? | выиграть выиграть? | проиграть @loses")
phrase("strategy", "(выигрышный стратегия | стратегия выиграть?) @forced")
phrase(
    "predicate",
    """manner* (не @no (мочь @able | against_any @forced | depth)* )? winning manner*
    | manner* depth и winning manner*
    | manner* (нет @no | не @no ~быть)? subject_player? strategy (нет @no)? manner* (позволять? manner* выиграть manner*)?
    | manner* нет @no мочь manner* winning manner*
    | manner* depth после game_ends @at_once и subject_player winning""",
)


def _claim(
    player: int | None = None,
    no: bool = False,
    depth: Depth | None = None,
    forced: bool = False,
    after: str | None = None,
    moved: bool = False,
    turn: int | None = None,
    rival: int | None = None,
    past: bool = False,
    able: bool = False,
    loses: bool = False,
    at_once: bool = False,
    ways: Test | None = None,
    without: MoveName | None = None,
    which: bool = False,
    fact: object = None,
) -> tuple[object, ...] | None:
    if player is not None and (player == rival or which):
        return None
    after = after or ("move" if moved else None)
    claim = Claim(
        0 if which else player,
        not no,
        depth,
        forced,
        after,
        turn,
        rival,
        past,
        able and not forced,
        loses,
        at_once,
        ways or (),
        without,
    )
    return (fact, claim) if fact else (claim,)


phrase("claim", "predicate", _claim)
phrase("claim", "который @which predicate", _claim)
# «..., но не первым ходом», «..., а у Вани есть»
phrase("claim", "не @no (мочь | against_any @forced)* depth", _claim)
phrase("claim", "а у ~player:NAME (есть | нет @no) @forced", _claim)


@rule(
    "claim",
    "subject_player? специально? (ошибиться | ошибка | (turn:ORD? неудачный turn:ORD? ход) | ходить неудачный) (на? turn:ORD ход)?",
)
@rule("claim", "subject_player делать (turn:1й)? ход так @kind=move")
def _blunder(player: int | None = None, turn: int | None = None, kind: str = "mistake") -> Blunder:
    return Blunder(player, turn, kind)


phrase("claim", "loser:SUBJECT выбрать какой ход выиграть winner:SUBJECT? (depth:choice_of_depth)?", Choice)
phrase("choice_of_depth", "ordinals ход?", _run_of)
phrase(
    "claim",
    "ни (у 1 из игрок | у кто | у NAME ни у NAME) нет выигрышный стратегия | ни (1 из игрок | NAME ни NAME) не гарантированно выиграть",
    Draw,
)
