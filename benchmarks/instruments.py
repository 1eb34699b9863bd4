"""Show what doxproof's instruments do to a time, and that its timed run is free of that.

Each program runs three ways: observed, timed, and with no doxproof at all. It needs a free GPU.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

CUDA = r"""
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

__global__ void nothing() {}

template <typename Work>
void report(const char* name, int calls, Work work) {
  std::vector<double> times;
  for (int round = 0; round < 301; ++round) {
    const auto start = std::chrono::steady_clock::now();
    for (int call = 0; call < calls; ++call) work();
    const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
    times.push_back(time.count() / calls);
    cudaDeviceSynchronize();
  }
  std::sort(times.begin(), times.end());
  printf("measured: {\"name\": \"%s\", \"value\": %g}\n", name, times[150]);
  const char* way = getenv("DOXPROOF_EVENTS") ? "observed" : "plain";
  if (getenv("DOXPROOF_TIMED")) way = "timed";
  fprintf(fopen(getenv("LOG"), "a"), "[\"%s\", \"%s\", %g]\n", name, way, times[150]);
}

int main() {
  report("CUDA C++ launch, us", 500, [] { nothing<<<1, 1>>>(); });
  report("C++ host loop, us", 10, [] {
    static volatile unsigned state = 1;
    for (int step = 0; step < 10000; ++step) state = state % 2 ? 3 * state + 1 : state / 2;
  });
}
"""
NUMBA = """
import json, os, statistics, time
from numba import cuda

def report(name, scale, calls, rounds, work):
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        for _ in range(calls):
            work()
        times.append(scale * (time.perf_counter() - start) / calls)
        cuda.synchronize()
    print("measured:", json.dumps({"name": name, "value": statistics.median(times)}))
    way = "observed" if "DOXPROOF_EVENTS" in os.environ else "plain"
    with open(os.environ["LOG"], "a") as log:
        way = "timed" if "DOXPROOF_TIMED" in os.environ else way
        print(json.dumps([name, way, statistics.median(times)]), file=log)

@cuda.jit
def fill(out):
    out[0] = 1

out, launch = cuda.device_array(1), fill[256, 32]
report("numba-cuda first compile, ms", 1e3, 1, 1, lambda: launch(out))
report("numba-cuda launch, us", 1e6, 200, 51, lambda: launch(out))
"""
WAYS = ("plain", "timed", "observed")


def main():
    with tempfile.TemporaryDirectory() as folder:
        root, log = Path(folder, "project"), Path(folder, "log")
        (root / "docs").mkdir(parents=True)
        conf = 'extensions = ["doxproof"]\ndoxproof_flags = {"cuda": ["-O2"]}\n'
        page = "Times\n=====\n\n.. measured-table:: ../a.cu\n.. measured-table:: ../b.py\n"
        files = {"a.cu": CUDA, "b.py": NUMBA, "docs/conf.py": conf, "docs/index.rst": page}
        for name, text in files.items():
            (root / name).write_text(text)
        for command in (
            ["nvcc", "-O2", "-arch=native", "a.cu", "-o", "a"],
            ["./a"],
            [sys.executable, "b.py"],
            [sys.executable, "-m", "doxproof", "check", "-j1", "--require-gpu"],
        ):
            subprocess.run(command, cwd=root, env=os.environ | {"LOG": str(log)}, check=True)
        times = defaultdict(dict)
        for name, way, value in map(json.loads, log.read_text().splitlines()):
            times[name][way] = value
    print(f"{'':30}", *(f"{way:>10}" for way in WAYS))
    for name, found in times.items():
        print(f"{name:30}", *(f"{found[way]:10.4g}" for way in WAYS))


if __name__ == "__main__":
    main()
