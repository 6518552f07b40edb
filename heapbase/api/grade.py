"""`grade`: marks for a class."""

import os
from pathlib import Path

from heapbase.results import Columns
from heapbase.teaching.grading.grades import Grades, grade_files


def grade(
    dir: str | os.PathLike[str],
    responses: str | os.PathLike[str],
    *,
    out: str | os.PathLike[str] | None = None,
    columns: Columns | None = None,
    trust_key: bool = False,
) -> Grades:
    """Mark a class's `responses` (XLSX, CSV or zipped CSV), and write `out`: by default marks.xlsx beside the key.

    `dir` is the folder of a class set, or any key or sheet that heapbase wrote. A cell or a row that is in doubt is not
    scored: its points are None, and the mark's `problems` say why. `columns` names those that cannot be guessed.
    Responses that seem to be to another set are refused, unless `trust_key` is set.
    """
    target = None if out is None else Path(out)
    return grade_files(Path(dir), Path(responses), target, columns or Columns(), trust_key=trust_key)
