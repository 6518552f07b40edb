"""What all commands print with: results on stdout, messages and progress on stderr."""

import codecs
import json
import locale
import os
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

from heapbase_builder.messages import Language, Message, worded
from heapbase_builder.progress import Progress, silent

if TYPE_CHECKING:
    from heapbase.results import Notice

_STAND_INS = {"≥": ">=", "≤": "<=", "≠": "!=", "−": "-", "×": "*", "→": "->", "…": "...", "—": "-", "–": "-"}
_STAND_INS |= {"⌈": "ceil(", "⌉": ")", "⌊": "floor(", "⌋": ")"}
_QUIET_SECONDS = 0.7


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    """Redirected output on Windows is cp1251, which lacks mathematical signs."""
    if not isinstance(error, UnicodeEncodeError):
        raise error
    return "".join(_STAND_INS.get(sign, "?") for sign in error.object[error.start : error.end]), error.end


codecs.register_error("heapbase", _stand_in)


def user_language() -> Language:
    """The language to print in: HEAPBASE_LANGUAGE's, or else the system's. Any but Russian gives English."""
    settings = (os.environ.get(name) for name in ("HEAPBASE_LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    # Windows sets none of these, and calls its locale "Russian_Russia".
    setting = next(filter(None, settings), None) or locale.setlocale(locale.LC_CTYPE)
    return Language.RUSSIAN if setting.strip().lower().startswith("ru") else Language.ENGLISH


def spoken(text: object) -> str:
    """A message or an error in the user's language."""
    return worded(text, user_language())


def say(message: object) -> None:
    """Tell the user something that is not a result."""
    print(spoken(message), file=sys.stderr)


def say_warnings(notices: "Iterable[Notice]") -> None:
    for notice in notices:
        say(Message("cli.warning", code=notice.code, message=notice.message))


def print_json(value: object) -> None:
    """One line, in ASCII so that it survives any console encoding."""
    print(json.dumps(value, default=str), flush=True)


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Print rows in aligned columns under their header."""
    cells = [["NULL" if value is None else str(value) for value in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(header, *cells, strict=True)]
    numeric = [any(type(row[index]) in (int, float) for row in rows) for index in range(len(header))]
    for line in (header, ["-" * width for width in widths], *cells):
        padded = zip(line, widths, numeric, strict=True)
        print("  ".join(text.rjust(width) if right else text.ljust(width) for text, width, right in padded).rstrip())


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar with the time left. It appears only on a terminal, and only once the job has proved to be long."""
    if not sys.stderr.isatty():
        yield silent
        return
    began = time.monotonic()
    with ExitStack() as stack:
        shown: list[Any] = []

        def report(stage: str, done: int, total: int) -> None:
            if time.monotonic() - began < _QUIET_SECONDS:
                return
            if not shown:
                from rich.console import Console
                from rich.progress import Progress as Bar

                bar = Bar(console=Console(stderr=True), transient=True, redirect_stdout=False)
                shown.extend([stack.enter_context(bar), bar.add_task(spoken(stage))])
            shown[0].update(shown[1], description=spoken(stage), completed=done, total=total or None)

        yield report
