"""The observer's Python half. Every interpreter that an example starts imports this first.

It imports doxproof only on request, as a project's own command may start another Python.
"""

from __future__ import annotations

import atexit
import faulthandler
import os
import re
import sys
from importlib import machinery, util
from types import FrameType, ModuleType

_CUDA_PACKAGES = re.compile(
    r"cu(da|df|graph|ml|pyx?|tlass)|numba\w*|nv(idia|math)|py(cuda|libcudf|nvml)"
    r"|rmm|torch|triton|warp"
)
_EVENTS = os.environ.get("DOXPROOF_EVENTS", os.devnull)
_PROJECT = os.environ.get("DOXPROOF_PROJECT", os.sep)
_PROBE = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))  # noqa: PTH120
# An example may put a mock in the place of one of these.
_open, _write, _close, _leave = os.open, os.write, os.close, os._exit


def note(kind: str, value: str = "") -> None:
    """Append an event, as the preloaded half does."""
    file = _open(_EVENTS, os.O_WRONLY | os.O_APPEND)
    _write(file, f"{kind} {value}\0".encode(errors="replace"))
    _close(file)


class _MissingPackages:
    """The last finder: what it is asked for is not installed."""

    @staticmethod
    def find_spec(name: str, *_: object) -> None:
        top, _dot, rest = name.partition(".")
        if not _CUDA_PACKAGES.fullmatch(top) or (rest and top not in ("cuda", "numba", "nvidia")):
            return
        frame: FrameType | None = sys._getframe(1)
        while frame and any(p in frame.f_code.co_filename for p in ("importlib", "_pytest/outc")):
            frame = frame.f_back
        # Many libraries try such imports in case they are there. Only the project's own count.
        asker = frame.f_code.co_filename if frame else ""
        if "site-packages" not in asker and asker.startswith((_PROJECT, "<doctest")):
            note("reach", f"import {name}")


def _is_own(path: str) -> bool:
    """Tell the project's code from that of an environment inside it, and from this probe."""
    if not path.startswith(_PROJECT):
        return path.startswith("<doctest")
    return not path.startswith(_PROBE) and "/lib/python3" not in path.removeprefix(_PROJECT[:-1])


def _note_languages() -> None:
    if "numba.cuda.simulator_init" in sys.modules:
        note("simulator")
    elif "numba.cuda" in sys.modules:
        note("language", "numba")
    if "numba_cuda_mlir.cuda" in sys.modules:
        note("language", "numba_mlir")
    if "cutlass.cute" in sys.modules:
        note("language", "cutlass")


def _note_and_leave(status: int) -> None:
    """The children of multiprocessing leave this way, with no exit handlers."""
    _note_languages()
    _leave(status)


def _turn_off_pool(cupy: ModuleType) -> None:
    """For a run under memcheck. No environment variable does that."""
    cupy.cuda.set_allocator(None)


def _run_the_hidden_sitecustomize() -> None:
    others = [entry for entry in sys.path if entry != os.path.dirname(__file__)]  # noqa: PTH120
    spec = machinery.PathFinder.find_spec(__name__, others)
    if spec and spec.loader:
        spec.loader.exec_module(util.module_from_spec(spec))


if __name__ == "sitecustomize":
    _run_the_hidden_sitecustomize()
    faulthandler.enable()
    after_import = __import__("doxproof_imports").after_import
    __import__("doxproof_uncaught").install(note, _is_own, after_import)
    sys.meta_path.append(_MissingPackages)
    atexit.register(_note_languages)
    os._exit = _note_and_leave  # type: ignore[assignment]
    __import__("doxproof_lookups").install(note)
    if "DOXPROOF_BYTECODE" in os.environ:
        __import__("doxproof_bytecode").install(os.environ["DOXPROOF_BYTECODE"])
    if "DOXPROOF_NO_POOLS" in os.environ:
        after_import("cupy", _turn_off_pool)
    if "NUMBA_ENABLE_CUDASIM" in os.environ:
        pause = __import__("doxproof_simulator").pause_between_polls
        after_import("numba.cuda.simulator.kernel", pause)
    if "DOXPROOF_LINES" in os.environ:
        __import__("doxproof_lines").install(note, _is_own)
    if "DOXPROOF_OFFLINE_ARCHITECTURE" in os.environ:
        from doxproof.runner.probe.offline import pretend_gpu

        languages = os.environ["DOXPROOF_OFFLINE_LANGUAGES"].split()
        pretend_gpu(languages, os.environ["DOXPROOF_OFFLINE_ARCHITECTURE"])
