"""What a class set keeps for marking. key.csv is the truth; set.json adds the set's code and what names a slip."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec
from msgspec import Struct

from heapbase.engine.mistakes.guesses import Answer as Answer

KEY_FILE, RECORD_FILE = "key.csv", "set.json"
CODE_TITLE = "Код набора"


class QuestionRecord(Struct, frozen=True, omit_defaults=True):
    """The right `answer`, the values that meet the question's condition, and the answers that wrong methods give.

    `methods` is keyed by the code of a slip, which data/messages/slip.toml words. Older sets have `confused` instead.
    `guesses` has, by the same codes, the values among which a guess picks. `in_a_row` is set where the statement has
    pupils write 31 and 34 as 3134.
    """

    answer: Answer
    fits: Answer = ()
    methods: dict[str, Answer] = {}
    guesses: dict[str, Answer] = {}
    confused: Answer = ()
    in_a_row: bool = False

    @property
    def wrong_answers(self) -> dict[str, Answer]:
        return {"any_all": self.confused, **self.methods} if self.confused else self.methods


class VariantRecord(Struct, frozen=True):
    """What a set remembers of one variant, for marking it."""

    parameters: dict[str, int | str]
    questions: dict[str, QuestionRecord]


class SetRecord(Struct, frozen=True):
    """All of set.json. A set of a teacher's own tasks has no `family` and no `seed`; an older one has no `code`."""

    family: str | None
    seed: int | None
    where: str | None
    variants: dict[int, VariantRecord]
    code: str | None = None


def set_code(answers: Sequence[Mapping[str, Sequence[int]]]) -> str:
    """Five digits that tell one key from another: neither a keyboard's layout nor Excel changes digits."""
    values = [[list(answer) for answer in variant.values()] for variant in answers]
    digest = hashlib.sha256(msgspec.json.encode(values)).digest()
    return str(10_000 + int.from_bytes(digest) % 90_000)


def read_record(folder: Path) -> SetRecord | None:
    """The set.json of a folder, unless it is lost or damaged: marks need only the key."""
    try:
        return msgspec.json.decode((folder / RECORD_FILE).read_bytes(), type=SetRecord)
    except (OSError, ValueError, msgspec.MsgspecError):
        return None
