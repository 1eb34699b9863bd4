"""Turns generated source into LTO-IR, from the disk cache if it is there."""

import functools
import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import metadata
from pathlib import Path

from cuda.coop._cpp import nvrtc
from cuda.coop._cpp.cache import DiskCache
from cuda.coop._cpp.precompiled import PrecompiledHeader
from cuda.coop._cpp.source import PREAMBLE, Source

HEADERS = (Path(__file__).parent.parent / "cub_headers").resolve()
_INCLUDE = re.compile(r"^#include <(coop/.+)>", re.M)

# Their headers take a third of the compile time, so coop/numbers.cuh has its own 16-bit floats.
_UNUSED_TYPES = ("FP16", "BF16", "NVFP8", "INT128", "FLOAT128")


def build(source: Source, capability: tuple[int, int], *, fastmath: bool) -> nvrtc.Compiled:
    """Return the LTO-IR of a unit for a compute capability."""
    options = _options(capability, fastmath)
    key = _key(source.text, source.questions, options)
    cache = DiskCache.from_environment()
    if entry := cache.get(key):
        answers, _, ltoir = entry.partition(b"\n")
        return nvrtc.Compiled(ltoir, json.loads(answers))
    compiled = _header(options).compile(source)
    cache.put(key, json.dumps(compiled.answers).encode() + b"\n" + compiled.ltoir)
    return compiled


@contextmanager
def expecting(kernel: str, capability: tuple[int, int], *, fastmath: bool) -> Iterator[None]:
    """Make the precompiled header while the back end works its way to the call of ``build``.

    That is wasted if the unit turns out to be cached, so the cache also remembers which kernels it
    has seen. ``kernel`` need only tell most kernels apart: it affects time, never the code.
    """
    options = _options(capability, fastmath)
    key, cache = _key(PREAMBLE, "seen", kernel, options), DiskCache.from_environment()
    if cache.get(key) is not None:
        yield
        return
    header = _header(options)
    header.start()
    try:
        yield
    finally:
        header.wait()  # No thread outlives the compilation, so the process may fork or exit.
    cache.put(key, b"")


def _key(text: str, *identity: object) -> str:
    """Hash all that affects the code of this text."""
    return hashlib.sha256(
        json.dumps([text, identity, _included(text), _versions()]).encode()
    ).hexdigest()


def _options(capability: tuple[int, int], fastmath: bool) -> tuple[str, ...]:
    return (
        "--std=c++17",
        "--gpu-architecture=compute_{}{}".format(*capability),
        "--device-as-default-execution-space",  # CUB has lambdas that name no execution space.
        "--dlink-time-opt",
        "--relocatable-device-code=true",
        *(["--use_fast_math"] if fastmath else []),
        # nvcc's value. NVRTC gets 16, and spends 40% of its time in the macros that this unrolls.
        "-D_CCCL_META_UNROLL_LIMIT=10",
        *(f"-DCCCL_DISABLE_{name}_SUPPORT" for name in _UNUSED_TYPES),
    )


@functools.lru_cache(maxsize=8)
def _header(options: tuple[str, ...]) -> PrecompiledHeader:
    # The toolkit has a CUB of its own, which is not the one that cub_headers/ is written for.
    cccl = metadata.distribution("nvidia-cuda-cccl").locate_file("nvidia/cu13/include/cccl")
    return PrecompiledHeader([*options, f"-I{HEADERS}", f"-I{cccl}"])


def _included(text: str) -> list[str]:
    """Return the hash of each header of ours that the text includes, at any depth."""
    return [digest for name in _INCLUDE.findall(text) for digest in _digests(name)]


@functools.cache
def _digests(header: str) -> list[str]:
    text = (HEADERS / header).read_text(encoding="utf-8")
    return [hashlib.sha256(text.encode()).hexdigest(), *_included(text)]


@functools.cache
def _versions() -> list[object]:
    return [metadata.version("nvidia-cuda-cccl"), nvrtc.version()]
