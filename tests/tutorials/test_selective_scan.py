"""The selective scan's check fails for a wrong kernel, and its launcher refuses bad shapes."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import scan
from reference import random_inputs

FOLDER = Path(scan.__file__).parent


def simulate_cases(folder):
    command, env = [sys.executable, folder / "cases.py"], os.environ | {"NUMBA_ENABLE_CUDASIM": "1"}
    return subprocess.run(command, env=env, capture_output=True, text=True)


def test_cases_pass_in_the_simulator():
    done = simulate_cases(FOLDER)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("after[n] = state", "after[n] = ZERO"),
        ("def compose(earlier, later)", "def compose(later, earlier)"),
        ("if first + i < length else", "if True else"),
    ],
    ids=["carry dropped", "operands swapped", "padding decays the state"],
)
def test_cases_catch_a_wrong_kernel(tmp_path, right, wrong):
    shutil.copy(FOLDER.parent / "measuring.py", tmp_path)
    copy = shutil.copytree(FOLDER, tmp_path / "mamba", ignore=shutil.ignore_patterns("__pycache__"))
    (copy / "scan.py").write_text((FOLDER / "scan.py").read_text().replace(right, wrong))
    assert "Not equal to tolerance rtol=0.0003, atol=3e-05" in simulate_cases(copy).stderr


@pytest.mark.parametrize("name", scan.Inputs._fields[1:])
def test_launch_names_an_array_of_the_wrong_shape(name):
    good = random_inputs([5, 3], channels=3, states=4)
    with pytest.raises(ValueError, match=f"^{name} has the shape"):
        scan.launch(good._replace(**{name: getattr(good, name)[1:]}), good.u, good.initial, 4)


def test_launch_refuses_more_states_than_shared_memory_holds():
    inputs = random_inputs([1], channels=1, states=257)
    with pytest.raises(ValueError, match="the limit is 256"):
        scan.launch(inputs, np.empty_like(inputs.u), inputs.initial, 4)
