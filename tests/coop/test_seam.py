"""What cuda.coop assumes of numba-cuda, and that it leaves the rest alone."""

import inspect
import os
import subprocess
import sys
from importlib import metadata

import numpy as np
import pytest
from cuda.coop._numba import seam
from cuda.coop._planner import compilation, nvvm
from numba import cuda
from numba.cuda import dispatcher
from packaging.requirements import Requirement

PROGRAM = """
import sys
{}
import numpy as np
from offline import pretend_gpu

with pretend_gpu() as launches:
    cuda.jit(lambda: coop.this_block().sync())[1, 64]()
assert ".maxntid 64" in launches[0].kernel.inspect_asm((9, 0))
"""


def run_python(program):
    command = [sys.executable, "-c", program]
    return subprocess.run(command, cwd=os.path.dirname(__file__), capture_output=True, text=True)  # noqa: PTH120


@pytest.mark.parametrize(
    "imports",
    [
        "from cuda import coop\n"
        "assert not {'numba', 'llvmlite', 'cuda.bindings', 'cuda.core'} & set(sys.modules)\n"
        "from numba import cuda",
        "from numba import cuda\nfrom cuda import coop",
    ],
    ids=["coop first", "numba first"],
)
def test_either_package_may_be_imported_first(imports):
    run = run_python(PROGRAM.format(imports))
    assert run.returncode == 0, run.stderr


def test_supported_versions_are_the_declared_ones():
    requirements = map(Requirement, metadata.requires("cuda-coop"))
    assert [r.specifier for r in requirements if r.name == "numba-cuda"] == [seam.SUPPORTED]


def test_another_version_is_refused(monkeypatch):
    monkeypatch.setattr(metadata, "version", lambda name: "0.31.0")
    with pytest.raises(ImportError, match=r"0\.31\.0 is installed\. Run: pip install"):
        seam.install()


def test_kernels_are_launched_as_the_family_expects():
    parameters = list(inspect.signature(dispatcher._Kernel.launch).parameters)
    assert parameters == ["self", "args", "griddim", "blockdim", "stream", "sharedmem"]
    source = inspect.getsource(dispatcher.CUDADispatcher.call)
    assert "kernel.launch(args, griddim, blockdim, stream, sharedmem)" in source


def test_other_kernels_are_untouched_and_have_the_text_that_is_patched(launches):
    @cuda.jit(lineinfo=True)
    def plain(result):
        result[0] = len(cuda.shared.array(0, np.int8))

    plain[1, 64](np.zeros(1))
    (kernel,) = plain.overloads.values()
    assert type(kernel) is dispatcher._Kernel
    assert ".maxntid" not in kernel.inspect_asm((9, 0))
    assert compilation.READ_DYNAMIC_SIZE in kernel.inspect_llvm()
    assert nvvm.DEBUG_FLAG.search(kernel.inspect_llvm())
    assert kernel.library._llvm_strs and kernel.library._ptx_cache
