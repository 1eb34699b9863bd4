"""Warnings that name no line, or a block's first. Each line with "<- kind" expects one finding."""

import re
import subprocess
import sysconfig

import pytest
from reference_sites import Site
from small_projects import Project

FILES = {
    "include/demo.cuh": """
        /// @rst
        /// .. _cups:
        ///
        /// A paragraph with *one* star too many
        /// on its *second line. <- markup
        ///
        /// Code with ``one` backtick too few, and ``more``. <- markup
        ///
        /// .. code-block:: cpp
        ///    :nonsense: <- markup
        ///
        ///    int n;
        ///
        /// Text
        /// and more
        ///   indented by a slip <- markup
        /// and back.
        /// @endrst
        void first();
        /// @rst
        /// @starred
        ///
        /// .. _cups: <- duplicate
        ///
        /// Text.
        /// @endrst
        void second();
        /// @rst
        /// @starred
        /// @endrst
        void third();
        /** Text.
         *
         * @copydoc nothing <- doxygen
         * @snippet absent.cu part <- doxygen
         * @image html absent.png <- image
         */
        void fourth();
        /// @image latex absent.pdf <- unsupported
        void fifth();
    """,
    "kit/__init__.py": '''
        from __future__ import annotations
        from typing import TYPE_CHECKING

        if TYPE_CHECKING:
            import not_installed

        def pour(cup: not_installed.Cup, size: Unknown) -> None:
            """Pour into
            an ``open cup. <- markup
            """

        class Base:
            """A base."""

            def stir(self):
                """Stir.

                As :func:`shake` does. <- reference
                """
    ''',
    "kit/child.py": '''
        import kit

        class Child(kit.Base):
            """A child."""

            def stir(self):
                pass

        class Listed:
            """Only autosummary shows it."""

            def unlinked(self):
                """Nothing links here."""
    ''',
    "kit/broken.py": """
        class NoDevice(Exception): ...
        raise NoDevice("none found") <- autodoc
    """,
    "docs/guide.rst": """
        Guide
        =====

        .. toctree::

           absent <- toctree

        .. autofunction:: kit.pour
        .. autoclass:: kit.Base
           :members:
        .. autoclass:: kit.child.Child
           :members: stir
        .. autofunction:: kit.broken.one
        .. autofunction:: kit.broken.two
        .. autofunction:: kit.missing <- autodoc

        .. autosummary::
           :toctree: made

           kit.child.Listed
           kit.child.Absent <- autodoc
    """,
    "docs/more/page.rst": """
        :orphan:

        .. toctree::

           gone <- toctree
    """,
    "docs/conf.py": """
        import sys
        sys.path.insert(0, ".")
        extensions = ["doxproof", "sphinx.ext.autosummary"]
        doxproof_doxyfiles = {"demo": "../Doxyfile"}
        html_static_path = ["absent"] <- sphinx
        html_logo = "absent.png" <- sphinx
    """,
}


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("places"))
    project.header("demo.cuh", "")
    for name, text in FILES.items():
        project.write(name, re.sub(r" <- \w+", "", text))
    project.append("Doxyfile", 'ALIASES += "starred=An *open star."')
    return project.build()


@pytest.mark.parametrize("name", FILES)
def test_findings_of_a_file(result, name):
    lines = enumerate(FILES[name].lstrip("\n").split("\n"), 1)
    expected = [(line.partition("<- ")[2], name, n) for n, line in lines if "<- " in line]
    assert [finding for finding in result.findings if finding[1] == name] == expected


def test_fault_of_an_alias_is_one_finding_and_made_text_has_none(result):
    others = [(kind, path) for kind, path, _ in result.findings if path not in FILES]
    assert others == [("markup", "Doxyfile")]


def test_failed_import_is_told_in_one_line(result):
    assert "importing this module fails: kit.broken.NoDevice: none found" in result.output
    assert "Traceback" not in result.output


def test_autosummary_entry_below_a_missing_module(project):
    project.append("docs/conf.py", 'extensions += ["sphinx.ext.autosummary"]')
    project.append("docs/guide.rst", "\n.. autosummary::\n   :toctree: made\n\n   absent.pour")
    assert project.build().findings == [("autodoc", "docs/guide.rst", 7)]


def test_docstring_of_a_compiled_module_is_found_in_its_source(project):
    source = project.write("docs/native.c", """
        #include <Python.h>
        static PyModuleDef module = {PyModuleDef_HEAD_INIT, "native",
            "Has an *open star."};
        PyMODINIT_FUNC PyInit_native(void) { return PyModule_Create(&module); }
    """)  # fmt: skip
    headers = f"-I{sysconfig.get_paths()['include']}"
    subprocess.check_call(
        ["cc", "-shared", "-fPIC", headers, source, "-o", source.with_suffix(".so")]
    )
    project.append("docs/conf.py", 'import sys\nsys.path.append("docs")')
    project.append("docs/guide.rst", "\n.. automodule:: native")
    assert project.build().findings == [("markup", "docs/native.c", 3)]


def test_comment_of_an_alias_is_found_at_the_alias_and_not_at_its_value(project):
    project.write("docs/lib.py", '''
        import json
        from typing import Any, Callable, Union

        #: See :func:`gone`.
        Operator = Callable[[int], int]
        Key = Union[int, str]
        """Has an *open star."""
        #: A value.
        #:
        #: See :func:`lost`.
        Value = Union[int, float]
        #: See :func:`absent`.
        Anything = Any
        #: See :func:`missing`.
        decode = json.loads

        class Base:
            #: See :func:`away`.
            Item = Union[bytes, str]

        class Derived(Base):
            pass
    ''')  # fmt: skip
    project.append("docs/conf.py", 'import sys\nsys.path.append("docs")')
    names = ["Operator", "Key", "Value", "Anything", "decode"]
    project.append("docs/guide.rst", "".join(f"\n.. autodata:: lib.{name}" for name in names))
    project.append("docs/guide.rst", ".. autoattribute:: lib.Derived.Item")
    places = sorted((file, line) for _, file, line in project.build().findings)
    assert places == [("docs/lib.py", line) for line in (4, 7, 10, 12, 14, 18)]


def test_erratum_is_shown_below_the_words_that_it_corrects(project):
    project.header("demo.cuh", """
        /// Counts.
        ///
        /// It starts at @c one.
        ///
        /// It never stops.
        void count();
        /// Also starts somewhere.
        void other();
        /// @rst
        /// Sorts.
        ///
        /// The order is
        /// ``descending`` always.
        ///
        /// It is stable.
        /// @endrst
        void sort();
    """)  # fmt: skip
    entry = '[[finding]]\npath = "demo.cuh"\nkind = "erratum"\nmessage = "{}"\nreason = "{}"\n'
    errata = entry.format("starts at @c one", "At zero.") + entry.format("``descending``", "No.")
    project.write("docs/known-findings.toml", f"version = 1\n{errata}")
    assert project.build().findings == []
    site = Site(project)
    assert site.text("count") == "Counts. It starts at one. Erratum At zero. It never stops."
    assert site.text("sort") == "Sorts. The order is descending always. Erratum No. It is stable."
    assert "Erratum" not in site.text("other")
    project.write("docs/known-findings.toml", f"version = 1\n{errata.replace('No.', 'Rising.')}")
    project.build()
    assert "Erratum Rising." in Site(project).text("sort")
