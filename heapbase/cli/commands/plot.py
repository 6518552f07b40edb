import os
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from heapbase.cli.options import StoreOption
from heapbase.cli.output import progress_bar, say, spoken
from heapbase_builder.messages import Message


def command(
    task: Annotated[str, Argument(help="A stored table, a catalogue name, a task file, a statement, or - for stdin.")],
    range: Annotated[
        list[str] | None, Option("--range", help="NAME=LOW..HIGH for an axis, NAME=VALUE to fix a field; repeat it.")
    ] = None,
    by: Annotated[str | None, Option("--by", help=spoken(Message("exploring.help_plot_by")))] = None,
    question: Annotated[list[str] | None, Option("--question", help=spoken(Message("exploring.help_question")))] = None,
    out: Annotated[Path | None, Option("--out", help="Save the picture as .png or .svg.")] = None,
    language: Annotated[str, Option("--language", help="Of the legend: ru or en.")] = "ru",
    store: StoreOption = None,
) -> None:
    """Draw the strip of positions for one heap, or the map for two."""
    from heapbase.api.plot import coloured_text, plot

    with progress_bar() as progress:
        drawn = plot(
            task,
            range=range,
            by=by,
            question=question or (),
            out=out,
            language=language,
            store=store,
            progress=progress,
        )
    if out is not None:
        say(f"wrote {out}")
    elif sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
        from rich.console import Console
        from rich.text import Text

        # Rich knows which colours this terminal has, and how to ask an old Windows console for them.
        Console(soft_wrap=True).print(Text.from_ansi(coloured_text(drawn)))
    else:
        print(drawn.text, end="")
