"""The one way to rename a file or a folder, for the store and for users' files alike."""

import time
from pathlib import Path

_PAUSES = (0.01, 0.05, 0.2, 0.5, 1, 2)


def rename(source: Path, target: Path) -> Path:
    """Move `source` to `target`, replacing a file of that name, and return `target`.

    Windows refuses while a reader or an antivirus holds either, so this tries for four seconds before it raises.
    """
    for pause in _PAUSES:
        try:
            return source.replace(target)
        except PermissionError:
            time.sleep(pause)
    return source.replace(target)
