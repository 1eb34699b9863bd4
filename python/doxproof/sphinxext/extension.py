"""Load the extensions that doxproof builds on, and connect what ``pipeline`` lists."""

from __future__ import annotations

import functools
import warnings
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from sphinx.transforms.post_transforms import SphinxPostTransform

from doxproof.sphinxext import builders, configuration, events, pipeline
from doxproof.sphinxext.build import build_of
from doxproof.sphinxext.examples import margins
from doxproof.sphinxext.figures.citations import InlineFigure
from doxproof.sphinxext.internals import breathe_renderer, docutils_walk
from doxproof.sphinxext.internals.sphinx import app_of, disconnect, filter_warnings, skip_idle_work
from doxproof.sphinxext.migration.adopted_entries import entries_for
from doxproof.sphinxext.reference import badges, domains, links, packed_code, projects
from doxproof.sphinxext.stops import stopping

if TYPE_CHECKING:
    from sphinx.application import Sphinx

_EXTENSIONS = (
    "sphinx.ext.autodoc",
    "sphinx.ext.graphviz",
    "sphinx_autodoc_typehints",
    "myst_parser",
    "breathe",
    "exhale",
    "sphinx.ext.doctest",
    "sphinx_copybutton",
)
# These claim ".md" themselves, and Sphinx refuses a second parser for it.
_MARKDOWN = {"m2r", "m2r2", "myst_nb", "recommonmark", "sphinx_mdinclude"}


def set_up(app: Sphinx) -> None:
    docutils_walk.speed_up()
    skip_idle_work(app)
    builders.begin_build(app)
    filter_warnings(lambda record: build_of(app).collector.allows(record))
    configuration.declare(app)
    app.add_css_file("doxproof-examples.css")
    app.add_css_file("doxproof-blocks.css")
    app.add_css_file("doxproof.css", priority=700)
    _load_extensions(app)
    _add_markup(app)
    _connect_steps(app)


def _load_extensions(app: Sphinx) -> None:
    # The last release for Python 3.11 would print this once for each annotation.
    warnings.filterwarnings("ignore", ".*set_application", module="sphinx_autodoc_typehints")
    for extension in _EXTENSIONS:
        if extension != "myst_parser" or _MARKDOWN.isdisjoint(app.config.extensions):
            app.setup_extension(extension)
    breathe_renderer.replace_renderer(projects.reference_at, entries_for)
    # Exhale would write its own pages.
    disconnect(app, "builder-inited", lambda module: module == "exhale")
    # The standard domain would report an undefined label a second time.
    disconnect(app, "warn-missing-reference", lambda module: module == "sphinx.domains.std")


def _add_markup(app: Sphinx) -> None:
    for name, directive in pipeline.DIRECTIVES.items():
        app.add_directive(name, directive, override=True)
    for name, role in pipeline.ROLES.items():
        app.add_role(name, role)
    app.add_domain(domains.CppDomain, override=True)
    app.add_domain(domains.CDomainWithMacros, override=True)
    app.add_node(badges.badges, html=(badges.visit_html, None))
    app.add_node(packed_code.packed_code, html=(links.visit_packed_code, None))
    app.add_node(margins.Marked, html=(margins.visit_html, None))
    # Those that copy a heading walk it with a visitor that must know each kind of node.
    app.add_node(InlineFigure)


def _connect_steps(app: Sphinx) -> None:
    for event in events.ALL:
        app.add_event(event)
    for event, steps in pipeline.STEPS.items():
        for step in steps:
            if event == pipeline.RESOLVE:
                app.add_post_transform(_transform(step.handler, step.priority))
            else:
                app.connect(event, _handler(step.handler), step.priority)
            if isinstance(step, pipeline.PageStep) and step.inputs:
                app.connect(events.PAGE_INPUTS, step.inputs)


def _handler(step: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(step)
    def handle(*arguments: Any) -> Any:
        with stopping():
            result = step(*arguments)
            return list(result) if isinstance(result, Iterator) else result

    return handle


def _transform(step: Callable[..., Any], priority: int) -> type[SphinxPostTransform]:
    class Transform(SphinxPostTransform):
        default_priority = priority

        def run(self, **_: Any) -> None:
            step(app_of(self.env), self.document, self.env.docname)

    return Transform
