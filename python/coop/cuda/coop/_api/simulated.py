"""What the public names do when Python itself calls them, which only a simulator may."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from cuda.coop._core.errors import Location, blame, host_call
from cuda.coop._model.threads import Thread
from cuda.coop._numba.simulator import current_thread

_FRAMES_TO_THE_KERNEL = 3  # This generator, contextlib's __enter__, and the public function.


@contextmanager
def simulated_call(name: str) -> Iterator[Thread]:
    """Give the calling thread, and blame any misuse on the caller's line."""
    caller = sys._getframe(_FRAMES_TO_THE_KERNEL)
    location = Location(caller.f_code.co_filename, caller.f_lineno)
    thread = current_thread()
    if thread is None:
        raise host_call(name, location)
    with blame(location, f"coop.{name}"):
        yield thread
