"""Compiles and links numba-cuda-mlir kernels for a GPU that is not there."""

from contextlib import contextmanager
from types import SimpleNamespace
from unittest import mock

from numba_cuda_mlir import cuda, descriptor, mlir_optimization
from numba_cuda_mlir.numba_cuda.cudadrv import devices

__all__ = ["cubin", "cuda", "linked_ptx", "pretend_gpu"]


@contextmanager
def pretend_gpu(capability=(9, 0)):
    """Make a launch stop once its kernel is linked. Yields the launches that it would have made."""
    context = SimpleNamespace(device=SimpleNamespace(compute_capability=capability, id=0))
    launches = []

    def configuration(dispatcher, grid, block, stream, shared, cluster):
        def launch(*args, **options):
            code = dispatcher._compile(args)[0]
            (kernel,) = (k for k in dispatcher.overloads.values() if k.metadata["cubin"] is code)
            launches.append(SimpleNamespace(kernel=kernel, block=block, shared=shared))

        return launch

    with (
        mock.patch.object(devices, "get_context", lambda: context),
        mock.patch.object(descriptor.MLIRDispatcher, "_new_kernel_dispatcher", lambda own: own),
        mock.patch.object(descriptor, "LaunchConfiguration", configuration),
        mock.patch.object(descriptor._ArgMarshaller, "_maybe_copy_to_device_item", lambda _, a: a),
    ):
        yield launches


def linked_ptx(launch):
    """Return a launch's PTX after link-time optimisation."""
    return mlir_optimization.get_lto_ptx(launch.kernel)


def cubin(launch):
    return launch.kernel.metadata["cubin"]
