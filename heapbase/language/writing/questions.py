"""A question: what to find, under what conditions, and how to write the answer."""

from dataclasses import replace
from typing import assert_never

from heapbase.language.morphology import Case, cardinal, inflected, listed, noun_after
from heapbase.language.writing.claims import Claims
from heapbase.language.writing.conditions import covers
from heapbase.language.writing.errors import UnwordableError
from heapbase.language.writing.formulas import formula, point
from heapbase.language.writing.scene import IN, Scene
from heapbase_builder.messages import Message
from heapbase_builder.rules.expressions import Expr, Name, substitute
from heapbase_builder.rules.game import Game
from heapbase_builder.rules.model import Pick, PickKind
from heapbase_builder.rules.task import Part

_EXTREMES = {
    PickKind.MIN: "наименьш",
    PickKind.SMALLEST: "наименьш",
    PickKind.MAX: "наибольш",
    PickKind.LARGEST: "наибольш",
}
_TALLIES = (PickKind.COUNT, PickKind.SUM, PickKind.PRODUCT)
_TUPLES = {2: ("пар", "пару", "пары"), 3: ("троек", "тройку", "тройки")}


def word_part(part: Part, game: Game, claims: Claims) -> str:
    """One question, or one of several whose answers are written in a row. Lines are split by \\n."""
    scene, place = claims.scene, claims.place
    first, second = scene.players
    clauses = claims.clauses(part.where)
    free = [Name(unknown.key) for unknown in part.start.unknowns if unknown.low is None or unknown.low != unknown.high]
    if part.picks == (Pick(PickKind.WINNER),):
        if clauses or free or part.first_move:
            raise UnwordableError(place, Message("writing.winner_of_many"))
        how = f"Запишите 1, если это {first}, и 2, если {second}."
        return f"Кто выигрывает при правильной игре: {first} или {second}? {how}"
    at_start: dict[Expr, Expr] = dict(zip(map(Name, game.names), part.start.position, strict=True))
    values, order = ([substitute(expr, at_start) for expr in exprs] for exprs in (part.of, part.by))
    unknowns = [Name(unknown.key) for unknown in part.start.unknowns]
    if len(values) > 1 and not part.first_move and len(values) == len(unknowns) and set(values) == set(unknowns):
        return _tuples(part, values, order, clauses, scene, place)
    if order or len(values) != 1:
        raise UnwordableError(place, Message("writing.of_or_by"))
    if part.first_move is not None:
        then = replace(claims, ply=1).one_clause(part.first_move)
        clauses.append(f"{first} {first.agreed('сделал', 'сделала')} первый ход так, что после него {then}")
        name = _after_first_move(values[0], scene, place)
    elif values == free:
        wanted = wanted_values(part.picks, formula(values[0], scene.letters, place))
        return _closed(f"Найдите {wanted}{_such_that(_is_plural(part.picks), clauses)}", _order(part))
    elif not scene.plane and covers("+", part.of[0], scene.fields):
        name = "общего числа камней в кучах в начале игры"
    else:
        name = formula(values[0], scene.letters, place)
    known = f"Известно, что {_conditions(clauses)}" if clauses else ""
    return _closed(_closed(known, f"Найдите {wanted_values(part.picks, name, quality='возможн')}."), _order(part))


def _after_first_move(value: Expr, scene: Scene, place: str) -> str:
    for field in () if scene.plane else scene.fields:
        if value == Name(f"to_{field}"):
            return f"числа камней {scene.heap(scene.numbered(field), IN)} после этого хода"
    raise UnwordableError(place, Message("writing.first_move"))


def _conditions(clauses: list[str]) -> str:
    if len(clauses) == 1:
        return f"{clauses[0]}."
    bullets = ";\n".join(f"– {clause}" for clause in clauses)
    return f"выполнены {'оба условия' if len(clauses) == 2 else 'все условия'}:\n{bullets}."


def _such_that(plural: bool, clauses: list[str], one: str = "котором") -> str:
    return f", при {'которых' if plural else one} {_conditions(clauses or ['игра ещё не окончена'])}"


def _closed(text: str, closing: str) -> str:
    """After a list of conditions, the next sentence begins a line."""
    in_list = text.rpartition("\n")[2].startswith("–")
    return ("\n" if in_list else " ").join(filter(None, (text, closing)))


def _is_list(pick: Pick) -> bool:
    return pick.kind is PickKind.ALL or pick.count > 1


def _is_plural(picks: tuple[Pick, ...]) -> bool:
    return len(picks) > 1 or _is_list(picks[0]) or picks[0].kind in _TALLIES


def _is_both_ends(picks: tuple[Pick, ...]) -> bool:
    return len(picks) == 2 and {pick.kind for pick in picks} == {PickKind.MIN, PickKind.MAX}


def wanted_values(picks: tuple[Pick, ...], name: str, *, quality: str = "", case: Case = Case.ACCUSATIVE) -> str:
    """«два наименьших значения S». `quality` is the stem of one more adjective."""

    def agreed(ending: str) -> str:
        return f"{quality}{ending} " if quality else ""

    def one(pick: Pick) -> str:
        distinct = f"различных {agreed('ых')}" if quality else ""
        match pick.kind:
            case PickKind.COUNT:
                return f"количество {distinct}значений"
            case PickKind.SUM:
                return f"{inflected('сумма', 'sing', case)} всех {distinct}значений"
            case PickKind.PRODUCT:
                return f"произведение всех {distinct}значений"
            case PickKind.ALL | PickKind.WINNER:
                return f"все {agreed('ые')}значения"
            case PickKind.MIN | PickKind.MAX | PickKind.SMALLEST | PickKind.LARGEST | PickKind.EXACTLY:
                return several(pick.count, _EXTREMES.get(pick.kind))
            case _:
                assert_never(pick.kind)

    def several(count: int, extreme: str | None) -> str:
        if count <= 1:
            return f"{extreme + 'ее' if extreme else 'единственное'} {agreed('ое')}значение"
        noun = noun_after(count, "значение")
        singular = noun == "значение"
        adjective = f"{extreme}{'ее' if singular else 'их'} " if extreme else ""
        return f"{cardinal(count)} {adjective}{agreed('ое' if singular else 'ых')}{noun}"

    if _is_both_ends(picks):
        return f"{listed([_EXTREMES[pick.kind] + 'ее' for pick in picks], 'и')} {agreed('ые')}значения {name}"
    return listed([f"{one(pick)} {name}" for pick in picks], "и")


def _order(part: Part) -> str:
    picks, direction = part.picks, f"в порядке {'убывания' if part.descending else 'возрастания'}"
    if _is_both_ends(picks):
        one, two = (_EXTREMES[pick.kind] + "ее" for pick in picks)
        return f"Запишите сначала {one} из них, затем {two}."
    if len(picks) > 1:
        inside = f", а значения внутри одного ответа — {direction}" if any(map(_is_list, picks)) else ""
        return f"Запишите ответы в той же последовательности{inside}."
    return f"Запишите их {direction}." if _is_list(picks[0]) else ""


def _tuples(part: Part, values: list[Expr], order: list[Expr], clauses: list[str], scene: Scene, place: str) -> str:
    """A question about all the unknowns together."""
    if len(values) not in _TUPLES:
        raise UnwordableError(place, Message("writing.many_unknowns"))
    many, one, every = _TUPLES[len(values)]
    letters = point(values, scene.letters, place)
    keys = [formula(key, scene.letters, place) for key in (*order, *values)]
    match part.picks:
        case (Pick(PickKind.COUNT),):
            return f"Найдите количество {many} {letters}{_such_that(True, clauses)}"
        case (Pick(PickKind.EXACTLY, 1),):
            return f"Найдите единственную {one} {letters}{_such_that(False, clauses, 'которой')}"
        case (Pick(PickKind.MIN | PickKind.MAX as kind),):
            ranking = ", а при равенстве — ".join(f"с {_EXTREMES[kind]}им значением {key}" for key in keys)
            choice = f"Если таких {many} несколько, выберите {one} {ranking}"
            return _closed(f"Найдите {one} {letters}{_such_that(False, clauses, 'которой')}", f"{choice}.")
        case (Pick(PickKind.ALL),):
            direction = f"по {'убыванию' if part.descending else 'возрастанию'}"
            ranking = ", а при равенстве — ".join(f"{direction} {key}" for key in keys)
            return _closed(f"Найдите все {every} {letters}{_such_that(True, clauses)}", f"Запишите их {ranking}.")
    raise UnwordableError(place, Message("writing.tuple_answer"))
