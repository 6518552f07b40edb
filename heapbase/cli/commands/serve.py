"""`heapbase serve`."""

from typing import Annotated

from typer import Option

from heapbase.cli.options import StoreOption
from heapbase.cli.output import say, spoken
from heapbase_builder.messages import Message

HELP = Message("page.help_serve")


def command(
    port: Annotated[int | None, Option("--port", help=spoken(Message("page.help_port")))] = None,
    no_browser: Annotated[bool, Option("--no-browser", help=spoken(Message("page.help_no_browser")))] = False,
    store: StoreOption = None,
) -> None:
    from heapbase.api.serve import run_page
    from heapbase_builder.store.store import Store

    run_page(Store(store), port, no_browser=no_browser, say=say)
