import os
import sys
import warnings
from importlib import import_module
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent))

from numba import cuda


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    """Keep out of the user's cache, unless one is named: the sanitizer runs then reuse it."""
    with pytest.MonkeyPatch.context() as patch:
        if "CUDA_COOP_CACHE_DIR" not in os.environ:
            patch.setenv("CUDA_COOP_CACHE_DIR", str(tmp_path_factory.mktemp("coop-cache")))
        yield


@pytest.fixture(autouse=True)
def gpu_or_skip(request):
    if request.node.get_closest_marker("gpu") and not cuda.is_available():
        pytest.skip("needs an NVIDIA GPU")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "(?s).*(Grid size|Host array|Not adding.*cudadevrt)")
        yield


@pytest.fixture(params=["numba_cuda", "numba_mlir"])
def language(request):
    """The module that compiles offline for one of the two Numba languages."""
    if request.param == "numba_cuda":
        return import_module("offline")
    pytest.importorskip("numba_cuda_mlir")
    return import_module("mlir_offline")


@pytest.fixture
def jit(language):
    return language.cuda.jit


@pytest.fixture
def launches(language):
    """Compile for an H100 without one. The list gets each launch that would have been made."""
    with language.pretend_gpu() as made:
        yield made
