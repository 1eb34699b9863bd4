"""What the two Numba back ends share. It imports neither: each describes itself (``dialect``).

A kernel that mentions cuda.coop is compiled when it is launched, once for each block shape and
each value of the arguments that primitives need as constants (``family``). Two passes join the
compiler's pipeline (``passes``). The first inlines the device functions that use cuda.coop
(``inlining``). The second finds the calls (``sites``), works out their constants (``constants``)
and the payloads' types (``inference``), and validates them. Each call is lowered to a call of a
generated C++ function (``emitter``), which is linked in as LTO-IR (``compilation``).
"""
