import os
from dataclasses import dataclass
from pathlib import Path

from heapbase.teaching.lesson.key import KEY_FILE, read_key, read_records
from heapbase.teaching.lesson.marking import Mark, mark_all
from heapbase.teaching.lesson.marks_sheet import MARKS_FORMATS, write_marks
from heapbase.teaching.lesson.responses import read_responses
from heapbase_builder.errors import InputError

_OWN_FILES = (KEY_FILE, "key.xlsx", "responses.xlsx")


@dataclass(frozen=True)
class Grades:
    """A mark for each row of responses, in their order, and the `file` that they were written to."""

    file: Path
    questions: tuple[str, ...]
    marks: tuple[Mark, ...]


def grade(
    dir: str | os.PathLike[str], responses: str | os.PathLike[str], *, out: str | os.PathLike[str] | None = None
) -> Grades:
    """Mark a class's `responses` (XLSX or CSV) by the key.csv in `dir`, and write `out`: by default dir/marks.xlsx.

    A cell or a row that is in doubt is not scored: its points are None, and the mark's `problems` say why.
    """
    folder, source = Path(dir), Path(responses)
    target = folder / "marks.xlsx" if out is None else Path(out)
    if target.suffix.lower() not in MARKS_FORMATS:
        raise InputError(f"--out: '{target}' must end in {' or '.join(MARKS_FORMATS)}")
    key = read_key(folder)
    for kept in (source, *(folder / name for name in _OWN_FILES)):
        if kept.exists() and target.exists() and target.samefile(kept):
            raise InputError(f"the marks would replace '{kept}'; choose another file with --out")
    questions = tuple(next(iter(key.values())))
    sizes = {name: max(len(answers[name]) for answers in key.values()) for name in questions}
    marks = mark_all(read_responses(source, sizes), read_records(folder, key))
    write_marks(marks, questions, target)
    return Grades(target, questions, tuple(marks))
