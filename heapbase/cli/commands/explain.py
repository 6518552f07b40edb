"""`heapbase explain`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from heapbase.cli.options import EndOption, MovesOption, RangeOption, StartOption, StoreOption, WinnerOption
from heapbase.cli.output import progress_bar, say, spoken
from heapbase_builder.messages import Message

HELP = Message("explain.help")


def command(
    tasks: Annotated[list[str] | None, Argument(help=spoken(Message("solve.help_tasks")), show_default=False)] = None,
    question: Annotated[str | None, Option("--question", help=spoken(Message("explain.help_question")))] = None,
    at: Annotated[str | None, Option("--at", help=spoken(Message("explain.help_at")))] = None,
    out: Annotated[Path | None, Option("--out", help=spoken(Message("explain.help_out")))] = None,
    compact: Annotated[bool, Option("--compact", help=spoken(Message("explain.help_compact")))] = False,
    short: Annotated[bool, Option("--short", help=spoken(Message("explain.help_short")))] = False,
    moves: MovesOption = None,
    end: EndOption = None,
    winner: WinnerOption = None,
    start: StartOption = None,
    range: RangeOption = None,
    store: StoreOption = None,
) -> None:
    from heapbase.api.explain import explain

    with progress_bar() as progress:
        explanations = explain(
            tasks or [],
            moves=moves,
            end=end,
            winner=winner,
            start=start,
            range=range,
            question=question,
            at=at,
            compact=compact,
            short=short,
            out=out,
            store=store,
            progress=progress,
        )
    if out is None:
        print("\n\n".join(explanation.text for explanation in explanations), end="")
    else:
        say(Message("cli.wrote", file=out))
    for solution in (explanation.solution for explanation in explanations):
        for notice in solution.warnings:
            problem = Message("common.at", place=solution.task, problem=notice.message)
            say(Message("cli.warning", code=notice.code, message=problem if explanations[1:] else notice.message))
