"""Findings: what is wrong, where a person must edit, and how that is reported."""

from doxproof.findings.model import Finding, Location, StopBuild, UsageError

__all__ = ["Finding", "Location", "StopBuild", "UsageError"]
