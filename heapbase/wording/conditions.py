"""Conditions on a position: a quantity, and what is said of it."""

from collections.abc import Callable
from typing import NamedTuple

from heapbase.wording.errors import UnwordableError
from heapbase.wording.formulas import formula
from heapbase.wording.russian import listed
from heapbase.wording.scene import Scene
from heapbase_builder.rules.expressions import COMPARISONS, Const, Expr, Name, Op, names, op, operands

_BOUNDS = {">=": "не меньше", ">": "больше", "<=": "не больше", "<": "меньше"}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}


class Subject(NamedTuple):
    text: str
    feminine: bool = False


class Test(NamedTuple):
    """Said of a quantity now, and after «станет». `{o}` and `{ym}` are the endings that agree with it."""

    now: str
    becomes: str


def _test(expr: Expr, scene: Scene, place: str) -> tuple[Expr, Test]:
    """The quantity that one comparison is about, and its words."""
    match expr:
        case Op("prime", (quantity,)):
            return quantity, Test("является простым", "простым")
        case Op("not", (Op("prime", (quantity,)),)):
            return quantity, Test("не является простым", "")
        case Op("==" | "!=" as sign, (Op("%", (quantity, Const(2))), Const(0 | 1 as rest))):
            stem = "чётн" if (sign == "==") == (rest == 0) else "нечётн"
            return quantity, Test(stem + "{o}", stem + "{ym}")
        case Op("==", (Op("%", (quantity, Const(divisor))), Const(0))) if divisor > 0:
            return quantity, Test(f"делится на {divisor}", f"кратн{{ym}} {divisor}")
        case Op("!=", (Op("%", (quantity, Const(divisor))), Const(0))) if divisor > 0:
            return quantity, Test(f"не делится на {divisor}", "")
        case Op("==" | "!=" as sign, (Op("%", (quantity, Const(divisor))), Const(rest))) if 0 < rest < divisor:
            verb = "даёт остаток" if sign == "==" else "не даёт остатка"
            return quantity, Test(f"{verb} {rest} при делении на {divisor}", "")
        case Op(sign, (left, right)) if sign in COMPARISONS:
            if (
                names(left) <= scene.letters.keys()
                and not names(right) <= scene.letters.keys()
                or isinstance(left, Const)
            ):
                sign, left, right = _MIRRORED[sign], right, left
            value = formula(right, scene.letters, place)
            if sign in _BOUNDS:
                return left, Test(*[f"{_BOUNDS[sign]} {value}"] * 2)
            return left, Test(f"равн{{o}} {value}", f"равн{{ym}} {value}") if sign == "==" else Test(
                f"не равн{{o}} {value}", ""
            )
    raise UnwordableError(place, "this condition")


def _terms(sign: str, expr: Expr) -> list[Expr]:
    if isinstance(expr, Op) and expr.op == sign:
        return [term for arg in expr.args for term in _terms(sign, arg)]
    return [expr]


def _over_all(sign: str, expr: Expr, fields: tuple[str, ...]) -> bool:
    terms = _terms(sign, expr)
    return len(terms) == len(fields) > 1 and set(terms) == set(map(Name, fields))


def _is_square_of_distance(expr: Expr, fields: tuple[str, ...]) -> bool:
    terms = _terms("+", expr)
    squares = [{op("*", Name(name), Name(name)), op("**", Name(name), 2)} for name in fields]
    return len(terms) == len(fields) and all(forms & set(terms) for forms in squares)


def _subject(quantity: Expr, sign: str, scene: Scene, place: str) -> Subject:
    fields = scene.fields
    if names(quantity) <= scene.letters.keys():
        return Subject(formula(quantity, scene.letters, place))
    if scene.kind == "plane":
        if _is_square_of_distance(quantity, fields):
            return Subject("значение квадрата расстояния от фишки до начала координат")
        if isinstance(quantity, Name) and quantity.name in fields:
            return Subject(f"{('абсцисса', 'ордината')[fields.index(quantity.name)]} фишки", True)
        if _over_all("+", quantity, fields):
            return Subject("сумма координат фишки", True)
        raise UnwordableError(place, "this condition")
    if isinstance(quantity, Name) and quantity.name in (*fields, "heap", "other"):
        return Subject("число камней " + scene.heap({"heap": "same"}.get(quantity.name, quantity.name), "in"))
    if _over_all("+", quantity, fields):
        return Subject("общее число камней в кучах")
    if _over_all("*", quantity, fields):
        return Subject("произведение количеств камней в кучах")
    for extreme, which, outward in (("max", "larger", ">"), ("min", "smaller", "<")):
        if _over_all(extreme, quantity, fields):
            some = sign.startswith(outward)
            return Subject("число камней " + ("хотя бы в одной из куч" if some else scene.heap(which, "in")))
    match quantity:
        case Op("abs", (Op("-", pair),)) if len(fields) == 2 and set(pair) == set(map(Name, fields)):
            return Subject("разница между количествами камней в кучах", True)
    raise UnwordableError(place, "this condition")


def _agree(words: str, subject: Subject) -> str:
    return words.format(o="а", ym="ой") if subject.feminine else words.format(o="о", ym="ым")


def _clause(expr: Expr, scene: Scene, place: str, becomes: bool) -> str:
    match expr:
        case Op("==" | "!=" as sign, pair) if (
            scene.kind == "heaps" and len(scene.fields) == 2 and set(pair) == set(map(Name, scene.fields))
        ):
            return f"камней в кучах {'станет ' if becomes else ''}{'поровну' if sign == '==' else 'не поровну'}"
    joiner = expr.op if isinstance(expr, Op) and expr.op in ("and", "or") else "and"
    parts = operands(joiner, expr)
    conjunction = "и" if joiner == "and" else "или"
    tests = [_test(part, scene, place) for part in parts]
    quantities = [quantity for quantity, _ in tests]
    if len(set(quantities)) == 1:
        sign = parts[0].op if len(parts) == 1 and isinstance(parts[0], Op) else ""
        subject = _subject(quantities[0], sign, scene, place)
    elif (
        len({test for _, test in tests}) == 1
        and scene.kind == "heaps"
        and _over_all("+", Op("+", tuple(quantities)), scene.fields)
    ):
        subject = Subject("число камней " + ("в каждой из куч" if joiner == "and" else "хотя бы в одной из куч"))
        tests = tests[:1]
    else:
        return listed([_clause(part, scene, place, becomes) for part in parts], conjunction)
    pick: Callable[[Test], str] = lambda test: test.now  # noqa: E731
    verb = ""
    if becomes and all(test.becomes for _, test in tests):
        pick, verb = (lambda test: test.becomes), "станет "
    return f"{subject.text} {verb}{_agree(listed([pick(test) for _, test in tests], conjunction), subject)}"


def holds(expr: Expr, scene: Scene, place: str) -> str:
    """«число камней в куче чётно»"""
    return _clause(expr, scene, place, becomes=False)


def comes_true(expr: Expr, scene: Scene, place: str) -> str:
    """«число камней в куче станет не меньше 29»"""
    return _clause(expr, scene, place, becomes=True)
