"""The names that a task may give to its fields, unknowns and parameters."""

import keyword
import re
from collections.abc import Iterable

from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.rules.memory import AUTOMATIC

RESERVED = (
    *("outcome", "plies", "min_plies", "depth", "grundy", "move", "unlucky", "question", "answer", "status"),
    *("heap", "other", *AUTOMATIC, "position", "filter", "constraint", "true", "false"),
)
RESERVED_PREFIXES = ("to_", "hb_", "left_", "rival_left_")


def check_names(written: Iterable[str], place: str) -> list[str]:
    """The names in lower case, if they are free and distinct."""
    checked: list[str] = []
    for spelling in written:
        name = spelling.lower()
        if not re.fullmatch(r"[A-Za-z]\w{0,39}", spelling, re.ASCII):
            raise InputError(Message("rules.not_a_name", place=place, name=spelling))
        if name in RESERVED or name.startswith(RESERVED_PREFIXES) or keyword.iskeyword(name):
            raise InputError(Message("rules.reserved_name", place=place, name=spelling))
        if name in checked:
            raise InputError(Message("rules.name_twice", place=place, name=spelling))
        checked.append(name)
    return checked
