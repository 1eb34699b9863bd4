"""Just enough of C++'s grammar to split, tidy and highlight any declaration.

Nothing here can fail: text that is no valid C++ comes back with all of its characters.
"""

from __future__ import annotations

import functools
import re

from doxproof.cpp.lexer import tokenize

# A declaration is split for several purposes, and a library repeats its types.
_REMEMBERED = 1024
_CLOSERS = {")": "(", "]": "[", "}": "{"}
KEYWORDS = frozenset(
    """alignas alignof and class concept const const_cast consteval constexpr constinit decltype
    default delete dynamic_cast enum explicit extern false final friend inline mutable namespace
    new noexcept not nullptr operator or override private protected public reinterpret_cast
    requires restrict return sizeof static static_cast struct template this thread_local throw true
    typedef typename union using virtual volatile __restrict __restrict__ __grid_constant__
    __host__ __device__ __global__ __shared__ __constant__ __managed__ __forceinline__ __noinline__
    __launch_bounds__ __maxnreg__ __cluster_dims__ __align__""".split()  # noqa: SIM905
)
TYPES = frozenset(
    """auto bool char char8_t char16_t char32_t double float int long short signed unsigned void
    wchar_t __int128""".split()  # noqa: SIM905
)


def brackets(tokens: list[str]) -> dict[int, int]:
    """Pair each opening bracket with its closing one. An unpaired ``<`` is a comparison."""
    pairs: dict[int, int] = {}
    opened: list[int] = []
    before = ""
    for index, token in enumerate(tokens):
        if token in "([{" or (token == "<" and before.isidentifier() and before != "operator"):
            opened.append(index)
        elif token == ">" and opened and tokens[opened[-1]] == "<":
            pairs[opened.pop()] = index
        elif token in _CLOSERS:
            while opened and tokens[opened[-1]] == "<":
                opened.pop()
            if opened and tokens[opened[-1]] == _CLOSERS[token]:
                pairs[opened.pop()] = index
        if not token.isspace():
            before = token
    return pairs


def outermost(tokens: list[str]) -> list[tuple[int, int]]:
    """Return the first and last index of each token or bracketed group at the top level."""
    pairs, spans, index = brackets(tokens), [], 0
    while index < len(tokens):
        spans.append((index, pairs.get(index, index)))
        index = spans[-1][1] + 1
    return spans


def groups(text: str) -> list[str]:
    """Return the top-level tokens, with each bracketed group as one."""
    return list(_groups(text))


@functools.lru_cache(_REMEMBERED)
def _groups(text: str) -> tuple[str, ...]:
    tokens = tokenize(text)
    return tuple("".join(tokens[first : last + 1]) for first, last in outermost(tokens))


def split(text: str, separator: str) -> list[str]:
    """Split at a token, outside brackets."""
    parts = [""]
    for group in groups(text):
        if group == separator:
            parts.append("")
        else:
            parts[-1] += group
    return [part.strip() for part in parts]


@functools.lru_cache(_REMEMBERED)
def tidy(text: str) -> str:
    """Undo Doxygen's spacing: ``vector< int >`` becomes ``vector<int>``."""
    tokens = [
        " " if token.isspace() else token
        for token in tokenize(re.sub(r"(?<=\w)::\s+(?=\w)", "::", text.strip()))
    ]
    if "<" in text:
        for first, last in brackets(tokens).items():
            for index in (first + 1, last - 1):
                if tokens[first] == "<" and tokens[index] == " ":
                    tokens[index] = ""
    return "".join(tokens)
