"""Misuse raises before the launch, with the kernel's line and a way out."""

import inspect
from importlib import import_module

import numpy as np
import pytest
from cuda import coop

KERNEL = """\
import numpy as np
from cuda import coop

@cuda.jit
def kernel(ints, floats, matrix, items_per_thread):
    block, warp = coop.this_block(), coop.this_warp()
    items, reals = coop.ThreadData(items_per_thread), coop.ThreadData(items_per_thread)
    coop.load(block, ints, items)
    coop.load(block, floats, reals)
    {}
"""
LINE = len(KERNEL.splitlines())

MISUSES = {
    TypeError: [
        ("coop.ThreadData(ints[0], np.int32)", "items_per_thread must be known at compile time"),
        ("coop.ThreadData(2.5, np.int32)", "must be an integer"),
        ("coop.sum(block, coop.ThreadData(2))", "cannot infer the dtype.*coop.load"),
        ("x = coop.ThreadData(1); x[0] = 0; x[0] += reals[0]", "both int64 and float64"),
        ("coop.ThreadData(2, 'S4')", "items are booleans"),
        ("coop.sum(items, block)", "must be a group"),
        ("coop.sum(block, ints)", "must be a ThreadData or one value"),
        ("coop.sum(block, ints[0] > 0)", "To count them.*32-bit integer.*'bit_or'"),
        ("coop.adjacent_difference(block, ints[0] > 0)", "'minus' is not defined for .* bool"),
        ("coop.histogram(block, ints[0] > 0, bins=2)", "must hold integers, not bool"),
        ("coop.reduce(block, coop.ThreadData(1, 'f2'), binary_op='bit_or')", "type float16"),
        ("coop.exclusive_scan(block, ints[0] > 0, scan_op='max', initial_value=.5)", "to bool"),
        ("coop.sum(block, items, 4)", "too many positional"),
        ("coop.sum(block, items, valid=4)", "unexpected keyword argument 'valid'"),
        ("coop.sum(block, items, valid_items=1.5)", "must be an integer"),
        ("ints[0] = coop.sum(block, 1, valid_items=ints[1] or None)", "must be an integer"),
        ("coop.sum(block, items, temp_storage=64)", "must be a TempStorage"),
        ("coop.load(block, items[0], items)", "source must be an array"),
        ("coop.load(block, ints, ints)", "items must be a ThreadData"),
        ("coop.load(block, ints, items, algorithm=None)", "must be a string"),
        ("coop.exclusive_sum(block, items, initial_value=0.5)", "converts to int32"),
        ("coop.inclusive_sum(block, items, aggregate_output=coop.ThreadData(1, 'f4'))", "holds"),
        ("coop.reduce(block, reals, binary_op='bit_or')", "not defined for items of type float32"),
        ("coop.sum(block, (1, 2))", "Use a device function"),
        ("coop.reduce(block, items, binary_op=lambda a, b: a / b)", "must return int32"),
        ("coop.reduce(block, items, binary_op=lambda a: a)", "does not compile for two items"),
        ("coop.reduce(block, items, binary_op=lambda a, b: a.x)", "does not compile for two items"),
        ("coop.histogram(block, reals, bins=4)", "must hold integers"),
        ("coop.histogram(block, items, bins=len(ints))", "bins must be known at compile time"),
        ("coop.radix_sort_keys(block, items, descending=1)", "True or False"),
        ("block.size", "its methods are"),
    ],
    ValueError: [
        ("coop.ThreadData(0, np.int32)", "at least 1"),
        ("coop.ThreadData(1, np.int32, 24)", "power of two"),
        ("coop.load(block, ints, items, algorithm='fast')", "one of 'direct'"),
        ("coop.load(block, ints, items, algorithm='warp_transpose')", "48 threads.*multiple of 32"),
        ("coop.load(block, ints, items, oob_default=0)", "pass valid_items too"),
        ("coop.load(block, ints, items, valid_items=3, oob_default=2**31)", "cannot hold"),
        ("coop.exclusive_scan(block, ints[0] > 0, scan_op='max', initial_value=2)", "bool cannot"),
        ("coop.exclusive_sum(block, coop.ThreadData(1, 'f2'), initial_value=10**5)", "16 cannot"),
        ("coop.load(block, matrix, items)", "Pass a row"),
        ("coop.sum(warp, items)", "does not divide into warps of 32"),
        ("coop.sum(block, items, valid_items=0)", "at least 1"),
        ("warp.group_by(5)", "do not divide"),
        ("coop.merge_sort_keys(block, items)", "power of two"),
        ("coop.radix_sort_keys(block, items, end_bit=33)", "end_bit <= 32"),
        ("coop.radix_sort_pairs(block, items, coop.ThreadData(1, 'i4'))", "must have 4 items"),
        ("coop.radix_rank_keys(block, items, end_bit=9)", "at most 8 bits"),
        ("coop.topk_max_keys(block, items, 193)", "192 items"),
        ("coop.exchange(block, items, mode='scatter_to_blocked')", "ranks must be given"),
        ("coop.shuffle(block, items, mode='rotate')", "one item per thread"),
        ("coop.discontinuity(block, items, tile_successor_item=1)", "no use for"),
        ("coop.TempStorage(sharing='mine')", "one of 'shared'"),
        ("coop.inclusive_sum(block, items, temp_storage=coop.TempStorage(8))", r"need \d+ bytes"),
    ],
    NotImplementedError: [
        ("coop.sum(coop.this_grid(), items)", "a block or a warp, not for a grid"),
        ("coop.sum(coop.this_cluster(), items)", "not for a cluster"),
        ("coop.radix_sort_keys(warp, items)", "for a block, not for a warp"),
        ("coop.reduce_batched(block, items)", "for a warp, not for a block"),
        ("coop.sum(warp.group_by(8), items, algorithm='raking')", "leave it out"),
        ("coop.store(warp.group_by(8), ints, items, algorithm='warp_transpose')", "Use one of"),
        ("coop.shuffle(block, items, distance=2)", "'offset' or 'rotate'"),
        ("block.group_by(3)", "1, 2, 4, 8, 16 or 32"),
        ("coop.sum(*(block, items))", "write out each argument"),
    ],
}


def launch_line(language, folder, line, block=48):
    path = folder / "my kernel.py"
    path.write_text(KERNEL.format(line))
    names = {"__name__": "my_kernel", "cuda": language.cuda}
    exec(compile(path.read_text(), str(path), "exec"), names)
    names["kernel"][1, block](np.zeros(4, "i4"), np.zeros(4, "f4"), np.zeros((2, 2), "i4"), 4)


@pytest.mark.parametrize(
    ("kind", "line", "message"),
    [pytest.param(kind, *row, id=row[0]) for kind, rows in MISUSES.items() for row in rows],
)
def test_names_the_line_and_the_cause(kind, line, message, launches, tmp_path, language):
    with pytest.raises(kind, match=message) as raised:
        launch_line(language, tmp_path, line)
    assert str(raised.value).startswith(f"{tmp_path / 'my kernel.py'}:{LINE}: coop.")
    assert str(raised.value).endswith(line)
    assert not launches


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("coop.reduce(block, 1j, binary_op='max')", "'max' is not defined for .* complex128"),
        ("coop.merge_sort_keys(warp.group_by(8), 1j)", "'less' is not defined.*device function"),
        ("coop.radix_sort_keys(block, 1j)", "must hold real numbers or booleans"),
        ("coop.topk_max_keys(block, 1j, 1)", "must hold real numbers or booleans"),
        ("coop.store(block, floats, 1j)", "would lose the imaginary parts"),
        ("coop.exclusive_sum(block, reals, initial_value=1j)", "converts to float32"),
    ],
)
def test_complex_numbers_have_no_order_and_are_not_real(
    line, message, launches, tmp_path, language
):
    with pytest.raises(TypeError, match=rf"kernel.py:{LINE}: coop.*{message}"):
        launch_line(language, tmp_path, line)


def test_top_k_needs_a_flat_block(launches, tmp_path, language):
    with pytest.raises(NotImplementedError, match="64 threads along x"):
        launch_line(language, tmp_path, "coop.topk_min_keys(block, items, 3)", block=(8, 8))


def test_an_unrelated_mistake_is_reported_as_itself(launches, tmp_path, language):
    with pytest.raises(Exception, match="Unknown attribute 'typo'"):
        launch_line(language, tmp_path, "x = coop.ThreadData(1); x[0] = ints.typo")


def test_too_much_shared_memory(launches, tmp_path, language):
    with pytest.raises(ValueError, match=r"kernel.py:4: kernel kernel: .* has 232448\. Use fewer"):
        launch_line(language, tmp_path, "coop.histogram(block, items, bins=60_000)", block=1024)


def test_own_dynamic_memory_counts_towards_the_limit(launches, jit):
    @jit
    def kernel(result):
        result[0] = coop.sum(coop.this_block(), 1, temp_storage=coop.TempStorage(100_000))

    kernel[1, 64, 0, 100_000](np.zeros(1))
    assert 200_000 <= launches[0].shared < 200_100
    with pytest.raises(ValueError, match="shared memory"):
        kernel[1, 64, 0, 140_000](np.zeros(1))


@pytest.mark.parametrize(
    ("capability", "line", "message"),
    [
        ((7, 0), "pass", r"7\.5 or newer.*7\.0"),
        ((8, 0), "coop.this_cluster().sync()", r"9\.0 or newer"),
    ],
)
def test_gpu_that_is_too_old(capability, line, message, tmp_path, language):
    with language.pretend_gpu(capability), pytest.raises(NotImplementedError, match=message):
        launch_line(language, tmp_path, line)


@pytest.mark.parametrize("name", sorted(set(coop.__all__) - {"ThreadGroup"}))
def test_call_from_host_code(name):
    line = inspect.currentframe().f_lineno + 2
    with pytest.raises(RuntimeError, match=rf"test_misuse.py:{line}: coop.{name}: .*@cuda.jit"):
        getattr(coop, name)(*[4][: name == "ThreadData"])


def test_error_in_a_helper_names_the_helper_line(launches, jit):
    @jit(device=True)
    def helper():
        coop.this_block().group_by(64)

    with pytest.raises(
        NotImplementedError, match=f":{helper.py_func.__code__.co_firstlineno + 2}:"
    ):
        jit(lambda: helper())[1, 64]()


def test_recursive_helper(launches, jit):
    @jit(device=True)
    def countdown(n):
        return countdown(n - 1) if n else coop.this_block().rank()

    with pytest.raises(NotImplementedError, match="recursive"):
        jit(lambda n: countdown(n))[1, 64](3)


def test_launch_does_not_use_defaults(launches, jit):
    @jit
    def kernel(array, items_per_thread=4, scale=2):
        array[0] = len(coop.ThreadData(items_per_thread, np.int32)) * scale

    kernel[1, 64](np.zeros(1), 4, 2)
    for given, missing in [((), "items_per_thread, scale"), ((4,), "scale")]:
        with pytest.raises(TypeError, match=rf"misuse.py:\d+: kernel kernel: .*out {missing}\."):
            kernel[1, 64](np.zeros(1), *given)
    assert len(launches) == 1


def test_device_function_of_the_other_language(launches, jit, language):
    pytest.importorskip("numba_cuda_mlir")
    other = import_module("mlir_offline" if language.__name__ == "offline" else "offline")
    helper = other.cuda.jit(lambda: coop.this_block().sync(), device=True)
    add = other.cuda.jit(lambda a, b: a + b, device=True)

    def calls_it():
        helper()

    def passes_it():
        coop.reduce(coop.this_block(), 1, binary_op=add)

    for kernel in (calls_it, passes_it):
        line = kernel.__code__.co_firstlineno + 1
        with pytest.raises(TypeError, match=rf"misuse.py:{line}: .*another language.*misuse.py"):
            jit(kernel)[1, 64]()


def test_compilation_without_a_launch(launches, language):
    with pytest.raises(NotImplementedError, match="block shape is not known"):
        language.cuda.compile(lambda: coop.this_block().rank(), (), cc=(9, 0))


def test_payload_that_a_loop_would_overwrite(launches, jit):
    @jit
    def kernel(array):
        block = coop.this_block()
        current = previous = coop.ThreadData(1, np.int64)
        for _ in range(len(array)):
            following = coop.inclusive_sum(block, current)
            current[0] += previous[0]
            previous = current = following

    with pytest.raises(NotImplementedError, match="two names"):
        kernel[1, 64](np.zeros(3))
