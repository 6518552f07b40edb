"""A document as DOCX."""

import io
import re
from collections.abc import Sequence
from datetime import UTC, datetime
from html import escape
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.table import WD_ROW_HEIGHT_RULE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.image.image import Image
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.oxml.shape import CT_Inline
from docx.parts.image import ImagePart
from docx.shared import Mm, Pt, RGBColor

from heapbase.documents import layout
from heapbase.documents.layout import printable
from heapbase.documents.model import Block, Code, Document, Grid, HalfPage, Heading, PageBreak, Paragraph, Picture

_FONT = "Times New Roman"
# Style: size, space before, space after; in points, for type of 12.
_STYLES = {
    "Normal": (12, 0, 6),
    "Title": (18, 0, 10),
    "Heading 1": (15, 12, 6),
    "Heading 2": (13, 10, 4),
    "Heading 3": (12, 8, 4),
    "Caption": (10, 2, 8),
    "Cell": (10.5, 2, 2),
    "Code": (9.5, 2, 8),
}
_UNBROKEN_ROWS = 12
_BREAKS = {"\n": "<w:br/>", "\t": "<w:tab/>"}


def render(document: Document) -> bytes:
    word = _blank(document)
    if document.title:
        _paragraph(word, document.title, "Title")
    breaking = after_grid = False
    for block in document.blocks:
        if isinstance(block, PageBreak):
            breaking = True
            continue
        # A break in a paragraph of its own would leave an empty page after a full one.
        if isinstance(block, Grid) and (breaking or after_grid):
            word.add_paragraph().paragraph_format.page_break_before = breaking
        if (first := _add(word, block)) is not None:
            first.paragraph_format.page_break_before = breaking or None
            if after_grid:
                first.paragraph_format.space_before = Pt(10)
        breaking, after_grid = False, isinstance(block, Grid)
    if document.blocks and isinstance(document.blocks[-1], HalfPage):
        # Word ends a document with a paragraph, and one of full height would begin another page.
        last = word.add_paragraph().paragraph_format
        last.line_spacing, last.space_after = Pt(1), Pt(0)
    stream = io.BytesIO()
    word.save(stream)
    return stream.getvalue()


def _blank(document: Document) -> Any:
    title, scale = printable(document.title), layout.type_size(document) / 12
    room = 0.5 if document.dense else 1
    word: Any = docx.Document()
    facts = word.core_properties
    facts.title, facts.author, facts.comments, facts.language = title[:255], "", "", "ru-RU"
    facts.created = facts.modified = datetime.now(UTC)
    page = word.sections[0]
    page.page_width, page.page_height = Mm(layout.PAGE_WIDTH), Mm(layout.PAGE_HEIGHT)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(layout.margin(document))
    page.header_distance = page.footer_distance = Mm(layout.margin(document) / 2)
    for language in word.styles.element.iter(qn("w:lang")):
        language.set(qn("w:val"), "ru-RU")
    for name, (size, before, after) in _STYLES.items():
        style = word.styles[name] if name in word.styles else word.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        for inherited in style.element.xpath(".//w:rFonts | .//w:pBdr"):  # theme fonts would override ours
            inherited.getparent().remove(inherited)
        font, spacing = style.font, style.paragraph_format
        font.name, font.size = "Courier New" if name == "Code" else _FONT, Pt(round(2 * size * scale) / 2)
        font.color.rgb, font.bold = RGBColor(0, 0, 0), name.startswith(("Title", "Heading"))
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before * room), Pt(after * room), 1
    word.styles["Code"].paragraph_format.keep_together = True
    if not any(isinstance(block, HalfPage) for block in document.blocks):
        _number_pages(page.footer.paragraphs[0])
    return word


def _number_pages(footer: Any) -> None:
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer._p.append(OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"}))
    footer._p[-1].append(footer.add_run("1")._r)


def _paragraph(word: Any, text: str, style_id: str) -> Any:
    paragraph = word.add_paragraph(printable(text))
    paragraph._p.style = style_id  # given a name, python-docx would search all the styles each time
    return paragraph


def _add(word: Any, block: Block) -> Any:
    """Returns the block's first paragraph, unless it is a table."""
    match block:
        case Heading(text, level):
            return _paragraph(word, text, f"Heading{min(max(level, 1), 3)}")
        case Paragraph(text, lead):
            paragraph = word.add_paragraph()
            if lead:
                paragraph.add_run(f"{printable(lead)} ").bold = True
            paragraph.add_run(printable(text))
            return paragraph
        case Code(text):
            return _paragraph(word, text.rstrip("\n"), "Code")
        case Picture(_, caption):
            paragraph = word.add_paragraph()
            paragraph.add_run()._r.add_drawing(_inline_picture(word.part, block))
            paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER
            if caption:
                paragraph.paragraph_format.keep_with_next = True
                _paragraph(word, caption, "Caption").alignment = WD_ALIGN_PARAGRAPH.CENTER
            return paragraph
        case Grid():
            _add_grid(word, block)
        case HalfPage(blocks):
            _add_half_page(word, blocks)
    return None


def _inline_picture(part: Any, picture: Picture) -> Any:
    """python-docx's own way searches the document, and hashes every picture in it, for each that it adds."""
    image, number = Image.from_blob(picture.png), len(part.rels)
    stored = ImagePart.from_image(image, PackURI(f"/word/media/image{number}.png"))
    size = image.scaled_dimensions(Mm(layout.picture_width(picture)))
    return CT_Inline.new_pic_inline(number, part.relate_to(stored, RELATIONSHIP_TYPE.IMAGE), image.filename, *size)


def _add_half_page(word: Any, blocks: Sequence[Block]) -> None:
    """A table of one row that no page break splits, with the line to cut along as its border."""
    table = word.add_table(1, 1)
    row, cell = table.rows[0], table.cell(0, 0)
    row._tr.get_or_add_trPr().append(OxmlElement("w:cantSplit"))
    row.height, row.height_rule = Mm(layout.HALF_PAGE), WD_ROW_HEIGHT_RULE.AT_LEAST
    borders = OxmlElement("w:tcBorders")
    borders.append(OxmlElement("w:bottom", {qn("w:val"): "dashed", qn("w:sz"): "4", qn("w:color"): "777777"}))
    cell._tc.get_or_add_tcPr().append(borders)
    cell._tc.remove(cell.paragraphs[0]._p)
    for block in blocks:
        _add(cell, block)
    # Word would keep a row with the next for the sake of its heading.
    for paragraph in cell.paragraphs:
        paragraph.paragraph_format.keep_with_next = False


def _add_grid(word: Any, grid: Grid) -> None:
    widths, centred = layout.column_widths(grid), layout.centred_columns(grid)
    if not widths:
        return
    table = word.add_table(0, len(widths))
    table._tbl.tblStyle_val = "TableGrid"
    table.autofit = False
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Mm(width)
    header, *rows = zip(*layout.columns_of(grid), strict=True)
    if grid.header:
        cells = [
            _cell(text, width, centred=True, kept=True, is_header=True)
            for text, width in zip(header, widths, strict=True)
        ]
        table._tbl.append(_row(cells, "<w:cantSplit/><w:tblHeader/>"))
    for number, texts in enumerate(rows, 1):
        kept = number < len(rows) <= _UNBROKEN_ROWS
        columns = zip(texts, widths, centred, strict=True)
        cells = [_cell(text, width, centred=centre, kept=kept) for text, width, centre in columns]
        table._tbl.append(_row(cells, "<w:cantSplit/>"))


def _row(cells: Sequence[str], settings: str) -> Any:
    """Rows are written as XML, since python-docx takes ten times as long over each of a class set's many cells."""
    return parse_xml(f"<w:tr {nsdecls('w')}><w:trPr>{settings}</w:trPr>{''.join(cells)}</w:tr>")


def _cell(text: str, width: float, *, centred: bool, kept: bool, is_header: bool = False) -> str:
    """A cell that is `kept` stays on the page of the next row."""
    shade, bold = ('<w:shd w:val="clear" w:fill="EEEEEE"/>', "<w:rPr><w:b/></w:rPr>") if is_header else ("", "")
    keeping, alignment = "<w:keepNext/>" if kept else "", '<w:jc w:val="center"/>' if centred else ""
    pieces = re.split("([\t\n])", escape(printable(text)))
    content = "".join(_BREAKS.get(piece, f'<w:t xml:space="preserve">{piece}</w:t>') for piece in pieces if piece)
    return (
        f'<w:tc><w:tcPr><w:tcW w:type="dxa" w:w="{Mm(width).twips}"/>{shade}<w:vAlign w:val="center"/></w:tcPr>'
        f'<w:p><w:pPr><w:pStyle w:val="Cell"/>{keeping}{alignment}</w:pPr><w:r>{bold}{content}</w:r></w:p></w:tc>'
    )
