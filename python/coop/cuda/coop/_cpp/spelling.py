"""How types, groups, constants and operators are written in C++."""

from typing import Any

import numpy as np

from cuda.coop._core.dtypes import BFLOAT16, HALVES, DType
from cuda.coop._core.groups import Group

OPERATORS = {
    "sum": "cuda::std::plus<>",
    "minus": "cuda::std::minus<>",
    "multiplies": "cuda::std::multiplies<>",
    "min": "cuda::minimum<>",
    "max": "cuda::maximum<>",
    "bit_and": "cuda::std::bit_and<>",
    "bit_or": "cuda::std::bit_or<>",
    "bit_xor": "cuda::std::bit_xor<>",
    "less": "cuda::std::less<>",
    "greater": "cuda::std::greater<>",
    "not_equal": "cuda::std::not_equal_to<>",
}
_INTEGERS = {1: "char", 2: "short", 4: "int", 8: "long long"}


def item_type(dtype: DType) -> str:
    """Return the C++ type with the size, alignment and arithmetic of a dtype."""
    if dtype.names:
        word = dtype.alignment
        return f"coop::Record<unsigned {_INTEGERS[word]}, {dtype.itemsize // word}>"
    if dtype in HALVES:
        return "coop::Bfloat16" if dtype == BFLOAT16 else "coop::Half"
    if dtype.kind == "c":
        return f"coop::Complex<{item_type(np.finfo(dtype).dtype)}>"
    if dtype.kind == "b":
        return "bool"
    if dtype.kind == "f":
        return "float" if dtype.itemsize == 4 else "double"
    return f"{'unsigned' if dtype.kind == 'u' else 'signed'} {_INTEGERS[dtype.itemsize]}"


def is_from_numbers_header(dtype: DType) -> bool:
    """Whether cub_headers/coop/numbers.cuh defines a dtype's C++ type."""
    return dtype in HALVES or dtype.kind == "c"


def block_type(group: Group) -> str:
    """Return the class of the block that a group's threads are launched in."""
    return "coop::Block<{}, {}, {}>".format(*group.block)


def group_type(group: Group) -> str:
    """Return the class of cub_headers/coop/groups.cuh for a group."""
    block = block_type(group)
    if group.spans_blocks:
        return f"coop::{group.kind.title()}<{block}>"
    return block if group.kind == "block" else f"coop::Warp<{block}, {group.size}>"


def template_argument(value: Any) -> str:
    """Return an entry of a plan's template arguments."""
    if value is None:
        return "cub::NullType"
    if isinstance(value, np.dtype):
        return item_type(value)
    return str(value).lower() if isinstance(value, bool | np.bool_) else str(value)
