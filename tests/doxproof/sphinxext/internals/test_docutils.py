"""What we take from docutils' trees and from its rst parser."""

import importlib.util
import inspect
import pickle
from pathlib import Path

import pytest
from docutils import frontend, nodes
from docutils.parsers.rst import states
from docutils.utils import Reporter
from doxproof.findings import Location
from doxproof.sphinxext.internals import docutils_rst, docutils_walk
from doxproof.symbols.embedded import Rst
from sphinx.util.docutils import new_document
from sphinx.util.nodes import NodeMatcher


@pytest.fixture
def parse(app):
    document = new_document("page", app.env.get_doctree("index").settings)
    document.settings.env = app.env

    def parse(text):
        lines = text.split("\n")
        origins = [Location(Path("a.h"), 10 + number) for number in range(len(lines))]
        rst = Rst(lines=lines, origins=origins, inline=False)
        return document, docutils_rst.parse(document, rst, with_labels=True)

    return parse


@pytest.fixture(scope="module")
def stock():
    """docutils' nodes as they come. Those of this process have our methods."""
    docutils_walk.speed_up()
    spec = importlib.util.find_spec("docutils.nodes")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def tree(kinds):
    document = kinds.document(frontend.get_default_settings(), Reporter("page", 2, 4))
    document.note_source("page", 6)
    inner = kinds.strong("", "a\0*", kinds.emphasis("", "b", marked=True), kinds.Text("c"))
    document += kinds.paragraph("", "", inner, kinds.emphasis("", "d"))
    document += kinds.paragraph("", "e")
    inner += kinds.literal("", "f")
    return document


@pytest.mark.parametrize("options", [{}, {"include_self": False}, {"siblings": True}])
@pytest.mark.parametrize(
    "condition",
    [
        lambda _: None,
        lambda kinds: kinds.Inline,
        lambda kinds: kinds.Text,
        lambda kinds: kinds.TextElement,
        lambda kinds: kinds.citation,
        lambda _: lambda node: len(node.children) == 1,
    ],
)
def test_our_findall_finds_what_docutils_does(stock, condition, options):
    def found(kinds):
        each = tree(kinds)[0].findall(condition(kinds), **options)
        return [(node.tagname, node.astext()) for node in each]

    assert found(nodes) == found(stock)


def test_our_findall_follows_a_matcher(stock):
    matchers = [NodeMatcher(nodes.Element, marked=True), NodeMatcher(nodes.emphasis)]
    assert [[n.astext() for n in m.findall(tree(nodes))] for m in matchers] == [["b"], ["b", "d"]]


def test_our_findall_finds_a_kind_that_was_only_unpickled(stock, monkeypatch):
    stored = pickle.dumps(nodes.section("", nodes.sidebar()))
    monkeypatch.setattr(docutils_walk, "_IN_USE", set())
    assert len(list(pickle.loads(stored).findall(nodes.sidebar))) == 1


def test_our_findall_finds_a_class_that_an_extension_assigns(stock):
    document, own = tree(nodes), type("own", (nodes.paragraph,), {})
    document[1].__class__ = own
    assert [node.astext() for node in document.findall(own)] == ["e"]


def test_our_setup_child_sets_what_docutils_does_with__document(stock):
    def places(kinds):
        return [(n.source, n.line, n._document is None) for n in tree(kinds).findall()]

    assert places(nodes) == places(stock)


@pytest.mark.parametrize("method", ["walk", "walkabout"])
@pytest.mark.parametrize(
    "signal", ["SkipChildren", "SkipDeparture", "SkipNode", "SkipSiblings", "StopTraversal"]
)
def test_our_walks_visit_what_docutils_does(stock, method, signal):
    def visited(kinds):
        heard = []

        class Visitor(kinds.NodeVisitor):
            def visit_strong(self, _):
                raise getattr(kinds, signal)

            def unknown_visit(self, node):
                heard.append(node.tagname)

            def unknown_departure(self, node):
                heard.append(f"/{node.tagname}")

        document = tree(kinds)
        return getattr(document, method)(Visitor(document)), heard

    assert visited(nodes) == visited(stock)


@pytest.mark.parametrize(
    ("function", "parameters"),
    [
        (states.RSTState.section, "self title source style lineno messages"),
        (states.NestedStateMachine.add_states, "self state_classes"),
        (states.NestedStateMachine.run, "self input_lines input_offset memo node match_titles"),
        (states.Inliner.parse, "self text lineno memo parent"),
    ],
    ids=lambda value: getattr(value, "__qualname__", ""),
)
def test_what_we_override_or_call_has_these_parameters(function, parameters):
    assert list(inspect.signature(function).parameters) == parameters.split()


def test_states_make_inner_machines_from_nested_sm_and_nested_sm_cache():
    source = inspect.getsource(states.RSTState.nested_parse)
    assert "self.nested_sm" in source
    assert "nested_sm_cache" in source


def test_memo_has_all_that_the_states_ask_for(parse):
    _, parsed = parse("Title\n-----\n\n- *a*\n\n= =\nb c\n= =\n\n.. note:: d")
    assert [node.tagname for node in parsed] == ["rubric", "bullet_list", "table", "note"]


def test_reporter_takes_a_line_from_get_source_and_line(parse):
    _, (_, second) = parse("one\n\ntwo")
    assert (second.source, second.line) == ("a.h", 12)


def test_field_transformer_needs_only_a_domain_and_a_state(parse):
    document, parsed = parse(":param count: How many.")
    holder = nodes.container("", *parsed)
    docutils_rst.arrange_fields(document, holder)
    assert holder.astext().split()[:2] == ["Parameters", "count"]
