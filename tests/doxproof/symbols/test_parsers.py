"""Properties of the text that doxproof parses itself."""

from pathlib import Path

import pytest
from doxproof.cpp import tokens
from doxproof.doxygen import inputs, macros, statements
from doxproof.doxygen.aliases import AliasError, Aliases
from doxproof.doxygen.definitions import Definitions
from doxproof.doxygen.doxyfile import Settings
from doxproof.doxygen.repairs import Mender
from doxproof.reference.names import page_names
from doxproof.symbols import embedded
from hypothesis import given, settings
from hypothesis import strategies as st

seeded = settings(derandomize=True, max_examples=200, deadline=None, database=None)


def joined(*pieces):
    return st.lists(st.sampled_from(pieces), max_size=25).map("".join)


def doxyfile(*aliases):
    values = {"ALIASES": list(aliases), "MARKDOWN_SUPPORT": ["YES"], "INPUT_ENCODING": ["UTF-8"]}
    return Settings(Path(__file__), values, frozenset())


CODE = joined(*"<>()[]{},=&*\"' ", "T", "::", "->", "<<", "operator", "1e-3", "é", "\n")
TYPES = st.recursive(
    st.sampled_from(["int", "T *", "(1 < 2)", "(a > b)", "'<'", "void(int, char)"]),
    lambda inner: st.lists(inner, min_size=1, max_size=3).map(lambda a: f"box<{', '.join(a)}>"),
)


@seeded
@given(CODE)
def test_no_character_of_a_declaration_is_lost(text):
    assert "".join(tokens.groups(text)) == text
    assert "".join(tokens.tidy(text).split()) == "".join(text.split())


@seeded
@given(st.lists(TYPES, min_size=1, max_size=4))
def test_parameters_split_where_they_were_joined(types):
    assert tokens.split(", ".join(types), ",") == types


@seeded
@given(
    st.lists(joined("* ", "  ", "word", "//", "*p"), min_size=1),
    st.sampled_from(["//! ", " * ", "\t/// "]),
)
def test_margin_comes_off_and_nothing_else(lines, margin):
    lines = ["first", *(line.rstrip() for line in lines)]
    assert embedded.without_margin(["", *(margin + line for line in lines), margin]) == [
        "",
        *lines,
        "",
    ]


@seeded
@given(joined("@a", "@b", "\\c", "{", "}", ",", "\\,", " ", "x", "@loop"))
def test_aliases_expand_or_say_why_not(text):
    aliases = Aliases(doxyfile("a=A", r"b{2}=\2 @a \1", r"c{1}=(\1)", "loop=@loop"))
    try:
        expanded = aliases.expand(text)
    except AliasError as error:
        assert "@loop" in text
        assert "recursive" in error.finding.message
    else:
        assert expanded.count("x") == text.count("x")


@seeded
@given(
    joined(
        "/// ", "/** ", "*/", "\n", "\r\n", "@rst", "@endrst", "`", "``", "@param a", "int a;", " "
    )
)
def test_mending_keeps_every_line_in_its_place(text):
    mender = Mender(doxyfile(r"rst=\verbatim embed:rst", r"endrst=\endverbatim"), {})
    lines = mender.mend(Path("a.h"), text.encode()).content.decode().split("\n")
    assert [line.count("int a;") for line in lines] == [s.count("int a;") for s in text.split("\n")]


@seeded
@given(
    st.sets(joined("a", "A", "::", ".", "/", "..", "<", " ", "é", "index", "x" * 60).filter(bool))
)
def test_page_names_are_distinct_and_stay_in_their_folder(keys):
    names = page_names(keys).values()
    assert len({name.lower() for name in names} - {"index"}) == len(keys)
    assert all(len(name) < 200 and "/" not in name and name[0] != "." for name in names)


DEFINITIONS = b"""
#define API __attribute__((visibility("default")))
#define WHEN(...) requires(__VA_ARGS__)
#define BEGIN namespace lib {
"""
HEADER = joined(
    *("/// a\n", "/**< b */", "/// @cond\n", "/// @endcond\n", "\n", "int a;", " ", *"(){}<>;"),
    *("\n#if A\n", "\n#else\n", "\n#endif\n", "\n#define B\n", "API ", "WHEN", "BEGIN ", "::"),
    *("requires ", "explicit", "struct ", "using a::b;", "static_assert(1);", "private:", "="),
)


@seeded
@given(HEADER)
def test_any_code_can_be_outlined_and_rewritten_line_for_line(text):
    known = macros.read(Definitions({"a.h": DEFINITIONS}, []))
    outline = statements.outline(text, known)
    assert len(outline.code) == len(text)
    assert all(text[each.start : each.end] == each.text for each in outline.comments)
    for statement in outline.statements:
        statements.declared_name(statement.code, known)
    mended = Mender(doxyfile(), known).mend(Path("a.h"), text.encode())
    assert mended.content.count(b"\n") == text.count("\n")


CONDITIONS = st.recursive(
    st.sampled_from([("defined(__CUDACC__)", True), ("__CUDACC_RTC__", False), ("0", False)]),
    lambda inner: st.one_of(
        inner.map(lambda a: (f"!({a[0]})", not a[1])),
        st.tuples(inner, inner).map(lambda p: (f"({p[0][0]} && {p[1][0]})", p[0][1] and p[1][1])),
        st.tuples(inner, inner).map(lambda p: (f"({p[0][0]} || {p[1][0]})", p[0][1] or p[1][1])),
    ),
    max_leaves=4,
)


@seeded
@given(CONDITIONS)
def test_a_macro_has_the_space_of_the_branch_that_nvcc_takes(condition):
    written, holds = condition
    header = f"#if {written}\n#define F __device__\n#else\n#define F __host__\n#endif\n"
    known = macros.read(Definitions({"a.h": header.encode()}, []))
    assert known["F"].spaces == (("__device__",) if holds else ("__host__",))


@pytest.mark.parametrize(
    ("header", "is_mended"),
    [
        ("lib/a.h", True),
        ("lib/detail/a.h", False),
        ("lib/a_impl.h", False),
        ("lib/details/a.h", True),
        ("lib/detail/named.h", True),
        ("lib/detail/also/a.h", True),
    ],
)
def test_only_a_header_that_doxygen_surely_excludes_goes_unmended(tmp_path, header, is_mended):
    values = {
        "INPUT": ["lib", "lib/detail/named.h", "lib/detail/also"],
        "EXCLUDE_PATTERNS": ["*/detail/*", "*_impl.h"],
    }
    settings = Settings(tmp_path / "detail/Doxyfile", values, frozenset())
    files = {tmp_path / "detail" / header: b""}
    assert bool(inputs.without_excluded(files, settings)) == is_mended
