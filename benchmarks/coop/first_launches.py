"""Prints the seconds from defining each of three kernels to its result. compile_time.py runs it.

Each kernel loads a tile, applies one primitive and stores the tile.
"""

import json
import sys
import time
from typing import Any

import numpy as np
from numba import cuda

library, dtype, threads, items_per_thread = *sys.argv[1:3], *map(int, sys.argv[3:5])

if library == "peer":
    import cuda.coop._experimental as peer
    import numba
else:
    from cuda import coop


def with_coop(name: str) -> Any:
    primitive = getattr(coop, name)

    @cuda.jit
    def kernel(source, result, items_per_thread):
        block = coop.this_block()
        items = coop.ThreadData(items_per_thread)
        coop.load(block, source, items, algorithm="warp_transpose")
        coop.store(block, result, primitive(block, items), algorithm="warp_transpose")

    return kernel


def with_peer(name: str) -> Any:
    item = getattr(numba, dtype)
    load = peer.block.make_load(item, threads, items_per_thread, "warp_transpose")
    store = peer.block.make_store(item, threads, items_per_thread, "warp_transpose")
    primitive = getattr(peer.block, f"make_{name}")(item, threads, items_per_thread)
    in_place = "sort" in name

    @cuda.jit(link=load.files + primitive.files + store.files)
    def kernel(source, result, _):
        items = cuda.local.array(items_per_thread, item)
        load(source, items)
        cuda.syncthreads()
        if in_place:
            primitive(items)
        else:
            primitive(items, items)
        cuda.syncthreads()
        store(result, items)

    return kernel


values = np.random.default_rng(0).integers(0, 1000, threads * items_per_thread).astype(dtype)
source, result = cuda.to_device(values), cuda.device_array_like(values)
seconds = []
for name, expected in [
    ("exclusive_sum", np.cumsum(values) - values),
    ("inclusive_sum", np.cumsum(values)),
    ("radix_sort_keys", np.sort(values)),
]:
    start = time.perf_counter()
    kernel = with_peer(name) if library == "peer" else with_coop(name)
    kernel[1, threads](source, result, items_per_thread)
    cuda.synchronize()
    seconds.append(time.perf_counter() - start)
    np.testing.assert_array_equal(result.copy_to_host(), expected)
print(json.dumps(seconds))
