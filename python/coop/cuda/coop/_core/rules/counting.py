"""Rules for histogram and run-length decoding."""

from cuda.coop._core.call import Call, Plan
from cuda.coop._core.dtypes import INT32, INT64
from cuda.coop._core.operands import Items
from cuda.coop._core.roles import require_assignable, require_count


def histogram(call: Call) -> Plan:
    samples, bins = call["samples"], call["bins"]
    algorithm = f"cub::BLOCK_HISTO_{call['algorithm'].upper()}"
    counts = Items(INT32, -(-bins // call.group.size))
    return Plan((samples.dtype, samples.count, bins, algorithm, call.has("valid_items")), (counts,))


def run_length_decode(call: Call) -> Plan:
    values, count = call["run_values"], call["decoded_items_per_thread"]
    if call.has("relative_offsets"):
        require_count("relative_offsets", call["relative_offsets"], count)
    return Plan((values.dtype, values.count, count), (Items(values.dtype, count),))


def run_length_decode_into(call: Call) -> Plan:
    values, count = call["run_values"], call["decoded_items_per_thread"]
    require_assignable("destination", call["destination"].dtype, values.dtype, converts=True)
    return Plan((values.dtype, values.count, count), (Items(INT64, scalar=True),))
