import io
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from heapbase.cli.options import RangeOption


def command(
    task: Annotated[str, Argument(help="A catalogue name, a task file, or - for stdin.", show_default=False)],
    range: RangeOption = None,
    out: Annotated[Path | None, Option("--out", help="Write the statement to this file, in UTF-8.")] = None,
) -> None:
    """Word a task as an exam-style statement in Russian."""
    from heapbase.api.write import write

    text = write(task, range, out=out)
    if out is None:
        # Output redirected on a Windows that is not Russian would have a ? for every letter.
        if isinstance(sys.stdout, io.TextIOWrapper) and not "я".encode(sys.stdout.encoding, "ignore"):
            sys.stdout.reconfigure(encoding="utf-8")
        print(text, end="")
