"""The page on a loopback port."""

import socket
from contextlib import suppress

import uvicorn

from heapbase.web.app import create_app
from heapbase.web.jobs import Jobs
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.store.store import Store

USUAL_PORT = 8765
_STOP_SECONDS = 3


class PageServer:
    """Serves the page. It listens as soon as it is made, so a browser may be sent to `url` before `run`."""

    def __init__(self, store: Store, port: int | None) -> None:
        self._socket, self._jobs = _listen(port), Jobs()
        port = self._socket.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}/"
        app = create_app(store, self._jobs, port)
        config = uvicorn.Config(
            app, log_level="warning", lifespan="off", ws="none", timeout_graceful_shutdown=_STOP_SECONDS
        )
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        """Until Ctrl-C, or `stop` from another thread."""
        try:
            with suppress(KeyboardInterrupt):
                self._server.run([self._socket])
        finally:
            self._socket.close()
            self._jobs.stop(_STOP_SECONDS)

    def stop(self) -> None:
        self._server.should_exit = True


def _listen(port: int | None) -> socket.socket:
    if port is None:
        with suppress(OSError):
            return socket.create_server(("127.0.0.1", USUAL_PORT))
    if not 0 <= (port or 0) <= 65535:
        raise InputError(Message("page.not_a_port", port=port))
    try:
        return socket.create_server(("127.0.0.1", port or 0))
    except OSError as error:
        raise InputError(Message("page.port_taken", port=port, reason=error.strerror)) from None
