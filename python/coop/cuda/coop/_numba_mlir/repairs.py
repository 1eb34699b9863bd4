"""What numba-cuda-mlir 0.6 lacks or gets wrong on the way to and from a primitive.

These hold only within kernels that use cuda.coop. Each has a test that fails once the language
no longer needs it.
"""

from typing import Any

from numba_cuda_mlir import lowering_utilities as build
from numba_cuda_mlir.lowering import numpy as arrays
from numba_cuda_mlir.mlir_lowering import GPULower
from numba_cuda_mlir.numba_cuda import types

from cuda.coop._numba_mlir.dialect import NUMBA
from cuda.coop._planner.emitter import Typed


class RepairedLowering(GPULower):  # type: ignore[misc]
    def typed(self, variable: Any) -> Typed:
        """Return the type and the value of a variable, or of a constant index."""
        if isinstance(variable, int):
            return types.int64, build.i64_of(variable)
        return self.get_numba_type(variable), self.load_var(variable)

    def variable(self, kind: Any, value: Any) -> Any:
        """Return a new variable that holds a value."""
        variable = NUMBA.ir.Var(None, f"$cuda_coop.{len(self.varmap)}", self.loc)
        self.fndesc.typemap[variable.name], self.varmap[variable.name] = kind, value
        return variable

    def lower_call_expr_assign(
        self, target: Any, fn: Any, args: Any, kws: Any, expr: Any = None
    ) -> None:
        """Make named tuples, which the language can only read."""
        if not isinstance(self.get_numba_type(fn), types.NamedTupleClass):
            super().lower_call_expr_assign(target, fn, args, kws, expr)
            return
        fields = self.get_numba_type(target).fields
        members = dict(zip(fields, args, strict=False)) | dict(kws)
        self.lower_build_tuple_expr_assign(target, [members[name] for name in fields])

    def lower_getitem_expr_assign(self, target: Any, value: Any, index: Any) -> None:
        """Take a row of an array of records, for which the language takes its first record."""
        kind = self.get_numba_type(value)
        is_rows = _holds(kind, types.Record) and kind.ndim > 1
        if is_rows and self.is_integer(index):
            given, position = self.typed(index)
            row = self.variable(types.UniTuple(given, 1), (position,))
            arrays.lower_array_tuple_getitem(self, target, [value, row], [])
        else:
            super().lower_getitem_expr_assign(target, value, index)

    def lower_setitem(self, statement: Any) -> None:
        """Convert a number before it is stored. With several indices, it would lose its sign."""
        kind, given = self.get_numba_type(statement.target), self.get_numba_type(statement.value)
        if _holds(kind, types.Number) and isinstance(given, types.Number) and given != kind.dtype:
            value = self.lower_cast(given, kind.dtype, self.load_var(statement.value))
            converted = self.variable(kind.dtype, value)
            statement = NUMBA.ir.SetItem(statement.target, index_of(statement), converted, self.loc)
        super().lower_setitem(statement)

    def collect_var_assign_count(self, blocks: Any, counts: dict[str, int]) -> None:
        """Keep None out of memory, where it has no place. Every group has become a None."""
        super().collect_var_assign_count(blocks, counts)
        for name in [name for name in counts if self._is_none(name)]:
            del counts[name]

    def store_var(self, variable: Any, value: Any) -> None:
        if not (self._is_none(variable.name) and self.var_lowered(variable)):
            super().store_var(variable, value)

    def is_integer(self, index: Any) -> bool:
        is_variable = isinstance(index, NUMBA.ir.Var)
        return isinstance(self.get_numba_type(index) if is_variable else index, types.Integer | int)

    def _is_none(self, name: str) -> bool:
        return isinstance(self.fndesc.typemap.get(name), types.NoneType)


def index_of(statement: Any) -> Any:
    """Return the variable that a store is indexed with."""
    return getattr(statement, "index_var", statement.index)


def _holds(kind: Any, item: type) -> bool:
    return isinstance(kind, types.Array) and isinstance(kind.dtype, item)
