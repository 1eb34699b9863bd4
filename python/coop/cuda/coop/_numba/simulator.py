"""Finds the current thread of Numba's simulator, without importing Numba."""

import math
import sys
import threading
import traceback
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
    """Count a block's threads that run, or that the manager is about to start or to wake."""
    size, loop = math.prod(manager._block_dim), _loop_of(manager)
    if not loop:
        return 0  # It has given up on the block.
    live = list(loop["livethreads"])
    if len(loop["threads"]) < size or set(live) == loop["blockedthreads"]:
        return size
    return sum(thread.is_alive() and not thread.syncthreads_blocked for thread in live)


def _loop_of(manager: Any) -> dict[str, Any]:
    """Return the variables of the manager's loop, which is where it keeps track of its threads."""
    tops = sys._current_frames()
    hosts = (thread.ident for thread in threading.enumerate() if not _is_simulated(thread))
    for host in tops.keys() & hosts:
        for frame, _ in traceback.walk_stack(tops[host]):
            if frame.f_code is type(manager).run.__code__ and frame.f_locals["self"] is manager:
                return dict(frame.f_locals)
    return {}


def unwrap(value: Any) -> Any:
    """Return the NumPy array or record behind a simulated device array."""
    if type(value).__name__ == "FakeWithinKernelCUDAArray":
        value = value._item
    return value._ary if type(value).__name__ == "FakeCUDAArray" else value
