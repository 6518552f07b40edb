"""Pieces of HTML for notebooks. All text is escaped."""

from collections.abc import Iterable, Sequence
from html import escape


def element(tag: str, text: object) -> str:
    """Line breaks and spaces are kept. The classes keep Jupyter from reading $...$ as a formula."""
    style = 'style="text-align: left; white-space: pre-wrap" class="tex2jax_ignore mathjax_ignore"'
    return f"<{tag} {style}>{escape(str(text))}</{tag}>"


def html_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    head = "".join(element("th", title) for title in header)
    body = "".join(f"<tr>{''.join(element('td', cell) for cell in row)}</tr>" for row in rows)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
