"""`write`: a task as a statement."""

import os
from collections.abc import Iterator
from pathlib import Path

from heapbase.documents.model import Document, Paragraph
from heapbase.documents.writing import DOCUMENT_FORMATS, write_document
from heapbase.files import write_file
from heapbase.language.writing.statement import Statement, word_task
from heapbase.tasks import flags, sources
from heapbase.tasks.flags import RangesArgument
from heapbase.tasks.sources import TaskArgument
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.rules.choices import branches_of, choices_of
from heapbase_builder.rules.spec import TaskSpec
from heapbase_builder.rules.task import model_of
from heapbase_builder.rules.written import SpecWriter

# Programs open these as something other than plain text.
_OTHER_FORMATS = (
    *(".doc", ".docm", ".dot", ".dotx", ".odt", ".rtf", ".pages", ".epub", ".djvu", ".xps", ".ppt", ".pptx", ".odp"),
    *(".xls", ".xlsx", ".xlsm", ".ods", ".parquet", ".png", ".jpg", ".jpeg", ".gif", ".bmp", ".svg", ".tif", ".tiff"),
    *(".webp", ".zip", ".rar", ".7z", ".gz", ".exe"),
)


def write(task: TaskArgument, range: RangesArgument = None, *, out: str | os.PathLike[str] | None = None) -> str:
    """A task as an exam-style statement in Russian. What cannot be said exactly is refused.

    `range` picks a member of a family, or gives an unknown another range. `out` is a file to write: .docx, .pdf,
    or plain text in UTF-8.

    >>> print(write("demo-2022").splitlines()[2])
    Перед началом игры в куче S камней; 1 ≤ S ≤ 28.
    """
    path = None if out is None else Path(out)
    if path and path.suffix.lower() in _OTHER_FORMATS:
        raise InputError(Message("writing.format", path=path, formats=", ".join((*DOCUMENT_FORMATS, ".txt"))))
    source = sources.load_one(task).source
    if source.doubts:
        name, doubt = next(iter(source.doubts.items()))
        raise InputError(Message("writing.doubtful", name=name, doubt=doubt))
    spec = flags.with_ranges(source.spec, flags.parse_ranges(range))
    if choices := " ".join(_choices(spec)):
        raise InputError(Message("writing.family", flags=choices))
    statement = word_task(spec)
    if path:
        _save(statement, path)
    return statement.text


def _save(statement: Statement, path: Path) -> None:
    if path.suffix.lower() in DOCUMENT_FORMATS:
        questions = (Paragraph(text, heading) for heading, text in statement.headed.items())
        write_document(Document("", [*map(Paragraph, statement.rules), *questions]), path)
    else:
        write_file(path, statement.text)


def _choices(spec: TaskSpec) -> Iterator[str]:
    """A flag for each parameter that still has several values."""
    choices = choices_of(spec)
    yield from (f'--range "{name}={texts[0]}"' for name, texts in choices.items() if len(texts) > 1)
    model = model_of(branches_of(spec)[0].spec)
    for parameter in model.parameters:
        values = parameter.values
        if isinstance(values, tuple) and len(set(values)) > 1:
            yield f"--range {parameter.name}={values[0]}"
        elif not isinstance(values, tuple) and values.low != values.high:
            yield f"--range {parameter.name}={SpecWriter(model).text(values.low, tight=True)}"
