"""Follows a tensor or a pointer back through the operations that made it.

Taking an operand wraps it in a tensor or a pointer, which may emit operations that use it. So each
is taken at an insertion point where it is in scope.
"""

from collections.abc import Iterator
from typing import Any

import cutlass

from cuda.coop._cutlass import signs
from cuda.coop._cutlass.seam import ir


def viewed(view: Any) -> Iterator[Any]:
    """Yield the value of a tensor or a pointer, then those that it is a plain view of."""
    while isinstance(view, cutlass.cute.Tensor | cutlass.cute.Pointer):
        value = getattr(view, "value", None)
        if not isinstance(value, ir.Value):
            return
        yield value
        op, index = _source_of(value)
        if op is None:
            return
        with ir.InsertionPoint(op):
            view = op.operands[index]


def mark_on(value: Any) -> str | None:
    """Return what ``signs`` noted of the type on the operation that made a pointer or a tensor."""
    noted = () if isinstance(value.owner, ir.Block) else value.owner.attributes
    return next((mark for mark in (signs.UNSIGNED, signs.BOOLEAN) if mark in noted), None)


def _source_of(value: Any) -> tuple[Any, int]:
    """Return the operation and the operand that a view is taken from, or is carried on from."""
    if isinstance(value.owner, ir.Block):
        op, index = value.owner.owner.operation, ir.BlockArgument(value).arg_number
        index -= op.name == "scf.for"
    else:
        op, index = value.owner.operation, ir.OpResult(value).result_number
    if op.name == "scf.if":
        return op.regions[0].blocks[0].operations[-1], index
    if op.name in ("scf.for", "scf.while"):
        return op, index + 3 * (op.name == "scf.for")
    if op.name == "cute.inttoptr":
        return _aligned_by(op), 0
    is_cast = op.name == "cute.recast_iter" and signs.SAME_TYPE not in op.attributes
    if is_cast or not op.name.startswith("cute."):
        return None, 0
    with ir.InsertionPoint(op):
        for index, operand in enumerate(op.operands):
            if isinstance(operand, cutlass.cute.Tensor | cutlass.cute.Pointer):
                return op, index
    return None, 0


def _aligned_by(op: Any) -> Any:
    """Return where ``Pointer.align`` took its address. Any other integer may change the type."""
    for name in ("cute.assume", "arith.andi", "arith.subi", "arith.addi", "cute.ptrtoint"):
        op = _maker_of_operand(op)
        if op is not None and op.name == "arith.extsi":  # An address in shared memory has 32 bits.
            op = _maker_of_operand(op)
        if op is None or op.name != name:
            return None
    return op


def _maker_of_operand(op: Any) -> Any:
    with ir.InsertionPoint(op):
        owner = op.operands[0].owner
    return None if isinstance(owner, ir.Block) else owner.operation


def holds_bits(pointer: Any) -> bool:
    """Whether a pointer's booleans are single bits. Those of tensors take a byte each."""
    return bool(pointer.type.value_type == cutlass.Boolean.mlir_type)


def is_swizzled(tensor: Any) -> bool:
    composed = isinstance(tensor.layout, cutlass.cute.ComposedLayout)
    return composed or bool(tensor.iterator.type.is_swizzled)
