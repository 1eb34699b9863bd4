"""Times a scan and a radix sort in the other kernel languages against nvcc's.

Arguments choose among them: numba_mlir, cutlass.
"""

import sys
from importlib import import_module

from against_nvcc import compare

LANGUAGES = {"numba_mlir": "MLIR", "cutlass": "CUTLASS"}

chosen = sys.argv[1:] or LANGUAGES
contenders = {LANGUAGES[name]: import_module(f"{name}_kernels").prepare for name in chosen}
compare(["scan", "radix_sort"], contenders)
