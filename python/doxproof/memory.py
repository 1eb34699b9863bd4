"""Give freed memory back to the system."""

from __future__ import annotations

import ctypes
import os


def return_freed() -> None:
    """glibc keeps what libxml2 and long texts have freed, and Python's objects cannot use it."""
    if os.name == "posix" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
