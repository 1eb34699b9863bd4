"""Kernel lines that try the rows of the support table which only the CUTLASS DSL can express."""

from cuda.coop._core.support import Feature

_SWIZZLE = "cute.make_swizzle(2, 4, 3)"
_COMPOSED = f"cute.make_composed_layout({_SWIZZLE}, 0, cute.make_layout(256))"
_LOAD = "coop.load(block, cute.make_tensor({}, {}), items)"
_NODE = {"_launch_emitter": lambda *_, **__: None}

# The row, the line, and the options of its compilation and its launch.
LIMITS = [
    (Feature.RECORDS, "coop.ThreadData(1, np.dtype([('a', 'i4')]))", {}),
    (Feature.SWIZZLES, _LOAD.format(f"cute.recast_ptr(ints.iterator, {_SWIZZLE})", 256), {}),
    (Feature.SWIZZLES, _LOAD.format("ints.iterator", _COMPOSED), {}),
    (Feature.PTXAS_OPTIONS, "pass", {"options": "--ptxas-options=-O2"}),
    (Feature.PYIR, "pass", {"pyir": True}),
    (Feature.GRAPH_NODES, "coop.this_grid().sync()", _NODE),
    (Feature.GRAPH_NODES, "coop.sum(block, 1, temp_storage=coop.TempStorage(60_000))", _NODE),
]
