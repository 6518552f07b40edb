"""`heapbase build`."""

from typing import Annotated

from typer import Argument, Option

from heapbase.cli.options import EndOption, JsonOption, MovesOption, RangeOption, StoreOption, WinnerOption
from heapbase.cli.output import print_json, progress_bar, spoken
from heapbase_builder.messages import Message

HELP = Message("building.help")


def command(
    task: Annotated[str | None, Argument(help=spoken(Message("building.task_help")))] = None,
    name: Annotated[str | None, Option("--name", help=spoken(Message("building.name_help")))] = None,
    moves: MovesOption = None,
    end: EndOption = None,
    winner: WinnerOption = None,
    range: RangeOption = None,
    grundy: Annotated[bool, Option("--grundy", help=spoken(Message("building.grundy_help")))] = False,
    rebuild: Annotated[bool, Option("--rebuild", help=spoken(Message("building.rebuild_help")))] = False,
    json: JsonOption = False,
    store: StoreOption = None,
) -> None:
    from heapbase.api.build import build
    from heapbase_builder.capacity import size_text

    with progress_bar() as progress:
        table = build(
            task,
            name=name,
            moves=moves,
            end=end,
            winner=winner,
            range=range,
            grundy=grundy,
            rebuild=rebuild,
            store=store,
            progress=progress,
        )
    if json:
        print_json(vars(table))
    else:
        size = size_text(table.size)
        print(spoken(Message("building.built", name=table.name, rows=table.rows, size=size, hash=table.content_hash)))
