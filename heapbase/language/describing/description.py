"""A task in plain English, so that its author can see that it was understood."""

import re

from heapbase_builder.rules.parser import tidy
from heapbase_builder.rules.spec import GameSpec, MoveSpec, QuestionSpec, StartSpec
from heapbase_builder.rules.task import DEFAULT_QUESTIONS, Task

_SHORT_MOVES = {
    "+": "add {}",
    "-": "take {}",
    "*": "multiply by {}",
    "**": "raise to the power {}",
    "//": "divide by {}, rounding down",
    "/up:": "divide by {}, rounding up",
    "/exact:": "divide by {}, if it comes out whole",
}
_WINNERS = {
    "last": "whoever makes the last move wins",
    "other": "whoever makes the last move loses",
    "first": "Petya wins",
    "second": "Vanya wins",
}
_REPEATS = {"opponent": "the opponent's", "own": "one's own", "both": "either player's"}
_CONDITIONS = {
    r"(some_move\(wins_in\(1\)\)|unlucky\(\))": "Vanya wins with his first move after an unlucky move of Petya",
    r"wins_in\((\d+)\)": r"Petya wins with his move \1 whatever Vanya does, and not sooner",
    r"loses_in\((\d+)\)": r"Vanya wins by his move \1 whatever Petya does, and not always sooner",
    r"wins_within\((\d+)\)": r"Petya wins by his move \1 whatever Vanya does",
    r"loses_within\((\d+)\)": r"Vanya wins by his move \1 whatever Petya does",
    r"wins\(\)": "Petya wins",
    r"loses\(\)": "Vanya wins",
}


def describe_task(task: Task) -> str:
    spec, game = task.spec, task.spec.game
    kinds = {"heap": "heap(s)", "number": "number(s)", "memory": "memory", "unknown": "unknown(s)"}
    fields = [f"{word} {', '.join(task.game.named(kind))}" for kind, word in kinds.items() if task.game.named(kind)]
    several = len(task.game.named("heap", "number")) > 1
    moves = "; ".join(_move(MoveSpec(move) if isinstance(move, str) else move, several) for move in game.moves)
    lines = {
        "Game": "; ".join(fields).replace("(s)", "s" if several else "") + ". Petya moves first, then Vanya",
        "Where": ", ".join(f"{name} = {value}" for name, value in spec.parameters.items() if name != "constraint"),
        "Moves": moves
        + (f". Always only if {game.when}" if game.when else "")
        + (f". Repeating {_REPEATS[game.no_repeat]} latest move is not allowed" if game.no_repeat else ""),
        "End": _end(game),
        "Start": _start(spec.start),
    }
    for name, entry in (spec.questions or DEFAULT_QUESTIONS).items():
        lines[f"Q {name}"] = "; then ".join(map(_question, entry if isinstance(entry, tuple) else (entry,)))
    width = max(map(len, lines)) + 1
    return "\n".join(f"{label + ':':{width}} {text}" for label, text in lines.items() if text)


def _action(text: str) -> str:
    short = re.fullmatch(r"(\*\*|//|/up:|/exact:|[-+*]) ?(\w+)", tidy(text))
    return _SHORT_MOVES[short[1]].format(short[2]) if short else text


def _move(move: MoveSpec, several: bool) -> str:
    on = move.on if isinstance(move.on, str) else " or ".join(move.on)
    place = {"any": "any one heap", "all": "all heaps", "larger": "the larger heap", "smaller": "the smaller heap"}
    notes = [
        f"in {place.get(on, on)}" if several and not move.do.strip()[0].isalpha() else "",
        move.for_ and f"for any {move.for_}",
        move.when and f"if {move.when}",
        move.otherwise and f"otherwise {_action(move.otherwise)}",
        move.player and f"{('Petya', 'Vanya')[move.player - 1]} only",
        move.turn and {"first": "as the first move only", "later": "not as the first move"}[move.turn],
        move.uses is not None and f"{move.uses} time(s) a game",
        move.uses_each is not None and f"{move.uses_each} time(s) for each player",
    ]
    said = ", ".join(note for note in notes if isinstance(note, str) and note)
    return _action(move.do) + (f" ({said})" if said else "")


def _end(game: GameSpec) -> str:
    winner = _WINNERS.get(game.winner.strip().lower(), f"the winner is: {game.winner}")
    stuck = {"wins": "; a player with no move wins", "ends": "; so too when no move is left"}.get(
        game.no_move or "", ""
    )
    counted = "; a losing last move counts as a move of the winner" if game.losing_move_counts else ""
    if game.end is None and game.no_move in ("wins", "loses"):
        return f"a player with no move {game.no_move}{counted}"
    return f"when {game.end or 'no move is left'}; {winner}{stuck if game.end else ''}{counted}"


def _start(start: StartSpec) -> str:
    pieces = {"position": "({})", "filter": "only where {}"}
    return ", ".join(
        pieces.get(key, key + " = {}").format(start[key]) for key in sorted(start, key=lambda key: key != "position")
    )


def _question(question: QuestionSpec) -> str:
    where = question.where and next(
        (
            found.expand(words)
            for form, words in _CONDITIONS.items()
            if (found := re.fullmatch(form, tidy(question.where)))
        ),
        question.where,
    )
    answer, values = (text if isinstance(text, str) else ", ".join(text) for text in (question.answer, question.of))
    first = question.first_move and f"first moves to where {question.first_move}"
    own_start = question.start and f"start {_start(question.start)}"
    asked = answer + (f" of {values}" if values else "") + (", descending" if question.descending else "")
    condition = "; ".join(text for text in (where, first, own_start) if isinstance(text, str) and text)
    return f"{condition or 'any start'} [{asked}]"
