"""The kernels that are timed. baseline.cu has the same ones in CUDA C++."""

from cuda import coop
from numba import cuda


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


@cuda.jit
def load_store(source, result, items_per_thread):
    store(result, load(source, items_per_thread))


@cuda.jit
def reduce(source, result, items_per_thread):
    block = coop.this_block()
    total = coop.sum(block, load(source, items_per_thread))
    if block.rank() == 0:
        result[cuda.blockIdx.x] = total


@cuda.jit
def scan(source, result, items_per_thread):
    store(result, coop.exclusive_sum(coop.this_block(), load(source, items_per_thread)))


@cuda.jit
def radix_sort(source, result, items_per_thread):
    store(result, coop.radix_sort_keys(coop.this_block(), load(source, items_per_thread)))


@cuda.jit
def merge_sort(source, result, items_per_thread):
    store(result, coop.merge_sort_keys(coop.this_block(), load(source, items_per_thread)))


@cuda.jit
def histogram(source, result, items_per_thread):
    block = coop.this_block()
    samples = load(source, items_per_thread)
    for i in range(items_per_thread):
        samples[i] &= block.count() - 1
    counts = coop.histogram(block, samples, bins=block.count())
    coop.store(block, result, counts, offset=cuda.blockIdx.x * block.count())


KERNELS = {
    kernel.__name__: kernel
    for kernel in (load_store, reduce, scan, radix_sort, merge_sort, histogram)
}


def prepare(name, source, result, stream, threads, items_per_thread):
    kernel, arguments = KERNELS[name], (source, result, items_per_thread)
    configured = kernel[len(source) // (threads * items_per_thread), threads, stream]
    configured(*arguments)
    stream.synchronize()
    compiled = kernel.overloads[tuple(map(kernel.typeof_pyval, arguments))]
    return lambda: configured(*arguments), bytes(compiled.library.get_cubin().code)
