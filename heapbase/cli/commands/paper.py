"""`heapbase paper`."""

from typing import Annotated

from typer import Argument, Option

from heapbase.cli.class_sets import CompactOption, FolderOption, ForceOption, PerPageOption, report_set
from heapbase.cli.options import JsonOption, StoreOption
from heapbase.cli.output import progress_bar, spoken
from heapbase_builder.messages import Message

HELP = Message("lesson.help_paper")


def command(
    tasks: Annotated[list[str], Argument(help=spoken(Message("lesson.help_tasks")))],
    out: FolderOption,
    per_page: PerPageOption = 1,
    compact: CompactOption = False,
    mark_inexact: Annotated[bool, Option("--mark-inexact", help=spoken(Message("lesson.help_mark_inexact")))] = False,
    force: ForceOption = False,
    json: JsonOption = False,
    store: StoreOption = None,
) -> None:
    from heapbase.api.paper import paper

    with progress_bar() as progress:
        made = paper(
            tasks,
            out=out,
            per_page=per_page,
            compact=compact,
            mark_inexact=mark_inexact,
            force=force,
            store=store,
            progress=progress,
        )
    report_set(made, json=json)
