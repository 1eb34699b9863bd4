"""How cuda.coop sits in the CUTLASS DSL: versions, imports, caches and other kernels."""

import re
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import numpy as np
import pytest
from cuda import coop

cutlass = pytest.importorskip("cutlass")
from cuda.coop._cutlass import linking, seam  # noqa: E402
from cutlass import cute  # noqa: E402
from cutlass.cute.runtime import from_dlpack  # noqa: E402
from cutlass_offline import linked  # noqa: E402

TESTS = Path(__file__).parents[1]


def traced(launcher, *args):
    """Return the module that the DSL's caches are keyed by."""
    modules = []
    with cutlass.cutlass_dsl.CuTeDSL._get_dsl().trace_finalize_hooks(
        lambda _, module, __: modules.append(str(module))
    ):
        linked(launcher, *args)
    return modules[0]


def sorter(descending):
    @cute.kernel
    def kernel(keys):
        keys[0] = coop.merge_sort_keys(coop.this_warp(), keys[0], descending=descending)

    @cute.jit
    def launch(keys):
        kernel(keys).launch(grid=1, block=32)

    return launch, from_dlpack(np.zeros(1, "i4"))


def test_supported_range_is_the_extras():
    text = (TESTS.parents[1] / "python/coop/pyproject.toml").read_text()
    assert f'"nvidia-cutlass-dsl[cu13]{seam.SUPPORTED}"' in text


def test_linked_code_is_part_of_what_the_dsl_caches_by():
    first, second, again = (traced(*sorter(descending)) for descending in (False, True, False))
    assert first == again
    # Another process may reach other code by the same path.
    assert re.sub(r"/fd/\d+", "", first) != re.sub(r"/fd/\d+", "", second)


def test_second_trace_compiles_no_cpp(monkeypatch):
    linked(*sorter(False))
    monkeypatch.setattr(linking, "build", None)
    assert linked(*sorter(False)).cubin


def test_other_kernels_are_untouched():
    @cute.kernel
    def kernel(keys):
        keys[0] += 1

    @cute.jit
    def launch(keys):
        kernel(keys).launch(grid=1, block=32)

    linked(*sorter(False))
    module = traced(launch, from_dlpack(np.zeros(1, "i4")))
    assert "kernel_cutlass_kernel" in module
    assert "cuda_coop" not in module and "link-libraries" not in module


@pytest.mark.parametrize(("linker", "compiler"), [((12, 9), (13, 0)), ((13, 4), (13, 5))])
def test_linker_that_cannot_take_nvrtcs_code(linker, compiler, monkeypatch):
    monkeypatch.setattr(linking, "cuda_version", lambda: linker)
    monkeypatch.setattr(linking.nvrtc, "version", lambda: compiler)
    message = r"CUDA {}\.{}, .* NVRTC {}\.{}\. Run: pip install".format(*linker, *compiler)
    with pytest.raises(ImportError, match=message):
        linked(*sorter(False))


def test_additions_need_a_kernel():
    from cuda.coop.cutlass import to_tensor

    with pytest.raises(RuntimeError, match="called from host code"):
        to_tensor(None)


PROGRAM = """\
{first}
import numpy as np
from coop_cases import DRIVERS, load
from importlib.util import find_spec

class Linked(Exception):
    pass

for driver in {drivers}:
    if find_spec(DRIVERS[driver]):
        dsl, cases = load(driver)
        def link(*args):
            dsl.link(*args)
            raise Linked
        try:
            next(case for case in cases if case.name.startswith("one_value")).run(link)
        except Linked:
            print(driver)
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("first", "drivers"),
    [
        ("from cuda import coop", ["numba_cuda", "numba_mlir", "cutlass_dsl"]),
        ("import cutlass", ["cutlass_dsl", "numba_mlir", "numba_cuda", "cutlass_dsl"]),
    ],
)
def test_all_languages_share_a_process_in_any_order(first, drivers):
    program = PROGRAM.format(first=first, drivers=drivers)
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=TESTS, text=True)
    assert {"numba_cuda", "cutlass_dsl"} <= set(printed.split())


def test_other_version_of_the_dsl_is_refused_only_when_it_is_used(monkeypatch):
    monkeypatch.setattr(metadata, "version", lambda _: "4.10.0")
    for name in [name for name in sys.modules if name.startswith("cuda.coop._cutlass.")]:
        monkeypatch.delitem(sys.modules, name)
    with pytest.raises(ImportError, match=r"4\.10\.0 is installed\. Run: pip install"):
        linked(*sorter(False))
