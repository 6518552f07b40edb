"""`heapbase export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from heapbase.cli.options import StoreOption
from heapbase.cli.output import progress_bar, say, spoken
from heapbase_builder.messages import Message

HELP = Message("export.help")


def command(
    names: Annotated[list[str], Argument(help=spoken(Message("export.help_names")))],
    out: Annotated[Path, Option("--out", help=spoken(Message("export.help_out")))],
    store: StoreOption = None,
) -> None:
    from heapbase.api.export import export_named
    from heapbase_builder.capacity import size_text
    from heapbase_builder.store.store import Store

    def announce(size: float) -> None:
        say(Message("export.estimate", size=size_text(size)))

    with progress_bar() as progress:
        written = export_named(names, out, Store(store), progress, announce)
    for notice in written.warnings:
        say(Message("sql.warning", warning=notice.message))
    print(spoken(Message("export.done", path=out, relations=len(written.relations), size=size_text(written.size))))
