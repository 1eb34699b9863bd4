"""Kernels with NumPy references. They run on a GPU and in the simulator, and compile offline."""

from coop_cases import counting, folding, language, movement, neighbours, order  # noqa: F401
from coop_cases.harness import CASES

__all__ = ["CASES"]
