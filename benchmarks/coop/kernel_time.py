"""Times cuda.coop's kernels against the best of the same in CUB, built by nvcc.

Arguments choose among the languages: numba-cuda, MLIR, CUTLASS.
"""

import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack
from multiprocessing import get_context
from pathlib import Path

import baseline
from contest import LANGUAGES, LAUNCHES, Contest
from numba import cuda
from steps import ITEMS, THREADS

sys.path.append(str(Path(__file__).parents[2] / "examples"))
from measuring import can_time, report, timing

CONDITIONS = {
    "shape": f"2^26 - 77 items, {ITEMS} to each of a block's {THREADS} threads",
    "aggregation": timing(LAUNCHES),
}

# A language compiles one kernel at a time, so each contest has a process to itself.
contest = None


def compile_kernels(language, dtype):
    global contest
    contest = Contest(language, dtype)


def check(cubins):
    contest.check(cubins)


def measure():
    return contest.microseconds()


def build_baselines():
    architecture = "sm_{}{}".format(*cuda.get_current_device().compute_capability)
    with ThreadPoolExecutor() as pool:
        builds = {
            dtype: [pool.submit(baseline.build, dtype, way, architecture) for way in (False, True)]
            for dtype in baseline.TYPES
        }
    return {dtype: [build.result() for build in both] for dtype, both in builds.items()}


def main():
    languages = sys.argv[1:] or list(LANGUAGES)
    if not can_time():
        # compute-sanitizer stalls on many processes at once.
        Contest(languages[0], "int16")
        return
    with ExitStack() as stack:
        workers = {
            (language, dtype): stack.enter_context(ProcessPoolExecutor(1, get_context("spawn")))
            for dtype in baseline.TYPES
            for language in languages
        }
        jobs = [worker.submit(compile_kernels, *key) for key, worker in workers.items()]
        cubins = build_baselines()
        jobs += [worker.submit(check, cubins[dtype]) for (_, dtype), worker in workers.items()]
        for job in jobs:
            job.result()
        ratios = []
        for (language, dtype), worker in workers.items():
            for step, (theirs, ours) in worker.submit(measure).result().items():
                if language == languages[0]:
                    report(f"{step}, {dtype}/CUB", theirs, "µs", dtype=dtype, **CONDITIONS)
                report(f"{step}, {dtype}/{language}", ours / theirs, "x", dtype=dtype, **CONDITIONS)
                ratios.append(ours / theirs)
    overall = {"shape": "all rows", "dtype": ", ".join(baseline.TYPES)}
    report("worst ratio", max(ratios), "x", aggregation="maximum", **overall)
    report("best ratio", min(ratios), "x", aggregation="minimum", **overall)


if __name__ == "__main__":
    main()
