"""A document as HTML for a notebook, with its pictures inside."""

from base64 import b64encode
from html import escape
from typing import assert_never

from heapbase.documents.model import Block, Code, Document, Grid, HalfPage, Heading, PageBreak, Paragraph, Picture
from heapbase.markup import element, html_table


def render_html(document: Document) -> str:
    title = element("h2", document.title) if document.title else ""
    return f"<div>{title}{''.join(map(_block_html, document.blocks))}</div>"


def _block_html(block: Block) -> str:
    match block:
        case Heading(text, level):
            return element(f"h{level + 2}", text)
        case Paragraph(text, lead):
            return f"<p>{element('b', lead)} {element('span', text)}</p>"
        case Grid(header, rows):
            return html_table(header, rows)
        case Picture(png, caption):
            source = f"data:image/png;base64,{b64encode(png).decode()}"
            image = f'<img src="{source}" alt="{escape(caption)}" style="max-width: 100%; max-height: 24em">'
            return f"<figure>{image}{element('figcaption', caption)}</figure>"
        case Code(text):
            return element("pre", text)
        case HalfPage(blocks):
            return "".join(map(_block_html, blocks))
        case PageBreak():
            return "<hr>"
        case _:
            assert_never(block)
