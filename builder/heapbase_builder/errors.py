"""Every error that heapbase raises on purpose."""

import errno
from collections.abc import Iterable

from heapbase_builder.messages import Message, templates


class HeapbaseError(Exception):
    """The base of every error. It is raised with a Message, and the command line exits with its `exit_status`."""

    exit_status = 1

    @property
    def code(self) -> str | None:
        """What went wrong, whatever the language: the code of its message."""
        return self.args[0].code if self.args and isinstance(self.args[0], Message) else None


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


def system_reason(error: Exception) -> str:
    """Why the system refused a file, to go inside a message. The usual reasons have Russian words too."""
    if not isinstance(error, OSError) or error.errno is None:
        return str(error)
    name, reason = errno.errorcode.get(error.errno), error.strerror or str(error)
    return Message(f"system.{name}", reason=reason) if name in templates("system") else reason


def did_you_mean(word: str, known: Iterable[str]) -> Message:
    """The end of a message about an unknown `word`: the closest known one, or the list."""
    from difflib import get_close_matches

    names = list(dict.fromkeys(known))
    if close := get_close_matches(word, names, n=1):
        return Message("common.did_you_mean", name=close[0])
    if not names:
        return Message("common.none_known")
    return Message("common.known", names=", ".join(names[:20]) + (", ..." if len(names) > 20 else ""))
