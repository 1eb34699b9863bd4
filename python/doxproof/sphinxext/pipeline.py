"""Everything that doxproof does in a Sphinx build, in the order in which it happens.

Events run from top to bottom, and so do the steps of each. A priority only says where a step
stands among the handlers of Sphinx and of other extensions.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from doxproof.sphinxext import builders, configuration, events, per_document
from doxproof.sphinxext.bindings import autodoc
from doxproof.sphinxext.blocks import block_labels, collecting, reporting
from doxproof.sphinxext.diagnostics import collector, docstring_names, duplicates, errata, origins
from doxproof.sphinxext.examples import doctests, frames, includes, judging, labels, other_includes
from doxproof.sphinxext.figures import citations, lookup, rendering
from doxproof.sphinxext.incremental import cache, reading, writing
from doxproof.sphinxext.internals import docutils_rst
from doxproof.sphinxext.listings import sources
from doxproof.sphinxext.migration import (
    addresses,
    breathe_warnings,
    breathe_xml,
    built_modules,
    claims,
    exhale_args,
)
from doxproof.sphinxext.programs import overview, program_page, used_in
from doxproof.sphinxext.reference import (
    attached_snippets,
    calls_role,
    code_links,
    coverage,
    diagrams,
    images,
    links,
    markdown_paths,
    navigation,
    page,
    projects,
    python_badges,
    python_values,
    tag_files,
    unloading,
    unresolved,
)
from doxproof.sphinxext.search import summaries, symbol_index
from doxproof.sphinxext.sidebar import context as sidebar
from doxproof.sphinxext.site import about, formulas, hosting, latex, readme, theme, version_switcher
from doxproof.sphinxext.translations import languages, po_files

if TYPE_CHECKING:
    from sphinx.application import Sphinx

# Before, among and after other extensions' handlers.
EARLY, USUAL, LATE = 200, 500, 990
# Stands for Sphinx's post-transforms. Its handlers take (app, doctree, docname), and the
# priorities are those of transforms: Sphinx resolves references at 10.
RESOLVE = "post-transforms"


class Step(NamedTuple):
    handler: Callable[..., Any]
    priority: int = USUAL


class PageStep(NamedTuple):
    """A step that changes a page after it was read, and so must say when that page is stale."""

    handler: Callable[..., Any]
    priority: int
    # Returns all that the step takes from outside the page's document and ``sitewide_digest``.
    # None if that is nothing.
    inputs: Callable[[Sphinx, str], object] | None


def _start(app: Sphinx, _: object) -> None:
    app.events.emit(events.START)


def _prepare(app: Sphinx) -> None:
    app.events.emit(events.PREPARE)


def _finish(app: Sphinx, error: Exception | None) -> None:
    if error is None:
        app.events.emit(events.FINISH)


STEPS: dict[str, list[Step] | list[PageStep]] = {
    # Sphinx starts. Only the two events of ours come again for a second build.
    "config-inited": [
        Step(configuration.exclude_caches, EARLY),
        Step(configuration.find_compiled_modules, EARLY),
        Step(theme.set_defaults, EARLY),
        Step(markdown_paths.set_defaults, EARLY),
        Step(latex.set_defaults, EARLY),
        Step(autodoc.teach_autodoc, EARLY),
        Step(docstring_names.teach_autodoc, EARLY),
        # Before a project's own generator reads the XML, or imports its modules.
        Step(configuration.check, EARLY),
        Step(breathe_xml.update, EARLY),
        Step(built_modules.provide, EARLY),
        Step(about.read_version, EARLY),
        Step(about.add_link),
        Step(unresolved.ask_about_every_reference),
        Step(formulas.choose_renderer),
        Step(symbol_index.keep_chinese_words),
        Step(builders.extend_builders, LATE),
        Step(_start, LATE),
        Step(po_files.compile_catalogs, LATE),
        Step(hosting.complete_address, LATE),
    ],
    events.START: [
        Step(configuration.check),
        Step(collector.read_known_findings),
        # Doxygen works while Sphinx loads its environment and the theme.
        Step(projects.start_doxygen),
        Step(exhale_args.start_doxygen),
        Step(cache.load),
        Step(attached_snippets.find),
    ],
    "builder-inited": [
        Step(theme.add_script),
        Step(symbol_index.add_scripts),
        # After a hook in conf.py has run Doxygen.
        Step(_prepare, LATE),
    ],
    events.PREPARE: [
        Step(projects.finish_doxygen),
        Step(exhale_args.add_pages),
        Step(projects.make_breathe_parser),
        Step(reading.prepare),
        Step(writing.prepare),
        Step(sidebar.prepare),
    ],
    # Documents are read, in several processes.
    "env-get-outdated": [Step(reading.choose_outdated, EARLY)],
    "env-before-read-docs": [
        Step(duplicates.empty_tables),
        Step(addresses.drop_labels),
        Step(addresses.find_gone_pages),
    ],
    "env-purge-doc": [Step(per_document.purge), Step(reading.forget)],
    "source-read": [Step(projects.hand_over_breathe_parser, LATE)],
    # Late, to see the lines as napoleon and the type hints leave them.
    "autodoc-process-docstring": [Step(origins.note_docstring, LATE)],
    "object-description-transform": [
        Step(duplicates.note_object),
        Step(calls_role.claim),
        Step(python_values.hide_environment),
        Step(coverage.note_python, LATE),
        Step(python_badges.add_badges, LATE),
    ],
    "doctree-read": [
        # Before Sphinx collects the page's pictures, title and table of contents.
        Step(exhale_args.gather_root, EARLY),
        Step(po_files.note_messages, EARLY),
        Step(markdown_paths.follow, EARLY),
        Step(images.find_pictures, EARLY),
        Step(citations.resolve, EARLY),
        Step(breathe_warnings.drop_folders),
        Step(doctests.collect),
        Step(collecting.collect),
        Step(other_includes.collect),
        Step(calls_role.report_unclaimed),
        Step(used_in.note_usage),
        Step(sources.note_entries),
        Step(summaries.note_summaries),
        Step(duplicates.note_page, LATE),
        Step(navigation.drop_leaves, LATE),
        Step(docutils_rst.let_go, LATE),
    ],
    "env-merge-info": [Step(per_document.merge)],
    "env-updated": [
        Step(duplicates.fill_tables, EARLY),
        Step(claims.choose, EARLY),
        Step(links.index_targets, EARLY),
        Step(addresses.add_labels, EARLY),
        Step(reporting.plan),
        Step(attached_snippets.report_unshown),
        Step(po_files.compare_with_pages),
        Step(unloading.unload, LATE),
    ],
    # Here a command runs the examples, outside any handler.
    events.JUDGED: [
        Step(judging.judge_from_receipts),
        Step(judging.count_upstream_links),
        Step(reporting.report_outcomes),
        Step(frames.note_runs),
        Step(lookup.report_mistakes),
        Step(used_in.index_uses),
    ],
    # What the site should hold beside its pages.
    events.EXTRA_FILES: [
        Step(addresses.extra_files),
        Step(symbol_index.extra_files),
        Step(tag_files.extra_files),
        Step(program_page.extra_files),
        Step(overview.extra_files),
        Step(languages.extra_files),
        Step(hosting.extra_files),
        Step(readme.extra_files),
        Step(sources.extra_files),
    ],
    # Stale pages are resolved and written, in several processes.
    RESOLVE: [
        # Before references are resolved, which copies the text of links.
        PageStep(rendering.fill, 5, lookup.page_inputs),
        PageStep(sources.withhold, 7, sources.withheld),
        # Sphinx's resolver knows neither our scopes nor the names outside its tree.
        PageStep(links.fill, 8, links.page_inputs),
        PageStep(diagrams.draw, 9, None),
        PageStep(errata.show, 9, errata.page_inputs),
        # Before the examples' steps, which label a block that is run.
        PageStep(block_labels.fill, 40, block_labels.page_inputs),
        PageStep(frames.frame, 49, frames.page_inputs),
        PageStep(labels.fill, 50, labels.page_inputs),
    ],
    "missing-reference": [
        PageStep(links.resolve_by_name, EARLY, None),
        PageStep(addresses.resolve_document, USUAL, None),
        # After intersphinx, and before the Python domain gives up on built-in names, at 900.
        PageStep(links.resolve_outside, 800, None),
    ],
    "warn-missing-reference": [Step(unresolved.report_missing)],
    "doctree-resolved": [
        PageStep(used_in.add_lines, USUAL, used_in.page_inputs),
        PageStep(overview.fill_lists, USUAL, overview.list_inputs),
        PageStep(latex.adapt, LATE, None),
    ],
    "html-page-context": [
        # Before the theme asks for the navigation.
        PageStep(sidebar.replace_toctree, EARLY, None),
        PageStep(navigation.hide_source, EARLY, None),
        PageStep(navigation.add_siblings, USUAL, navigation.siblings_of),
        PageStep(code_links.add_links, USUAL, None),
        PageStep(theme.add_trail, USUAL, None),
        PageStep(theme.mend_parameter_lists, USUAL, None),
        PageStep(rendering.add_style, USUAL, None),
        PageStep(languages.add_notice, USUAL, None),
        PageStep(languages.add_switcher, USUAL, languages.languages_of),
        PageStep(version_switcher.add_script, USUAL, version_switcher.page_inputs),
        PageStep(sidebar.replace_pydata_sidebar, LATE, None),
        PageStep(overview.add_to_navigation, LATE, overview.navigation_inputs),
    ],
    # After the extensions that add files at the end.
    "build-finished": [Step(_finish, LATE)],
    events.FINISH: [
        Step(latex.write_package),
        Step(coverage.summarise),
        Step(writing.check_html),
        Step(collector.replay_and_excuse),
        Step(writing.note_files),
        Step(cache.save),
    ],
}

DIRECTIVES = {
    "doctest": doctests.DoctestDirective,
    "doxproof-page": page.PageDirective,
    "example-list": overview.ExampleList,
    "example-output": includes.Output,
    "literalinclude": includes.Include,
    "measured-chart": citations.MeasuredChart,
    "measured-from": citations.MeasuredFrom,
    "measured-table": citations.MeasuredTable,
    "readme": readme.Readme,
    "testcode": doctests.TestcodeDirective,
    "toctree": addresses.ForgivingTocTree,
}
ROLES = {"calls": calls_role.CallsRole(), "measured": citations.MeasuredRole()}
