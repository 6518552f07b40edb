"""How the writer of statements says no."""

from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message


class UnwordableError(InputError):
    """A part of the task has no exact wording."""

    def __init__(self, place: str, what: Message) -> None:
        super().__init__(Message("writing.unwordable", place=place, what=what))
