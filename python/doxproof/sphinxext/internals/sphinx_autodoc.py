"""The steps at which autodoc decides what an object is. It has no event for any of them."""

from __future__ import annotations

from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from sphinx.ext import autosummary
from sphinx.ext.autodoc import _generate
from sphinx.ext.autodoc._dynamic import _importer, _loader, _member_finder

_best_type = _member_finder._best_object_type_for_member
_should_keep = _member_finder._should_keep_member
_properties = _loader._make_props_from_imported_object
_docstrings = vars(_loader)["_get_docstring_lines"]
_stub_spec = _importer._find_type_stub_spec


def take_for_functions(
    is_compiled: Callable[[object], bool], original_of: Callable[[object], Any]
) -> None:
    """Document what is compiled as a function, and a wrapper as the function that it wraps."""

    def best_type(member: Any, *arguments: Any, **options: Any) -> Any:
        if is_compiled(member) or original_of(member):
            return "function" if options["parent_obj_type"] == "module" else "method"
        return _best_type(member, *arguments, **options)

    def should_keep(*, member_obj: Any, **options: Any) -> bool:
        # Some wrappers have their class's docstring, and would count as undocumented.
        return _should_keep(member_obj=original_of(member_obj) or member_obj, **options)

    def properties(imported: Any, **options: Any) -> Any:
        if options["objtype"] in ("function", "method"):
            imported.obj = original_of(imported.obj) or imported.obj
        made: Any = _properties(imported, **options)
        if options["objtype"] == "method" and is_compiled(imported.obj):
            made.properties |= {"staticmethod"}
        return made

    for module in (_member_finder, autosummary):
        vars(module)["_best_object_type_for_member"] = best_type
    vars(_member_finder)["_should_keep_member"] = should_keep
    vars(_loader)["_make_props_from_imported_object"] = properties


def rewrite_docstrings(rewrite: Callable[[str, list[str]], list[str]]) -> None:
    """Change a docstring's lines before autodoc looks for signatures in them."""

    def docstrings(properties: Any, **options: Any) -> Any:
        found = _docstrings(properties, **options)
        name = "__init__" if properties.obj_type == "class" else properties.name
        return found and [rewrite(name, lines) for lines in found]

    vars(_loader)["_get_docstring_lines"] = docstrings


def name_docstrings(name_of: Callable[[str, Any], str]) -> None:
    """Choose the name in the source of a docstring's lines, from an object and its shown name."""

    def source_name(*, props: Any, source: str) -> str:
        named = f"docstring of {name_of(props.full_name, props._obj)}"
        return f"{source}:{named}" if source else named

    vars(_generate)["_docstring_source_name"] = source_name


def after_loading_stubs(complete: Callable[[ModuleType, ModuleSpec], None]) -> None:
    """Call back with each stub that autodoc has loaded, and the module that it stands for."""

    def stub_spec(compiled: ModuleSpec, name: str) -> Any:
        spec, path = _stub_spec(compiled, name)
        if path is not None:
            loader: Any = spec.loader
            load = loader.exec_module

            def load_and_complete(stub: ModuleType) -> None:
                load(stub)
                complete(stub, compiled)

            loader.exec_module = load_and_complete
        return spec, path

    vars(_importer)["_find_type_stub_spec"] = stub_spec
