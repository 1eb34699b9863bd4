"""The default load and store move a thread's items in the widest accesses that divide them."""

import re

import numpy as np
import pytest
from cuda import coop


def accesses(ptx, verb):
    """Return the bytes of each global load or store."""
    found = re.findall(rf"{verb}\.global\S*?(?:\.v(\d))?\.[a-z](\d+)\s", ptx)
    return [int(count or 1) * int(bits) // 8 for count, bits in found]


@pytest.mark.parametrize(
    ("stored", "held", "count", "partial", "words"),
    [
        (np.int8, np.int8, 8, True, [8]),
        (np.int16, np.int16, 8, True, [16]),
        (np.int16, np.float32, 6, True, [4, 4, 4]),
        (np.int64, np.int64, 4, False, [16, 16]),
    ],
)
def test_words(stored, held, count, partial, words, launches, jit, language):
    cuda = language.cuda
    valid_of = jit((lambda a, at: len(a) - at) if partial else (lambda a, at: None), device=True)

    @jit
    def kernel(source, result, items_per_thread):
        warp, items = coop.this_warp(), coop.ThreadData(items_per_thread, held)
        tile = cuda.blockIdx.x * 8 + coop.this_block().rank() // 32
        offset = tile * warp.count() * items_per_thread
        coop.load(warp, source, items, offset=offset, valid_items=valid_of(source, offset))
        coop.store(warp, result, items, offset=offset, valid_items=valid_of(source, offset))

    kernel[1, 256](np.zeros(8, stored), np.zeros(8, stored), count)
    ptx, item = language.linked_ptx(launches[0]), np.dtype(stored).itemsize
    for verb in ("ld", "st"):
        # The narrow ones serve a tile that is not aligned, and the thread in which it ends.
        assert sorted(accesses(ptx, verb)) == [item] * count + words
