"""Groups of threads, as they are known once the block's shape is."""

import math
from dataclasses import dataclass, replace

from cuda.coop._core.roles import Integer

WARP_THREADS = 32


@dataclass(frozen=True)
class Group:
    """A thread, warp, block, cluster or grid. A logical warp is a warp of smaller width."""

    kind: str
    block: tuple[int, int, int]
    width: int = WARP_THREADS

    @property
    def block_threads(self) -> int:
        return math.prod(self.block)

    @property
    def spans_blocks(self) -> bool:
        return self.kind in ("cluster", "grid")

    @property
    def size(self) -> int:
        """The group's threads within one block."""
        return {"thread": 1, "warp": self.width}.get(self.kind, self.block_threads)

    def group_by(self, threads: int) -> "Group":
        """Return the logical warp of that many threads."""
        Integer(1).check("threads", threads, {})
        if self.kind not in ("warp", "block"):
            raise NotImplementedError(f"a {self.kind} cannot be divided; divide a warp or a block")
        if self.size % threads:
            raise ValueError(f"{threads} threads do not divide a {self.kind} of {self.size}")
        if WARP_THREADS % threads:
            raise NotImplementedError(
                f"a logical warp has 1, 2, 4, 8, 16 or 32 threads, not {threads}"
            )
        return replace(self, kind="warp", width=int(threads))
