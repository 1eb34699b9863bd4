"""Turns each row of logits into probabilities, and finds its most likely class."""

import math

import numpy as np
from numba import cuda

import network
from cuda import coop

THREADS, LANES, MAX_CLASSES = 128, 8, 256


# example-begin softmax
@cuda.jit(device=True)
def first_largest(left, right):
    return right if right[0] > left[0] else left


@cuda.jit
def kernel(logits, labels, probabilities, items_per_thread):
    group = coop.this_warp().group_by(LANES)
    row, classes = cuda.grid(1) // LANES, logits.shape[1]
    if row >= logits.shape[0]:
        return
    items, pairs = coop.ThreadData(items_per_thread), coop.ThreadData(items_per_thread)
    best, total = coop.ThreadData(items_per_thread=1), coop.ThreadData(items_per_thread=1)

    coop.load(group, logits[row], items, valid_items=classes, oob_default=-math.inf)
    for i in range(items_per_thread):
        pairs[i] = (items[i], np.int32(group.rank() * items_per_thread + i))
    coop.inclusive_scan(group, pairs, scan_op=first_largest, aggregate_output=best)
    for i in range(items_per_thread):
        items[i] = math.exp(items[i] - best[0][0])
    coop.inclusive_sum(group, items, aggregate_output=total)
    for i in range(items_per_thread):
        items[i] /= total[0]
    coop.store(group, probabilities[row], items, valid_items=classes)
    if group.rank() == 0:
        labels[row] = best[0][1]
    # example-end softmax


def softmax(logits, labels, probabilities, stream=0):
    rows, classes = logits.shape
    launch = kernel[math.ceil(rows * LANES / THREADS), THREADS, stream]
    launch(logits, labels, probabilities, math.ceil(classes / LANES))


if __name__ == "__main__":
    for rows, classes in [(19, 10), (3, 1), (5, 29), (2, MAX_CLASSES)]:
        # Whole numbers give ties, and exp of the largest would overflow.
        logits = np.random.default_rng(0).integers(-3, 3, (rows, classes)).astype(np.float32)
        logits += np.linspace(-500, 500, rows, dtype=np.float32)[:, None]
        labels = cuda.to_device(np.full(rows, -1, np.int32))
        probabilities = cuda.to_device(np.full_like(logits, np.nan))
        softmax(cuda.to_device(logits), labels, probabilities)
        expected = network.softmax(logits.astype(np.float64))
        np.testing.assert_allclose(probabilities.copy_to_host(), expected, rtol=1e-5)
        np.testing.assert_array_equal(labels.copy_to_host(), logits.argmax(axis=1))
