"""A small real project on disk, built through the interfaces that users call."""

import json
import subprocess
import sys
import textwrap
import zlib
from dataclasses import dataclass
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

DOXYFILE = r"""
INPUT = include
RECURSIVE = YES
FILE_PATTERNS = *.h *.hpp *.cuh *.dox
EXTENSION_MAPPING = cuh=C++
STRIP_FROM_PATH = include
STRIP_FROM_INC_PATH = include
EXTRACT_ALL = YES
EXTRACT_STATIC = YES
JAVADOC_AUTOBRIEF = YES
ALIASES += "rst=\verbatim embed:rst:leading-asterisk"
ALIASES += "endrst=\endverbatim"
ALIASES += "inlinerst=\verbatim embed:rst:inline"
"""


@dataclass
class Result:
    status: int
    output: str
    report: dict

    @property
    def findings(self):
        """Each finding as (kind, path, line)."""
        return [(f["kind"], f["path"], f["line"]) for f in self.report["findings"]]

    @property
    def statuses(self):
        return {example["path"]: example["status"] for example in self.report["examples"]}


class Project:
    """Has a Doxyfile, under the name "demo", from the moment that it has a header."""

    def __init__(self, root: Path):
        self.root = root
        self.site = root / "docs/_build/html"
        self.write("docs/conf.py", 'extensions = ["doxproof"]\n')
        self.write("docs/index.rst", "Demo\n====\n\n.. toctree::\n   :glob:\n\n   *\n")
        self.write("docs/guide.rst", "Guide\n=====\n")

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    def append(self, name, text):
        with (self.root / name).open("a", encoding="utf-8") as file:
            file.write(textwrap.dedent(text) + "\n")

    def configure(self, **settings):
        self.append("docs/conf.py", "\n".join(f"{k} = {v!r}" for k, v in settings.items()))

    def header(self, name, text):
        if not (self.root / "Doxyfile").exists():
            self.write("Doxyfile", DOXYFILE)
            self.configure(doxproof_doxyfiles={"demo": "../Doxyfile"})
            self.append("docs/index.rst", "\n.. toctree::\n\n   api/demo/index")
        return self.write(f"include/{name}", text)

    def doxproof(self, *arguments, env=None):
        report = self.root / "docs/_build/report.json"
        report.unlink(missing_ok=True)
        status, output = self._python("doxproof", *arguments, "--report", report, env=env)
        return Result(status, output, json.loads(report.read_text()) if report.exists() else {})

    def build(self, *arguments, env=None):
        return self.doxproof("build", *arguments, env=env)

    def sphinx_build(self, *arguments):
        return Result(*self._python("sphinx", "-q", "-W", *arguments, "docs", self.site), {})

    def _python(self, module, *arguments, env=None):
        command = [sys.executable, "-m", module, *arguments]
        done = subprocess.run(command, cwd=self.root, env=env, capture_output=True, text=True)
        output = done.stdout + done.stderr
        assert "doxproof/cli.py" not in output, f"doxproof crashed:\n{output}"
        return done.returncode, output

    def page(self, name):
        """The content of a page, without the theme around it."""
        soup = BeautifulSoup((self.site / name).read_bytes(), "html.parser")
        return soup.select_one("article, [role=main]")

    def inventory(self):
        """The addresses of each name in objects.inv."""
        body = zlib.decompress((self.site / "objects.inv").read_bytes().split(b"\n", 4)[4])
        names = {}
        for line in body.decode().splitlines():
            for domain in ("cpp", "c", "py"):
                name, found, rest = line.partition(f" {domain}:")
                if found:
                    names.setdefault(name, []).append(rest.split()[2].replace("$", name))
        return names


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)
