"""What numba-cuda-mlir 0.6 lacks or gets wrong on the way to and from a primitive.

These hold only within kernels that use cuda.coop. Each has a test that fails once the language
no longer needs it.
"""

from typing import Any

from numba_cuda_mlir import lowering_utilities as build
from numba_cuda_mlir._mlir import ir
from numba_cuda_mlir._mlir.dialects import arith, memref
from numba_cuda_mlir.lowering import numpy as arrays
from numba_cuda_mlir.mlir_lowering import GPULower
from numba_cuda_mlir.numba_cuda import types

from cuda.coop._numba_frontend.emitter import Typed
from cuda.coop._numba_mlir.dialect import NUMBA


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
        """Make named tuples, which the language can only read, and count rows, not items."""
        callee = self.get_numba_type(fn)
        if isinstance(callee, types.NamedTupleClass):
            fields = self.get_numba_type(target).fields
            members = dict(zip(fields, args, strict=False)) | dict(kws)
            self.lower_build_tuple_expr_assign(target, [members[name] for name in fields])
        elif getattr(callee, "typing_key", None) is len and self._has_rows(args[0]):
            _, _, rows, *_ = memref.extract_strided_metadata(self.load_var(args[0]))
            self.store_var(target, build.i64_of(rows))
        else:
            super().lower_call_expr_assign(target, fn, args, kws, expr)

    def lower_getitem_expr_assign(self, target: Any, value: Any, index: Any) -> None:
        """Take views. The language fails on rows of records, and on ``a[i, ::-1]``."""
        is_view = isinstance(self.get_numba_type(target), types.Array)
        if is_view and self._has_rows(value) and (indices := self._plain_indices(index)):
            self.store_var(target, self._view(self.load_var(value), indices))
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

    def _has_rows(self, variable: Any) -> bool:
        kind = self.get_numba_type(variable)
        return _holds(kind, types.Type) and kind.ndim > 1

    def _plain_indices(self, index: Any) -> list[Typed]:
        """Return an index for each leading axis, provided that all are integers or slices."""
        if self.is_integer(index):
            return [self.typed(index)]
        kinds = self.get_numba_type(index) if isinstance(index, NUMBA.ir.Var) else None
        if not isinstance(kinds, types.BaseTuple):
            return []
        is_plain = all(isinstance(kind, types.Integer | types.SliceType) for kind in kinds)
        return list(zip(kinds, self.load_var(index), strict=True)) if is_plain else []

    def _view(self, array: Any, indices: list[Typed]) -> Any:
        rank = array.type.rank
        base, offset, *axes = memref.extract_strided_metadata(array)
        kept = []
        for axis, (kind, index) in enumerate(indices):
            stride = axes[rank + axis]
            if isinstance(kind, types.Integer):
                position = self.lower_cast(kind, types.int64, index)
                start = arrays._normalize_negative_index(array, position, axis)
            else:
                start, _, step, size = arrays._slice_bounds(self, array, index, axis)
                kept.append((size, arith.muli(stride, step)))
            offset = arith.addi(offset, arith.muli(start, stride))
        kept += [(axes[axis], axes[rank + axis]) for axis in range(len(indices), rank)]
        return _strided(base, offset, *zip(*kept, strict=True))

    def _is_none(self, name: str) -> bool:
        return isinstance(self.fndesc.typemap.get(name), types.NoneType)


def _strided(base: Any, offset: Any, sizes: Any, strides: Any) -> Any:
    dynamic = ir.ShapedType.get_dynamic_size()
    unknown = [dynamic] * len(sizes)
    layout = ir.StridedLayoutAttr.get(dynamic, unknown)
    kind = ir.MemRefType.get(unknown, base.type.element_type, layout, base.type.memory_space)
    return memref.reinterpret_cast(
        kind, base, [offset], sizes, strides, [dynamic], unknown, unknown
    )


def index_of(statement: Any) -> Any:
    """Return the variable that a store is indexed with."""
    return getattr(statement, "index_var", statement.index)


def _holds(kind: Any, item: type) -> bool:
    is_array = isinstance(kind, types.Array) and not isinstance(kind, types.NestedArray)
    return is_array and isinstance(kind.dtype, item)
