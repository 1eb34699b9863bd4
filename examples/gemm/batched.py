"""Many products of one shape in one launch."""

from functools import partial

from numba import cuda

import cublas
from checking import poisoned, product, random, verify
from comparing import can_time, compare, report, text, timing
from vectorised import LARGE, block_layer

# example-begin batched
compute = block_layer(LARGE)


@cuda.jit(launch_bounds=(LARGE.threads, 2))
def kernel(a, b, c):
    index = cuda.blockIdx.z
    compute(a[index], b[index], None, c[index], False)


def gemm(a, b, c):
    count, m, n = c.shape
    kernel[(*LARGE.grid(m, n), count), LARGE.threads](a, b, c)
    # example-end batched


def one_by_one(a, b, c):
    for index in range(len(c)):
        gemm(a[index : index + 1], b[index : index + 1], c[index : index + 1])


def checked(functions, count, m, n, k):
    """Check each function, and return launchers for them."""
    a, b = random((count, m, k), (count, k, n))
    operands, expected = (cuda.to_device(a), cuda.to_device(b)), product(a, b)
    launchers = {}
    for name, function in functions.items():
        c = poisoned(count, m, n)
        launchers[name] = partial(function, *operands, c)
        launchers[name]()
        verify(c.copy_to_host(), expected)
    return launchers


if __name__ == "__main__":
    checked({"batched": gemm}, count=3, m=131, n=133, k=19)
    if can_time():
        shape = 32, 512, 512, 512
        functions = {"one by one": one_by_one, "batched": gemm, "cuBLAS": cublas.sgemm_batched}
        times = compare(checked(functions, *shape), shape, "float32", launches=2)
        gain = times["one by one"] / times["batched"]
        report("gain", gain, "x", shape=text(shape), dtype="float32", aggregation=timing(2))
