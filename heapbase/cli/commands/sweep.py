from typing import Annotated

from typer import Argument, Option

from heapbase.cli.options import JsonOption, RangeOption, StoreOption
from heapbase.cli.output import print_json, progress_bar, say


def command(
    family: Annotated[str, Argument(help="A task file with [parameters], or a catalogue name such as one-heap.")],
    name: Annotated[str | None, Option("--name", help="The table's name. An earlier family of it is replaced.")] = None,
    answers_only: Annotated[bool, Option("--answers-only", help="Keep no positions and no moves.")] = False,
    scheduler: Annotated[str | None, Option("--scheduler", help="The address of a Dask cluster to run on.")] = None,
    range: RangeOption = None,
    json: JsonOption = False,
    store: StoreOption = None,
) -> None:
    """Solve every combination of a family's parameters. An interrupted sweep resumes."""
    from heapbase.api.sweep import sweep
    from heapbase_builder.capacity import size_text

    with progress_bar() as progress:
        swept = sweep(
            family, name, answers_only=answers_only, scheduler=scheduler, range=range, store=store, progress=progress
        )
    if swept.reused:
        say(f"{swept.reused:,} of {swept.tasks + swept.invalid:,} combinations were done by an earlier run")
    if json:
        print_json(vars(swept))
        return
    kept = "no positions" if swept.answers_only else f"{swept.positions:,} positions"
    print(f"Swept {swept.name}: {swept.tasks:,} tasks, {kept}, {size_text(swept.size)}")
    if swept.invalid:
        print(f"{swept.invalid:,} combination(s) are no valid task; the reasons are in {swept.name}.invalid")
