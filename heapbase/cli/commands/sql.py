"""`heapbase sql`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from heapbase.cli.options import StoreOption
from heapbase.cli.output import progress_bar, say, spoken
from heapbase.cli.query_output import ResultFormat, print_script, say_notices
from heapbase_builder.messages import Message

HELP = Message("sql.help")


def command(
    query: Annotated[str | None, Argument(help=spoken(Message("sql.help_query")))] = None,
    file: Annotated[Path | None, Option("--file", "-f", help=spoken(Message("sql.help_file")))] = None,
    format: Annotated[ResultFormat, Option("--format", help=spoken(Message("sql.help_format")))] = ResultFormat.TABLE,
    out: Annotated[Path | None, Option("--out", help=spoken(Message("sql.help_out")))] = None,
    store: StoreOption = None,
) -> None:
    from heapbase.api.sql import query_text, save
    from heapbase.engine.querying.scripts import run_script
    from heapbase_builder.errors import InputError
    from heapbase_builder.store.store import Store

    tables = Store(store)
    if query is None and file is None and sys.stdin.isatty():
        if out is not None or not sys.stdout.isatty():
            raise InputError(Message("sql.give_a_query"))
        from heapbase.cli.sql_shell import run_shell

        run_shell(tables, format)
        return
    if file is None and (query in (None, "-") or str(query).lower().endswith(".sql")):
        script = query_text(None, query or "-")
    else:
        script = query_text(query, file)
    if out is None:
        print_script(lambda fetch, progress: run_script(tables, script, fetch, progress=progress), format)
        return
    with progress_bar() as progress:
        notices = save(script, out, tables, progress)
    say_notices(notices)
    say(Message("cli.wrote", file=out))
