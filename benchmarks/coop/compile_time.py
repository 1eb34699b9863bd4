"""Times compilation in new processes against cuda.coop._experimental.

The peer has the same package name, so it is installed apart:

    pip install --no-deps --target PEER cuda-cccl==1.1.1
    python compile_time.py PEER
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).parents[2] / "examples"))
from measuring import can_time, report

SHAPES = [("int32", 256, 8), ("int64", 128, 4)]
KERNELS = ["first (scan)", "second (scan)", "third (radix sort)"]


def run(library: str, shape: tuple[str, int, int], **variables: str) -> list[float]:
    script = Path(__file__).with_name("first_launches.py")
    # The driver's own cache would spare the later runs their link.
    quiet = {"CUDA_CACHE_DISABLE": "1", "NUMBA_CUDA_LOW_OCCUPANCY_WARNINGS": "0"}
    command = [sys.executable, str(script), library, *map(str, shape)]
    seconds: list[float] = json.loads(
        subprocess.check_output(command, env=os.environ | quiet | variables)
    )
    return seconds


def measure(shape: tuple[str, int, int], peer: Path) -> list[list[float]]:
    """Return the seconds of the peer, of cuda.coop with an empty cache, and with a full one."""
    path = os.pathsep.join(filter(None, [str(peer), os.environ.get("PYTHONPATH")]))
    with tempfile.TemporaryDirectory() as cache:
        ours = [run("coop", shape, CUDA_COOP_CACHE_DIR=cache) for _ in range(2)]
    return [run("peer", shape, PYTHONPATH=path), *ours]


def report_row(
    kernel: str, shape: tuple[str, int, int], repeats: int, peer: float, cold: float, warm: float
) -> None:
    dtype, threads, items = shape
    aggregation = f"median of {repeats} processes" if repeats > 1 else "one process each"
    conditions = {"shape": f"{threads} x {items}", "dtype": dtype, "aggregation": aggregation}
    for column, value, unit in [
        ("Peer", peer, "s"),
        ("cuda.coop", cold, "s"),
        ("Speed-up", peer / cold, "x"),
        ("From the disk cache", warm, "s"),
    ]:
        report(f"{kernel}, {dtype}/{column}", value, unit, **conditions)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("peer", type=Path, help="the folder that holds cuda-cccl 1.1.1")
    parser.add_argument("--repeats", type=int, default=3, help="processes to take the median of")
    options = parser.parse_args()
    run("coop", SHAPES[0], CUDA_COOP_CACHE_SIZE="0")  # Brings the compilers into the file cache.
    for shape in SHAPES if can_time() else []:
        medians = np.median([measure(shape, options.peer) for _ in range(options.repeats)], axis=0)
        for kernel, seconds in zip(KERNELS, medians.T, strict=True):
            report_row(kernel, shape, options.repeats, *seconds)


if __name__ == "__main__":
    main()
