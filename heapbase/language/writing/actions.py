"""What one move does to a heap, as a verb phrase."""

from fractions import Fraction
from typing import assert_never

from heapbase.language.morphology import Case, counted, listed, noun_after
from heapbase.language.writing.errors import UnwordableError
from heapbase.language.writing.scene import FROM, IN, INTO, Scene, WhichHeap
from heapbase_builder.messages import Message
from heapbase_builder.rules.expressions import Const, Expr, Name, Op, op, operands
from heapbase_builder.rules.model import HEAP, HeapAction, HeapChoice, Rounding, new_size


def rounding_words(rounding: Rounding) -> str:
    match rounding:
        case Rounding.DOWN:
            return "с округлением вниз"
        case Rounding.UP:
            return "с округлением вверх"
        case Rounding.EXACT:
            return "только нацело"
        case _:
            assert_never(rounding)


def stones(amounts: list[int]) -> str:
    """«1 или 4 камня»"""
    return f"{listed(amounts, 'или')} {noun_after(amounts[-1], 'камень')}"


def step(value: Expr) -> int | None:
    """By how many stones a move changes its heap, if that is a constant other than 0."""
    match value:
        case Op("+", (Name("heap"), Const(amount)) | (Const(amount), Name("heap"))):
            return amount or None
        case Op("-", (Name("heap"), Const(amount))):
            return -amount or None
    return None


def shift(adding: bool, amount: str, on: WhichHeap, scene: Scene) -> str:
    """«добавить в кучу 2 камня», or «убрать из кучи 2 камня»"""
    amount = f"по {amount}" if on is HeapChoice.ALL else amount
    if on is HeapChoice.ALL and amount.endswith("камень"):
        amount = amount.removesuffix("камень") + "камню"
    return f"добавить {scene.heap(on, INTO)} {amount}" if adding else f"убрать {scene.heap(on, FROM)} {amount}"


def ranged(adding: bool, amounts: tuple[Expr, Expr], on: WhichHeap, scene: Scene, place: str) -> str:
    """«убрать из кучи от 1 до 3 камней»: a move of any amount within a range."""
    match amounts:
        case _ if on is HeapChoice.ALL:
            raise UnwordableError(place, Message("writing.range_on_all"))
        case Const(least), Const(most) if 0 < least < most:
            return shift(adding, f"от {least} до {counted(most, 'камень', Case.GENITIVE)}", on, scene)
        case Const(1), Name("heap") if not adding:
            return shift(adding, "любое положительное число камней", on, scene)
        case Const(least), Name("heap") if least > 0:
            return shift(adding, f"любое число камней от {least} до количества камней в этой куче", on, scene)
        case Const(least), Op("//", (Name("heap"), Const(2))) if least > 0:
            return shift(
                adding, f"не меньше {counted(least, 'камень', Case.GENITIVE)} и не больше половины её камней", on, scene
            )
    raise UnwordableError(place, Message("writing.range"))


def scaling(value: Expr) -> tuple[Fraction, Rounding] | None:
    """The ratio of the heap after the move to the heap before it, and the way of rounding."""
    match value:
        case Name("heap"):
            return Fraction(1), Rounding.EXACT
        case Op("*", (Name("heap"), Const(factor)) | (Const(factor), Name("heap"))) if factor > 0:
            return Fraction(factor), Rounding.EXACT
        case Op("-", (Const(0), Op("//", (Op("-", (Const(0), inner)), Const(divisor))))) if divisor > 0:
            way = Rounding.UP
        case Op("//", (inner, Const(divisor))) if divisor > 0:
            way = Rounding.DOWN
        case Op("-" | "+" as sign, (Name("heap"), Op("//", (Name("heap"), Const(divisor))))) if divisor > 1:
            return (1 + Fraction(1, divisor), Rounding.DOWN) if sign == "+" else (1 - Fraction(1, divisor), Rounding.UP)
        case _:
            return None
    found = scaling(inner)
    return (found[0] / divisor, way) if found and found[1] is Rounding.EXACT else None


def leaves_no_remainder(action: HeapAction, guard: Expr) -> bool:
    """Whether the guard lets the action divide the heap only where it comes out whole, so no rounding need be said."""
    found = scaling(new_size(action))
    return found is not None and op("==", op("%", HEAP, found[0].denominator), 0) in operands("and", guard)


def _times(ratio: Fraction) -> str | None:
    if ratio.denominator == 1:
        return f"в {counted(ratio.numerator, 'раз')}"
    if ratio == Fraction(3, 2):
        return "в полтора раза"
    whole, hundredths = divmod(ratio * 100, 100)
    return None if 100 % ratio.denominator else f"в {whole},{f'{int(hundredths):02}'.rstrip('0')} раза"


def change(action: HeapAction, guard: Expr, on: WhichHeap, scene: Scene, place: str) -> str:
    """«увеличить число камней в куче в 2 раза». The guard itself is left unsaid."""
    value, count = new_size(action), f"число камней {scene.heap(on, IN)}"
    if amount := step(value):
        return shift(amount > 0, stones([abs(amount)]), on, scene)
    if (found := scaling(value)) and found[0] != 1:
        ratio, way = found
        rounding = "" if leaves_no_remainder(action, guard) or ratio.denominator == 1 else f" {rounding_words(way)}"
        if times := _times(max(ratio, 1 / ratio)):
            return f"{'увеличить' if ratio > 1 else 'уменьшить'} {count} {times}{rounding}"
        return f"умножить {count} на {ratio}{rounding}"
    match value:
        case Op("**", (Name("heap"), Const(2))) | Op("*", (Name("heap"), Name("heap"))):
            return f"возвести {count} в квадрат"
        case Op("**", (Name("heap"), Const(3))):
            return f"возвести {count} в куб"
        case Op("+" | "-" as sign, (Name("heap"), Name("other"))) if on is not HeapChoice.ALL:
            return shift(sign == "+", "столько камней, сколько их в другой куче", on, scene)
        case Op("+" | "-" as sign, (Op("*", (Name("heap"), Const(factor))), Const(more))) if factor > 1 and more > 0:
            verb = "добавить в неё" if sign == "+" else "убрать из неё"
            return f"увеличить {count} в {counted(factor, 'раз')} и сразу {verb} {stones([more])}"
    raise UnwordableError(place, Message("writing.action"))
