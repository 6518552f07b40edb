"""One move of the model, spelled out as guarded assignments: one for each heap that it can be made on."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, assert_never

from heapbase_builder.rules.expressions import TRUE, Expr, Name, all_of, names, op, operands, substitute
from heapbase_builder.rules.game import Move
from heapbase_builder.rules.model import (
    HEAP,
    HEAP_AFTER,
    OTHER_HEAP,
    Assign,
    HeapAction,
    HeapChoice,
    MoveAction,
    MoveRule,
    Node,
    Pass,
    mapped,
    needs_of,
    new_size,
)


class MoveSpelling(NamedTuple):
    """A move as its author wrote it. `parts` is its action, cut where the amount of a ranged move goes."""

    text: str = ""
    label: str | None = None
    parts: tuple[str, ...] = ("",)
    otherwise: str = ""


_UNNAMED = MoveSpelling()


def spell_out(rule: MoveRule, number: int, targets: Sequence[str], spelling: MoveSpelling = _UNNAMED) -> Iterator[Move]:
    """The moves that entry `number` of `moves` stands for."""
    name = spelling.label or spelling.text
    for heaps, chosen in _choices(rule, targets):
        here = _on_heap(rule, heaps[0], targets) if len(heaps) == 1 else rule
        assigns, needs = _effect(here.action, heaps, targets)
        guard = all_of(needs, here.when)
        amounts = (here.amounts.low, here.amounts.high) if here.amounts else None
        prefix = ",".join(heaps) if len(targets) > 1 else ""
        when, allowed = split_guard(all_of(chosen, guard))
        label = _label(rule, rule.action, prefix, spelling.parts, spelling.label)
        yield Move(number, name, label, when, tuple(sorted(assigns.items())), allowed, amounts)
        if here.otherwise is not None:
            results: dict[Expr, Expr] = {
                Name(result): assigns.get(result[3:], Name(result[3:])) for result in _results_in(guard)
            }
            instead, needs = _effect(here.otherwise, heaps, targets)
            when, allowed = split_guard(all_of(chosen, op("not", substitute(guard, results)), needs))
            label = _label(rule, here.otherwise, prefix, (spelling.otherwise,), spelling.label)
            yield Move(number, name, label, when, tuple(sorted(instead.items())), allowed)


def split_guard(guard: Expr) -> tuple[Expr, Expr]:
    """The leading conditions that need no result, and the rest."""
    parts = operands("and", guard)
    first = next((index for index, part in enumerate(parts) if _results_in(part)), len(parts))
    return all_of(*parts[:first]), all_of(*parts[first:])


def _results_in(guard: Expr) -> list[str]:
    return [name for name in names(guard) if name.startswith("to_")]


def _choices(rule: MoveRule, targets: Sequence[str]) -> list[tuple[Sequence[str], Expr]]:
    """Each set of heaps that the move can be made on, and when."""
    if not rule.chooses_heap:
        return [(targets if len(targets) == 1 else [], TRUE)]
    match rule.on:
        case HeapChoice.ANY:
            return [([heap], TRUE) for heap in targets]
        case HeapChoice.ALL:
            return [(targets, TRUE)]
        case HeapChoice.LARGER | HeapChoice.SMALLER:
            sign = ">=" if rule.on is HeapChoice.LARGER else "<="
            return [
                ([heap], all_of(*(op(sign, Name(heap), Name(rest)) for rest in targets if rest != heap)))
                for heap in targets
            ]
        case tuple():
            return [([heap], TRUE) for heap in rule.on]
        case _:
            assert_never(rule.on)


def _on_heap(node: Node, heap: str, targets: Sequence[str]) -> Node:
    """With fields in place of `heap`, `to_heap` and `other`."""
    fields: dict[Expr, Expr] = {HEAP: Name(heap), HEAP_AFTER: Name(f"to_{heap}")}
    if len(targets) == 2:
        fields[OTHER_HEAP] = Name(targets[1 - targets.index(heap)])
    return mapped(node, lambda expr: substitute(expr, fields))


def _effect(action: MoveAction, heaps: Sequence[str], targets: Sequence[str]) -> tuple[dict[str, Expr], Expr]:
    """The new values of fields, and the condition without which the action cannot be done."""
    if isinstance(action, HeapAction):
        sizes = {heap: _on_heap(new_size(action), heap, targets) for heap in heaps}
        return sizes, all_of(*(_on_heap(needs_of(action), heap, targets) for heap in heaps))
    match action:
        case Pass():
            return {}, TRUE
        case Assign(values):
            return dict(values), TRUE
        case _:
            assert_never(action)


def _label(rule: MoveRule, action: MoveAction, heaps: str, parts: tuple[str, ...], own: str | None) -> tuple[str, ...]:
    prefix = heaps if isinstance(action, HeapAction) else ""
    if own:
        text = f"{prefix}: {own}" if prefix else own
        return (f"{text} (", ")") if rule.amounts else (text,)
    return (prefix + parts[0], *parts[1:])
