"""`heapbase grundy`."""

from json import dumps
from typing import Annotated

from typer import Argument, Option

from heapbase.classics.results import GrundyTable
from heapbase.cli.options import JsonOption, StoreOption
from heapbase.cli.output import progress_bar, say, spoken
from heapbase_builder.messages import Message

_ROW, _SHOWN = 20, 2_000

HELP = Message("classic_commands.grundy")


def command(
    game: Annotated[str, Argument(help=spoken(Message("classic_commands.one_heap_game")))],
    words: Annotated[
        list[str] | None, Argument(metavar="SETTING...", help=spoken(Message("classic_commands.setting")))
    ] = None,
    upto: Annotated[str, Option(metavar="N", help=spoken(Message("classic_commands.upto")))] = "100",
    outcomes: Annotated[bool, Option("--outcomes", help=spoken(Message("classic_commands.outcomes")))] = False,
    name: Annotated[str | None, Option("--name", help=spoken(Message("classic_commands.store_values")))] = None,
    json: JsonOption = False,
    store: StoreOption = None,
) -> None:
    from heapbase.api.grundy import grundy

    with progress_bar() as progress:
        table = grundy(game, *(words or ()), upto=upto, outcomes=outcomes, name=name, store=store, progress=progress)
    print(_json(table) if json else "\n".join(map(spoken, _lines(table, outcomes))))
    if name is not None:
        say(Message("classic_commands.stored", name=name))


def _json(table: GrundyTable) -> str:
    """Spelling each distinct value once is several times faster than `dumps` on a long list."""
    spelled = {value: str(value) for value in set(table.values)}
    values = ", ".join(map(spelled.__getitem__, table.values))
    return f'{{"values": [{values}], "preperiod": {dumps(table.preperiod)}, "period": {dumps(table.period)}}}'


def _lines(table: GrundyTable, outcomes: bool) -> list[str]:
    shown, largest = table.values[: _SHOWN + 1], max(table.values)
    left, width = len(str(len(shown) - 1)), len(str(max(shown)))
    lines = [
        f"{first:>{left}}: " + " ".join(f"{value:>{width}}" for value in shown[first : first + _ROW])
        for first in range(0, len(shown), _ROW)
    ]
    if len(shown) < len(table.values):
        lines.append(Message("classic_commands.more_values", count=len(table.values) - len(shown)))
    if not outcomes:
        lines.append(Message("classic_commands.largest", value=largest, heap=table.values.index(largest)))
    if table.period is None:
        return [*lines, Message("classic_commands.no_period")]
    return [*lines, Message("classic_commands.period", period=table.period, heap=table.preperiod)]
