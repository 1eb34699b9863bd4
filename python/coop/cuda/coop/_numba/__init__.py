"""The numba-cuda back end. Nothing outside this package touches Numba.

A kernel that mentions cuda.coop is compiled when it is launched, once for each block shape and
each value of the arguments that primitives need as constants (``kernels``). Two passes join
Numba's pipeline (``seam``). The first inlines the device functions that use cuda.coop
(``inlining``). The second finds the calls (``sites``), works out their constants (``constants``)
and the payloads' types (``inference``), and validates them. Each call is lowered to a call of a
generated C++ function (``lowering``), which is linked in as LTO-IR (``linking``).
"""

from types import ModuleType


def attach(numba_cuda: ModuleType) -> None:
    """Teach a freshly imported ``numba.cuda`` about cuda.coop."""
    # The simulator compiles nothing: the public functions run the model themselves.
    if not numba_cuda.config.ENABLE_CUDASIM:
        from cuda.coop._numba import seam

        seam.install()
