from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from heapbase.cli.options import JsonOption, StoreOption
from heapbase.cli.output import print_json, print_table, progress_bar, say


def command(
    family: Annotated[str, Argument(help="A catalogue name such as one-heap, a family file, or a sweep's name.")],
    out: Annotated[Path, Option("--out", help="A new or empty folder for the set.")],
    count: Annotated[int, Option("--count", help="How many variants.")] = 30,
    seed: Annotated[int | None, Option("--seed", help="The same seed gives the same set. Default: a new one.")] = None,
    where: Annotated[
        str | None, Option("--where", help='An SQL condition on the family\'s tasks, such as "goal < 100".')
    ] = None,
    force: Annotated[bool, Option("--force", help="Move an earlier set in the folder aside, to FOLDER.old.")] = False,
    json: JsonOption = False,
    store: StoreOption = None,
) -> None:
    """Make a class set: papers, the key, worked solutions, a Moodle file and a form for the responses."""
    from heapbase.api.variants import variants

    with progress_bar() as progress:
        made = variants(
            family, count=count, seed=seed, out=out, where=where, force=force, store=store, progress=progress
        )
    if json:
        for one in made.variants:
            print_json({"variant": one.number, "parameters": one.parameters, "answers": one.answers})
    else:
        first = made.variants[0]
        rows = [
            [one.number, *one.parameters.values(), *(" ".join(map(str, answer)) for answer in one.answers.values())]
            for one in made.variants
        ]
        print_table(["variant", *first.parameters, *first.answers], rows)
    for notice in made.warnings:
        say(f"warning ({notice.code}): {notice.message}")
    names = ", ".join(path.name for path in made.files if path.parent == made.folder)
    say(f"wrote {len(made.variants)} variant(s), seed {made.seed}, to {made.folder}: {names}, tasks")
