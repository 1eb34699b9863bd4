"""The timed kernel in the two Numba languages, which differ only in their ``cuda`` module."""

from cuda import coop
from steps import ITEMS, THREADS, blocks_for, group_of


class NumbaKernel:
    def __init__(self, cuda, step):
        this = cuda.jit(group_of(step), device=True)
        work = cuda.jit(step.function, device=True)

        @cuda.jit
        def kernel(source, result, items_per_thread):
            block, group = coop.this_block(), this()
            groups = block.count() // group.count()
            tile = cuda.blockIdx.x * groups + block.rank() // group.count()
            offset = tile * group.count() * items_per_thread
            remaining = len(source) - offset
            items = coop.ThreadData(items_per_thread)
            coop.load(group, source, items, offset=offset, valid_items=remaining, oob_default=0)
            work(group, items, remaining, result, tile, offset)

        self.cuda, self.kernel = cuda, kernel

    def launcher(self, source, result, stream):
        arrays = [self.cuda.as_cuda_array(array, sync=False) for array in (source, result)]
        own_stream = self.cuda.external_stream(int(stream.handle))
        configured = self.kernel[blocks_for(len(source)), THREADS, own_stream]
        return lambda: configured(*arrays, ITEMS)


class NumbaCudaKernel(NumbaKernel):
    def cubin(self):
        (compiled,) = self.kernel.overloads.values()
        return bytes(compiled.library.get_cubin().code)


class NumbaMlirKernel(NumbaKernel):
    def cubin(self):
        return bytes(self.kernel.get_metadata(self.kernel.signatures[0])["cubin"])
