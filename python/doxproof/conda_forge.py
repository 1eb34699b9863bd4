"""Fetch a program that the machine lacks from conda-forge, into the user's cache."""

from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

import platformdirs

from doxproof.findings import UsageError


def fetched(title: str, version: str, why: str, advice: str) -> Path:
    """Return the program whose name, and whose package's, is ``title`` in lower case."""
    name = title.lower()
    prefix = platformdirs.user_cache_path("doxproof") / f"{name}-{version}"
    # Written last, so that a download that was cut off is done again.
    complete = prefix / "complete"
    if not complete.exists():
        from filelock import FileLock

        prefix.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{prefix}.lock"):
            if not complete.exists():
                print(f"doxproof: {why}Fetching {title} {version} into {prefix}", file=sys.stderr)
                if cause := _try_to_install(f"{name}={version}", prefix):
                    failure = f"{title} {version} could not be fetched from conda-forge ({cause})"
                    raise UsageError(f"{failure}. {advice}")
                complete.touch()
    return prefix / "bin" / name


def _try_to_install(package: str, prefix: Path) -> str:
    """Return why it failed, if it did."""
    # In a process of its own: rattler starts threads, and the build forks later.
    command = [sys.executable, "-m", __name__, package, str(prefix)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if not done.returncode:
        return ""
    return done.stderr.strip().rpartition("\n")[2] or f"status {done.returncode}"


async def _install(package: str, prefix: Path) -> None:
    import rattler

    system = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], [package], virtual_packages=system)
    await rattler.install(records, target_prefix=prefix, show_progress=False)


def _install_and_leave(package: str, prefix: Path) -> NoReturn:
    import asyncio

    status = 0
    try:
        asyncio.run(_install(package, prefix))
    except Exception as error:
        print(error, file=sys.stderr, flush=True)
        status = 1
    # Python is not shut down: a thread of rattler's that calls back into it meanwhile aborts the
    # process, and a finished download would look failed.
    os._exit(status)


if __name__ == "__main__":
    _install_and_leave(sys.argv[1], Path(sys.argv[2]))
