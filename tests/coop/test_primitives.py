"""Every case runs on a GPU in every language. Without one, a spread is simulated and compiled."""

import json
import os
import re
import subprocess
import sys
from contextlib import nullcontext
from importlib.util import find_spec
from pathlib import Path

import pytest
from coop_cases import DRIVERS, load

# Set to 1 to simulate and compile every case, which takes several minutes.
EVERY = os.environ.get("CUDA_COOP_TEST_EVERY")
SIMULATE_EVERY, COMPILE_EVERY = int(EVERY or 3), int(EVERY or 11)


def each(chosen=lambda case: True, drivers=DRIVERS):
    parameters = []
    for driver in drivers:
        if find_spec(DRIVERS[driver]):
            dsl, cases = load(driver)
            parameters += [
                pytest.param(dsl, c, id=f"{driver}-{c.name}") for c in cases if chosen(c)
            ]
        else:
            missing = pytest.mark.skip(reason=f"needs {DRIVERS[driver]}")
            parameters.append(pytest.param(None, None, id=driver, marks=missing))
    return pytest.mark.parametrize(("dsl", "case"), parameters)


def refusal(dsl, case):
    """Return what expects the error that the support table promises, if it promises one."""
    for feature in case.needs:
        if reason := dsl.LANGUAGE.lacks.get(feature):
            return pytest.raises(NotImplementedError, match=rf"\.py:\d+: .*{re.escape(reason)}")
    return None


@pytest.mark.gpu
@each()
def test_matches_numpy_on_the_gpu(dsl, case):
    with refusal(dsl, case) or nullcontext():
        case.run(dsl.launch)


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
@each(lambda case: case.simulated and case.index % SIMULATE_EVERY == 0, ["numba_cuda"])
def test_matches_numpy_in_the_simulator(dsl, case, simulated):
    assert simulated[case.name] == "passed"


class LinkedError(Exception):
    """Ends a case, which has no results to check."""


@each(lambda case: (case.linked or EVERY) and case.index % COMPILE_EVERY == 0)
def test_links_with_every_primitive_inlined(dsl, case):
    def link(*args, **options):
        assert not re.search(r"(?i)\bcall\b[^;]*cuda_coop", dsl.link(*args, **options))
        raise LinkedError

    with refusal(dsl, case) or pytest.raises(LinkedError):
        case.run(link)
