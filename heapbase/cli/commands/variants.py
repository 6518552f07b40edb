"""`heapbase variants`."""

from typing import Annotated

from typer import Argument, Option

from heapbase.cli.class_sets import CompactOption, FolderOption, ForceOption, PerPageOption, report_set
from heapbase.cli.options import JsonOption, StoreOption
from heapbase.cli.output import progress_bar, say, spoken
from heapbase_builder.messages import Message

HELP = Message("lesson.help_variants")


def command(
    family: Annotated[str, Argument(help=spoken(Message("lesson.help_family")))],
    out: FolderOption,
    count: Annotated[int, Option("--count", help=spoken(Message("lesson.help_count")))] = 30,
    seed: Annotated[int | None, Option("--seed", help=spoken(Message("lesson.help_seed")))] = None,
    where: Annotated[str | None, Option("--where", help=spoken(Message("lesson.help_where")))] = None,
    range: Annotated[list[str] | None, Option("--range", help=spoken(Message("like.help_range")))] = None,
    catch: Annotated[bool | None, Option("--catch/--no-catch", help=spoken(Message("like.help_catch")))] = None,
    change_questions: Annotated[
        bool, Option("--change-questions", help=spoken(Message("like.help_change_questions")))
    ] = False,
    per_page: PerPageOption = 1,
    compact: CompactOption = False,
    force: ForceOption = False,
    json: JsonOption = False,
    store: StoreOption = None,
) -> None:
    from heapbase.api.variants import variants

    with progress_bar() as progress:
        made = variants(
            family,
            count=count,
            seed=seed,
            out=out,
            where=where,
            range=range,
            catch=catch,
            change_questions=change_questions,
            per_page=per_page,
            compact=compact,
            force=force,
            store=store,
            progress=progress,
        )
    report_set(made, json=json)
    if not change_questions and any(notice.code in ("uncatchable", "not_caught") for notice in made.warnings):
        say(Message("like.try_change_questions"))
