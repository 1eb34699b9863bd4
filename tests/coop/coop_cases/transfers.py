"""Takes a launch's arrays to the GPU and back."""

from contextlib import contextmanager

import numpy as np


@contextmanager
def on_stream(cuda, args):
    """Yield a new stream of either Numba, and the arguments on it. Arrays are updated in place."""
    stream = cuda.stream()
    hosts = [plain(a) if isinstance(a, np.ndarray) else None for a in args]
    devices = [None if host is None else cuda.to_device(host, stream) for host in hosts]
    yield stream, [a if d is None else typed_as(d, a) for a, d in zip(args, devices, strict=True)]
    for host, device in zip(hosts, devices, strict=True):
        if host is not None:
            device.copy_to_host(host, stream)
    stream.synchronize()


def plain(array):
    """Numba copies through the buffer protocol, which has no bfloat16."""
    return array.view(np.uint16) if array.dtype.name == "bfloat16" else array


def typed_as(device, host):
    return device if device.dtype == host.dtype else device.view(host.dtype)
