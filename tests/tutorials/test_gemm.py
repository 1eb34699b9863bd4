"""The GEMM tutorial's kernels are right, compile to what its pages say, and refuse bad input."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numba import cuda

HERE = Path(__file__).parent
FOLDER = HERE.parents[1] / "examples" / "gemm"
sys.path += [str(FOLDER), str(HERE.parent / "coop")]

import checking  # noqa: E402
import fused  # noqa: E402
import tensor_cores  # noqa: E402
import vectorised  # noqa: E402
from offline import linked_ptx, pretend_gpu  # noqa: E402

pytestmark = pytest.mark.filterwarnings("ignore:.*Grid size")


def run(program, simulated=True):
    env = os.environ | {"NUMBA_ENABLE_CUDASIM": str(int(simulated))}
    done = subprocess.run([sys.executable, program], env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def ptx(launcher, *arrays):
    with pretend_gpu() as launches:
        launcher(*arrays)
        text = linked_ptx(launches[0])
    assert not re.search(r"\.local|\.f64|\bcall", text)
    return text


@pytest.mark.parametrize("step", ["naive", "tiled", "coalesced", "double_buffered", "fused"])
def test_step_passes_in_the_simulator(step):
    run(FOLDER / f"{step}.py")


def test_vectorised_step_takes_any_layout_in_the_simulator():
    run(HERE / "gemm_layouts.py")


@pytest.mark.gpu
@pytest.mark.skipif(not cuda.is_available(), reason="needs a GPU")
def test_vectorised_step_takes_any_layout():
    run(HERE / "gemm_layouts.py", simulated=False)


def test_check_passes_float32_and_nothing_worse():
    a, b = checking.random((40, 50), (50, 60))
    expected, unwritten = checking.product(a, b), a @ b
    unwritten[-1, -1] = np.nan
    checking.verify(a @ b, expected)
    for wrong in (unwritten, a[:, :-1] @ b[:-1], a.astype(np.float16) @ b):
        with pytest.raises(AssertionError):
            checking.verify(wrong, expected)


def test_vectorised_step_is_unrolled_and_moves_vectors():
    tile = vectorised.LARGE
    text = ptx(vectorised.layer, *checking.random((2, 3), (3, 5), 5, (2, 5)))
    assert text.count("fma.rn.f32") == tile.depth * tile.each_rows * tile.each_columns
    assert set(re.findall(r"ld\.shared\S*", text)) == {"ld.shared.v4.f32"}
    assert "ld.global.v4" in text and "st.global.v4" in text


@pytest.mark.parametrize(
    ("dtype", "sums", "types"),
    [(np.float16, np.float32, "f32.f16.f16"), (np.int8, np.int32, "s32.s8.s8")],
)
def test_narrow_types_use_tensor_cores(dtype, sums, types):
    operand = np.zeros((4, 16), dtype)
    text = ptx(tensor_cores.gemm, operand, operand, np.zeros((4, 4), sums))
    assert re.search(rf"mma\.sync\S+{types}", text)


@pytest.mark.parametrize("layer", [fused.layer, vectorised.layer])
@pytest.mark.parametrize(
    ("b", "bias", "c"), [((4, 5), 5, (2, 5)), ((3, 5), 4, (2, 5)), ((3, 5), 5, (5, 2))]
)
def test_shapes_that_do_not_fit_are_refused(layer, b, bias, c):
    with pytest.raises(ValueError, match="does not give"):
        layer(*checking.random((2, 3), b, bias, c))


@pytest.mark.parametrize("sizes", [(96, 128, 8, 8, 8), (128, 128, 8, 4, 4), (64, 64, 8, 2, 8)])
def test_tile_that_threads_cannot_share_is_refused(sizes):
    with pytest.raises(ValueError, match="cannot share"):
        vectorised.kernel_for(vectorised.Tile(*sizes))


def test_tensor_cores_refuse_mixed_types_and_short_rows():
    halves, c = np.zeros((4, 12), np.float16), np.zeros((4, 4), np.float32)
    with pytest.raises(ValueError, match="16 bytes"):
        tensor_cores.gemm(halves, halves, c)
    with pytest.raises(TypeError, match="int8 into int32"):
        tensor_cores.gemm(halves, halves, c.astype(np.int32))
