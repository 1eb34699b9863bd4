"""Name a docstring after what it was written for."""

from __future__ import annotations

import sys
from collections.abc import Container
from typing import TYPE_CHECKING, Any

from sphinx.errors import PycodeError
from sphinx.pycode import ModuleAnalyzer
from sphinx.util.inspect import safe_getattr

from doxproof.sphinxext.internals import sphinx_autodoc

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.config import Config


def teach_autodoc(_: Sphinx, __: Config) -> None:
    sphinx_autodoc.name_docstrings(name_of)


def name_of(shown_as: str, value: Any) -> str:
    """Follow an import or an inheritance to the definition, unless a variable has the text.

    Left alone, autodoc takes the comment of ``Key = Union[int, str]`` for ``typing.Union``'s.
    """
    module = safe_getattr(value, "__module__", None)
    qualname = safe_getattr(value, "__qualname__", None)
    defined_as = f"{module}.{qualname}" if module and qualname else shown_as
    return shown_as if defined_as == shown_as or _is_commented_variable(shown_as) else defined_as


def module_of(name: str) -> str:
    """Return the longest start of a dotted name that is an imported module."""
    while name and name not in sys.modules:
        name = name.rpartition(".")[0]
    return name


def bases_around(module: str, qualname: str) -> tuple[type, ...]:
    """Return the class that has a member, and its bases."""
    holder: Any = sys.modules.get(module)
    for name in qualname.split(".")[:-1]:
        holder = getattr(holder, name, None)
    return getattr(holder, "__mro__", ())


def _is_commented_variable(name: str) -> bool:
    module = module_of(name.rpartition(".")[0])
    bases = bases_around(module, name[len(module) + 1 :])
    scopes = [(base.__module__, base.__qualname__) for base in bases] or [(module, "")]
    variable = name.rpartition(".")[2]
    return any((scope, variable) in _commented_variables(where) for where, scope in scopes)


def _commented_variables(module: str) -> Container[tuple[str, str]]:
    try:
        return ModuleAnalyzer.for_module(module).find_attr_docs() if module else ()
    except PycodeError:
        # It is compiled.
        return ()
