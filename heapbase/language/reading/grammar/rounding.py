"""How a division rounds."""

from heapbase.language.reading.facts.rules import StatedRounding, Way
from heapbase.language.reading.grammar.common import phrase, rule
from heapbase_builder.rules.model import (
    Rounding,
)

phrase("rounded", "(до | в | к) ближайший? (меньше @way=down | больше @way=up) сторона?")
phrase(
    "on_dividing",
    """разделить @of_quotient | уменьшить | (результат | найденный | получить) @of_result | куча | после | дробный
    | нечетный | от""",
)
phrase("by_divisor", "на divisor:N | divisor:N ~раз | divisor:TIMES | пополам @half")
phrase("indivisible", "(некратный | не кратный) evenly? divisor? evenly? | не целый | дробный | нечетный @half куча?")
phrase(
    "about_dividing",
    """(on_dividing | by_divisor | если (куча | результат | получить | разделить)* indivisible
            | (остаться | остаток ~куча) @of_rest)*""",
)
phrase("a_half", "~часть | ~divisor:PART")
phrase("to_whole", "до ближайший? целый")


@rule(
    "rounding",
    """about_dividing ((убрать | добавить) @of_share)? округлять about_dividing to_whole? rounded to_whole?
        about_dividing""",
)
@rule("rounding", "about_dividing (остаток | дробный часть) about_dividing (отбросить | убрать | не быть) @way=down")
@rule("rounding", "about_dividing отбросить (остаток | дробный часть) about_dividing @way=down")
@rule(
    "rounding",
    """about_dividing (равно | убрать)? результат? (нацело разделить | разделить нацело | целый ~часть)
        about_dividing @way=down""",
)
@rule("rounding", "about_dividing остаться куча? на 1 (больше @way=up | меньше @way=down) чем убрать @half @of_rest")
@rule("rounding", "about_dividing убрать на 1 (больше @way=down | меньше @way=up) чем остаться @half @of_rest")
@rule("rounding", "about_dividing (остаться | оставить) (больше @way=up | меньше @way=down) a_half @half @of_rest")
@rule("rounding", "about_dividing убрать (больше @way=down | меньше @way=up) a_half @half @of_rest")
@rule("rounding", "только? если (кратный evenly? | мочь (разделить? evenly)?) @way=exact")
@rule(
    "rounding",
    """если about_dividing сначала куча? (убрать @way=down | добавить @way=up) куча? 1 (и | а)? затем
        (уменьшить | разделить) about_dividing @half @of_rest""",
)
def _rounding(
    *,
    way: str,
    divisor: int | None = None,
    half: bool = False,
    of_rest: bool = False,
    of_result: bool = False,
    of_quotient: bool = False,
    of_share: bool = False,
) -> StatedRounding | None:
    if half and divisor not in (None, 2):
        return None
    unsure = of_result and not of_quotient and not of_rest
    stated: Way = "nearest" if way == "nearest" else Rounding(way)
    return StatedRounding(stated, 2 if half else divisor, None if unsure else of_rest, of_share)
