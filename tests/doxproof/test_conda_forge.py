"""The download is stood in for, as its threads abort a real one only now and then."""

import os
import subprocess
import sys

FETCH = "from doxproof.conda_forge import fetched; print(fetched('Tool', '1', '', 'Install it.'))"
ABORTS_AT_SHUTDOWN = """
import atexit, os, types
atexit.register(os.abort)
VirtualPackage = types.SimpleNamespace(detect=list)

async def solve(channels, packages, virtual_packages):
    if cause := os.environ.get("CAUSE"):
        raise OSError(cause)

async def install(records, target_prefix, show_progress):
    target_prefix.mkdir()
"""


def fetch(folder, **variables):
    (folder / "rattler.py").write_text(ABORTS_AT_SHUTDOWN)
    env = os.environ | {"PYTHONPATH": str(folder), "XDG_CACHE_HOME": str(folder)} | variables
    return subprocess.run([sys.executable, "-c", FETCH], env=env, capture_output=True, text=True)


def test_a_finished_download_counts_whatever_the_shutdown_would_do(tmp_path):
    assert fetch(tmp_path).stdout.strip() == str(tmp_path / "doxproof/tool-1/bin/tool")
    assert (tmp_path / "doxproof/tool-1/complete").exists()


def test_a_failed_download_names_its_cause_and_is_tried_again(tmp_path):
    failed = fetch(tmp_path, CAUSE="no route")
    assert "Tool 1 could not be fetched from conda-forge (no route). Install it." in failed.stderr
    assert "Fetching Tool 1" in fetch(tmp_path).stderr
