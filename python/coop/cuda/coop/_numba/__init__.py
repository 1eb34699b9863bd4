"""The numba-cuda back end. ``_numba_frontend`` does the analysis, and lists the stages."""

from types import ModuleType


def attach(numba_cuda: ModuleType) -> None:
    """Teach a freshly imported ``numba.cuda`` about cuda.coop."""
    # The simulator compiles nothing: the public functions run the model themselves.
    if not numba_cuda.config.ENABLE_CUDASIM:
        from cuda.coop._numba import seam

        seam.install()
