"""The conformance suite: kernels with NumPy references, written once for every language.

A module under ``dsls/`` drives one language. It has ``LANGUAGE``, the decorators ``kernel`` and
``device``, the device functions ``block_index`` and ``thread_index``, and ``launch`` and ``link``.
"""

import functools
import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType

# Each driver, and the module that it needs.
DRIVERS = {"numba_cuda": "numba", "numba_mlir": "numba_cuda_mlir", "cutlass_dsl": "cutlass"}
_FAMILIES = Path(__file__).with_name("families")


@functools.cache
def load(driver):
    """Return a driver and its cases. ``families/`` is imported anew, with the driver as ``dsl``."""
    package = ModuleType(f"coop_cases_in_{driver}")
    package.__path__, package.dsl = [str(_FAMILIES)], import_module(f"coop_cases.dsls.{driver}")
    sys.modules[package.__name__] = package
    for family in sorted(_FAMILIES.glob("*.py")):
        import_module(f"{package.__name__}.{family.stem}")
    return package.dsl, package.registry.CASES
