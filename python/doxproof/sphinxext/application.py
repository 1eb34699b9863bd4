"""Start Sphinx in this process, with its warnings as findings and not as text."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from io import StringIO
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace, patch_docutils

from doxproof import memory
from doxproof.findings import UsageError


@dataclass(frozen=True)
class Request:
    """What sphinx-build would be given."""

    sources: Path
    # The folder of conf.py.
    docs: Path
    site: Path
    cache: Path
    builder: str
    overrides: Mapping[str, Any]
    tags: tuple[str, ...] = ()


@contextmanager
def started(request: Request) -> Iterator[Sphinx]:
    memory.collect_seldom()
    with patch_docutils(request.docs), docutils_namespace():
        app = Sphinx(
            request.sources,
            request.docs,
            request.site,
            request.cache,
            request.builder,
            dict(request.overrides),
            status=None,
            warning=StringIO(),
            tags=request.tags,
        )
        if "doxproof" not in app.extensions:
            raise UsageError(f'{request.docs / "conf.py"} must have "doxproof" in its extensions')
        yield app
