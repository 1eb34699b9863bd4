"""What we take from furo and from pydata-sphinx-theme. sidebar/ tests what comes of it."""

import inspect

import furo
import pydata_sphinx_theme
import pytest
from doxproof.sphinxext.internals import themes
from pydata_sphinx_theme import toctree, utils


@pytest.mark.parametrize("theme", [furo, pydata_sphinx_theme], ids=lambda theme: theme.__name__)
def test_installed_release_is_a_known_one(theme):
    assert themes._KNOWN[theme.__name__].contains(theme.__version__)


def test_furo_asks_with_these_options_in__compute_navigation_tree():
    asked = {}
    furo._compute_navigation_tree({"toctree": lambda **options: asked.update(options) or ""})
    assert asked == themes.FURO_OPTIONS


def test_furo_marks_the_innermost_current_item():
    styled = themes.furo_styled('<ul><li class="current"><a href="#">A</a></li></ul>')
    assert themes.FURO_INNERMOST_CLASS in styled


@pytest.mark.parametrize(
    ("function", "parameters"),
    [
        (toctree._get_ancestor_pagename, "app pagename startdepth"),
        (toctree.get_nonroot_toctree, "app pagename ancestorname toctree kwargs"),
        (toctree.add_toctree_functions, "app pagename templatename context doctree"),
        (
            inspect.unwrap(utils._update_and_remove_templates),
            "app context templates section templates_skip_empty_check",
        ),
    ],
    ids=lambda value: getattr(value, "__qualname__", ""),
)
def test_what_we_call_in_pydata_has_these_parameters(function, parameters):
    assert list(inspect.signature(function).parameters) == parameters.split()
