"""PyTorch's tensors are kernel arguments as they are, in every language."""

from importlib import import_module

import numpy as np
import pytest
from coop_cases import DRIVERS
from cuda import coop
from cuda.coop._core.support import Feature

torch = pytest.importorskip("torch")
pytestmark = pytest.mark.gpu

THREADS, COLUMNS = 64, 250  # The last thread has no items, and the one before it only some.


@pytest.fixture(params=DRIVERS)
def dsl(request):
    pytest.importorskip(DRIVERS[request.param])
    if not torch.cuda.is_available():
        pytest.skip("needs PyTorch with CUDA")
    return import_module(f"coop_cases.dsls.{request.param}")


def whole_numbers(columns=COLUMNS):
    generator = torch.Generator().manual_seed(0)
    return torch.randint(-99, 200, (2, columns), generator=generator).cuda()


def launch(dsl, kernel, *args):
    torch.cuda.synchronize()  # The driver launches on a stream of its own.
    dsl.launch(kernel, THREADS, *args)


def running_sums(dsl, zero):
    """Return a kernel whose payload has the type of ``zero`` if that is wider than the source's."""
    block_index = dsl.block_index

    @dsl.kernel
    def kernel(source, result, items_per_thread):
        block, items = coop.this_block(), coop.ThreadData(items_per_thread)
        items[:] = zero
        coop.load(block, source[block_index()], items, valid_items=COLUMNS, oob_default=0)
        sums = coop.inclusive_sum(block, items)
        coop.store(block, result[block_index()], sums, valid_items=COLUMNS)

    return kernel


@pytest.mark.parametrize("columns", [COLUMNS, 256], ids=["contiguous", "padded"])
@pytest.mark.parametrize("name", ["bfloat16", "float16"])
def test_row_is_summed_in_float32_and_stored_narrow(dsl, name, columns):
    source = whole_numbers(columns).to(getattr(torch, name))[:, :COLUMNS]
    result = torch.zeros_like(source)
    launch(dsl, running_sums(dsl, np.float32(0)), source, result, 4)
    assert torch.equal(result, source.float().cumsum(1).to(source.dtype))


def test_mask_is_counted(dsl):
    mask = whole_numbers() > 0
    result = torch.zeros_like(mask, dtype=torch.int32)
    launch(dsl, running_sums(dsl, np.int32(0)), mask, result, 4)
    assert torch.equal(result, mask.cumsum(1).int())


def test_complex_numbers_are_summed(dsl):
    if Feature.COMPLEX in dsl.LANGUAGE.lacks:
        pytest.skip(dsl.LANGUAGE.lacks[Feature.COMPLEX])
    source = torch.complex(whole_numbers().float(), whole_numbers().flip(1).float())
    result = torch.zeros_like(source)
    launch(dsl, running_sums(dsl, np.float32(0)), source, result, 4)
    assert torch.equal(result, source.cumsum(1))


def test_bfloat16_keys_take_a_mask_along(dsl):
    block_index = dsl.block_index

    @dsl.kernel
    def kernel(scores, mask, items_per_thread):
        block, row = coop.this_block(), block_index()
        keys, values = coop.ThreadData(items_per_thread), coop.ThreadData(items_per_thread)
        coop.load(block, scores[row], keys)
        coop.load(block, mask[row], values)
        keys, values = coop.radix_sort_pairs(block, keys, values, descending=True)
        coop.store(block, scores[row], keys)
        coop.store(block, mask[row], values)

    scores, mask = whole_numbers(256).bfloat16() / 8, whole_numbers(256).flip(1) > 0
    keys, order = scores.sort(descending=True, stable=True)
    values = mask.gather(1, order)
    launch(dsl, kernel, scores, mask, 4)
    assert torch.equal(scores, keys)
    assert torch.equal(mask, values)
