"""`heapbase drop`."""

from typing import Annotated

from typer import Argument

from heapbase.cli.options import StoreOption
from heapbase.cli.output import say, spoken
from heapbase_builder.messages import Message

HELP = Message("store.help_drop")


def command(name: Annotated[str, Argument(help=spoken(Message("store.help_name")))], store: StoreOption = None) -> None:
    from heapbase.api.drop import drop

    is_gone = drop(name, store=store)
    say(Message("store.dropped" if is_gone else "store.dropped_unfinished", name=name))
