"""What a site chooses about a library's generated pages."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Placement:
    """Where a reference's pages go in the site. The texts come from exhale_args."""

    folder: str
    root: str = "index"
    title: str = ""
    # The rst that stands above and below the root page's listings.
    above: str = ""
    below: str = ""
    shows_private: bool = False
    # The folder that Exhale named headers from, if these pages replace Exhale's.
    exhale_root: Path | None = None
    # Whether they replace pages that were named by Doxygen's ids.
    follows_ids: bool = False
    # The title and the patterns of each topic that the first page opens with.
    topics: tuple[tuple[str, tuple[str, ...]], ...] = ()
