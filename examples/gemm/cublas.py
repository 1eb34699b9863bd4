"""The baseline: the few cuBLAS calls that the kernels here are compared with."""

from ctypes import CDLL, byref, c_float, c_int, c_longlong, c_void_p
from functools import cache

import numpy as np
from numba import cuda

from cuda.pathfinder import load_nvidia_dynamic_lib

# From cublas_api.h and library_types.h.
DEFAULT_MATH, TF32_MATH = 0, 3
AS_IS, TRANSPOSED = 0, 1
DATA_TYPES = {"float32": 0, "float16": 2, "int8": 3, "int32": 10}
COMPUTE_TYPES = {"float32": 68, "int32": 72}
DEFAULT_ALGORITHM = -1


@cache
def library():
    return CDLL(load_nvidia_dynamic_lib("cublas").abs_path)


def call(name, *arguments):
    if status := getattr(library(), name)(*arguments):
        raise RuntimeError(f"{name} failed with cublasStatus_t {status}")


@cache
def handle(math_mode=DEFAULT_MATH):
    cuda.current_context()
    created = c_void_p()
    call("cublasCreate_v2", byref(created))
    call("cublasSetMathMode", created, math_mode)
    return created


def pointer(array):
    return c_void_p(array.device_ctypes_pointer.value)


def sgemm(a, b, c, math_mode=DEFAULT_MATH):
    """cuBLAS stores by columns, so it sees each matrix transposed. Ask it for C' = B' @ A'."""
    (m, k), n = a.shape, b.shape[1]
    one, zero = byref(c_float(1)), byref(c_float(0))
    operands = (one, pointer(b), n, pointer(a), k, zero, pointer(c), n)
    call("cublasSgemm_v2", handle(math_mode), AS_IS, AS_IS, n, m, k, *operands)


def sgemm_batched(a, b, c):
    (count, m, k), n = a.shape, b.shape[2]
    a, b, c = ((pointer(x), x.shape[2], c_longlong(x.size // count)) for x in (a, b, c))
    operands = (byref(c_float(1)), *b, *a, byref(c_float(0)), *c)
    call("cublasSgemmStridedBatched", handle(), AS_IS, AS_IS, n, m, k, *operands, count)


def gemm_ex(a, b_transposed, c):
    """Multiply float16 into float32, or int8 into int32."""
    (m, n), k, sums = c.shape, a.shape[1], c.dtype.name
    scalar = c_int if c.dtype == np.int32 else c_float
    a, b, c = ((pointer(x), DATA_TYPES[x.dtype.name], x.shape[1]) for x in (a, b_transposed, c))
    operands = (byref(scalar(1)), *b, *a, byref(scalar(0)), *c, COMPUTE_TYPES[sums])
    call("cublasGemmEx", handle(), TRANSPOSED, AS_IS, n, m, k, *operands, DEFAULT_ALGORITHM)
