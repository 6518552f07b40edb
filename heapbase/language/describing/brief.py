"""A task in three short cells: enough to tell which paper a row of a key belongs to."""

import re

from heapbase_builder.rules.spec import MoveSpec, TaskSpec

BRIEF_HEADER = ("Ходы", "Конец игры", "Начало")
_WORDS = {
    ">=": "≥",
    "<=": "≤",
    "!=": "≠",
    "==": "=",
    " and ": " и ",
    " or ": " или ",
    "not ": "не ",
    "pass": "пропуск",
}
_REPEATS = {"opponent": "хода соперника", "own": "своего хода", "both": "двух последних ходов"}


def brief(spec: TaskSpec) -> list[str]:
    """The moves, the end and the start, with the parameters' values written in."""
    game = spec.game
    moves = [_move(move) for move in game.moves]
    listed = (" " if all(" " not in move for move in moves) else "; ").join(moves)
    listed += f"; только если {game.when}" if game.when else ""
    listed += f"; без повтора {_REPEATS[game.no_repeat]}" if game.no_repeat else ""
    end = (game.end or "нет ходов") + _winner(game.winner)
    unknowns = ", ".join(name for name in spec.start if name not in ("position", "filter"))
    return [_plain(text, spec) for text in (listed, end, str(spec.start.get("position", unknowns)))]


def _move(move: str | MoveSpec) -> str:
    if isinstance(move, str):
        return move
    text = move.do + (f" ({move.for_.replace(' in ', ' = ')})" if move.for_ else "")
    text += f", если {move.when}" if move.when else ""
    return text + (f", иначе {move.otherwise}" if move.otherwise else "")


def _winner(winner: str) -> str:
    if ceiling := re.fullmatch(r"last if (.+) else other", winner):
        return f"; победа при {ceiling[1]}"
    return {"last": "", "other": "; последний ход проигрывает"}.get(winner, "; особое условие победы")


def with_values(text: str, spec: TaskSpec) -> str:
    """An expression or a move, with each parameter's value in place of its name."""
    bare = {
        name.lower(): str(value[0] if isinstance(value, tuple) else value) for name, value in spec.parameters.items()
    }
    values = {name: value if value.isdigit() else f"({value})" for name, value in bare.items()}
    return re.sub(r"\b[A-Za-z_]\w*\b(?![:(])", lambda name: values.get(name[0].lower(), name[0]), text)


def _plain(text: str, spec: TaskSpec) -> str:
    text = with_values(text, spec)
    for old, new in _WORDS.items():
        text = text.replace(old, new)
    return text
