"""The places at which numba-cuda-mlir is patched. All leave other kernels alone.

Its public hooks would not. Once any planner is registered, no kernel uses ``cache=True``, and
every launch takes a slower path. ``require_launch_config`` compiles again for each new grid.
"""

import functools
from typing import Any

from numba_cuda_mlir import mlir_compiler, mlir_optimization
from numba_cuda_mlir.descriptor import MLIRDispatcher
from numba_cuda_mlir.numba_cuda.core import sigutils
from numba_cuda_mlir.numbair_transforms import NumbaCudaMlirInlineInlinables

from cuda.coop._numba_frontend.mentions import mentions_coop
from cuda.coop._numba_frontend.passes import Passes
from cuda.coop._numba_mlir import kernels, linking
from cuda.coop._numba_mlir.dialect import NUMBA, REPAIRED
from cuda.coop._numba_mlir.kernels import compilation_of

_PASSES = Passes(NUMBA, lambda state: compilation_of(state.metadata["targetoptions"]))


def install() -> None:
    """Patch the dispatcher, the pipeline and the translation to LLVM 7."""
    MLIRDispatcher._configure_cached = _with_variants(MLIRDispatcher._configure_cached)
    MLIRDispatcher.compile = _with_families(MLIRDispatcher.compile)
    mlir_compiler.get_compiler_class = _with_passes(mlir_compiler.get_compiler_class)
    mlir_optimization._call_llvm70_capi = _with_attributes(mlir_optimization._call_llvm70_capi)


def _uses_coop(dispatcher: Any) -> bool:
    if compilation_of(dispatcher.targetoptions):
        return False  # It is one variant, and needs no more of them.
    if dispatcher.overloads:
        return isinstance(next(iter(dispatcher.overloads.values())), kernels.Family)
    return mentions_coop(NUMBA, dispatcher.py_func)


def _with_variants(stock: Any) -> Any:
    @functools.wraps(stock)
    def configure(dispatcher: Any, *configuration: Any) -> Any:
        marshaller = stock(dispatcher, *configuration)
        if _uses_coop(dispatcher) and not dispatcher.targetoptions.get("device"):
            marshaller._launch = kernels.Launch(dispatcher, *configuration[2:])
        return marshaller

    return configure


def _with_families(stock: Any) -> Any:
    @functools.wraps(stock)
    def compile_signature(
        dispatcher: Any, sig: Any, abi_info: Any = None, output: Any = None
    ) -> Any:
        if abi_info or output or not _uses_coop(dispatcher):
            return stock(dispatcher, sig, abi_info, output)
        return kernels.family_of(dispatcher, sigutils.normalize_signature(sig)[0])

    return compile_signature


def _with_passes(stock: Any) -> Any:
    @functools.wraps(stock)
    def get_compiler_class(options: Any, *args: Any, **kwargs: Any) -> Any:
        if options.get(REPAIRED):
            # Imported late, as it registers types, which a program without cuda.coop is spared.
            from cuda.coop._numba_mlir.lowering import Backend

            kwargs["backend_pass"] = Backend
        compiler = stock(options, *args, **kwargs)  # A new class each time.
        compiler.define_pipelines = _joined(compiler.define_pipelines)
        return compiler

    return get_compiler_class


def _joined(stock: Any) -> Any:
    def define_pipelines(compiler: Any) -> Any:
        pipelines = stock(compiler)
        if mentions_coop(NUMBA, compiler.state.func_id.func):
            inliner, inference = NumbaCudaMlirInlineInlinables, mlir_compiler.MLIRTypeInference
            for pipeline in pipelines:
                _PASSES.join(pipeline, inliner=inliner, inference=inference)
        return pipelines

    return define_pipelines


def _with_attributes(stock: Any) -> Any:
    @functools.wraps(stock)
    def translate(
        module: Any, options: Any, gen_lto: bool = False, gen_llvmir: bool = False
    ) -> Any:
        current = compilation_of(options)
        if current is None:
            return stock(module, options, gen_lto, gen_llvmir)
        text = linking.restore_attributes(stock(module, options, gen_lto, True).decode(), current)
        return text.encode() if gen_llvmir else linking.compile_nvvm(text, options, lto=gen_lto)

    return translate
