"""A task with its meaning checked: a game, sets of starts, and questions."""

import re
from collections.abc import Iterator, Mapping
from math import inf

from msgspec import Struct
from msgspec.structs import replace

from heapbase_builder import limits
from heapbase_builder.errors import InputError, LimitError, did_you_mean
from heapbase_builder.rules.expressions import TRUE, Const, Expr, Name, Op, all_of, op, substitute, walk
from heapbase_builder.rules.game import Game
from heapbase_builder.rules.intervals import Bounds, Box
from heapbase_builder.rules.lowering import check_names, lower_game
from heapbase_builder.rules.parser import Parser, Scope, parse_range, tidy
from heapbase_builder.rules.spec import QuestionSpec, StartSpec, TaskSpec

DEFAULT_QUESTIONS = {
    "W1": QuestionSpec("wins_in(1)"),
    "unlucky": QuestionSpec("unlucky()"),
    "L1": QuestionSpec("loses_in(1)"),
    "W2": QuestionSpec("wins_in(2)"),
    "L2": QuestionSpec("loses_in(2)"),
}
_PLAIN_ANSWERS = ("all", "min", "max", "count", "sum", "product", "only", "winner")
_COUNTED_ANSWERS = ("exactly", "smallest", "largest")


class Unknown(Struct, frozen=True):
    """`name` is as written, and `key` stands for it in expressions. An open end is None."""

    name: str
    low: Expr | None
    high: Expr | None

    @property
    def key(self) -> str:
        return f"hb_u_{self.name.lower()}"


class Start(Struct, frozen=True):
    """A set of starts. `position` has an expression over the unknowns for every field of the game."""

    unknowns: tuple[Unknown, ...]
    position: tuple[Expr, ...]
    filter: Expr

    def ranges(self, parameters: Box | None = None) -> Box:
        """The range of each unknown, by its key."""
        bounds = Bounds(parameters or {})
        return {
            u.key: (-inf if u.low is None else bounds(u.low)[0], inf if u.high is None else bounds(u.high)[1])
            for u in self.unknowns
        }

    @property
    def names(self) -> list[str]:
        return [unknown.name for unknown in self.unknowns]

    def admits(self, game: Game) -> Expr:
        """Whether the unknowns give a start: no heap is negative, the filter holds, and the game is not over."""
        fields: dict[Expr, Expr] = dict(zip(map(Name, game.names), self.position, strict=True))
        legal = [op(">=", fields[Name(heap)], 0) for heap in game.named("heap")]
        return all_of(*legal, self.filter, op("not", substitute(game.end, fields)))

    def within(self, ranges: Box) -> "Start":
        """The same starts, with the unknowns held to finite ranges."""
        held = (Unknown(u.name, *(Const(int(end)) for end in ranges[u.key])) for u in self.unknowns)
        return replace(self, unknowns=tuple(held))


class Pick(Struct, frozen=True):
    """One kind of answer. `count` is the n of exactly(n), smallest(n) and largest(n)."""

    kind: str
    count: int = 0


class Part(Struct, frozen=True):
    """A question, or one of several whose answers are written in a row."""

    start: Start
    where: Expr
    first_move: Expr | None
    of: tuple[Expr, ...]
    by: tuple[Expr, ...]
    picks: tuple[Pick, ...]
    descending: bool

    def expressions(self) -> tuple[Expr, ...]:
        first = () if self.first_move is None else (Op("some_move", (self.first_move,)),)
        return (self.where, *first, *self.of, *self.by)


class Task(Struct, frozen=True):
    """`start` is that of the `starts` relation. It is None, and there are no questions, in a bare game."""

    spec: TaskSpec
    game: Game
    start: Start | None
    questions: dict[str, tuple[Part, ...]]

    def parts(self) -> Iterator[Part]:
        return (part for parts in self.questions.values() for part in parts)


def compile_task(spec: TaskSpec, *, family: bool = False) -> Task:
    """Check a task's meaning. In a `family` the parameters become fields; otherwise each must have one value."""
    parameters = _parameters(spec, family)
    if len(spec.questions) > limits.QUESTIONS:
        raise LimitError(f"questions: more than the limit of {limits.QUESTIONS}")
    questions = {
        name: entry if isinstance(entry, tuple) else (entry,)
        for name, entry in (spec.questions or (DEFAULT_QUESTIONS if spec.start else {})).items()
    }
    starts = [spec.start, *(part.start for parts in questions.values() for part in parts)]
    unknowns = dict.fromkeys(name.lower() for start in starts for name in _unknown_names(start))
    game = lower_game(spec.game, parameters, unknowns, _values(spec, parameters) if family else None)
    compiled = {}
    for name, parts in questions.items():
        if not name.strip() or not name.isprintable():
            raise InputError(f"questions: {name!r} cannot name a question")
        if not 0 < len(parts) <= limits.QUESTIONS:
            raise InputError(f"questions.{name}: must have from 1 to {limits.QUESTIONS} parts")
        compiled[name] = tuple(_part(part, f"questions.{name}", spec.start, game, parameters) for part in parts)
    first = next((parts[0].start for parts in compiled.values()), None)
    if spec.start and (first is None or any(part.start == {} for parts in questions.values() for part in parts)):
        first = _start(spec.start, "start", game, parameters)
    return Task(spec, game, first, compiled)


def _parameters(spec: TaskSpec, family: bool) -> dict[str, Expr]:
    written = {name: value for name, value in spec.parameters.items() if name != "constraint"}
    scope: dict[str, Expr] = {}
    for name, value in zip(check_names(written, "parameters"), written.values(), strict=True):
        if family:
            scope[name] = Name(name)
            continue
        values = value if isinstance(value, tuple) else (value,)
        low, high = parse_range(values[0], f"parameters.{name}", scope) if len(values) == 1 else (None, None)
        if low != high or not isinstance(low, Const):
            raise InputError(f"parameters.{name}: has several values, so this is a family; run `heapbase sweep` on it")
        scope[name] = low
    constraint = spec.parameters.get("constraint")
    if constraint is not None and Parser(str(constraint), "parameters.constraint", scope).condition() == Const(0):
        raise InputError("parameters.constraint: does not hold for these parameters")
    return scope


def _values(spec: TaskSpec, parameters: Scope) -> Box:
    """The parameters' ranges, by which `no_repeat` numbers a ranged move's amounts; none if the task reads a number."""
    box: Box = {}
    if spec.game.no_repeat is None or re.search(
        "(?i)(last|previous)_move", repr((spec.game, spec.start, spec.questions))
    ):
        return box
    for name, written in spec.parameters.items():
        if isinstance(written, tuple):
            box[name.lower()] = (min(written, default=0), max(written, default=0))
        elif name != "constraint":
            low, high = parse_range(written, f"parameters.{name}", parameters)
            box[name.lower()] = (Bounds(box)(low)[0] if low else -inf, Bounds(box)(high)[1] if high else inf)
    return box


def _unknown_names(start: StartSpec) -> list[str]:
    return [name for name in start if name not in ("position", "filter")]


def _start(spec: StartSpec, place: str, game: Game, parameters: Scope) -> Start:
    written = _unknown_names(spec)
    for name in written:
        if len(name) > 4 and (hint := did_you_mean(name, ["position", "filter"])).endswith("?"):
            raise InputError(f"{place}: unknown key '{name}'; {hint}")
    check_names([*parameters, *written], place)
    if len(written) > limits.FIELDS:
        raise LimitError(f"{place}: more than the limit of {limits.FIELDS} unknowns")
    unknowns = [Unknown(name, *parse_range(spec[name], f"{place}.{name}", parameters)) for name in written]
    scope = {**parameters, **{unknown.name.lower(): Name(unknown.key) for unknown in unknowns}}
    targets = game.named("heap", "number")
    values: list[Expr] = [Name(u.key) for u in unknowns if u.name.lower() not in game.named("unknown")]
    if "position" in spec:
        values = Parser(str(spec["position"]), f"{place}.position", scope).expressions()
    elif sorted(name.lower() for name in written) == sorted(targets):
        values = [scope[name] for name in targets]
    if len(values) != len(targets):
        example = ", ".join([*["7"] * (len(targets) - 1), "S"])
        raise InputError(
            f"{place}.position: the game has {len(targets)} heap(s) ({', '.join(targets)}), but the start gives"
            f' {len(values)} value(s); write it as "{example}", with a range for S'
        )
    known = {**scope, **dict(zip(targets, values, strict=True))}
    position = []
    for field in game.fields:
        if field.initial is None and field.name not in known:
            raise InputError(f"{place}: the rules name '{field.name}', so it needs a range here too")
        position.append(field.initial or known[field.name])
    keep = Parser(str(spec["filter"]), f"{place}.filter", known | scope).condition() if "filter" in spec else TRUE
    used = [unknown for unknown in unknowns if any(Name(unknown.key) in walk(value) for value in position)]
    for unknown in unknowns:
        if unknown not in used and (place == "start" or Name(unknown.key) in walk(keep)):
            raise InputError(f"{place}: '{unknown.name}' is neither a known key nor used in the position or the rules")
    return Start(tuple(used), tuple(position), keep)


def _merged(base: StartSpec, own: StartSpec) -> StartSpec:
    overridden = {name.lower() for name in own}
    return {name: value for name, value in base.items() if name.lower() not in overridden} | own


def _part(spec: QuestionSpec, place: str, base: StartSpec, game: Game, parameters: Scope) -> Part:
    if not base and not spec.start:
        raise InputError(f'{place}: there are no starts to ask about; add [start] with a range such as S = "1..69"')
    start = _start(_merged(base, spec.start), f"{place}.start" if spec.start else "start", game, parameters)
    inherited = {name.lower() for name in base} | {unknown.name.lower() for unknown in start.unknowns}
    for name in _unknown_names(spec.start):
        if name.lower() not in inherited:
            raise InputError(f"{place}.start: '{name}' is neither a known key nor used in the position or the rules")
    fields = {**{name: Name(name) for name in game.names}, **parameters}
    scope = fields | {unknown.name.lower(): Name(unknown.key) for unknown in start.unknowns}
    where = TRUE if spec.where is None else Parser(spec.where, f"{place}.where", scope, fields).condition()
    first_move = None
    values: tuple[Expr, ...] = tuple(Name(unknown.key) for unknown in start.unknowns)
    if spec.first_move is not None:
        first_move = Parser(spec.first_move, f"{place}.first_move", fields, fields).condition()
        scope |= {name: Name(name) for name in ("move", *(f"to_{field}" for field in game.names))}
        values = (Name("move"),)

    def listed(texts: str | tuple[str, ...], key: str) -> tuple[Expr, ...]:
        texts = (texts,) if isinstance(texts, str) else texts
        return tuple(expr for text in texts for expr in Parser(text, f"{place}.{key}", scope, fields).expressions())

    picks = _picks(spec.answer, f"{place}.answer")
    values = listed(spec.of, "of") or values
    if Pick("winner") in picks:
        if len(picks) > 1 or spec.of:
            raise InputError(f"{place}: the answer 'winner' stands alone, with no `of`")
        values = (Op("winner"),)
    if not values:
        raise InputError(f'{place}: the start has no unknown; ask for answer = "winner", or say what to give with `of`')
    if len(values) > 1 and any(pick.kind in ("sum", "product") for pick in picks):
        raise InputError(f"{place}: a sum or a product needs one value for each start; say which with `of`")
    part = Part(start, where, first_move, values, listed(spec.by, "by"), picks, spec.descending)
    _check_labels(part, place, game)
    return part


def _picks(answer: str | tuple[str, ...], place: str) -> tuple[Pick, ...]:
    picks = []
    for word in tidy(answer if isinstance(answer, str) else ",".join(answer)).lower().split(","):
        word = word.strip()
        counted = re.fullmatch(rf"({'|'.join(_COUNTED_ANSWERS)}) ?\( ?([1-9][0-9]{{0,5}}) ?\)", word)
        if not counted and word not in _PLAIN_ANSWERS:
            known = [*_PLAIN_ANSWERS, *(f"{kind}(2)" for kind in _COUNTED_ANSWERS)]
            raise InputError(f"{place}: unknown answer '{word}'; {did_you_mean(word, known)}")
        picks.append(
            Pick(counted[1], int(counted[2])) if counted else Pick("exactly", 1) if word == "only" else Pick(word)
        )
    return tuple(picks)


def _check_labels(part: Part, place: str, game: Game) -> None:
    known = [label for move in game.moves for label in move.labels]
    for node in (node for expr in part.expressions() for node in walk(expr)):
        for label in node.labels if isinstance(node, Op) else ():
            if label not in known:
                raise InputError(f"{place}: no move has the label '{label}'; {did_you_mean(label, known)}")


def with_parameters(spec: TaskSpec, values: Mapping[str, int]) -> TaskSpec:
    """One member of a family."""
    chosen = {name.lower(): value for name, value in values.items()}
    return replace(spec, parameters={name: chosen.get(name.lower(), value) for name, value in spec.parameters.items()})
