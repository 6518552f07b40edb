"""How a long job reports on itself."""

from collections.abc import Callable

# Called often with (stage, done, total); the total is 0 where it is not known. Raising from it cancels the job.
Progress = Callable[[str, int, int], None]


def silent(stage: str, done: int, total: int) -> None:
    """Report to nobody."""
