"""Runs NVRTC."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from cuda.bindings import nvrtc

from cuda.coop._cpp.source import Source


@dataclass(frozen=True)
class Compiled:
    """LTO-IR, and the answers to its source's questions."""

    ltoir: bytes
    answers: dict[str, int]


def version() -> tuple[int, int]:
    major, minor = _checked(nvrtc.nvrtcVersion())
    return major, minor


def compile_source(source: Source, options: Sequence[str]) -> Compiled:
    """Compile to LTO-IR."""
    names = {
        question: f"&coop::detail::report<{question}>".encode() for question in source.questions
    }
    with _program(source.text) as program:
        for name in names.values():
            _checked(nvrtc.nvrtcAddNameExpression(program, name))
        (status,) = nvrtc.nvrtcCompileProgram(program, len(options), [*map(str.encode, options)])
        if status != nvrtc.nvrtcResult.NVRTC_SUCCESS:
            log = _read(program, nvrtc.nvrtcGetProgramLogSize, nvrtc.nvrtcGetProgramLog)
            raise RuntimeError(
                f"NVRTC failed on the code that cuda.coop generated:\n"
                f"{log.decode(errors='replace')}\n{source.text}"
            )
        answers = {question: _answer(program, name) for question, name in names.items()}
        return Compiled(_read(program, nvrtc.nvrtcGetLTOIRSize, nvrtc.nvrtcGetLTOIR), answers)


@contextmanager
def _program(text: str) -> Iterator[Any]:
    (program,) = _checked(nvrtc.nvrtcCreateProgram(text.encode(), b"cuda_coop.cu", 0, [], []))
    try:
        yield program
    finally:
        nvrtc.nvrtcDestroyProgram(program)


def _answer(program: Any, name: bytes) -> int:
    (mangled,) = _checked(nvrtc.nvrtcGetLoweredName(program, name))
    (number,) = re.findall(rb"reportIL[my](\d+)E", mangled)
    return int(number)


def _read(program: Any, get_size: Any, get_content: Any) -> bytes:
    content = bytearray(*_checked(get_size(program)))
    _checked(get_content(program, content))
    return bytes(content)


def _checked(result: tuple[Any, ...]) -> tuple[Any, ...]:
    if result[0] != nvrtc.nvrtcResult.NVRTC_SUCCESS:
        raise RuntimeError(f"NVRTC reported {result[0].name}")
    return result[1:]
