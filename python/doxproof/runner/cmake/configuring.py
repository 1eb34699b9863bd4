"""The command that configures a build tree: the project's own, and what doxproof adds to it."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from doxproof.digests import digest, file_digest
from doxproof.examples.cmake_project import CMakeProject
from doxproof.examples.model import Problem
from doxproof.examples.steps import filled
from doxproof.findings import Location, UsageError
from doxproof.runner import tools
from doxproof.runner.cmake import file_api, toolchain

# doxproof's own files in a tree.
OWN = "doxproof"

_HOOK = Path(__file__).with_name("hook.cmake")
_ARCHITECTURES = "CMAKE_CUDA_ARCHITECTURES"
# Either of these can bring in the hook, and a project may use the other.
_HOOK_VARIABLES = ("CMAKE_PROJECT_INCLUDE", "CMAKE_PROJECT_INCLUDE_BEFORE")
# CMake reads these when it first configures a tree, and never again.
_READ_ONCE = re.compile(r"CC|CXX|(C|CXX|CUDA|LD)FLAGS|CUDA(HOST)?CXX|CMAKE_(?!BUILD_PAR)\w+")
_DEFINITION = re.compile(r"(?:-D)?(\w+)(?::\w+)?=")
# The first paragraph, and after a colon what follows it.
_ERROR = re.compile(
    r"^CMake Error(?: at (.+?):(\d+)[^:\n]*| in .*)?:\s*"
    r"(.+(?:\n  .+|(?<=:)\n\n  .+(?:\n\n  .+)?)*)",
    re.M,
)


class CannotConfigure(Exception):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.message)
        self.problem = problem


@dataclass(frozen=True)
class Configuring:
    command: list[str]
    # The option that names the GPU, unless the project's settings do.
    architecture: tuple[str, ...]
    # What the preset sets. It also holds for the build and the tests.
    preset_env: Mapping[str, str]
    preset_variables: Mapping[str, str]

    @classmethod
    def of(cls, project: CMakeProject, tree: Path, root: Path, architecture: str) -> Configuring:
        cmake = str(toolchain.cmake(project.source, bool(project.preset), _demanded(tree)))
        values = {"architecture": architecture, "build": str(tree)}
        values |= {"project": str(root), "python": sys.executable}
        preset, preset_env = _preset(cmake, project)
        options = {found[1] for found in map(_DEFINITION.match, project.options) if found}

        chosen: tuple[str, ...] = ()
        # A preset's "native" needs a GPU, and its "all" compiles for GPUs that are not here.
        if _ARCHITECTURES not in options and not preset.get(_ARCHITECTURES, "")[:1].isdigit():
            chosen = (f"-D{_ARCHITECTURES}={architecture.removeprefix('sm_')}",)
        free = [name for name in _HOOK_VARIABLES if name not in options and name not in preset]
        if not free:
            raise UsageError(f"doxproof_cmake needs one of {' and '.join(_HOOK_VARIABLES)} unset")
        command = [cmake, *(filled(word, values) for word in project.configure(chosen)[1:])]
        command += ["-GNinja", f"-DCMAKE_MAKE_PROGRAM={toolchain.ninja()}", "--no-warn-unused-cli"]
        command += ["-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", f"-D{free[0]}={tree / OWN}/hook.cmake"]
        return cls(command, chosen, preset_env, preset)

    def environment(self) -> dict[str, str]:
        env = {**os.environ, **self.preset_env}
        if "CUDACXX" not in env and not shutil.which("nvcc", path=env.get("PATH")):
            # CMake looks neither in CUDA_HOME nor in NVIDIA's wheels. Not every project needs it.
            with suppress(UsageError):
                env["CUDACXX"], *flags = tools.compiler("cuda")
                folders = [*(flag.removeprefix("-L") for flag in flags), env.get("LIBRARY_PATH")]
                env["LIBRARY_PATH"] = os.pathsep.join(filter(None, folders))
        return env

    def stamp(self) -> str:
        """Return a digest of all that CMake keeps in its cache, which no later run would undo."""
        env = self.environment()
        once = {name: env[name] for name in sorted(env) if _READ_ONCE.fullmatch(name)}
        return digest(self.command, once, self.preset_variables, file_digest(_HOOK))


def prepare(tree: Path, wishes: Mapping[str, Iterable[object]]) -> None:
    """Write the hook, the lists that it reads, and the File API's queries."""
    own = tree / OWN
    own.mkdir(parents=True, exist_ok=True)
    (tree / ".gitignore").write_text("*\n")
    shutil.copyfile(_HOOK, own / "hook.cmake")
    (own / "hooked").unlink(missing_ok=True)
    for suffix in ("c", "cpp", "cu"):
        (own / f"probe.{suffix}").touch()
    lines = []
    for name, items in wishes.items():
        arguments = " ".join(f"[======[{item}]======]" for item in items)
        lines.append(f"set(doxproof_{name} {arguments})\n")
    (own / "wishes.cmake").write_bytes(os.fsencode("".join(lines)))
    file_api.ask(tree)


def require_hook(project: CMakeProject, tree: Path) -> None:
    """Without the hook, no shown line would be counted."""
    if not (tree / OWN / "hooked").exists():
        cause = f'it sets {_HOOK_VARIABLES[0]} itself; repeat that definition under "options"'
        raise failure(project, "", cause)


def failure(project: CMakeProject, output: str, fallback: str) -> CannotConfigure:
    """Point to CMake's first error, at the innermost line that is the project's own."""
    location, said = Location(project.source / "CMakeLists.txt"), fallback
    if error := _ERROR.search(output):
        said = " ".join(error[3].split())
        # Only both ends of a long output are shown, and warnings would fill them.
        output = output[error.start() :]
        stack = output.split("\n\n\n")[0]
        for name, line in re.findall(r"(?:Error at |^  )(\S.*?):(\d+)(?: \(|:)", stack, re.M):
            path = project.source / name
            if path.is_relative_to(project.source) and "_build" not in Path(name).parts:
                location = Location(path, int(line))
                break
    return CannotConfigure(Problem(location, f"CMake cannot configure the project: {said}", output))


def wants_newer_cmake(tree: Path, failure: CannotConfigure) -> bool:
    """Remember it if a subfolder or a dependency asks for more than the top CMakeLists.txt."""
    if toolchain.demanded_in(failure.problem.message) <= _demanded(tree):
        return False
    _demand_file(tree).write_text(failure.problem.message, encoding="utf-8")
    return True


def _demanded(tree: Path) -> toolchain.Version:
    file = _demand_file(tree)
    return toolchain.demanded_in(file.read_text(encoding="utf-8")) if file.is_file() else ()


def _demand_file(tree: Path) -> Path:
    # Beside the tree, which another CMake makes anew.
    return tree.with_name("version-needed.txt")


def _preset(cmake: str, project: CMakeProject) -> tuple[dict[str, str], dict[str, str]]:
    """Return the preset's CMake variables and its environment, with all that it inherits."""
    if not project.preset:
        return {}, {}
    command = [cmake, "--preset", project.preset, "-N"]
    done = subprocess.run(
        command, cwd=project.source, capture_output=True, text=True, errors="replace"
    )
    if done.returncode:
        raise failure(project, done.stderr + done.stdout, f"it has no preset {project.preset}")
    variables, _, env = done.stdout.partition("Preset environment variables:")
    setting = re.compile(r'^  (\w+)(?::\w+)?="(.*)"$', re.MULTILINE)
    return dict(setting.findall(variables)), dict(setting.findall(env))
