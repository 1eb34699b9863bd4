"""Takes over the conversions of stores to and from 16-bit floats.

numba-cuda turns the literal 1 into a bfloat16 of 0, rounds a float16 to the nearest integer where
NumPy truncates, and cannot convert 8-bit integers at all.
"""

from typing import Any

from cuda.coop._core import dtypes
from cuda.coop._core.dtypes import DType
from cuda.coop._numba_frontend import flow, payload_type
from cuda.coop._numba_frontend.constants import Constants
from cuda.coop._numba_frontend.sites import Conversion


def convert_before_stores(func_ir: Any, constants: Constants) -> None:
    """Insert a site ahead of each such store to a payload or an array."""
    numba = constants.numba
    for block in func_ir.blocks.values():
        body: list[Any] = []
        for statement in block.body:
            if flow.is_a(statement, *flow.ITEM_STORES) and _is_ours(constants, statement):
                site = Conversion("ThreadData", flow.location(statement), {}, constants)
                site.item = constants.type_of(statement.target.name).dtype
                call = flow.call_site(numba, block, body, site, [statement.value], statement.loc)
                statement.value = flow.define(numba, block, body, call)
            body.append(statement)
        block.body = body


def _is_ours(constants: Constants, store: Any) -> bool:
    numba = constants.numba
    array, value = constants.type_of(store.target.name), constants.type_of(store.value.name)
    if not isinstance(array, numba.types.Array) or value is None:
        return False
    source, target = (payload_type.to_dtype(numba, kind) for kind in (value, array.dtype))
    if source is None or target is None or value == array.dtype:
        return False
    is_valid = dtypes.same_shape(source, target) and source.kind != "c"
    return is_valid and (_has_half(source) or _has_half(target))


def _has_half(dtype: DType) -> bool:
    return dtype in dtypes.HALVES or any(map(_has_half, dtypes.members(dtype)))
