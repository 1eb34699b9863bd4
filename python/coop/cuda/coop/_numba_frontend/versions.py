"""The back ends take hold of their compilers' internals, so each knows a range of versions."""

from importlib import metadata

from packaging.specifiers import SpecifierSet


def require_version(distribution: str, supported: str) -> None:
    """Refuse a version outside the range."""
    installed = metadata.version(distribution)
    if not SpecifierSet(supported).contains(installed, prereleases=True):
        raise ImportError(
            f"cuda.coop needs {distribution}{supported}, but {installed} is installed. "
            f"Run: pip install '{distribution}{supported}'"
        )
