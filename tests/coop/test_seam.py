"""What cuda.coop assumes of the two Numba languages, and that it leaves the rest alone."""

import inspect
import os
import re
import runpy
import subprocess
import sys
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from cuda.coop import _numba_mlir
from cuda.coop._numba import seam
from cuda.coop._numba_frontend import compilation, nvvm
from numba import cuda
from numba.cuda import dispatcher
from offline import pretend_gpu

PROGRAM = """
import sys
{}
import {offline} as offline

with offline.pretend_gpu() as launches:
    offline.cuda.jit(lambda: coop.this_block().sync())[1, 64]()
    assert ".maxntid 64" in offline.linked_ptx(launches[0])
"""
COOP = """from cuda import coop
assert not {'numba', 'numba_cuda_mlir', 'llvmlite', 'cuda.bindings', 'cuda.core'} & set(sys.modules)
"""
RANGES = {"numba-cuda": seam.SUPPORTED, "numba-cuda-mlir": _numba_mlir.SUPPORTED}

needs_mlir = pytest.mark.skipif(not find_spec("numba_cuda_mlir"), reason="needs numba-cuda-mlir")


def run_python(program):
    command = [sys.executable, "-c", program]
    return subprocess.run(command, cwd=os.path.dirname(__file__), capture_output=True, text=True)  # noqa: PTH120


@pytest.mark.parametrize(
    ("imports", "offline"),
    [
        (COOP, "offline"),
        ("from numba import cuda\nfrom cuda import coop", "offline"),
        pytest.param(f"{COOP}import numba_cuda_mlir.extending", "mlir_offline", marks=needs_mlir),
        pytest.param(
            "from numba_cuda_mlir import cuda\nimport cuda.coop.numba_mlir as coop\n"
            "assert 'numba' not in sys.modules",
            "mlir_offline",
            marks=needs_mlir,
        ),
    ],
    ids=["coop, numba", "numba, coop", "coop, mlir", "mlir, coop"],
)
def test_either_package_may_be_imported_first(imports, offline):
    run = run_python(PROGRAM.format(imports, offline=offline))
    assert run.returncode == 0, run.stderr


@needs_mlir
def test_one_process_uses_every_language():
    program = """
from importlib.util import find_spec
from coop_cases import DRIVERS, load

class Linked(Exception): pass

def link(*args):
    print(driver, len(dsl.link(*args)) > 0)
    raise Linked

for driver in 2 * [name for name, package in DRIVERS.items() if find_spec(package)]:
    dsl, cases = load(driver)
    try:
        next(case for case in cases if case.name.startswith("scan-")).run(link)
    except Linked:
        pass
"""
    run = run_python(program)
    assert run.returncode == 0, run.stderr
    assert run.stdout.count("numba_mlir True") == run.stdout.count("numba_cuda True") == 2


@pytest.mark.parametrize(("name", "supported"), RANGES.items())
def test_supported_versions_are_the_declared_ones(name, supported):
    project = (Path(__file__).parents[2] / "python/coop/pyproject.toml").read_text()
    assert f'"{name}{supported}"' in project


@pytest.mark.parametrize("check", [seam.install, _numba_mlir.require_supported])
def test_another_version_is_refused(check, monkeypatch):
    monkeypatch.setattr(metadata, "version", lambda name: "0.31.0")
    with pytest.raises(ImportError, match=r"0\.31\.0 is installed\. Run: pip install"):
        check()


def test_another_version_of_an_optional_language_only_warns_on_import(monkeypatch):
    monkeypatch.setattr(metadata, "version", lambda name: "0.31.0")
    with pytest.warns(UserWarning, match="cuda.coop needs numba-cuda-mlir"):
        _numba_mlir.attach(None)


def test_kernels_are_launched_as_the_family_expects():
    parameters = list(inspect.signature(dispatcher._Kernel.launch).parameters)
    assert parameters == ["self", "args", "griddim", "blockdim", "stream", "sharedmem"]
    source = inspect.getsource(dispatcher.CUDADispatcher.call)
    assert "kernel.launch(args, griddim, blockdim, stream, sharedmem)" in source


def test_other_kernels_are_untouched_and_have_the_text_that_is_patched():
    @cuda.jit(lineinfo=True)
    def plain(result):
        result[0] = len(cuda.shared.array(0, np.int8))

    with pretend_gpu():
        plain[1, 64](np.zeros(1))
        (kernel,) = plain.overloads.values()
        ptx = kernel.inspect_asm((9, 0))
    assert type(kernel) is dispatcher._Kernel
    assert ".maxntid" not in ptx
    assert compilation.READ_DYNAMIC_SIZE in kernel.inspect_llvm()
    assert nvvm.DEBUG_FLAG.search(kernel.inspect_llvm())
    assert kernel.library._llvm_strs and kernel.library._ptx_cache


@needs_mlir
def test_mlir_kernels_are_launched_as_the_family_expects():
    from numba_cuda_mlir import descriptor, mlir_optimization

    def parameters(function):
        return list(inspect.signature(function).parameters)

    configuration = ["griddim", "blockdim", "stream", "configured_sharedmem", "cluster"]
    assert parameters(descriptor.MLIRDispatcher._configure_cached)[3:] == configuration
    assert parameters(descriptor.MLIRDispatcher.compile)[1:] == ["sig", "abi_info", "output"]
    assert parameters(mlir_optimization._call_llvm70_capi)[2:] == ["gen_lto", "gen_llvmir"]
    launches = re.findall(r"self\._launch\((.*)\)", inspect.getsource(descriptor._ArgMarshaller))
    assert set(launches) == {"cached_argtypes, args", "coerced_types, flat_args, coerced_args"}


@needs_mlir
def test_other_mlir_kernels_are_untouched_and_keep_their_disk_cache(tmp_path):
    import mlir_offline

    path = tmp_path / "plain.py"
    path.write_text("def plain(result):\n    result[0] = len(cuda.shared.array(0, np.int8))\n")
    plain = runpy.run_path(path, {"cuda": mlir_offline.cuda, "np": np}, "builtins")["plain"]
    with mlir_offline.pretend_gpu() as launches:
        first, second = (mlir_offline.cuda.jit(cache=True)(plain) for _ in range(2))
        for kernel in (first, second):
            kernel[1, 64](np.zeros(1))
    assert sum(second.stats.cache_hits.values()) == 1
    assert type(launches[0].kernel).__module__.startswith("numba_cuda_mlir")
    assert ".maxntid" not in launches[0].kernel.ptx
    assert compilation.READ_DYNAMIC_SIZE in launches[0].kernel.mlir_module
