"""When the game is over, and who has won."""

from heapbase.wording.conditions import comes_true, holds
from heapbase.wording.errors import UnwordableError
from heapbase.wording.scene import Scene
from heapbase_builder.rules.expressions import FALSE, TRUE, Expr, Name, Op, op
from heapbase_builder.rules.game import Game

_LAST = "тот, кто сделал последний ход"
_WINNERS: dict[Expr, str] = {
    TRUE: _LAST,
    FALSE: "соперник того, кто сделал последний ход",
    op("==", Name("player"), 2): "Петя",
    op("==", Name("player"), 1): "Ваня",
}


def word_ending(game: Game, scene: Scene, can_stick: bool) -> list[str]:
    """Sentences. `can_stick`: a player may be left with no move before the end."""
    if game.end == FALSE:
        if game.losing_move_counts:
            raise UnwordableError("game.losing_move_counts", "this option, in a game with no `end`,")
        if game.stuck_loses != game.last_mover_wins:
            return [_stuck(game.stuck_loses)]
        return ["Игра заканчивается, когда игрок не может сделать ход.", *_winner(game.last_mover_wins, scene)]
    sentences = [f"Игра заканчивается, как только {comes_true(game.end, scene, 'game.end')}."]
    sentences += _winner(game.last_mover_wins, scene)
    if game.losing_move_counts:
        sentences.append("Если последний ход сделал проигравший, считается, что его соперник сделал ещё один ход.")
    if game.stuck_loses not in (TRUE, FALSE):
        sentences.append(
            "Игра заканчивается и тогда, когда игрок не может сделать ход; победитель определяется так же."
        )
    elif can_stick or game.stuck_loses == FALSE:
        sentences.append(_stuck(game.stuck_loses))
    return sentences


def _stuck(loses: Expr) -> str:
    return f"Игрок, который не может сделать ход, {'проигрывает' if loses == TRUE else 'выигрывает'}."


def _winner(wins: Expr, scene: Scene) -> list[str]:
    if wins == FALSE:
        return ["Тот, кто сделал последний ход, проигрывает."]
    if wins in _WINNERS:
        return [f"Выигрывает {_WINNERS[wins]}."]
    match wins:
        case Op("if", (condition, yes, no)) if yes in _WINNERS and no in _WINNERS:
            otherwise = "его соперник" if (yes, no) == (TRUE, FALSE) else _WINNERS[no]
            return [
                f"Если при этом {holds(condition, scene, 'game.winner')}, выигрывает {_WINNERS[yes]}.",
                f"Иначе выигрывает {otherwise}.",
            ]
    raise UnwordableError("game.winner", "a choice among more than two cases")
