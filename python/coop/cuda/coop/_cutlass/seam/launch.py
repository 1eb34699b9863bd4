"""The launch whose kernel is being traced.

The DSL tells a kernel's body nothing of its launch, so that is read from the frame that traces the
body. Hooks go on that one launch's objects: a kernel that never calls cuda.coop meets none of this.
"""

import copy
import math
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

import cutlass
from cutlass.base_dsl.compiler import GenerateLineInfo, PtxasOptions

from cuda.coop._core.errors import Location
from cuda.coop._core.support import CUTLASS, Feature
from cuda.coop._cutlass.seam import ir
from cuda.coop._cutlass.seam.frames import locals_of

T = TypeVar("T")

_OWN_DYNAMIC = re.compile(r'memref<i8, smem, (?:align<\d+>, )?"(\d+):1">')


class Launch:
    """A launch whose kernel is being traced."""

    def __init__(self, names: dict[str, Any]) -> None:
        self._names = names
        self._dsl, self._helper = names["self"], names["helper"]
        self._config = names["req_args"].config
        self.function = names["fop"].operation
        self.module = self.function.parent
        code = names["funcBody"].__code__
        self.name = code.co_name
        self.location = Location(code.co_filename, names["funcBody"]._decorator_location.lineno)

    @classmethod
    def current(cls, create: Callable[["Launch"], T]) -> T | None:
        """Return what was created for the launch that is being traced, if there is one."""
        names = locals_of("kernel_wrapper")
        if names is None:
            return None
        kept = vars(names["helper"])
        if "cuda_coop" not in kept:
            kept["cuda_coop"] = create(cls(names))
        created: T = kept["cuda_coop"]
        return created

    @property
    def siblings(self) -> list[Any]:
        """A list that all kernels of this compilation share, and that lasts as long as it does."""
        shared: list[Any] = vars(self._dsl.gpu_module).setdefault("cuda_coop", [])
        return shared

    @property
    def block(self) -> list[Any]:
        return list(self._config.block)

    @property
    def most_threads(self) -> int:
        """What ``max_number_threads`` allows, or 0 if it is not given."""
        return math.prod(self._config.max_number_threads)

    @property
    def capability(self) -> tuple[int, int]:
        architecture = self._dsl.get_arch_enum()
        return architecture.major, architecture.minor

    def require_standard_frontend(self) -> None:
        if self._dsl.envar.enable_pyir:
            CUTLASS.require(Feature.PYIR)

    def arguments(self) -> Iterator[tuple[Any, Any]]:
        """Pair each argument as it was passed with what the launcher, then the kernel, received."""
        if host := locals_of("build_ir_module"):
            yield from zip(host["args"], host["ir_args"], strict=False)
            yield from _by_name(host["kwonlyargs"], host["ir_kwargs"])
        yield from zip(self._names["canonicalized_args"], self._names["ir_args"], strict=False)
        yield from _by_name(self._names["canonicalized_kwargs"], self._names["ir_kwargs"])

    def after_body(self, finish: Callable[[], None]) -> None:
        """Call ``finish`` when the body is traced, before the launch is."""
        self._helper.set_kernel_ret = lambda _: finish()

    def link(self, path: str, digest: str) -> None:
        """Link a file. The DSL's caches know the module but not the file, hence the digest."""
        for name, value in (("link-libraries", path), ("cuda_coop_digests", digest)):
            known = [one.value for one in self.module.attributes.get(name, ())]
            texts = [ir.StringAttr.get(one) for one in dict.fromkeys([*known, value])]
            self.module.attributes[name] = ir.ArrayAttr.get(texts)

    def avoid_assembler_options(self) -> None:
        """The DSL garbles its options for ptxas whenever it links LTO-IR, and line info is one."""
        given = self._dsl.compile_options
        if given.options[PtxasOptions].value:
            CUTLASS.require(Feature.PTXAS_OPTIONS)
        if given.generate_line_info:
            message = f"kernel {self.name}: the DSL cannot link cuda.coop with line information, "
            message += "so this launcher's kernels get none"
            warnings.warn_explicit(message, UserWarning, *self.location)
            self._dsl.compile_options = own = copy.copy(given)  # The user may use theirs again.
            own.options = {**given.options, GenerateLineInfo: GenerateLineInfo(False)}

    def make_cooperative(self) -> None:
        self._require_plain_launch()
        self._config.cooperative = True

    def own_static_arrays(self) -> list[tuple[int, int]]:
        """Return the size and the alignment of each of the kernel's own static shared arrays."""
        return [
            (op.attributes["input"].value * -(-kind.value_type.width // 8), kind.alignment)
            for op in self._own("cute_nvgpu.arch.alloc_smem")
            for kind in [_result(op).type]
        ]

    def own_dynamic_bytes(self) -> int:
        """Return a lower bound on the kernel's own dynamic shared memory."""
        if self._config.smem is not None:
            return self._config.smem if isinstance(self._config.smem, int) else 0
        found = (
            _OWN_DYNAMIC.search(str(_result(op).type)) for op in self._own("cute.memref.alloca")
        )
        sizes = [int(match[1]) for match in found if match]
        return max(sizes, default=0) if self._config.smem_merge_branch_allocs else sum(sizes)

    def add_dynamic_bytes(self, extra: int) -> None:
        """Launch with more dynamic shared memory, which the kernel's own code is not told of."""
        self._require_plain_launch()
        for op in self._own("cute_nvgpu.arch.get_dyn_smem_size"):
            with ir.InsertionPoint.after(op):
                own = (cutlass.Int32(op.result) - extra).ir_value()
            op.result.replace_all_uses_except(own, own.owner.operation)
        generate, config = self._helper.generate_launch_op, self._config

        def generate_with_more(**options: Any) -> Any:
            if config.smem is None:
                size = cutlass._mlir.dialects.cute.kernel_smem_size
                config.smem = size(kernel_name=options["kernelSym"])
            config.smem = (cutlass.Int64(config.smem) + extra).ir_value()
            return generate(**options)

        self._helper.generate_launch_op = generate_with_more

    def _require_plain_launch(self) -> None:
        if self._names["launch_emitter"] is not None:
            CUTLASS.require(Feature.GRAPH_NODES)

    def _own(self, name: str) -> list[Any]:
        found = []

        def visit(op: Any) -> Any:
            if op.name == name:
                found.append(op)
            return ir.WalkResult.ADVANCE

        self.function.walk(visit)
        return found


def _by_name(given: dict[str, Any], received: dict[str, Any]) -> Iterable[tuple[Any, Any]]:
    return [(given[name], received[name]) for name in received]


def _result(op: Any) -> Any:
    # Taking a result wraps it in a tensor or a pointer, which may emit operations that use it.
    with ir.InsertionPoint.after(op):
        return op.result.value
