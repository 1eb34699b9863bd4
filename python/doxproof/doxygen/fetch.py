"""``python -m doxproof.doxygen.fetch doxygen=VERSION PREFIX`` installs it from conda-forge."""

import asyncio
import sys
from pathlib import Path

import rattler


async def install(package: str, prefix: Path) -> None:
    system = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], [package], virtual_packages=system)
    await rattler.install(records, target_prefix=prefix, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(sys.argv[1], Path(sys.argv[2])))
