"""From the words that a user typed to a position."""

import os
from collections.abc import Callable, Sequence

from heapbase.classics.base import SolvedPosition
from heapbase.classics.contests.problems import read_arena
from heapbase.classics.contests.tokens import Tokens
from heapbase.classics.corners import TurningCorners
from heapbase.classics.edge_list import read_edge_list
from heapbase.classics.euclid import Euclid
from heapbase.classics.graphs import GreenGame, TokensOnGraph
from heapbase.classics.names import read_game, splitting_game
from heapbase.classics.nim import BoundedNim, Chocolate, MisereNim, MooresNim, Nim
from heapbase.classics.ring import Ring
from heapbase.classics.splitting import SplitHeaps
from heapbase.classics.sums import Sum
from heapbase.classics.words import Arguments
from heapbase.classics.wythoff import Wythoff
from heapbase.files import decode_text, read_bytes
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress

_GRAPH_FILE_BYTES = 100_000_000


def read_position(
    words: Sequence[str], store: str | os.PathLike[str] | None, progress: Progress, file_text: str | None = None
) -> tuple[str, SolvedPosition]:
    """The game's name and its position. The word `+` joins games into a sum."""
    groups: list[list[str]] = [[]]
    for word in words:
        if word == "+":
            groups.append([])
        else:
            groups[-1].append(word)
    parts = []
    for name, arguments in [read_game(group) for group in groups]:
        arguments.file_text = file_text
        parts.append((name, _position(name, arguments, store, progress)))
        parts[-1][1].file_text = arguments.file_text
    return parts[0] if len(parts) == 1 else (" + ".join(name for name, _ in parts), Sum(parts))


def _position(
    name: str, arguments: Arguments, store: str | os.PathLike[str] | None, progress: Progress
) -> SolvedPosition:
    if game := splitting_game(name, arguments):
        return SplitHeaps(arguments.numbers(), game, progress)
    if name == "bounded-nim":
        most = arguments.single_setting("m", Message("classics.most_taken"))
        return BoundedNim(arguments.numbers(), most)
    if name == "moores-nim":
        most = arguments.single_setting("k", Message("classics.most_heaps"))
        return MooresNim(arguments.numbers(), most) if most > 1 else Nim(arguments.numbers())
    if name == "chomp":
        return _chomp(arguments, progress)
    if name == "wythoff":
        arguments.allow()
        return Wythoff(arguments.numbers(count=2), progress)
    if name in _WITHOUT_SETTINGS:
        arguments.allow()
        return _WITHOUT_SETTINGS[name](arguments)
    from heapbase.classics.tabled import tabled_position

    return tabled_position(name, arguments, store, progress)


def _chomp(arguments: Arguments, progress: Progress) -> SolvedPosition:
    from heapbase.classics.chomp import ChompBoard, rectangle

    if not arguments.settings:
        rows, columns = arguments.numbers(Message("classics.chomp_sides"), least=1, count=2)
        return rectangle(rows, columns, progress)
    board = arguments.setting("rows", Message("classics.row_lengths"))
    if arguments.words or list(board) != sorted(board, reverse=True):
        raise InputError(Message("classics.rows_order"))
    return rectangle(len(board), board[0], progress) if board[0] == board[-1] else ChompBoard(board, progress)


def _turning_corners(arguments: Arguments) -> SolvedPosition:
    numbers = arguments.numbers(Message("classics.coordinates"))
    if len(numbers) % 2:
        raise arguments.error(Message("classics.two_coordinates"))
    return TurningCorners(list(zip(numbers[::2], numbers[1::2], strict=True)))


def _file_and_place(arguments: Arguments, place: str) -> tuple[str, str]:
    """Takes the file off the arguments; returns its name and text."""
    if len(arguments.words) < 2:
        raise arguments.error(Message("classics.file_then", place=place))
    file = arguments.words.pop(0)
    if arguments.file_text is None:
        arguments.file_text = decode_text(read_bytes(file, _GRAPH_FILE_BYTES))
    return file, arguments.file_text


def _graph(arguments: Arguments) -> SolvedPosition:
    file, text = _file_and_place(arguments, Message("classics.token_vertex"))
    return TokensOnGraph(tuple(arguments.words), read_edge_list(text, file))


def _green_game(arguments: Arguments) -> SolvedPosition:
    tokens = Tokens(_file_and_place(arguments, Message("classics.pawn_field"))[1])
    arena = read_arena(tokens)
    tokens.finish()
    return GreenGame(arguments.numbers(Message("classics.field"), count=1)[0], arena)


_WITHOUT_SETTINGS: dict[str, Callable[[Arguments], SolvedPosition]] = {
    "nim": lambda arguments: Nim(arguments.numbers()),
    "misere-nim": lambda arguments: MisereNim(arguments.numbers()),
    "chocolate": lambda arguments: Chocolate(arguments.numbers(Message("classics.sides"), least=1)),
    "euclid": lambda arguments: Euclid(arguments.numbers(Message("classics.numbers"), count=2)),
    "ring": lambda arguments: Ring(arguments.numbers(Message("classics.edges"))),
    "turning-corners": _turning_corners,
    "graph": _graph,
    "green-game": _green_game,
}
