"""A document as a file, in the format that its extension names."""

import os
from pathlib import Path

from heapbase.files import replacing
from heapbase.sheets.model import Document
from heapbase_builder.errors import InputError

DOCUMENT_FORMATS = (".docx", ".pdf")


def write_document(document: Document, path: str | os.PathLike[str]) -> None:
    """The file appears only once it is whole."""
    path = Path(path)
    if path.suffix.lower() == ".docx":
        from heapbase.sheets.word import render
    elif path.suffix.lower() == ".pdf":
        from heapbase.sheets.pdf import render
    else:
        raise InputError(f"'{path}' must end in {' or '.join(DOCUMENT_FORMATS)}")
    with replacing(path) as partial:
        partial.write_bytes(render(document))
