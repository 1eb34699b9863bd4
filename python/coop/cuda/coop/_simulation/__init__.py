"""A plain Python model of the primitives, on which kernels run under a simulator.

The threads of a group meet (``threads``), the last to arrive validates the call and computes the
whole tile (``collective``, ``primitives``), and each leaves with its share. What CUB leaves
undefined is filled with a conspicuous value (``items``).
"""
