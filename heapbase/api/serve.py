"""`serve`: the page, on this computer."""

import os
import sys
import threading
import webbrowser
from collections.abc import Callable
from functools import partial

from heapbase.web.server import PageServer
from heapbase_builder.messages import Message
from heapbase_builder.store.store import Store


def serve(*, port: int | None = None, no_browser: bool = False, store: str | os.PathLike[str] | None = None) -> None:
    """Serve the page on this computer alone, print its address, and open it in a browser. Returns on Ctrl-C.

    With no `port` it is 8765, or any free one if that is taken.
    """
    run_page(Store(store), port, no_browser=no_browser, say=partial(print, file=sys.stderr))


def run_page(store: Store, port: int | None, *, no_browser: bool, say: Callable[[Message], None]) -> None:
    """Start the page's server, print its address, and serve until stopped."""
    server = PageServer(store, port)
    print(server.url, flush=True)
    say(Message("page.serving"))
    if not no_browser:
        # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
    server.run()
