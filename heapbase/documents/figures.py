"""Matplotlib without its global state: the page draws from several threads."""

import io
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal

from heapbase.documents.layout import printable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PictureFormat = Literal["png", "svg"]
INK, FAINT = "#1c2433", "#667085"
_DPI = 170
_STYLE: Any = {"font.family": "DejaVu Sans", "text.parse_math": False, "text.usetex": False, "svg.hashsalt": "heapbase"}
_LOCK = threading.Lock()


def render(draw: Callable[["Figure"], None], width: float, height: float, kind: PictureFormat) -> bytes:
    """A picture of that size in inches. The same drawing gives the same bytes."""
    import matplotlib
    from matplotlib.figure import Figure
    from matplotlib.text import Text

    with _LOCK, matplotlib.rc_context(_STYLE):
        figure, data = Figure((width, height), dpi=_DPI, facecolor="white"), io.BytesIO()
        draw(figure)
        for text in figure.findobj(Text):
            text.set_text(printable(text.get_text()))
        figure.savefig(data, format=kind, dpi=_DPI, metadata={"Date": None} if kind == "svg" else None)
    return data.getvalue()
