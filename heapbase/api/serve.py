import os
import sys
import threading
import webbrowser

from heapbase.web.server import PageServer
from heapbase_builder.store.store import Store


def serve(*, port: int | None = None, no_browser: bool = False, store: str | os.PathLike[str] | None = None) -> None:
    """Serve the page on this computer alone, print its address, and open it in a browser. Returns on Ctrl-C.

    With no `port` it is 8765, or any free one if that is taken.
    """
    server = PageServer(Store(store), port)
    print(server.url, flush=True)
    print("The page is at that address. Keep this window open; Ctrl-C stops it.", file=sys.stderr)
    if not no_browser:
        # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
    server.run()
