from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from heapbase.cli.output import say
from heapbase_builder.errors import InputError


def command(
    task: Annotated[
        str, Argument(help="A text or .docx file, FILE#2 for one of its tasks, or - for stdin.", show_default=False)
    ],
    out: Annotated[Path | None, Option("--out", help="Write the task file here, in UTF-8.")] = None,
) -> None:
    """Turn a Russian statement into a task file, to check or to edit."""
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
            say(f"error: {entry.label}: {error}" if heading else f"error: {error}")
            # The draft is the next best result, but it is never saved as if it were the task.
            if draft := getattr(error, "draft", ""):
                print(heading + draft)
            continue
        if out is None:
            print(heading + result.text, end="\n" if heading else "")
        for notice in result.warnings:
            say(f"warning ({notice.code}): {notice.message}")
    raise Exit(2 if refused else 0)
