"""The scan and the radix sort of kernels.py, in numba-cuda-mlir."""

from cuda import coop
from numba_cuda_mlir import cuda


@cuda.jit(device=True)
def load(source, items_per_thread):
    block = coop.this_block()
    items = coop.ThreadData(items_per_thread)
    offset = cuda.blockIdx.x * block.count() * items_per_thread
    coop.load(block, source, items, algorithm="warp_transpose", offset=offset)
    return items


@cuda.jit(device=True)
def store(result, items):
    block = coop.this_block()
    offset = cuda.blockIdx.x * block.count() * len(items)
    coop.store(block, result, items, algorithm="warp_transpose", offset=offset)


# example-begin scan
@cuda.jit
def scan(source, result, items_per_thread):
    store(result, coop.exclusive_sum(coop.this_block(), load(source, items_per_thread)))
    # example-end scan


@cuda.jit
def radix_sort(source, result, items_per_thread):
    store(result, coop.radix_sort_keys(coop.this_block(), load(source, items_per_thread)))


KERNELS = {kernel.__name__: kernel for kernel in (scan, radix_sort)}


def prepare(name, source, result, stream, threads, items_per_thread):
    kernel, own_stream = KERNELS[name], cuda.external_stream(int(stream.handle))
    arguments = (*(cuda.as_cuda_array(array) for array in (source, result)), items_per_thread)
    configured = kernel[len(source) // (threads * items_per_thread), threads, own_stream]
    configured(*arguments)
    stream.synchronize()
    signature = next(s for s in kernel.signatures if s[0].dtype.name == source.dtype.name)
    return lambda: configured(*arguments), bytes(kernel.get_metadata(signature)["cubin"])
