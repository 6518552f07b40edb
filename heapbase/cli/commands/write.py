"""`heapbase write`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from heapbase.cli.options import RangeOption
from heapbase.cli.output import spoken
from heapbase_builder.messages import Message

HELP = Message("writing.help")


def command(
    task: Annotated[str, Argument(help=spoken(Message("writing.help_task")), show_default=False)],
    range: RangeOption = None,
    out: Annotated[Path | None, Option("--out", help=spoken(Message("writing.help_out")))] = None,
) -> None:
    from heapbase.api.write import write

    text = write(task, range, out=out)
    if out is None:
        print(text, end="")
