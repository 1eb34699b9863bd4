"""What we take from Sphinx's application, environment, builders and C++ domain."""

import inspect

import pytest
from doxproof.sphinxext.internals import search_index, sphinx, sphinx_cpp, sphinx_project
from sphinx import addnodes
from sphinx.builders import Builder, _write_docname
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.domains.cpp._symbol import Symbol
from sphinx.environment.collectors import toctree
from sphinx.project import Project
from sphinx.util import logging


def test_environment_has__app(app):
    assert sphinx.app_of(app.env) is app


def test_pages_get_their_assets_checksums_from__file_checksum():
    assert "_file_checksum(" in inspect.getsource(StandaloneHTMLBuilder.handle_page)


def test_builder_has__app(app):
    assert app.builder._app is app


def test_config_has__raw_config_and_overrides(app):
    written = sphinx.written_settings(app.config)
    assert {"project", "version"} <= written
    assert "release" not in written


def test_reading_asks_config_status_whether_all_is_outdated():
    assert "self.env.config_status != CONFIG_OK" in inspect.getsource(Builder.read)


def test_events_have_listeners_with_a_handler_and_an_id(app):
    heard = []
    app.add_event("knock")
    app.connect("knock", lambda _: heard.append("once"))
    app.emit("knock")
    sphinx.disconnect(app, "knock", lambda module: module == __name__)
    app.emit("knock")
    assert heard == ["once"]


def test_registry_lists_post_transforms(app):
    assert "sphinx.transforms.post_transforms" in set(sphinx.resolving_modules(app))


def test_registry_has_html_inline_math_renderers(app):
    assert "mathjax" in sphinx.math_renderers(app)


def test_warnings_pass_a_handler_whose_first_filter_can_drop_them(app):
    sphinx.filter_warnings(lambda record: "dropped" not in record.getMessage())
    logging.getLogger(__name__).warning("dropped")
    logging.getLogger(__name__).warning("kept")
    assert "kept" in app._warning.getvalue()
    assert "dropped" not in app._warning.getvalue()


def test_environment_keeps_loaded_trees_in__pickled_doctree_cache(app):
    app.env.get_doctree("warps")
    assert "warps" in app.env._pickled_doctree_cache
    sphinx.forget_doctree(app.env, "warps")
    assert "warps" not in app.env._pickled_doctree_cache


def test_builder_has__get_local_toctree(app):
    assert 'href="warps.html"' in sphinx.navigation_of(app, "index", collapse=False)


def test_config_tells_which_settings_are_those_of_html(app):
    settings = dict(sphinx.html_settings(app.config))
    assert settings["html_theme"] == "alabaster"
    assert "exclude_patterns" not in settings


def test_environment_looks_a_tree_up_in__pickled_doctree_cache_first(app):
    front = (app.doctreedir / "index.doctree").read_bytes()
    sphinx.supply_doctrees(app.env, {"other": front}.get)
    assert app.env.get_doctree("other").astext().startswith("Front")
    assert app.env.get_doctree("warps").astext().startswith("Warps")
    assert app.env.__getstate__()["_pickled_doctree_cache"].__class__ is dict


def test_contents_are_made_from__toc_name():
    signature = addnodes.desc_signature()
    sphinx.list_in_contents(signature, "f()")
    assert signature["_toc_name"] == "f()"
    assert "sig_node['_toc_name']" in inspect.getsource(toctree)


@pytest.mark.parametrize(
    ("function", "parameters"),
    [
        (Builder.read, "self"),
        (Builder.read_doc, "self docname _cache"),
        (Builder._read_serial, "self docnames"),
        (Builder._read_parallel, "self docnames nproc"),
        (Builder.write, "self build_docnames updated_docnames method"),
        (Project.discover, "self exclude_paths include_paths"),
        (Project.doc2path, "self docname absolute"),
        (Project.path2doc, "self filename"),
        # PageWriter does what this does, a step at a time.
        (_write_docname, "docname env builder tags"),
    ],
    ids=lambda value: getattr(value, "__qualname__", ""),
)
def test_what_we_override_has_these_parameters(function, parameters):
    assert list(inspect.signature(function).parameters) == parameters.split()


def test_reading_goes_through_the_methods_that_we_override():
    source = inspect.getsource(Builder.read)
    assert "self._read_serial(" in source
    assert "self._read_parallel(" in source


def test_project_can_be_given_a_document_outside_its_folder(app, tmp_path):
    generated = tmp_path / "page.rst"
    assert sphinx_project.add_documents(app, {"api/page": generated}) == {"index", "warps"}
    assert app.env.doc2path("api/page") == generated
    assert app.env.path2doc(generated) == "api/page"


def test_search_index_is_in_the_six_tables_that_we_refill(app):
    """They are _titles, _filenames, _all_titles, _index_entries, _title_mapping and _mapping."""
    indexer = app.builder.indexer
    pages = {}
    search_index.refill(indexer, {})
    for docname in ("index", "warps"):
        indexer.feed(docname, f"{docname}.rst", docname, app.env.get_doctree(docname))
    together = indexer.freeze()
    search_index.refill(indexer, {})
    for docname in ("index", "warps"):
        indexer.feed(docname, f"{docname}.rst", docname, app.env.get_doctree(docname))
        pages[docname] = search_index.take(indexer, docname)
    search_index.refill(indexer, pages)
    assert indexer.freeze() == together
    assert "shuffl" in together["terms"]


def test_search_index_numbers_kinds_of_object_in__objtypes_and__objnames(app):
    indexer = app.builder.indexer
    indexer.feed("warps", "warps.rst", "Warps", app.env.get_doctree("warps"))
    assert indexer.freeze()["objnames"] is indexer._objnames
    assert isinstance(indexer._objtypes, dict)


def test_cpp_parser_gives_a_function_its_shape(app):
    text = "template <class T> void n::f(const std::size_t count = 1) const"
    assert sphinx_cpp.parse_function(app.config, text) == ("n::f", (1, "K", ["constsize_t"]))


def test_cpp_parser_has__parse_nested_name_and_makes_the_anchor_of_the_domain(app):
    anchor = sphinx_cpp.anchor(app.config, "function", "void f(int)", "n::f")
    assert ("warps", anchor) in set(sphinx_cpp.declared(app.env))


def test_cpp_domain_keys_a_scope_by_its_names(app):
    root: Symbol = app.env.domaindata["cpp"]["root_symbol"]
    (function,) = [symbol for symbol in root.get_all_symbols() if symbol.declaration]
    assert sphinx_cpp.scope_name(function.get_lookup_key()) == "n::f"
