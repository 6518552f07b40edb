from typing import Annotated

from typer import Argument, Option

from heapbase.cli.options import EndOption, JsonOption, MovesOption, RangeOption, StoreOption, WinnerOption
from heapbase.cli.output import print_json, progress_bar


def command(
    task: Annotated[str | None, Argument(help="A catalogue name or a task file, instead of --moves and --end.")] = None,
    name: Annotated[str | None, Option("--name", help="The table's name. An earlier table of it is replaced.")] = None,
    moves: MovesOption = None,
    end: EndOption = None,
    winner: WinnerOption = None,
    range: RangeOption = None,
    grundy: Annotated[bool, Option("--grundy", help="Add the column of Grundy values.")] = False,
    rebuild: Annotated[bool, Option("--rebuild", help="Build the table --name again from its stored rules.")] = False,
    json: JsonOption = False,
    store: StoreOption = None,
) -> None:
    """Store the value of every position in the given ranges."""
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
        print(f"Built {table.name}: {table.rows:,} positions in {size}, content hash {table.content_hash}")
