from typing import Annotated

from typer import Option

from heapbase.cli.options import StoreOption


def command(
    port: Annotated[int | None, Option("--port", help="Default: 8765, or any free port if that is taken.")] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
    store: StoreOption = None,
) -> None:
    """Open the page, in Russian: solve, see, play, a class set, and SQL. It works offline."""
    from heapbase.api.serve import serve

    serve(port=port, no_browser=no_browser, store=store)
