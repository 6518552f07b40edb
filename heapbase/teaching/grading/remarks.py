"""What a mark says beside its points: the problems that a teacher must look at, and a pupil's likely slips."""

from dataclasses import dataclass
from typing import Self

from heapbase_builder.messages import Language, Message, worded

_LONGEST_QUOTE = 60


@dataclass(frozen=True)
class Remark:
    """A stable `code`, the `question` (None for the whole row), an English `message` and a Russian `text`."""

    code: str
    question: str | None
    message: str
    text: str

    @classmethod
    def of(cls, message: Message, question: str | None = None, *, code: str | None = None) -> Self:
        """Its code is the message's name in the catalogue, unless another is given."""
        return cls(code or message.code.partition(".")[2], question, message, worded(message, Language.RUSSIAN))


class Problem(Remark):
    """Something in a row of responses that a teacher must look at."""


class Slip(Remark):
    """The likely cause of a wrong answer."""


def quoted(cell: str) -> str:
    """As much of a cell as a message shows."""
    return cell if len(cell) <= _LONGEST_QUOTE else f"{cell[:_LONGEST_QUOTE]}…"
