"""Run a command under the observer, and leave none of its processes behind."""

from __future__ import annotations

import functools
import os
import re
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from doxproof.findings import UsageError
from doxproof.runner import tools
from doxproof.runner.events import Events

OUTPUT_LIMIT = 64 * 2**20
_KEPT_BYTES = 2**16
# Is called while a command runs, with a function that finds the command's processes.
Poll = Callable[[Callable[[], set[int]]], None]


class Interrupted(Exception):
    """The runner is shutting down."""


@dataclass(frozen=True)
class Finished:
    """How a command ended, and what its processes did."""

    status: int
    # Why the runner ended it, if it did.
    stopped: str
    stdout: str
    stderr: str
    events: Events
    stdout_file: Path

    def whole_stdout(self) -> str:
        return self.stdout_file.read_bytes().decode(errors="replace")

    @property
    def output(self) -> str:
        return "\n".join(filter(None, (self.stdout.rstrip(), self.stderr.rstrip())))

    @property
    def failure(self) -> str:
        """Say how it ended, unless it ended well."""
        if self.stopped:
            return self.stopped
        if self.status < 0:
            return f"crashed: {signal.strsignal(-self.status)}"
        return f"exited with status {self.status}" if self.status else ""


def run(
    command: Sequence[str],
    cwd: Path,
    env: Mapping[str, str],
    log: Path,
    timeout: float,
    interrupt: threading.Event,
    poll: Poll | None = None,
) -> Finished:
    """Run the command. Its events go to ``log``, and other files beside that.

    With ``poll``, it is timed: only its processes and the files that they open are noted.
    """
    log.touch()
    out, err = log.with_suffix(".out"), log.with_suffix(".err")
    with out.open("wb") as stdout, err.open("wb") as stderr:
        try:
            process = subprocess.Popen(
                command,
                cwd=cwd,
                env=_observed(env, log, files_only=bool(poll)),
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                start_new_session=True,
            )
        except OSError as error:
            raise UsageError(f"cannot start {command[0]}: {error.strerror}") from error
    family = functools.partial(_family, process.pid, _started(process.pid) if poll else 0, log)
    try:
        stopped = _wait(process, timeout, (out, err), interrupt, lambda: poll and poll(family))
    finally:
        _kill(process, log)
    return Finished(process.returncode, stopped, _text(out), _text(err), Events.read(log), out)


def _observed(env: Mapping[str, str], log: Path, files_only: bool) -> dict[str, str]:
    library = tools.observer(files_only)
    # LD_PRELOAD cannot hold a path with a space, and LD_LIBRARY_PATH can.
    lists = {"LD_PRELOAD": library.name, "LD_LIBRARY_PATH": str(library.parent)}
    lists["ASAN_OPTIONS"] = "verify_asan_link_order=0"
    extended = dict(env)
    for name, last in lists.items():
        extended[name] = f"{env[name]}:{last}" if env.get(name) else last
    return extended | {
        "DOXPROOF_EVENTS": str(log),
        "DOXPROOF_RUNNER": str(os.getpid()),
        "LD_DEBUG": "files,libs",
        "LD_DEBUG_OUTPUT": f"{log}.ld",
    }


def _wait(
    process: subprocess.Popen[bytes],
    timeout: float,
    outputs: Sequence[Path],
    interrupt: threading.Event,
    meanwhile: Callable[[], object],
) -> str:
    deadline = time.monotonic() + timeout
    while not _has_ended(process, 0.2):
        if interrupt.is_set():
            raise Interrupted
        meanwhile()
        if sum(path.stat().st_size for path in outputs) > OUTPUT_LIMIT:
            return f"printed more than {OUTPUT_LIMIT >> 20} MiB"
        if time.monotonic() > deadline:
            # On this signal the observer notes the line at which the program hangs.
            process.send_signal(signal.SIGABRT)
            _has_ended(process, 1)
            return f"timed out after {timeout:g} s"
    return ""


def _has_ended(process: subprocess.Popen[bytes], seconds: float) -> bool:
    with suppress(subprocess.TimeoutExpired):
        process.wait(seconds)
    return process.returncode is not None


def _kill(process: subprocess.Popen[bytes], log: Path) -> None:
    """End the process group, and every child that left it."""
    with suppress(OSError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    seen = set[int]()
    # One may start another while they are being ended.
    while new := _noted_processes(log) - seen:
        seen |= new
        for pid in new:
            with suppress(OSError):
                # By now the number may belong to someone else's process.
                if _is_marked(pid, log):
                    os.kill(pid, signal.SIGKILL)


def _noted_processes(log: Path) -> set[int]:
    return set(map(int, re.findall(rb"\0process (\d+)", b"\0" + log.read_bytes())))


def _is_marked(pid: int, log: Path) -> bool:
    environment = Path(f"/proc/{pid}/environ").read_bytes().split(b"\0")
    return b"DOXPROOF_EVENTS=" + bytes(log) in environment


def _started(pid: int) -> int:
    """Return the clock tick at which a process began. Its name, in brackets, may have spaces."""
    return int(Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[19])


def _family(leader: int, started: int, log: Path) -> set[int]:
    """Find those of a command's processes that are running now."""
    found = set()
    for path in Path("/proc").glob("[0-9]*"):
        pid = int(path.name)
        with suppress(OSError):
            if os.getsid(pid) == leader or (_started(pid) >= started and _is_marked(pid, log)):
                found.add(pid)
    return found


def _text(path: Path) -> str:
    """Return the start and the end of a long output."""
    with path.open("rb") as file:
        data = file.read(_KEPT_BYTES)
        if path.stat().st_size > 2 * _KEPT_BYTES:
            file.seek(-_KEPT_BYTES, os.SEEK_END)
            data += b"\n[...]\n"
        return (data + file.read(_KEPT_BYTES)).decode(errors="replace")
