"""Validates a call and emits it, by the calling convention that ``_cpp.source`` describes."""

from collections.abc import Callable
from typing import Any

import cutlass
from cutlass import cute

from cuda.coop._core.dtypes import INT32
from cuda.coop._core.operands import Items
from cuda.coop._core.roles import Constant, Index, Memory, Operator, Output, Role, Value
from cuda.coop._core.table import PRIMITIVES
from cuda.coop._core.validation import validate
from cuda.coop._cpp.source import function_symbol, operator_symbol
from cuda.coop._cutlass import items, operators
from cuda.coop._cutlass.payload import LocalMemory, Payload
from cuda.coop._cutlass.seam import ir, llvm
from cuda.coop._cutlass.tensors import ElementTypes, Span


def constant(name: str, value: Any) -> Any:
    """Return an argument that must be known at compile time as a Python value."""
    value = items.known(value)
    if isinstance(value, cutlass.Numeric | ir.Value):
        raise TypeError(
            f"{name} must be known at compile time. If it is a parameter, annotate it with "
            "cutlass.Constexpr in the kernel and in its launcher"
        )
    return value


class Invocation:
    """A call to a primitive or to a method of a group."""

    op: Any
    """The operation that makes the call, once it is emitted."""

    def __init__(
        self, function: Callable[..., Any], arguments: dict[str, Any], element_types: ElementTypes
    ) -> None:
        self._roles = PRIMITIVES[function.__name__].roles
        self._element_types = element_types
        self._operands: dict[str, Any] = {}
        self._kinds: dict[str, Any] = {}
        given = dict(arguments)
        for name, role in self._roles.items():
            if isinstance(role, Constant):
                given[name] = constant(name, given.get(name))
            elif given.get(name) is not None:
                given[name] = self._describe(name, role, given[name])
        self.valid = validate(function, given)

    def _describe(self, name: str, role: Role, value: Any) -> Any:
        self._operands[name] = value
        if isinstance(value, Payload):
            if isinstance(role, Output):
                value.contents.receive(self._written_by(role), converts=role.converts)
            self._kinds[name] = value.contents.decided()
            return Items(items.layout(self._kinds[name]), len(value))
        if isinstance(value, cute.Tensor | cute.TensorSSA):
            if not isinstance(role, Memory) or isinstance(value, cute.TensorSSA):
                return "a tensor. Copy it with cuda.coop.cutlass.from_tensor or to_tensor"
            self._kinds[name] = self._element_types.of(value)
            self._operands[name] = span = Span.of(name, value, self._kinds[name])
            return span.describe(name)
        if isinstance(value, cute.Pointer | cutlass.Pointer):
            return "a pointer. Pass cute.make_tensor(pointer, size)"
        if isinstance(value, cutlass.Array):
            return "a cutlass.Array. Pass cute.make_tensor(array.data_ptr(), size)"
        if (kind := items.type_of(value)) is None:
            return repr(value)
        if isinstance(role, Value):
            kind = items.widened(kind)
        self._kinds[name], known = kind, items.known(value)
        dtype = items.layout(kind, name)
        return Items(dtype, scalar=True, value=known if type(known) is int else None)

    def _written_by(self, role: Output) -> Any:
        if not isinstance(role.like, str):
            return items.from_dtype(role.like)
        # An operand without a type fails the validation first, so any will do in its place.
        return self._kinds.get(role.like, items.from_dtype(INT32))

    def emit(self, module: Any, memory: LocalMemory, number: int) -> Any:
        """Return nothing, the result, or a tuple of results."""
        for name, role in self._roles.items():
            if isinstance(role, Operator) and callable(function := self.valid.call[name]):
                symbol, kind = operator_symbol(number), self._kinds[role.over]
                operators.define(module, symbol, name, role, function, kind)
        arguments = [value for name in self._operands for value in self._arguments(memory, name)]
        described = self.valid.plan.results
        results = [Payload.new(memory, one.count, self._kind_of(one)) for one in described]
        arguments += [result.address for result in results]
        self.op = _call(module, function_symbol(number), arguments)
        values = [r[0] if one.scalar else r for r, one in zip(results, described, strict=True)]
        return tuple(values) if len(values) > 1 else next(iter(values), None)

    def _arguments(self, memory: LocalMemory, name: str) -> list[Any]:
        role, value = self._roles[name], self._operands[name]
        if isinstance(value, Span):
            return value.arguments()
        if isinstance(value, Payload):
            return [value.access(writes=isinstance(role, Output))]
        if isinstance(role, Index):
            return [items.convert(value, cutlass.Int64).ir_value()]
        kind = self._kinds[role.like if isinstance(role, Value) else name]
        address = memory.allocate(items.layout(kind).itemsize)
        items.write(address, kind, value)
        return [address]

    def _kind_of(self, result: Items) -> Any:
        if not result.dtype.names:
            return items.from_dtype(result.dtype)
        # A dtype does not know a named tuple's class. Results come in their operands' order.
        results = self.valid.plan.results
        position = next(i for i, one in enumerate(results) if one is result)
        return list(self._kinds.values())[position]


def _call(module: Any, symbol: str, arguments: list[Any]) -> Any:
    prototype = ir.Type.parse(f"!llvm.func<void ({', '.join(str(a.type) for a in arguments)})>")
    # It may hold barriers, so the optimiser must not copy the call into both arms of a branch.
    with ir.InsertionPoint(module.regions[0].blocks[0]):
        llvm.LLVMFuncOp(symbol, ir.TypeAttr.get(prototype), convergent=True)
    call = llvm.CallOp(None, arguments, [], [], callee=symbol, convergent=True, always_inline=True)
    return call.operation
