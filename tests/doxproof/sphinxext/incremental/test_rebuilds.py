"""A rebuild gives the site and the findings of a cold build, and does no more than it must."""

import os
import random
import shutil
import signal
import subprocess
import sys
import time

import pytest


def snapshot(project, result):
    files = {
        str(p.relative_to(project.site)): p.read_bytes()
        for p in project.site.rglob("*")
        if p.is_file()
    }
    return result.report["findings"], files


def assert_as_cold(project):
    warm = snapshot(project, project.build())
    build, kept = project.root / "docs/_build", project.root / "kept"
    build.rename(kept)
    cold = snapshot(project, project.build())
    shutil.rmtree(build)
    kept.rename(build)
    assert warm[0] == cold[0]
    assert {name for name, _ in warm[1].items() ^ cold[1].items()} == set()


class Editor:
    """Makes random edits whose effects cross pages: links, labels, briefs, aliases and includes."""

    def __init__(self, project, seed):
        self.project, self.random = project, random.Random(seed)

    def number(self):
        return self.random.randrange(3)

    def header(self):
        a, b, c = self.number(), self.number(), self.number()
        label = f".. _label{a}:" if self.number() == 0 else ""
        self.project.header(f"h{a}.h", "\n" * b + f"""namespace n{b % 2} {{
            /// Brief {self.random.random()}.
            /// @rst
            /// {label}
            ///
            /// @word :cpp:struct:`n0::S{c}` and :ref:`this <label{c}>`.
            /// @endrst
            struct S{a} {{ S{b} member; }};
            /// @copydoc S{c}
            void f{b}(S{a} value);
        }}""")  # fmt: skip

    def page(self):
        a, b = self.number(), self.number()
        self.project.write(f"docs/p{a}.rst", f"""
            .. _label{b}:

            Title {self.number()}
            =======

            :doc:`p{b}` :ref:`label{a}` :cpp:func:`n0::f{a}`

            .. doxygenstruct:: n0::S{b}

            .. literalinclude:: ../examples/e{b}.txt
        """)  # fmt: skip

    def example(self):
        self.project.write(f"examples/e{self.number()}.txt", f"{self.random.random()}\n")

    def alias(self):
        self.project.write("aliases", f'ALIASES += "word=Word {self.number()}."\n')

    def pick(self):
        patterns = ("include/h*", "docs/p*", "examples/*")
        return self.random.choice(
            sorted(p for glob in patterns for p in self.project.root.glob(glob))
        )

    def delete(self):
        self.pick().unlink()

    def rename(self):
        path = self.pick()
        path.rename(path.with_stem(f"{path.stem[0]}{self.number()}"))


@pytest.fixture
def editor(project):
    def start(seed):
        project.header("kept.h", "/// Stays.\nvoid kept();")
        project.append("Doxyfile", "@INCLUDE = aliases")
        editor = Editor(project, seed)
        for edit in (editor.alias, *[editor.header, editor.page, editor.example] * 4):
            edit()
        project.build()
        return editor

    return start


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_random_edits(project, editor, seed):
    editing = editor(seed)
    edits = [
        editing.header,
        editing.page,
        editing.example,
        editing.alias,
        editing.delete,
        editing.rename,
    ]
    for edit in editing.random.sample(edits, len(edits)):
        edit()
        assert_as_cold(project)


def test_header_is_scanned_again_when_a_macro_that_it_uses_changes(project):
    project.header("macros.h", "#define WHEN(...)")
    project.header("a.h", "/// One.\ntemplate <class T> WHEN(sizeof(T) > 1) void a(T);")
    project.build()
    project.header("macros.h", "#define WHEN(...) requires(__VA_ARGS__)")
    assert_as_cold(project)


def test_one_core_gives_the_same_site(project, editor):
    editor(0)
    parallel = snapshot(project, project.build())
    shutil.rmtree(project.root / "docs/_build")
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        # Nor may the order of a set matter.
        reordered = os.environ | {"PYTHONHASHSEED": "1"}
        assert snapshot(project, project.build(env=reordered)) == parallel
    finally:
        os.sched_setaffinity(0, cores)


def test_site_is_the_same_if_the_xml_is_freed_before_writing(project, editor):
    editor(0)
    usual = snapshot(project, project.build())
    project.append("docs/conf.py", "import doxproof.sphinxext.reference.unloading as unloading")
    project.append("docs/conf.py", "unloading.FEWEST_SYMBOLS = 1")
    assert snapshot(project, project.build()) == usual


def stamps(project):
    build = project.root / "docs/_build"
    files = [*build.rglob("*.html"), *build.rglob("*.doctree"), *build.rglob("index.xml")]
    return {path.name: path.stat().st_mtime_ns for path in files}


def test_new_time_stamps_change_nothing_and_an_edit_only_its_pages(project):
    project.header("a.h", "/// One.\n///\n/// Details.\nvoid a();")
    project.header("b.h", "/// Two.\nvoid b();")
    project.build()
    before = stamps(project)
    for path in (
        *project.root.glob("include/*"),
        *project.root.glob("docs/*.*"),
        project.root / "Doxyfile",
    ):
        os.utime(path, (time.time() + 100,) * 2)
    project.build()
    assert stamps(project) == before
    project.header("a.h", "/// One.\n///\n/// Other details.\nvoid a();")
    project.build()
    touched = {name for name, stamp in stamps(project).items() if stamp != before[name]}
    assert {"a.html", "a.doctree"} <= touched
    assert not {"b.html", "b.doctree", "guide.html"} & touched


@pytest.mark.slow
@pytest.mark.parametrize(
    "pattern",
    [
        "*.pickle",
        "*.cache",
        "*.doctree",
        "outcome",
        "*.scans",
        "struct*.xml",
        "searchindex.js",
        "p?.html",
    ],
)
def test_damaged_cache_heals(project, editor, pattern):
    editor(1)
    sound = snapshot(project, project.build())
    damaged = list((project.root / "docs/_build").rglob(pattern))
    assert damaged
    for path in damaged:
        path.write_bytes(path.read_bytes()[:100])
    assert snapshot(project, project.build()) == sound


@pytest.mark.slow
@pytest.mark.parametrize(
    "event", ["builder-inited", "doctree-read", "env-updated", "html-page-context"]
)
def test_interrupted_build_heals(project, editor, event):
    project.append("docs/conf.py", f"""
        import os
        def setup(app):
            app.connect({event!r}, lambda *_: os.killpg(0, 9) if os.environ.get("DIE") else None)
            return {{"parallel_read_safe": True}}
    """)  # fmt: skip
    editing = editor(2)
    editing.header()
    editing.page()
    command, environment = [sys.executable, "-m", "doxproof", "build"], os.environ | {"DIE": "1"}
    killed = subprocess.run(command, cwd=project.root, env=environment, start_new_session=True)
    assert killed.returncode == -signal.SIGKILL
    assert_as_cold(project)


def test_what_is_gone_is_removed_after_an_upgrade_too(project):
    project.header("a.h", "void a();")
    secret = project.header("secret.h", "void secret();")
    project.build()
    foreign = project.write("docs/_build/html/api/demo/notes.html", "mine")
    project.header("a.h", "void a(int);")
    project.build()
    secret.unlink()
    # Another release cannot read this one's cache.
    (cache,) = (project.root / "docs/_build").rglob("doxproof.cache")
    cache.write_bytes(b"of another release")
    project.build()
    assert not list(project.site.rglob("*secret*"))
    assert foreign.read_text() == "mine"
    foreign.unlink()
    assert_as_cold(project)


def test_only_our_own_files_are_removed(project):
    project.header("a.h", "void a();\nvoid b();")
    project.build()
    foreign = project.write("docs/_build/html/api/demo/notes.html", "mine")
    project.header("a.h", "void a();")
    project.build()
    assert foreign.read_text() == "mine"
    assert not foreign.with_name("b.html").exists()
    assert sorted(path.name for path in (project.root / "docs").iterdir()) == [
        "_build",
        "conf.py",
        "guide.rst",
        "index.rst",
    ]


def test_withdrawn_downloads_pictures_static_files_and_sources_are_removed(project):
    names = ("notes.txt", "logo.svg", "_static/old.css", "_extra/draft.txt")
    withdrawn = [project.write(f"docs/{name}", "<svg/>") for name in names]
    project.write("docs/_static/kept.css", "")
    project.write("docs/_extra/kept.txt", "")
    project.configure(html_static_path=["_static"], html_extra_path=["_extra"])
    project.append("docs/guide.rst", "\n:download:`notes.txt`\n\n.. image:: logo.svg")
    project.write("docs/secret.rst", "Secret\n======\n")
    project.build()
    assert {path.name for path in withdrawn} <= {path.name for path in project.site.rglob("*")}

    project.write("docs/guide.rst", "Guide\n=====\n")
    assert_as_cold(project)
    for path in (*withdrawn, project.root / "docs/secret.rst"):
        path.unlink()
    assert_as_cold(project)
    project.configure(html_copy_source=False)
    assert_as_cold(project)


def test_comment_or_flag_in_conf_py_reads_no_page(project, show):
    project.header("a.h", "/// One.\nvoid a();")
    show("a.c", "int main(void) { return 0; }\n")
    project.build()
    before = {name: stamp for name, stamp in stamps(project).items() if name.endswith(".doctree")}
    conf = project.root / "docs/conf.py"
    conf.write_text(f'"""The site."""\n# A remark.\n{conf.read_text()}')
    project.configure(doxproof_flags={"c": ["-DNEW"]})
    assert_as_cold(project)
    assert "-DNEW" in (project.site / "_examples/source/examples/a.c.html").read_text()
    assert before.items() <= stamps(project).items()


@pytest.mark.parametrize("place", ["conf.py", "extension.py"])
def test_edited_handler_reads_every_page_again(project, place):
    project.append("docs/conf.py", "import sys; sys.path.append(__file__.rpartition('/')[0])")
    if place != "conf.py":
        project.append("docs/conf.py", "extensions += ['extension']")
    project.append(f"docs/{place}", """
        def setup(app):
            app.connect("source-read", lambda _, __, text: text.append(text.pop() + "\\nFirst."))
    """)  # fmt: skip
    project.build()
    code = project.root / "docs" / place
    code.write_text(code.read_text().replace("First.", "The second."))
    project.build()
    assert "The second." in project.page("guide.html").get_text()


def test_fault_in_an_epilog_follows_its_line(project):
    project.configure(rst_epilog=":ref:`nowhere`")
    assert project.build().findings == [("reference", "docs/conf.py", 2)]
    conf = project.root / "docs/conf.py"
    conf.write_text(f"# A remark.\n{conf.read_text()}")
    assert project.build().findings == [("reference", "docs/conf.py", 3)]


@pytest.mark.parametrize("is_kept", [False, True], ids=["moved", "copied"])
def test_cache_counts_in_full_at_another_path(project, editor, show, tmp_path_factory, is_kept):
    show("a.c", "int main(void) { return 0; }\n")
    project.write("docs/_static/own.css", "")
    project.configure(html_static_path=["_static"])
    project.append("docs/guide.rst", f"\n:ref:`nowhere`, ``{project.root}/prose``")
    editing = editor(0)
    there = project.build().findings
    elsewhere = tmp_path_factory.mktemp("a longer name") / "checkout"
    (shutil.copytree if is_kept else shutil.move)(project.root, elsewhere)
    project.root, project.site = elsewhere, elsewhere / "docs/_build/html"
    before = stamps(project)
    assert project.build().findings == there
    assert stamps(project) == before
    assert_as_cold(project)

    # This has every page written again, from a tree that was read in the other place.
    project.write("docs/_static/own.css", "p {}")
    editing.example()
    assert_as_cold(project)
    assert stamps(project)["guide.doctree"] == before["guide.doctree"]
