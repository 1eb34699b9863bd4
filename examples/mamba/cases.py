"""Compares the selective scan with float64, and shows that the comparison needs the carry."""

import sys
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numba import config

sys.path.append(str(Path(__file__).parents[1]))
from measuring import report
from reference import Inputs, check, random_inputs, reference, worst_error
from scan import MAX_STATES, THREADS, selective_scan


class Case(NamedTuple):
    name: str
    inputs: Inputs
    items_per_thread: int = 4
    cuts: tuple = ()  # The steps at which one launch ends and the next takes over its state.


def tails(items):
    chunk = THREADS * items
    for length in (1, chunk - 1, chunk, chunk + 1, 2 * chunk, 3 * chunk + 5):
        inputs = random_inputs([length, length], channels=3, states=16, seed=length)
        yield Case(f"{length} steps", inputs._replace(initial=0 * inputs.initial), items)


def batches(items):
    chunk = THREADS * items
    lengths = [chunk + 3, 0, 2 * chunk + 8, 1, chunk, chunk - 1]
    yield Case(f"lengths {lengths}", random_inputs(lengths, 5, 8, seed=items), items)


def continued(items):
    chunk = THREADS * items
    for cuts in ((chunk,), (1, chunk + 9)):
        inputs = random_inputs([2 * chunk + 30, chunk + 2], 3, 4, seed=sum(cuts))
        yield Case(f"continued at {cuts}", inputs, items, cuts)


def state_sizes():
    for states in (1, 2, 3, 32, THREADS, THREADS + 1, MAX_STATES - 1, MAX_STATES):
        yield Case(f"{states} states", random_inputs([601], 2, states, seed=states))


def extremes():
    yield Case("only empty sequences", random_inputs([0, 0], 2, 4))
    yield Case("a step a launch", random_inputs([12, 7], 2, 4), cuts=tuple(range(1, 12)))
    yield Case("many chunks", random_inputs([10_007], 3, 16))
    x = random_inputs([777], 4, 4)
    yield Case("no decay", x._replace(A=0 * x.A, u=x.u / 10))
    yield Case("saturated gates", x._replace(z=np.where(x.z < -1, np.float32(-100), 5 * x.z)))
    bias = np.float32([-7, -100, 20, 100])
    yield Case("tiny and huge steps", x._replace(bias=bias, u=x.u / bias.clip(1)[:, None]))


def all_cases():
    for items in (1, 4, 7, 16):
        for family in (tails, batches, continued):
            yield from family(items)
    yield from state_sizes()
    yield from extremes()


def in_pieces(case, cuts, carry=True):
    """Scan with one launch a piece. Without `carry`, each later piece starts from zero."""
    inputs, outs = case.inputs, []
    for start, stop in pairwise((0, *cuts, inputs.u.shape[2])):
        out, final = selective_scan(inputs.between(start, stop), case.items_per_thread)
        inputs = inputs._replace(initial=final if carry else 0 * final)
        outs.append(out)
    return np.concatenate(outs, axis=2), final


# The simulator would take hours over the rest.
simulated = [Case("two chunks", random_inputs([70, 0], 1, 2), items_per_thread=1, cuts=(67,))]
cases = simulated if config.ENABLE_CUDASIM else list(all_cases())

errors, without_carry = [], []
for case in cases:
    print(f"{case.name}, {case.items_per_thread} items per thread", file=sys.stderr)
    expected = reference(case.inputs)
    errors.append(check(in_pieces(case, case.cuts), expected))
    chunk = THREADS * case.items_per_thread
    if boundaries := range(chunk, case.inputs.lengths.max(), chunk):
        out, _ = in_pieces(case, boundaries, carry=False)
        without_carry.append(worst_error([out], expected[:1]))
        np.testing.assert_array_less(1, without_carry[-1], "this case does not test the carry")

shape = f"up to {max(case.inputs.u.shape[2] for case in cases)} steps and {MAX_STATES} states"
for name, value, unit, aggregation in [
    ("cases", len(errors), "", "count"),
    ("worst error", 100 * max(errors), "%", "largest error over its tolerance, in any case"),
    ("cases with a carry", len(without_carry), "", "count"),
    ("error without carry", min(without_carry), "x", "least of the cases' worst errors"),
]:
    report(name, value, unit, shape=shape, dtype="float32", aggregation=aggregation, timed=False)
