"""Every page has the very sidebar that plain Sphinx gives it."""

import html
import random
import re

import pytest

SIDEBARS = {
    "furo": r'<div class="sidebar-tree">.*?</div>',
    "pydata_sphinx_theme": r'<div class="bd-toc-item .*?</div>',
    "sphinx_book_theme": r'<div class="bd-toc-item .*?</div>',
    "alabaster": r"<h3>Navigation</h3>.*?</div>",
}
# pydata's "On this page".
CONTENTS = r"<nav [^>]*page-toc.*?</nav>"
TITLES = ["Plain", 'a < b & "c"', "``code`` and *stress*", "A current-page", "Größe"]


def write_site(project, seed, theme):
    """Write random toctrees: captions, own titles, sections, repeats, links and hidden parts."""
    chance = random.Random(seed)
    folders = ["", "a/", "a/b/", "c d/"]
    names = [f"{chance.choice(folders)}p{number}" for number in range(12)]
    names = ["index", "a/index", *names]
    children = {name: [] for name in names}
    for number, name in enumerate(names[1:], 1):
        children[names[chance.randrange(max(0, number - 4), number)]].append(f"/{name}")
    children["index"] += [
        f"Again </{names[-1]}>",
        "self",
        "Out <https://a.test/?x&y>",
    ]
    children["a/index"].append("self")
    # pydata's own header cannot cope with this entry.
    if theme in ("furo", "alabaster"):
        children["index"].append("genindex")
    for name, entries in children.items():
        text = f"{chance.choice(TITLES)}\n{'=' * 30}\n\n"
        for part in (entries[::2], entries[1::2]):
            options = ["   :caption: Part\n", "   :hidden:\n", "   :maxdepth: 2\n"]
            chosen = [option for option in options if chance.random() < 0.3]
            if name == "index":
                chosen = options[:1]
            if part:
                text += f".. toctree::\n{''.join(chosen)}\n   " + "\n   ".join(part) + "\n\n"
            section = f"{chance.choice(TITLES)}\n{'-' * 30}\n\n"
            text += chance.choice(["", section, f"Second\n{'=' * 30}\n\n"])
        project.write(f"docs/{name}.rst", text)
    (project.root / "docs/guide.rst").unlink()


def sidebars(project, command, extensions, builder, theme, options):
    settings = {"extensions": extensions, "html_theme": theme, "html_theme_options": options}
    project.write("docs/conf.py", "")
    project.configure(**settings)
    site = project.root / f"site{len(extensions)}"
    status, output = command("-q", "-b", builder, "docs", site, cwd=project.root, module="sphinx")
    assert status == 0, output
    found = {}
    for page in site.rglob("*.html"):
        if sidebar := re.search(SIDEBARS[theme], page.read_text(), re.DOTALL):
            contents = re.findall(CONTENTS, page.read_text(), re.DOTALL)
            found[page.relative_to(site)] = sidebar[0], html.unescape("".join(contents))
    return found


@pytest.mark.parametrize(
    ("seed", "builder", "theme", "options"),
    [
        (0, "html", "furo", {}),
        (1, "dirhtml", "furo", {}),
        (2, "html", "pydata_sphinx_theme", {"navigation_depth": 2}),
        # Under dirhtml, pydata makes each sidebar afresh. Otherwise it patches a neighbour's.
        (3, "dirhtml", "sphinx_book_theme", {"show_navbar_depth": 0}),
        (4, "html", "alabaster", {"sidebar_collapse": False}),
    ],
)
def test_sidebar_is_that_of_plain_sphinx(project, command, seed, builder, theme, options):
    write_site(project, seed, theme)
    theirs = sidebars(project, command, [], builder, theme, options)
    ours = sidebars(project, command, ["doxproof"], builder, theme, options)
    assert len(set(theirs.values())) > 8
    assert any(contents for _, contents in theirs.values()) == theme.endswith("_theme")
    assert {page: ours[page] for page in theirs} == theirs


def test_tree_is_resolved_for_the_site_and_not_for_each_page(project):
    for number in range(3):
        project.write(f"docs/p{number}.rst", "Page\n====\n")
    project.append("docs/conf.py", """
        import furo.navigation

        def setup(app):
            styled = furo.navigation.get_navigation_tree.cache_info
            app.connect("build-finished", lambda *_: print("styled", styled().misses))
    """)  # fmt: skip
    assert "styled 2\n" in project.sphinx_build().output


def test_book_theme_s_trial_of_the_sidebar_shares_the_tree_too(project):
    for number in range(3):
        project.write(f"docs/part{number}/page.rst", "Page\n====\n")
    project.append("docs/guide.rst", "\n.. toctree::\n   :glob:\n\n   part*/page")
    project.configure(html_theme="sphinx_book_theme")
    project.append("docs/conf.py", """
        from pydata_sphinx_theme import toctree

        def setup(app):
            add = toctree.add_collapse_checkboxes
            toctree.add_collapse_checkboxes = lambda soup: print("styled") or add(soup)
    """)  # fmt: skip
    assert project.sphinx_build().output.count("styled\n") == 2


@pytest.mark.parametrize("theme", ["furo", "pydata_sphinx_theme"])
def test_page_of_a_symbol_marks_the_branch_above_it(project, theme):
    project.header("a.h", "/// N.\nnamespace n {\n/// F.\nvoid f();\n}")
    # pydata's sidebar starts one level below the front page.
    project.write("docs/index.rst", "Demo\n====\n\n.. toctree::\n\n   guide\n")
    project.append("docs/guide.rst", "\n.. toctree::\n\n   api/demo/index")
    project.configure(html_theme=theme)
    assert project.build().status == 0
    page = (project.site / project.inventory()["n::f"][0].partition("#")[0]).read_text()
    sidebar = re.search(SIDEBARS[theme], page, re.DOTALL)[0]
    (address,) = re.findall(r'<a [^>]*class="current [^>]*href="([^"]*)"', sidebar)
    assert (project.site / "api/demo" / address).is_file()


def test_dead_link_in_the_sidebar_is_one_finding(project):
    project.append("docs/guide.rst", "\n.. toctree::\n   :hidden:\n\n   genindex")
    project.configure(html_use_index=False)
    (finding,) = project.build().report["findings"]
    assert finding["message"].startswith("genindex.html leads nowhere")
