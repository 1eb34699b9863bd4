"""What is known about the kernel that is being compiled, shared between the stages."""

import math
from dataclasses import dataclass, field
from typing import Any

from cuda.coop._core.errors import Location, blame
from cuda.coop._core.storage import STATIC_LIMIT, Region, padded_bytes, require_shared_memory
from cuda.coop._cpp.build import build
from cuda.coop._cpp.source import DYNAMIC_BYTES, SCRATCH_BYTES, Step, Unit
from cuda.coop._numba_frontend.dialect import Dialect

READ_DYNAMIC_SIZE = "mov.u32 $0, %dynamic_smem_size;"


@dataclass
class Compilation:
    """One kernel, for one launch."""

    numba: Dialect
    function: Any
    options: dict[str, Any]
    block: tuple[int, int, int]
    capability: tuple[int, int]
    integers: dict[int, Any]
    """The launch's integer and boolean arguments, by position."""
    specialised: set[int] = field(default_factory=set)
    """The positions of those that the code has come to depend on."""
    followers: dict[int, frozenset[int]] = field(default_factory=dict)
    steps: list[Step] = field(default_factory=list)
    regions: dict[Region, Location] = field(default_factory=dict)
    own_bytes: int = 0
    """The size of the kernel's own static shared arrays."""
    scratch_bytes: int = 0
    dynamic_bytes: int = 0
    """What each launch must add to its dynamic shared memory for the scratch."""

    @property
    def target(self) -> tuple[int, int]:
        """The compute capability to compile for, which is older if the GPU is newer than NVRTC."""
        major, minor = self.numba.nvrtc.find_closest_arch(self.capability)
        return major, minor

    @property
    def fastmath(self) -> bool:
        return bool(self.options.get("fastmath"))

    @property
    def inferred_bounds(self) -> int | None:
        """The launch bounds to add, unless the user has set bounds or a register cap."""
        is_free = self.options.get("launch_bounds") is None
        return math.prod(self.block) if is_free and not self.options.get("max_registers") else None

    @property
    def syncs_grid(self) -> bool:
        return any(step.syncs_grid for step in self.steps)

    def blamed(self) -> Any:
        """Return a context that blames a misuse on the kernel as a whole."""
        code = self.function.__code__
        location = Location(code.co_filename, code.co_firstlineno)
        return blame(location, f"kernel {self.function.__name__}")

    def build_unit(self, shared_arrays: list[tuple[int, int]]) -> bytes | None:
        """Return the LTO-IR of the lowered calls, given each shared array's size and alignment."""
        self.own_bytes = padded_bytes(shared_arrays)
        ltoir = self._compile_steps() if self.steps else None
        self.require_room(0)
        return ltoir

    def require_room(self, sharedmem: int) -> None:
        """Refuse a launch whose dynamic shared memory does not fit beside the rest."""
        scratch = max(self.scratch_bytes, self.dynamic_bytes)
        with self.blamed():
            require_shared_memory(self.capability, scratch, self.own_bytes + sharedmem)

    def without_scratch(self, code: str) -> str:
        """Make the kernel's own dynamic arrays end where the scratch memory begins."""
        if not self.dynamic_bytes:
            return code
        shortened = f"{READ_DYNAMIC_SIZE} sub.u32 $0, $0, {self.dynamic_bytes};"
        return code.replace(READ_DYNAMIC_SIZE, shortened)

    def _compile_steps(self) -> bytes:
        unit = Unit(self.steps, STATIC_LIMIT - self.own_bytes)
        compiled = build(unit.source(), self.target, fastmath=self.fastmath)
        unit.require_room(compiled.answers, self.regions)
        self.scratch_bytes = compiled.answers[SCRATCH_BYTES]
        self.dynamic_bytes = compiled.answers[DYNAMIC_BYTES]
        return compiled.ltoir
