"""The two places at which numba-cuda is patched. Both leave other kernels alone."""

import functools
from importlib import metadata
from typing import Any

from numba.cuda.compiler import CUDACompiler
from numba.cuda.core import sigutils
from numba.cuda.core.compiler_lock import global_compiler_lock
from numba.cuda.core.compiler_machinery import FunctionPass, register_pass
from numba.cuda.core.typed_passes import NopythonTypeInference
from numba.cuda.core.untyped_passes import InlineInlinables
from numba.cuda.dispatcher import CUDADispatcher
from packaging.specifiers import SpecifierSet

from cuda.coop._numba import compilation, inlining, planning
from cuda.coop._numba.kernels import KernelFamily
from cuda.coop._numba.mentions import mentions_coop

SUPPORTED = SpecifierSet(">=0.30.4,<0.31")


@register_pass(mutates_CFG=True, analysis_only=False)
class InlineHelpers(FunctionPass):  # type: ignore[misc]
    _name = "cuda_coop_inline_helpers"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        if compilation.of(state):
            inlining.inline_helpers(state)
        return True


@register_pass(mutates_CFG=False, analysis_only=False)
class PlanCalls(FunctionPass):  # type: ignore[misc]
    _name = "cuda_coop_plan_calls"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        if current := compilation.of(state):
            planning.plan(state, current)
        else:
            planning.refuse_calls(state.func_ir)
        return True


def install() -> None:
    """Patch the dispatcher and the pipeline."""
    installed = metadata.version("numba-cuda")
    if not SUPPORTED.contains(installed, prereleases=True):
        raise ImportError(
            f"cuda.coop needs numba-cuda{SUPPORTED}, but {installed} is installed. "
            f"Run: pip install 'numba-cuda{SUPPORTED}'"
        )
    CUDADispatcher.compile = _with_families(CUDADispatcher.compile)
    CUDACompiler.define_pipelines = _with_passes(CUDACompiler.define_pipelines)


def _with_families(stock: Any) -> Any:
    @functools.wraps(stock)
    def compile_kernel(dispatcher: Any, signature: Any) -> Any:
        if dispatcher.targetoptions.get("device") or not mentions_coop(dispatcher.py_func):
            return stock(dispatcher, signature)
        argument_types, _ = sigutils.normalize_signature(signature)
        with global_compiler_lock:
            if argument_types not in dispatcher.overloads:
                family = KernelFamily(dispatcher.py_func, argument_types, dispatcher.targetoptions)
                dispatcher.add_overload(family, argument_types)
            return dispatcher.overloads[argument_types]

    return compile_kernel


def _with_passes(stock: Any) -> Any:
    @functools.wraps(stock)
    def define_pipelines(compiler: Any) -> Any:
        pipelines = stock(compiler)
        if mentions_coop(compiler.state.func_id.func):
            for pipeline in pipelines:
                _insert(pipeline, InlineHelpers, before=InlineInlinables)
                _insert(pipeline, PlanCalls, before=NopythonTypeInference)
                pipeline.finalize()
        return pipelines

    return define_pipelines


def _insert(pipeline: Any, new: Any, *, before: Any) -> None:
    index = [existing for existing, _ in pipeline.passes].index(before)
    pipeline.passes.insert(index, (new, new.name()))
