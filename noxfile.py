"""The project's tasks. With ``--no-venv`` they install nothing, and run offline."""

import hashlib
import os
import shutil
from pathlib import Path

import nox

nox.needs_version = ">=2025.2.9"
nox.options.default_venv_backend = "uv|virtualenv"
nox.options.reuse_venv = "yes"
nox.options.sessions = ["docs"]

PROJECTS = (Path("pyproject.toml"), Path("python/coop/pyproject.toml"))


def prepare(session: nox.Session, *groups: str) -> None:
    """Install both projects and these dependency groups, unless the environment has them."""
    if session.venv_backend == "none":
        return
    if not (shutil.which("nvcc") or os.environ.get("CUDA_HOME")):
        groups += ("nvcc",)
    wanted = nox.project.dependency_groups(nox.project.load_toml(PROJECTS[0]), *groups)
    state = repr([wanted, Path.cwd(), *(path.read_text(encoding="utf-8") for path in PROJECTS)])
    stamp = Path(session.virtualenv.location, hashlib.sha256(state.encode()).hexdigest())
    if not stamp.exists():
        session.install("-e", ".", "-e", "python/coop[cu13]", *wanted)
        stamp.touch()


def doxproof(session: nox.Session, command: str) -> None:
    prepare(session)
    session.run("python", "-m", "doxproof", command, *session.posargs)


@nox.session
def docs(session: nox.Session) -> None:
    """Build the site strictly, and run each example that has no current receipt."""
    doxproof(session, "build")


@nox.session
def doctest(session: nox.Session) -> None:
    """Check the examples alone, as far as this machine can."""
    doxproof(session, "check")


@nox.session
def publish(session: nox.Session) -> None:
    """Build, gate and publish one version: nox -s publish -- --to DIR --version V"""
    doxproof(session, "publish")


@nox.session
def tests(session: nox.Session) -> None:
    """Run the tests. Those that need a GPU are skipped without one."""
    prepare(session, "test")
    session.run("python", "-m", "pytest", *(session.posargs or ["-n", "auto"]))


@nox.session
def lint(session: nox.Session) -> None:
    """Check the style of all code, and the types of the source."""
    prepare(session, "lint")
    session.run("python", "-m", "ruff", "check")
    session.run("python", "-m", "ruff", "format", "--check")
    session.run("python", "-m", "mypy")
    sources = [p for folder in ("cub_headers", "examples") for p in Path(folder).rglob("*.cu*")]
    files = [str(path) for path in sorted(sources) if path.suffix in (".cu", ".cuh")]
    session.run("clang-format", "--dry-run", "--Werror", *files, external=True, log=False)


@nox.session
def bench(session: nox.Session) -> None:
    """Time the reference's builds beside Breathe's and Exhale's."""
    prepare(session)
    session.run("python", "benchmarks/reference.py", *session.posargs)
