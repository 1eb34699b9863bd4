"""Lowers each site to LLVM IR, by the calling convention that ``_cpp.source`` describes."""

from collections.abc import Iterator
from typing import Any

from llvmlite import ir
from numba.cuda import cgutils, types
from numba.cuda.extending import lower_builtin

from cuda.coop._core.roles import Index, Memory, Operator, Value
from cuda.coop._cpp.source import Step, operator_symbol
from cuda.coop._numba.payload_type import PayloadType, item_type
from cuda.coop._numba.sites import Allocation, Copy, Invocation, Site

_ADDRESS = ir.IntType(8).as_pointer()
_ALIGNMENT = 16  # Enough for any item, and for CUB's vectorised moves.


@lower_builtin(Site, types.VarArg(types.Any))  # type: ignore[untyped-decorator]
def _lower_site(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    site, emitter = signature.args[0].site, Emitter(context, builder)
    if isinstance(site, Allocation):
        return emitter.payload(signature.return_type, site.constant("alignment"))[1]
    if isinstance(site, Copy):
        return _lower_copy(emitter, signature.args[1], values[1])
    operands = dict(
        zip(site.operands, zip(signature.args[1:], values[1:], strict=True), strict=True)
    )
    return _lower_invocation(emitter, site, operands, signature.return_type)


class Emitter:
    """Moves Numba's values into and out of memory that C++ can address."""

    def __init__(self, context: Any, builder: Any) -> None:
        self.context = context
        self.builder = builder

    def slot(self, item: Any, count: int = 1, alignment: int | None = None) -> Any:
        """Return the address of new local memory for some items."""
        stored = self.context.get_data_type(item)
        with self.builder.goto_entry_block():
            memory = self.builder.alloca(ir.ArrayType(stored, count))
        memory.align = max(int(alignment or 1), _ALIGNMENT)
        return self.builder.bitcast(memory, stored.as_pointer())

    def payload(self, kind: PayloadType, alignment: int | None = None) -> tuple[Any, Any]:
        """Return the address and the value of a new payload."""
        address = self.slot(kind.dtype, kind.count, alignment)
        size = self.context.get_abi_sizeof(self.context.get_data_type(kind.dtype))
        count, size = (self.context.get_constant(types.intp, n) for n in (kind.count, size))
        array = self.array(kind)
        self.context.populate_array(
            array, data=address, shape=[count], strides=[size], itemsize=size, meminfo=None
        )
        return address, array._getvalue()

    def array(self, kind: Any, value: Any = None) -> Any:
        return self.context.make_array(kind)(self.context, self.builder, value)

    def read(self, item: Any, address: Any) -> Any:
        typed = self.builder.bitcast(address, self.context.get_data_type(item).as_pointer())
        return self.context.unpack_value(self.builder, item, typed)

    def write(self, item: Any, address: Any, kind: Any, value: Any) -> None:
        """Store a value of type ``kind`` as an ``item``, converting member by member."""
        if kind != item and isinstance(item, types.BaseTuple | types.Record):
            targets, sources = self._member_addresses(item, address), self._members(kind, value)
            for target, source in zip(targets, sources, strict=True):
                self.write(*target, *source)
            return
        typed = self.builder.bitcast(address, self.context.get_data_type(item).as_pointer())
        converted = self.context.cast(self.builder, value, kind, item)
        self.context.pack_value(self.builder, item, converted, typed)

    def _member_addresses(self, item: Any, address: Any) -> Iterator[tuple[Any, Any]]:
        typed = self.builder.bitcast(address, self.context.get_data_type(item).as_pointer())
        if isinstance(item, types.Record):
            for name, member in item.members:
                yield member, cgutils.gep_inbounds(self.builder, typed, 0, item.offset(name))
        else:
            for index, member in enumerate(item):
                yield member, cgutils.gep_inbounds(self.builder, typed, 0, index)

    def _members(self, kind: Any, value: Any) -> list[tuple[Any, Any]]:
        if isinstance(kind, types.Record):
            return [
                (m, self.read(m, address)) for m, address in self._member_addresses(kind, value)
            ]
        return [(m, self.builder.extract_value(value, index)) for index, m in enumerate(kind)]


def _lower_copy(emitter: Emitter, kind: Any, value: Any) -> Any:
    builder = emitter.builder
    if isinstance(kind, PayloadType):
        first = emitter.array(kind, value).data
        items = [builder.load(cgutils.gep_inbounds(builder, first, i)) for i in range(kind.count)]
        return cgutils.pack_array(builder, items)
    first, payload = emitter.payload(kind.payload)
    for index, item in enumerate(cgutils.unpack_tuple(builder, value, kind.payload.count)):
        builder.store(item, cgutils.gep_inbounds(builder, first, index))
    return payload


def _lower_invocation(emitter: Emitter, site: Invocation, operands: Any, returned: Any) -> Any:
    step = Step(site.number, site.valid, site.current.followers[site.number])
    site.current.steps.append(step)
    for role in site.roles.values():
        if isinstance(role, Operator) and site.operator:
            _define_operator(emitter, site, role, item_type(operands[role.over][0]))
    arguments = [value for name in operands for value in _arguments(emitter, site, operands, name)]
    count = len(site.valid.plan.results)
    kinds = list(returned) if count > 1 else [returned] * count
    results = [
        emitter.payload(kind) if isinstance(kind, PayloadType) else (emitter.slot(kind), None)
        for kind in kinds
    ]
    _call(emitter.builder, step.symbol, [*arguments, *(address for address, _ in results)])
    values = [
        emitter.read(kind, address) if value is None else value
        for kind, (address, value) in zip(kinds, results, strict=True)
    ]
    if count > 1:
        return emitter.context.make_tuple(emitter.builder, returned, values)
    return values[0] if values else None


def _arguments(emitter: Emitter, site: Invocation, operands: Any, name: str) -> list[Any]:
    role, (kind, value) = site.roles[name], operands[name]
    if not site.valid.call.has(name):
        return []
    if isinstance(role, Index):
        return [emitter.context.cast(emitter.builder, value, kind, types.int64)]
    if isinstance(role, Memory):
        array = emitter.array(kind, value)
        return [array.data, array.nitems, emitter.builder.extract_value(array.strides, 0)]
    if isinstance(kind, PayloadType):
        return [emitter.array(kind, value).data]
    item = item_type(operands[role.like][0] if isinstance(role, Value) else kind)
    address = emitter.slot(item)
    emitter.write(item, address, kind, value)
    return [address]


def _call(builder: Any, symbol: str, arguments: list[Any]) -> None:
    arguments = [
        builder.bitcast(argument, _ADDRESS) if argument.type.is_pointer else argument
        for argument in arguments
    ]
    prototype = ir.FunctionType(ir.VoidType(), [argument.type for argument in arguments])
    function = ir.Function(builder.module, prototype, symbol)
    # It may hold barriers, so the optimiser must not copy the call into both arms of a branch.
    function.attributes.add("convergent")
    builder.call(function, arguments, attrs=("alwaysinline",))


def _define_operator(outer: Emitter, site: Invocation, role: Operator, item: Any) -> None:
    context, compiled = outer.context, site.operator
    prototype = ir.FunctionType(ir.VoidType(), [_ADDRESS] * 3)
    function = ir.Function(outer.builder.module, prototype, operator_symbol(site.number))
    function.attributes.add("alwaysinline")
    builder = ir.IRBuilder(function.append_basic_block("entry"))
    emitter = Emitter(context, builder)
    result, *addresses = function.args
    operands = [
        context.cast(builder, emitter.read(item, address), item, parameter)
        for address, parameter in zip(addresses, compiled.signature.args, strict=True)
    ]
    context.add_linking_libs([compiled.library])
    _, value = context.call_internal_no_propagate(
        builder, compiled.fndesc, compiled.signature, operands
    )
    emitter.write(
        types.boolean if role.predicate else item, result, compiled.signature.return_type, value
    )
    builder.ret_void()
