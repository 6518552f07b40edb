"""The statements in a Jupyter notebook: its text cells, or the comments of its code."""

import re

import msgspec

from heapbase.tasks.formats.signs import PICTURE
from heapbase.tasks.vocabulary import describes_game

_IMAGE = re.compile(r"!\[[^\]\n]{0,200}\]\([^)\n]*+\)|<img\b[^<>]*+>")
# Those that stand before the first line of code.
_OPENING_COMMENTS = re.compile(r"(?:\s*+(?:#.*+|\"{3}(?s:.*?)\"{3}|'{3}(?s:.*?)'{3}))*+")


class _NotebookCell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_NotebookCell]


def notebook_text(json: str) -> str:
    texts, comments = [], []
    for cell in msgspec.json.decode(json, type=_Notebook).cells:
        source = "".join(cell.source)
        if cell.cell_type != "code":
            texts.append(_IMAGE.sub(PICTURE, source))
        elif opening := _OPENING_COMMENTS.match(source):
            comments.append(re.sub(r"(?m)^[ \t]*#+ ?|\"{3}|'{3}", "", opening[0]))
    text = "\n".join(texts)
    return text if describes_game(text) else "\n".join(comments)
