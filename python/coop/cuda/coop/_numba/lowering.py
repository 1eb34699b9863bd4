"""The models of cuda.coop's types, and the LLVM IR of each site."""

from collections.abc import Iterator, Sequence
from typing import Any

from llvmlite import ir
from numba.cuda import cgutils, types
from numba.cuda.extending import (
    core_models,
    lower_builtin,
    overload_attribute,
    register_model,
    typeof_impl,
)

from cuda.coop._numba.dialect import NUMBA
from cuda.coop._numba_frontend.emitter import ALIGNMENT, Emitter, Typed
from cuda.coop._numba_frontend.payload_type import ItemsType, PayloadType
from cuda.coop._numba_frontend.site_type import SiteType
from cuda.coop._numba_frontend.sites import Site

_ADDRESS = ir.IntType(8).as_pointer()

register_model(NUMBA.derive(PayloadType))(core_models.ArrayModel)
register_model(NUMBA.derive(SiteType))(core_models.OpaqueModel)
typeof_impl.register(Site)(lambda site, context: NUMBA.derive(SiteType)(site))


@register_model(NUMBA.derive(ItemsType))
class _ItemsModel(core_models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, models: Any, kind: ItemsType) -> None:
        item = models.lookup(kind.payload.dtype).get_data_type()
        super().__init__(models, kind, ir.ArrayType(item, kind.payload.count))


@overload_attribute(NUMBA.derive(PayloadType), "items_per_thread", target="cuda")
def _items_per_thread(payload):  # type: ignore[no-untyped-def]
    # Numba compares this signature with the lambda's, annotations included.
    count = payload.count
    return lambda payload: count


@lower_builtin(Site, types.VarArg(types.Any))  # type: ignore[untyped-decorator]
def _lower_site(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    (callee, _), *operands = zip(signature.args, values, strict=True)
    return _LLVMEmitter(context, builder).lower(callee.site, operands, signature.return_type)


class _LLVMEmitter(Emitter):
    numba = NUMBA

    def __init__(self, context: Any, builder: Any) -> None:
        self.context = context
        self.builder = builder

    def slot(self, item: Any, count: int = 1, alignment: int = ALIGNMENT) -> Any:
        with self.builder.goto_entry_block():
            memory = self.builder.alloca(ir.ArrayType(self.context.get_data_type(item), count))
        memory.align = alignment
        return self._typed(item, memory)

    def payload_at(self, kind: Any, address: Any) -> Any:
        size = self.context.get_abi_sizeof(self.context.get_data_type(kind.dtype))
        count, size = (self.context.get_constant(types.intp, n) for n in (kind.count, size))
        array = self._array(kind)
        self.context.populate_array(
            array, data=address, shape=[count], strides=[size], itemsize=size, meminfo=None
        )
        return array._getvalue()

    def address(self, kind: Any, array: Any) -> Any:
        return self._array(kind, array).data

    def extent(self, kind: Any, array: Any) -> list[Any]:
        fields = self._array(kind, array)
        return [fields.nitems, self.builder.extract_value(fields.strides, 0)]

    def cast(self, kind: Any, value: Any, target: Any) -> Any:
        return self.context.cast(self.builder, value, kind, target)

    def read(self, item: Any, address: Any) -> Any:
        return self.context.unpack_value(self.builder, item, self._typed(item, address))

    def store(self, item: Any, address: Any, value: Any) -> None:
        self.context.pack_value(self.builder, item, value, self._typed(item, address))

    def member_addresses(self, item: Any, address: Any) -> Iterator[Typed]:
        typed = self._typed(item, address)
        if isinstance(item, types.Record):
            for name, member in item.members:
                yield member, cgutils.gep_inbounds(self.builder, typed, 0, item.offset(name))
        else:
            for index, member in enumerate(item):
                yield member, cgutils.gep_inbounds(self.builder, typed, 0, index)

    def pack(self, kind: Any, members: list[Any]) -> Any:
        return self.context.make_tuple(self.builder, kind, members)

    def unpack(self, kind: Any, value: Any) -> Sequence[Any]:
        return list(cgutils.unpack_tuple(self.builder, value, len(kind)))

    def gather(self, kind: Any, address: Any) -> Any:
        places = (cgutils.gep_inbounds(self.builder, address, i) for i in range(kind.count))
        return cgutils.pack_array(self.builder, [self.builder.load(place) for place in places])

    def scatter(self, kind: Any, address: Any, items: Any) -> None:
        for index, item in enumerate(cgutils.unpack_tuple(self.builder, items, kind.count)):
            self.builder.store(item, cgutils.gep_inbounds(self.builder, address, index))

    def call(self, symbol: str, arguments: list[Any]) -> None:
        arguments = [
            self.builder.bitcast(argument, _ADDRESS) if argument.type.is_pointer else argument
            for argument in arguments
        ]
        prototype = ir.FunctionType(ir.VoidType(), [argument.type for argument in arguments])
        function = ir.Function(self.builder.module, prototype, symbol)
        # It may hold barriers, so the optimiser must not copy the call into both arms of a branch.
        function.attributes.add("convergent")
        self.builder.call(function, arguments, attrs=("alwaysinline",))

    def define_operator(self, symbol: str, operator: Typed, item: Any, result: Any) -> None:
        signature, dispatcher = operator
        compiled = dispatcher.overloads[signature.args]
        prototype = ir.FunctionType(ir.VoidType(), [_ADDRESS] * 3)
        function = ir.Function(self.builder.module, prototype, symbol)
        function.attributes.add("alwaysinline")
        inner = _LLVMEmitter(self.context, ir.IRBuilder(function.append_basic_block("entry")))
        destination, *addresses = function.args
        operands = [
            inner.convert(item, inner.read(item, address), parameter)
            for address, parameter in zip(addresses, compiled.signature.args, strict=True)
        ]
        self.context.add_linking_libs([compiled.library])
        _, value = self.context.call_internal_no_propagate(
            inner.builder, compiled.fndesc, compiled.signature, operands
        )
        inner.write(result, destination, compiled.signature.return_type, value)
        inner.builder.ret_void()

    def _array(self, kind: Any, value: Any = None) -> Any:
        return self.context.make_array(kind)(self.context, self.builder, value)

    def _typed(self, item: Any, address: Any) -> Any:
        return self.builder.bitcast(address, self.context.get_data_type(item).as_pointer())
