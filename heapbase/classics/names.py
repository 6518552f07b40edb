"""The names of the classic games, and the rules that a name stands for if its heaps split."""

import re
from collections.abc import Sequence

from heapbase.classics.words import Arguments, plain_name, read_numbers
from heapbase_builder.classics.octal import GRUNDYS_GAME, SplittingGame
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message

# Each name, with what may follow it in a position.
EXAMPLES = {
    "nim": "3 4 5",
    "bounded-nim": "m=3 10 7",
    "misere-nim": "1 1 2",
    "moores-nim": "k=2 3 5 6",
    "chocolate": "5x7x9",
    "wythoff": "8 13",
    "euclid": "25 7",
    "subtract-a-square": "34",
    "subtraction": "2,5,7 100",
    "kayles": "10 7",
    "dawsons-chess": "10 7",
    "dawsons-kayles": "10 7",
    "grundys-game": "10 7",
    "stripes": "lengths=1,5,1 6 12",
    "turning-corners": "2,3 5,1",
    "chomp": "4x7",
    "ring": "2 5 3 0",
    "graph": "edges.txt A",
    "green-game": "board.txt 1",
}
_ALIASES = {
    "misere": "misere-nim",
    "moore": "moores-nim",
    "moore-nim": "moores-nim",
    "grundy": "grundys-game",
    "grundy-game": "grundys-game",
    "wythoffs-game": "wythoff",
    "euclids-game": "euclid",
    "subtract-square": "subtract-a-square",
    "subtraction-game": "subtraction",
    "graph-game": "graph",
    "octal-game": "octal",
}
_CODES = {"kayles": ".77", "dawsons-chess": ".137", "dawsons-kayles": ".07"}


def read_game(words: Sequence[str]) -> tuple[str, Arguments]:
    """The game that the first words name (as typed, if it is no classic), and the rest."""
    if not words:
        raise InputError(Message("classics.no_game_named"))
    name, rest = words[0], words[1:]
    for length in range(1, min(3, len(words)) + 1):
        plain = plain_name(words[:length])
        plain = _ALIASES.get(plain, plain)
        if plain in EXAMPLES or plain == "octal":
            name, rest = plain, words[length:]
    if name == "octal":
        name, *rest = rest or [""]
        SplittingGame.from_code(name)
    return name, Arguments(rest, f"{name} {EXAMPLES.get(name, '10 7')}")


def splitting_game(name: str, arguments: Arguments) -> SplittingGame | None:
    """The rules that a name and its setting stand for, if they are an octal game's or Grundy's."""
    if name == "subtraction":
        if not arguments.settings and arguments.words:
            arguments.settings["take"] = read_numbers([arguments.words.pop(0)])
        return SplittingGame.subtraction(set(arguments.setting("take", Message("classics.amounts_taken"))))
    if name == "stripes":
        return SplittingGame.stripes(arguments.setting("lengths", Message("classics.stripe_lengths")))
    if name == "grundys-game":
        game = GRUNDYS_GAME
    elif name in _CODES or re.fullmatch(r"[0-9]*[.,·]?[0-9]*", name):
        game = SplittingGame.from_code(_CODES.get(name, name))
    else:
        return None
    arguments.allow()
    return game
