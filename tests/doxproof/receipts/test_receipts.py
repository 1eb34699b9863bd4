"""When a receipt counts, and when it stops counting."""

import os
import shutil
import sys

import pytest


def rerun(result):
    assert result.status == 0, result.output
    return {
        e["path"].removeprefix("examples/") for e in result.report["examples"] if not e["reused"]
    }


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.fixture
def checked(project, show):
    """A project whose two examples, each with dependencies, have current receipts."""
    project.write("include/outer.h", '#include "inner.h"\n')
    project.write("include/inner.h", "// One.\ninline int one() { return 1; }\n")
    project.write("examples/lib.py", 'def two():\n    """Two."""\n    return 2  # even\n')
    project.write("examples/data.txt", "2\n")
    project.write("examples/more.txt", "x\n")
    show(
        "a.cpp",
        """
        #include <fstream>
        #include <outer.h>
        int main() { return std::ifstream("more.txt").get() < one(); }
        """,
    )
    show("b.py", "import lib\nprint(lib.two(), open('data.txt').read())\n")
    project.configure(doxproof_include_dirs=["../include", str(project.root.parent / "toolkit")])
    assert rerun(project.doxproof("check")) == {"a.cpp", "b.py"}
    return project


def test_only_what_an_example_read_makes_it_stale(checked):
    root = checked.root
    edit(root / "include/inner.h", "// One.", "/* The\n   first. */\n")
    edit(root / "examples/lib.py", '"""Two."""', '"""The\n\n    second."""')
    edit(root / "examples/lib.py", "even", "prime")
    checked.write("examples/unread.py", "x = 1\n")
    assert rerun(checked.doxproof("check")) == set()
    for name, old, new, stale in [
        ("include/inner.h", "return 1", "return 2", {"a.cpp"}),
        ("examples/more.txt", "x", "y", {"a.cpp"}),
        ("examples/lib.py", "return 2", "return 3", {"b.py"}),
        ("examples/data.txt", "2", "3", {"b.py"}),
        ("examples/b.py", "import lib", "import lib  # ours", {"b.py"}),
    ]:
        edit(root / name, old, new)
        assert rerun(checked.doxproof("check")) == stale


def test_settings_that_change_a_run_make_it_stale(checked):
    for setting, stale in [
        ({"doxproof_timeout": 50, "doxproof_architecture": "sm_80"}, set()),
        ({"doxproof_flags": {"c++": ["-DX"]}}, {"a.cpp"}),
        ({"doxproof_examples": {"../*/b.py": {"env": {"A": "1"}}}}, {"b.py"}),
        ({"doxproof_sanitizer": True}, {"a.cpp", "b.py"}),
        ({"doxproof_libraries": {"some-library": "2.0"}}, {"a.cpp", "b.py"}),
    ]:
        checked.configure(**setting)
        assert rerun(checked.doxproof("check")) == stale


def test_receipts_hold_in_another_checkout_with_other_line_endings(checked, tmp_path_factory):
    receipts = "".join(path.read_text() for path in checked.root.rglob("receipts/*/*.json"))
    assert str(checked.root) not in receipts and sys.prefix not in receipts
    other = type(checked)(tmp_path_factory.mktemp("other") / "é copy")
    shutil.copytree(
        checked.root, other.root, ignore=shutil.ignore_patterns("_build"), dirs_exist_ok=True
    )
    edit(other.root / "docs/conf.py", "toolkit", "elsewhere")
    for path in other.root.rglob("*.*"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert rerun(other.doxproof("check", "--require-gpu")) == set()
    assert rerun(other.doxproof("check", "--rerun")) == {"a.cpp", "b.py"}


@pytest.mark.parametrize("on_path", [".", "tools", ".."])
def test_a_receipt_holds_where_a_required_installation_is_absent(project, show, on_path):
    project.write("tools/peer/peer-1.dist-info/RECORD", "")
    show("a.py", "import os, sys\nprint(os.listdir(sys.argv[1]))\n")
    rule = {"args": [str(project.root / "tools/peer")], "requires": ["../tools/peer"]}
    project.configure(doxproof_examples={"../examples/a.py": rule})
    env = os.environ | {"PYTHONPATH": str((project.root / on_path).resolve())}
    assert rerun(project.doxproof("check", env=env)) == {"a.py"}
    shutil.rmtree(project.root / "tools/peer")
    assert rerun(project.doxproof("check", "--require-gpu")) == set()


def test_a_plan_gives_current_receipts_when_settings_name_an_environment(project, show):
    project.write(".venv/pyvenv.cfg", "")
    project.write(".venv/site-packages/kit/kit.h", "")
    show("a.cpp", "#include <kit.h>\nint main() {}\n")
    folder = "{project}/.venv/site-packages/kit"
    rule = {"args": [folder], "flags": [f"-I{folder}"], "env": {"KIT": folder}}
    project.configure(doxproof_examples={"../examples/a.cpp": rule})
    plan = project.root / "plan.doxproof.json"
    assert project.doxproof("list", "-o", plan).status == 0
    assert rerun(project.doxproof("run", plan)) == {"a.cpp"}
    assert rerun(project.doxproof("check")) == set()


def test_a_damaged_or_edited_receipt_means_a_new_run(checked):
    receipts = checked.root / "docs/receipts/examples"
    edit(receipts / "b.py.json", '"host"', '"gpu"')
    (receipts / "a.cpp.json").write_bytes(b'{"doxproof-rec\xff')
    result = checked.doxproof("check")
    assert rerun(result) == {"a.cpp", "b.py"} and set(result.statuses.values()) == {"host"}


def test_a_new_snippet_is_judged_without_a_run(project, show):
    show("a.py", "print(1)\ndef unused():\n    print(2)\n", lines="1")
    assert project.doxproof("check").status == 0
    show("a.py", pyobject="unused")
    (example,) = project.doxproof("check").report["examples"]
    assert (example["status"], example["reused"]) == ("failed", True)


def test_unused_receipts_go_only_after_a_complete_clean_discovery(checked):
    receipts = checked.root / "docs/receipts/examples"
    (receipts / "notes.json").write_text("{}")
    edit(checked.root / "docs/guide.rst", "b.py", "absent.py")
    assert checked.doxproof("check").status == 1
    edit(checked.root / "docs/guide.rst", "absent.py", "a.cpp")
    assert checked.doxproof("check", "--shard", "1/1").status == 0
    assert (receipts / "b.py.json").exists()
    assert checked.doxproof("check").status == 0
    assert {path.name for path in receipts.iterdir()} == {"a.cpp.json", "notes.json"}


@pytest.mark.parametrize("listed", [False, True])
def test_an_installed_copy_must_match_the_checkout(project, show, listed):
    project.write("pyproject.toml", '[project]\nname = "my-lib"\n')
    source = project.write("src/mylib/__init__.py", "ANSWER = 1\n")
    project.write(".venv/pyvenv.cfg", "")
    copy = project.write(".venv/site/mylib/__init__.py", "ANSWER = 1\n")
    if listed:
        project.write(".venv/site/my_lib-1.dist-info/METADATA", "Name: my-lib\nVersion: 1\n")
        project.write(".venv/site/my_lib-1.dist-info/RECORD", "mylib/__init__.py,,\n")
    show("a.py", "import mylib\nprint(mylib.ANSWER)\n")
    env = os.environ | {"PYTHONPATH": str(copy.parents[1])}
    assert rerun(project.doxproof("check", env=env)) == {"a.py"}
    edit(source, "1", "22")
    result = project.doxproof("check", env=env)
    assert result.status == 1 and "differs from src/mylib/__init__.py" in result.output
    edit(copy, "1", "22")
    assert rerun(project.doxproof("check", env=env)) == {"a.py"}


def test_what_an_example_writes_is_not_its_input(project, show):
    show("a.py", "open('out.txt', 'w').write('x')\nprint(open('out.txt').read())\n")
    show("b.py", "import sqlite3\nsqlite3.connect('out.db').execute('create table t (a)')\n")
    assert rerun(project.doxproof("check")) == {"a.py", "b.py"}
    for path in project.root.glob("examples/out.*"):
        path.unlink()
    assert rerun(project.doxproof("check")) == set()


def test_a_check_without_a_gpu_is_not_repeated_and_proves_nothing(
    project, show, mock_gpu, launcher
):
    show("a.py", "open('runs', 'a').write('x')\nimport launcher\nlauncher.launch('k')\n")
    runs = project.root / "examples/runs"
    for _ in range(2):
        assert project.doxproof("check", "--require-gpu").statuses == {
            "examples/a.py": "unverified"
        }
    assert runs.read_text() == "x"
    assert project.doxproof("check", env=mock_gpu).statuses == {"examples/a.py": "gpu"}
