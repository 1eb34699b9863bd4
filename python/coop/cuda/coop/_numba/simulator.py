"""Finds the current thread of Numba's simulator, without importing Numba."""

import threading
from typing import Any

from cuda.coop._simulation.threads import Thread


def current_thread() -> Thread | None:
    """Return the simulated CUDA thread that is running, or None in host code."""
    running: Any = threading.current_thread()
    if not _is_simulated(running):
        return None
    manager = running._manager
    return Thread(
        block_identity=manager,
        rank=int(running.thread_id),
        block=tuple(manager._block_dim),
        block_index=tuple(running.blockIdx),
        grid=tuple(manager._grid_dim),
        sync_block=running.syncthreads,
        aborted=lambda: running.abort,
        running=lambda: _running(manager),
    )


def _is_simulated(thread: Any) -> bool:
    return type(thread).__name__ == "BlockThread" and hasattr(thread, "_manager")


def _running(manager: Any) -> int:
    """Count a block's threads that have neither ended nor stopped at ``syncthreads``."""
    threads: list[Any] = threading.enumerate()
    return sum(
        _is_simulated(t) and t._manager is manager and not t.syncthreads_blocked for t in threads
    )


def unwrap(value: Any) -> Any:
    """Return the NumPy array or record behind a simulated device array."""
    if type(value).__name__ == "FakeWithinKernelCUDAArray":
        value = value._item
    return value._ary if type(value).__name__ == "FakeCUDAArray" else value
