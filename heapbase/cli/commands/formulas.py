"""`heapbase formulas`."""

from itertools import groupby
from typing import Annotated

from typer import Argument, Option

from heapbase.cli.options import JsonOption, RangeOption, StoreOption
from heapbase.cli.output import print_json, progress_bar, spoken
from heapbase_builder.messages import Message

HELP = Message("exploring.help")


def command(
    family: Annotated[str, Argument(help=spoken(Message("exploring.help_family")))],
    by: Annotated[str, Option("--by", help=spoken(Message("exploring.help_by")))],
    range: RangeOption = None,
    json: JsonOption = False,
    store: StoreOption = None,
) -> None:
    from heapbase.api.formulas import formulas
    from heapbase_builder.rules.choices import member_label

    with progress_bar() as progress:
        found = formulas(family, by, range=range, store=store, progress=progress)
    if json:
        for one in found:
            print_json(vars(one))
        return
    for label, group in groupby(found, key=lambda one: member_label(one.fixed)):
        if label:
            print(label)
        for one in group:
            note = spoken(one.note)
            print(f"  {one.question}: {one.formula}   ({note})" if one.formula else f"  {one.question}: {note}")
