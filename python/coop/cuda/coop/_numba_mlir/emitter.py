"""The MLIR of each site. An address is an ``!llvm.ptr``, and a tuple a Python tuple of values."""

from collections.abc import Iterator, Sequence
from typing import Any

from numba_cuda_mlir import lowering_utilities as build
from numba_cuda_mlir._mlir import ir
from numba_cuda_mlir._mlir.dialects import arith, builtin, llvm, memref
from numba_cuda_mlir.array_storage import ArrayStorageLayout
from numba_cuda_mlir.numba_cuda import types

from cuda.coop._core.dtypes import DType
from cuda.coop._numba_frontend.emitter import ALIGNMENT, Emitter, Typed
from cuda.coop._numba_frontend.payload_type import to_dtype
from cuda.coop._numba_mlir.dialect import NUMBA


def layout(item: Any) -> DType:
    dtype = to_dtype(NUMBA, item)
    assert dtype is not None  # The validation has refused any other type.
    return dtype


def stored_type(item: Any) -> Any:
    """Return a type with an item's size and alignment."""
    dtype = layout(item)
    if isinstance(item, types.Complex):  # The language's own is no type of LLVM's.
        return build.get_llvm_struct_for_complex(build.get_storage_type(item))
    if not dtype.names:
        return build.get_storage_type(item)
    if isinstance(item, types.BaseTuple):
        return llvm.StructType.get_literal([stored_type(member) for member in item])
    word = ir.IntegerType.get_signless(8 * dtype.alignment)
    return llvm.ArrayType.get(word, dtype.itemsize // dtype.alignment)


def payload_memref(kind: Any) -> Any:
    """Return a payload's type. The language has no arrays of tuples, so those pass for bytes."""
    if isinstance(kind.dtype, types.BaseTuple):
        kind = types.Array(types.uint8, 1, "C")
    return ArrayStorageLayout(kind).memref_type()


def _unit_bytes(kind: Any) -> int:
    """Return the unit of an array's offset and stride."""
    return (
        1 if isinstance(kind.dtype, types.BaseTuple) else int(ArrayStorageLayout(kind).unit_bytes)
    )


class MLIREmitter(Emitter):
    numba = NUMBA

    def __init__(self, lower: Any) -> None:
        self._lower = lower

    def slot(self, item: Any, count: int = 1, alignment: int = ALIGNMENT) -> Any:
        stored = llvm.ArrayType.get(stored_type(item), count)
        with self._lower.alloca_insertion_point():
            return llvm.alloca(llvm.PointerType.get(), build.i64_of(1), stored, alignment=alignment)

    def payload_at(self, kind: Any, address: Any) -> Any:
        stride = layout(kind.dtype).itemsize // _unit_bytes(kind)
        descriptor = self._lower._build_memref_descriptor(address, [kind.count], [stride])
        return builtin.unrealized_conversion_cast([payload_memref(kind)], [descriptor])

    def address(self, kind: Any, array: Any) -> Any:
        if isinstance(kind, types.NestedArray):
            return array  # An array within a record is only its address.
        return build.memref_data_pointer(array, unit_bytes=_unit_bytes(kind))

    def extent(self, kind: Any, array: Any) -> list[Any]:
        if isinstance(kind, types.NestedArray):
            return [build.i64_of(kind.shape[0]), build.i64_of(kind.strides[0])]
        _, _, length, stride = memref.extract_strided_metadata(array)
        return [build.i64_of(length), build.i64_of(stride) * build.i64_of(_unit_bytes(kind))]

    def item_address(self, payload: Typed, index: Typed) -> Any:
        """Return the address of a payload's item. A negative index counts from the end."""
        kind, position = payload[0], self.cast(*index, types.int64)
        if index[0].signed:
            negative = arith.cmpi(arith.CmpIPredicate.slt, position, build.i64_of(0))
            from_end = arith.addi(position, build.i64_of(kind.count))
            position = arith.select(negative, from_end, position)
        first, item = self.address(*payload), stored_type(kind.dtype)
        return llvm.getelementptr(
            first.type, first, [position], [build.GEP_DYNAMIC_INDEX], item, None
        )

    def cast(self, kind: Any, value: Any, target: Any) -> Any:
        if kind == target and isinstance(kind, types.Record | types.BaseTuple | types.NestedArray):
            return value
        return self._lower.lower_cast(kind, target, value)

    def read(self, item: Any, address: Any) -> Any:
        if isinstance(item, types.Record | types.NestedArray):
            return address
        if isinstance(item, types.BaseTuple):
            return tuple(self.read(*member) for member in self.member_addresses(item, address))
        stored = llvm.load(stored_type(item), address)
        if isinstance(item, types.Complex):
            return build.llvm_struct_to_complex(stored, build.get_storage_type(item))
        return self._lower.from_storage(item, stored)

    def store(self, item: Any, address: Any, value: Any) -> None:
        if isinstance(item, types.Record):
            llvm.store(llvm.load(stored_type(item), value), address)
        elif isinstance(item, types.NestedArray):
            size = item.nitems * layout(item.dtype).itemsize
            llvm.MemcpyOp(address, value, build.i64_of(size), False)
        elif isinstance(item, types.BaseTuple):
            for target, member in zip(self.member_addresses(item, address), value, strict=True):
                self.store(*target, member)
        elif isinstance(item, types.Complex):
            llvm.store(build.complex_to_llvm_struct(value), address)
        else:
            llvm.store(self._lower.as_storage(item, value), address)

    def member_addresses(self, item: Any, address: Any) -> Iterator[Typed]:
        members = [m for _, m in item.members] if isinstance(item, types.Record) else item
        offsets = sorted(field[1] for field in (layout(item).fields or {}).values())
        for member, offset in zip(members, offsets, strict=True):
            yield member, build.llvm_ptr_add_bytes(address, build.i64_of(offset))

    def pack(self, kind: Any, members: list[Any]) -> Any:
        return tuple(members)

    def unpack(self, kind: Any, value: Any) -> Sequence[Any]:
        return tuple(value)

    def gather(self, kind: Any, address: Any) -> Any:
        return llvm.load(llvm.ArrayType.get(stored_type(kind.dtype), kind.count), address)

    def scatter(self, kind: Any, address: Any, items: Any) -> None:
        llvm.store(items, address)

    def call(self, symbol: str, arguments: list[Any]) -> None:
        function = self._function(symbol, [argument.type for argument in arguments])
        # It may hold barriers, so the optimiser must not copy the call into both arms of a branch.
        function.attributes["convergent"] = ir.UnitAttr.get()
        llvm.call(None, arguments, [], [], callee=symbol, always_inline=True)

    def define_operator(self, symbol: str, operator: Typed, item: Any, result: Any) -> None:
        signature, dispatcher = operator
        pointers = [llvm.PointerType.get()] * 3
        # The kernel's location names the kernel as the scope of its debug information.
        with ir.Location.unknown():
            function = self._function(symbol, pointers)
            function.attributes["always_inline"] = ir.UnitAttr.get()
            entry = function.body.blocks.append(*pointers)
            destination, *addresses = entry.arguments
            with ir.InsertionPoint(entry):
                operands = [
                    (parameter, self.convert(item, self.read(item, address), parameter))
                    for address, parameter in zip(addresses, signature.args, strict=True)
                ]
                value = self._lower.call_device_function(
                    dispatcher, operands, signature.return_type
                )
                self.write(result, destination, signature.return_type, value)
                llvm.return_()

    def _function(self, symbol: str, parameters: list[Any]) -> Any:
        prototype = ir.Type.parse(f"!llvm.func<void ({', '.join(map(str, parameters))})>")
        module = self._lower.mlir_gpu_module.bodyRegion.blocks[0]
        with ir.InsertionPoint(module), ir.Location.unknown():
            return llvm.LLVMFuncOp(symbol, ir.TypeAttr.get(prototype))
