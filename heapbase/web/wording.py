"""Messages as the page says them: in Russian, and without the command line's advice."""

import re
from typing import NamedTuple

from heapbase.language.morphology import capital
from heapbase_builder.errors import HeapbaseError
from heapbase_builder.messages import Language, Message, templates, worded

# A message of the command line may begin with the flag that it is about.
_FLAG = re.compile(r"^--[a-z-]+: ")


class ErrorText(NamedTuple):
    """What went wrong; the place in a query, if any; and a library's own English, if the catalogue has no words."""

    text: str
    pointer: str = ""
    english: str = ""


def in_russian(text: object) -> str:
    """The message `topic.name` gives way to `page.instead_topic_name`, if the catalogue has one."""
    return _FLAG.sub("", worded(_for_the_page(text), Language.RUSSIAN))


def sentence(text: object) -> str:
    """A message on its own, with a capital and a full stop."""
    said = capital(in_russian(text))
    return said if said.endswith((".", "?", "!")) else f"{said}."


def _for_the_page(text: object) -> object:
    message = text.args[0] if isinstance(text, HeapbaseError) and text.code else text
    if not isinstance(message, Message):
        return text
    own = f"page.instead_{message.code.replace('.', '_')}"
    code = own if own.removeprefix("page.") in templates("page") else message.code
    return Message(code, **{name: _for_the_page(argument) for name, argument in message.arguments.items()})


def error_text(error: Exception) -> ErrorText:
    """Any error as the page shows it."""
    if isinstance(error, MemoryError):
        return ErrorText(sentence(Message("page.no_memory")))
    if not isinstance(error, HeapbaseError):
        return ErrorText(sentence(Message("page.internal_error")), english=str(error))
    if error.code is None:
        return ErrorText(sentence(Message("page.failed")), english=str(error))
    if error.code == "common.at":
        place, problem = (error.args[0].arguments[name] for name in ("place", "problem"))
        if type(problem) is str:
            english, _, line = problem.partition("\nLINE ")
            return ErrorText(sentence(Message("page.failed_at", place=place)), _pointer(line), english.strip())
        if isinstance(problem, Message) and problem.code == "sql.at_line":
            told = Message("common.at", place=place, problem=problem.arguments["problem"])
            return ErrorText(sentence(told), _pointer(str(problem.arguments["line"])))
    return ErrorText(sentence(error))


def _pointer(line: str) -> str:
    """A query's line and the mark under it, from what DuckDB writes after the word LINE."""
    number, _, quoted = line.partition(": ")
    query, _, mark = quoted.partition("\n")
    return f"{query}\n{mark[len(f'LINE {number}: ') :]}" if line else ""
