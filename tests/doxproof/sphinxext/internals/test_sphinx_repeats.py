"""What is done once gives what Sphinx gives each time."""

import inspect

from docutils.parsers.rst import Parser
from doxproof.sphinxext.internals import sphinx_repeats
from sphinx.environment.adapters import toctree
from sphinx.util import docutils


def test_each_document_has_its_own_settings_from__get_settings():
    assert "_get_settings(" in inspect.getsource(docutils._parse_str_to_doctree)
    with sphinx_repeats.parser_settings_once():
        first = docutils._get_settings(Parser(), defaults={"tab_width": 3})
        first.tab_width = 5
        first.record_dependencies.add("included.rst")
        second = docutils._get_settings(Parser(), defaults={"tab_width": 3})
        other = docutils._get_settings(Parser(), defaults={"tab_width": 4})
    assert (second.tab_width, second.record_dependencies.list, other.tab_width) == (3, [], 4)


def test_pages_above_are_those_of__get_toctree_ancestors(app, monkeypatch):
    includes = {"index": ["a", "b"], "a": ["b", "c"], "x": ["y"], "y": ["x"]}
    monkeypatch.setattr(app.env, "toctree_includes", includes)

    def above():
        return [list(toctree._get_toctree_ancestors(includes, page)) for page in "abcxyz"]

    theirs = above()
    with sphinx_repeats.parents_once(app.env):
        assert above() == theirs


def test_a_formatter_that_is_used_again_gives_the_same_blocks(app):
    highlighter = app.builder.highlighter

    def blocks():
        options = [{}, {"hl_lines": [1]}, {"linenos": True}, {"hl_lines": [2]}, {}]
        return [highlighter.highlight_block("a = 1\nb = 2", "python", **each) for each in options]

    theirs = blocks()
    with sphinx_repeats.formatters_once(highlighter):
        assert blocks() == theirs
