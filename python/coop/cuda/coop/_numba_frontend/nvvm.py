"""Edits to a kernel's NVVM IR that both languages need."""

import re

DEBUG_FLAG = re.compile(r'i32 2(, !"Debug Info Version")')


def linkable(module: str) -> str:
    """With line information, the linker refuses this flag unless it merges as NVRTC's does."""
    return DEBUG_FLAG.sub(r"i32 1\1", module)
