"""Report each documentation comment that reaches no page, unless its author has hidden it."""

from __future__ import annotations

import fnmatch
import functools
import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from doxproof.cpp import suffixes
from doxproof.doxygen import inputs, statements
from doxproof.doxygen.doxyfile import Settings
from doxproof.doxygen.macros import PLAIN, Macros
from doxproof.doxygen.rewrites import STRUCTURAL
from doxproof.doxygen.statements import Comment
from doxproof.findings import Finding, Location
from doxproof.symbols.headers import Header, Headers
from doxproof.symbols.library import Library
from doxproof.symbols.model import DESCRIPTIONS, Symbol

KIND = "lost"
# The words after these commands are names, which a page need not show.
_NOT_PROSE = re.compile(
    r"[@\\](?:addtogroup|class|concept|copy\w+|def|dir|dontinclude|enum|example|file|fn|headerfile"
    r"|include\w*|ingroup|memberof|module|namespace|overload|relate\w+|snippet\w*|struct|typedef"
    r"|union|var|weakgroup)\b.*|(?s:[@\\]\}.*)|[@\\](?:anchor|defgroup|page|ref|(?:sub)*section|subpage)\s+\S+"
    r"|[@\\]\w+(?:\{.*?\}|\[.*?\])?|</?\w+[^<>]*>|\]\(.*?\)|&\w+;"
)
_WORD = re.compile(r"[^\W\d_]{2,}")
_LICENCE = re.compile(r"SPDX-|\bCopyright\b", re.I)
_INTERNAL = re.compile(r"details?|impl|internal|__\w*|_[A-Z]\w*")
# A branch that is there to keep something out of the documentation.
_HIDING_CONDITION = re.compile(
    r"^0$|^false$|^!\(1\)$|DOXY|DOCS?\b|DOCUMENT|INTERNAL|PRIVATE|DETAIL|IMPL|TEST|DEBUG", re.I
)
_NEGATIVE = re.compile(r"#\s*(?:ifndef|else|if\s*!)")
_ONLY_OPENS_GROUP = re.compile(r"\A[\s/*!]*[@\\]\{")
_NO_ENTRY = re.compile(r"static_assert|_Static_assert|using namespace|extern template")
_HOW_TO_HIDE = "make it a plain comment, or put it between @cond and @endcond"

_Pairs = set[tuple[str, str]]


def find(
    library: Library,
    headers: Headers,
    settings: Settings,
    macros: Macros,
    comments_in: Callable[[str], list[Comment]],
    known: list[Finding],
) -> Iterator[Finding]:
    """``known`` are the findings so far; a comment that has one does not get another."""
    search = _Search(library, headers, settings, macros)
    for key in library.files.values():
        path = headers.places(library.symbols[key])[0].path
        if path != settings.doxyfile and inputs.is_c_family(path, settings):
            reported = {f.location.line for f in known if f.location.path == path}
            yield from search.in_file(path, comments_in(headers.read(path).text), reported)


class _Search:
    def __init__(
        self, library: Library, headers: Headers, settings: Settings, macros: Macros
    ) -> None:
        self._library, self._headers = library, headers
        self._settings, self._macros = settings, macros
        self._by_name: dict[str, list[Symbol]] = defaultdict(list)
        self._by_line: dict[Path, dict[int, list[Symbol]]] = defaultdict(lambda: defaultdict(list))
        for symbol in library.symbols.values():
            self._by_name[symbol.stem].append(symbol)
            for place in headers.places(symbol):
                self._by_line[place.path][place.line].append(symbol)
        self._text_of = functools.cache(_shown_text)

    def in_file(self, path: Path, comments: list[Comment], reported: set[int]) -> Iterator[Finding]:
        header = self._headers.read(path)
        skipped_branches = set()
        for comment in comments:
            end = comment.statement.end if comment.statement else comment.end
            lines = range(header.line_at(comment.start), header.line_at(max(end, comment.end)) + 1)
            if self._is_shown(comment, path, header) or self._is_hidden(comment, path):
                continue
            # As in "} /// namespace demo".
            only_labels = header.text[: comment.start].rstrip(" \t;").endswith("}")
            if reported.intersection(lines) or (only_labels and not comment.trails):
                continue
            where = Location(path, lines.start)
            branch = self._skipped_branch(comment, path, header)
            if branch is None:
                yield self._finding(comment, where)
            elif branch not in skipped_branches and not self._is_alternative(comment):
                skipped_branches.add(branch)
                directive = " ".join(header.text[branch:].partition("\n")[0].split())
                message = f"the comments under {directive} reach no page: Doxygen skips that branch"
                hint = "define what it needs in PREDEFINED, or put it between @cond and @endcond"
                yield Finding(where, KIND, message, hint)

    def _name(self, comment: Comment) -> str:
        code = comment.statement.code if comment.statement else ""
        if defined := re.match(r"#define (\w+)", code):
            return defined[1]
        return statements.declared_name(code, self._macros)

    def _is_shown(self, comment: Comment, path: Path, header: Header) -> bool:
        statement, here = comment.statement, self._by_line[path]
        is_structural = bool(STRUCTURAL.search(comment.text))
        if statement and not is_structural:
            lines = range(header.line_at(statement.start), header.line_at(statement.end) + 1)
            if any(symbol.is_documented for line in lines for symbol in here.get(line, ())):
                return True
        if not (said := _pairs(_NOT_PROSE.sub(" ", comment.text))):
            return True
        if _ONLY_OPENS_GROUP.search(comment.text) and len(said) < 4:
            # As in "@{ // sorting".
            return True
        if is_structural:
            names = re.findall(r"\w+", comment.text)
        else:
            names = re.findall(r"\w+", statement.code) if statement else []
        named = (symbol for name in names for symbol in self._by_name.get(name, ()))
        compounds = self._library.compounds.values() if is_structural else ()
        candidates = itertools.chain(named, *here.values(), compounds)
        if any(_has(self._shown_in(symbol, said, len(said) / 2), said) for symbol in candidates):
            return True
        # Such a comment can be about any symbol. Reading them all is slow, so that comes last.
        shown: _Pairs = set()
        for symbol in self._library.symbols.values() if is_structural else ():
            shown |= self._shown_in(symbol, said - shown, 1)
            if _has(shown, said):
                return True
        return False

    def _shown_in(self, symbol: Symbol, said: _Pairs, fewest: float) -> _Pairs:
        """Return the pairs that the symbol shows. A text with too few of the words is not split."""
        text = self._text_of(symbol)
        if sum(first in text and second in text for first, second in said) < fewest:
            return set()
        words = _WORD.findall(text)
        return said & {*itertools.pairwise(words), *((word, "") for word in words)}

    def _is_hidden(self, comment: Comment, path: Path) -> bool:
        if comment.is_hidden or _LICENCE.search(comment.text):
            return True
        code = comment.statement.code if comment.statement else ""
        if suffixes.is_unit(path) and not STRUCTURAL.search(comment.text):
            # Only what a header declares is for users.
            return True
        flag = self._settings.flag
        for scope in comment.scopes:
            if scope.is_hidden or (scope.is_private and not flag("EXTRACT_PRIVATE")):
                return True
            if scope.kind == "namespace" and not scope.name and not flag("EXTRACT_ANON_NSPACES"):
                return True
        names = [name for scope in comment.scopes for name in scope.name.split("::") if name]
        names += re.findall(
            r"(\w+)\s*(?:<[^()]*>)?::(?=[\w\s:~]*[({])", code.partition("(")[0] + "("
        )
        names.append(self._name(comment))
        if any(map(_INTERNAL.fullmatch, names)) or self._is_excluded(names):
            return True
        return self._macros.get(names[-1], PLAIN).is_predefined or self._has_hiding_branch(comment)

    def _has_hiding_branch(self, comment: Comment) -> bool:
        for condition in comment.conditions:
            words = re.findall(r"\w+", condition)
            is_chosen = any(self._macros.get(word, PLAIN).is_predefined for word in words)
            # An include guard may have any word in it.
            is_guard = re.fullmatch(r"!defined\(\w+_(?:H|HH|HPP|CUH|INCLUDED)_*\)", condition)
            if is_chosen or (_HIDING_CONDITION.search(condition) and not is_guard):
                return True
        return False

    def _is_excluded(self, names: list[str]) -> bool:
        """Doxygen matches a pattern against whole parts of a qualified name."""
        runs = ["::".join(names[a:b]) for a, b in itertools.combinations(range(len(names) + 1), 2)]
        return any(fnmatch.filter(runs, glob) for glob in self._settings.items("EXCLUDE_SYMBOLS"))

    def _skipped_branch(self, comment: Comment, path: Path, header: Header) -> int | None:
        """Return where the branch starts that Doxygen skipped, if there is one."""
        empty = []
        for branch in comment.branches:
            lines = range(header.line_at(branch.start), header.line_at(branch.end) + 1)
            if not branch.is_guard and not any(line in self._by_line[path] for line in lines):
                empty.append(branch.start)
        # Doxygen defines next to nothing, so it seldom skips what asks for a macro's absence.
        likely = [start for start in empty if not _NEGATIVE.match(header.text, start)]
        return next(iter(likely or empty), None)

    def _is_alternative(self, comment: Comment) -> bool:
        """Tell whether another branch declares the same name for the pages."""
        return any(symbol.is_documented for symbol in self._by_name.get(self._name(comment), ()))

    def _finding(self, comment: Comment, where: Location) -> Finding:
        code = " ".join(comment.statement.code.split()) if comment.statement else ""
        name = self._name(comment)
        if command := STRUCTURAL.search(comment.text):
            return Finding(where, KIND, f"this {command[0]} comment reaches no page", _HOW_TO_HIDE)
        if not code and comment.trails:
            cause, hint = "Doxygen keeps no comment in this place", _HOW_TO_HIDE
        elif not code:
            cause, hint = "no declaration follows it", _HOW_TO_HIDE
        elif statement := _NO_ENTRY.match(code):
            cause, hint = f"Doxygen has no entry for {statement[0]}", _HOW_TO_HIDE
        elif comment.conditional_end is not None:
            cause = "Doxygen skips the #if below it"
            hint = "define what that needs in PREDEFINED, or " + _HOW_TO_HIDE
        elif re.fullmatch(r"using (?:typename )?[^=]*;", code):
            cause, hint = f"Doxygen has no entry for the using-declaration of {name}", _HOW_TO_HIDE
        elif re.fullmatch(r"[A-Z_][A-Z0-9_]* ?\(.*\) ?;?", code):
            cause = f"Doxygen finds no declaration in {code.partition('(')[0].strip()}"
            hint = "let Doxygen find its definition through INCLUDE_PATH, or give it in PREDEFINED"
        else:
            cause = f"Doxygen has no entry for {name or 'the code below it'}"
            hint = self._advice(code, comment)
        return Finding(where, KIND, f"this comment reaches no page: {cause}", hint)

    def _advice(self, code: str, comment: Comment) -> str:
        in_class = bool(comment.scopes) and comment.scopes[-1].kind not in ("namespace", "block")
        if "static" in code.split() and not (in_class or self._settings.flag("EXTRACT_STATIC")):
            return "set EXTRACT_STATIC = YES"
        if re.search(r"\b(?:class|struct|union) \w+ ?;", code):
            return "Doxygen shows a class where it is defined; move the comment there"
        return "if a macro in the declaration misleads Doxygen, define it in PREDEFINED"


def _pairs(text: str) -> _Pairs:
    """Return each two words that follow each other. A single word is paired with nothing."""
    words = _WORD.findall(text.lower())
    return {(words[0], "")} if len(words) == 1 else set(itertools.pairwise(words))


def _shown_text(symbol: Symbol) -> str:
    element = symbol.element
    parts: Iterable = itertools.chain(  # type: ignore[type-arg]
        element.iterchildren("title", *DESCRIPTIONS),
        element.iterfind("param/briefdescription"),
        element.iterfind("templateparamlist/param/briefdescription"),
        element.iterfind("sectiondef/header"),
        element.iterfind("sectiondef/description"),
    )
    return " ".join(text for part in parts for text in part.itertext()).lower()


def _has(shown: _Pairs, said: _Pairs) -> bool:
    """Markup, aliases and commands change some of a comment's words on their way."""
    return 2 * len(shown) >= len(said)
