"""The two places at which numba-cuda is patched. Both leave other kernels alone."""

import functools
from typing import Any

from numba.cuda.compiler import CUDACompiler
from numba.cuda.core import sigutils
from numba.cuda.core.compiler_lock import global_compiler_lock
from numba.cuda.core.typed_passes import NopythonTypeInference
from numba.cuda.core.untyped_passes import InlineInlinables
from numba.cuda.dispatcher import CUDADispatcher

from cuda.coop._numba.dialect import NUMBA
from cuda.coop._numba.kernels import Family, compilation_of
from cuda.coop._numba_frontend.mentions import mentions_coop
from cuda.coop._numba_frontend.passes import Passes
from cuda.coop._numba_frontend.versions import require_version

SUPPORTED = ">=0.30.4,<0.31"

_PASSES = Passes(NUMBA, compilation_of)


def install() -> None:
    """Patch the dispatcher and the pipeline."""
    require_version("numba-cuda", SUPPORTED)
    CUDADispatcher.compile = _with_families(CUDADispatcher.compile)
    CUDACompiler.define_pipelines = _with_passes(CUDACompiler.define_pipelines)


def _with_families(stock: Any) -> Any:
    @functools.wraps(stock)
    def compile_kernel(dispatcher: Any, signature: Any) -> Any:
        if dispatcher.targetoptions.get("device") or not mentions_coop(NUMBA, dispatcher.py_func):
            return stock(dispatcher, signature)
        argument_types, _ = sigutils.normalize_signature(signature)
        with global_compiler_lock:
            if argument_types not in dispatcher.overloads:
                family = Family(dispatcher.py_func, argument_types, dispatcher.targetoptions)
                dispatcher.add_overload(family, argument_types)
            return dispatcher.overloads[argument_types]

    return compile_kernel


def _with_passes(stock: Any) -> Any:
    @functools.wraps(stock)
    def define_pipelines(compiler: Any) -> Any:
        pipelines = stock(compiler)
        if mentions_coop(NUMBA, compiler.state.func_id.func):
            for pipeline in pipelines:
                _PASSES.join(pipeline, inliner=InlineInlinables, inference=NopythonTypeInference)
        return pipelines

    return define_pipelines
