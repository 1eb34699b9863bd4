"""The DSL's tensors, as the arrays that primitives read and write."""

import dataclasses
from typing import Any

import cutlass
from cutlass import cute

from cuda.coop._core.operands import Array
from cuda.coop._core.support import CUTLASS, Feature
from cuda.coop._cutlass import items, signs
from cuda.coop._cutlass.seam import ir, llvm
from cuda.coop._cutlass.seam.launch import Launch
from cuda.coop._cutlass.seam.views import holds_bits, is_swizzled, mark_on, viewed


class ElementTypes:
    """Tells a tensor's element type, with its sign.

    The IR's integers have none, and the DSL takes them for signed once a tensor has been through
    its pointer, as in ``cute.domain_offset`` or ``cute.make_tensor``. Booleans then pass for
    ``Int8``. The argument that it is a view of still knows, and so does the operation that
    allocated or cast its memory.
    """

    def __init__(self, launch: Launch) -> None:
        self._marks: dict[Any, str] = {}
        self._holders: set[int] = set()
        for given, received in launch.arguments():
            self._note(given, received)

    def _note(self, given: Any, received: Any) -> None:
        if isinstance(given, tuple | list) and isinstance(received, tuple | list):
            for pair in zip(given, received, strict=False):
                self._note(*pair)
        elif isinstance(received, cute.Tensor | cute.Pointer):
            # What was given may be another library's array, which the DSL has adapted.
            views = (v for v in (given, received) if isinstance(v, cute.Tensor | cute.Pointer))
            for mark in filter(None, (signs.mark_for(self.of(view)) for view in views)):
                self._marks |= dict.fromkeys(list(viewed(received))[:1], mark)
        elif given is not received and id(received) not in self._holders:
            # The DSL has rebuilt a holder of arguments, whose fields may lead back to it.
            self._holders.add(id(received))
            ours, theirs = _fields(given), _fields(received)
            for name in ours.keys() & theirs.keys():
                self._note(ours[name], theirs[name])

    def of(self, view: Any) -> Any:
        kind = view.dtype if isinstance(view, cute.Pointer) else view.element_type
        if items.unsigned(kind) is kind:
            return kind
        for value in viewed(view):
            if mark := self._marks.get(value) or mark_on(value):
                return cutlass.Boolean if mark == signs.BOOLEAN else items.unsigned(kind)
        return kind


def _fields(holder: Any) -> dict[Any, Any]:
    if dataclasses.is_dataclass(holder):
        return {one.name: getattr(holder, one.name, None) for one in dataclasses.fields(holder)}
    return holder if isinstance(holder, dict) else getattr(holder, "__dict__", {})


@dataclasses.dataclass(frozen=True)
class Span:
    """A tensor whose items lie at equal steps, in the order of ``tensor[i]``."""

    kind: Any
    pointer: Any
    size: Any
    stride: Any

    @classmethod
    def of(cls, name: str, tensor: Any, kind: Any) -> "Span":
        pointer = tensor.iterator
        if not isinstance(pointer, cute.Pointer) or pointer.memspace == cutlass.AddressSpace.tmem:
            raise TypeError(f"{name} must be in global, shared or register memory, not {tensor}")
        if holds_bits(pointer):
            raise TypeError(
                f"{name} holds single bits, but a boolean item takes a byte. If the memory has "
                "a byte for each, use cute.recast_ptr(pointer, dtype=cutlass.Boolean)"
            )
        if is_swizzled(tensor):
            CUTLASS.require(Feature.SWIZZLES)
        layout = cute.coalesce(tensor.layout)
        sizes, strides = map(cute.flatten_to_tuple, (layout.shape, layout.stride))
        if len(sizes) != 1:
            raise ValueError(
                f"{name} must have one dimension, not {len(sizes)}. Pass a row, as in "
                f"{name}[i, None]"
            )
        return cls(kind, pointer, sizes[0], strides[0])

    def describe(self, name: str) -> Array:
        contiguous = isinstance(self.stride, int) and self.stride == 1
        return Array(items.layout(self.kind, name), 1, contiguous, writable=True)

    def arguments(self) -> list[Any]:
        address = self.pointer.llvm_ptr
        if address.type != items.pointer_type():
            address = llvm.addrspacecast(items.pointer_type(), ir.Value(address))
        stride = cutlass.Int64(self.stride) * items.layout(self.kind).itemsize
        return [address, cutlass.Int64(self.size).ir_value(), stride.ir_value()]
