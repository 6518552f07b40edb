"""What one move does to a heap, as a verb phrase. `on` is the heap, as `Scene.heap` takes it."""

from fractions import Fraction

from heapbase.language.writing.errors import UnwordableError
from heapbase.language.writing.russian import STONE, TIME, listed
from heapbase.language.writing.scene import Scene
from heapbase_builder.rules.expressions import Const, Expr, Name, Op

_ROUNDING = {"down": "с округлением вниз", "up": "с округлением вверх"}


def stones(amounts: list[int]) -> str:
    """«1 или 4 камня»"""
    return f"{listed(amounts, 'или')} {STONE.after(amounts[-1])}"


def step(value: Expr) -> int | None:
    """By how many stones a move changes its heap, if that is a constant other than 0."""
    match value:
        case Op("+", (Name("heap"), Const(amount)) | (Const(amount), Name("heap"))):
            return amount or None
        case Op("-", (Name("heap"), Const(amount))):
            return -amount or None
    return None


def shift(adding: bool, amount: str, on: str, scene: Scene) -> str:
    amount = f"по {amount}" if on == "all" else amount
    if on == "all" and amount.endswith(STONE.one):
        amount = amount.removesuffix(STONE.one) + "камню"
    return f"добавить {scene.heap(on, 'into')} {amount}" if adding else f"убрать {scene.heap(on, 'from')} {amount}"


def ranged(adding: bool, amounts: tuple[Expr, Expr], on: str, scene: Scene, place: str) -> str:
    match amounts:
        case Const(least), Const(most) if 0 < least == most:
            return shift(adding, stones([least]), on, scene)
        case _ if on == "all":
            raise UnwordableError(place, "a range of amounts for all heaps at once")
        case Const(least), Const(most) if 0 < least < most:
            return shift(adding, f"от {least} до {STONE.count(most, 'genitive')}", on, scene)
        case Const(1), Name("heap") if not adding:
            return shift(adding, "любое положительное число камней", on, scene)
        case Const(least), Name("heap") if least > 0:
            return shift(adding, f"любое число камней от {least} до количества камней в этой куче", on, scene)
        case Const(least), Op("//", (Name("heap"), Const(2))) if least > 0:
            return shift(
                adding, f"не меньше {STONE.count(least, 'genitive')} и не больше половины её камней", on, scene
            )
    raise UnwordableError(place, "this range of amounts")


def scaling(value: Expr) -> tuple[Fraction, str] | None:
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
        case Op("-" | "+" as sign, (Name("heap"), Op("//", (Name("heap"), Const(divisor))))) if divisor > 1:
            return (1 + Fraction(1, divisor), "down") if sign == "+" else (1 - Fraction(1, divisor), "up")
        case _:
            return None
    found = scaling(inner)
    return (found[0] / divisor, way) if found and not found[1] else None


def _times(ratio: Fraction) -> str | None:
    if ratio.denominator == 1:
        return f"в {TIME.count(ratio.numerator)}"
    if ratio == Fraction(3, 2):
        return "в полтора раза"
    whole, hundredths = divmod(ratio * 100, 100)
    return None if 100 % ratio.denominator else f"в {whole},{f'{int(hundredths):02}'.rstrip('0')} раза"


def change(value: Expr, on: str, scene: Scene, place: str, whole: bool = False) -> str:
    """`value` is the new size of the heap. `whole`: a guard makes sure that its division leaves no remainder."""
    count = f"число камней {scene.heap(on, 'in')}"
    if amount := step(value):
        return shift(amount > 0, stones([abs(amount)]), on, scene)
    if (found := scaling(value)) and found[0] != 1:
        ratio, way = found
        rounding = "" if whole or ratio.denominator == 1 else f" {_ROUNDING[way]}"
        if times := _times(max(ratio, 1 / ratio)):
            return f"{'увеличить' if ratio > 1 else 'уменьшить'} {count} {times}{rounding}"
        return f"умножить {count} на {ratio}{rounding}"
    match value:
        case Op("**", (Name("heap"), Const(2))) | Op("*", (Name("heap"), Name("heap"))):
            return f"возвести {count} в квадрат"
        case Op("**", (Name("heap"), Const(3))):
            return f"возвести {count} в куб"
        case Op("+" | "-" as sign, (Name("heap"), Name("other"))) if on != "all":
            return shift(sign == "+", "столько камней, сколько их в другой куче", on, scene)
        case Op("+" | "-" as sign, (Op("*", (Name("heap"), Const(factor))), Const(more))) if factor > 1 and more > 0:
            verb = "добавить в неё" if sign == "+" else "убрать из неё"
            return f"увеличить {count} в {TIME.count(factor)} и сразу {verb} {stones([more])}"
    raise UnwordableError(place, "what this move does")
