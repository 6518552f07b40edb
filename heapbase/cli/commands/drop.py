from typing import Annotated

from typer import Argument

from heapbase.cli.options import StoreOption
from heapbase.cli.output import say


def command(name: Annotated[str, Argument(help="The table's name.")], store: StoreOption = None) -> None:
    """Remove a stored table."""
    from heapbase.api.drop import drop

    drop(name, store=store)
    say(f"dropped {name}")
