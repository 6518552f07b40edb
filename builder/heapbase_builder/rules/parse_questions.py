"""The starts and the questions of a task, parsed into the model."""

import re
from collections.abc import Sequence

from heapbase_builder import limits
from heapbase_builder.errors import InputError, LimitError, did_you_mean
from heapbase_builder.messages import Message
from heapbase_builder.rules.expressions import TRUE, Expr, Name, names
from heapbase_builder.rules.game import Game
from heapbase_builder.rules.model import Pick, PickKind, QuestionPart, StartSet, Unknown
from heapbase_builder.rules.names import check_names
from heapbase_builder.rules.parser import Parser, Scope, parse_range, tidy
from heapbase_builder.rules.spec import QuestionSpec, StartSpec, unknown_names

_COUNTED = (PickKind.EXACTLY, PickKind.SMALLEST, PickKind.LARGEST)
_PLAIN = {kind.value: Pick(kind) for kind in PickKind if kind not in _COUNTED} | {"only": Pick(PickKind.EXACTLY, 1)}


def parse_start(spec: StartSpec, place: str, game: Game, parameters: Scope) -> StartSet:
    """The starts that a [start] table gives. Unknowns that neither the position nor the rules use are left out."""
    unknowns = _parse_unknowns(spec, place, parameters)
    scope = {**parameters, **{name: Name(unknown.key) for name, unknown in unknowns.items()}}
    targets, in_rules = game.named("heap", "number"), game.named("unknown")
    if "position" in spec:
        position = Parser(str(spec["position"]), f"{place}.position", scope).expressions()
    else:
        free = [name for name in unknowns if name not in in_rules]
        position = [scope[name] for name in (targets if sorted(free) == sorted(targets) else free)]
    _check_size(position, targets, place)
    for name in in_rules:
        if name not in unknowns:
            raise InputError(Message("rules.unknown_needs_range", place=place, name=name))
    known = dict(zip(targets, position, strict=True)) | scope
    keep = Parser(str(spec["filter"]), f"{place}.filter", known).condition() if "filter" in spec else TRUE
    used = []
    for name, unknown in unknowns.items():
        if name in in_rules or unknown.key in names(*position):
            used.append(unknown)
        elif place == "start" or unknown.key in names(keep):
            raise InputError(Message("rules.unused_unknown", place=place, name=unknown.name))
    return StartSet(tuple(used), tuple(position), keep)


def _parse_unknowns(spec: StartSpec, place: str, parameters: Scope) -> dict[str, Unknown]:
    """The unknowns and their ranges, by their names in lower case."""
    written = unknown_names(spec)
    for name in written:
        if len(name) > 4 and (hint := did_you_mean(name, ["position", "filter"])).code == "common.did_you_mean":
            raise InputError(Message("rules.unknown_key", place=place, key=name, hint=hint))
    check_names([*parameters, *written], place)
    if len(written) > limits.FIELDS:
        raise LimitError(Message("rules.too_many_unknowns", place=place, limit=limits.FIELDS))
    return {name.lower(): Unknown(name, *parse_range(spec[name], f"{place}.{name}", parameters)) for name in written}


def _check_size(position: Sequence[Expr], heaps: Sequence[str], place: str) -> None:
    if len(position) != len(heaps):
        example = "7, " * (len(heaps) - 1) + "S"
        sizes = {"count": len(heaps), "heaps": ", ".join(heaps), "given": len(position), "example": example}
        raise InputError(Message("rules.position_size", place=place, **sizes))


def merged_start(base: StartSpec, own: StartSpec) -> StartSpec:
    """A question's own start over the task's. The task's unknowns keep their order and their spelling."""
    spelling = {name.lower(): name for name in unknown_names(base)}
    own = {spelling.get(name.lower(), name): value for name, value in own.items()}
    order: list[str] = list(base)
    waiting: list[str] = []
    for name in own:
        if name not in base:
            waiting.append(name)
        elif name.lower() in spelling:
            # A new unknown goes before the task's unknown that the question writes after it.
            at = order.index(name)
            order[at:at], waiting = waiting, []
    return {name: own[name] if name in own else base[name] for name in (*order, *waiting)}


def parse_part(spec: QuestionSpec, place: str, base: StartSpec, game: Game, parameters: Scope) -> QuestionPart:
    """The typed form of one written question. `base` is the task's own start."""
    if not base and not spec.start:
        raise InputError(Message("rules.no_starts", place=place))
    check_names(unknown_names(spec.start), f"{place}.start")
    start = parse_start(merged_start(base, spec.start), f"{place}.start" if spec.start else "start", game, parameters)
    inherited = {name.lower() for name in base} | {unknown.name.lower() for unknown in start.unknowns}
    for name in unknown_names(spec.start):
        if name.lower() not in inherited:
            raise InputError(Message("rules.unused_unknown", place=f"{place}.start", name=name))
    fields = {**{name: Name(name) for name in game.names}, **parameters}
    scope = fields | {unknown.name.lower(): Name(unknown.key) for unknown in start.unknowns}
    where = TRUE if spec.where is None else Parser(spec.where, f"{place}.where", scope, fields).condition()
    first_move = None
    if spec.first_move is not None:
        first_move = Parser(spec.first_move, f"{place}.first_move", fields, fields).condition()
        scope |= {name: Name(name) for name in ("move", *(f"to_{field}" for field in game.names))}

    def listed(texts: str | tuple[str, ...], key: str) -> tuple[Expr, ...]:
        texts = (texts,) if isinstance(texts, str) else texts
        return tuple(expr for text in texts for expr in Parser(text, f"{place}.{key}", scope, fields).expressions())

    return QuestionPart(
        where,
        picks=_picks(spec.answer, f"{place}.answer"),
        of=listed(spec.of, "of"),
        by=listed(spec.by, "by"),
        descending=spec.descending,
        first_move=first_move,
        start=start if spec.start else None,
    )


def _picks(answer: str | tuple[str, ...], place: str) -> tuple[Pick, ...]:
    picks = []
    for written in tidy(answer if isinstance(answer, str) else ",".join(answer)).lower().split(","):
        word = written.strip()
        if counted := re.fullmatch(rf"({'|'.join(_COUNTED)}) ?\( ?([1-9][0-9]{{0,5}}) ?\)", word):
            picks.append(Pick(PickKind(counted[1]), int(counted[2])))
        elif word in _PLAIN:
            picks.append(_PLAIN[word])
        else:
            hint = did_you_mean(word, [*_PLAIN, *(f"{kind}(2)" for kind in _COUNTED)])
            raise InputError(Message("rules.unknown_answer", place=place, word=word, hint=hint))
    return tuple(picks)
