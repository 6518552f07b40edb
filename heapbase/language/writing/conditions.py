"""Conditions on a position: a quantity, and what is said of it."""

from collections.abc import Sequence
from math import isqrt
from typing import NamedTuple

from heapbase.language.morphology import Gender, listed
from heapbase.language.writing.errors import UnwordableError
from heapbase.language.writing.formulas import SIGNS, formula, remainder_words, terms
from heapbase.language.writing.scene import IN, Scene, WhichHeap
from heapbase_builder.messages import Message
from heapbase_builder.rules.expressions import COMPARISONS, MIRRORED, Const, Expr, Name, Op, names, op, operands
from heapbase_builder.rules.model import HEAP, OTHER_HEAP, HeapChoice

_BOUNDS = {">=": "не меньше", ">": "больше", "<=": "не больше", "<": "меньше"}
_CONJUNCTIONS = {"and": "и", "or": "или"}
_ENDINGS = {
    Gender.MASCULINE: {"no": "ен", "ym": "ым"},
    Gender.FEMININE: {"no": "на", "ym": "ой"},
    Gender.NEUTER: {"no": "но", "ym": "ым"},
}
_DISTANCE = Name("hb_distance")


class _Test(NamedTuple):
    """Said of a quantity now, and after «станет» if it can be. `{no}` and `{ym}` are the endings that agree with it."""

    quantity: Expr
    now: str
    becomes: str = ""
    sign: str = ""


def holds(expr: Expr, scene: Scene, place: str) -> str:
    """«число камней в куче чётно»"""
    return _clause(expr, scene, place, becomes=False)


def comes_true(expr: Expr, scene: Scene, place: str) -> str:
    """«число камней в куче станет не меньше 29»"""
    return _clause(expr, scene, place, becomes=True)


def covers(sign: str, expr: Expr, fields: tuple[str, ...]) -> bool:
    """Whether it is the sum, product, `max` or `min` of all the fields."""
    return _are_all(terms(sign, expr), fields)


def _are_all(parts: Sequence[Expr], fields: tuple[str, ...]) -> bool:
    """In a guard of a game of two heaps, `heap` and `other` are all of them too."""
    return len(parts) == len(fields) > 1 and set(parts) in (set(map(Name, fields)), {HEAP, OTHER_HEAP})


def _clause(expr: Expr, scene: Scene, place: str, becomes: bool) -> str:
    if words := _set_phrase(expr, scene, place, becomes):
        return words
    joiner = "or" if isinstance(expr, Op) and expr.op == "or" else "and"
    parts, conjunction = operands(joiner, expr), _CONJUNCTIONS[joiner]
    if len(parts) > 1 and any(isinstance(part, Op) and part.op in _CONJUNCTIONS for part in parts):
        raise UnwordableError(place, Message("writing.and_with_or"))
    tests = [_test(part, scene, place) for part in parts]
    quantities = [test.quantity for test in tests]
    if len(tests) == 1:
        subject, gender = _subject(quantities[0], tests[0].sign, scene, place)
    elif len(set(quantities)) == 1 and not names(expr) <= scene.letters.keys():
        subject, gender = _subject(quantities[0], "", scene, place)
    elif _say_the_same_of_all_heaps(tests, scene):
        subject, gender = f"число камней {'в каждой' if joiner == 'and' else 'хотя бы в одной'} из куч", Gender.NEUTER
        tests = tests[:1]
    else:
        return f" {conjunction} ".join(_clause(part, scene, place, becomes) for part in parts)
    return f"{subject} {_predicate(tests, conjunction, becomes).format(**_ENDINGS[gender])}"


def _set_phrase(expr: Expr, scene: Scene, place: str, becomes: bool) -> str | None:
    """The words for a condition that has its own: equal heaps, an empty heap, or a comparison of letters."""
    match expr:
        case Op("==" | "!=" as sign, pair) if not scene.plane and _are_all(pair, scene.fields):
            return f"камней в кучах {'станет ' if becomes else ''}{'поровну' if sign == '==' else 'не поровну'}"
        case Op("<=", (Name(name), Const(0))) if becomes and scene.fields == (name,):
            return "в куче не останется камней"
        case Op(sign, (left, right)) if sign in COMPARISONS and names(expr) <= scene.letters.keys():
            if not becomes and not (isinstance(left, Op) and left.op == "%"):
                return f"{formula(left, scene.letters, place)} {SIGNS[sign]} {formula(right, scene.letters, place)}"
    return None


def _say_the_same_of_all_heaps(tests: Sequence[_Test], scene: Scene) -> bool:
    quantities = [test.quantity for test in tests]
    return not scene.plane and _are_all(quantities, scene.fields) and len({test.now for test in tests}) == 1


def _predicate(tests: Sequence[_Test], conjunction: str, becomes: bool) -> str:
    if becomes and all(test.becomes for test in tests):
        return "станет " + listed([test.becomes for test in tests], conjunction)
    return listed([test.now for test in tests], conjunction)


def _test(expr: Expr, scene: Scene, place: str) -> _Test:
    match expr:
        case Op("prime", (quantity,)):
            return _Test(quantity, "является простым числом", "простым числом")
        case Op("not", (Op("prime", (quantity,)),)):
            return _Test(quantity, "не является простым числом")
        case Op("==" | "!=" as sign, (Op("%", (quantity, Const(divisor))), Const(rest))) if 0 <= rest < divisor:
            return _remainder(quantity, divisor, rest, sign == "==")
        case Op(sign, (left, right)) if sign in COMPARISONS:
            if isinstance(left, Const) or (names(left) <= scene.letters.keys() and names(right) - scene.letters.keys()):
                sign, left, right = MIRRORED[sign], right, left
            if scene.plane and _is_square_of_distance(left, scene.fields) and isinstance(right, Const):
                root = isqrt(max(right.value, 0))
                left, right = (_DISTANCE, Const(root)) if root * root == right.value else (left, right)
            if not names(right) <= scene.letters.keys():
                return _compared_heaps(sign, left, right, scene, place)
            value = formula(right, scene.letters, place)
            if sign in _BOUNDS:
                return _Test(left, f"{_BOUNDS[sign]} {value}", f"{_BOUNDS[sign]} {value}", sign)
            if sign == "==":
                return _Test(left, f"рав{{no}} {value}", f"равн{{ym}} {value}")
            return _Test(left, f"не рав{{no}} {value}")
    raise UnwordableError(place, Message("writing.condition"))


def _remainder(quantity: Expr, divisor: int, rest: int, equal: bool) -> _Test:
    now = remainder_words(str(divisor), rest, equal=equal, ending="{no}")
    if divisor == 2:
        return _Test(quantity, now, remainder_words("2", rest, equal=equal, ending="н{ym}"))
    return _Test(quantity, now, f"кратн{{ym}} {divisor}" if equal and rest == 0 else "")


def _compared_heaps(sign: str, left: Expr, right: Expr, scene: Scene, place: str) -> _Test:
    if sign not in _BOUNDS or not (which := _heap(right, scene)):
        raise UnwordableError(place, Message("writing.comparison"))
    words = f"{_BOUNDS[sign]}, чем {scene.heap(which, IN)}"
    return _Test(left, words, words)


def _heap(quantity: Expr, scene: Scene) -> WhichHeap | None:
    if scene.plane or not isinstance(quantity, Name):
        return None
    if quantity.name in scene.fields:
        return scene.numbered(quantity.name)
    return quantity if quantity in (HEAP, OTHER_HEAP) else None


def _is_square_of_distance(expr: Expr, fields: tuple[str, ...]) -> bool:
    parts = terms("+", expr)
    squares = [{op("*", Name(name), Name(name)), op("**", Name(name), 2)} for name in fields]
    return len(parts) == len(fields) and all(forms & set(parts) for forms in squares)


def _subject_on_plane(quantity: Expr, fields: tuple[str, ...], place: str) -> tuple[str, Gender]:
    if quantity == _DISTANCE:
        return "расстояние от фишки до начала координат", Gender.NEUTER
    if _is_square_of_distance(quantity, fields):
        return "квадрат расстояния от фишки до начала координат", Gender.MASCULINE
    if isinstance(quantity, Name) and quantity.name in fields:
        return f"{('абсцисса', 'ордината')[fields.index(quantity.name)]} фишки", Gender.FEMININE
    if covers("+", quantity, fields):
        return "сумма координат фишки", Gender.FEMININE
    raise UnwordableError(place, Message("writing.condition"))


def _subject(quantity: Expr, sign: str, scene: Scene, place: str) -> tuple[str, Gender]:
    """The name of a quantity, and its gender."""
    fields = scene.fields
    if names(quantity) <= scene.letters.keys():
        return formula(quantity, scene.letters, place), Gender.NEUTER
    if scene.plane:
        return _subject_on_plane(quantity, fields, place)
    if which := _heap(quantity, scene):
        return f"число камней {scene.heap(which, IN)}", Gender.NEUTER
    if covers("+", quantity, fields):
        return "общее число камней в кучах", Gender.NEUTER
    if covers("*", quantity, fields):
        return "произведение количеств камней в кучах", Gender.NEUTER
    for extreme, which, outward in (("max", HeapChoice.LARGER, ">"), ("min", HeapChoice.SMALLER, "<")):
        if covers(extreme, quantity, fields):
            bounded = "хотя бы в одной из куч" if sign.startswith(outward) else "в каждой из куч"
            return f"число камней {bounded if sign else scene.heap(which, IN)}", Gender.NEUTER
    match quantity:
        case Op("abs", (Op("-", pair),)) if _are_all(pair, fields):
            return "модуль разности количеств камней в кучах", Gender.MASCULINE
    raise UnwordableError(place, Message("writing.condition"))
