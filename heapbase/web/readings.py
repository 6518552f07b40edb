"""A rival reading, applied to a task that the user may have changed too: a three-way merge of models."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple

from heapbase.web.doubts import BY_HAND, Doubt, Settled
from heapbase.web.form.task import TaskFields
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.rules.expressions import Expr
from heapbase_builder.rules.model import TaskModel
from heapbase_builder.rules.task import model_of


class _ClashError(Exception):
    """The user and the reading changed the same thing in different ways."""


def with_readings(model: TaskModel, read: TaskModel, doubts: Sequence[Doubt], old: Settled, new: Settled) -> TaskModel:
    """The model with each doubt taken in its `new` way instead of its `old`. `read` is the statement as first read."""
    for place, doubt in enumerate(doubts):
        if new.get(place, BY_HAND) == BY_HAND:
            continue
        ways = dict(enumerate([read, *(model_of(rival.spec) for rival in doubt.rivals)]))
        before, after = ways.get(old.get(place, 0), read), ways.get(new[place], read)
        if before == after:
            continue
        try:
            model = _merged(_as_in_form(model), _as_in_form(before), _as_in_form(after))
        except _ClashError:
            raise InputError(Message("page.reading_clashes", problem=doubt.problem)) from None
    return model


def _as_in_form(model: TaskModel) -> TaskModel:
    """The form spells some rules otherwise than the reader, and that must not pass for a change by the user."""
    return TaskFields.of(model).model(model)


def _merged(own: Any, before: Any, after: Any) -> Any:
    """The user's `own` part of a model, changed just where `after` differs from `before`."""
    if after in (before, own):
        return own
    if own == before:
        return after
    if not (type(own) is type(before) is type(after)) or isinstance(own, Expr):
        raise _ClashError
    if isinstance(own, Struct):
        fields = map(_merged, astuple(own), astuple(before), astuple(after))
        return type(own)(**dict(zip(own.__struct_fields__, fields, strict=True)))
    if isinstance(own, dict):
        # A question that one of them does not ask has no parts.
        asked = {name: _merged(own.get(name, ()), before.get(name, ()), after.get(name, ())) for name in own | after}
        return {name: parts for name, parts in asked.items() if parts}
    if isinstance(own, tuple) and len(before) == len(after):
        return _merged_items(own, before, after)
    raise _ClashError


def _merged_items(own: tuple[Any, ...], before: tuple[Any, ...], after: tuple[Any, ...]) -> tuple[Any, ...]:
    """Items, such as moves, shift when others are removed, so each is sought by its value before its place."""
    items = list(own)
    for place, (old, new) in enumerate(zip(before, after, strict=True)):
        if old == new or (new in own and old not in own):
            continue
        if old in items:
            items[items.index(old)] = new
        elif place < len(items) and items[place] not in before:
            items[place] = _merged(items[place], old, new)
        else:
            raise _ClashError
    return tuple(items)
