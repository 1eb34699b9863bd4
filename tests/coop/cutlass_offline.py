"""Compiles and links kernels of the CUTLASS DSL for a GPU that is not there."""

import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest
from cuda.pathfinder import find_nvidia_binary_utility
from cutlass import cute


@dataclass(frozen=True)
class Linked:
    cubin: bytes

    @property
    def functions(self):
        """The functions that were not inlined into a kernel."""
        names = re.findall(rb"\0(?:\.text\.|\$\w+\$)(?!kernel)([\w$]+)", self.cubin)
        return sorted({name.decode() for name in names})

    def disassembly(self):
        program = find_nvidia_binary_utility("nvdisasm") or pytest.skip("needs nvdisasm")
        with tempfile.NamedTemporaryFile(suffix=".cubin") as file:
            Path(file.name).write_bytes(self.cubin)
            return subprocess.check_output([program, file.name], text=True)

    def count(self, *instructions):
        return len(re.findall(rf" (?:{'|'.join(instructions)})\b", self.disassembly()))


def linked(launcher, *args, options="", architecture="sm_90a", pyir=False):
    compiler = cute.compile[cute.FrontendNext] if pyir else cute.compile
    with tempfile.TemporaryDirectory() as folder:
        options += f" --gpu-arch={architecture} --keep-cubin --dump-dir={folder}"
        compiler(launcher, *args, options=options)
        (cubin,) = Path(folder).glob("*.cubin")
        return Linked(cubin.read_bytes())
