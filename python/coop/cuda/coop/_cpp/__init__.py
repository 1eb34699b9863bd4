"""From the valid calls of a kernel to C++, and from there to LTO-IR."""
