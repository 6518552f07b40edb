from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from heapbase.cli.options import EndOption, MovesOption, RangeOption, StartOption, StoreOption, WinnerOption
from heapbase.cli.output import progress_bar, say


def command(
    task: Annotated[
        str | None, Argument(help="A catalogue name, a task file, a statement, or - for stdin.", show_default=False)
    ] = None,
    question: Annotated[str | None, Option("--question", help="Only this question, such as 20.")] = None,
    at: Annotated[str | None, Option("--at", help='Explain one position, such as "7,31" or S=31.')] = None,
    out: Annotated[
        Path | None, Option("--out", help="Save as .docx, .pdf or .txt; the trees as .png or .svg; the program as .py.")
    ] = None,
    moves: MovesOption = None,
    end: EndOption = None,
    winner: WinnerOption = None,
    start: StartOption = None,
    range: RangeOption = None,
    store: StoreOption = None,
) -> None:
    """Show, in Russian, why each answer holds: strategies, near misses and a pupil's program."""
    from heapbase.api.explain import explain

    with progress_bar() as progress:
        explanation = explain(
            task,
            moves=moves,
            end=end,
            winner=winner,
            start=start,
            range=range,
            question=question,
            at=at,
            out=out,
            store=store,
            progress=progress,
        )
    if out is None:
        print(explanation.text, end="")
    else:
        say(f"wrote {out}")
    for notice in explanation.solution.warnings:
        say(f"warning ({notice.code}): {notice.message}")
