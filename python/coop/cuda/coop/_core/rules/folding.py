"""Rules for reductions and scans."""

from cuda.coop._core.call import Call, Plan
from cuda.coop._core.operands import Items

OPERATORS = ("sum", "multiplies", "min", "max", "bit_and", "bit_or", "bit_xor")
REDUCE_ALGORITHMS = ("raking", "raking_commutative_only", "warp_reductions")
SCAN_ALGORITHMS = ("raking", "raking_memoize", "warp_scans")


def reduce(call: Call) -> Plan:
    items, valid = call["items"], call["valid_items"]
    if valid is not None and valid.value is not None and valid.value < 1:
        raise ValueError(f"valid_items must be at least 1, not {valid.value}")
    arguments = (items.dtype, items.count, *_algorithm(call, "REDUCE"))
    return Plan(arguments, (Items(items.dtype, scalar=True),))


def reduce_batched(call: Call) -> Plan:
    items = call["items"]
    results = Items(items.dtype, -(-items.count // call.group.size))
    return Plan((items.dtype, items.count, call["output_layout"] == "striped"), (results,))


def scan(call: Call) -> Plan:
    if call.has("initial_value") and call.has("running_prefix"):
        raise ValueError(
            "running_prefix takes the place of initial_value. Assign the initial value to "
            "running_prefix[0] before the first tile"
        )
    items, inclusive = call["items"], call["mode"] == "inclusive"
    (algorithm,) = _algorithm(call, "SCAN") or ("cub::BLOCK_SCAN_RAKING",)
    # A partial tile is filled with the operator's neutral value. Where CUB knows none, the scan
    # needs storage for items that are marked as valid.
    has_neutral = not callable(call["scan_op"]) and items.dtype.kind not in "bc"
    marks = call.has("valid_items") and not has_neutral
    return Plan((items.dtype, items.count, inclusive, algorithm, marks), (items,))


def _algorithm(call: Call, verb: str) -> tuple[str, ...]:
    if not call.has("algorithm"):
        return ()
    if call.group.kind == "warp":
        raise NotImplementedError("CUB offers a warp no choice of algorithm; leave it out")
    return (f"cub::BLOCK_{verb}_{call['algorithm'].upper()}",)
