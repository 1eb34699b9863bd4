"""What the CUTLASS DSL's kernels compile to."""

import re

import pytest

STORE = "\ncoop.store(block, ints, items)"
# One barrier of CUB's own.
SCAN = "items = coop.inclusive_sum(block, items, algorithm='warp_scans'{})"
PLAIN = SCAN.format("")
OWN = SCAN.format(", temp_storage=scratch")
LOOP = "for turn in cutlass.range(ints[0], unroll=1):\n    "


@pytest.mark.parametrize(
    ("lines", "barriers"),
    [
        (PLAIN, 1),
        (f"{PLAIN}\n{PLAIN}", 3),
        (f"for _ in cutlass.range_constexpr(2):\n    {PLAIN}", 3),
        (LOOP + PLAIN, 2),
        (f"while items[0] < ints[0]:\n    {PLAIN}", 2),
        (f"if ints[0] > 0:\n    {PLAIN}\nelse:\n    floats[0] = coop.sum(block, reals)", 2),
        (f"if ints[0] > 0:\n    {PLAIN}\n{PLAIN}", 3),
        (f"scratch = coop.TempStorage(sharing='exclusive')\n{OWN}\n{OWN}", 2),
        (f"scratch = coop.TempStorage(sharing='exclusive')\n{LOOP}{OWN}", 2),
        (f"scratch = coop.TempStorage(auto_sync=False)\n{LOOP}{OWN}", 1),
    ],
)
def test_barrier_follows_a_call_only_if_its_scratch_may_be_reused(lines, barriers, bench):
    assert bench.link(lines + STORE).count("BAR") == barriers


@pytest.mark.parametrize(
    "lines",
    [
        "for i in range(items_per_thread):\n    items[i] += i",
        f"{LOOP}coop.load(block, ints, items)\n    {PLAIN}\n    coop.store(block, ints, items)",
        f"other = coop.inclusive_sum(block, items)\n{LOOP}items[0] += 1\n"
        "    items, other = other, items",
        f"{LOOP}ahead = coop.ThreadData(4)\n    coop.load(block, ints, ahead, offset=turn)\n"
        "    coop.store(block, floats, items)\n    items = ahead",
        "items = coop.inclusive_scan(block, items, scan_op=lambda a, b: b if b > a else a)",
        "items = cutlass_coop.from_tensor(cutlass_coop.to_tensor(items).load() * 2)",
    ],
)
def test_payloads_stay_in_registers_and_nothing_is_called(lines, bench):
    code = bench.link(lines + STORE)
    assert not code.count("CALL", "LDL", "STL", "LD", "ST")


def test_an_index_from_memory_does_need_local_memory(bench):
    lines = (
        f"table = coop.ThreadData(999)\n{LOOP}table[turn] = ints[turn]\nitems[0] = table[ints[1]]"
    )
    assert bench.link(lines + STORE).count("STL")


def test_operator_with_branches_costs_what_the_name_does(bench):
    scan = "items = coop.inclusive_scan(block, items, scan_op={})" + STORE
    named, written = (bench.link(scan.format(op)) for op in ("'max'", "lambda a, b: max(a, b)"))
    assert written.count("BRA") <= named.count("BRA")


def test_a_function_that_is_left_is_seen(bench):
    assert bench.link("items[0] = (reals[0] / reals[1]).to(cutlass.Int32)" + STORE).functions


def test_line_information_is_left_out_with_a_warning(bench):
    with pytest.warns(UserWarning, match="kernel kernel: .*line information"):
        assert bench.link(PLAIN + STORE, options="--generate-line-info").count("BAR") == 1


@pytest.mark.parametrize("options", ["--opt-level=0", "--enable-assertions"])
def test_compile_options_work(options, bench):
    lines = "items = coop.inclusive_scan(block, items, scan_op=lambda a, b: a + b)"
    assert bench.link(lines + STORE, options=options).count("BAR") == 2


@pytest.mark.parametrize("architecture", ["sm_80", "sm_100a", "sm_120"])
def test_other_gpus(architecture, bench):
    assert bench.link(PLAIN + STORE, architecture=architecture).count("BAR") == 1


def test_scratch_gives_way_to_the_kernels_own_static_memory(bench):
    lines = f"""own = cute.arch.alloc_smem(cutlass.Float64, 5000)
own[ints[0]] = cutlass.Float64(reals[0])
scratch = coop.TempStorage(20_000)
{OWN}
items[0] += own[ints[1]].to(cutlass.Int32)"""
    (size,) = re.findall(
        r"\.nv\.shared\.kernel\w+:\s+\.zero\s+(\d+)", bench.link(lines + STORE).disassembly()
    )
    assert 40_000 <= int(size) < 48 * 1024


def test_merge_sort_of_doubles_takes_no_absolute_value(bench):
    """The absolute value of a NaN keeps its sign, so an order that is made with that loses keys."""
    lines = (
        "wide = coop.ThreadData(items_per_thread, np.float64)\n"
        "coop.load(block, floats, wide)\n"
        "coop.store(block, floats, coop.merge_sort_keys(block, wide))"
    )
    # A tile without a NaN is sorted by comparing the doubles as they are.
    code = bench.link(lines).disassembly()
    on_doubles = re.findall(r"\bD(?:ADD|MUL|FMA|SETP)\b[^;]*", code)
    assert on_doubles
    assert [each for each in on_doubles if not each.startswith("DSETP") or "|" in each] == []
