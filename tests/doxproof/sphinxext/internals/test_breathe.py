"""What we take from Breathe's directives, parser and renderer."""

import inspect

import pytest
from breathe import directives, parser
from breathe.directives import BaseDirective, content_block, file, index, setup
from breathe.renderer.sphinxrenderer import SphinxRenderer


@pytest.mark.parametrize(
    "module", [directives, content_block, file, index], ids=lambda module: module.__name__
)
def test_directives_name_their_renderer_in_a_global(module):
    assert "SphinxRenderer(" in inspect.getsource(module)
    assert "SphinxRenderer" in vars(module)


def test_directives_find_their_parser_in_breathe_dox_parser():
    assert '"breathe_dox_parser"' in inspect.getsource(setup)
    assert '"breathe_dox_parser"' in inspect.getsource(BaseDirective.dox_parser.fget)
    assert "self.dox_parser" in inspect.getsource(BaseDirective.render)


@pytest.mark.parametrize(
    ("function", "first_parameters"),
    [
        (SphinxRenderer.__init__, "self app project_info node_stack"),
        (SphinxRenderer.visit_compound, "self node render_empty_node"),
        (SphinxRenderer.detaileddescription, "self descr"),
        (SphinxRenderer.visit_docreftext, "self node"),
        (SphinxRenderer.visit_sectiondef, "self node"),
        (parser.DoxygenParser.parse_index, "self project_info"),
        (parser.DoxygenParser.parse_compound, "self refid project_info"),
        (BaseDirective.render, "self node_stack project_info filter_ target_handler mask_factory"),
    ],
    ids=lambda value: getattr(value, "__qualname__", ""),
)
def test_what_we_override_or_call_has_these_parameters(function, first_parameters):
    expected = first_parameters.split()
    assert list(inspect.signature(function).parameters)[: len(expected)] == expected


@pytest.mark.parametrize(
    "kind", ["memberdef", "enumvalue", "description", "sectiondef", "compoundRef"]
)
def test_renderer_looks_up_each_kind_that_we_replace_in_node_handlers(kind):
    assert getattr(parser, f"Node_{kind}Type") in SphinxRenderer.node_handlers


def test_renderer_has_tagged_node_handlers():
    assert SphinxRenderer.tagged_node_handlers


def test_reference_to_a_compound_goes_through_visit_compound():
    assert "visit_compound(" in inspect.getsource(SphinxRenderer.visit_ref)
