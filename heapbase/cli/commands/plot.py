"""`heapbase plot`."""

import os
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from heapbase.cli.options import StoreOption
from heapbase.cli.output import progress_bar, say, spoken
from heapbase_builder.messages import Message

HELP = Message("drawing.help")


def command(
    task: Annotated[str, Argument(help=spoken(Message("drawing.help_task")))],
    range: Annotated[list[str] | None, Option("--range", help=spoken(Message("drawing.help_range")))] = None,
    colour: Annotated[str, Option("--colour", "--color", help=spoken(Message("drawing.help_colour")))] = "depth",
    by: Annotated[str | None, Option("--by", help=spoken(Message("exploring.help_plot_by")))] = None,
    question: Annotated[list[str] | None, Option("--question", help=spoken(Message("exploring.help_question")))] = None,
    out: Annotated[Path | None, Option("--out", help=spoken(Message("drawing.help_out")))] = None,
    language: Annotated[str, Option("--language", help=spoken(Message("drawing.help_language")))] = "ru",
    store: StoreOption = None,
) -> None:
    from heapbase.api.plot import coloured_text, plot

    with progress_bar() as progress:
        drawn = plot(
            task,
            range=range,
            colour=colour,
            by=by,
            question=question or (),
            out=out,
            language=language,
            store=store,
            progress=progress,
        )
    if out is not None:
        say(Message("cli.wrote", file=out))
    elif sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
        from rich.console import Console
        from rich.text import Text

        # Rich knows which colours this terminal has, and how to ask an old Windows console for them.
        Console(soft_wrap=True).print(Text.from_ansi(coloured_text(drawn)))
    else:
        print(drawn.text, end="")
