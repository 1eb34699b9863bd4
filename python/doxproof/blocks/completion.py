"""Make a translation unit of a block as people write it.

Includes, types and functions go to file scope, and statements into a function of ours.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from doxproof.blocks import ellipses, items, words
from doxproof.blocks.items import Item, Kind
from doxproof.blocks.words import Word

FUNCTION = "doxproof_statements"
# A type that any value converts to.
RESULT = "doxproof_result"
DEVICE_NAMES = frozenset(
    {"__shared__", "__syncthreads", "__syncwarp", "threadIdx", "blockIdx", "blockDim", "gridDim"}
)
_CONDITIONALS = {"if": 1, "ifdef": 1, "ifndef": 1, "endif": -1}
_HARMLESS = re.compile(
    r"#\s*(if|el|endif|define|undef|error|pragma\s+(unroll|omp|nv_exec_check|nv_diag_))"
)
# A pragma is part of the code that follows it.
_DIRECTIVE = re.compile(r"#(?!\s*pragma)")
_DEFINE = re.compile(r"#\s*(?:define|undef)\s+(\w+)")


class Piece(NamedTuple):
    """Code, and the index of the block's line on which it starts."""

    line: int
    text: str
    # False for what the completion has added.
    is_written: bool = True


@dataclass(frozen=True)
class Reading:
    """One way to take a block that can be taken in several."""

    language: str
    # Its statements are a kernel's, although none of their words says so.
    in_kernel: bool = False
    # NAME(...); is a definition and name(...) {} is a loop, not the other way round.
    swaps_macros: bool = False


@dataclass(frozen=True)
class Completed:
    # The directives up to the last leading #include.
    prelude: tuple[Piece, ...]
    body: tuple[Piece, ...]
    guesses: ellipses.Guesses
    # Every identifier in it, those that it declares at file scope, and the macros that it changes.
    mentions: frozenset[str]
    declares: frozenset[str]
    macros: frozenset[str]
    # Its functions that a header's template could find through an argument only at file scope.
    hooks: frozenset[str]
    # It would mean something else in a namespace, or could change what later code means.
    needs_own_file: bool
    is_balanced: bool
    # The lines of the outermost macro calls, and of the statements in a host function of ours.
    macro_lines: frozenset[int]
    host_lines: frozenset[int]
    has_main: bool

    @property
    def directives(self) -> list[str]:
        """All that stand outside its functions and types, in the prelude or further down."""
        pieces = (*self.prelude, *self.body)
        return [piece.text for piece in pieces if _DIRECTIVE.match(piece.text)]


def complete(text: str, reading: Reading, as_main: bool = False) -> Completed:
    """Complete a block. ``as_main`` makes the statements the body of ``main``."""
    written = words.split(text)
    guesses = ellipses.fill(written, is_c=reading.language == "c")
    code = _closed(_without_empty(written))
    prelude, rest = _parted(items.split(code))
    outer, inner = _by_scope(rest, reading)
    macros = {
        found[1] for item in rest for word in item.words if (found := _DEFINE.match(word.text))
    }

    body = [_piece(item) for item in outer]
    statements = [item for item in inner if item.kind is not Kind.DIRECTIVE]
    own_texts = [text for item in statements for text in item.outside_lambdas]
    is_device = reading.in_kernel or _uses_device(own_texts)
    if statements:
        first, last = statements[0].words[0].line, code[-1].line
        # The directives come again among the statements, and must find what they found before.
        body += [Piece(first, f"#undef {macro}", False) for macro in sorted(macros)]
        opening = "int main(void)" if as_main else _signature(own_texts, reading, is_device)
        body.append(Piece(first, f"{opening} {{", False))
        body += [_piece(item, indent="    ") for item in inner]
        body.append(Piece(last, "}", False))

    declares = {name for item in outer for name in item.names}
    return Completed(
        prelude=tuple(_piece(item) for item in prelude),
        body=tuple(body),
        guesses=guesses,
        mentions=frozenset(re.findall(r"[^\W\d]\w*", " ".join(_code_texts(rest)))),
        declares=frozenset(declares - {"main"}),
        macros=frozenset(macros),
        hooks=frozenset(name for item in outer if _is_hook(item, declares) for name in item.names),
        needs_own_file=_needs_own_file(rest, outer, declares),
        is_balanced=not words.unpaired(code),
        macro_lines=_lines([item for item in rest if item.is_macro]),
        host_lines=frozenset() if is_device else _lines(statements),
        has_main="main" in declares,
    )


def _without_empty(written: Sequence[Word]) -> list[Word]:
    kept, space = [], ""
    for word in written:
        if word.text and not re.match(r"#\s*pragma\s+once", word.text):
            kept.append(Word(word.text, word.line, space + word.space))
            space = ""
        else:
            space += f"{word.space} "
    return kept


def _closed(code: list[Word]) -> list[Word]:
    """Add the last braces, which authors leave out where the rest does not matter."""
    left = words.unpaired(code)
    if set(left) != {"{"}:
        return code
    closing = []
    for _ in left:
        closing += [Word("}", code[-1].line), Word(";", code[-1].line)]
    if code[-1].directive:
        closing[0].space = "\n"
    return code + closing


def _parted(found: Sequence[Item]) -> tuple[list[Item], list[Item]]:
    """Take the leading directives off, and later includes that nothing before them bears on."""
    end = depth = 0
    has_include = False
    for index, item in enumerate(found):
        if item.kind is not Kind.DIRECTIVE:
            break
        depth += _CONDITIONALS.get(item.words[0].directive, 0)
        has_include = has_include or _is_include(item)
        if has_include and depth == 0:
            end, has_include = index + 1, False
    prelude, rest = list(found[:end]), []
    can_move = True
    for item in found[end:]:
        if can_move and _is_include(item):
            prelude.append(item)
        else:
            rest.append(item)
            can_move = can_move and item.kind is Kind.STATEMENT
    return prelude, rest


def _is_include(item: Item) -> bool:
    return item.words[0].directive == "include"


def _by_scope(found: Sequence[Item], reading: Reading) -> tuple[list[Item], list[Item]]:
    """Return the items for file scope and those for our function. Conditions go to both."""
    is_program = any("main" in item.names and item.is_function for item in found)
    outer, inner = [], []
    # What the items at file scope further down take from above.
    needed: set[str] = set()
    for item in reversed(found):
        kind = item.kind
        if item.is_macro and reading.swaps_macros:
            kind = Kind.STATEMENT if kind is Kind.DEFINITION else Kind.DEFINITION
        if kind is Kind.DIRECTIVE:
            outer.append(item)
            if not _is_include(item):
                inner.append(item)
            needed.update(re.findall(r"\w+", item.words[0].text))
            continue
        is_needed = bool(needed & item.names) or (item.is_using_directive and bool(outer))
        if kind is Kind.DEFINITION or (kind is Kind.DECLARATION and (is_program or is_needed)):
            outer.append(item)
            needed |= item.uses
        elif item.texts != [";"]:
            inner.append(item)
    return outer[::-1], inner[::-1]


def _signature(texts: Sequence[str], reading: Reading, is_device: bool) -> str:
    returned = {value for word, value in itertools.pairwise(texts) if word == "return"}
    result = "void"
    if returned - {";"} and reading.language != "c":
        result = RESULT
    elif returned - {";"}:
        result = "void *" if "NULL" in returned else "long"
    if not is_device:
        return f"{result} {FUNCTION}(void)"
    # Only in a kernel does nvcc follow every call to see that it stays on the device.
    return f"{'__global__' if result == 'void' else '__device__'} {result} {FUNCTION}(void)"


def _uses_device(texts: Sequence[str]) -> bool:
    used = DEVICE_NAMES.intersection(texts)
    # Host code is fond of "dim3 blockDim(16, 16)".
    for kind, name in itertools.pairwise(texts):
        if kind.isidentifier() and kind not in ("return", "else", "static", "extern", "volatile"):
            used -= {name} - {"__shared__"}
    return bool(used)


def _is_hook(item: Item, declares: set[str]) -> bool:
    """Tell whether an item is a function that has parameters, and none of the block's own types."""
    if not item.is_function or "main" in item.names:
        return False
    signature = item.texts[: item.texts.index("{")]
    return signature[-2:] != ["(", ")"] and (declares - item.names).isdisjoint(signature)


def _needs_own_file(found: Sequence[Item], outer: Sequence[Item], declares: set[str]) -> bool:
    texts = [text for item in found for text in item.texts]
    # The call of a macro would take all later blocks for its arguments.
    if texts.count("(") > texts.count(")"):
        return True
    depth = 0
    for item in found:
        for before, word in zip([None, *item.words], item.words, strict=False):
            depth += _CONDITIONALS.get(word.directive, 0)
            if depth < 0 or (word.directive and not _HARMLESS.match(word.text)):
                return True
            # An open comment swallows what follows, and what is extern is one thing in all blocks.
            is_extern = word.text == "extern" and "__shared__" not in item.texts
            if is_extern or word.text.startswith(("/*", "_Pragma")):
                return True
            if word.text in declares and before and _is_global_qualifier(item, before):
                return True
    return depth != 0 or any(_reaches_out(item, declares) for item in outer if item.texts)


def _is_global_qualifier(item: Item, word: Word) -> bool:
    if word.text != "::":
        return False
    index = next(n for n, other in enumerate(item.words) if other is word)
    return index == 0 or bool(word.space) or not re.match(r"\w|>", item.words[index - 1].text)


def _reaches_out(item: Item, declares: set[str]) -> bool:
    """Tell whether an item at file scope adds to, or competes with, what headers declare."""
    head = item.head
    if item.is_using_directive:
        return bool(declares - {"main"})
    is_alias = head[:1] == ["namespace"] and item.kind is Kind.DECLARATION
    if is_alias or head[:1] in (["using"], ["static_assert"]):
        return False
    if "main" in item.names:
        return head != ["int", "main"]
    if item.is_macro or not item.names or {"namespace", "operator"}.intersection(head):
        return True
    is_instance = head[0] == "template" and head[1:2] != ["<"]
    is_foreign_member = head[-2:-1] == ["::"] and head[-3] not in declares
    return is_instance or is_foreign_member or head[-1] == "<"


def _piece(item: Item, indent: str = "") -> Piece:
    return Piece(item.words[0].line, words.joined(item.words, indent))


def _code_texts(found: Sequence[Item]) -> list[str]:
    return [word.text for item in found for word in item.words if not word.text.endswith('"')]


def _lines(found: Sequence[Item]) -> frozenset[int]:
    return frozenset(word.line for item in found for word in item.words)
