"""Keep the site's navigation small, however many symbols there are.

A theme resolves the whole tree again for each page, which grows with the square of the site. So
the pages of single symbols stay out of it, and each shows the navigation of the branch above it.
"""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Any

from docutils import nodes
from sphinx import addnodes
from sphinx.builders.html import StandaloneHTMLBuilder

from doxproof.sphinxext.reference.projects import docname_of, planned, references

if TYPE_CHECKING:
    from sphinx.application import Sphinx


def install(app: Sphinx) -> None:
    # After Sphinx has collected the page's table of contents.
    app.connect("doctree-read", _drop_leaves, priority=800)
    app.connect("write-started", _share_navigation)
    app.connect("html-page-context", _hide_source, priority=100)


def _drop_leaves(app: Sphinx, _: nodes.document) -> None:
    if planned(app, app.env.docname):
        for tree in list(app.env.tocs[app.env.docname].findall(addnodes.toctree)):
            if tree.get("doxproof_leaves"):
                holder = tree.parent
                holder.remove(tree)
                if not holder.children:
                    holder.parent.remove(holder)


def _share_navigation(app: Sphinx, builder: Any) -> None:
    if not isinstance(builder, StandaloneHTMLBuilder) or builder.name not in ("html", "dirhtml"):
        return
    above = {
        docname_of(reference, leaf): docname_of(reference, page.name)
        for reference in references(app).values()
        for page in reference.pages.values()
        for leaf in page.leaves
    }
    resolve = builder._get_local_toctree

    @functools.cache
    def of_branch(branch: str, **options: Any) -> str:
        return resolve(branch, **options)

    def navigation(docname: str, collapse: bool = True, **options: Any) -> str:
        branch = docname
        while branch in above:
            branch = above[branch]
        if branch == docname or (builder.name == "dirhtml" and branch.endswith("/index")):
            return resolve(docname, collapse, **options)
        # The two lie in one folder, so only the links to the branch itself differ.
        address = builder.get_relative_uri(docname, branch)
        shared = of_branch(branch, collapse=collapse, **options)
        return shared.replace('href="#"', f'href="{address}"').replace(
            'href="#', f'href="{address}#'
        )

    vars(builder)["_get_local_toctree"] = navigation


def _hide_source(app: Sphinx, pagename: str, _: str, context: dict[str, Any], __: Any) -> None:
    """A generated page has no source that a reader could view or edit."""
    if planned(app, pagename):
        context.update(sourcename="", page_source_suffix="")
