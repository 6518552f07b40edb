from dataclasses import asdict
from typing import Annotated

from typer import Argument, Option

from heapbase.classics.results import Analysis, Fields
from heapbase.cli.options import JsonOption, StoreOption
from heapbase.cli.output import print_json, progress_bar

# A negative coordinate is no option.
SETTINGS = {"ignore_unknown_options": True}
_OUTCOMES = {
    "win": "the player to move wins (N)",
    "loss": "the player to move loses (P)",
    "draw": "a draw: best play never ends",
    "unknown": "the outcome is not known",
}


def command(
    game: Annotated[str, Argument(help="A classic game, an octal code, a catalogue name or a rules file.")],
    words: Annotated[list[str] | None, Argument(metavar="POSITION...", help="See the examples.")] = None,
    limit: Annotated[int, Option(help="List at most this many winning moves.")] = 100,
    name: Annotated[
        str | None, Option("--name", help="Store the table behind the answer, replacing any of this name.")
    ] = None,
    json: JsonOption = False,
    store: StoreOption = None,
) -> None:
    """Say who wins a position, its Grundy value and the winning moves.

    \b
    heapbase position chocolate 5x7x9          or 5 7 9, in any dimension
    heapbase position nim 3 4 10^30            also misere-nim
    heapbase position bounded-nim m=3 10 7     take at most m
    heapbase position moores-nim k=2 3 5 6     take from at most k heaps
    heapbase position wythoff 8 13             also euclid
    heapbase position subtract-a-square 34
    heapbase position kayles 10 7              also grundys-game, or a code: .137
    heapbase position stripes lengths=1,5,1 6
    heapbase position turning-corners 2,3 5,1  the heads, counted from 0
    heapbase position chomp 4x7                or a bitten board: rows=5,5,3
    heapbase position ring 2 5 3 0
    heapbase position graph edges.txt A        one edge on each line: A B
    heapbase position green-game board.txt 1   a file in the contest's format
    heapbase position my-rules.toml 7 31       the fields, in order
    heapbase position nim 3 4 + kayles 10      a sum of games
    """
    from heapbase.api.position import position

    with progress_bar() as progress:
        analysis = position(game, *(words or ()), limit=limit, name=name, store=store, progress=progress)
    if json:
        print_json(asdict(analysis))
    else:
        print("\n".join(_lines(analysis, limit)))


def _lines(analysis: Analysis, limit: int) -> list[str]:
    in_sum = " + " in analysis.game
    lines = [f"{analysis.game} {_show(analysis.position, in_sum)}".rstrip() + f": {_OUTCOMES[analysis.outcome]}"]
    if analysis.grundy is not None:
        lines.append(f"Grundy value: {analysis.grundy}")
    lines.append(f"By {analysis.method}: {analysis.reason}")
    if analysis.winning_moves:
        cut = f" (the first {limit}; see --limit)" if len(analysis.winning_moves) == limit else " (there may be more)"
        lines.append(f"Winning moves{'' if analysis.complete else cut}:")
    for move in analysis.winning_moves:
        lines.append(f"  {move.move}" + ("" if move.to is None else f" -> {_show(move.to, in_sum)}"))
    return lines + [f"Note: {note}" for note in analysis.notes]


def _show(fields: Fields | None, in_sum: bool = False) -> str:
    if fields is None:
        return ""
    texts = [_show(field) if isinstance(field, tuple) else str(field) for field in fields]
    return " + ".join(texts) if in_sum else f"({', '.join(texts)})"
