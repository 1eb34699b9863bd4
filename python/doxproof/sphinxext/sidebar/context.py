"""Stand in for the functions through which a page's template asks for its navigation."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from doxproof.sphinxext.build import build_of, is_site
from doxproof.sphinxext.internals import themes
from doxproof.sphinxext.reference.projects import docname_of, planned
from doxproof.sphinxext.sidebar import page_contents
from doxproof.sphinxext.sidebar.template import Place
from doxproof.sphinxext.sidebar.trees import Styling, Trees

if TYPE_CHECKING:
    from sphinx.application import Sphinx

_PYDATA_SIDEBAR, _PYDATA_CONTENTS = "generate_toctree_html", "generate_toc_html"


class _Toctree:
    """A template's ``toctree`` function."""

    def __init__(self, app: Sphinx, page: str, of_sphinx: Callable[..., str]) -> None:
        self.app, self.page, self._of_sphinx = app, page, of_sphinx
        self.trees = build_of(app).trees
        self.place = Place(app.builder.get_target_uri(page), _current_on(app, page))

    def __call__(self, **options: Any) -> str:
        if self.trees.can_share(options):
            return self.trees.shared(self.place, options, Styling())
        branch, builder = self.place.current, self.app.builder
        if branch == self.page or (builder.name == "dirhtml" and branch.endswith("/index")):
            return self._of_sphinx(**options)
        # The two lie in one folder, so only the links to the branch itself differ.
        address = builder.get_relative_uri(self.page, branch)
        navigation = self.trees.of_branch(branch, options)
        return re.sub(r'href="(?:#(?=")|(?=#))', lambda _: f'href="{address}', navigation)


def _current_on(app: Sphinx, page: str) -> str:
    """The page of a single symbol has no entry, and shows that of the branch above it."""
    if found := planned(app, page):
        reference, plan = found
        return docname_of(reference, reference.branch_above(plan.name))
    return page


def prepare(app: Sphinx) -> None:
    build_of(app).trees = Trees(app)
    themes.replace_furo_navigation(app, _for_furo)
    themes.adapt_pydata_trials(app, _for_pydata)


def replace_toctree(app: Sphinx, page: str, _: str, context: dict[str, Any], __: Any) -> None:
    if is_site(app):
        context["toctree"] = _Toctree(app, page, context["toctree"])


def _for_furo(context: dict[str, Any]) -> str | None:
    toctree = context.get("toctree")
    if not isinstance(toctree, _Toctree) or not toctree.trees.can_share(themes.FURO_OPTIONS):
        return None
    styling = Styling("furo", themes.furo_styled, themes.FURO_INNERMOST_CLASS)
    return toctree.trees.shared(toctree.place, themes.FURO_OPTIONS, styling)


def replace_pydata_sidebar(
    app: Sphinx, page: str, _: str, context: dict[str, Any], __: Any
) -> None:
    _for_pydata(context)


def _for_pydata(context: dict[str, Any]) -> None:
    """This serves the themes that are built on pydata's too, such as the book theme."""
    toctree = context.get("toctree")
    if not isinstance(toctree, _Toctree):
        return
    if themes.is_known_pydata_function(toctree.app, of_theme := context.get(_PYDATA_SIDEBAR)):
        context[_PYDATA_SIDEBAR] = _pydata_sidebar(toctree, of_theme)
    if themes.is_known_pydata_function(toctree.app, of_theme := context.get(_PYDATA_CONTENTS)):
        context[_PYDATA_CONTENTS] = functools.partial(_pydata_contents, context, of_theme)


def _pydata_contents(context: dict[str, Any], of_theme: Any, kind: str = "html") -> Any:
    if kind != "html" or not context.get("toc"):
        return of_theme(kind)
    style_shape = functools.partial(themes.pydata_contents, context["theme_show_toc_level"])
    return page_contents.styled(context["toc"], style_shape)


def _pydata_sidebar(toctree: _Toctree, of_theme: Any) -> Callable[..., Any]:
    app, page = toctree.app, toctree.page

    def is_below_section(options: dict[str, Any], top: str | None) -> bool:
        """pydata drops the entry of a section and all below it, but not the marks above it."""
        trails = toctree.trees.trails(toctree.place, options, top)
        return any("#" in "".join(trail) for trail in trails)

    def generate(kind: str, startdepth: int = 1, show_nav_level: int = 1, **options: Any) -> Any:
        top = themes.pydata_top(app, page, startdepth) if startdepth else None
        has_tree = kind == "sidebar" and (top is not None or not startdepth)
        if not (has_tree and toctree.trees.can_share(options)) or is_below_section(options, top):
            return of_theme(kind, startdepth, show_nav_level, **options)
        apply = functools.partial(themes.pydata_styled, app, show_nav_level)
        styling = Styling(f"pydata {show_nav_level}", apply)
        return toctree.trees.shared(toctree.place, options, styling, top)

    return generate
