"""Runs the cases in the CUTLASS DSL."""

import inspect
from dataclasses import dataclass
from functools import partial
from types import SimpleNamespace

import cutlass
import numpy as np
from coop_cases.shapes import BLOCKS_PER_LAUNCH
from coop_cases.transfers import on_stream
from cuda.bindings.driver import CUstream
from cuda.coop._core.support import CUTLASS
from cuda.core.utils import StridedMemoryView
from cutlass import cute
from cutlass.base_dsl.ast_preprocessor import DSLPreprocessor
from cutlass.cute.runtime import from_dlpack
from cutlass_offline import linked
from numba import cuda

LANGUAGE = CUTLASS
numbers = SimpleNamespace(
    uint8=cutlass.Uint8,
    int32=cutlass.Int32,
    int64=cutlass.Int64,
    float32=cutlass.Float32,
    float64=cutlass.Float64,
)
# The parameters that a kernel of this DSL would annotate with cutlass.Constexpr.
CONSTANTS = {"items_per_thread", "width", "bins", "first_bit"}

# The DSL rewrites a function only if its decorator is spelled "jit" or "kernel".
_name_of = DSLPreprocessor._dsl_decorator_name
DSLPreprocessor._dsl_decorator_name = lambda self, node: (
    "jit" if (name := _name_of(self, node)) == "device" else name
)


def device(function):
    """The DSL cannot rewrite a lambda, and need not: it calls one like any other function."""
    return function if function.__name__ == "<lambda>" else cute.jit(function)


def kernel(function):
    return cute.jit(function)


def block_index():
    return cute.arch.block_idx()[0]


def thread_index():
    (x, y, z), block = cute.arch.thread_idx(), cute.arch.block_dim()
    return x + block[0] * (y + block[1] * z)


@dataclass
class Rows:
    """A tensor of several dimensions that is indexed as in NumPy. Its rows are plain tensors."""

    tensor: cute.Tensor

    def __getitem__(self, index):
        index = index if isinstance(index, tuple) else (index,)
        index += (slice(None),) * (cute.rank(self.tensor) - len(index))
        part = self.tensor[tuple(None if isinstance(i, slice) else i for i in index)]
        if any(isinstance(i, slice) and i.step == -1 for i in index):
            (size,), (stride,) = part.shape, part.stride
            last = part.iterator + (size - 1) * stride
            return cute.make_tensor(last, cute.make_layout(size, stride=-stride))
        return indexable(part)

    def __setitem__(self, index, value):
        self.tensor[index] = self.tensor.element_type(value)


def indexable(value):
    return Rows(value) if isinstance(value, cute.Tensor) and cute.rank(value) > 1 else value


@cute.kernel
def entry(body: cutlass.Constexpr, values):
    body(values)


def launcher(body, block, args, shared):
    """Return a launcher, and its arguments but for the stream."""
    given = dict(zip(inspect.signature(body).parameters, args, strict=True))
    constants = {name: given.pop(name) for name in CONSTANTS & set(given)}

    def bound(values):
        body(**dict(zip(given, map(indexable, values), strict=True)), **constants)

    @cute.jit
    def run(*values):
        entry(bound, values[:-1]).launch(
            grid=BLOCKS_PER_LAUNCH, block=block, smem=shared or None, stream=values[-1]
        )

    # No tensor holds records, so those go as their bytes.
    return run, *(a.view(np.uint8) if is_records(a) else a for a in given.values())


def is_records(argument):
    return isinstance(argument, np.ndarray) and argument.dtype.names


def call_launcher(launcher, *args):
    with on_stream(cuda, args) as (stream, moved):
        launcher(*map(as_tensor, moved), CUstream(int(stream.handle)))


def link_launcher(launcher, *args):
    return linked(launcher, *map(as_tensor, args), CUstream(0))


def as_tensor(argument):
    if type(argument).__module__ == "torch":
        tensor = from_dlpack(argument)
    elif cuda.is_cuda_array(argument):
        tensor = adapted(
            argument, partial(StridedMemoryView.from_cuda_array_interface, stream_ptr=-1)
        )
    elif isinstance(argument, np.ndarray):
        tensor = adapted(argument, StridedMemoryView.from_array_interface)
    else:
        return argument
    # Both kinds of layout occur: a vector's is known at compile time, and a matrix's is not.
    return tensor.mark_layout_dynamic(argument.ndim - 1) if argument.ndim > 1 else tensor


def adapted(array, view):
    """Return the tensor of an array. Its interface has no name for bfloat16."""
    if array.dtype.name != "bfloat16":
        return from_dlpack(view(array))
    tensor = from_dlpack(view(array.view(np.uint16)))
    tensor.element_type = cutlass.BFloat16
    return tensor


def launch(kernel, block, *args, shared=0):
    call_launcher(*launcher(kernel, block, args, shared))


def link(kernel, block, *args, shared=0):
    """Compile for an H100 without one. Return a call of each function that is not inlined."""
    functions = link_launcher(*launcher(kernel, block, args, shared)).functions
    return "".join(f"call {name};" for name in functions)
