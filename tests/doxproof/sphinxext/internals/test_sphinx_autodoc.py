"""The steps of autodoc that we stand in for. tests/doxproof/sphinxext/bindings uses them."""

import inspect

from sphinx.ext import autosummary
from sphinx.ext.autodoc import _generate
from sphinx.ext.autodoc._dynamic import _importer, _loader, _member_finder


def test_autodoc_and_autosummary_ask__best_object_type_for_member():
    for module in (_member_finder, autosummary):
        assert "parent_obj_type=" in inspect.getsource(module)
        assert "= _best_object_type_for_member(" in inspect.getsource(module).replace(":=", "=")


def test_loader_calls__make_props_from_imported_object_and__get_docstring_lines():
    source = inspect.getsource(_loader._load_object_by_name)
    assert "props = _make_props_from_imported_object(\n        im," in source
    assert "docstrings = _get_docstring_lines(\n        props," in source


def test_generator_calls__docstring_source_name():
    assert "source_name=_docstring_source_name(props=props, source=" in inspect.getsource(_generate)


def test_importer_calls__find_type_stub_spec():
    source = inspect.getsource(_importer._import_module)
    assert "spec, pyi_path = _find_type_stub_spec(spec, modname)" in source
    assert "spec.loader.exec_module(module)" in source


def test_member_finder_asks__should_keep_member():
    assert "member_obj" in inspect.signature(_member_finder._should_keep_member).parameters
    assert "= _should_keep_member(" in inspect.getsource(_member_finder)
