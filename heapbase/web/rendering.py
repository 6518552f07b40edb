"""HTML from templates, in which all text is escaped."""

from base64 import b64encode
from collections.abc import Iterable
from itertools import groupby
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from heapbase.language.morphology import counted
from heapbase.language.reading.errors import Span
from heapbase.teaching.explaining import words
from heapbase.teaching.explaining.strategy import Figure
from heapbase.teaching.plotting.legend import LOOKS, look_of
from heapbase.web.messages import error_text

_LOADER = PackageLoader("heapbase.web")
_TEMPLATES = Environment(
    loader=_LOADER, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)


def look_class(code: str) -> str:
    """The CSS class of a value such as W2."""
    return f"look-{list(LOOKS.values()).index(look_of(code))}"


def _figure_source(figure: Figure) -> str:
    return "data:image/svg+xml;base64," + b64encode(figure.drawing().render("svg")).decode()


_TEMPLATES.filters |= {
    "look": look_class,
    "figure_source": _figure_source,
    "kind": lambda piece: type(piece).__name__,
    "counted": counted,
    "unbroken": words.unbroken,
    "thousands": lambda number: f"{number:,}".replace(",", words.NO_BREAK),
}


def render(template: str, /, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(**values)


def error_html(error: Exception) -> str:
    text, detail = error_text(error)
    return render("error.html", text=text, detail=detail)


def highlighted(text: str, spans: Iterable[Span]) -> list[tuple[str, bool]]:
    """The text in pieces, each inside the spans or outside them."""
    inside = bytearray(len(text))
    for start, end in spans:
        inside[start:end] = b"\1" * len(inside[start:end])
    runs = groupby(zip(text, inside, strict=True), key=lambda pair: pair[1])
    return [("".join(letter for letter, _ in run), bool(is_inside)) for is_inside, run in runs]
