"""Mend the slips in a comment that make Doxygen swallow the declarations after it.

An ``@rst`` that is never closed, or a stray backtick, lets Doxygen read code as comment text up to
the next closing mark, mostly without a word. Doxygen gets a mended copy with the same lines, and
the author gets one finding at the slip.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from doxproof.cpp import lexer
from doxproof.digests import content_digest
from doxproof.doxygen import rewrites, statements
from doxproof.doxygen.doxyfile import Settings
from doxproof.doxygen.macros import Macros
from doxproof.doxygen.rewrites import Edit
from doxproof.findings import Finding, Location

# Every comment and string is matched, so that none is looked for inside another.
_COMMENT = re.compile(rf"{statements.LINE_COMMENTS}|{lexer.COMMENT}|{lexer.LITERAL}")
_GOES_ON = re.compile(r"\s*\n([ \t]*)(?=//[/!])")
_BLOCK_COMMAND = re.compile(r"\r?\n[ \t]*(?://[/!]|\*)?[ \t]*[@\\](?:t?param|returns?)\b")
_OPEN_LINK = re.compile(r'(?<![`\\])<a href="https?://[^"<>\s]+>')
_LITERAL = r"[@\\](code|verbatim|dot|\w+only)\b.*?[@\\]end\1|~~~.*?~~~|[@\\]f[$\[{].*?[@\\]f[$\]}]"
# An escaped backtick, a span of code, or a backtick that is left over.
_BACKTICKS = re.compile(r"\\`|(?<!`)(?P<span>`+)(?!`).*?(?<!`)(?P=span)(?!`)|(?P<stray>`+)", re.S)
# An old-style `quotation'.
_QUOTATION = re.compile(r"(?<![`\w])`(?=[\w:~#@-][\w:.,<>*& -]*(?:\(\))?'(?![\w`]))")
# Its first word must be a file's name.
_EXAMPLE = re.compile(r"(?<![\w\\@`])[@\\]example\b(?![{-])[ \t]*(?P<word>(?:(?!\*/)\S)*)")
_TAB = 8
_NO_FILE = "@example names no file; for a heading, write @par Example"


@dataclass(frozen=True)
class Mended:
    """A header's content for Doxygen, what was wrong with it, and what else its scan found."""

    content: bytes
    findings: list[Finding]
    # The macros that Doxygen must expand to find what some comment is about.
    declaring: set[str]
    comments: list[statements.Comment]
    # The hash of the text in which those comments have their places.
    scanned: str


class Mender:
    """Knows how one Doxyfile opens and closes rst."""

    def __init__(self, settings: Settings, macros: Macros, *, keeps_ids: bool = False) -> None:
        self._macros = macros
        # A declaration in other words gets another id.
        self._rewriter = None if keeps_ids else rewrites.Rewriter(macros)
        self._expands_all = settings.expands_all
        files = (file for folder in settings.paths("EXAMPLE_PATH") for file in folder.glob("*"))
        # The files that @example may name with a plain word.
        self.examples = sorted(f.name for f in files if f.name.isidentifier() and f.is_file())
        aliases = [alias.partition("=")[::2] for alias in settings.items("ALIASES")]
        self._has_own_example = any(name.strip() == "example" for name, _ in aliases)

        def commands(body: str) -> list[str]:
            named = [
                name.strip() for name, text in aliases if re.fullmatch(rf"\s*[@\\]{body}\s*", text)
            ]
            return [*map(re.escape, named), body]

        opening, closing = commands(r"verbatim\s+embed:rst\S*"), commands("endverbatim")
        self._close = f" @{closing[0]}"
        self._rst = re.compile(rf"[@\\](?:({'|'.join(opening)})|{'|'.join(closing)})(?![\w-])")
        self._literal = re.compile(_LITERAL, re.S)
        self._is_utf8 = settings.text("INPUT_ENCODING").upper() == "UTF-8" and not settings.items(
            "INPUT_FILE_ENCODING"
        )
        self._markdown = settings.flag("MARKDOWN_SUPPORT")

    def mend(self, path: Path, content: bytes) -> Mended:
        # One character a byte: the slips are ASCII, and the rest goes back unchanged.
        text = content.decode("latin-1")
        outline = statements.outline(text, self._macros)
        edits = {*self._edits(text), *rewrites.stray_comments(text, outline)}
        edits.update(rewrites.hidden_braces(text, outline))
        if self._expands_all:
            edits.update(rewrites.glued_words(outline.code, self._macros))
        edits.update(self._rewriter.edits(outline.code) if self._rewriter else ())
        parts, findings, done = [], [], 0
        for at, length, replacement, fault, fault_at in sorted(edits):
            if fault:
                where = Location(path.resolve(), text.count("\n", 0, fault_at or at) + 1)
                findings.append(Finding(where, "comment", fault))
            parts += [text[done:at], replacement]
            done = max(done, at + length)
        return Mended(
            "".join([*parts, text[done:]]).encode("latin-1"),
            findings,
            set(rewrites.declaring_macros(outline)),
            outline.comments,
            content_digest(text.encode()),
        )

    def _edits(self, text: str) -> Iterator[Edit]:
        opened = None
        for comment in _COMMENT.finditer(text):
            if not comment[0].startswith(("///", "//!", "/**", "/*!")):
                continue
            start, end = comment.span()
            if self._is_utf8 and not comment[0].isascii():
                yield from _undecodable(comment)
            if "*\t" in comment[0]:
                yield from _tabbed_margin(comment)
            prose = []
            for mark in self._rst.finditer(text, start, end):
                if opened is None:
                    prose.append((start, mark.start()))
                opened, start = (opened or mark) if mark[1] else None, mark.end()
            if opened is None:
                prose.append((start, end))
            for link in (m for span in prose for m in _OPEN_LINK.finditer(text, *span)):
                yield Edit(
                    link.end() - 1, 0, '"', "the address of this link lacks its closing quote"
                )
            if self._markdown and "`" in comment[0]:
                yield from self._stray_backtick(text, prose)
            if "example" in comment[0] and not self._has_own_example:
                yield from self._bare_example(text, prose)
            if opened and comment[0][1] == "/" and (gap := _GOES_ON.match(text, end)):
                # An empty line in the rst: give it a comment mark, so that it is one comment.
                blank, margin = text[end : gap.start(1)], f"\n{gap[1]}{comment[0][:3]}"
                yield Edit(end, len(blank), re.sub(r"\n[ \t]*(?=\s)", margin, blank))
            elif opened:
                command = _BLOCK_COMMAND.search(text, opened.end(), end)
                at = command.start() if command else len(text[:end].removesuffix("*/").rstrip())
                yield Edit(at, 0, self._close, f"{opened[0]} is never closed", opened.start())
                opened = None

    def _without_literals(self, prose: str) -> str:
        return self._literal.sub(_spaces, prose)

    def _stray_backtick(self, text: str, prose: list[tuple[int, int]]) -> Iterator[Edit]:
        for start, end in prose:
            blanked = self._without_literals(text[start:end])
            if not any(span["stray"] for span in _BACKTICKS.finditer(blanked)):
                continue
            # Doxygen 1.18 looks for a quotation's second backtick, beyond the comment's end too.
            for quotation in _QUOTATION.finditer(blanked):
                yield Edit(start + quotation.start(), 1, "'")
            blanked = _QUOTATION.sub("'", blanked)
            for span in _BACKTICKS.finditer(blanked):
                if stray := span["stray"]:
                    fault = "the backticks of this comment do not pair up"
                    yield Edit(
                        start + span.start(), len(stray), "", fault, start + _suspect(blanked)
                    )

    def _bare_example(self, text: str, prose: list[tuple[int, int]]) -> Iterator[Edit]:
        """Doxygen would move the whole comment to a page that it names after the header."""
        for start, end in prose:
            blanked = re.sub(r"`[^`\n]*`", _spaces, self._without_literals(text[start:end]))
            for command in _EXAMPLE.finditer(blanked):
                word = command["word"]
                if not self._is_example(word):
                    heading = "<b>Example</b>" if word else "@par Example"
                    yield Edit(start + command.start(), len("@example"), heading, _NO_FILE)

    def _is_example(self, word: str) -> bool:
        if re.fullmatch(r'"?[\w./+-]*[./][\w+-]+"?|".*', word):
            return True
        return word in self.examples


def _tabbed_margin(comment: re.Match[str]) -> Iterator[Edit]:
    """Doxygen 1.9 takes text for code where a tab follows every star of the margin."""
    lines = list(re.finditer(r"(?m)^[ \t]*\*(?!/)(.*\S)", comment[0]))
    if not all(line[1].startswith("\t") for line in lines):
        return
    for line in lines:
        text_start = line.start(1) + 1
        for tab in re.finditer("\t", line[1]):
            at = line.start(1) + tab.start()
            before = comment[0][text_start:at].expandtabs(_TAB)
            width = _TAB - len(before) % _TAB if at >= text_start else 1
            yield Edit(comment.start() + at, 1, " " * width)


def _spaces(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _suspect(prose: str) -> int:
    """Return where the first line with an odd number of backticks is; spans seldom cross lines."""
    odd = (line for line in re.finditer(r".+", prose) if line[0].count("`") % 2)
    return next((line.start() for line in odd), prose.find("`"))


def _undecodable(comment: re.Match[str]) -> Iterator[Edit]:
    try:
        comment[0].encode("latin-1").decode()
    except UnicodeDecodeError as error:
        fault = "this comment is not UTF-8; save it so, or set INPUT_ENCODING in the Doxyfile"
        yield Edit(comment.start() + error.start, 0, "", fault)
