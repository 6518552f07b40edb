"""`heapbase solve`."""

from typing import Annotated

from typer import Argument, Exit, Option

from heapbase.cli.options import EndOption, JsonOption, MovesOption, RangeOption, StartOption, StoreOption, WinnerOption
from heapbase.cli.output import print_json, progress_bar, say, say_warnings, spoken, user_language
from heapbase_builder.errors import HeapbaseError, InputError
from heapbase_builder.messages import Message

HELP = Message("solve.help")


def command(
    tasks: Annotated[list[str] | None, Argument(help=spoken(Message("solve.help_tasks")), show_default=False)] = None,
    moves: MovesOption = None,
    end: EndOption = None,
    winner: WinnerOption = None,
    start: StartOption = None,
    range: RangeOption = None,
    name: Annotated[str | None, Option("--name", help=spoken(Message("solve.help_name")))] = None,
    show_sql: Annotated[bool, Option("--show-sql", help=spoken(Message("solve.help_show_sql")))] = False,
    json: JsonOption = False,
    store: StoreOption = None,
) -> None:
    from heapbase.api.arguments import gather
    from heapbase.cli.solution_text import solution_json, solution_lines
    from heapbase.engine.solving.batch import TaskBatch
    from heapbase_builder.store.store import Store

    try:
        tables = Store(store)
        entries = gather(tasks or [], moves=moves, end=end, winner=winner, start=start, ranges=range, name=name)
    except InputError as error:
        for label in tasks if tasks and json else ["-"]:
            _report(label, error, as_json=json)
        raise Exit(error.exit_status) from None
    exit_status = 0
    with TaskBatch(entries, tables, name) as batch:
        for place, entry in enumerate(entries):
            try:
                with progress_bar() as progress:
                    solution = batch.solution(place, progress)
            except HeapbaseError as error:
                exit_status = max(exit_status, error.exit_status)
                _report(entry.label, error, as_json=json)
                continue
            if json:
                print_json(solution_json(solution) | ({"sql": solution.sql} if show_sql else {}))
                continue
            print(*solution_lines(solution, entry.source, user_language(), with_sql=show_sql), sep="\n", flush=True)
            say_warnings(solution.warnings)
            if entry is not entries[-1]:
                print()
    raise Exit(exit_status)


def _report(label: str, error: HeapbaseError, *, as_json: bool) -> None:
    names_its_task = label in ("-", *str(error).split("'"))
    say(Message("cli.error", error=error if names_its_task else Message("common.at", place=label, problem=error)))
    if draft := getattr(error, "draft", None):
        say(Message("solve.draft", draft=draft))
    if as_json:
        print_json({"task": label, "error": str(error)})
