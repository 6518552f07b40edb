"""`heapbase read`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from heapbase.cli.output import say, say_warnings, spoken
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message

HELP = Message("reading.help")


def command(
    task: Annotated[str, Argument(help=spoken(Message("reading.help_task")), show_default=False)],
    out: Annotated[Path | None, Option("--out", help=spoken(Message("reading.help_out")))] = None,
) -> None:
    from heapbase.api.read import read, read_entry
    from heapbase.tasks import sources

    entries = sources.load(task)
    if out is not None:
        entries = [sources.only(entries)]
    refused = False
    for entry in entries:
        heading = f"# ===== {entry.label}\n" if len(entries) > 1 else ""
        try:
            result = read_entry(entry) if out is None else read(entry.source, out=out)
        except InputError as error:
            refused = True
            say(
                Message("cli.error", error=Message("common.at", place=entry.label, problem=error) if heading else error)
            )
            # The draft is the next best result, but it is never saved as if it were the task.
            if draft := getattr(error, "draft", ""):
                print(heading + spoken(draft))
            continue
        if out is None:
            print(heading + spoken(result.text), end="\n" if heading else "")
        say_warnings(result.warnings)
    raise Exit(2 if refused else 0)
