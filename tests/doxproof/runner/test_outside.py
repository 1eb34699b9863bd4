"""Which files outside the project a receipt lists, leaves to the machine, or cannot cover."""

import os
import threading
from pathlib import Path

import pytest
from doxproof.examples.model import Example, OptOut
from doxproof.examples.project import Project
from doxproof.examples.settings import Rule
from doxproof.runner.job import Job
from doxproof.runner.outside import Kind, Outside
from doxproof.settings.conf import Conf

NEIGHBOUR, MACHINE, FAR = Kind.NEIGHBOUR, Kind.MACHINE, Kind.FAR


def outside(root, args=(), **values):
    docs = Path(root, "docs")
    settings = Conf.check(values, docs).for_examples(Project(Path(root)), docs, docs, [], {})
    example = Example(Path(root, "a.py"), "a.py", OptOut(), ())
    scratch = Path("/scratch")
    return Outside(Job(example, settings, Rule(args=args), scratch, [], threading.Event(), None))


@pytest.mark.parametrize(
    ("root", "path", "kind"),
    [
        ("/home/ada/kit", "/home/ada/build/libkit.so", NEIGHBOUR),
        ("/home/ada/kit", "/home/ada/.nv/ComputeCache/index", MACHINE),
        ("/home/ada/kit", "/home/ada/.gitconfig", MACHINE),
        ("/home/ada/kit", "/home/ada/env/site-packages/a.py", MACHINE),
        ("/home/ada/kit", "/home/ada/driver/libcuda.so.580.1", MACHINE),
        ("/home/ada/kit", "/home/eve/data.csv", FAR),
        ("/home/ada/kit", "/datasets/train.csv", FAR),
        ("/home/ada/kit", "/apps/mpi/4.1/share/help.txt", MACHINE),
        ("/home/ada/kit", "/usr/local/cuda/include/cuda.h", MACHINE),
        ("/var/lib/ci/kit", "/var/lib/ci/build/libkit.so", NEIGHBOUR),
        ("/var/lib/ci/kit", "/var/lib/dpkg/status", MACHINE),
        ("/tmp/kit", "/tmp/torchinductor_ada/a.cubin", MACHINE),
        ("/kit", "/built/libkit.so", NEIGHBOUR),
        ("/kit", "/etc/passwd", MACHINE),
        ("/kit", "/tmp/jit/a.cubin", MACHINE),
    ],
)
def test_kinds(monkeypatch, root, path, kind):
    monkeypatch.setenv("HOME", "/home/ada")
    monkeypatch.setenv("LD_LIBRARY_PATH", "/apps/mpi/4.1/lib")
    assert outside(root).kind(Path(path), is_from_project=False) is kind


@pytest.mark.parametrize(
    ("path", "word"),
    [("/tmp/train.csv", "/tmp/train.csv"), ("/tmp/out/lib/libkit.so", "--libraries=/tmp/out")],
)
def test_a_temporary_file_that_the_project_names_is_no_cache(path, word):
    assert outside("/home/ada/kit").kind(Path(path), False) is MACHINE
    assert outside("/home/ada/kit", args=[word]).kind(Path(path), False) is FAR


def test_a_project_among_the_systems_folders_has_neighbours_too():
    assert outside("/opt/kit").kind(Path("/opt/build/libkit.so"), True) is NEIGHBOUR
    assert outside("/opt/kit").kind(Path("/opt/tool/libtool.so"), False) is MACHINE


def test_a_far_library_needs_a_pin():
    header, folders = Path("/libraries/cub/cub.cuh"), {"include_dirs": ["/libraries"]}
    assert outside("/ci/kit", **folders).kind(header, False) is FAR
    assert outside("/ci/kit", libraries={"cub": "3"}, **folders).kind(header, False) is MACHINE


def test_an_installed_copy_never_stands_in_for_what_the_checkout_has_lost(project, show, verdicts):
    header = "enum { ANSWER };\n"
    for name in ("kit/__init__.py", "kit/kept.py", "kit/deep/moved.py"):
        project.write(f"src/{name}", f"NAME = {name!r}\n")
    project.write("include/kit/renamed.h", header)
    project.write(".venv/pyvenv.cfg", "")
    for name in (
        "kit/__init__.py",
        "kit/kept.py",
        "kit/moved.py",
        "kit/old/gone.py",
        "kit/config.py",
    ):
        project.write(f".venv/site/{name}", f"NAME = {name!r}\n")
    project.write(".venv/site/kit/_version.py", "")
    project.write(".venv/site/kit/built_version.py", "")
    project.write("setup.py", "write('kit/built_version.py')")
    project.write(".venv/include/kit/old.h", header)
    show("kept.py", "import kit.kept, kit._version, kit.built_version\n")
    show("moved.py", "import kit.moved\n")
    show("gone.py", "import kit.old.gone\n")
    show("configured.py", "import kit.config\n")
    show("old.c", "#include <kit/old.h>\nint main(void) { return ANSWER; }\n")
    # These are other people's, of which the project has a mock and another version.
    for name in ("mocked/api.h", "vendored/api.h", "vendored/new.h", "vendored/same.h"):
        project.write(f".venv/include/{name}", f"int {name.replace('/', '_')[:-2]};\n")
    project.write("tests/mocks/mocked/api.h", "")
    project.write("third_party/include/vendored/api.h", "")
    project.write("third_party/include/vendored/same.h", "int vendored_same;\n")
    includes = "#include <mocked/api.h>\n#include <vendored/api.h>\n#include <vendored/new.h>\n"
    show("others.c", f"{includes}int main(void) {{}}\n")
    env = {"PYTHONPATH": f"{project.root}/.venv/site", "CPATH": f"{project.root}/.venv/include"}
    found = verdicts(project.doxproof("check", env=os.environ | env))
    assert found.pop("kept.py") == found.pop("others.c") == ("host",)
    assert len(found) == 4
    for status, _, message in found.values():
        assert status == "failed" and "is not in the checkout; install it again" in message
