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
        print(text, end="")
