"""Names of tables. A name is both a folder and an SQL schema, so it is kept to what is safe as either."""

import re
import unicodedata

from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message

_LONGEST = 60
_TAKEN = re.compile(r"main|temp|memory|system|information_schema|pg_catalog|con|prn|aux|nul|(com|lpt)\d")


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()


def check_name(name: str) -> str:
    """The name as it is stored: letter case is ignored."""
    name = str(name)
    folded = _folded(name)
    if not re.fullmatch(rf"\w[\w-]{{0,{_LONGEST - 1}}}", folded) or _TAKEN.fullmatch(folded):
        raise InputError(Message("store.bad_name", name=name, longest=_LONGEST, suggestion=derive_name(name)))
    return folded


def derive_name(text: str) -> str:
    """A name that needs no quotes in SQL, made from a task's."""
    name = re.sub(r"\W+", "_", _folded(text)).strip("_")[: _LONGEST - 20] or "task"
    return f"task_{name}" if name[0].isdigit() or _TAKEN.fullmatch(name) else name
