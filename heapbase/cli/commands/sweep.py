"""`heapbase sweep`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from heapbase.cli.options import JsonOption, RangeOption, StoreOption
from heapbase.cli.output import print_json, progress_bar, say, say_warnings, spoken
from heapbase_builder.messages import Message

HELP = Message("families.help")


def command(
    family: Annotated[str, Argument(help=spoken(Message("families.help_family")))],
    name: Annotated[str | None, Option("--name", help=spoken(Message("families.help_name")))] = None,
    answers_only: Annotated[bool, Option("--answers-only", help=spoken(Message("families.help_answers_only")))] = False,
    grundy: Annotated[bool, Option("--grundy", help=spoken(Message("periods.help")))] = False,
    scheduler: Annotated[str | None, Option("--scheduler", help=spoken(Message("families.help_scheduler")))] = None,
    range: RangeOption = None,
    save_family: Annotated[Path | None, Option("--save-family", help=spoken(Message("like.help_save_family")))] = None,
    json: JsonOption = False,
    store: StoreOption = None,
) -> None:
    from heapbase.api.sweep import sweep
    from heapbase_builder.capacity import size_text

    with progress_bar() as progress:
        swept = sweep(
            family,
            name,
            answers_only=answers_only,
            grundy=grundy,
            scheduler=scheduler,
            range=range,
            save_family=save_family,
            store=store,
            progress=progress,
        )
    say_warnings(swept.warnings)
    if swept.reused:
        say(Message("families.reused", reused=swept.reused, total=swept.tasks + swept.invalid))
    if json:
        print_json(vars(swept) | {"warnings": [vars(notice) for notice in swept.warnings]})
        return
    size = size_text(swept.size)
    if swept.answers_only:
        print(spoken(Message("families.swept_answers", name=swept.name, tasks=swept.tasks, size=size)))
    else:
        print(
            spoken(Message("families.swept", name=swept.name, tasks=swept.tasks, positions=swept.positions, size=size))
        )
    if grundy:
        say(Message("periods.try_query", name=swept.name))
    if swept.invalid:
        print(spoken(Message("families.some_invalid", count=swept.invalid, name=swept.name)))
