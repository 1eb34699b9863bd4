"""What assignments say about a payload's item type, in every language and the simulator.

Typed values count. Bare Python numbers do only if there are none, and nothing loads the payload.
"""

import functools
from collections.abc import Callable, Sequence

import numpy as np

from cuda.coop._core import dtypes
from cuda.coop._core.dtypes import DType


def common_type(assigned: Sequence[DType]) -> DType:
    """Return the type that holds the values of all that have the first one's shape."""
    first = assigned[0]
    alike = [dtype for dtype in assigned if dtypes.same_shape(first, dtype)]
    if all(dtype == first for dtype in alike):
        return first
    if not first.names:
        # Promotion is not associative. Numba's goes from the narrowest type to the widest.
        return functools.reduce(np.promote_types, sorted(alike, key=lambda one: one.itemsize))
    if first != dtypes.tuple_dtype(dtypes.members(first)):
        return first  # A record's layout is the user's.
    columns = zip(*map(dtypes.members, alike), strict=True)
    return dtypes.tuple_dtype([common_type(column) for column in columns])


def loaded_type(stored: DType, assigned: Sequence[DType]) -> DType:
    """Return the type of a payload that is assigned typed values, and then loaded from an array."""
    return common_type([stored, *(dtype for dtype in assigned if _is_wider(dtype, stored))])


def _is_wider(wide: DType, narrow: DType) -> bool:
    if wide not in dtypes.NUMBERS or narrow not in dtypes.NUMBERS:
        return False
    # NumPy also deems it safe to turn an int64 into a float64, which has no room for its digits.
    room = wide.itemsize // 2 if wide.kind == "c" else wide.itemsize
    rounds = narrow.kind in "iu" and room <= narrow.itemsize
    return bool(np.can_cast(narrow, wide)) and not rounds


def require_no_truncation(
    inferred: DType,
    assigned: DType,
    title: Callable[[DType], str] = str,
    example: str = "np.float32(0)",
) -> None:
    """Refuse a value that had no say in the type, and that the type cannot hold."""
    if not dtypes.convertible(assigned, inferred):
        raise TypeError(
            f"cannot infer one dtype: it is assigned both {title(inferred)} and {title(assigned)}. "
            f"Make the first assignment a typed value such as {example}, or pass dtype="
        )
