from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from heapbase.cli.options import StoreOption
from heapbase.cli.output import progress_bar, say


def command(
    out: Annotated[Path, Option("--out", help="An .xlsx, .csv, .docx or .pdf file, or .xml for Moodle.")],
    tasks: Annotated[
        list[str] | None,
        Argument(help="Catalogue names, task files, statements, - for stdin, or a family.", show_default=False),
    ] = None,
    where: Annotated[
        str | None,
        Option("--where", help='An SQL condition on a family\'s tasks, such as "goal = 77 AND well_formed".'),
    ] = None,
    sql: Annotated[
        str | None, Option("--sql", help="A query that gives the parameters of a family's members, in their order.")
    ] = None,
    title: Annotated[str | None, Option("--title", help="The sheet's heading.")] = None,
    mark_inexact: Annotated[
        bool, Option("--mark-inexact", help="Mark an answer that is not exact, or is empty, instead of refusing it.")
    ] = False,
    store: StoreOption = None,
) -> None:
    """Write the answers to tasks, or to members of a family, as a sheet."""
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
    for notice in made.warnings:
        say(f"warning ({notice.code}): {notice.message}")
    say(f"wrote {len(made.answers)} task(s) to {made.file}")
