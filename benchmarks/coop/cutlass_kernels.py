"""The scan and the radix sort of kernels.py, in the CUTLASS DSL."""

import tempfile
from pathlib import Path

import cutlass
from cuda import coop
from cuda.bindings.driver import CUstream
from cuda.core.utils import StridedMemoryView
from cutlass import cute
from cutlass.cute.runtime import from_dlpack


# example-begin scan
@cute.jit
def load(source, items_per_thread: cutlass.Constexpr):
    block = coop.this_block()
    items = coop.ThreadData(items_per_thread)
    offset = cutlass.Int64(cute.arch.block_idx()[0]) * block.count() * items_per_thread
    coop.load(block, source, items, algorithm="warp_transpose", offset=offset)
    return items


@cute.jit
def store(result, items):
    block = coop.this_block()
    offset = cutlass.Int64(cute.arch.block_idx()[0]) * block.count() * len(items)
    coop.store(block, result, items, algorithm="warp_transpose", offset=offset)


@cute.kernel
def scan(source, result, items_per_thread: cutlass.Constexpr):
    store(result, coop.exclusive_sum(coop.this_block(), load(source, items_per_thread)))
    # example-end scan


@cute.kernel
def radix_sort(source, result, items_per_thread: cutlass.Constexpr):
    store(result, coop.radix_sort_keys(coop.this_block(), load(source, items_per_thread)))


KERNELS = {"scan": scan, "radix_sort": radix_sort}


@cute.jit
def launch(
    source,
    result,
    stream,
    name: cutlass.Constexpr,
    threads: cutlass.Constexpr,
    items_per_thread: cutlass.Constexpr,
):
    blocks = cute.size(source) // (threads * items_per_thread)
    KERNELS[name](source, result, items_per_thread).launch(
        grid=blocks, block=threads, stream=stream
    )


def tensor_of(array):
    view = StridedMemoryView.from_cuda_array_interface(array, stream_ptr=-1)
    return from_dlpack(view).mark_layout_dynamic(leading_dim=0)


def prepare(name, source, result, stream, threads, items_per_thread):
    arguments = (tensor_of(source), tensor_of(result), CUstream(int(stream.handle)))
    with tempfile.TemporaryDirectory() as folder:
        options = f"--keep-cubin --dump-dir={folder}"
        compiled = cute.compile(
            launch, *arguments, name, threads, items_per_thread, options=options
        )
        (cubin,) = Path(folder).glob("*.cubin")
        compiled(*arguments)
        stream.synchronize()
        return lambda: compiled(*arguments), cubin.read_bytes()
