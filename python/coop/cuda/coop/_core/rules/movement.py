"""Rules for load, store, exchange and shuffle."""

from cuda.coop._core.call import Call, Plan
from cuda.coop._core.groups import WARP_THREADS
from cuda.coop._core.roles import require_assignable

WARP_ALGORITHMS = ("direct", "striped", "vectorize", "transpose")
ALGORITHMS = (*WARP_ALGORITHMS, "warp_transpose", "warp_transpose_timesliced")
WARP_EXCHANGES = ("striped_to_blocked", "blocked_to_striped", "scatter_to_striped")
EXCHANGES = (
    *WARP_EXCHANGES,
    "warp_striped_to_blocked",
    "blocked_to_warp_striped",
    "scatter_to_blocked",
)
SHUFFLES = ("up", "down", "offset", "rotate")


def load(call: Call) -> Plan:
    if call.has("oob_default") and not call.has("valid_items"):
        raise ValueError("oob_default fills the items past valid_items; pass valid_items too")
    return _transfer(call, "LOAD")


def store(call: Call) -> Plan:
    require_assignable("destination", call["destination"].dtype, call["items"].dtype, converts=True)
    return _transfer(call, "STORE")


def _transfer(call: Call, verb: str) -> Plan:
    _require_on_group(call, "algorithm", WARP_ALGORITHMS)
    algorithm = "cub::" + f"{call.group.kind}_{verb}_{call['algorithm']}".upper()
    return Plan((call["items"].dtype, call["items"].count, algorithm))


def exchange(call: Call) -> Plan:
    items, mode, sliced = call["items"], call["mode"], call["warp_time_slicing"]
    _require_on_group(call, "mode", WARP_EXCHANGES)
    if mode.startswith("scatter") != call.has("ranks"):
        raise ValueError("ranks must be given with a scatter mode, and only then")
    if sliced and call.group.kind == "warp":
        raise NotImplementedError("warp_time_slicing is for blocks; leave it out for a warp")
    if sliced:
        _require_whole_warps(call, "warp_time_slicing")
    return Plan((items.dtype, items.count, f"coop::ExchangeMode::{mode}", sliced), (items,))


def shuffle(call: Call) -> Plan:
    items, mode = call["items"], call["mode"]
    if mode in ("offset", "rotate") and items.count != 1:
        raise ValueError(f"mode {mode!r} moves one item per thread, not {items.count}")
    if mode in ("up", "down") and call["distance"].value != 1:
        raise NotImplementedError(
            f"mode {mode!r} moves items by one position. For a distance, use 'offset' or 'rotate'"
        )
    return Plan((items.dtype, items.count, f"coop::ShuffleMode::{mode}"), (items,))


def _require_on_group(call: Call, option: str, on_warps: tuple[str, ...]) -> None:
    choice = call[option]
    if call.group.kind == "warp" and choice not in on_warps:
        raise NotImplementedError(f"CUB has no {choice!r} for a warp. Use one of {on_warps}")
    if "warp" in choice:
        _require_whole_warps(call, f"{option} {choice!r}")


def _require_whole_warps(call: Call, subject: str) -> None:
    if call.group.size % WARP_THREADS:
        raise ValueError(
            f"{subject} needs a block of whole warps, but this one has {call.group.size} threads. "
            f"Launch a multiple of {WARP_THREADS}, or choose another"
        )
