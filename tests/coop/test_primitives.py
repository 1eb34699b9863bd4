"""Every case runs on a GPU. Without one, a spread of them is simulated and is compiled."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from coop_cases import CASES
from coop_cases.harness import launch_on_stream
from offline import linked_ptx

# Set to 1 to simulate and compile every case, which takes several minutes.
EVERY = os.environ.get("CUDA_COOP_TEST_EVERY")
SIMULATE_EVERY, COMPILE_EVERY = int(EVERY or 3), int(EVERY or 11)


def each(cases):
    return pytest.mark.parametrize("case", [pytest.param(case, id=case.name) for case in cases])


@pytest.mark.gpu
@each(CASES)
def test_matches_numpy_on_the_gpu(case):
    case.run(launch_on_stream)


@pytest.fixture(scope="module")
def simulated():
    run = subprocess.run(
        [sys.executable, "-m", "coop_cases", str(SIMULATE_EVERY)],
        cwd=Path(__file__).parent,
        env={**os.environ, "NUMBA_ENABLE_CUDASIM": "1"},
        stdout=subprocess.PIPE,
        check=True,
    )
    return json.loads(run.stdout)


@pytest.mark.slow
@each(case for case in CASES if case.simulated and case.index % SIMULATE_EVERY == 0)
def test_matches_numpy_in_the_simulator(case, simulated):
    assert simulated[case.name] == "passed"


class LinkedError(Exception):
    """Ends a case, which has no results to check."""


@each(case for case in CASES if case.index % COMPILE_EVERY == 0)
def test_links_with_every_primitive_inlined(case, launches):
    def link(kernel, block, *args, shared=0):
        kernel[2, block, 0, shared](*args)
        raise LinkedError

    with pytest.raises(LinkedError):
        case.run(link)
    # A debug build is linked without optimisation.
    assert launches[0].kernel.debug or not re.search(
        r"\bcall\b[^;]*cuda_coop", linked_ptx(launches[0])
    )
