"""`heapbase check`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from heapbase.cli.options import JsonOption
from heapbase.cli.output import print_json, progress_bar, say, spoken
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message

if TYPE_CHECKING:
    from heapbase.teaching.checking.review import Review

HELP = Message("check.help")
_HAS_FINDINGS = 1


def command(
    tasks: Annotated[list[str], Argument(help=spoken(Message("check.help_tasks")), show_default=False)],
    store: Annotated[Path | None, Option("--store", help=spoken(Message("check.help_store")))] = None,
    json: JsonOption = False,
) -> None:
    from heapbase.tasks import sources
    from heapbase.teaching.checking.review import review
    from heapbase_builder.store.store import Store

    entries, status = [entry for task in tasks for entry in sources.load(task)], 0
    for entry in entries:
        try:
            with progress_bar() as progress:
                found = review(entry, progress, Store(store) if store else None)
        except InputError as error:
            if len(entries) == 1:
                raise
            say(Message("cli.error", error=Message("common.at", place=entry.label, problem=error)))
            status = error.exit_status
            continue
        if json:
            print_json({**asdict(found), "clean": found.clean})
        else:
            _print(found)
        if not found.clean:
            status = max(status, _HAS_FINDINGS)
    raise Exit(status)


def _print(found: "Review") -> None:
    from heapbase.teaching.checking.draft import answers_text

    answers = answers_text({name: tuple(answer) for name, answer in found.answers.items()})
    print(spoken(Message("check.key", task=found.task, answers=answers)))
    for finding in found.findings:
        print(f"{finding.code}: {spoken(finding.message)}")
    print(spoken(Message("check.clean") if found.clean else Message("check.found", count=len(found.findings))))
