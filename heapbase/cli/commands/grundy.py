from json import dumps
from typing import Annotated

from typer import Argument, Option

from heapbase.classics.results import GrundyTable
from heapbase.cli.options import JsonOption, StoreOption
from heapbase.cli.output import progress_bar, say

_ROW, _SHOWN = 20, 2_000


def command(
    game: Annotated[str, Argument(help="An octal code, a classic game of one heap, or a rules file with one heap.")],
    words: Annotated[list[str] | None, Argument(metavar="SETTING...", help="Such as lengths=1,5,1.")] = None,
    upto: Annotated[str, Option(metavar="N", help="The largest heap.")] = "100",
    name: Annotated[str | None, Option("--name", help="Store the table for SQL, replacing any of this name.")] = None,
    json: JsonOption = False,
    store: StoreOption = None,
) -> None:
    """List the Grundy values of one heap, and their period if they prove it.

    \b
    heapbase grundy .77 --upto 1000     any octal code: 0.137, 4.3
    heapbase grundy kayles --name kayles
    heapbase grundy grundys-game        also dawsons-chess, dawsons-kayles
    heapbase grundy stripes lengths=1,5,1
    heapbase grundy bounded-nim m=3
    heapbase grundy subtract-a-square   or your own rules.toml
    """
    from heapbase.api.grundy import grundy

    with progress_bar() as progress:
        table = grundy(game, *(words or ()), upto=upto, name=name, store=store, progress=progress)
    print(_json(table) if json else "\n".join(_lines(table)))
    if name is not None:
        say(f'Stored. Try: heapbase sql "SELECT * FROM {name}.positions WHERE grundy = 0"')


def _json(table: GrundyTable) -> str:
    """Spelling each distinct value once is several times faster than `dumps` on a long list."""
    spelled = {value: str(value) for value in set(table.values)}
    values = ", ".join(map(spelled.__getitem__, table.values))
    return f'{{"values": [{values}], "preperiod": {dumps(table.preperiod)}, "period": {dumps(table.period)}}}'


def _lines(table: GrundyTable) -> list[str]:
    shown, largest = table.values[: _SHOWN + 1], max(table.values)
    left, width = len(str(len(shown) - 1)), len(str(max(shown)))
    lines = [
        f"{first:>{left}}: " + " ".join(f"{value:>{width}}" for value in shown[first : first + _ROW])
        for first in range(0, len(shown), _ROW)
    ]
    if len(shown) < len(table.values):
        lines.append(f"... and {len(table.values) - len(shown):,} more: --json prints all, and --name stores them")
    lines.append(f"The largest value is {largest}, first at heap {table.values.index(largest)}.")
    if table.period is None:
        return [*lines, "No period is proved by these values."]
    return [*lines, f"Period {table.period} from heap {table.preperiod} on, proved."]
