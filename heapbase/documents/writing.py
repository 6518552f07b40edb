"""A document as a file, in the format that its extension names."""

import os
from pathlib import Path

from heapbase.documents.model import Document
from heapbase.files import write_file
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message

DOCUMENT_FORMATS = (".docx", ".pdf")


def write_document(document: Document, path: str | os.PathLike[str]) -> None:
    """The file appears only once it is whole."""
    path = Path(path)
    if path.suffix.lower() == ".docx":
        from heapbase.documents.word import render
    elif path.suffix.lower() == ".pdf":
        from heapbase.documents.pdf import render
    else:
        raise InputError(Message("document.bad_format", file=path))
    write_file(path, render(document))
