"""Split C, C++ and CUDA source into tokens. Any text has tokens, valid C++ or not.

The patterns in capitals are for a scan that needs only some kinds of token. ``COMMENT``,
``LITERAL`` and ``DIRECTIVE`` begin with a fixed character, which lets ``re`` skip the rest fast.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

_REST_OF_LINE = r"(?:[^\n]*\\\r?\n)*[^\n]*"
COMMENT = rf"//{_REST_OF_LINE}|/\*[^*]*(?:\*(?!/)[^*]*)*(?:\*/)?"
DIRECTIVE = rf"\#{_REST_OF_LINE}"

_ESCAPE = r"\\(?:\r\n|[\s\S])"
_RAW_STRING = (
    r'"(?:(?<=\bR")|(?<=\b[uUL]R")|(?<=\bu8R"))'
    r'(?P<delimiter>[^\s()\\]{0,16})\((?P<raw>[\s\S]*?)\)(?P=delimiter)"'
)
_STRING = rf'"(?P<escaped>[^"\\\n]*(?:{_ESCAPE}[^"\\\n]*)*)"'
# A quote between two digits is a separator, as in 1'000.
_CHARACTER = rf"'(?!(?<=[\da-fA-F]')[\da-fA-F](?!'))(?:[^'\\\n]|{_ESCAPE})+'"
# A string or a character, from its opening quote on.
LITERAL = f"{_RAW_STRING}|{_STRING}|{_CHARACTER}"
PREFIXED_LITERAL = rf"(?:u8|[uUL])?R?(?:{LITERAL})"
NUMBER = r"\.?\d(?:[eEpP][+-]|'\w|[\w.])*"
NAME = r"[^\W\d]\w*"

_TOKEN = re.compile(
    rf"""(?P<space> [ \t\r\n\f\v]+ )
    | (?P<literal> {PREFIXED_LITERAL} )
    | {NAME} | {NUMBER}
    | (?P<comment> {COMMENT} )
    | (?P<continuation> \\\r?\n )
    | :: | -> | \.\.\. | <=> | << | <= | && | \|\| | == | != | .""",
    re.VERBOSE,
)
_NOT_CODE = re.compile(f"{COMMENT}|{LITERAL}")
_BETWEEN_TOKENS = ("space", "comment", "continuation")


class Token(NamedTuple):
    text: str
    line: int


def tokenize(text: str) -> list[str]:
    """Return tokens that join to the text again; white space and comments count as tokens."""
    return [found[0] for found in _TOKEN.finditer(text)]


def logical_lines(text: str) -> Iterator[list[Token]]:
    """Yield the tokens of each line as the preprocessor sees it, with continuations joined."""
    number = 1
    line: list[Token] = []
    for found in _TOKEN.finditer(text):
        if line and _ends_line(found):
            yield line
            line = []
        elif found.lastgroup not in _BETWEEN_TOKENS:
            line.append(Token(found[0], number))
        number += found[0].count("\n")
    if line:
        yield line


def names(text: str) -> set[str]:
    """Return the identifiers and keywords outside comments and strings."""
    return set(re.findall(NAME, _NOT_CODE.sub(" ", text)))


def occurrences(name: str, code: str) -> Iterator[re.Match[str]]:
    """Find a whole word. With the word first in the pattern, the search is many times faster."""
    word = re.escape(name)
    return re.finditer(rf"{word}\b(?<!\w{word})", code)


def spanning_tokens(text: str) -> Iterator[Token]:
    """Yield the comments and strings that go on over more than one line."""
    number, counted = 1, 0
    for found in _NOT_CODE.finditer(text):
        if "\n" in found[0]:
            number += text.count("\n", counted, found.start())
            counted = found.start()
            yield Token(found[0], number)


def without_comments(text: str) -> str:
    """Keep the tokens of each line, and whether a space parts them, as a macro can tell."""
    lines: list[list[str]] = [[]]
    for found in _TOKEN.finditer(text):
        line = lines[-1]
        if _ends_line(found):
            lines.append([])
        elif found.lastgroup not in ("space", "comment"):
            line.append(found[0])
        elif line and line[-1] != " ":
            line.append(" ")
    return "\n".join("".join(line).rstrip(" ") for line in lines if line)


def leading_strings(text: str) -> str:
    """Return what the string literals at the start of the text say, joined as a compiler does."""
    said = ""
    for found in _TOKEN.finditer(text):
        if found["raw"] is not None:
            said += found["raw"]
        elif found["escaped"] is not None:
            said += re.sub(r"\\\r?\n|\\(.)", r"\1", found["escaped"])
        elif found.lastgroup not in _BETWEEN_TOKENS:
            break
    return said


def _ends_line(found: re.Match[str]) -> bool:
    return found.lastgroup == "space" and "\n" in found[0]
