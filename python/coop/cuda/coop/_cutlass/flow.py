"""Which operations of a traced kernel may run after which. Its control flow is all structured."""

from typing import Any

from cuda.coop._cutlass.seam import ir

LOOPS = ("scf.for", "scf.while")
_ASKED_ABOUT = ("scf.", "llvm.call", "llvm.getelementptr")


def definer(value: Any) -> Any:
    """Return the operation that has a value as its result, or as an argument of its body."""
    owner = value.owner
    return (owner.owner if isinstance(owner, ir.Block) else owner).operation


class Flow:
    """The order of a function's operations. One with a body counts as running before it.

    An operation's hash is that of its content, so ask all questions before changing any.
    """

    def __init__(self, function: Any) -> None:
        self._order: dict[Any, int] = {}
        self._around: dict[Any, dict[Any, int]] = {}
        self._visit(function, {})

    def _visit(self, op: Any, around: dict[Any, int]) -> None:
        self._order[op], self._around[op] = len(self._order), around
        for index, region in enumerate(op.regions):
            inside = {**around, op: index}
            for block in region.blocks:
                for child in block.operations:
                    if child.regions or child.operation.name.startswith(_ASKED_ABOUT):
                        self._visit(child.operation, inside)

    def loops(self, op: Any) -> set[Any]:
        """Return the loops around an operation."""
        return {outer for outer in self._around[op] if outer.name in LOOPS}

    def remakers(self, value: Any) -> set[Any]:
        """Return the loops in each of whose turns a value is a new one."""
        op = definer(value)
        return self.loops(op) | ({op} if isinstance(value.owner, ir.Block) else set())

    def is_in_scope(self, value: Any, op: Any) -> bool:
        """Whether an operation could use a value."""
        owner, around = definer(value), self._around[op]
        if isinstance(value.owner, ir.Block):
            return owner in around and value.owner == owner.regions[around[owner]].blocks[0]
        is_earlier = self._order[owner] < self._order[op] and owner not in around
        return is_earlier and self._around[owner].items() <= around.items()

    def follows(self, later: Any, earlier: Any, *, within_life_of: Any = None) -> bool:
        """Whether ``later`` may run after ``earlier``, and before that value is made anew."""
        repeating = self.loops(later) & self.loops(earlier)
        if within_life_of is not None:
            repeating -= self.remakers(within_life_of)
        arms = self._around[earlier]
        apart = any(
            outer.name == "scf.if" and arms.get(outer, arm) != arm
            for outer, arm in self._around[later].items()
        )
        return bool(repeating) or (not apart and self._order[later] > self._order[earlier])
