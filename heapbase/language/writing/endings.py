"""When the game is over, and who has won."""

from heapbase.language.writing.conditions import comes_true, holds
from heapbase.language.writing.errors import UnwordableError
from heapbase.language.writing.scene import Scene
from heapbase.language.writing.traits import Traits
from heapbase_builder.rules.expressions import FALSE, TRUE, Expr, Name, Op, op
from heapbase_builder.rules.game import Game

_WINNERS: dict[Expr, str] = {
    TRUE: "тот, кто сделал последний ход",
    FALSE: "соперник того, кто сделал последний ход",
    op("==", Name("player"), 2): "Петя",
    op("==", Name("player"), 1): "Ваня",
}


def word_ending(game: Game, scene: Scene, traits: Traits) -> list[str]:
    """Sentences."""
    if game.losing_move_counts and (game.end == FALSE or traits.stuck_may_win):
        raise UnwordableError("game.losing_move_counts", "this option, in a game that a player with no move can win,")
    if game.end == FALSE:
        return ["Игра заканчивается, когда игрок не может сделать ход.", *_winner(game.stuck_loses, scene)]
    sentences = [f"Игра заканчивается, как только {comes_true(game.end, scene, 'game.end')}."]
    sentences += _winner(game.last_mover_wins, scene)
    if game.losing_move_counts:
        sentences.append("Если последний ход сделал проигравший, считается, что его соперник сделал ещё один ход.")
    if game.stuck_loses not in (TRUE, FALSE):
        sentences.append("По тому же правилу победитель определяется, если игрок не может сделать ход.")
    elif traits.can_stick or game.stuck_loses == FALSE:
        verdict = "проигрывает" if game.stuck_loses == TRUE else "выигрывает"
        sentences.append(f"Игрок, который не может сделать ход, {verdict}.")
    return sentences


def _winner(wins: Expr, scene: Scene) -> list[str]:
    if wins == FALSE:
        return ["Тот, кто сделал последний ход, проигрывает."]
    sentences: list[str] = []
    last = None
    while isinstance(wins, Op) and wins.op == "if":
        condition, last, wins = wins.args
        if last not in _WINNERS:
            raise UnwordableError("game.winner", "a choice inside a choice")
        lead = "Иначе, если" if sentences else "Если при этом"
        sentences.append(f"{lead} {holds(condition, scene, 'game.winner')}, выигрывает {_WINNERS[last]}.")
    if not sentences:
        return [f"Выигрывает {_WINNERS[wins]}."]
    return [*sentences, f"Иначе выигрывает {'его соперник' if (last, wins) == (TRUE, FALSE) else _WINNERS[wins]}."]
