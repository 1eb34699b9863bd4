"""The private names of Sphinx's application, environment and builders."""

from __future__ import annotations

import functools
import logging
from collections.abc import Callable, Iterator
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from sphinx.builders import html
from sphinx.builders.html._assets import _file_checksum
from sphinx.environment import CONFIG_OK
from sphinx.environment.adapters.toctree import global_toctree_for_doc
from sphinx.util import logging as sphinx_logging

if TYPE_CHECKING:
    from docutils import nodes
    from sphinx.application import Sphinx
    from sphinx.config import Config
    from sphinx.environment import BuildEnvironment

# No document can have this name.
NO_PAGE = "\0"


def app_of(env: BuildEnvironment) -> Sphinx:
    """Directives and transforms are given the environment alone."""
    return env._app


def written_settings(config: Config) -> set[str]:
    """Return the names that conf.py or the command line sets."""
    return {*config._raw_config, *config.overrides}


def accept_settings(env: BuildEnvironment) -> None:
    """Let the documents count as read, though the settings have changed since."""
    env.config_status = CONFIG_OK


def disconnect(app: Sphinx, event: str, is_chosen: Callable[[str], bool]) -> None:
    """Remove the handlers that are defined in the chosen modules."""
    for listener in list(app.events.listeners[event]):
        if is_chosen(_module_of(listener.handler)):
            app.disconnect(listener.id)


def resolving_modules(app: Sphinx) -> Iterator[str]:
    """Yield the module of each handler and transform that takes part in resolving a page."""
    for event in ("doctree-resolved", "missing-reference", "warn-missing-reference"):
        for listener in app.events.listeners[event]:
            yield _module_of(listener.handler)
    yield from map(_module_of, app.registry.get_post_transforms())


def _module_of(handler: object) -> str:
    # A function of conf.py has no module.
    return getattr(handler, "__module__", None) or ""


def math_renderers(app: Sphinx) -> set[str]:
    return set(app.registry.html_inline_math_renderers)


def filter_warnings(allows: Callable[[logging.LogRecord], bool]) -> None:
    """Put a filter before Sphinx's own, so that what it drops is neither counted nor raised."""
    for handler in logging.getLogger(sphinx_logging.NAMESPACE).handlers:
        if isinstance(handler, sphinx_logging.WarningStreamHandler):
            handler.filters.insert(0, allows)


def skip_idle_work(app: Sphinx) -> None:
    """Sphinx makes a record of each debug message, and resolves each asset's path for each page."""
    if not app.verbosity:
        logging.getLogger(sphinx_logging.NAMESPACE).setLevel(logging.INFO)
    vars(html)["_file_checksum"] = functools.cache(_file_checksum)


def read_document(app: Sphinx, docname: str) -> None:
    """Read a document, and keep no copy of its tree in memory."""
    forget_doctree(app.env, docname)
    # The root's tree is kept once more, for the navigation.
    vars(app.env).pop("master_doctree", None)
    app.builder.read_doc(docname, _cache=False)


def forget_doctree(env: BuildEnvironment, docname: str) -> None:
    """Sphinx keeps each tree that it has loaded, also once the document has changed."""
    env._pickled_doctree_cache.pop(docname, None)


def supply_doctrees(env: BuildEnvironment, supply: Callable[[str], bytes | None]) -> None:
    """Have Sphinx ask for each pickled tree, and read its file only if the answer is None."""

    class Trees(dict[str, bytes]):
        def __missing__(self, docname: str) -> bytes:
            if (tree := supply(docname)) is None:
                raise KeyError(docname)
            return tree

    env._pickled_doctree_cache = Trees()


def navigation_of(app: Sphinx, docname: str, **options: Any) -> str:
    """Return what ``toctree(**options)`` gives in the template of that page."""
    builder: Any = app.builder
    navigation: str = builder._get_local_toctree(docname, **options)
    return navigation


def whole_navigation(
    app: Sphinx, address_of: Callable[[str], str], **options: Any
) -> nodes.Element | None:
    """Return the tree behind ``toctree(**options)``, with these addresses and no current entry."""
    # The defaults of a template's call, which are not those of the function below.
    options.setdefault("includehidden", False)
    if options.get("maxdepth") == "":
        del options["maxdepth"]
    builder = linking_builder(app, address_of)
    return global_toctree_for_doc(app.env, NO_PAGE, builder, tags=app.tags, **options)


def linking_builder(app: Sphinx, address_of: Callable[[str], str]) -> Any:
    """Return all of a builder that resolving a toctree needs."""
    return SimpleNamespace(tags=app.tags, get_relative_uri=lambda _, docname: address_of(docname))


def html_settings(config: Config) -> list[tuple[str, str]]:
    """Return each setting that pages depend on, with a text that only its value changes."""
    settings = []
    for setting in config.filter(frozenset({"html"})):
        settings.append((setting.name, _stable_text(setting.value)))
    return sorted(settings)


def _stable_text(value: object) -> str:
    if isinstance(value, dict):
        return repr(sorted(_stable_text(item) for item in value.items()))
    if isinstance(value, set | frozenset):
        return repr(sorted(map(_stable_text, value)))
    if isinstance(value, list | tuple):
        return repr([_stable_text(item) for item in value])
    # The text of a function has its address in memory.
    return getattr(value, "__qualname__", None) or str(value)


def list_in_contents(signature: nodes.Element, shown: str) -> None:
    """Give a signature a line in its page's table of contents."""
    signature["_toc_name"] = shown
