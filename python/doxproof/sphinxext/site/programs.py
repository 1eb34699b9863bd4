"""A page for each whole program, and one that lists every example with its status."""

from __future__ import annotations

import functools
from collections import defaultdict
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from docutils import nodes
from sphinx.util.docutils import SphinxDirective

from doxproof.examples.catalog import example_name
from doxproof.examples.model import Status
from doxproof.examples.verdicts import Verdict
from doxproof.site.commands import commands
from doxproof.site.listings import inside
from doxproof.sphinxext.examples.labels import described
from doxproof.sphinxext.examples.site import SNIPPETS, judged_of
from doxproof.sphinxext.rebuilds import extras
from doxproof.sphinxext.rebuilds.extras import Extra, State
from doxproof.sphinxext.reference import blocks
from doxproof.sphinxext.site.theme import is_site
from doxproof.sphinxext.store import PerDocument

if TYPE_CHECKING:
    from sphinx.application import Sphinx

_INDEX = "_examples/index"
_LEXERS = {"c++": "cpp"}
_STATUSES = {
    Status.GPU: "Ran on a GPU",
    Status.HOST: "Ran on the host",
    Status.COMPILED: "Compiled only",
    Status.QUOTED: "Quoted",
    Status.UNVERIFIED: "Unverified",
    Status.FAILED: "Failed",
}
_LISTS = PerDocument[None]("example_lists")


class _Row(NamedTuple):
    name: str
    status: Status
    has_page: bool
    # The name and the title of each document that shows a part of it.
    shown_on: tuple[tuple[str, str], ...]


class _List(nodes.General, nodes.Element):
    """Stands for the table of examples."""


class _ListDirective(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        _LISTS.add(self.env, None)
        return [_List()]


def install(app: Sphinx) -> None:
    _LISTS.install(app)
    app.add_directive("example-list", _ListDirective)
    app.connect("doctree-resolved", _fill_lists)
    app.connect("doxproof-page-inputs", lambda _, name: _LISTS.of(app.env, name) and _rows(app))
    app.connect(extras.EVENT, lambda _, state: list(_pages(app, state)))


def published(app: Sphinx) -> dict[str, Verdict]:
    """Return the examples that are shown whole. Of a quoted file, only the quote is published."""
    judged = judged_of(app)
    return {
        name: verdict
        for name, verdict in judged.examples.items()
        if verdict.example.language != "doctest"
        and verdict.status is not Status.QUOTED
        and judged.settings.project.owns(verdict.example.path)
        and verdict.example.path.is_file()
    }


def page_of(name: str) -> str:
    return f"_examples/source/{inside(name)}"


def index_of(app: Sphinx) -> str:
    """Return the page that lists the examples: the project's own, if it has one."""
    return next((docname for docname, _ in _LISTS.items(app.env)), _INDEX)


def link(app: Sphinx, docname: str, name: str, text: str) -> nodes.reference:
    address = app.builder.get_relative_uri(docname, page_of(name))
    return nodes.reference("", text, refuri=address, internal=True, reftitle=name)


def _rows(app: Sphinx) -> list[_Row]:
    judged, whole = judged_of(app), published(app) if is_site(app) else {}
    shown: dict[str, dict[str, str]] = defaultdict(dict)
    for docname, snippet in SNIPPETS.items(app.env):
        if docname not in shown[name := example_name(snippet, judged.settings)]:
            shown[name][docname] = app.env.titles[docname].astext()
    return [
        _Row(name, verdict.status, name in whole, tuple(shown[name].items()))
        for name, verdict in judged.examples.items()
    ]


def _page_links(app: Sphinx, docname: str, row: _Row) -> list[nodes.Node]:
    result: list[nodes.Node] = []
    for other, title in row.shown_on:
        result += [nodes.Text(", ")] if result else []
        address = app.builder.get_relative_uri(docname, other) if is_site(app) else None
        result.append(
            nodes.Text(title)
            if address is None
            else nodes.reference("", title, refuri=address or "#", internal=True)
        )
    return result


def _table(app: Sphinx, docname: str, rows: list[_Row]) -> list[nodes.Node]:
    counts = [
        (sum(row.status is status for row in rows), text) for status, text in _STATUSES.items()
    ]
    summary = nodes.paragraph("", " ".join(f"{text}: {count}." for count, text in counts if count))
    lines = [blocks.heading_row("Example", "Status", "Shown on")]
    for row in rows:
        name = link(app, docname, row.name, row.name) if row.has_page else nodes.Text(row.name)
        status = nodes.inline(
            "", _STATUSES[row.status], classes=["doxproof-status", f"doxproof-{row.status}"]
        )
        lines.append(blocks.row([name], [status], _page_links(app, docname, row)))
    table = blocks.table(lines, 3, head=1)
    table["classes"] += ["doxproof-listing", "doxproof-examples"]
    wrapped = nodes.container("", table, classes=["table-wrapper"])
    return [summary, wrapped] if rows else [nodes.paragraph("", "This site has no examples.")]


def _fill_lists(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    for node in list(doctree.findall(_List)) if any(_LISTS.items(app.env)) else ():
        node.replace_self(_table(app, docname, _rows(app)))


def _pages(app: Sphinx, state: State) -> Iterator[Extra]:
    rows, whole, settings = _rows(app), published(app), judged_of(app).settings
    if rows and index_of(app) == _INDEX and _INDEX not in app.env.found_docs:
        yield Extra(_path(app, _INDEX), (state.frame, rows), lambda _: _write_index(app, rows))
    for row in (row for row in rows if row.has_page):
        verdict = whole[row.name]
        source = verdict.example.path.read_text(encoding="utf-8-sig", errors="replace")
        output = (
            verdict.receipt.output
            if verdict.receipt and verdict.status is not Status.FAILED
            else ""
        )
        program = _Program(
            row,
            source,
            verdict.example.language,
            described(verdict),
            commands(verdict.example, settings),
            output,
        )
        write = functools.partial(_write_program, app, program)
        yield Extra(_path(app, page_of(row.name)), (state.frame, program, index_of(app)), write)


class _Program(NamedTuple):
    row: _Row
    source: str
    language: str
    receipt: str
    commands: list[str]
    output: str


def _path(app: Sphinx, page: str) -> str:
    builder: Any = app.builder
    return Path(builder.get_output_path(page)).relative_to(app.outdir).as_posix()


def _html(app: Sphinx, *content: nodes.Node) -> str:
    builder: Any = app.builder
    return "".join(builder.render_partial(node)["fragment"] for node in content)


def _write(app: Sphinx, page: str, title: str, body: str) -> None:
    builder: Any = app.builder
    body = f'<section class="doxproof-program"><h1>{escape(title)}</h1>{body}</section>'
    builder.handle_page(page, {"title": escape(title), "body": body}, "page.html")


def _write_index(app: Sphinx, rows: list[_Row]) -> None:
    _write(app, _INDEX, "Examples", _html(app, *_table(app, _INDEX, rows)))


def _write_program(app: Sphinx, program: _Program, _: Path) -> None:
    row, page = program.row, page_of(program.row.name)
    builder: Any = app.builder

    def code(text: str, language: str) -> str:
        block = builder.highlighter.highlight_block(text, language, force=True)
        return f'<div class="highlight-{language} notranslate">{block}</div>'

    everything = nodes.reference(
        "", "all examples", refuri=builder.get_relative_uri(page, index_of(app))
    )
    places = [
        nodes.Text("Shown on "),
        *_page_links(app, page, row),
        nodes.Text(". See "),
        everything,
        nodes.Text("."),
    ]
    parts = [
        _html(app, nodes.paragraph("", "", *places)),
        "<h2>Run it</h2><p>From the root of a checkout:</p>",
        code("\n".join(f"$ {line}" for line in program.commands), "console"),
        f"<h2>Output</h2>{code(program.output, 'none')}" if program.output.strip() else "",
        f'<h2>Source</h2><div class="doxproof-snippet doxproof-{row.status}">',
        code(program.source, _LEXERS.get(program.language, program.language)),
        "</div>",
    ]
    receipt = f'<p class="doxproof-receipt doxproof-{row.status}">{escape(program.receipt)}</p>'
    _write(app, page, row.name, receipt + "".join(parts))
