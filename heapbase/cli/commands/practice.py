"""`heapbase practice`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from heapbase.cli.options import StoreOption
from heapbase.cli.output import progress_bar, say, say_warnings, spoken
from heapbase_builder.messages import Message

HELP = Message("practice.help")


def command(
    tasks: Annotated[list[str], Argument(help=spoken(Message("practice.help_tasks")))],
    out: Annotated[Path, Option("--out", help=spoken(Message("practice.help_out")))],
    count: Annotated[int | None, Option("--count", help=spoken(Message("practice.help_count")))] = None,
    seed: Annotated[int | None, Option("--seed", help=spoken(Message("lesson.help_seed")))] = None,
    where: Annotated[str | None, Option("--where", help=spoken(Message("lesson.help_where")))] = None,
    store: StoreOption = None,
) -> None:
    from heapbase.api.practice import practice

    with progress_bar() as progress:
        made = practice(tasks, out=out, count=count, seed=seed, where=where, store=store, progress=progress)
    say_warnings(made.warnings)
    say(Message("practice.wrote", file=made.path, count=made.count))
    if made.seed is not None:
        say(Message("practice.seed", seed=str(made.seed)))
