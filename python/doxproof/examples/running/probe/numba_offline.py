"""Make each Numba launch compile and link its kernel for a GPU that is not there, and no more.

This is all of doxproof that touches Numba's internals, as of numba-cuda 0.30. No kernel runs, so
results are wrong and checks are off. Whatever else then goes wrong only ends the compiling early.
"""

from __future__ import annotations

import contextlib
from types import SimpleNamespace
from typing import Any
from unittest import mock

import numpy.testing
from numba import cuda
from numba.cuda import codegen, dispatcher, simulator
from numba.cuda.cudadrv import devices, driver, error

from doxproof.examples.running.probe.startup.sitecustomize import note

_MEMORY = ("to_device", "device_array", "device_array_like", "pinned_array", "pinned_array_like")
_CONTROL = (
    "stream",
    "default_stream",
    "event",
    "event_elapsed_time",
    "synchronize",
    "is_available",
)
# These tell of this machine or of the stand-ins below, and not of the kernel.
_NOT_THE_KERNEL = (
    error.CudaSupportError,
    error.NvvmSupportError,
    AttributeError,
    ImportError,
    OSError,
)


def pretend_gpu(architecture: str) -> None:
    major, minor = divmod(int("".join(filter(str.isdigit, architecture))), 10)
    device = SimpleNamespace(compute_capability=(major, minor), id=0)
    function = mock.Mock(device=device)
    stand_ins: list[tuple[Any, str, Any]] = [
        (dispatcher, "get_current_device", lambda: device),
        (devices, "get_context", lambda *_: SimpleNamespace(device=device)),
        (driver, "driver", mock.Mock()),
        (driver, "_to_core_stream", lambda stream: stream),
        (codegen.CUDACodeLibrary, "get_cufunc", lambda _: function),
        (dispatcher._Kernel, "bind", lambda kernel: kernel.library.get_cubin()),
        (dispatcher._Kernel, "launch", lambda *_: note("linked")),
        (dispatcher._LaunchConfiguration, "__call__", _launch),
        (
            dispatcher.ForAll,
            "_compute_thread_per_block",
            lambda self, _: self.thread_per_block or 256,
        ),
    ]
    stand_ins += [
        (cuda, n, getattr(simulator, n)) for n in _MEMORY + _CONTROL if hasattr(simulator, n)
    ]
    checks = (name for name in numpy.testing.__all__ if name.startswith("assert_"))
    stand_ins += [(numpy.testing, n, lambda *_, **__: None) for n in checks if "raises" not in n]
    for owner, name, value in stand_ins:
        with contextlib.suppress(AttributeError):
            mock.patch.object(owner, name, value).start()


def _launch(configuration: Any, *arguments: Any) -> None:
    arrays = tuple(getattr(argument, "_ary", argument) for argument in arguments)
    try:
        configuration.dispatcher.call(arrays, configuration)
    except Exception as failure:
        if not isinstance(failure, _NOT_THE_KERNEL) and "NotFound" not in type(failure).__name__:
            note("rejected", f"{type(failure).__name__}: {failure}")
        raise
