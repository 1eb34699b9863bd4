"""This machine's folders and secrets stay out of text that is kept."""

from pathlib import Path

import pytest
from doxproof.examples.model import Example, OptOut, Snippet
from doxproof.examples.project import Project
from doxproof.examples.recipe import commands
from doxproof.findings import Location
from doxproof.machine_traces import scrubbed
from doxproof.settings.conf import Conf


@pytest.mark.parametrize(
    ("home", "text", "expected"),
    [
        ("/home/ada", "file:///home/ada/x", "file://~/x"),
        ("/home/ada", "c++ -I/home/ada -isystem/home/ada/x", "c++ -I~ -isystem~/x"),
        ("/home/ada", "/home/adam /mnt/home/ada/x", "/home/adam /mnt~/x"),
        ("/home/Zoë A", "file:///home/Zo%C3%AB%20A/x '/home/Zoë A'", "file://~/x '~'"),
        ("/root", "-L/root/x file:///root sqlite:////root/a 'a\\n/root'", None),
        ("/root", "https://a.org/root a/root /rooted", "https://a.org/root a/root /rooted"),
        ("/root", "{build}/root.o <scratch>/root", "{build}/root.o <scratch>/root"),
        ("/srv", "-I/srv/ci/kit/include /srv/ci/kit /srv/ci/build", "-Iinclude . ../build"),
        ("/", "/a/b", "/a/b"),
        ("/", "Bearer s3cr3t-value in en_US.UTF-8", "Bearer $KIT_TOKEN in en_US.UTF-8"),
    ],
)
def test_scrubbing(monkeypatch, home, text, expected):
    monkeypatch.setenv("HOME", home)
    monkeypatch.setenv("KIT_TOKEN", "s3cr3t-value")
    monkeypatch.setenv("LANG", "en_US.UTF-8")
    assert scrubbed(text, Path("/srv/ci/kit")) == (expected or text.replace(home, "~"))


@pytest.mark.parametrize("flag", ['-DDATA="{}/data"', "--from=file://{}/a", "-I{}", "cat {}/a"])
def test_the_checkouts_place_leaves_no_trace_in_a_flag(flag):
    project = Project(Path("/srv/ci/kit"))
    written = flag.format(project.root)
    assert project.masked(written) == project.portable(written) == flag.format("{project}")
    assert project.local(project.portable(written)) == written


def test_a_command_on_a_page_has_no_home_folder_and_no_secret(monkeypatch):
    monkeypatch.setenv("HOME", "/home/ada")
    monkeypatch.setenv("KIT_TOKEN", "s3cr3t-value")
    flags = ["-I/home/ada", '-DDATA="/home/ada/x"', "-DURL=file:///home/ada", "-DT=s3cr3t-value"]
    docs = Path("/ci/kit/docs")
    settings = Conf.check({"flags": {"c": flags}}, docs).for_examples(
        Project(docs.parent), docs, docs, [], {}
    )
    path = Path("/ci/kit/a.c")
    example = Example(path, "a.c", OptOut(), (Snippet(path, (1,), Location(path)),))
    shown = "\n".join(commands(example, settings))
    assert "-DURL=file:///path/to/home" in shown
    assert "ada" not in shown and "s3cr3t" not in shown
