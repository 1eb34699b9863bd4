"""The options of payloads and of scratch memory, and the limits of each GPU."""

from collections.abc import Sequence
from dataclasses import dataclass

from cuda.coop._core.roles import Choice, Flag, Integer

STATIC_LIMIT = 48 * 1024
SCRATCH_ALIGNMENT = 16
OLDEST_GPU = (7, 5)
_OLDEST_WITH_CLUSTERS = (9, 0)

# Shared memory a block can opt in to, in KiB. GPUs that are not listed have 99.
_SHARED_KIB = {
    (7, 5): 64,
    (8, 0): 163,
    (8, 7): 163,
    (9, 0): 227,
    (10, 0): 227,
    (10, 3): 227,
    (11, 0): 227,
}


@dataclass(frozen=True, eq=False)
class Region:
    """A piece of scratch memory: one TempStorage, or the kernel's default."""

    size_in_bytes: int | None = None
    alignment: int | None = None
    auto_sync: bool = True
    sharing: str = "shared"

    def __post_init__(self) -> None:
        if self.size_in_bytes is not None:
            Integer(1).check("size_in_bytes", self.size_in_bytes, {})
        check_alignment(self.alignment)
        Flag().check("auto_sync", self.auto_sync, {})
        Choice(("shared", "exclusive")).check("sharing", self.sharing, {})

    def require_room(self, needed: int) -> None:
        """Refuse a stated size that the region's primitives exceed."""
        if self.size_in_bytes is not None and needed > self.size_in_bytes:
            raise ValueError(
                f"its primitives need {needed} bytes, but size_in_bytes is {self.size_in_bytes}. "
                "Raise it, or leave it out"
            )


def check_alignment(alignment: int | None) -> None:
    """Refuse an alignment that is not a power of two."""
    if alignment is not None:
        Integer(1).check("alignment", alignment, {})
        if alignment & (alignment - 1):
            raise ValueError(f"alignment must be a power of two, not {alignment}")


def padded_bytes(arrays: Sequence[tuple[int, int]]) -> int:
    """Return an upper bound on the room for static arrays, given each one's size and alignment."""
    padding = max([SCRATCH_ALIGNMENT, *(alignment for _, alignment in arrays)])
    return sum(-(-size // padding) * padding for size, _ in arrays)


def require_gpu(capability: tuple[int, int], *, clusters: bool = False) -> None:
    """Refuse a GPU that is too old."""
    oldest = _OLDEST_WITH_CLUSTERS if clusters else OLDEST_GPU
    if capability < oldest:
        needed, found = ("{}.{}".format(*version) for version in (oldest, capability))
        raise NotImplementedError(
            f"this needs a GPU of compute capability {needed} or newer, and this one has {found}"
        )


def require_shared_memory(capability: tuple[int, int], scratch: int, own: int) -> None:
    """Refuse a kernel whose scratch and own shared memory do not fit in a block."""
    limit = _SHARED_KIB.get(capability, 99) * 1024
    if scratch + own > limit:
        raise ValueError(
            f"the kernel needs {scratch + own} bytes of shared memory ({scratch} for scratch), but "
            f"a block of this GPU has {limit}. Use fewer threads or items per thread, or an "
            "algorithm that needs less"
        )
