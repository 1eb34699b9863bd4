"""Put a symbol's declaration together again from the pieces in Doxygen's XML."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from lxml.etree import _Element as Element

from doxproof.cpp import lexer, tokens
from doxproof.doxygen.macros import ATTRIBUTES, PLAIN, Macros
from doxproof.symbols import quirks
from doxproof.symbols.model import CLASSES, Symbol, text_of
from doxproof.symbols.written import Written

_FLAGS = ("extern", "static", "thread_local", "mutable", "explicit")
_CONSTANT = ("constexpr", "consteval", "constinit")
_ATTRIBUTES = ("nodiscard", "noreturn")
_SPECIFIERS = frozenset({*_FLAGS, *_CONSTANT, "friend", "inline", "virtual"})
# The empty place for a name in ``void (*)(int)`` or ``int (Owner::*const)[3]``.
_NAME_SLOT = re.compile(r"\((?:[\w\s<>,]*::)*[\s\w]*[*&][\s*&]*(?:const|volatile)?\s*(\[.*\])?\)")
_UNNAMED_TYPE = re.compile(r"(?:(?:[\w<>, ]+|@\d+)::)*@\d+")
MAX_INITIALIZER = 400


@dataclass(frozen=True)
class Declaration:
    """A declaration, cut where a signature needs to tell its parts apart."""

    name: str
    # The introducing word, such as ``class`` or ``using``.
    keyword: str = ""
    # None if it is no template; empty for ``template<>``.
    template: tuple[str, ...] | None = None
    before: str = ""
    parameters: tuple[str, ...] | None = None
    after: str = ""
    requires: tuple[str, ...] = ()
    initializer: str = ""
    # The scope in front of the name, if that is not the symbol's own.
    scope: str | None = None

    @property
    def template_prefix(self) -> str:
        return "" if self.template is None else f"template<{', '.join(self.template)}> "

    def as_call(self, name: str) -> Declaration:
        """Return an ``operator()`` as a call of the function object that has this name."""
        before = re.sub(r"\bstatic ", "", self.before)
        return replace(
            self,
            name=name,
            scope="",
            before=before,
            after=re.sub(r"^ const\b ?&?", " ", self.after).rstrip(),
        )

    def __str__(self) -> str:
        """Return the form that Sphinx's directives take: no keyword, and no initializer."""
        parameters = "" if self.parameters is None else f"({', '.join(self.parameters)})"
        requires = "".join(f"requires {condition} " for condition in self.requires)
        core = f"{self.before} {self.name}{parameters}{self.after}"
        return f"{self.template_prefix}{requires if self.template is not None else ''}{core}"


def declaration(symbol: Symbol, macros: Macros, written: Written) -> Declaration:
    """Return what the symbol declares, without the macros that only annotate it."""
    template = symbol.element.find("templateparamlist")
    base = Declaration(
        symbol.name,
        template=None if template is None else tuple(_parameter(p, written.lead) for p in template),
    )
    base = replace(base, requires=_requirements(symbol, base, written.requirements(macros)))
    if symbol.kind in CLASSES:
        return _class(symbol, base)
    builders = {"enum": _enum, "define": _macro, "concept": _concept, "namespace": _namespace}
    builders["enumvalue"] = _enumerator
    if build := builders.get(symbol.kind):
        return build(symbol, base)
    parts = _without_annotations(_unglued(symbol.text("type"), written), macros)
    type_ = tokens.tidy("".join(part for part in parts if part not in _SPECIFIERS))
    type_ = _UNNAMED_TYPE.sub(lambda m: _unnamed(m[0]), type_) if "@" in type_ else type_
    if symbol.kind == "typedef":
        return _alias(symbol, base, type_, written)
    if not symbol.name and type_.startswith(("struct ", "union ")):
        type_ = _unnamed(type_)
    before = f"{_specifiers(symbol, parts, written, macros)} {type_}".strip()
    if symbol.kind in ("function", "friend") and "(" in symbol.text("argsstring"):
        return _function(symbol, base, before, macros)
    return _variable(symbol, base, before)


def _requirements(symbol: Symbol, base: Declaration, of_macros: list[str]) -> tuple[str, ...]:
    stated = tokens.tidy(symbol.text("requiresclause")).removeprefix("requires ").strip()
    if stated:
        return (_unbracketed(stated),)
    # The Doxyfile may define the macro as an enable_if, or as nothing.
    is_switched = any("enable_if" in parameter for parameter in base.template or ())
    return () if is_switched else tuple(map(_unbracketed, of_macros))


def _unbracketed(condition: str) -> str:
    while condition.startswith("(") and len(tokens.groups(condition)) == 1:
        condition = condition[1:-1].strip()
    return condition


def _unglued(type_: str, written: Written) -> str:
    """Doxygen joins a word to a name that starts with ``::``."""
    for word in re.findall(r"(\w+)\s+::\w", written.lead):
        type_ = re.sub(rf"(?<![\w:]){word}::", f"{word} ::", type_, count=1)
    return type_


def _without_annotations(code: str, macros: Macros) -> list[str]:
    """Return the top-level parts that are no attribute, and no macro that stands for some."""
    kept: list[str] = []
    drops_brackets = False
    for part in tokens.groups(code):
        macro = macros.get(part, PLAIN)
        if macro.is_annotation or (macro.spaces and not macro.has_type) or part in ATTRIBUTES:
            drops_brackets = macro.takes_arguments or part in ATTRIBUTES
        elif drops_brackets and part == "(":
            # Doxygen has cut the arguments off.
            break
        elif drops_brackets and part.startswith("("):
            drops_brackets = False
        elif not (part.isspace() and kept and kept[-1].isspace()):
            drops_brackets = drops_brackets and part.isspace()
            kept.append(part)
    return kept


def parameter_names(symbol: Symbol, *, template: bool) -> list[str]:
    """Return the names of the template parameters, or of the function's or macro's."""
    return list(_names_at(symbol.element, "templateparamlist/param" if template else "param"))


# Each entry asks several times.
@functools.lru_cache(4)
def _names_at(element: Element, path: str) -> tuple[str, ...]:
    return tuple(filter(None, map(parameter_name, element.iterfind(path))))


def described_parameters(symbol: Symbol) -> set[str]:
    """Return the names of the parameters that the comment says something about."""
    details = symbol.element.find("detaileddescription")
    listed = [] if details is None else list(details.iter("parametername", "verbatim"))
    trailing = [
        p for p in symbol.element.iterchildren("param") if text_of(p.find("briefdescription"))
    ]
    in_rst = re.findall(r":t?param (\w+):", " ".join(map(text_of, listed)))
    return {*map(text_of, listed), *map(parameter_name, trailing), *in_rst}


def links(symbol: Symbol) -> Iterator[Element]:
    """Yield the references that Doxygen found in the declaration."""
    parts = (
        "templateparamlist",
        "type",
        "param",
        "initializer",
        "requiresclause",
        "basecompoundref",
    )
    for part in symbol.element.iterchildren(*parts):
        yield from part.iter("ref", "basecompoundref")


def parameter_name(parameter: Element) -> str:
    if name := text_of(parameter.find("declname")) or text_of(parameter.find("defname")):
        return name
    # Doxygen leaves the name of ``typename T`` in the type.
    inline = re.search(r"\b(?:typename|class)\b[\s.]*(\w+)$", text_of(parameter.find("type")))
    return inline[1] if inline else ""


def _unnamed(made_up: str) -> str:
    keyword = re.match(r"(?:(?:const|volatile|struct|union|enum|class) )*", made_up)
    return f"{keyword[0] if keyword else ''}{{…}}"


def _specifiers(symbol: Symbol, type_parts: list[str], written: Written, macros: Macros) -> str:
    present = {word for word in (*_FLAGS, *_CONSTANT) if symbol.has(word) or word in type_parts}
    # Doxygen loses some in front of a type that starts with "::". A macro that is shown has them.
    present |= written.specifiers(macros, besides=type_parts)
    if symbol.kind == "friend":
        present.add("friend")
    if symbol.element.get("virt", "non-virtual") != "non-virtual":
        present.add("virtual")
    if symbol.text("argsstring").endswith(("override", "final")):
        present.discard("virtual")
    words = [f"[[{name}]]" for name in _ATTRIBUTES if name in present or symbol.has(name)]
    for word in ("friend", *_FLAGS, "virtual", *_CONSTANT):
        if word in present:
            words.append(word + (written.arguments_of(word) if word == "explicit" else ""))
    return " ".join(words)


def _around_name(type_: str) -> tuple[str, str]:
    """Cut a type at the place where a name goes."""
    parts = tokens.groups(type_)
    for index, part in enumerate(parts):
        if (slot := _NAME_SLOT.fullmatch(part)) and parts[index - 1 : index] != ["decltype"]:
            cut = slot.start(1) if slot[1] else -1
            head = "".join(parts[:index]).rstrip()
            return f"{head} {part[:cut]}", part[cut:] + "".join(parts[index + 1 :])
    return type_, ""


def _parameter(parameter: Element, lead: str) -> str:
    text, array = text_of(parameter.find("type")), text_of(parameter.find("array"))
    if name := text_of(parameter.find("declname")):
        before, after = _around_name(text)
        if after == ")" and not array:
            # Doxygen drops the bounds of ``const int (&Table)[4]``.
            bounds = re.search(rf"\b{name}\s*\)\s*((?:\[[^\]]*\])+)", lead)
            array = bounds[1] if bounds else ""
        text = f"{before}{gap_after(before)}{name}{after}"
    default = text_of(parameter.find("defval"))
    return tokens.tidy(f"{text}{array} = {default}" if default else text + array)


def gap_after(before: str) -> str:
    """Return what separates a name from the text in front of it."""
    return "" if not before or before.endswith(("*", "&", "(")) else " "


def _function(symbol: Symbol, base: Declaration, before: str, macros: Macros) -> Declaration:
    first, *rest = _without_annotations(tokens.tidy(symbol.text("argsstring")), macros)
    if not (first.startswith("(") and first.endswith(")")):
        return replace(base, before=before, after="".join([first, *rest]))
    after = re.sub(r"\s*=\s*(0|default|delete)$", r" = \1", "".join(rest).rstrip())
    if (thrown := tokens.tidy(symbol.text("exceptions"))) and "throw" not in after:
        after += f" {thrown.replace('throw (', 'throw(')}"
    if symbol.has("noexcept") and "noexcept" not in after:
        # Doxygen drops it together with a trailing return type.
        condition = tokens.tidy(symbol.element.get("noexceptexpression", ""))
        qualifiers, rest = re.findall(r"^((?:\s|const|volatile|&)*)(.*)", after, re.S)[0]
        after = f"{qualifiers.rstrip()} noexcept{condition and f'({condition})'} {rest}".rstrip()
    after = after.replace(" &&::", " && ::")
    parameters = tuple(filter(None, tokens.split(first[1:-1], ",")))
    before, closing = _around_name(before)
    return replace(
        base, before=before, parameters=tuple(map(_spaced, parameters)), after=after + closing
    )


def _spaced(parameter: str) -> str:
    return " = ".join(tokens.split(parameter, "="))


def _variable(symbol: Symbol, base: Declaration, type_: str) -> Declaration:
    before, after = _around_name(type_)
    after += tokens.tidy(symbol.text("argsstring"))
    if width := symbol.text("bitfield"):
        after += f" : {width}"
    return replace(base, before=before, after=after, initializer=_initializer(symbol))


def _initializer(symbol: Symbol) -> str:
    value = tokens.tidy(symbol.text("initializer"))
    if len(value) > MAX_INITIALIZER:
        return " = …"
    return f" = {value[1:].lstrip()}" if value.startswith("=") else value


def _alias(symbol: Symbol, base: Declaration, type_: str, written: Written) -> Declaration:
    if written.lead.split()[-1:] == ["namespace"]:
        return replace(base, keyword="namespace", after=f" = {type_}")
    if symbol.has(quirks.USING):
        named = tokens.tidy(written.lead.rpartition("using ")[2]).removesuffix("::")
        return replace(base, keyword="using", scope=named)
    if written.has_command("hideinitializer"):
        # Doxygen heeds the command for all but aliases.
        return replace(base, keyword="using", after=" = …")
    arguments = tokens.tidy(symbol.text("argsstring"))
    if symbol.text("definition").startswith("using ") or base.template is not None:
        return replace(base, keyword="using", after=f" = {type_}{arguments}" if type_ else "")
    before, after = _around_name(type_)
    return replace(base, keyword="typedef", before=before, after=after + arguments)


def _class(symbol: Symbol, base: Declaration) -> Declaration:
    bases = []
    for parent in symbol.element.iterchildren("basecompoundref"):
        virtual = "virtual " if parent.get("virt") == "virtual" else ""
        bases.append(f"{parent.get('prot', 'public')} {virtual}{tokens.tidy(text_of(parent))}")
    after = (" final" if symbol.has("final") else "") + ((bases and f" : {', '.join(bases)}") or "")
    name = "" if symbol.name.startswith(("@", "[")) else symbol.name
    return replace(base, name=name, keyword=symbol.kind, after=after)


def _enum(symbol: Symbol, base: Declaration) -> Declaration:
    underlying = tokens.tidy(symbol.text("type"))
    keyword = "enum class" if symbol.has("strong") else "enum"
    return replace(base, keyword=keyword, after=underlying and f" : {underlying}")


def _macro(symbol: Symbol, base: Declaration) -> Declaration:
    parameters = symbol.element.findall("param")
    names = tuple(filter(None, map(parameter_name, parameters))) if parameters else None
    value = symbol.text("initializer")
    # A constant's value informs; the body of a long or function-like macro is implementation.
    shown = (
        f" {value}" if value and names is None and len(value) <= 80 and "\n" not in value else ""
    )
    return replace(base, keyword="#define", parameters=names, initializer=shown)


def _concept(symbol: Symbol, base: Declaration) -> Declaration:
    text = lexer.without_comments(symbol.text("initializer"))
    body = re.search(r"\bconcept\s+[\w:]+\s*=(.*)", text, re.S)
    condition = tokens.tidy(body[1] if body else text.removeprefix("=")).rstrip(";")
    return replace(base, keyword="concept", initializer=condition and f" = {condition}")


def _namespace(symbol: Symbol, base: Declaration) -> Declaration:
    name = "" if symbol.name.startswith(("@", "anonymous_namespace{")) else symbol.name
    return replace(
        base, name=name, keyword="inline namespace" if symbol.has("inline") else "namespace"
    )


def _enumerator(symbol: Symbol, base: Declaration) -> Declaration:
    return replace(base, initializer=_initializer(symbol))
