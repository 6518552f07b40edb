"""Every error that heapbase raises on purpose."""

from collections.abc import Iterable


class HeapbaseError(Exception):
    """The base class. The command line prints the message and exits with `exit_status`."""

    exit_status = 1


class InputError(HeapbaseError):
    """Something that the user gave is wrong; the message names the place."""

    exit_status = 2


class RuleError(InputError):
    """The rules overflow or divide by zero at a position that is needed."""


class LimitError(InputError):
    """The job is beyond a stated limit, or beyond this machine's memory or disk."""


class StoreError(HeapbaseError):
    """The store cannot be read or written."""


class DamagedTableError(StoreError):
    """A stored table is not what its manifest says."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown `word`: the closest known one, or the list."""
    from difflib import get_close_matches

    names = list(dict.fromkeys(known))
    if close := get_close_matches(word, names, n=1):
        return f"did you mean '{close[0]}'?"
    if not names:
        return "none are known here"
    return "known: " + ", ".join(names[:20]) + (", ..." if len(names) > 20 else "")
