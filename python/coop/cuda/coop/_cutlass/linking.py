"""Completes a traced kernel: its C++ unit, and what that needs of the launch."""

import functools
import hashlib
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from cuda.pathfinder import find_static_lib

from cuda.coop._core.errors import Location
from cuda.coop._core.storage import STATIC_LIMIT, Region, padded_bytes, require_shared_memory
from cuda.coop._cpp import nvrtc
from cuda.coop._cpp.build import build
from cuda.coop._cpp.source import DYNAMIC_BYTES, SCRATCH_BYTES, Source, Step, Unit
from cuda.coop._cutlass.seam import cuda_version
from cuda.coop._cutlass.seam.launch import Launch


class Library:
    """Code in a file that has no name, since the DSL links only files.

    Nothing is left behind, and the path has none of the spaces and commas that the DSL splits at.
    """

    def __init__(self, code: bytes) -> None:
        self._file = os.fdopen(os.memfd_create("cuda-coop"), "wb")
        self._file.write(code)
        self._file.flush()
        self._digest = hashlib.sha256(code).hexdigest()

    def __del__(self) -> None:
        self._file.close()

    def add_to(self, launch: Launch) -> None:
        launch.link(f"/proc/self/fd/{self._file.fileno()}", self._digest)


def require_linker() -> None:
    """Refuse an NVRTC whose code the DSL's linker would reject."""
    if not hasattr(os, "memfd_create"):
        raise ImportError("cuda.coop supports the CUTLASS DSL on Linux only")
    linker, compiler = cuda_version(), nvrtc.version()
    if linker[0] != compiler[0] or linker < compiler:
        found = ("{}.{}".format(*version) for version in (linker, compiler))
        raise ImportError(
            "the CUTLASS DSL has loaded its libraries for CUDA {}, which cannot link the code that "
            "cuda.coop compiles with NVRTC {}. ".format(*found)
            + "Run: pip install 'cuda-coop[cu13,cutlass]', and use a driver for CUDA 13"
        )


def link(launch: Launch, steps: Sequence[Step], regions: Mapping[Region, Location]) -> Library:
    """Compile the unit and link it. Keep the result until the DSL has compiled the kernel."""
    launch.avoid_assembler_options()
    own = padded_bytes(launch.own_static_arrays())
    unit = Unit(steps, STATIC_LIMIT - own)
    library, answers = _build(unit.source(), launch.capability)
    unit.require_room(answers, regions)
    scratch = max(answers[SCRATCH_BYTES], answers[DYNAMIC_BYTES])
    require_shared_memory(launch.capability, scratch, own + launch.own_dynamic_bytes())
    if answers[DYNAMIC_BYTES]:
        launch.add_dynamic_bytes(answers[DYNAMIC_BYTES])
    if any(step.syncs_grid for step in steps):
        launch.make_cooperative()
        _device_runtime().add_to(launch)
    library.add_to(launch)
    return library


# A launcher that is called directly is traced again at every call.
@functools.lru_cache(maxsize=64)
def _build(source: Source, capability: tuple[int, int]) -> tuple[Library, dict[str, int]]:
    compiled = build(source, capability, fastmath=False)
    return Library(compiled.ltoir), compiled.answers


@functools.cache
def _device_runtime() -> Library:
    return Library(Path(find_static_lib("cudadevrt")).read_bytes())
