"""Ctrl-C within a second, even while a library is deep in a long sort and Python cannot raise KeyboardInterrupt."""

import os
import signal
import socket
import threading
import time

INTERRUPTED = 130
_GRACE_SECONDS = 0.7


def enforce_ctrl_c() -> None:
    """End the process if it outlives Ctrl-C by the grace. That is as safe as a kill: the next run clears any draft."""
    receiver, sender = socket.socketpair()  # Windows takes nothing but a socket as a wake-up file
    sender.setblocking(False)
    signal.set_wakeup_fd(sender.detach())

    def watch() -> None:
        while receiver.recv(1) not in (bytes([signal.SIGINT]), b""):
            pass
        time.sleep(_GRACE_SECONDS)
        os._exit(INTERRUPTED)

    threading.Thread(target=watch, daemon=True).start()
