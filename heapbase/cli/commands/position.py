"""`heapbase position`."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Annotated

from typer import Argument, Option

from heapbase.classics.results import Analysis, Fields, method_name
from heapbase.cli.options import JsonOption, StoreOption
from heapbase.cli.output import print_json, progress_bar, spoken
from heapbase_builder.messages import Message

# A negative coordinate is no option.
SETTINGS = {"ignore_unknown_options": True}

HELP = Message("classic_commands.position")


def command(
    game: Annotated[str, Argument(help=spoken(Message("classic_commands.any_game")))],
    words: Annotated[
        list[str] | None, Argument(metavar="POSITION...", help=spoken(Message("classic_commands.see_examples")))
    ] = None,
    limit: Annotated[int, Option(help=spoken(Message("classic_commands.limit")))] = 100,
    name: Annotated[str | None, Option("--name", help=spoken(Message("classic_commands.store_table")))] = None,
    json: JsonOption = False,
    store: StoreOption = None,
) -> None:
    from heapbase.api.position import position

    with progress_bar() as progress:
        analysis = position(game, *(words or ()), limit=limit, name=name, store=store, progress=progress)
    if json:
        print_json(asdict(analysis))
    else:
        print("\n".join(map(spoken, _lines(analysis, limit))))


def _lines(analysis: Analysis, limit: int) -> Iterator[str]:
    in_sum = " + " in analysis.game
    position = f"{analysis.game} {_show(analysis.position, in_sum)}".rstrip()
    yield Message("common.at", place=position, problem=Message(f"classic_commands.outcome_{analysis.outcome}"))
    if analysis.grundy is not None:
        yield Message("classic_commands.value", value=analysis.grundy)
    yield Message("classic_commands.method", method=method_name(analysis.method), reason=analysis.reason)
    if analysis.winning_moves and analysis.complete:
        yield Message("classic_commands.moves")
    elif analysis.winning_moves:
        is_cut = len(analysis.winning_moves) == limit
        yield Message("classic_commands.first_moves", limit=limit) if is_cut else Message("classic_commands.some_moves")
    for move in analysis.winning_moves:
        yield f"  {spoken(move.move)}" + ("" if move.to is None else f" -> {_show(move.to, in_sum)}")
    for note in analysis.notes:
        yield Message("classic_commands.note", note=note)


def _show(fields: Fields | None, in_sum: bool = False) -> str:
    if fields is None:
        return ""
    texts = [_show(field) if isinstance(field, tuple) else str(field) for field in fields]
    return " + ".join(texts) if in_sum else f"({', '.join(texts)})"
