"""`heapbase grade`."""

import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from heapbase.cli.options import JsonOption
from heapbase.cli.output import print_json, print_table, say, spoken
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message, joined

if TYPE_CHECKING:
    from heapbase.results import Columns
    from heapbase.teaching.grading.grades import Grades
    from heapbase.teaching.grading.marking import Mark

HELP = Message("grade.help")


def command(
    dir: Annotated[Path, Argument(help=spoken(Message("grade.help_key")))],
    responses: Annotated[Path, Argument(help=spoken(Message("grade.help_responses")))],
    out: Annotated[Path | None, Option("--out", help=spoken(Message("grade.help_out")))] = None,
    column: Annotated[list[str] | None, Option("--column", help=spoken(Message("grade.help_column")))] = None,
    trust_key: Annotated[bool, Option("--trust-key", help=spoken(Message("grade.help_trust_key")))] = False,
    json: JsonOption = False,
) -> None:
    from heapbase.api.grade import grade
    from heapbase.teaching.grading.grades import WrongKeyError

    marked = partial(grade, dir, responses, out=out, columns=_named_columns(column or []))
    try:
        grades = marked(trust_key=trust_key)
    except WrongKeyError as error:
        if not (sys.stdin.isatty() and sys.stderr.isatty()):
            raise
        say(Message("grade.ask_to_go_on", error=error))
        if sys.stdin.readline().strip().casefold() not in ("y", "yes", "д", "да"):
            raise Exit(error.exit_status) from None
        grades = marked(trust_key=True)
    if json:
        for mark in grades.marks:
            print_json(_record(mark))
    else:
        titles = [Message("grade.pupil"), Message("lesson.variant"), *grades.questions]
        titles += [Message("grade.total"), Message("grade.slips")]
        print_table(list(map(spoken, titles)), [_line(mark, grades.questions) for mark in grades.marks])
    _report(grades)
    if unscored := sum(mark.is_in_doubt for mark in grades.marks):
        raise InputError(Message("grade.unscored", count=unscored, rows=len(grades.marks), file=responses))


def _named_columns(options: list[str]) -> "Columns":
    """From options such as pupil=B and 20=E; a subject that is given again gets another column."""
    from heapbase.results import Columns

    named: dict[str, list[str]] = {}
    for option in options:
        subject, _, column = (part.strip() for part in option.partition("="))
        if not subject or not column:
            raise InputError(Message("grade.bad_column_option", option=option))
        named.setdefault(subject, []).append(column)
    roles = {role: named.pop(role, []) for role in ("pupil", "variant", "group", "code")}
    return Columns(**roles, answers=named)


def _report(grades: "Grades") -> None:
    for used in grades.columns:
        pairs = [Message("common.at", place=subject, problem=place) for subject, place in used.described().items()]
        said = Message("grade.columns_used", columns=joined("; ", [*pairs]))
        say(Message("common.at", place=used.sheet, problem=said) if used.sheet else said)
    for mark in grades.marks:
        copied = [slip for slip in mark.slips if slip.code == "other_variant"][:1]
        for remark in (*mark.problems, *copied):
            place = [mark.sheet, Message("grade.row", row=mark.row), mark.pupil]
            if remark.question and remark not in copied:
                place.append(Message("grade.question", question=remark.question))
            message = Message("common.at", place=joined(", ", list(filter(None, place))), problem=remark.message)
            say(Message("cli.warning", code=remark.code, message=message))
    say(Message("cli.wrote", file=grades.file))


def _record(mark: "Mark") -> dict[str, object]:
    record = {name: getattr(mark, name) for name in ("pupil", "variant", "points", "total")}
    record |= {name: getattr(mark, name) for name in ("group", "absent") if getattr(mark, name)}
    for name, notes in (("slips", mark.slips), ("problems", mark.problems)):
        if notes:
            record[name] = [{"question": note.question, "code": note.code, "message": note.message} for note in notes]
    return record


def _line(mark: "Mark", questions: tuple[str, ...]) -> list[object]:
    pupil = f"{mark.pupil}, {mark.group}" if mark.group else mark.pupil
    if mark.absent:
        return [pupil, mark.variant or "", *("" for _ in questions), "", spoken(Message("grade.absent"))]
    numbers = (mark.variant, *(mark.points.get(name, "") for name in questions), mark.total)
    questions_of: dict[str, list[str]] = {}
    for slip in mark.slips:
        questions_of.setdefault(spoken(slip.message), []).append(str(slip.question))
    slips = "; ".join(f"{', '.join(names)}: {cause}" for cause, names in questions_of.items())
    return [pupil, *("?" if number is None else number for number in numbers), slips]
