"""A task with its meaning checked: its model, and that model lowered to a game, sets of starts, and questions."""

import pickle
from collections.abc import Iterator, Mapping
from functools import lru_cache
from math import inf

from msgspec import Struct
from msgspec.structs import replace

from heapbase_builder import limits
from heapbase_builder.errors import InputError, LimitError, did_you_mean
from heapbase_builder.messages import Message
from heapbase_builder.rules.choices import choices_of, settled, with_choices
from heapbase_builder.rules.expressions import FALSE, TRUE, Const, Expr, Name, Op, all_of, names, op, substitute, walk
from heapbase_builder.rules.game import Game
from heapbase_builder.rules.intervals import Bounds, Box
from heapbase_builder.rules.lowering import lower_game
from heapbase_builder.rules.model import (
    USUAL_PLAYERS,
    AmountRange,
    Parameter,
    Pick,
    PickKind,
    QuestionPart,
    StartSet,
    TaskModel,
    Unknown,
    expressions_in,
)
from heapbase_builder.rules.names import check_names
from heapbase_builder.rules.parse_game import parse_game, spelling_of
from heapbase_builder.rules.parse_questions import parse_part, parse_start
from heapbase_builder.rules.parser import Parser, Scope, parse_range
from heapbase_builder.rules.spec import LONGEST_PLAYER_NAME, TaskSpec, unknown_names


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


class Part(Struct, frozen=True):
    """A QuestionPart with its defaults filled in."""

    start: Start
    where: Expr
    first_move: Expr | None
    of: tuple[Expr, ...]
    by: tuple[Expr, ...]
    picks: tuple[Pick, ...]
    descending: bool

    @property
    def condition(self) -> Expr:
        """What holds of a start that fits: `where`, and that it has such a first move."""
        return self.where if self.first_move is None else all_of(self.where, Op("some_move", (self.first_move,)))

    def expressions(self) -> tuple[Expr, ...]:
        first = () if self.first_move is None else (Op("some_move", (self.first_move,)),)
        return (self.where, *first, *self.of, *self.by)


class Task(Struct, frozen=True):
    """A checked task in all its forms: as written, as a model, and lowered for solving.

    `start` is that of the `starts` relation. It is None, and there are no questions, in a bare game.
    """

    spec: TaskSpec
    model: TaskModel
    game: Game
    start: Start | None
    questions: dict[str, tuple[Part, ...]]

    def parts(self) -> Iterator[Part]:
        return (part for parts in self.questions.values() for part in parts)


def compile_task(spec: TaskSpec, *, family: bool = False) -> Task:
    """Check a task's meaning. In a `family` the parameters become fields; otherwise each must have one value.

    A choice of moves or options must have one value in any case: such a family is compiled branch by branch.
    """
    return _compiled(pickle.dumps(spec), family)


@lru_cache(maxsize=256)
def _compiled(pickled_spec: bytes, family: bool) -> Task:
    """Wording, solving and explaining a task each compile it. A spec holds dicts, so its pickle stands for it."""
    spec = settled(pickle.loads(pickled_spec), family=family)
    model, game = _parse(spec, family)
    questions = {
        name: tuple(_lower_part(part, f"questions.{name}", model, game) for part in parts)
        for name, parts in model.asked.items()
    }
    start = _lower_start(model.starts[0], game) if model.starts else None
    return Task(spec, model, game, start, questions)


def model_of(spec: TaskSpec) -> TaskModel:
    """The model of a single task or of a family, whichever it is."""
    try:
        return compile_task(spec).model
    except InputError as error:
        if error.code != "rules.is_a_family":
            raise
    return compile_task(spec, family=True).model


def with_parameters(spec: TaskSpec, values: Mapping[str, int | str]) -> TaskSpec:
    """One member of a family."""
    chosen = {name.lower(): value for name, value in values.items()}
    if choices := choices_of(spec):
        spec = with_choices(spec, {name: str(chosen[name]) for name in choices})
    return replace(spec, parameters={name: chosen.get(name.lower(), value) for name, value in spec.parameters.items()})


def _parse(spec: TaskSpec, family: bool) -> tuple[TaskModel, Game]:
    """The rules are lowered before the questions are parsed, since those may name the fields that lowering adds."""
    parameters, scope = _parameters(spec, family)
    constraint: Expr = TRUE
    if "constraint" in spec.parameters:
        constraint = Parser(str(spec.parameters["constraint"]), "parameters.constraint", scope).condition()
    if constraint == FALSE:
        raise InputError(Message("rules.constraint_fails"))
    if len(spec.questions) > limits.QUESTIONS:
        raise LimitError(Message("rules.too_many_questions", limit=limits.QUESTIONS))
    own_starts = [part.start for parts in spec.question_parts.values() for part in parts]
    unknowns = dict.fromkeys(name.lower() for start in (spec.start, *own_starts) for name in unknown_names(start))
    rules = parse_game(spec.game, scope, unknowns)
    spellings = [spelling_of(move) for move in spec.game.long_moves]
    ranges = parameter_ranges(parameters) if family else {}
    game = lower_game(rules, spellings, list(ranges), unknowns, ranges)
    questions = _questions(spec, game, scope)
    chosen = labels_in(questions)
    moves = tuple(
        replace(move, label=move.label or spelling.text) if spelling.text in chosen else move
        for move, spelling in zip(rules.moves, spellings, strict=True)
    )
    start_is_used = spec.start and not (own_starts and all(own_starts))
    model = TaskModel(
        title=spec.title,
        source=spec.source,
        players=_players(spec.players or USUAL_PLAYERS),
        parameters=parameters,
        constraint=constraint,
        rules=replace(rules, moves=moves),
        start=parse_start(spec.start, "start", game, scope) if start_is_used else None,
        questions=questions,
    )
    if ranges and names(*expressions_in(model)) & {"last_move", "previous_move"}:
        # The amounts of all members are numbered together, so a task that reads those numbers may not rely on that.
        game = lower_game(rules, spellings, list(ranges), unknowns, {})
    return model, game


def _players(written: tuple[str, str]) -> tuple[str, str]:
    first, second = (" ".join(name.split()) for name in written)
    if first == second or not all(
        0 < len(name) <= LONGEST_PLAYER_NAME and name.isprintable() for name in (first, second)
    ):
        raise InputError(Message("rules.bad_players", limit=LONGEST_PLAYER_NAME))
    return first, second


def _parameters(spec: TaskSpec, family: bool) -> tuple[tuple[Parameter, ...], Scope]:
    """With what each one's name stands for: its value, or in a family its Name."""
    written = {name: spec.parameters[name] for name in spec.parameter_names}
    check_names(written, "parameters")
    parameters = []
    scope: dict[str, Expr] = {}
    for name, value in written.items():
        place = f"parameters.{name}"
        if family and isinstance(value, tuple):
            parameters.append(Parameter(name, tuple(map(int, value))))
            scope[name.lower()] = Name(name.lower())
            continue
        values = value if isinstance(value, tuple) else (value,)
        low, high = parse_range(values[0], place, scope) if len(values) == 1 else (None, None)
        if not family and (low != high or not isinstance(low, Const)):
            raise InputError(Message("rules.is_a_family", place=place))
        if low is None or high is None:
            raise InputError(Message("rules.parameter_needs_ends", place=place, text=value))
        parameters.append(Parameter(name, AmountRange(low, high)))
        scope[name.lower()] = Name(name.lower()) if family else low
    return tuple(parameters), scope


def parameter_ranges(parameters: tuple[Parameter, ...]) -> Box:
    """The least and the greatest value of each parameter."""
    box: Box = {}
    for parameter in parameters:
        values = parameter.values
        if isinstance(values, tuple):
            box[parameter.name.lower()] = (min(values, default=0), max(values, default=0))
        else:
            box[parameter.name.lower()] = (Bounds(box)(values.low)[0], Bounds(box)(values.high)[1])
    return box


def _questions(spec: TaskSpec, game: Game, parameters: Scope) -> dict[str, tuple[QuestionPart, ...]]:
    questions = {}
    for name, parts in spec.question_parts.items():
        if not name.strip() or not name.isprintable():
            raise InputError(Message("rules.bad_question_name", name=repr(name)))
        place = f"questions.{name}"
        if not 0 < len(parts) <= limits.QUESTIONS:
            raise InputError(Message("rules.part_count", place=place, limit=limits.QUESTIONS))
        questions[name] = tuple(parse_part(part, place, spec.start, game, parameters) for part in parts)
    return questions


def labels_in(node: object) -> list[str]:
    """The labels by which the questions in a part of a model choose moves."""
    nodes = (inner for expr in expressions_in(node) for inner in walk(expr))
    return [label for inner in nodes if isinstance(inner, Op) for label in inner.labels]


def _lower_start(start: StartSet, game: Game) -> Start:
    known: dict[str, Expr] = {name: Name(name) for name in game.named("parameter")}
    known |= {unknown.name.lower(): Name(unknown.key) for unknown in start.unknowns}
    known |= dict(zip(game.named("heap", "number"), start.position, strict=True))
    return Start(start.unknowns, tuple(field.initial or known[field.name] for field in game.fields), start.filter)


def _lower_part(part: QuestionPart, place: str, model: TaskModel, game: Game) -> Part:
    start = _lower_start(model.start_of(part), game)
    kinds = {pick.kind for pick in part.picks}
    values: tuple[Expr, ...] = tuple(Name(unknown.key) for unknown in start.unknowns)
    if PickKind.WINNER in kinds:
        if len(part.picks) > 1 or part.of:
            raise InputError(Message("rules.winner_stands_alone", place=place))
        values = (Op("winner"),)
    elif part.of or part.first_move is not None:
        values = part.of or (Name("move"),)
    if not values:
        raise InputError(Message("rules.nothing_to_ask", place=place))
    if len(values) > 1 and kinds & {PickKind.SUM, PickKind.PRODUCT}:
        raise InputError(Message("rules.sum_needs_one_value", place=place))
    known = [label for move in game.moves for label in move.labels]
    for label in labels_in(part):
        if label not in known:
            raise InputError(Message("rules.unknown_label", place=place, label=label, hint=did_you_mean(label, known)))
    return Part(start, part.where, part.first_move, values, part.by, part.picks, part.descending)
