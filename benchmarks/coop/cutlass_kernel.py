"""The timed kernel in the CUTLASS DSL."""

import tempfile
from pathlib import Path

import cutlass
from cuda import coop
from cuda.bindings.driver import CUstream
from cuda.core.utils import StridedMemoryView
from cutlass import cute
from cutlass.cute.runtime import from_dlpack
from steps import ITEMS, THREADS, blocks_for, group_of


@cute.kernel
def kernel(source, result, step: cutlass.Constexpr, items_per_thread: cutlass.Constexpr):
    block, group = coop.this_block(), group_of(step)()
    groups = block.count() // group.count()
    tile = cutlass.Int64(cute.arch.block_idx()[0]) * groups + block.rank() // group.count()
    offset = tile * group.count() * items_per_thread
    remaining = cute.size(source) - offset
    items = coop.ThreadData(items_per_thread)
    coop.load(group, source, items, offset=offset, valid_items=remaining, oob_default=0)
    step.function(group, items, remaining, result, tile, offset)


@cute.jit
def launch(source, result, blocks: cutlass.Int32, stream, step: cutlass.Constexpr):
    kernel(source, result, step, ITEMS).launch(grid=blocks, block=THREADS, stream=stream)


def tensor_of(array):
    view = StridedMemoryView.from_cuda_array_interface(array, stream_ptr=-1)
    return from_dlpack(view).mark_layout_dynamic(leading_dim=0)


class CutlassKernel:
    def __init__(self, step):
        self._step, self._compiled, self._cubin = step, None, None

    def launcher(self, source, result, stream):
        tensors = tensor_of(source), tensor_of(result)
        arguments = (*tensors, blocks_for(len(source)), CUstream(int(stream.handle)))
        if self._compiled is None:
            with tempfile.TemporaryDirectory() as folder:
                options = f"--keep-cubin --dump-dir={folder}"
                self._compiled = cute.compile(launch, *arguments, self._step, options=options)
                (cubin,) = Path(folder).glob("*.cubin")
                self._cubin = cubin.read_bytes()
        return lambda: self._compiled(*arguments)

    def cubin(self):
        return self._cubin
