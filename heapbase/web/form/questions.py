"""A form's starts, and its row for one question."""

import re
from contextlib import suppress
from typing import Self

from msgspec.structs import replace
from pydantic import BaseModel

from heapbase.language.writing.outline import Outline
from heapbase.language.writing.summary import question_text
from heapbase.web.form.conditions import KEPT, read_number
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.rules.claims import UNLUCKY, Loses, Wins
from heapbase_builder.rules.expressions import Const, Expr, Name, all_of, names, op
from heapbase_builder.rules.model import Pick, PickKind, QuestionPart, StartSet, TaskModel, Unknown

S = Unknown("S", None, None)
# The words say who wins and by which move; {0} and {1} are the players.
CLAIMS: dict[str, tuple[str, Expr]] = {
    "unlucky": ("{1} 1-м после неудачного хода", UNLUCKY),
    "L1": ("{1} 1-м при любом ходе", Loses(1).condition),
    "W1": ("{0} 1-м", Wins(1).condition),
    "W2": ("{0} 2-м, но не 1-м", Wins(2).condition),
    "W1-2": ("{0} 1-м или 2-м", Wins(2, within=True).condition),
    "L2": ("{1} 1-м или 2-м, не всегда 1-м", Loses(2).condition),
    "L1-2": ("{1} 1-м или 2-м", Loses(2, within=True).condition),
    "L2-unlucky": ("{1} 2-м, а после ошибки 1-м", all_of(Loses(2).condition, UNLUCKY)),
    "W3": ("{0} 3-м, но не раньше", Wins(3).condition),
    "L3": ("{1} не позже 3-го, не всегда раньше", Loses(3).condition),
    "W": ("{0} любым по счёту", Wins().condition),
    "L": ("{1} любым по счёту", Loses().condition),
}
PICKS: dict[str, tuple[str, tuple[Pick, ...]]] = {
    "min": ("наименьшее", (Pick(PickKind.MIN),)),
    "max": ("наибольшее", (Pick(PickKind.MAX),)),
    "only": ("единственное", (Pick(PickKind.EXACTLY, 1),)),
    "both": ("оба значения", (Pick(PickKind.EXACTLY, 2),)),
    "smallest": ("два наименьших", (Pick(PickKind.SMALLEST, 2),)),
    "largest": ("два наибольших", (Pick(PickKind.LARGEST, 2),)),
    "ends": ("наименьшее и наибольшее", (Pick(PickKind.MIN), Pick(PickKind.MAX))),
    "count": ("количество значений", (Pick(PickKind.COUNT),)),
    "sum": ("сумму значений", (Pick(PickKind.SUM),)),
    "all": ("все значения", (Pick(PickKind.ALL),)),
}
_PLAIN = "plain"


class StartFields(BaseModel):
    """The starts. Each of `heaps` is a number, S, or a multiple such as 2S. With no `high`, the range of S is open.

    `kind` is "plain", or KEPT for the starts that `words` tell.
    """

    kind: str = _PLAIN
    heaps: dict[int, str] = {}
    low: str = ""
    high: str = ""
    words: str = ""

    @classmethod
    def of(cls, outline: Outline) -> Self:
        model, notation = outline.model, outline.notation
        if model.start is None:
            return cls.kept(outline) if model.starts else cls()
        first = model.start.unknowns[0] if model.start.unknowns else S
        low, high = (str(end.value) if isinstance(end, Const) else "" for end in (first.low, first.high))
        heaps = dict(enumerate(map(notation.value, model.start.position))) if len(model.start.position) > 1 else {}
        fields = cls(heaps=heaps, low=low, high=high)
        with suppress(InputError):
            if fields.starts(len(model.rules.heaps), None) == model.start:
                return fields
        return cls.kept(outline)

    @classmethod
    def kept(cls, outline: Outline) -> Self:
        start = outline.model.start
        return cls(kind=KEPT, words=outline.start(start) if start else "у каждого вопроса своё")

    def starts(self, heaps: int, kept: StartSet | None) -> StartSet | None:
        if self.kind == KEPT:
            return kept
        position = tuple(self._heap(index) for index in range(heaps)) if heaps > 1 else (Name(S.key),)
        if not names(*position):
            raise InputError(Message("page.no_unknown"))
        place = Message("page.place_range")
        high = read_number(self.high, place) if self.high.strip() else None
        return StartSet((replace(S, low=read_number(self.low, place), high=high),), position)

    def _heap(self, index: int) -> Expr:
        text, place = self.heaps.get(index, ""), Message("page.place_heap", number=index + 1)
        if multiple := re.fullmatch(r"\s*(?:([0-9]{1,9})\s*[*×·]?\s*)?[Ss]\s*", text):
            return op("*", int(multiple[1]), Name(S.key)) if multiple[1] else Name(S.key)
        size = read_number(text, place)
        if size.value < 0:
            raise InputError(Message("page.negative_heap", place=place))
        return size


class QuestionFields(BaseModel):
    """A question, which is not asked if it has no `claim`. `words` tell it where the controls say only a part."""

    name: str
    claim: str = ""
    pick: str = "min"
    words: str = ""

    @classmethod
    def of(cls, model: TaskModel, name: str) -> Self:
        if name not in model.questions:
            return cls(name=name)
        part, *further = model.questions[name]
        claim = next((key for key, (_, where) in CLAIMS.items() if where == part.where and not further), KEPT)
        pick = next((key for key, (_, picks) in PICKS.items() if picks == part.picks and not further), KEPT)
        fields = cls(name=name, claim=claim, pick=pick)
        if fields.parts(()) != model.questions[name]:
            fields.words = question_text(model, name)
        return fields

    def parts(self, kept: tuple[QuestionPart, ...]) -> tuple[QuestionPart, ...]:
        """What the controls do not say stays as it is in the `kept` question."""
        if self.claim == self.pick == KEPT:
            return kept
        if not self.claim:
            return ()
        part = kept[0] if kept else QuestionPart()
        where = CLAIMS[self.claim][1] if self.claim in CLAIMS else part.where
        picks = PICKS[self.pick][1] if self.pick in PICKS else part.picks
        return (replace(part, where=where, picks=picks),)
