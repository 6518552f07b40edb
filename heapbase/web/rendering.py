"""HTML from templates, in which all text is escaped."""

from base64 import b64encode
from math import ceil
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from heapbase.documents.drawing import Lettering
from heapbase.language.morphology import counted
from heapbase.language.writing.summary import question_title
from heapbase.language.writing.titles import question_name
from heapbase.teaching.doubts import casts_doubt
from heapbase.teaching.explaining import words
from heapbase.teaching.explaining.strategy import Figure
from heapbase.teaching.plotting.legend import LOOKS, look_of
from heapbase.web.doubts import BY_HAND
from heapbase.web.form import conditions, moves, questions
from heapbase.web.wording import error_text, in_russian, sentence

_SMALLEST_TEXT_PIXELS = 12
_LOADER = PackageLoader("heapbase.web")
_TEMPLATES = Environment(
    loader=_LOADER, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)


def look_class(code: str) -> str:
    """The CSS class of a value such as W2."""
    return f"look-{list(LOOKS.values()).index(look_of(code))}"


def thousands(number: int) -> str:
    return f"{number:,}".replace(",", words.NO_BREAK)


def _image(figure: Figure) -> dict[str, object]:
    """The attributes of an image that is large enough for its smallest text to be read."""
    drawing = figure.drawing()
    scale = _SMALLEST_TEXT_PIXELS / min(shape.size for shape in drawing.shapes if isinstance(shape, Lettering))
    return {
        "src": "data:image/svg+xml;base64," + b64encode(drawing.render("svg")).decode(),
        "alt": figure.caption,
        "width": ceil(drawing.width * scale) + 1,
        "height": ceil(drawing.height * scale) + 1,
    }


_TEMPLATES.filters |= {
    "look": look_class,
    "image": _image,
    "kind": lambda piece: type(piece).__name__,
    "counted": counted,
    "unbroken": words.unbroken,
    "thousands": thousands,
    "in_russian": in_russian,
    "sentence": sentence,
    "error_text": error_text,
    "question_title": question_title,
    "question_name": question_name,
}
_TEMPLATES.tests["doubting"] = casts_doubt
# What the form's lists offer.
_TEMPLATES.globals |= {"conditions": conditions, "moves": moves, "questions": questions, "BY_HAND": BY_HAND}


def render(template: str, /, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(**values)


def error_html(error: Exception) -> str:
    return render("error.html", error=error)
