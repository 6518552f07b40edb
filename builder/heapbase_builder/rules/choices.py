"""Parameters whose values are moves or options, such as `extra = ["+2", "*3"]` or `no_repeat = ["none", "own"]`.

Such a parameter is a *choice*. Each way to make all of a family's choices is a *branch*: a family of numbers alone.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any

from msgspec.structs import replace

from heapbase_builder.errors import InputError, LimitError, did_you_mean
from heapbase_builder.messages import Message
from heapbase_builder.rules.expressions import FALSE, Const, Expr, Name, names, substitute
from heapbase_builder.rules.model import NoMove, NoRepeat
from heapbase_builder.rules.names import check_names
from heapbase_builder.rules.notation import formula_text
from heapbase_builder.rules.parser import Parser
from heapbase_builder.rules.spec import GameSpec, MoveSpec, TaskSpec

MOST_BRANCHES = 256
# The value that leaves a move or an option out.
NONE = "none"
# A choice with one of these names sets that key of [game]. Its values are from the list, or else are formulas.
_OPTIONS: dict[str, tuple[str, ...]] = {
    "no_repeat": (NONE, *NoRepeat),
    "no_move": tuple(NoMove),
    "winner": (),
    "end": (),
    "when": (),
}


@dataclass(frozen=True)
class FamilyBranch:
    """The members of a family that have the `chosen` texts, by their choices' names in lower case.

    In `spec` the texts stand in the rules, and each choice is a parameter whose one value is its text's number.
    """

    chosen: dict[str, str]
    spec: TaskSpec


def choices_of(spec: TaskSpec) -> dict[str, tuple[str, ...]]:
    """The texts of each choice, by its name in lower case."""
    found = {}
    for name, values in spec.parameters.items():
        if name == "constraint" or not isinstance(values, tuple):
            continue
        if texts := [value.strip() for value in values if isinstance(value, str)]:
            if len(texts) < len(values):
                raise InputError(Message("choices.mixed", name=name))
            found[name.lower()] = tuple(dict.fromkeys(texts))
            _check_choice(spec.game, name, texts)
    return found


def _check_choice(game: GameSpec, name: str, texts: list[str]) -> None:
    key = name.lower()
    if key not in _OPTIONS:
        if not any(key in (_name_in(move.do), _name_in(move.otherwise)) for move in game.long_moves):
            raise InputError(Message("choices.unused", name=name, options=", ".join(_OPTIONS)))
        return
    if getattr(game, key) not in (getattr(GameSpec(moves=()), key), key):
        raise InputError(Message("choices.set_twice", name=key))
    for text in texts if _OPTIONS[key] else ():
        if text not in _OPTIONS[key]:
            raise InputError(
                Message("choices.bad_option", name=name, text=text, hint=did_you_mean(text, _OPTIONS[key]))
            )


def _name_in(text: str | None) -> str:
    return (text or "").strip().lower()


def member_label(values: Mapping[str, object]) -> str:
    """A member or a branch as messages name it: goal=30, extra=+2."""
    return ", ".join(f"{name}={value}" for name, value in values.items())


def numbered_texts(spec: TaskSpec) -> list[str]:
    """All texts of all choices, in the order written. A text's place here is its number in files and constraints."""
    return list(dict.fromkeys(text for texts in choices_of(spec).values() for text in texts))


def branches_of(spec: TaskSpec) -> list[FamilyBranch]:
    """Every branch of a family; the last choice changes fastest. A family with no choices is its own only branch."""
    choices = choices_of(spec)
    if not choices:
        return [FamilyBranch({}, spec)]
    if (count := prod(map(len, choices.values()))) > MOST_BRANCHES:
        raise LimitError(Message("choices.too_many", count=count, limit=MOST_BRANCHES))
    found, numbered = [], numbered_texts(spec)
    for texts in product(*choices.values()):
        chosen = dict(zip(choices, texts, strict=True))
        parameters = {
            name: numbered.index(chosen[name.lower()]) if name.lower() in chosen else values
            for name, values in spec.parameters.items()
        }
        found.append(FamilyBranch(chosen, replace(spec, parameters=parameters, game=_game_with(spec.game, chosen))))
    return found


def with_choices(spec: TaskSpec, chosen: Mapping[str, str]) -> TaskSpec:
    """The task with a text in the place of each of its choices, which are then no parameters any more."""
    choices, numbered = choices_of(spec), numbered_texts(spec)
    for name, texts in choices.items():
        if chosen[name] not in texts:
            hint = did_you_mean(chosen[name], texts)
            raise InputError(Message("choices.bad_option", name=name, text=chosen[name], hint=hint))
    parameters = {name: values for name, values in spec.parameters.items() if name.lower() not in choices}
    if "constraint" in parameters:
        written = check_names(spec.parameter_names, "parameters")
        scope: dict[str, Expr] = {name: Name(name) for name in written}
        constraint = Parser(str(parameters["constraint"]), "parameters.constraint", scope).condition()
        if names(constraint) & choices.keys():
            constraint = substitute(constraint, {Name(name): Const(numbered.index(chosen[name])) for name in choices})
            if constraint == FALSE:
                raise InputError(Message("rules.constraint_fails"))
            parameters["constraint"] = formula_text(constraint, {})
    return replace(spec, parameters=parameters, game=_game_with(spec.game, chosen))


def described_by_branch(spec: TaskSpec, describe: Callable[[TaskSpec], str]) -> str:
    """A description of any task. Each branch has rules of its own, so it gets a paragraph of its own."""
    if not choices_of(spec):
        return describe(spec)
    paragraphs = []
    for branch in branches_of(spec):
        try:
            paragraphs.append(f"{member_label(branch.chosen)}: {describe(with_choices(spec, branch.chosen))}")
        except InputError as error:
            if error.code != "rules.constraint_fails":
                raise
    return "\n".join(paragraphs)


def settled(spec: TaskSpec, *, family: bool) -> TaskSpec:
    """The task with no choices, if each of them has but one text."""
    choices = choices_of(spec)
    for name, texts in choices.items():
        if len(texts) > 1 and family:
            raise InputError(Message("choices.needs_one", name=name, text=texts[0]))
        if len(texts) > 1:
            raise InputError(Message("rules.is_a_family", place=f"parameters.{name}"))
    return with_choices(spec, {name: texts[0] for name, texts in choices.items()}) if choices else spec


def _game_with(game: GameSpec, chosen: Mapping[str, str]) -> GameSpec:
    def filled(text: str | None) -> str | None:
        if _name_in(text) not in chosen:
            return text
        return None if chosen[_name_in(text)] == NONE else chosen[_name_in(text)]

    moves: list[str | MoveSpec] = []
    for written, move in zip(game.moves, game.long_moves, strict=True):
        if (do := filled(move.do)) is not None:
            moves.append(do if isinstance(written, str) else replace(move, do=do, otherwise=filled(move.otherwise)))
    # A game always has a winner, so there "none" is left for the parser to refuse.
    options: dict[str, Any] = {key: filled(key) for key in chosen if key in _OPTIONS}
    options |= {"winner": chosen.get("winner", game.winner)}
    return replace(game, moves=tuple(moves), **options)
