"""Payloads in loops and branches behave as Python's lists do, in seeded random programs."""

import random
import textwrap

import numpy as np
import pytest

NAMES = "abc"
PROGRAM = """\
import cutlass
from cuda import coop
from cutlass import cute

@cute.jit
def new(value):
    items = coop.ThreadData(2)
    items[0], items[1] = cutlass.Int32(value), cutlass.Int32(-value)
    return items

@cute.kernel
def kernel(turns, result):
{}

@cute.jit
def launch(turns, result, stream):
    kernel(turns, result).launch(grid=1, block=1, stream=stream)
"""


def statements(chance, depth):
    return [line for _ in range(chance.randint(1, 3)) for line in statement(chance, depth)]


def statement(chance, depth):
    x, y = chance.sample(NAMES, 2)
    test = f"{y}[0] & 3 > 0"
    simple = [
        f"{x} = {y}",
        f"{x}, {y} = {y}, {x}",
        f"{x} = new({y}[0] + 1)",
        f"{x} = new({x}[0] + 2)",
        f"{x}[0] += ({y}[1] & 1) + {chance.randint(1, 9)}",
        f"{x} = {x} if {test} else {y}",
        f"result[0] = (result[0] * 3 + {x}[0]) & 0xFFFFF",
    ]
    if depth == 0 or chance.random() < 0.5:
        return [chance.choice(simple)]

    def body():
        return [f"    {line}" for line in statements(chance, depth - 1)]

    left = f"left{depth}"
    return chance.choice(
        [
            [f"if {test}:", *body()],
            [f"if {test}:", *body(), "else:", *body()],
            [f"for _ in range(turns[{chance.randrange(3)}]):", *body()],
            [f"{left} = turns[0]", f"while {left} > 0:", f"    {left} -= 1", *body()],
        ]
    )


def program(seed):
    chance = random.Random(seed)
    lines = ["a, b, c = new(1), new(20), new(300)", *statements(chance, 2), *statements(chance, 2)]
    lines += [f"result[{i}] = {name}[0] + 2 * {name}[1]" for i, name in enumerate(NAMES, 1)]
    return "\n".join(lines)


def results(seed, bench, call):
    """Return a program's result, and Python's."""
    body, turns = program(seed), np.array([3, 0, 2], "i4")
    result, expected = np.zeros(4, "i4"), [0] * 4
    exec(body, {"turns": turns.tolist(), "result": expected, "new": lambda n: [n, -n]})
    call(bench.load(PROGRAM.format(textwrap.indent(body, "    "))).launch, turns, result)
    return result.tolist(), expected


@pytest.mark.parametrize("seed", range(10))
def test_a_few_programs(seed, bench, run):
    result, expected = results(seed, bench, run)
    assert result == expected, program(seed)


@pytest.mark.gpu
@pytest.mark.parametrize("first", range(10, 310, 20))
def test_many_programs(first, bench):
    from coop_cases.dsls.cutlass_dsl import call_launcher

    for seed in range(first, first + 20):
        result, expected = results(seed, bench, call_launcher)
        assert result == expected, program(seed)
