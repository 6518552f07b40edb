"""When the game is over, and who has won."""

from typing import assert_never

from heapbase.language.writing.conditions import comes_true, holds
from heapbase.language.writing.errors import UnwordableError
from heapbase.language.writing.players import Player
from heapbase.language.writing.scene import Scene
from heapbase.language.writing.traits import Traits
from heapbase_builder.messages import Message
from heapbase_builder.rules.expressions import FALSE
from heapbase_builder.rules.model import GameRules, NoMove, Winner, WinnerChoice


def word_ending(rules: GameRules, scene: Scene, traits: Traits) -> list[str]:
    """The sentences of a statement that say when the game is over and who has won."""
    if rules.losing_move_counts and (rules.end == FALSE or traits.stuck_may_win):
        raise UnwordableError("game.losing_move_counts", Message("writing.counted_move"))
    stuck = _winner_if_stuck(rules)
    if rules.end == FALSE:
        return ["Игра заканчивается, когда игрок не может сделать ход.", *_winner(stuck, scene)]
    sentences = [f"Игра заканчивается, как только {comes_true(rules.end, scene, 'game.end')}."]
    sentences += _winner(rules.winner, scene)
    if rules.losing_move_counts:
        sentences.append("Если последний ход сделал проигравший, считается, что его соперник сделал ещё один ход.")
    if stuck is Winner.OTHER:
        sentences.append("Игрок, который не может сделать ход, выигрывает.")
    elif stuck is not Winner.LAST:
        sentences.append("По тому же правилу победитель определяется, если игрок не может сделать ход.")
    elif traits.can_stick:
        sentences.append("Игрок, который не может сделать ход, проигрывает.")
    return sentences


def winner_name(winner: Winner, players: tuple[Player, Player]) -> str:
    match winner:
        case Winner.LAST:
            return "тот, кто сделал последний ход"
        case Winner.OTHER:
            return "соперник того, кто сделал последний ход"
        case Winner.FIRST:
            return players[0].name
        case Winner.SECOND:
            return players[1].name
        case _:
            assert_never(winner)


def _winner_if_stuck(rules: GameRules) -> Winner | WinnerChoice:
    match rules.no_move:
        case NoMove.LOSES:
            return Winner.LAST
        case NoMove.WINS:
            return Winner.OTHER
        case NoMove.ENDS:
            return rules.winner
        case _:
            assert_never(rules.no_move)


def _winner(winner: Winner | WinnerChoice, scene: Scene) -> list[str]:
    if winner is Winner.OTHER:
        return ["Тот, кто сделал последний ход, проигрывает."]
    sentences: list[str] = []
    then = None
    while isinstance(winner, WinnerChoice):
        if not isinstance(then := winner.then, Winner):
            raise UnwordableError("game.winner", Message("writing.nested_choice"))
        lead, condition = "Иначе, если" if sentences else "Если при этом", holds(winner.condition, scene, "game.winner")
        sentences.append(f"{lead} {condition}, выигрывает {winner_name(then, scene.players)}.")
        winner = winner.otherwise
    name = "его соперник" if (then, winner) == (Winner.LAST, Winner.OTHER) else winner_name(winner, scene.players)
    return [*sentences, f"Иначе выигрывает {name}." if sentences else f"Выигрывает {name}."]
