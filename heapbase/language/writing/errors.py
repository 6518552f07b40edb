"""How the writer says no."""

from heapbase_builder.errors import InputError


class UnwordableError(InputError):
    """A part of the task has no exact wording."""

    def __init__(self, place: str, what: str) -> None:
        super().__init__(f"{place}: cannot put {what} into exact Russian words")
