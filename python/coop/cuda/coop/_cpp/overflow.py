"""Makes integer arithmetic wrap around, as it does in NumPy.

In C++ a signed overflow is undefined, and the optimiser uses that: it may turn ``sum < sum + x``
into ``0 < x``. Unsigned arithmetic gives the same bits, and is defined.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from cuda.coop._core.operands import Items
from cuda.coop._core.roles import Operator
from cuda.coop._core.validation import ValidCall

_MAY_OVERFLOW = ("sum", "minus", "multiplies")


def wrapping(valid: ValidCall) -> ValidCall:
    """Return the call on unsigned items, if its operator could overflow signed ones."""
    roles, arguments = valid.primitive.roles, valid.call.arguments
    if not any(isinstance(roles[n], Operator) and arguments[n] in _MAY_OVERFLOW for n in roles):
        return valid
    call = replace(valid.call, arguments={n: _unsigned(value) for n, value in arguments.items()})
    plan = replace(
        valid.plan,
        template_arguments=tuple(map(_unsigned, valid.plan.template_arguments)),
        results=tuple(map(_unsigned, valid.plan.results)),
    )
    return replace(valid, call=call, plan=plan)


def _unsigned(value: Any) -> Any:
    if isinstance(value, Items):
        return replace(value, dtype=_unsigned(value.dtype))
    # Narrower types are promoted to int, which holds their results.
    if isinstance(value, np.dtype) and value.kind == "i" and value.itemsize >= 4:
        return np.dtype(f"u{value.itemsize}")
    return value
