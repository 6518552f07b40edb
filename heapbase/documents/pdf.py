"""A document as PDF. Typst gets the text as data, never as markup, and uses only the fonts that it embeds."""

import json
import tempfile
from dataclasses import asdict
from pathlib import Path

import typst

from heapbase.documents import layout
from heapbase.documents.model import Block, Document, Grid, HalfPage, Picture
from heapbase_builder.errors import HeapbaseError
from heapbase_builder.messages import Message


def render(document: Document) -> bytes:
    with tempfile.TemporaryDirectory(prefix="heapbase-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch)
        blocks = [_data(block, folder / f"{number}.png") for number, block in enumerate(document.blocks)]
        settings = {
            "title": document.title,
            "margin": layout.margin(document),
            "size": layout.type_size(document),
            "dense": document.dense,
            "half": layout.HALF_PAGE,
            "attached": bool(document.attached_csv),
        }
        content = json.dumps(settings | {"blocks": blocks}, ensure_ascii=False)
        (folder / "table.csv").write_bytes(document.attached_csv)
        (folder / "document.json").write_text(layout.printable(content), encoding="utf-8")
        (folder / "document.typ").write_bytes(Path(__file__).with_name("document.typ").read_bytes())
        try:
            return typst.compile(str(folder / "document.typ"), format="pdf", ignore_system_fonts=True)
        except typst.TypstError as error:
            raise HeapbaseError(Message("document.no_layout", reason=error.message)) from None


def _data(block: Block, picture_file: Path) -> dict[str, object]:
    kind = {"kind": type(block).__name__}
    if isinstance(block, Picture):
        picture_file = picture_file.with_suffix(".svg") if block.svg else picture_file
        picture_file.write_bytes(block.svg.encode() or block.png)
        return {**kind, "file": picture_file.name, "width": layout.picture_width(block), "caption": block.caption}
    if isinstance(block, HalfPage):
        files = (picture_file.with_stem(f"{picture_file.stem}-{number}") for number in range(len(block.blocks)))
        return {**kind, "blocks": list(map(_data, block.blocks, files))}
    if isinstance(block, Grid):
        header, *rows = list(zip(*layout.columns_of(block), strict=True)) or [()]
        shape = {"widths": layout.column_widths(block), "centred": layout.centred_columns(block)}
        return {**kind, **shape, "header": header if block.header else (), "rows": rows}
    return kind | asdict(block)
