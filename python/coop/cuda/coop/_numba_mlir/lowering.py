"""The language's lowering to MLIR, extended for a kernel that uses cuda.coop."""

from typing import Any

from numba_cuda_mlir._mlir import ir
from numba_cuda_mlir._mlir.dialects import arith
from numba_cuda_mlir.lowering_utilities import ArrayIterObject, IterResult, i64_of
from numba_cuda_mlir.mlir_compiler import MLIRBackend
from numba_cuda_mlir.numba_cuda import types

from cuda.coop._core.errors import blame
from cuda.coop._numba_frontend.emitter import Typed
from cuda.coop._numba_frontend.flow import location
from cuda.coop._numba_frontend.payload_type import PayloadType
from cuda.coop._numba_frontend.site_type import SiteType
from cuda.coop._numba_mlir import linking, payloads
from cuda.coop._numba_mlir.dialect import NUMBA
from cuda.coop._numba_mlir.emitter import MLIREmitter
from cuda.coop._numba_mlir.kernels import compilation_of
from cuda.coop._numba_mlir.repairs import RepairedLowering, index_of

payloads.register()


@NUMBA.machinery.register_pass(mutates_CFG=True, analysis_only=False)
class Backend(MLIRBackend):  # type: ignore[misc]
    _name = "cuda_coop_mlir_backend"

    def create_lowerer(self, state: Any, fndesc: Any) -> Any:
        return _Lowering(state.targetctx, fndesc, state.func_ir, metadata=state.metadata)


class _PayloadIterator(ArrayIterObject):  # type: ignore[misc]
    """The state of ``for item in payload``."""

    def __init__(self, emitter: MLIREmitter, payload: Typed) -> None:
        self._emitter, self._payload = emitter, payload
        self._counter = emitter.slot(types.uint64)
        emitter.store(types.uint64, self._counter, i64_of(0))

    def next(self) -> Any:
        emitter, kind = self._emitter, self._payload[0]
        index = emitter.read(types.uint64, self._counter)
        emitter.store(types.uint64, self._counter, arith.addi(index, i64_of(1)))
        is_valid = arith.cmpi(arith.CmpIPredicate.ult, index, i64_of(kind.count))
        within = arith.select(is_valid, index, i64_of(0))
        address = emitter.item_address(self._payload, (types.uint64, within))
        return IterResult(emitter.read(kind.dtype, address), is_valid)


class _Lowering(RepairedLowering):
    def lower_function_body(self) -> None:
        super().lower_function_body()
        if current := compilation_of(self.targetoptions):
            linking.finish(self, current)

    def lower_call_expr_assign(
        self, target: Any, fn: Any, args: Any, kws: Any, expr: Any = None
    ) -> None:
        callee = self.get_numba_type(fn)
        if not isinstance(callee, SiteType):
            super().lower_call_expr_assign(target, fn, args, kws, expr)
            return
        operands = [self.typed(operand) for operand in args[1:]]
        value = MLIREmitter(self).lower(callee.site, operands, self.get_numba_type(target))
        self.store_var(target, ir.NoneType.get() if value is None else value)

    def lower_getitem_expr_assign(self, target: Any, value: Any, index: Any) -> None:
        if place := self._item(value, index):
            self.store_var(target, MLIREmitter(self).read(*place))
        else:
            super().lower_getitem_expr_assign(target, value, index)

    def lower_setitem(self, statement: Any) -> None:
        if place := self._item(statement.target, index_of(statement)):
            MLIREmitter(self).write(*place, *self.typed(statement.value))
        else:
            super().lower_setitem(statement)

    def lower_getiter_expr_assign(self, target: Any, value: Any) -> None:
        if isinstance(self.get_numba_type(value), PayloadType):
            self.store_var(target, _PayloadIterator(MLIREmitter(self), self.typed(value)))
        else:
            super().lower_getiter_expr_assign(target, value)

    def lower_exhaust_iter_expr_assign(self, target: Any, value: Any, count: int) -> None:
        kind = self.get_numba_type(value)
        if not isinstance(kind, PayloadType):
            super().lower_exhaust_iter_expr_assign(target, value, count)
            return
        with blame(location(target), "coop.ThreadData"):
            if count != kind.count:
                raise ValueError(f"its {kind.count} items cannot be unpacked into {count} names")
        emitter, payload = MLIREmitter(self), self.typed(value)
        places = (emitter.item_address(payload, self.typed(index)) for index in range(count))
        self.store_var(target, tuple(emitter.read(kind.dtype, place) for place in places))

    def _item(self, array: Any, index: Any) -> Typed | None:
        """Locate an item of a payload. The language could not, were it a tuple."""
        kind = self.get_numba_type(array)
        if not (isinstance(kind, PayloadType) and self.is_integer(index)):
            return None
        return kind.dtype, MLIREmitter(self).item_address(self.typed(array), self.typed(index))

    def call_device_function(self, dispatcher: Any, operands: list[Typed], returned: Any) -> Any:
        """Return the result of a call that is in no statement of the kernel."""
        target, *arguments = (self.variable(*typed) for typed in [(returned, None), *operands])
        return self.build_user_defined_function_call(target, dispatcher, arguments)
