"""What one move does, as a verb phrase."""

import re
from fractions import Fraction

from heapbase.wording.errors import UnwordableError
from heapbase.wording.russian import STONE, TIME, listed
from heapbase.wording.scene import Scene
from heapbase_builder.rules.expressions import Const, Expr, Name, Op

HEAP, OTHER = Name("heap"), Name("other")
_ROUNDING = {"down": "с округлением вниз", "up": "с округлением вверх"}


def stones(amounts: list[int]) -> str:
    return f"{listed(amounts, 'или')} {STONE.after(amounts[-1])}"


def step(value: Expr) -> int | None:
    """By how many stones a move changes its heap, if that is a constant."""
    match value:
        case Op("+", (Name("heap"), Const(amount)) | (Const(amount), Name("heap"))):
            return amount or None
        case Op("-", (Name("heap"), Const(amount))):
            return -amount or None
    return None


def shift(adding: bool, amount: str, on: str, scene: Scene) -> str:
    return f"добавить {scene.heap(on, 'into')} {amount}" if adding else f"убрать {scene.heap(on, 'from')} {amount}"


def ranged(adding: bool, low: Expr, high: Expr, on: str, scene: Scene, place: str) -> str:
    match low, high:
        case Const(least), Const(most) if 0 < least == most:
            return shift(adding, stones([least]), on, scene)
        case Const(least), Const(most) if 0 < least < most:
            return shift(adding, f"от {least} до {STONE.count(most, 'genitive')}", on, scene)
        case Const(1), Name("heap") if not adding and on != "all":
            return shift(adding, "любое положительное число камней", on, scene)
        case Const(least), Name("heap") if least > 0 and on != "all":
            return shift(adding, f"любое число камней от {least} до количества камней в ней", on, scene)
        case Const(least), Op("//", (Name("heap"), Const(2))) if least > 0 and on != "all":
            return shift(
                adding, f"не меньше {STONE.count(least, 'genitive')} и не больше половины её камней", on, scene
            )
    raise UnwordableError(place, "this range of amounts")


def _scaling(value: Expr) -> tuple[Fraction, str] | None:
    """The ratio of the heap after the move to the heap before it, and the way of rounding."""
    match value:
        case Name("heap"):
            return Fraction(1), ""
        case Op("*", (Name("heap"), Const(factor)) | (Const(factor), Name("heap"))) if factor > 0:
            return Fraction(factor), ""
        case Op("-", (Const(0), Op("//", (Op("-", (Const(0), inner)), Const(divisor))))) if divisor > 0:
            way = "up"
        case Op("//", (inner, Const(divisor))) if divisor > 0:
            way = "down"
        case _:
            return None
    found = _scaling(inner)
    return (found[0] / divisor, way) if found and not found[1] else None


def _times(ratio: Fraction) -> str | None:
    if ratio.denominator == 1:
        return f"в {TIME.count(ratio.numerator)}"
    if ratio == Fraction(3, 2):
        return "в полтора раза"
    if 100 % ratio.denominator:
        return None
    whole, hundredths = divmod(int(ratio * 100), 100)
    return f"в {whole},{re.sub('0$', '', f'{hundredths:02}')} раза"


def change(value: Expr, on: str, scene: Scene, place: str, exact: bool = False) -> str:
    """`value` is the new size of the heap. `exact`: a guard makes sure that a division comes out whole."""
    count = f"число камней {scene.heap(on, 'in')}"
    if amount := step(value):
        return shift(amount > 0, stones([abs(amount)]), on, scene)
    if (scaling := _scaling(value)) and scaling[0] != 1:
        ratio, way = scaling
        rounding = "" if exact or ratio.denominator == 1 else f" {_ROUNDING[way]}"
        if times := _times(max(ratio, 1 / ratio)):
            return f"{'увеличить' if ratio > 1 else 'уменьшить'} {count} {times}{rounding}"
        return f"умножить {count} на {ratio}{rounding}"
    match value:
        case Op("**", (Name("heap"), Const(2))) | Op("*", (Name("heap"), Name("heap"))):
            return f"возвести {count} в квадрат"
        case Op("**", (Name("heap"), Const(3))):
            return f"возвести {count} в куб"
        case Op("+" | "-" as sign, (Name("heap"), Name("other" | "heap" as source))) if on != "all":
            return shift(
                sign == "+",
                f"столько камней, сколько их {'в другой куче' if source == 'other' else 'в ней'}",
                on,
                scene,
            )
        case Op("+" | "-" as sign, (Op("*", (Name("heap"), Const(factor))), Const(amount))) if (
            factor > 1 and amount > 0
        ):
            verb = "добавить в неё" if sign == "+" else "убрать из неё"
            if on != "all":
                return f"увеличить {count} в {TIME.count(factor)} и затем {verb} {stones([amount])}"
    raise UnwordableError(place, "what this move does")
