"""The contest problems that `judge` answers. Each reads its numbers and returns the lines of its answer."""

from collections.abc import Callable
from functools import partial

from heapbase.classics import theorems
from heapbase.classics.buchi import Arena, ann_wins_from
from heapbase.classics.contests.tokens import Tokens
from heapbase_builder.classics.octal import SplittingGame
from heapbase_builder.classics.sequence import grundy_values
from heapbase_builder.messages import Message

_GREEN_GAME_FIELDS, _GREEN_GAME_EDGES, _GREEN_FIELDS = 3_000, 30_000, 100
_EUCLID_PAIRS = 1_000_000


def nim(tokens: Tokens) -> list[str]:
    """For each of several games of Nim, whether the first player wins."""
    lines = []
    for game in range(1, tokens.number(Message("contests.games"), 1, 10) + 1):
        count = tokens.number(Message("contests.heaps_in_game", game=game), 1, 10_000)
        heaps = tokens.numbers(count, partial(Message, "contests.heap_in_game", game=game), 0, 9_999)
        lines.append("Yes" if theorems.nim_sum(heaps) else "No")
    return lines


def nim_move(tokens: Tokens) -> list[str]:
    """A winning move in one game of Nim, and the heaps that it leaves."""
    heaps = tokens.numbers(
        tokens.number(Message("contests.heaps"), 1, 500_000), partial(Message, "contests.heap"), 0, 10**9
    )
    for index, left in theorems.nim_moves(heaps, theorems.nim_sum(heaps)):
        taken, heaps[index] = heaps[index] - left, left
        return [f"{taken} {index + 1}", " ".join(map(str, heaps))]
    return ["lose"]


def ring(tokens: Tokens) -> list[str]:
    """Whether the first player wins on a ring of edges, one of which is 0."""
    edges = tokens.numbers(tokens.number(Message("contests.edges"), 1, 20), partial(Message, "contests.edge"), 0, 30)
    if 0 not in edges:
        raise tokens.error(Message("contests.needs_zero"))
    return ["YES" if theorems.ring_wins(edges) else "NO"]


def euclid(tokens: Tokens) -> list[str]:
    """The winner of Euclid's game from each pair of numbers."""
    count = tokens.number(Message("contests.pairs"), 1, _EUCLID_PAIRS)
    pairs = (
        tokens.numbers(2, partial(Message, "contests.number_in_pair", pair=pair), 1, 2**31 - 1)
        for pair in range(1, count + 1)
    )
    return ["Stan wins" if theorems.euclid_wins(*pair) else "Ollie wins" for pair in pairs]


def wythoff(tokens: Tokens) -> list[str]:
    return ["1" if theorems.wythoff_wins(*tokens.numbers(2, partial(Message, "contests.heap"), 0, 10**9)) else "0"]


def stripes(tokens: Tokens) -> list[str]:
    """For each board, who wins when the players lay stripes of three given lengths."""
    game = SplittingGame.stripes(tokens.numbers(3, partial(Message, "contests.stripe"), 1, 1_000))
    boards = tokens.numbers(
        tokens.number(Message("contests.boards"), 1, 1_000), partial(Message, "contests.board"), 1, 1_000
    )
    values, _ = grundy_values(game, max(boards))
    return ["1" if values[board] else "2" for board in boards]


def read_arena(tokens: Tokens) -> Arena:
    """The board of the green game: whose each field is, its colour, and its successors."""
    anns = tokens.number(Message("contests.anns_fields"), 0, _GREEN_GAME_FIELDS)
    count = anns + tokens.number(Message("contests.billys_fields"), 0 if anns else 1, _GREEN_GAME_FIELDS - anns)
    green, successors, edges = set(), [], 0
    for field in range(1, count + 1):
        if tokens.number(Message("contests.colour", field=field), 0, 1):
            green.add(field - 1)
        if len(green) > _GREEN_FIELDS:
            raise tokens.error(Message("contests.too_green", limit=_GREEN_FIELDS))
        degree = tokens.number(Message("contests.successors", field=field), 1, _GREEN_GAME_EDGES)
        edges += degree
        if edges > _GREEN_GAME_EDGES:
            raise tokens.error(Message("contests.too_many_edges", limit=_GREEN_GAME_EDGES))
        successors.append(
            [to - 1 for to in tokens.numbers(degree, partial(Message, "contests.successor", field=field), 1, count)]
        )
    return Arena(anns, green, successors)


def green_game(tokens: Tokens) -> list[str]:
    starts = ann_wins_from(read_arena(tokens))
    return [str(len(starts)), *(str(field + 1) for field in sorted(starts))]


PROBLEMS: dict[str, Callable[[Tokens], list[str]]] = {
    problem.__name__.replace("_", "-"): problem
    for problem in (nim, nim_move, ring, euclid, wythoff, stripes, green_game)
}
