"""Projects with examples, on a machine with no GPU, a mock driver or a real GPU."""

import os
import subprocess
import sys
from pathlib import Path

import pytest


def _has_gpu():
    code = "import ctypes, sys; sys.exit(ctypes.CDLL('libcuda.so.1').cuInit(0))"
    return subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0


@pytest.fixture(scope="session")
def real_gpu():
    if not _has_gpu():
        pytest.skip("needs an NVIDIA GPU")


@pytest.fixture(autouse=True)
def _plain_machine(request, monkeypatch, tmp_path_factory):
    """Only the tests that are marked see the GPU, and none sees the CI service."""
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)
    if not request.node.get_closest_marker("gpu"):
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
        # One test's timed run need not wait for the examples of another.
        monkeypatch.setenv("DOXPROOF_LOCKS", str(tmp_path_factory.mktemp("locks")))


@pytest.fixture(scope="session")
def mock_driver(tmp_path_factory):
    folder = tmp_path_factory.mktemp("driver")
    for source, name in (("mock_driver.c", "libcuda.so.1"), ("mock_nvml.c", "libnvidia-ml.so.1")):
        flags = ["-shared", "-fPIC", "-Wl,-Bsymbolic", f"-Wl,-soname,{name}", "-o", folder / name]
        subprocess.run(["cc", *flags, Path(__file__).with_name(source)], check=True)
    return folder


@pytest.fixture
def mock_gpu(mock_driver):
    """The environment of a machine that has the mock driver."""
    env = os.environ | {"LD_LIBRARY_PATH": str(mock_driver)}
    del env["CUDA_VISIBLE_DEVICES"]
    return env


@pytest.fixture
def show(project):
    """Write an example and include it in the guide: its marked part, or else all of it."""

    def show(name, text=None, **options):
        path = project.root / "examples" / name
        if text is not None:
            project.write(f"examples/{name}", text)
        if path.exists() and "example-begin" in path.read_text():
            options = {"start_after": "example-begin", "end_before": "example-end"} | options
        lines = [f"   :{key.replace('_', '-')}: {value}" for key, value in options.items()]
        directive = ["", f".. literalinclude:: ../examples/{name}", *lines]
        project.append("docs/guide.rst", "\n".join(directive))

    return show


@pytest.fixture
def verdicts():
    """For each example's name: its status, and the line and first words of its finding."""

    def verdicts(result):
        found = {
            f["path"]: (f["line"], f["message"].partition("\n")[0])
            for f in reversed(result.report["findings"])
        }
        return {
            Path(example["path"]).name: (example["status"], *found.get(example["path"], ()))
            for example in result.report["examples"]
        }

    return verdicts


@pytest.fixture
def launcher(project):
    """A module through which Python examples launch kernels by name, on the mock driver."""
    project.write(
        "examples/launcher.py",
        """
        import ctypes

        cuda = ctypes.CDLL("libcuda.so.1")
        assert cuda.cuInit(0) == 0


        def launch(name, threads=32):
            kernel = ctypes.c_void_p()
            cuda.cuModuleGetFunction(ctypes.byref(kernel), None, name.encode())
            return cuda.cuLaunchKernel(kernel, 1, 1, 1, threads, 1, 1, 0, None, None, None)
        """,
    )


@pytest.fixture
def reporter(project):
    """A module through which Python examples report figures."""
    project.write(
        "examples/reporter.py",
        """
        import json, os

        TIMED = "DOXPROOF_TIMED" in os.environ


        def report(name, value, unit="ms", **more):
            print("measured:", json.dumps({"name": name, "value": value, "unit": unit, **more}))
        """,
    )
