"""Items and their types. A type is one of the DSL's number classes, or a tuple of types."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import cutlass
import numpy as np

from cuda.coop._core import dtypes, inference
from cuda.coop._core.dtypes import DType
from cuda.coop._core.support import CUTLASS, Feature
from cuda.coop._cutlass.seam import ir, llvm

_CLASSES: dict[DType, Any] = {
    np.dtype(bool): cutlass.Boolean,
    dtypes.BFLOAT16: cutlass.BFloat16,
    **{one: getattr(cutlass, one.name.title()) for one in dtypes.NUMBERS if one.kind in "iuf"},
}
_DTYPES = {kind: dtype for dtype, kind in _CLASSES.items()}
_RUN_TIME_INDEX = -(2**31)  # How llvm.getelementptr marks an index that is an operand.


def _each(function: Callable[..., Any], first: Any, *others: Any) -> Any:
    """Apply a function member by member, and keep the class of the first tuple."""
    members = [function(*column) for column in zip(first, *others, strict=True)]
    return getattr(type(first), "_make", tuple)(members)


def type_of(value: Any) -> Any:
    """Return the type of an item, or None if the value is none."""
    if isinstance(value, tuple):
        members = _each(type_of, value)
        return members if members and None not in members else None
    if isinstance(value, bool | int | float | complex | np.generic):
        dtype = np.asarray(value).dtype
        return from_dtype(dtype) if dtype in dtypes.NUMBERS else None
    if isinstance(value, ir.Value) and isinstance(value.type, ir.IntegerType | ir.FloatType):
        kind = type(cutlass.as_numeric(value))
        return unsigned(kind) if getattr(value, "signed", None) is False else kind
    return type(value) if isinstance(value, cutlass.Numeric) else None


def unsigned(kind: Any) -> Any:
    """Return the unsigned twin of a signed integer type. Any other stays as it is."""
    dtype = _DTYPES.get(kind)
    return _CLASSES[np.dtype(f"u{dtype.itemsize}")] if dtype and dtype.kind == "i" else kind


def widened(kind: Any) -> Any:
    """Return a type with Float32 for each float that converts to items but is none, like TF32."""
    if isinstance(kind, tuple):
        return _each(widened, kind)
    return cutlass.Float32 if kind not in _DTYPES and issubclass(kind, cutlass.Float) else kind


def parse(spec: Any) -> Any:
    """Return the type that a user's ``dtype=`` names."""
    if isinstance(spec, tuple):
        return _each(parse, spec)
    if isinstance(spec, cutlass.NumericMeta):
        return spec
    return from_dtype(dtypes.parse(spec))


def from_dtype(dtype: DType) -> Any:
    if dtype.names:
        CUTLASS.require(Feature.RECORDS)
    if dtype.kind == "c":
        CUTLASS.require(Feature.COMPLEX)
    return _CLASSES[dtype]


def layout(kind: Any, name: str = "an item") -> DType:
    """Return the dtype with a type's layout."""
    if isinstance(kind, tuple):
        return dtypes.tuple_dtype([layout(member, name) for member in kind])
    if kind not in _DTYPES:
        raise _not_an_item(name, kind)
    return _DTYPES[kind]


def _not_an_item(name: str, kind: Any) -> TypeError:
    return TypeError(
        f"{name} has type {title(kind)}, but items are booleans, 8- to 64-bit integers, 16- to "
        "64-bit floats, or tuples of these. Convert it, as in cutlass.Int32(value) or "
        "from_tensor(tensor.load().to(cutlass.Float32))"
    )


def title(kind: Any) -> str:
    return f"({', '.join(map(title, kind))})" if isinstance(kind, tuple) else str(kind.__name__)


def same_shape(first: Any, second: Any) -> bool:
    """Whether both are numbers, or tuples whose members match in this way."""
    if isinstance(first, tuple) and isinstance(second, tuple):
        return len(first) == len(second) and all(map(same_shape, first, second))
    return not isinstance(first, tuple) and not isinstance(second, tuple)


def common(kinds: Sequence[Any]) -> Any:
    """Return the type that a payload takes from values of these types."""
    return _with_dtype(kinds[0], inference.common_type([layout(kind) for kind in kinds]))


def loaded(stored: Any, assigned: Sequence[Any]) -> Any:
    """Return the type of a payload that is assigned values of these types, and then loaded."""
    layouts = [layout(kind) for kind in assigned if widened(kind) == kind]
    return _with_dtype(stored, inference.loaded_type(layout(stored), layouts))


def _with_dtype(kind: Any, dtype: DType) -> Any:
    if isinstance(kind, tuple):
        return _each(_with_dtype, kind, dtypes.members(dtype))
    return _CLASSES[dtype]


def known(value: Any) -> Any:
    """Return the Python value of one of the DSL's numbers, if it has one at compile time."""
    is_static = isinstance(value, cutlass.Numeric) and not isinstance(value.value, ir.Value)
    if not is_static:
        return value
    return bool(value.value) if isinstance(value, cutlass.Boolean) else value.value


def convert(value: Any, kind: Any) -> Any:
    """Return a number in another type, wrapping around as a GPU does."""
    value = known(value)
    if isinstance(value, cutlass.Numeric | ir.Value):
        return type_of(value)(value).to(kind)
    with np.errstate(all="ignore"):
        return kind(np.asarray(value).astype(_DTYPES[kind]).item())


def pointer_type() -> Any:
    return llvm.PointerType.get()


def offset(address: Any, count: Any = 0) -> Any:
    """Return the address that lies some bytes on."""
    return llvm.getelementptr(
        pointer_type(),
        address,
        [cutlass.Int64(count).ir_value()],
        [_RUN_TIME_INDEX],
        cutlass.Int8.mlir_type,
        no_wrap_flags="None",
    )


def _members(address: Any, kind: Sequence[Any]) -> Iterator[Any]:
    fields: Any = layout(kind).fields
    return (offset(address, start) for _, start in fields.values())


def read(address: Any, kind: Any) -> Any:
    if isinstance(kind, tuple):
        return _each(lambda member, at: read(at, member), kind, _members(address, kind))
    if kind is cutlass.Boolean:
        return read(address, cutlass.Uint8) != 0
    return kind(llvm.load(kind.mlir_type, address))


def write(address: Any, kind: Any, value: Any) -> None:
    """Store a value as an item of that type, converting member by member."""
    if isinstance(kind, tuple):
        for column in zip(_members(address, kind), kind, value, strict=True):
            write(*column)
    elif kind is cutlass.Boolean:
        write(address, cutlass.Uint8, convert(value, kind))
    else:
        llvm.store(convert(value, kind).ir_value(), address)
