"""The state of one build. Every build of an application starts with a new one.

What must outlast a build is in ``per_document`` and in ``incremental.cache``.
"""

from __future__ import annotations

import functools
from pathlib import Path
from typing import TYPE_CHECKING

from doxproof.checkout import Checkout
from doxproof.examples.git_ignored import Ignored
from doxproof.examples.project import Project
from doxproof.findings.report import Report
from doxproof.sphinxext.internals.sphinx import app_of, resolving_modules

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment

    from doxproof.blocks.checking import Blocks
    from doxproof.doxygen.tool import Doxygen
    from doxproof.examples.attached import Attached
    from doxproof.reference.cached import Reference
    from doxproof.reference.model import Page
    from doxproof.settings.conf import Conf
    from doxproof.sphinxext.diagnostics.collector import Collector
    from doxproof.sphinxext.examples.frames import Run
    from doxproof.sphinxext.examples.judging import Judged
    from doxproof.sphinxext.incremental.cache import Cache
    from doxproof.sphinxext.incremental.reading import Reading
    from doxproof.sphinxext.incremental.writing import Writing
    from doxproof.sphinxext.internals.breathe_parser import Parser
    from doxproof.sphinxext.internals.search_index import Words
    from doxproof.sphinxext.migration.addresses import GonePage
    from doxproof.sphinxext.programs.used_in import Related
    from doxproof.sphinxext.reference.outside import Outside
    from doxproof.sphinxext.reference.targets import Targets
    from doxproof.sphinxext.sidebar.trees import Trees

# The builders that make a site to be served.
SITE_BUILDERS = ("html", "dirhtml")
# While these resolve a page they change that page alone, remember nothing, and leave its
# signatures as they are.
_KNOWN_RESOLVERS = frozenset(
    {
        "doxproof",
        "furo",
        "myst_parser",
        "pydata_sphinx_theme",
        "sphinx",
        "sphinx_book_theme",
        "sphinx_design",
    }
)
_ATTRIBUTE = "doxproof_build"


class Build:
    """An attribute that has no value here is set by the event above it; see ``pipeline``."""

    # doxproof-start
    conf: Conf
    cache: Cache
    attached: dict[str, list[Attached]]
    # doxproof-prepare
    reading: Reading
    writing: Writing
    breathe_parser: Parser
    trees: Trees
    # env-before-read-docs
    gone_pages: dict[str, GonePage]
    # env-updated
    targets: Targets
    blocks: Blocks
    outside: Outside
    # doxproof-judged
    runs: dict[str, Run]
    related: dict[str, dict[str, Related]]

    def __init__(self, app: Sphinx, report: Report, collector: Collector) -> None:
        self._app = app
        self.report, self.collector = report, collector
        # The folder of conf.py.
        self.docs = Path(app.confdir).resolve()
        self.documents = Path(app.srcdir).resolve()
        self.doxygen: Doxygen | None = None
        self.references: dict[str, Reference] = {}
        # The reference and the plan of each generated document.
        self.plans: dict[str, tuple[Reference, Page]] = {}
        # The tag file of each library whose XML has been freed.
        self.tag_files: dict[str, bytes] = {}
        # The nearest name for each reference that leads nowhere.
        self.suggestions: dict[tuple[str, ...], str] = {}
        # None until the documents are read; then the names of those that had to be.
        self.documents_read: list[str] | None = None
        # The entries of doxproof_examples that the blocks which are run need.
        self.block_rules: dict[str, dict[str, object]] = {}
        # A command sets this once it has run the examples; otherwise doxproof-judged does.
        self.judged: Judged | None = None
        self.writes_pages = True
        # One of our commands runs it, and not sphinx-build.
        self.is_command = False
        # For each further language, the documents that have a page of their own in it.
        self.translated: dict[str, set[str]] = {}
        # In the build of a translation, the search words of the original's pages.
        self.original_words: dict[str, Words] = {}
        # Sphinx has gone on from reading, so its next build needs a new Build.
        self.is_spent = False

    @functools.cached_property
    def project(self) -> Project:
        # A generated conf.py may lie outside the checkout.
        home = self.docs if self.documents.is_relative_to(self.docs) else self.documents
        return Project.around(home, otherwise=home.parent)

    @functools.cached_property
    def checkout(self) -> Checkout:
        return Checkout.at(self.project.root)

    @property
    def pages(self) -> set[str]:
        """The documents that this build reads and writes."""
        if self.conf.translated_from:
            return self.translated[self._app.config.language]
        return self._app.env.found_docs

    @functools.cached_property
    def knows_resolvers(self) -> bool:
        """Whether we know what each extension does that takes part in resolving a page."""
        modules = resolving_modules(self._app)
        return all(module.partition(".")[0] in _KNOWN_RESOLVERS for module in modules)

    @functools.cached_property
    def ignored(self) -> Ignored:
        return Ignored(self.project)

    def make_current(self, app: Sphinx) -> None:
        setattr(app, _ATTRIBUTE, self)


def build_of(app: Sphinx) -> Build:
    build: Build = getattr(app, _ATTRIBUTE)
    return build


def conf_of(env: BuildEnvironment) -> Conf:
    return build_of(app_of(env)).conf


def is_site(app: Sphinx) -> bool:
    return app.builder.name in SITE_BUILDERS
