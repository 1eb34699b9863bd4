"""Choose when memory is freed, and give it back to the system."""

from __future__ import annotations

import ctypes
import gc
import os

_YOUNG_OBJECTS = 400_000


def collect_seldom() -> None:
    """Start-up makes many objects and little garbage."""
    gc.set_threshold(_YOUNG_OBJECTS)


def return_freed() -> None:
    """glibc keeps what libxml2 and long texts have freed, and Python's objects cannot use it."""
    if os.name == "posix" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
