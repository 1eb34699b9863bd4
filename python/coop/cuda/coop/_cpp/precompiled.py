"""A precompiled header for the includes that every generated unit starts with.

NVRTC's precompiled headers hold addresses, so they serve only the process that made them. The
file is large, so it is deleted at once and reached through its descriptor: nothing is left behind,
however the process ends.
"""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from threading import Thread

from cuda.coop._cpp import nvrtc
from cuda.coop._cpp.source import PREAMBLE, Source

_DESCRIPTORS = Path("/proc/self/fd")


class PrecompiledHeader:
    """The header for one set of options. Making it takes twice as long as compiling without it."""

    def __init__(self, options: Sequence[str]) -> None:
        self._options = options
        self._has_compiled = False
        self._maker: Thread | None = None
        self._use: list[str] = []

    def start(self) -> None:
        """Begin to make the header in the background, unless that was done before."""
        if self._maker is None:
            self._maker = Thread(target=self._make, name="cuda.coop precompiled header")
            self._maker.start()

    def wait(self) -> None:
        if self._maker:
            self._maker.join()

    def compile(self, source: Source) -> nvrtc.Compiled:
        """Compile a unit. A process's second is reason enough to make the header."""
        if self._has_compiled:
            self.start()
        self._has_compiled = True
        self.wait()
        return nvrtc.compile_source(source, [*self._options, *self._use])

    def _make(self) -> None:
        if not _DESCRIPTORS.is_dir():
            return
        try:
            with tempfile.TemporaryDirectory(prefix="cuda-coop-") as folder:
                path = Path(folder, "preamble.pch")
                nvrtc.compile_source(Source(PREAMBLE, ()), [*self._options, f"--create-pch={path}"])
                descriptor = os.open(path, os.O_RDONLY)
        except (OSError, RuntimeError):
            return  # No room for it, most likely. Compiling is then slower, and still right.
        self._use = [f"--use-pch={_DESCRIPTORS / str(descriptor)}"]
