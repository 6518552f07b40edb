"""A form's row for one move."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Self

from pydantic import BaseModel

from heapbase.language.writing.outline import Outline
from heapbase.web.form.conditions import KEPT, ConditionFields, read_bounds, read_number
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.rules.expressions import TRUE, Const, Expr
from heapbase_builder.rules.model import (
    ANY_AMOUNT,
    HEAP,
    HEAP_AFTER,
    OTHER_HEAP,
    Add,
    AmountRange,
    Divide,
    HeapChoice,
    MoveAction,
    MoveRule,
    Multiply,
    Pass,
    Rounding,
    Take,
    UseLimit,
    expressions_in,
    needs_of,
)
from heapbase_builder.rules.plain import plain_move

# Each has its words, and its action: for an amount, or whole.
AMOUNT_VERBS: dict[str, tuple[str, Callable[[Expr], MoveAction]]] = {
    "add": ("добавить", Add),
    "take": ("убрать", Take),
    "multiply": ("умножить на", Multiply),
    "down": ("делить вниз на", partial(Divide, rounding=Rounding.DOWN)),
    "up": ("делить вверх на", partial(Divide, rounding=Rounding.UP)),
    "exact": ("делить нацело на", partial(Divide, rounding=Rounding.EXACT)),
}
WHOLE_VERBS: dict[str, tuple[str, MoveAction]] = {
    "other": ("добавить, сколько в другой куче", Add(OTHER_HEAP)),
    "pass": ("пропустить ход", Pass()),
}
HEAP_CHOICES = {
    "any": "любую",
    "1": "первую",
    "2": "вторую",
    "3": "третью",
    "larger": "большую",
    "smaller": "меньшую",
    "all": "все сразу",
}
GUARD_SIZES = {"before": "в куче до хода", "after": "в куче после хода"}
_GUARDED: dict[str, Expr] = {"before": HEAP, "after": HEAP_AFTER}


class ActionFields(BaseModel):
    """What a move does. The `amount` is a number or a range. With no `verb` there is no action."""

    verb: str = ""
    amount: str = ""

    @classmethod
    def of(cls, action: MoveAction | None, amounts: AmountRange | None = None) -> Self:
        """Empty if the form has no verb for it."""
        for verb, (_, whole) in WHOLE_VERBS.items():
            if action == whole:
                return cls(verb=verb)
        amount = next(expressions_in(action), TRUE)
        ends = [end.value for end in expressions_in(amounts or amount) if isinstance(end, Const)]
        for verb, (_, make) in AMOUNT_VERBS.items():
            if action == make(amount):
                return cls(verb=verb, amount="..".join(map(str, ends)))
        return cls()

    def action(self, place: str) -> tuple[MoveAction | None, AmountRange | None]:
        if self.verb in WHOLE_VERBS:
            return WHOLE_VERBS[self.verb][1], None
        if self.verb not in AMOUNT_VERBS:
            return None, None
        _, make = AMOUNT_VERBS[self.verb]
        low, high = map(Const, read_bounds(self.amount, place))
        return (make(low), None) if low == high else (make(ANY_AMOUNT), AmountRange(low, high))


class MoveFields(BaseModel):
    """A move, made `on` one of HEAP_CHOICES. `words` tell a KEPT one.

    It may be made `uses` times in a game: by `each` player, or else by both together.
    """

    do: ActionFields = ActionFields()
    on: str = "any"
    guard: ConditionFields = ConditionFields()
    otherwise: ActionFields = ActionFields()
    uses: str = ""
    each: bool = False
    words: str = ""

    @classmethod
    def of(cls, move: MoveRule, outline: Outline) -> Self:
        """KEPT, unless the controls give back the very same move."""
        rules = outline.model.rules
        plain = plain_move(move, rules) or move
        fields = cls(
            do=ActionFields.of(plain.action, plain.amounts),
            on=_heap_choice(plain, rules.targets),
            guard=ConditionFields.of(plain.when, _GUARDED, outline.notation),
            otherwise=ActionFields.of(plain.otherwise),
            uses=str(plain.uses.count) if plain.uses else "",
            each=bool(plain.uses and plain.uses.each),
        )
        with suppress(InputError):
            same = fields.rule(rules.targets, move, number=1)
            if same and plain_move(same, rules) == plain:
                return fields
        return cls(do=ActionFields(verb=KEPT), words=outline.move(plain))

    @property
    def is_plain(self) -> bool:
        return self.on == "any" and not (self.guard.test or self.otherwise.verb or self.uses)

    def rule(self, heaps: Sequence[str], kept: MoveRule | None, *, number: int) -> MoveRule | None:
        """None for a row that is not in use."""
        if self.do.verb == KEPT:
            return kept
        place = Message("page.place_move", number=number)
        action, amounts = self.do.action(place)
        if action is None:
            return None
        when = self.guard.condition(_GUARDED, kept.when if kept else TRUE, place)
        otherwise, other_amounts = self.otherwise.action(place)
        if other_amounts or (otherwise and when == needs_of(action) == TRUE):
            raise InputError(Message("page.bad_otherwise", place=place))
        uses = UseLimit(read_number(self.uses, place).value, self.each) if self.uses.strip() else None
        return MoveRule(action, self._heaps(heaps, place), when, otherwise, amounts, uses=uses)

    def _heaps(self, heaps: Sequence[str], place: str) -> HeapChoice | tuple[str, ...]:
        if self.on in list(HeapChoice):
            return HeapChoice(self.on)
        by_number = {str(number): heap for number, heap in enumerate(heaps, 1)}
        if self.on not in by_number:
            raise InputError(Message("page.no_such_heap", place=place))
        return (by_number[self.on],)


def _heap_choice(move: MoveRule, heaps: Sequence[str]) -> str:
    if isinstance(move.on, HeapChoice):
        return move.on.value
    number = str(heaps.index(move.on[0]) + 1)
    return number if len(heaps) > 1 and number in HEAP_CHOICES else "any"
