"""Keep the host thread of Numba's simulator from starving the threads that it simulates.

It polls them in a busy loop. With a core of its own it takes the interpreter whenever one of them
lets go, and keeps it for 5 ms, which makes a kernel with barriers ten times as slow.
"""

from __future__ import annotations

import threading
from time import sleep
from types import ModuleType
from typing import Any

_PAUSE_SECONDS = 1e-5


def pause_between_polls(kernel: ModuleType) -> None:
    def is_alive(thread: Any) -> bool:
        alive = threading.Thread.is_alive(thread)
        is_host = not isinstance(threading.current_thread(), kernel.BlockThread)
        if alive and is_host and not thread.syncthreads_blocked:
            sleep(_PAUSE_SECONDS)
        return alive

    kernel.BlockThread.is_alive = is_alive
