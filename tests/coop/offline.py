"""Compiles and links kernels for a GPU that is not there."""

from contextlib import contextmanager
from types import SimpleNamespace
from unittest import mock

from numba import cuda
from numba.cuda import dispatcher
from numba.cuda.cudadrv import devices

__all__ = ["cubin", "cuda", "linked_ptx", "pretend_gpu"]


@contextmanager
def pretend_gpu(capability=(9, 0)):
    """Make a launch stop once its kernel is linked. Yields the launches that it would have made."""
    device = SimpleNamespace(compute_capability=capability, id=0)
    function = mock.Mock(device=device)
    launches = []

    def launch(kernel, args, grid, block, stream, shared):
        launches.append(SimpleNamespace(kernel=kernel, block=block, shared=shared))

    with (
        mock.patch.object(dispatcher, "get_current_device", lambda: device),
        mock.patch.object(devices, "get_context", lambda: SimpleNamespace(device=device)),
        mock.patch.object(dispatcher._Kernel, "bind", lambda kernel: kernel.library.get_cubin()),
        mock.patch.object(dispatcher._Kernel, "launch", launch),
        mock.patch.object(dispatcher.driver, "_to_core_stream", lambda stream: stream),
        mock.patch.object(dispatcher.driver, "driver", mock.Mock()),
        mock.patch("numba.cuda.codegen.CUDACodeLibrary.get_cufunc", lambda library: function),
    ):
        yield launches


def linked_ptx(launch):
    """Return a launch's PTX after link-time optimisation."""
    return launch.kernel.inspect_lto_ptx((9, 0, "a"))


def cubin(launch):
    return launch.kernel.library.get_cubin().code
