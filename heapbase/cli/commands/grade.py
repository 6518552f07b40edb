from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from heapbase.cli.options import JsonOption
from heapbase.cli.output import print_json, print_table, say
from heapbase_builder.errors import InputError

if TYPE_CHECKING:
    from heapbase.teaching.lesson.marking import Mark


def command(
    dir: Annotated[Path, Argument(help="The folder that `variants` wrote.")],
    responses: Annotated[Path, Argument(help="An .xlsx or .csv file with the columns ФИО, Вариант, 19, 20, 21.")],
    out: Annotated[Path | None, Option("--out", help="An .xlsx or .csv file. Default: DIR/marks.xlsx.")] = None,
    json: JsonOption = False,
) -> None:
    """Mark a class's responses by the key of its set. What is in doubt is reported, and not scored."""
    from heapbase.api.grade import grade

    grades = grade(dir, responses, out=out)
    if json:
        for mark in grades.marks:
            print_json(_record(mark))
    else:
        print_table(["pupil", "variant", *grades.questions, "total", "likely slips"], list(map(_line, grades.marks)))
    for mark in grades.marks:
        for problem in mark.problems:
            place = [mark.sheet, f"row {mark.row}", mark.pupil, problem.question and f"question {problem.question}"]
            say(f"warning ({problem.code}): {', '.join(filter(None, place))}: {problem.message}")
    say(f"wrote {grades.file}")
    if unscored := sum(mark.total is None for mark in grades.marks):
        say(f"error: {unscored} of {len(grades.marks)} rows have no total; mend them in '{responses}' and grade again")
        raise Exit(InputError.exit_status)


def _record(mark: "Mark") -> dict[str, object]:
    record = {name: getattr(mark, name) for name in ("pupil", "variant", "points", "total")}
    for name, notes in (("slips", mark.slips), ("problems", mark.problems)):
        if notes:
            record[name] = [{"question": note.question, "code": note.code, "message": note.message} for note in notes]
    return record


def _line(mark: "Mark") -> list[object]:
    numbers = ["?" if number is None else number for number in (mark.variant, *mark.points.values(), mark.total)]
    return [mark.pupil, *numbers, "; ".join(f"{slip.question}: {slip.message}" for slip in mark.slips)]
