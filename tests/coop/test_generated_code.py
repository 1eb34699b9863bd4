"""What the PTX of a kernel shows, and when a kernel is compiled again."""

import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from cuda import coop

ARRAY = np.zeros(8, np.int32)


def prefix_sum(source, items_per_thread, offset):
    block = coop.this_block()
    items = coop.ThreadData(items_per_thread)
    coop.load(block, source, items, offset=offset)
    coop.store(block, source, coop.exclusive_sum(block, items))


def directive(ptx, name):
    found = re.search(rf"\.{name} (\d+)", ptx)
    return found and int(found[1])


@pytest.mark.parametrize(
    ("options", "block", "expected"),
    [
        ({}, 96, {"maxntid": 96}),
        ({}, (16, 8), {"maxntid": 128}),
        ({}, (8, 4, 2), {"maxntid": 64}),
        ({"launch_bounds": None}, 96, {"maxntid": 96}),
        ({"launch_bounds": 512}, 96, {"maxntid": 512}),
        ({"launch_bounds": (256, 2)}, 96, {"maxntid": 256, "minnctapersm": 2}),
        ({"max_registers": 40}, 96, {"maxntid": None, "maxnreg": 40}),
    ],
)
def test_launch_bounds(options, block, expected, launches, jit, language):
    kernel = jit(**options)(prefix_sum)
    before = repr(kernel.targetoptions)
    kernel[1, block](ARRAY, 4, 0)
    assert {
        name: directive(language.linked_ptx(launches[0]), name) for name in expected
    } == expected
    (own_ptx,) = kernel.inspect_asm().values()
    assert directive(own_ptx, "maxntid") == expected["maxntid"]
    assert repr(kernel.targetoptions) == before


@pytest.mark.parametrize("language", ["numba_cuda"], indirect=True)  # The other refuses this None.
def test_register_cap_of_none_is_no_cap(launches, jit, language):
    jit(max_registers=None)(prefix_sum)[1, 96](ARRAY, 4, 0)
    assert directive(language.linked_ptx(launches[0]), "maxntid") == 96


def padded_sums(source, items_per_thread):
    block, items = coop.this_block(), coop.ThreadData(items_per_thread)
    coop.load(block, source, items, valid_items=len(source), oob_default=1)
    coop.store(block, source, coop.inclusive_sum(block, items))


def test_16_bit_floats_are_added_in_float32_registers(launches, jit, language):
    jit(padded_sums)[1, 64](np.zeros(8, "bfloat16"), 8)
    ptx = language.linked_ptx(launches[0])
    assert "add.f32" in ptx and "cvt.rn.bf16.f32" in ptx and "ld.global.v4" in ptx
    assert ".local" not in ptx


def test_16_bit_floats_link_for_the_oldest_gpu(jit, language):
    with language.pretend_gpu((7, 5)) as launches:
        jit(padded_sums)[1, 64](np.zeros(8, "bfloat16"), 8)
        assert language.cubin(launches[0])


def test_inferred_bounds_hold_for_one_compilation_only(launches, jit, language):
    kernel = jit(prefix_sum)
    for block in (64, 96, 64):
        kernel[1, block](ARRAY, 4, 0)
    assert [directive(language.linked_ptx(launch), "maxntid") for launch in launches] == [
        64,
        96,
        64,
    ]


@pytest.mark.parametrize("bounds", [64, (64, 2)])
def test_launch_above_explicit_bounds_is_refused(bounds, launches, jit):
    kernel = jit(launch_bounds=bounds)(prefix_sum)
    kernel[1, 64](ARRAY, 4, 0)
    with pytest.raises(ValueError, match=r"kernel prefix_sum: .* 96 threads .* allow 64"):
        kernel[1, (48, 2)](ARRAY, 4, 0)
    assert len(launches) == 1


def test_only_the_block_and_constant_arguments_cause_a_compilation(launches, jit):
    kernel = jit(prefix_sum)
    kernel[1, 64](ARRAY, 4, 0)
    kernel[7, (64, 1), 0, 128](ARRAY, 4, 99)
    kernel[1, 64](ARRAY, 1, 0)
    kernel[1, (32, 2)](ARRAY, 4, 0)
    kernel[1, 64](ARRAY, 4, 5)
    kernels = [launch.kernel for launch in launches]
    assert [kernels.index(one) for one in kernels] == [0, 0, 2, 3, 0]


def test_threads_that_launch_at_once_each_get_their_own_block(launches, jit, language):
    kernel = jit(prefix_sum)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda block: kernel[1, block](ARRAY, 4, 0), [64, 96, 64, 96]))
    assert all(directive(language.linked_ptx(one), "maxntid") == one.block[0] for one in launches)
    assert len({id(launch.kernel) for launch in launches}) == 2


def test_explicit_signature_and_forall(launches, jit, language):
    jit("void(int32[::1], int32, int64)")(prefix_sum)[1, 64](ARRAY, 4, 0)
    jit(prefix_sum).forall(1000, tpb=96)(ARRAY, np.uint8(4), 0)
    assert [directive(language.linked_ptx(launch), "maxntid") for launch in launches] == [64, 96]


@pytest.mark.parametrize("capability", [(7, 5), (8, 6), (12, 0)])
def test_links_for_other_gpus(capability, jit, language):
    with language.pretend_gpu(capability) as launches:
        jit(prefix_sum)[1, 64](ARRAY, 4, 0)
        assert language.cubin(launches[0]).startswith(b"\x7fELF")


def smooth_items(items, turns=2, op=lambda a, b: a + b):
    for _ in range(turns):
        items = coop.inclusive_scan(coop.this_block(), items, scan_op=op)
    return items


def test_payloads_stay_in_registers_through_helpers_loops_and_branches(launches, jit, language):
    smooth = jit(smooth_items, device=True)

    @jit
    def kernel(array, items_per_thread):
        block = coop.this_block()
        items = coop.ThreadData(items_per_thread)
        coop.load(block, array, items)
        if len(array) > 3:
            items = smooth(items, turns=len(array))
        for i in range(items_per_thread):
            items[i] += 1
        coop.store(block, array, smooth(items=items))

    kernel[1, 64](ARRAY, 4)
    assert not re.search(r"\.local|\bcall\b", language.linked_ptx(launches[0]))


def two_sums(launches, language, **options):
    """Return the barriers and the shared bytes of two reductions in a row."""
    auto_sync, sharing = options.get("auto_sync", True), options.get("sharing", "shared")

    @language.cuda.jit
    def kernel(array):
        block, scratch = coop.this_block(), coop.TempStorage(auto_sync=auto_sync, sharing=sharing)
        array[0] = coop.sum(block, array[2], temp_storage=scratch)
        array[1] = coop.sum(block, array[3], temp_storage=scratch)

    kernel[1, 256](ARRAY)
    ptx = language.linked_ptx(launches[-1])
    return ptx.count("bar.sync"), sum(map(int, re.findall(r"\.shared .*\[(\d+)\]", ptx)))


def test_a_barrier_stands_only_between_uses_of_the_same_bytes(launches, language):
    barriers, size = two_sums(launches, language, auto_sync=False)
    assert two_sums(launches, language) == (barriers + 1, size)
    assert two_sums(launches, language, sharing="exclusive") == (
        barriers,
        pytest.approx(2 * size, abs=16),
    )


def load_part(array, items, valid=None):
    if valid is None:
        coop.load(coop.this_block(), array, items)
    else:
        coop.load(coop.this_block(), array, items, valid_items=valid + 1)


def test_helper_may_branch_on_none(launches, jit, language):
    load_some = jit(load_part, device=True)

    @jit
    def kernel(array, valid):
        items = coop.ThreadData(1)
        load_some(array, items)
        load_some(array, items, valid)
        array[0] = items[0]

    kernel[1, 64](ARRAY, 3)
    assert "ld.global" in language.linked_ptx(launches[0])


def stored_constants(ptx):
    """Return what a kernel stores, where the optimiser has worked it all out."""
    registers = dict(re.findall(r"mov\.\w+\s+(%\w+), (-?\d+);", ptx))
    return [int(registers.get(v, v)) for v in re.findall(r"st\.global\S+\s+\[.*\], (\S+);", ptx)]


def weighted(first, second, weight=10):
    return first + weight * second


def test_operator_may_have_defaults(launches, jit, language):
    heavier = jit(lambda first, second, weight=100: first + weight * second, device=True)

    @jit
    def kernel(array):
        alone, items = coop.this_warp().group_by(1), coop.ThreadData(2)
        items[0], items[1] = 3, 4
        array[0] = coop.reduce(alone, items, binary_op=weighted)
        array[1] = coop.reduce(alone, items, binary_op=heavier)

    kernel[1, 32](ARRAY)
    assert stored_constants(language.linked_ptx(launches[0])) == [43, 403]


def test_length_of_an_array_is_its_number_of_rows(launches, jit, language):
    cuda = language.cuda

    @jit
    def kernel(array):
        cube = cuda.shared.array((4, 6, 5), np.int32)
        array[0], array[1], array[2] = len(cube), len(cube[1:]), len(cube[0])
        array[3] = len(cube[0, 0]) + coop.this_block().count()

    kernel[1, 32](ARRAY)
    assert stored_constants(language.linked_ptx(launches[0])) == [4, 3, 6, 37]


@pytest.mark.gpu
def test_register_cap_is_met(jit, language):
    array = language.cuda.to_device(np.ones(64 * 32))
    capped, free = jit(max_registers=32)(prefix_sum), jit(prefix_sum)
    for kernel in (capped, free):
        kernel[1, 64](array, 32, 0)
    assert (
        max(capped.get_regs_per_thread().values()) <= 32 < max(free.get_regs_per_thread().values())
    )
