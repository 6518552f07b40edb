"""`heapbase sheet`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from heapbase.cli.options import StoreOption
from heapbase.cli.output import progress_bar, say, say_warnings, spoken
from heapbase_builder.messages import Message

HELP = Message("sheet.help")


def command(
    out: Annotated[Path, Option("--out", help=spoken(Message("sheet.help_out")))],
    tasks: Annotated[list[str] | None, Argument(help=spoken(Message("sheet.help_tasks")), show_default=False)] = None,
    where: Annotated[str | None, Option("--where", help=spoken(Message("sheet.help_where")))] = None,
    sql: Annotated[str | None, Option("--sql", help=spoken(Message("sheet.help_sql")))] = None,
    title: Annotated[str | None, Option("--title", help=spoken(Message("sheet.help_title")))] = None,
    mark_inexact: Annotated[bool, Option("--mark-inexact", help=spoken(Message("sheet.help_mark_inexact")))] = False,
    store: StoreOption = None,
) -> None:
    from heapbase.api.sheet import sheet

    with progress_bar() as progress:
        made = sheet(
            tasks or [],
            out=out,
            where=where,
            sql=sql,
            title=title,
            mark_inexact=mark_inexact,
            store=store,
            progress=progress,
        )
    say_warnings(made.warnings)
    say(Message("sheet.wrote", count=len(made.answers), file=made.file))
