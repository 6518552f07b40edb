"""What `variants` and `paper` share: their options, and the report on a set."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from heapbase.cli.output import print_json, print_table, say, say_warnings, spoken
from heapbase_builder.messages import Message

if TYPE_CHECKING:
    from heapbase.teaching.lesson.class_set import ClassSet

FolderOption = Annotated[Path, Option("--out", help=spoken(Message("lesson.help_out")))]
PerPageOption = Annotated[int, Option("--per-page", help=spoken(Message("lesson.help_per_page")))]
CompactOption = Annotated[bool, Option("--compact", help=spoken(Message("lesson.help_compact")))]
ForceOption = Annotated[bool, Option("--force", help=spoken(Message("lesson.help_force")))]


def report_set(made: "ClassSet", *, json: bool) -> None:
    """Print a class set's key, as a table or as JSON lines."""
    if json:
        for one in made.variants:
            print_json({"variant": one.number, "parameters": one.parameters, "answers": one.answers})
    else:
        questions = list(dict.fromkeys(name for one in made.variants for name in one.answers))
        rows = [
            [one.number, *one.parameters.values(), *(" ".join(map(str, one.answers.get(q, ()))) for q in questions)]
            for one in made.variants
        ]
        print_table([spoken(Message("lesson.variant")), *made.variants[0].parameters, *questions], rows)
    say_warnings(made.warnings)
    names = ", ".join(path.name for path in made.files if path.parent == made.folder)
    facts = {"count": len(made.variants), "folder": made.folder, "files": names, "code": made.code}
    if made.seed is None:
        say(Message("lesson.wrote", **facts))
    else:
        say(Message("lesson.wrote_with_seed", seed=made.seed, **facts))
