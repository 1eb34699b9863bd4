"""Misuse in the CUTLASS DSL raises what it raises in Numba, with the kernel's line."""

import re

import pytest
from cuda.coop._core.support import CUTLASS
from cutlass_limits import LIMITS
from test_misuse import MISUSES

# The DSL's names for types. None marks what is no misuse here, or is the DSL's to refuse.
DIFFERENT = {
    "x = coop.ThreadData(1); x[0] = 0; x[0] += reals[0]": "both Int64 and Float",
    "coop.reduce(block, items, binary_op=lambda a, b: a / b)": "must return Int32",
    "ints[0] = coop.sum(block, 1, valid_items=ints[1] or None)": None,
    "coop.histogram(block, items, bins=len(ints))": None,
    "block.size": None,
    "coop.sum(*(block, items))": None,
}
OWN = {
    TypeError: [
        ("coop.histogram(block, items, bins=cute.size(ints))", "bins must be known.*Constexpr"),
        ("coop.TempStorage(ints[0])", "size_in_bytes must be known at compile time"),
        ("warp.group_by(ints[0])", "threads must be known at compile time"),
        ("coop.ThreadData(2, cutlass.TFloat32)", "has type TFloat32"),
        ("coop.sum(block, cutlass.TFloat32(reals[0]))", "has type TFloat32"),
        (
            "coop.load(block, cute.recast_tensor(ints, cutlass.Float8E5M2), items)",
            "type Float8E5M2",
        ),
        (
            "coop.load(block, cute.make_tensor(cute.make_ptr(cutlass.Boolean, 64), 4), items)",
            "single bits.*recast_ptr",
        ),
        ("coop.sum(block, cute.make_rmem_tensor(4, cutlass.Int32))", "from_tensor"),
        ("coop.load(block, cute.make_identity_tensor(8), items)", "must be in global, shared"),
        ("coop.reduce(block, items, binary_op=lambda a, b: a + ints[0])", "computed in the kernel"),
        ("coop.reduce(block, items, binary_op=lambda a, b: None)", "must return Int32, not None"),
        ("coop.load(block, ints.iterator, items)", r"cute.make_tensor\(pointer, size\)"),
        ("coop.load(block, cutlass.Array(cutlass.Int32, 4), items)", r"array.data_ptr\(\)"),
        ("coop.sum(block, coop.ThreadData(1, cutlass.Float8E5M2))", r"tensor.load\(\).to"),
        (
            "coop.reduce(block, items, binary_op=lambda a, b: max(cute.full(2, a, type(a)), b))",
            "vector",
        ),
        ("items[0] = ints", "a number or a tuple of numbers"),
        ("items[0] = (1, 2)", r"holds Int32, not \(Int64, Int64\)"),
        ("items[reals[0]]", "an index must be an integer"),
        ("coop.ThreadData(2)[0]", "cannot infer the dtype"),
        ("x = items if ints[0] > 0 else reals", "4 items of Int32 on one path and 4 items of Flo"),
        ("x = items if ints[0] > 0 else coop.ThreadData(2)", "one size and type"),
        ("x = block if ints[0] > 0 else warp", "the same one on every path"),
        ("cutlass_coop.from_tensor(ints)", "the size of tensor must be known at compile time"),
        ("cutlass_coop.from_tensor(items)", "must be a cute.Tensor"),
        ("cutlass_coop.to_tensor(coop.ThreadData(1, ('i4', 'f4')))", "ThreadData of numbers"),
    ],
    ValueError: [("coop.store(block, matrix, items)", r"destination\[i, None\]")],
    IndexError: [("items[4]", r"4 items have no \[4\]")],
    NotImplementedError: [
        ("coop.reduce(block, items, binary_op=lambda a, b: coop.sum(warp, a))", "in an operator"),
    ],
}
ROWS = [
    pytest.param(kind, line, DIFFERENT.get(line, message), id=line)
    for table in (MISUSES, OWN)
    for kind, rows in table.items()
    for line, message in rows
    if DIFFERENT.get(line, message)
]


@pytest.mark.parametrize(("kind", "line", "message"), ROWS)
def test_names_the_line_and_the_cause(kind, line, message, bench):
    with pytest.raises(kind, match=message) as raised:
        bench.link(line, block=48)
    assert re.match(rf"{re.escape(str(bench.path))}:{bench.first_line}: coop\.", str(raised.value))


@pytest.mark.parametrize(
    ("line", "launch", "message"),
    [
        ("coop.histogram(block, items, bins=60_000)", {}, r"has 232448\. Use fewer"),
        ("coop.sum(block, 1, temp_storage=coop.TempStorage(100_000))", {"smem": 140_000}, "232448"),
        (
            "cutlass.memory.SmemAllocator().allocate(140_000)\n"
            "coop.sum(block, 1, temp_storage=coop.TempStorage(100_000))",
            {},
            "232448",
        ),
        ("pass", {"max_number_threads": [32, 1, 1]}, "64 threads.*allow 32"),
    ],
)
def test_launch_that_cannot_work_names_the_kernel(line, launch, message, bench):
    with pytest.raises(ValueError, match=rf"\.py:11: kernel kernel: .*{message}"):
        bench.link(line, **launch)


@pytest.mark.parametrize(("feature", "line", "options"), LIMITS)
def test_limit_is_refused_as_the_support_table_says(feature, line, options, bench):
    reason = re.escape(CUTLASS.lacks[feature])
    with pytest.raises(NotImplementedError, match=rf"\.py:\d+: .*{reason}"):
        bench.link(line, **options)


def test_cluster_needs_a_newer_gpu(bench):
    with pytest.raises(NotImplementedError, match=r"9\.0 or newer"):
        bench.link("coop.this_cluster().sync()", architecture="sm_80")


def test_group_that_a_loop_changes(bench):
    loop = "for _ in range(ints[0]):\n    coop.sum(block, items)\n    block = warp"
    with pytest.raises(TypeError, match="the same one on every path"):
        bench.link(loop)


def test_operator_with_a_loop_of_its_own_needs_the_decorator(bench):
    module = bench.load("def gcd(a, b):\n    while b:\n        a, b = b, a % b\n    return a")
    import cutlass
    from cuda import coop
    from cutlass import cute
    from cutlass_offline import linked

    @cute.kernel
    def kernel():
        coop.reduce(coop.this_block(), cutlass.Int32(1), binary_op=module.gcd)

    @cute.jit
    def launch():
        kernel().launch(grid=1, block=32)

    with pytest.raises(TypeError, match=r"Decorate it with @cute\.jit"):
        linked(launch)


HOST = """\
from cuda import coop
from cutlass import cute

@cute.kernel
def kernel(items_per_thread):
    coop.ThreadData(items_per_thread)

@cute.jit
def calls_it():
    coop.this_block()

@cute.jit
def any_block(threads):
    kernel(1).launch(grid=1, block=threads)

@cute.jit
def any_size(items_per_thread):
    kernel(items_per_thread).launch(grid=1, block=32)
"""


@pytest.mark.parametrize(
    ("name", "arguments", "kind", "message"),
    [
        ("calls_it", [], RuntimeError, r":10: coop.this_block: called from host.*@cute\.kernel"),
        ("any_block", [32], TypeError, ":4: kernel kernel: the launch's block must be known"),
        ("any_size", [4], TypeError, ":6: coop.ThreadData: items_per_thread .*cutlass.Constexpr"),
    ],
)
def test_mistake_in_the_launcher(name, arguments, kind, message, bench):
    from cutlass_offline import linked

    with pytest.raises(kind, match=message):
        linked(getattr(bench.load(HOST), name), *arguments)


def test_a_kernel_compiles_after_one_that_failed(bench):
    with pytest.raises(TypeError):
        bench.link("coop.reduce(block, items, binary_op=lambda a, b: a if a > b else None)")
    import cutlass

    assert cutlass.Numeric.__bool__.__module__.startswith("cutlass.")
    assert bench.link("coop.store(block, ints, items)").cubin
