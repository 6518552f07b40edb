from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from heapbase.cli.options import EndOption, JsonOption, MovesOption, RangeOption, StartOption, StoreOption, WinnerOption
from heapbase.cli.output import print_json, progress_bar, say
from heapbase_builder.errors import HeapbaseError, InputError

if TYPE_CHECKING:
    from heapbase.results import Solution

_MOST_RUNS = 60
_WORDS = {
    "en": {"answer": "Answer", "fits": "all that fit", "none": "none", "table": "Table", "total": "in all"},
    "ru": {"answer": "Ответ", "fits": "все подходящие значения", "none": "нет", "table": "Таблица", "total": "всего"},
}
_RUSSIAN_STATUS = {"bounded": "не доказан", "ambiguous": "неоднозначен", "unread": "вопрос не понят"}


def command(
    tasks: Annotated[
        list[str] | None, Argument(help="Catalogue names, task files, statements, or - for stdin.", show_default=False)
    ] = None,
    moves: MovesOption = None,
    end: EndOption = None,
    winner: WinnerOption = None,
    start: StartOption = None,
    range: RangeOption = None,
    name: Annotated[str | None, Option("--name", help="The table's name. Default: made from the task's.")] = None,
    show_sql: Annotated[bool, Option("--show-sql", help="Print the SQL behind each answer.")] = False,
    json: JsonOption = False,
    store: StoreOption = None,
) -> None:
    """Answer the questions of tasks, building the tables that they need."""
    from heapbase.api.solve import gather, solve_entry
    from heapbase.tasks.sources import Entry
    from heapbase_builder.store.store import Store

    try:
        entries = gather(tasks or [], moves=moves, end=end, winner=winner, start=start, ranges=range, name=name)
    except InputError as error:
        entries = [Entry(label, None, error) for label in (tasks if tasks and json else ["-"])]
    exit_status = 0
    for entry in entries:
        try:
            with progress_bar() as progress:
                solution = solve_entry(entry, Store(store), progress, name)
        except HeapbaseError as error:
            exit_status = max(exit_status, error.exit_status)
            say(f"error: {error}" if entry.label in ("-", *str(error).split("'")) else f"error: {entry.label}: {error}")
            if draft := getattr(error, "draft", None):
                say(f"\nA draft task file with what was understood:\n\n{draft}")
            if json:
                print_json({"task": entry.label, "error": str(error)})
            continue
        if json:
            shown = {key: getattr(solution, key) for key in ("task", "table", "answers", "status")}
            print_json(
                shown
                | {"warnings": [{"code": notice.code, "message": notice.message} for notice in solution.warnings]}
                | ({"sql": solution.sql} if show_sql else {})
            )
        else:
            _show(solution, "ru" if entry.source.understood else "en", show_sql, last=entry is entries[-1])
    raise Exit(exit_status)


def _show(solution: "Solution", language: str, show_sql: bool, last: bool) -> None:
    words = _WORDS[language]
    print(*([solution.task] if solution.task != "-" else []), solution.understood, "", sep="\n")
    for question, answer in solution.answers.items():
        status = solution.status[question]
        shown = " ".join(map(str, answer)) if 0 < len(answer) <= 12 else _runs(answer, words)
        line = f"{words['answer']} {question}: {shown}"
        if status != "exact":
            line += f"  [{_RUSSIAN_STATUS[status] if language == 'ru' else status}]"
        if solution.fits[question] not in ([], [answer]):
            line += f"    ({words['fits']}: {'; '.join(_runs(fits, words) for fits in solution.fits[question])})"
        print(line)
    print(f"\n{words['table']}: {solution.table}", flush=True)
    for question, sql in solution.sql.items() if show_sql else ():
        print(f"\n-- question {question}\n{sql};")
    for notice in solution.warnings:
        say(f"warning ({notice.code}): {notice.message}")
    if not last:
        print()


def _runs(values: Sequence[int | tuple[int, ...]], words: dict[str, str]) -> str:
    """The values with long runs as 18..68, cut short if even that is too long to read."""
    runs: list[list[int | tuple[int, ...]]] = []
    for value in values:
        if runs and isinstance(value, int) and runs[-1][-1] == value - 1:
            runs[-1].append(value)
        elif len(runs) == _MOST_RUNS:
            return f"{_runs([one for run in runs for one in run], words)} ... {len(values):,} {words['total']}"
        else:
            runs.append([value])
    return (
        " ".join(f"{run[0]}..{run[-1]}" if len(run) > 4 else " ".join(map(str, run)) for run in runs) or words["none"]
    )
