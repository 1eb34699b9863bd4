"""Say in other words the valid C++ that Doxygen misreads. Every line keeps its number.

What is taken out here is read from the header again when a signature is made.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from doxproof.cpp import lexer, tokens
from doxproof.doxygen import macros as meanings
from doxproof.doxygen.macros import Macro, Macros, Syntax
from doxproof.doxygen.statements import Comment, Outline, spaces_for

# Starts the name of a declaration that only catches a comment, and goes on with a number. No page
# shows one, unless the name of a using-declaration follows, for which it stands in.
CATCHER = "doxproof_catcher_"
# A comment with one of these says itself what it is about.
STRUCTURAL = re.compile(
    r"[@\\](?:addtogroup|class|concept|def|defgroup|dir|enum|example|file|fn|interface|mainpage"
    r"|module|name|namespace|overload|page|property|requirement|struct|typedef|union|var|weakgroup"
    r"|[{}])(?!\w)"
)
_NAMESPACE_ALIAS = re.compile(r"namespace\s+(\w+)\s*=\s*([\w:\s]+);")
_USING_DECLARATION = re.compile(r"using\s+(?!namespace\b)[^=]*::\s*(\w+)\s*;")
_MACRO_CALL = re.compile(r"([A-Z_][A-Z0-9_]*)\s*\(.*\)\s*;?", re.S)
# Doxygen keeps the comment of these for whichever declaration comes next.
_TAKES_NO_COMMENT = re.compile(
    rf"(?:static_assert|_Static_assert)\b.*;|using\s+namespace\b.*;|{_MACRO_CALL.pattern}",
    re.S,
)
_BEFORE_FREE_LINE = re.compile(r"[ \t\r]*(?://.*)?\n(?![ \t]*#)")
_CAPITALS = re.compile(r"[A-Z_](?<!\w.)[A-Z_]\w*")
_BRACKET = re.compile(r"[()]")
_OPENING = re.compile(r"\s*\(")
_OPERAND = re.compile(r"[\w(]")
_MAX_CLAUSE = 2000


class Edit(NamedTuple):
    """Replaces some characters of a header."""

    at: int
    length: int
    replacement: str
    fault: str = ""
    # Where the author slipped, if that is not where the text is mended.
    fault_at: int = 0


def closing_bracket(code: str, start: int) -> int | None:
    """Return the end of the round brackets that open at ``start``, perhaps after white space."""
    if not _OPENING.match(code, start):
        return None
    depth = 0
    for bracket in _BRACKET.finditer(code, start):
        depth += 1 if bracket[0] == "(" else -1
        if depth == 0:
            return bracket.end()
    return None


def stray_comments(text: str, outline: Outline) -> Iterator[Edit]:
    """Keep a comment from drifting to a declaration that it is not about."""
    for comment in outline.comments:
        in_enum = bool(comment.scopes) and comment.scopes[-1].kind == "enum"
        if comment.trails or in_enum or STRUCTURAL.search(comment.text):
            continue
        statement = comment.statement
        if statement and (alias := _NAMESPACE_ALIAS.fullmatch(statement.code)):
            # Doxygen has no entry for the alias of a namespace, but has one for that of a type.
            yield Edit(statement.start, 0, f"using {alias[1]} = {''.join(alias[2].split())}; ")
        elif statement and (used := _USING_DECLARATION.fullmatch(statement.code)):
            yield Edit(statement.start, 0, f"typedef int {CATCHER}{statement.start}_{used[1]}; ")
        elif (end := _reach(comment, text)) is not None:
            yield Edit(end, 0, f" typedef int {CATCHER}{end};")


def declaring_macros(outline: Outline) -> Iterator[str]:
    """Yield the macros whose call has a comment, and so most likely declares something."""
    for comment in outline.comments:
        if comment.statement and (call := _MACRO_CALL.fullmatch(comment.statement.code)):
            yield call[1]


def hidden_braces(text: str, outline: Outline) -> Iterator[Edit]:
    """Close what an @cond section closes. Doxygen drops a namespace whose end it never sees."""
    unseen = 0
    for end, opened in outline.hidden_scopes:
        unseen += opened
        if unseen < 0 and (line_end := _BEFORE_FREE_LINE.match(text, end)):
            yield Edit(line_end.end(), 0, "};" * -unseen)
            unseen = 0


def glued_words(code: str, macros: Macros) -> Iterator[Edit]:
    """Doxygen 1.18 drops the space after a macro that holds another. It leaves a tab."""
    for word in _CAPITALS.finditer(code):
        if (macro := macros.get(word[0])) and macro.is_nested:
            end = closing_bracket(code, word.end()) if macro.takes_arguments else word.end()
            if end and code[end : end + 1] == " ":
                yield Edit(end, 0, "\t")


def _reach(comment: Comment, text: str) -> int | None:
    """Return where a comment must end, if Doxygen may find no declaration for it until there."""
    end, statement = comment.conditional_end, comment.statement
    if end is None and statement and _TAKES_NO_COMMENT.fullmatch(statement.code):
        if statement.code.endswith(";"):
            return statement.end
        end = statement.end
    # A directive and a macro without a semicolon must each keep their line to themselves.
    line_end = _BEFORE_FREE_LINE.match(text, end) if end is not None else None
    return line_end.end() if line_end else None


class Rewriter:
    """Knows which of one library's macros Doxygen needs help with."""

    def __init__(self, macros: Macros) -> None:
        self._macros = {name: macro for name, macro in macros.items() if _needs_help(macro)}
        self._known = macros

    def edits(self, code: str) -> Iterator[Edit]:
        names = {name for name in (*self._macros, "explicit", "requires") if name in code}
        if "DEPRECATED" in code:
            names.update(word for word in re.findall(r"\w+", code) if "DEPRECATED" in word)
        words = [word for name in names for word in lexer.occurrences(name, code)]
        done = 0
        for word in sorted(words, key=re.Match.start):
            if word.start() >= done:
                for edit in self._edits(code, word):
                    done = max(done, edit.at + edit.length)
                    yield edit

    def _edits(self, code: str, word: re.Match[str]) -> Iterator[Edit]:
        start, name = word.start(), word[0]
        end = closing_bracket(code, word.end())
        macro = self._macros.get(name)
        if name == "requires":
            yield from _bracketed_clause(code, word.end())
        elif name == "explicit" and end:
            yield _blank(code, word.end(), end)
        elif not macro:
            if end and name not in self._known and _is_unknown_mark(code, word, end):
                yield _blank(code, start, end)
        elif macro.syntax is Syntax.NONE:
            if end or not macro.takes_arguments:
                yield _blank(code, start, end if end and macro.takes_arguments else word.end())
        elif end:
            yield from _constraint(code, word, end, macro.syntax)


def _needs_help(macro: Macro) -> bool:
    if macro.syntax in (Syntax.TEMPLATE, Syntax.REQUIRES, Syntax.TRAILING_REQUIRES):
        return True
    return macro.has_attribute and not macro.is_predefined


def _blank(code: str, start: int, end: int) -> Edit:
    return Edit(start, end - start, spaces_for(code[start:end]))


def _is_unknown_mark(code: str, word: re.Match[str], end: int) -> bool:
    """Tell a macro such as ``LIB_DEPRECATED("why")`` whose definition is out of sight."""
    # The string is spaces by now.
    has_only_strings = re.fullmatch(r"\s*\([\s,\d.]+\)", code[word.end() : end])
    return bool(has_only_strings) and meanings.is_deprecating_name(word[0])


def _constraint(code: str, word: re.Match[str], end: int, syntax: Syntax) -> Iterator[Edit]:
    """Expand a macro as it does under C++20."""
    opening = code.index("(", word.end())
    if syntax is Syntax.TEMPLATE:
        yield Edit(word.start(), len(word[0]), "template")
        yield from (Edit(opening, 1, "<"), Edit(end - 1, 1, ">"))
    elif syntax is Syntax.TRAILING_REQUIRES:
        yield Edit(word.start(), len(word[0]), "->")
        yield from (Edit(opening, 1, " "), Edit(end - 1, 1, " requires "))
    elif not code[max(word.start() - 200, 0) : word.start()].rstrip().endswith((",", "<")):
        # Anywhere but in a list of template parameters.
        yield Edit(word.start(), len(word[0]), "requires ")


def _bracketed_clause(code: str, start: int) -> Iterator[Edit]:
    """Doxygen loses a clause that has a name from the root, or that such a type follows."""
    written = re.split(r"[;{]", code[start : start + _MAX_CLAUSE])[0]
    if not re.search(r"(?<![\w>])::", written):
        return
    length = clause_length(written)
    if length:
        # Even after a bracket it takes "::" for more of the clause.
        closing = ") inline " if written[length:].lstrip().startswith("::") else ") "
        yield from (Edit(start, 0, " ("), Edit(start + length, 0, closing))


def clause_length(text: str) -> int:
    """Return how much of the text is one requires clause: operands that && and || join."""
    length = done = 0
    wants_operand, previous = True, ""
    for part in tokens.groups(text):
        done += len(part)
        if part.isspace():
            previous = " "
            continue
        if part == "requires":
            return 0
        if part in ("&&", "||") or (part == "::" and (wants_operand or previous != " ")):
            wants_operand = True
        elif _OPERAND.match(part) if wants_operand else re.fullmatch(r"<.*>", part, re.S):
            wants_operand, length = False, done
        else:
            break
        previous = part
    return length
