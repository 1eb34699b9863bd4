"""Takes a launch's arrays to the GPU and back."""

from contextlib import contextmanager

import numpy as np


@contextmanager
def on_stream(cuda, args):
    """Yield a new stream of either Numba, and the arguments on it. Arrays are updated in place."""
    stream = cuda.stream()
    moved = [cuda.to_device(a, stream) if isinstance(a, np.ndarray) else a for a in args]
    yield stream, moved
    for host, device in zip(args, moved, strict=True):
        if isinstance(host, np.ndarray):
            device.copy_to_host(host, stream)
    stream.synchronize()
