"""Moving four adjacent 32-bit elements with one instruction, which Numba has no syntax for."""

import numpy as np
from llvmlite import ir
from numba import cuda, types, uint32
from numba.cuda import cgutils
from numba.cuda.extending import intrinsic

from checking import poisoned, random
from tiled import inside, read, write


# example-begin load4
def vector_pointer(context, builder, signature, arguments):
    """Point at `matrix[row, column]`, the first three arguments, as at a vector of four."""
    matrix = context.make_array(signature.args[0])(context, builder, arguments[0])
    index = [context.cast(builder, arguments[i], signature.args[i], types.intp) for i in (1, 2)]
    pointer = cgutils.get_item_pointer(context, builder, signature.args[0], matrix, index)
    return builder.bitcast(pointer, ir.VectorType(pointer.type.pointee, 4).as_pointer())


@intrinsic
def load4(typing_context, matrix, row, column):
    def generate(context, builder, signature, arguments):
        vector = builder.load(vector_pointer(context, builder, signature, arguments), align=16)
        items = [builder.extract_element(vector, cgutils.int32_t(i)) for i in range(4)]
        return context.make_tuple(builder, signature.return_type, items)

    return types.UniTuple(matrix.dtype, 4)(matrix, row, column), generate
    # example-end load4


@intrinsic
def store4(typing_context, matrix, row, column, items):
    def generate(context, builder, signature, arguments):
        pointer = vector_pointer(context, builder, signature, arguments)
        vector = pointer.type.pointee(ir.Undefined)
        for i, item in enumerate(cgutils.unpack_tuple(builder, arguments[3])):
            vector = builder.insert_element(vector, item, cgutils.int32_t(i))
        builder.store(vector, pointer, align=16)

    return types.void(matrix, row, column, types.UniTuple(matrix.dtype, 4)), generate


# example-begin aligned
@cuda.jit(device=True)
def aligned(matrix):
    """Whether each row is made of whole vectors, which start at multiples of 16 bytes."""
    starts_well = matrix.ctypes.data % 16 == 0 and matrix.strides[0] % 16 == 0
    return starts_well and matrix.strides[1] == 4 and matrix.shape[1] % 4 == 0


@cuda.jit(device=True)
def read_aligned(matrix, row, column):
    if inside(matrix, row, column):
        return load4(matrix, uint32(row), uint32(column))
    zero = matrix.dtype.type(0)
    return zero, zero, zero, zero


@cuda.jit(device=True)
def read_unaligned(matrix, row, column):
    return (
        read(matrix, row, column),
        read(matrix, row, column + 1),
        read(matrix, row, column + 2),
        read(matrix, row, column + 3),
    )
    # example-end aligned


@cuda.jit(device=True)
def write4(matrix, row, column, items):
    if not aligned(matrix):
        for i in range(4):
            write(matrix, row, column + i, items[i])
    elif inside(matrix, row, column):
        store4(matrix, uint32(row), uint32(column), items)


@cuda.jit(device=True)
def place(i, width, threads):
    """Return where this thread's vector `i` lies in a tile that the block copies row by row."""
    rank, per_row = uint32(cuda.threadIdx.x), width // 4
    return rank // per_row + i * (threads // per_row), rank % per_row * 4


@cuda.jit
def copy(source, result):
    row, column = cuda.blockIdx.x, cuda.threadIdx.x * 4
    if aligned(source):
        write4(result, row, column, read_aligned(source, row, column))
    else:
        write4(result, row, column, read_unaligned(source, row, column))


if __name__ == "__main__":
    for values in random((3, 8), (3, 7)):
        result = poisoned(*values.shape)
        copy[4, 3](cuda.to_device(values), result)
        np.testing.assert_array_equal(result.copy_to_host(), values)
