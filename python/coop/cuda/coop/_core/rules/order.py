"""Rules for sorting, ranking and selection."""

from dataclasses import replace
from typing import Any

from cuda.coop._core.call import Call, Plan
from cuda.coop._core.dtypes import INT32

DEFAULT_DIGIT_BITS = 4
_WIDEST_DIGIT = 8
_LARGEST_RADIX_TILE = 65535  # CUB counts digits in 16 bits.


def merge_sort(call: Call) -> Plan:
    size = call.group.size
    if size & (size - 1):
        raise ValueError(
            f"a merge sort needs a number of threads that is a power of two, not {size}. Change "
            "the block, or use a radix sort"
        )
    return _keys_and_values(call, call["descending"])


def radix_sort(call: Call) -> Plan:
    end = call["end_bit"].value if call.has("end_bit") else 8 * call["keys"].dtype.itemsize
    _require_bit_range(call, call["begin_bit"].value, end)
    _require_countable_tile(call)
    return _keys_and_values(call, call["descending"], call["blocked_to_striped"])


def digit(call: Call) -> tuple[int, int]:
    """Return the bit range that radix_rank_keys looks at."""
    begin, width = call["begin_bit"], 8 * call["keys"].dtype.itemsize
    return begin, call["end_bit"] or min(begin + DEFAULT_DIGIT_BITS, width)


def radix_rank(call: Call) -> Plan:
    keys, (begin, end) = call["keys"], digit(call)
    _require_bit_range(call, begin, end)
    _require_countable_tile(call)
    if end - begin > _WIDEST_DIGIT:
        raise ValueError(f"a digit has at most {_WIDEST_DIGIT} bits, not {end - begin}")
    arguments = (keys.dtype, keys.count, begin, end - begin, call["descending"])
    return Plan(arguments, (replace(keys, dtype=INT32),))


def topk(call: Call) -> Plan:
    if call.group.block[1:] != (1, 1):
        raise NotImplementedError(
            f"CUB selects in one-dimensional blocks only. Launch {call.group.size} threads along x"
        )
    k, tile = call["k"].value, call.group.size * call["keys"].count
    if k is not None and not 0 <= k <= tile:
        raise ValueError(f"k must be between 0 and the tile's {tile} items, not {k}")
    return _keys_and_values(call, call["largest"])


def _keys_and_values(call: Call, *options: Any) -> Plan:
    keys, values = call["keys"], call["values"]
    arguments = (keys.dtype, values and values.dtype, keys.count, *options)
    return Plan(arguments, (keys, values) if values else (keys,))


def _require_bit_range(call: Call, begin: int | None, end: int | None) -> None:
    width = 8 * call["keys"].dtype.itemsize
    begin, end = begin or 0, width if end is None else end
    if not 0 <= begin < end <= width:
        raise ValueError(
            f"the bit range must have 0 <= begin_bit < end_bit <= {width}, not {begin} and {end}"
        )


def _require_countable_tile(call: Call) -> None:
    tile = call.group.size * call["keys"].count
    if tile > _LARGEST_RADIX_TILE:
        raise ValueError(f"the tile has {tile} keys, but CUB ranks at most {_LARGEST_RADIX_TILE}")
