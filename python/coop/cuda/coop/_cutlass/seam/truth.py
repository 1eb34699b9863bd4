"""Lets plain Python branch on a number that is only known when the kernel runs."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import cutlass
from cutlass._mlir_helpers.arith import ArithValue

from cuda.coop._cutlass.seam import ir
from cuda.coop._cutlass.seam.frames import is_users


@contextmanager
def deciding(decide: Callable[[Any], bool | None]) -> Iterator[None]:
    """Let ``decide`` say whether a run-time number is true. The DSL's lock keeps others out."""
    stock = cutlass.Numeric.__bool__

    def truth(number: Any) -> bool:
        decision = decide(number) if isinstance(number.value, ir.Value) else None
        return bool(stock(number)) if decision is None else decision

    def bare_truth(value: Any) -> bool:
        """The IR's own values, such as inline assembly gives, would all pass for true."""
        if not is_users(sys._getframe(1)):
            return True
        if not isinstance(value.type, ir.IntegerType | ir.FloatType):
            raise TypeError("a vector is neither true nor false")
        return truth(cutlass.as_numeric(value))

    cutlass.Numeric.__bool__, ArithValue.__bool__ = truth, bare_truth
    try:
        yield
    finally:
        cutlass.Numeric.__bool__ = stock
        del ArithValue.__bool__
