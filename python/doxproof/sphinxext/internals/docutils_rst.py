"""Parse a comment's rst into the current document, whether that is rst or Markdown."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import Parser, languages, states
from docutils.statemachine import StringList
from sphinx.domains.cpp import CPPFunctionObject
from sphinx.util.docfields import DocFieldTransformer

from doxproof.symbols.embedded import Rst

if TYPE_CHECKING:
    from sphinx.application import Sphinx

_LABEL = re.compile(r"\s*\.\. _[^:]+:$")


class _Machine(states.NestedStateMachine):
    """Makes a state when it is first entered. docutils makes all fifteen again for every list."""

    def add_states(self, state_classes: Any) -> None:
        self.states = _States(self, state_classes)


class _States(dict[str, Any]):
    def __init__(self, machine: _Machine, classes: Any) -> None:
        self._machine, self._classes = machine, classes

    def __missing__(self, name: str) -> Any:
        given = next(state for state in self._classes if state.__name__ == name)
        state = self[name] = _STATES.get(given, given)(self._machine)
        if hasattr(self._machine, "memo"):
            state.runtime_init()
        return state


class _InComment:
    """A comment's titles head parts of one entry. They are no sections of the page."""

    nested_sm = _Machine
    nested_sm_cache: ClassVar[list[_Machine]] = []

    def section(self: Any, title: str, source: str, style: Any, line: int, messages: Any) -> None:
        styles = self.memo.title_styles
        if style not in styles:
            styles.append(style)
        content, more = self.inline_text(title, line)
        rubric = nodes.rubric(title, "", *content, classes=[f"level-{styles.index(style) + 1}"])
        rubric.source, rubric.line = self.state_machine.get_source_and_line(line)
        self.parent += [rubric, *messages, *more]


_STATES = {state: type(state.__name__, (_InComment, state), {}) for state in states.state_classes}


def parse(document: nodes.document, rst: Rst, *, with_labels: bool) -> list[nodes.Node]:
    """Return the nodes. Every node and every warning has its line in the header."""
    lines = [line if with_labels or not _LABEL.match(line) else "" for line in rst.lines]
    origins = [(str(origin.path), origin.line - 1) for origin in rst.origins]
    if rst.inline:
        lines, origins = [" ".join(filter(None, map(str.strip, lines)))], origins[:1]
    holder = nodes.container()
    holder.document = document
    machine = _Machine(states.state_classes, "Body")
    memo = _memo(document)
    with _reporting(document, machine):
        if rst.inline:
            machine.input_lines, machine.input_offset = StringList(lines, items=origins), 0
            document.note_source(*origins[0])
            content, messages = memo.inliner.parse(lines[0], 1, memo, holder)
            holder += [*content, *messages]
        else:
            machine.run(StringList(lines, items=origins), 0, memo, holder)
            _place_labels(holder, origins)
    return [node for node in holder.children if not isinstance(node, nodes.system_message)]


def let_go(_: Sphinx, document: nodes.document) -> None:
    """Let a tree that has been read become garbage. Idle machines and roles would keep it."""
    _InComment.nested_sm_cache.clear()
    if inliner := document.settings.env.current_document.pop("doxproof_inliner", None):
        vars(inliner).clear()


def _place_labels(holder: nodes.Element, origins: list[tuple[str, int]]) -> None:
    """docutils numbers a label by its line in the text that it parsed, not in the file."""
    for target in holder.findall(nodes.target):
        if target.rawsource.startswith("..") and target.line and target.line <= len(origins):
            target.source, index = origins[target.line - 1]
            target.line = index + 1


def _memo(document: nodes.document) -> Any:
    settings, current = document.settings, document.settings.env.current_document
    if "doxproof_inliner" not in current:
        # A Markdown document has none of the rst parser's settings.
        for _, flags, options in Parser.settings_spec[2]:
            name = options.get("dest") or flags[0].removeprefix("--").replace("-", "_")
            vars(settings).setdefault(name, options.get("default"))
        current["doxproof_inliner"] = inliner = states.Inliner()
        inliner.init_customizations(settings)
    return SimpleNamespace(
        document=document,
        reporter=document.reporter,
        language=languages.get_language(settings.language_code),
        title_styles=[],
        section_level=0,
        section_bubble_up_kludge=False,
        inliner=current["doxproof_inliner"],
    )


@contextmanager
def _reporting(document: nodes.document, machine: states.NestedStateMachine) -> Iterator[None]:
    reporter = vars(document.reporter)
    before = (
        reporter.pop("get_source_and_line", None),
        document.current_source,
        document.current_line,
    )
    reporter["get_source_and_line"] = machine.get_source_and_line
    try:
        yield
    finally:
        del reporter["get_source_and_line"]
        reporter.update({"get_source_and_line": before[0]} if before[0] else {})
        document.current_source, document.current_line = before[1:]


def arrange_fields(document: nodes.document, holder: nodes.Element) -> None:
    """Turn ``:param x:`` and its like into the list that a C++ function's entry has."""
    # The transformer wants a directive, and uses only its class's field types and its state.
    directive: Any = CPPFunctionObject.__new__(CPPFunctionObject)
    directive.domain = "cpp"
    directive.state = SimpleNamespace(document=document, inliner=_memo(document).inliner)
    DocFieldTransformer(directive).transform_all(holder)  # type: ignore[arg-type]
