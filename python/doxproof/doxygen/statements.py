"""Find each documentation comment of a header, the statement after it, and the scopes around it.

This reads braces and directives only, and takes every branch of an ``#if``.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from doxproof.cpp import lexer, tokens
from doxproof.doxygen.definitions import Branches
from doxproof.doxygen.macros import Macros

# A run of line comments is one comment.
LINE_COMMENTS = r"//[/!](?!/).*(?:\n[ \t]*//[/!].*)*"
# A comment that starts in a directive may end on a later line.
_WHOLE_DIRECTIVE = rf'#(?:[^\n/\\"]+|"[^"\n]*"|\\\r?\n|{lexer.COMMENT}|[/\\"])*'
_NOT_CODE = re.compile(rf"{LINE_COMMENTS}|{lexer.COMMENT}|{lexer.LITERAL}|{_WHOLE_DIRECTIVE}")
_DOCUMENTS = re.compile(r"//[/!](?!/)|/\*!|/\*\*(?![*/])")
_ENDS = re.compile(r"[{};]")
_ACCESS = re.compile(r"p(?<!\wp)(?:ublic|rotected|rivate)\s*(?:\w+\s*)?:(?!:)")
_DIRECTIVE = re.compile(r"#\s*(\w*)(.*)", re.S)
_SECTION = re.compile(r"[@\\](cond|endcond|privatesection|publicsection)\b")
_HIDES = re.compile(r"[@\\](?:internal|private|if|ifnot)\b")
_NAMESPACE = re.compile(r"\bnamespace\b([\w\s:]*)$")
_REQUIREMENTS = re.compile(r"(?:\brequires|[=&|])\s*requires\s*(?:\(.*\))?\s*$", re.S)
_CLASS_KEYS = ("class", "struct", "union", "enum")
_NO_NAMES = tokens.KEYWORDS | tokens.TYPES | {"__attribute__", "__declspec", "export"}


class Scope(NamedTuple):
    """What stands between two braces."""

    # "namespace", a class key, "block" for extern "C" and export, or "body" for anything else.
    kind: str
    name: str = ""
    # The author has hidden all of it, or the members from here on.
    is_hidden: bool = False
    is_private: bool = False
    is_exported: bool = False


@dataclass
class Statement:
    """A declaration up to its ``;`` or ``{``, or a ``#define``."""

    start: int
    end: int
    code: str
    scopes: tuple[Scope, ...]


@dataclass
class Branch:
    """From an #if, #elif or #else to the next of those that belongs to it, or to the #endif."""

    start: int
    end: int
    is_guard: bool = False


@dataclass
class Comment:
    """A documentation comment. All places are offsets into the text."""

    start: int
    end: int
    text: str
    scopes: tuple[Scope, ...]
    is_hidden: bool
    conditions: tuple[str, ...]
    branches: tuple[Branch, ...]
    statement: Statement | None = None
    # The end of an #if that starts right below the comment, if a statement could stand there.
    conditional_end: int | None = None

    @property
    def trails(self) -> bool:
        return self.text[3:4] == "<"


@dataclass
class _Conditional:
    """An #if that is open, and the state with which each of its branches starts."""

    branch: Branch
    scopes: tuple[Scope, ...]
    comments: list[Comment]


@dataclass
class Outline:
    """A header's comments and statements, and its code with all else made spaces."""

    code: str
    comments: list[Comment] = field(default_factory=list)
    statements: list[Statement] = field(default_factory=list)
    # The end of each @endcond comment, with how many more scopes its section opens than it closes.
    hidden_scopes: list[tuple[int, int]] = field(default_factory=list)


def blanked(text: str, *, keeps_literals: bool = False) -> str:
    """Return the text with spaces in place of comments, directives and literals."""

    def blank(found: re.Match[str]) -> str:
        return found[0] if keeps_literals and found[0][0] in "\"'" else spaces_for(found[0])

    return _NOT_CODE.sub(blank, text)


def spaces_for(text: str) -> str:
    return "\n".join(" " * len(line) for line in text.split("\n"))


def outline(text: str, macros: Macros) -> Outline:
    return _Scanner(text, macros).scan()


def declared_name(code: str, macros: Macros) -> str:
    """Return the name that a statement most likely declares, without its scope."""
    parts = [part for part in tokens.groups(code) if not part.isspace()]
    name, is_macro = "", False
    for part, following in zip(parts, [*parts[1:], ""], strict=False):
        if part == "operator":
            return part
        if part in ("=", ":") or (part[0] == "(" and name and not is_macro):
            break
        is_macro = part in macros
        if part.isidentifier() and part not in _NO_NAMES and not is_macro:
            name = part
        elif following[:1] == "(" and not is_macro:
            # The brackets of decltype and its like.
            name = ""
    return name


class _Scanner:
    def __init__(self, text: str, macros: Macros) -> None:
        self._text, self._macros = text, macros
        self._result = Outline(blanked(text))
        self._scopes: tuple[Scope, ...] = ()
        self._branches = Branches()
        self._conditionals: list[_Conditional] = []
        # Where the current statement starts, and the comments that wait for it.
        self._start = 0
        self._waiting: list[Comment] = []
        # How many scopes were open at each @cond that is.
        self._open_conds: list[int] = []

    def scan(self) -> Outline:
        code = self._result.code
        # Each pattern starts with a fixed character, which makes several scans faster than one.
        marks = [*_NOT_CODE.finditer(self._text), *_ENDS.finditer(code), *_ACCESS.finditer(code)]
        for name, macro in self._macros.items():
            if macro.scopes and name in code:
                marks += lexer.occurrences(name, code)
        for mark in sorted(marks, key=re.Match.start):
            first = mark[0][0]
            if first == "#":
                self._directive(mark)
            elif first == "/":
                self._comment(mark)
            elif first not in "\"'":
                self._structure(mark)
        return self._result

    @property
    def _in_body(self) -> bool:
        return bool(self._scopes) and self._scopes[-1].kind == "body"

    def _pending(self, end: int) -> str:
        return self._result.code[self._start : end].strip()

    def _comment(self, mark: re.Match[str]) -> None:
        was_hidden = bool(self._open_conds)
        for command in _SECTION.findall(mark[0]):
            if command == "cond":
                self._open_conds.append(len(self._scopes))
            elif command == "endcond":
                self._end_cond(mark.end())
            else:
                self._set_private(command == "privatesection")
        if not _DOCUMENTS.match(mark[0]) or self._in_body:
            return
        pending = self._pending(mark.start())
        if mark[0][3:4] != "<" and self._waiting and _is_macro_call(pending):
            self._end_statement(self._result.code.rfind(pending[-1], 0, mark.start()) + 1)
        comment = Comment(
            *mark.span(),
            mark[0],
            self._scopes,
            was_hidden or bool(self._open_conds or _HIDES.search(mark[0])),
            self._branches.conditions,
            tuple(conditional.branch for conditional in self._conditionals),
        )
        self._result.comments.append(comment)
        if not comment.trails:
            self._waiting.append(comment)
        elif not pending and self._result.statements:
            comment.statement = self._result.statements[-1]

    def _end_cond(self, end: int) -> None:
        if len(self._open_conds) == 1:
            self._result.hidden_scopes.append((end, len(self._scopes) - self._open_conds[0]))
        del self._open_conds[-1:]

    def _directive(self, mark: re.Match[str]) -> None:
        directive, rest = _DIRECTIVE.findall(mark[0])[0]
        is_between = self._in_body or not self._pending(mark.start())
        self._branches.follow(directive, rest)
        if directive.startswith("if"):
            above = list(self._waiting) if is_between else []
            is_guard = directive == "ifndef" and not self._result.statements
            branch = Branch(mark.start(), len(self._text), is_guard)
            self._conditionals.append(_Conditional(branch, self._scopes, [] if is_guard else above))
        elif directive.startswith("el") and self._conditionals:
            self._conditionals[-1].branch.end = mark.start()
            self._conditionals[-1].branch = Branch(mark.start(), len(self._text))
            # Each branch may open the same scope in a way of its own.
            self._scopes = self._conditionals[-1].scopes
        elif directive == "endif" and self._conditionals:
            closed = self._conditionals.pop()
            closed.branch.end = mark.start()
            if is_between and len(closed.scopes) == len(self._scopes):
                for comment in closed.comments:
                    # Otherwise the #if held only a pragma or the like.
                    if comment.statement:
                        comment.conditional_end = mark.end()
        elif directive == "define" and is_between:
            self._give(Statement(*mark.span(), f"#define {rest.strip()}", self._scopes))

    def _structure(self, mark: re.Match[str]) -> None:
        word = mark[0]
        if word in self._macros:
            self._end_statement(mark.start())
            for head, brace in re.findall(r"([^{}]*)([{}])", self._macros[word].scopes):
                self._scopes = self._opened(head) if brace == "{" else self._scopes[:-1]
            self._start = mark.end()
        elif word == "{":
            self._open(mark)
        elif word == "}":
            self._close(mark)
        elif self._in_body:
            return
        elif word == ";":
            self._end_statement(mark.end())
        else:
            self._set_private(word.startswith("private"))
            self._start = mark.end()

    def _open(self, mark: re.Match[str]) -> None:
        head = "" if self._in_body else self._pending(mark.start())
        goes_on = head.count("(") > head.count(")") or bool(_REQUIREMENTS.search(head))
        if self._in_body or goes_on:
            self._scopes += (Scope("body", "inner"),)
            return
        opened = self._opened(head)
        self._end_statement(mark.end())
        self._scopes = opened

    def _close(self, mark: re.Match[str]) -> None:
        is_inner = self._in_body and self._scopes[-1].name == "inner"
        if not self._in_body:
            self._end_statement(mark.start())
        self._scopes = self._scopes[:-1]
        if not is_inner:
            self._start = mark.end()

    def _opened(self, head: str) -> tuple[Scope, ...]:
        is_hidden = any(comment.is_hidden for comment in self._waiting)
        scope = Scope("body", is_hidden=is_hidden, is_exported=is_export(head))
        if namespace := _NAMESPACE.search(head):
            scope = scope._replace(kind="namespace", name="".join(namespace[1].split()))
        elif head.split()[-1:] in (["extern"], ["export"]):
            scope = scope._replace(kind="block")
        elif key := self._class_key(head):
            name = declared_name(head.rpartition(f"{key} ")[2], self._macros)
            scope = scope._replace(kind=key, name=name, is_private=key == "class")
        return (*self._scopes, scope)

    def _class_key(self, head: str) -> str:
        if not any(key in head for key in _CLASS_KEYS):
            return ""
        parts = [part for part in tokens.groups(head) if not part.isspace()]
        keys = [part for part in parts if part in _CLASS_KEYS]
        # A function that returns a struct, or a variable of one with its value.
        is_other = parts[-1] == "=" or (parts[-1][0] == "(" and ":" not in parts)
        return keys[0] if keys and not is_other else ""

    def _set_private(self, is_private: bool) -> None:
        if self._scopes:
            self._scopes = (*self._scopes[:-1], self._scopes[-1]._replace(is_private=is_private))

    def _end_statement(self, end: int) -> None:
        code = self._result.code[self._start : end]
        if written := code.strip():
            start = end - len(code.lstrip())
            self._give(Statement(start, end, written, self._scopes))
        elif self._result.code[end : end + 1] == "}":
            self._waiting = []
        self._start = end

    def _give(self, statement: Statement) -> None:
        self._result.statements.append(statement)
        for comment in self._waiting:
            comment.statement = statement
        self._waiting = []


def is_export(code: str) -> bool:
    return bool(re.search(r"\bexport\b", code))


def _is_macro_call(code: str) -> bool:
    parts = tokens.groups(code) if code.endswith(")") else []
    return len(parts) == 2 and parts[0].isupper()
