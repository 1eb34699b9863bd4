"""What is particular to numba-cuda-mlir: its launches, its options and what it lacks."""

import re
from typing import NamedTuple

import numpy as np
import pytest
from cuda import coop
from numpy.testing import assert_array_equal

pytest.importorskip("numba_cuda_mlir")

from mlir_offline import cubin, cuda, linked_ptx, pretend_gpu
from numba_cuda_mlir import mlir_optimization, types
from numba_cuda_mlir.numba_cuda.misc.special import literally

ARRAY = np.zeros(8, np.int32)


@pytest.fixture
def launches():
    with pretend_gpu() as made:
        yield made


def prefix_sum(source, items_per_thread):
    block = coop.this_block()
    items = coop.ThreadData(items_per_thread)
    coop.load(block, source, items)
    coop.store(block, source, coop.inclusive_sum(block, items))


@cuda.jit(device=True)
def scaled_rank(scale: int):
    return coop.this_block().rank() * scale


def test_annotations_do_not_compile_ahead_of_the_launch(launches):
    @cuda.jit
    def kernel(array: types.int32[::1], items_per_thread: int):
        items = coop.ThreadData(items_per_thread)
        coop.load(coop.this_block(), array, items)
        array[0] = items[-1] + scaled_rank(3)

    @cuda.jit
    def partly(array, items_per_thread: types.int32):
        array[0] = len(coop.ThreadData(items_per_thread, np.int32))

    for one in (kernel, partly):
        one[1, 64](ARRAY, 4)
        one[1, 96](ARRAY, 2)
    assert [re.findall(r"maxntid (\d+)", linked_ptx(one)) for one in launches] == [
        ["64"],
        ["96"],
    ] * 2


def test_arguments_that_the_kernel_takes_literally_are_constants(launches):
    @cuda.jit
    def kernel(array, number):
        array[0] = coop.sum(coop.this_block(), literally(number))

    for number in (3, 4, 3):
        kernel[1, 64](ARRAY, number)
    kernels = [launch.kernel for launch in launches]
    assert [kernels.index(one) for one in kernels] == [0, 1, 0]


def test_signature_holds_the_arguments_to_their_types_and_layout(launches):
    kernel = cuda.jit("void(int32[::1], int64)")(prefix_sum)
    with pytest.raises(TypeError, match="No matching definition"):
        kernel[1, 64](np.zeros(8), 4)
    with pytest.raises(TypeError, match=r"mlir.py:\d+: kernel prefix_sum: .* Pass a contiguous"):
        kernel[1, 64](ARRAY[::2], 4)
    assert not launches


def test_signature_holds_the_arrays_of_a_tuple_to_their_layout(launches):
    @cuda.jit(types.void(types.UniTuple(types.int32[::1], 2)))
    def kernel(arrays):
        coop.store(coop.this_block(), arrays[1], arrays[0][0])

    with pytest.raises(TypeError, match="Pass a contiguous"):
        kernel[1, 64]((ARRAY, ARRAY[::2]))
    kernel[1, 64]((ARRAY, ARRAY))
    assert len(launches) == 1


@pytest.mark.parametrize("capability", [(9, 0), (10, 0)], ids=["LLVM 7", "current LLVM"])
def test_options_reach_the_code_by_either_translation(capability):
    with pretend_gpu(capability) as launches:
        cuda.jit(max_registers=40, lineinfo=True, lto=False)(prefix_sum)[1, 64](ARRAY, 4)
        assert ".maxnreg 40" in linked_ptx(launches[0])
        assert b".debug_line" in cubin(launches[0])
        assert "convergent" in mlir_optimization.get_llvmir(launches[0].kernel)


def test_unpacking_needs_a_name_for_each_item(launches):
    @cuda.jit
    def kernel(array):
        array[0], array[1] = coop.ThreadData(3, np.int32)

    with pytest.raises(ValueError, match=r"mlir.py:\d+: coop.ThreadData: its 3 items .* 2 names"):
        kernel[1, 64](ARRAY)


class Span(NamedTuple):
    low: int
    high: int


def hull(first, second):
    return Span(min(first.low, second.low), high=max(first.high, second.high))


def widens(array):
    array[0, 0] = np.int32(array[0, 1])


def reverses_a_row(array):
    array[0, 0] = array[1, ::-1][0]


def counts_rows(array):
    array[0] = len(cuda.shared.array((7, 11), np.int32))


def makes_a_named_tuple(array):
    array[0, 0] = hull_on_device(Span(array[0, 0], 1), Span(2, 3)).low


def takes_a_row_of_records(array):
    array[1][0] = array[0][1]


def merges_none(array):
    nothing = None if array[0, 0] else None  # noqa: RUF034
    array[0, 1] = nothing is None


hull_on_device = cuda.jit(hull, device=True)


def test_language_still_drops_the_sign_that_is_repaired(launches):
    cuda.jit(widens)[1, 1](np.zeros((2, 2), np.int64))
    assert "arith.extui" in launches[0].kernel.mlir_module


def test_language_still_counts_the_items_where_that_is_repaired(launches):
    cuda.jit(counts_rows)[1, 1](ARRAY)
    assert ", 77;" in launches[0].kernel.ptx


def test_language_still_refuses_the_step_that_is_repaired(launches):
    cuda.jit(reverses_a_row)[1, 1](np.zeros((2, 2)))
    assert "atom.global.cas" in launches[0].kernel.ptx  # It sets an error code, and runs on.


@pytest.mark.parametrize(
    ("function", "dtype"),
    [(makes_a_named_tuple, "i8"), (takes_a_row_of_records, "i8,f8"), (merges_none, "i8")],
)
def test_language_still_lacks_what_is_repaired(function, dtype, launches):
    with pytest.raises(Exception, match=r"(?i)lowering|memref|varmap|cast"):
        cuda.jit(function)[1, 1](np.zeros((2, 2), dtype))


def on_gpu(kernel, configuration, array, *args):
    moved = cuda.to_device(array)
    kernel[configuration](moved, *args)
    return moved.copy_to_host()


@pytest.fixture(params=["offline", pytest.param("gpu", marks=pytest.mark.gpu)])
def check(request):
    """Compares a kernel's result on a GPU, and only links it without one."""

    def offline(kernel, configuration, array, *args, expected):
        with pretend_gpu() as launches:
            kernel[configuration](array, *args)
            assert not re.search(r"\bcall\b", linked_ptx(launches[0]))

    def gpu(*arguments, expected):
        assert_array_equal(on_gpu(*arguments), expected)

    return offline if request.param == "offline" else gpu


def test_payloads_are_iterated_unpacked_and_indexed_from_the_end(check):
    @cuda.jit
    def kernel(rows):
        row, pairs = rows[coop.this_block().rank()], coop.ThreadData(2)
        pairs[0], pairs[-1] = (row[0], np.int8(-1)), (row[1], np.int8(2))
        for value, weight in pairs:
            row[2] += value * weight
        (first, _), (second, _) = pairs
        row[0], row[1] = second, first

    rows = np.arange(96).reshape(32, 3)
    a, b, c = rows.T
    check(kernel, (1, 32), rows, expected=np.column_stack([b, a, c - a + 2 * b]))


@pytest.mark.parametrize("operator", [hull, hull_on_device], ids=["plain", "device"])
def test_operator_returns_a_named_tuple(operator, check):
    @cuda.jit
    def kernel(rows):
        block = coop.this_block()
        own = np.int32(rows[block.rank(), 0])
        span = coop.inclusive_scan(block, Span(own, own), scan_op=operator)
        rows[block.rank(), 0], rows[block.rank(), 1] = span.low, span.high

    rows = np.random.default_rng(0).integers(-999, 999, (64, 2))
    bounds = [ufunc.accumulate(rows[:, 0]) for ufunc in (np.minimum, np.maximum)]
    check(kernel, (1, 64), rows, expected=np.column_stack(bounds))


def test_views_of_several_axes_are_numpys(check):
    @cuda.jit
    def kernel(cube, plane):
        block, items = coop.this_block(), coop.ThreadData(1)
        coop.load(block, cube[plane, -2:0:-2, 1], items)
        coop.store(block, cube[0][-1, 40:8:-1], items)
        coop.store(block, cube[0, 1:, ::2][:32, 3], items)

    cube = np.arange(2 * 66 * 50).reshape(2, 66, 50)
    expected = cube.copy()
    expected[0, -1, 40:8:-1] = expected[0, 1:33, 6] = cube[-1, -2:0:-2, 1]
    check(kernel, (1, 32), cube, -1, expected=expected)


def test_clusters_span_the_blocks_that_the_launch_names(check):
    @cuda.jit
    def kernel(rows):
        cluster, own = coop.this_cluster(), coop.this_grid().rank()
        rows[0, own] = own
        cluster.sync()
        rows[1, own] = rows[0, own - 2 * cluster.rank() + cluster.count() - 1]

    ranks = np.arange(128)
    expected = [ranks, ranks.reshape(2, 64)[:, ::-1].ravel()]
    check(kernel, (4, 32, 0, 0, 2), np.zeros((2, 128), np.int64), expected=expected)


def test_tuples_among_the_arguments_do_not_shift_the_constants(check):
    @cuda.jit
    def kernel(result, terms, items_per_thread):
        items = coop.ThreadData(items_per_thread)
        for i in range(items_per_thread):
            items[i] = terms[0] + terms[1]
        coop.store(coop.this_block(), result, coop.inclusive_sum(coop.this_block(), items))

    for count in (4, 1):
        expected = np.pad(5 * np.arange(1, 32 * count + 1), (0, 128 - 32 * count))
        check(kernel, (1, 32, 0, count), np.zeros(128, np.int64), (2, 3), count, expected=expected)


@pytest.mark.gpu
def test_one_configuration_serves_host_arrays_and_changing_arguments():
    launch = cuda.jit(prefix_sum)[1, 32]
    for dtype, count in [("i4", 4), ("i4", 1), ("f8", 1), ("i4", 4)]:
        host, device = np.ones(32 * count, dtype), cuda.to_device(np.zeros(32 * count, dtype))
        launch(host, count)
        assert_array_equal(host, np.arange(1, len(host) + 1))
        for _ in range(3):  # From the second on, the language takes its faster path.
            device.copy_to_device(np.ones_like(host))
            launch(device, np.int64(count))
            assert_array_equal(device.copy_to_host(), host)
