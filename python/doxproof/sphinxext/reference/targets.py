"""Where each symbol is shown, looked up by Doxygen id or by name as C++ would."""

from __future__ import annotations

import functools
from collections import defaultdict
from collections.abc import Container, Iterator
from typing import TYPE_CHECKING, NamedTuple

from doxproof.sphinxext.store import PerDocument
from doxproof.symbols import tokens

if TYPE_CHECKING:
    from sphinx.environment import BuildEnvironment

# Runs of text, each with whether it is code.
Brief = tuple[tuple[str, bool], ...]


class Target(NamedTuple):
    """A place on a page. It is a tuple because there are many, and each build loads them all."""

    project: str
    id: str
    docname: str
    anchor: str
    # The qualified name and Sphinx's object type; both empty for a page or an anchor.
    name: str = ""
    objtype: str = ""
    # Whether the C++ domain's own tree lists it.
    in_domain: bool = False
    brief: Brief = ()


TARGETS = PerDocument[Target]("targets")


class Targets:
    """An index over all targets, to be made once reading is done."""

    def __init__(self, env: BuildEnvironment) -> None:
        self.by_id: dict[tuple[str, str], Target] = {}
        self.by_name: dict[str, list[Target]] = defaultdict(list)
        for _, target in TARGETS.items(env):
            self.by_id.setdefault((target.project, target.id), target)
            if target.name:
                self.by_name[target.name].append(target)

    def find(self, name: str, scope: str, objtypes: Container[str]) -> Target | None:
        """Return the symbol of one of these types that the name means inside the scope."""
        for prefix in ("",) if name.startswith("::") else _prefixes(scope):
            for target in self.by_name.get(prefix + name.removeprefix("::"), ()):
                if target.objtype in objtypes:
                    return target
        return None

    def visible_names(self, scope: str) -> Iterator[str]:
        """Yield each name in every form that finds it from the scope."""
        for name in self.by_name:
            yield from (name[len(p) :] for p in _prefixes(scope) if name.startswith(p))


@functools.cache
def _prefixes(scope: str) -> list[str]:
    parts = tokens.split(scope, "::") if scope else []
    return ["".join(f"{part}::" for part in parts[:n]) for n in range(len(parts), -1, -1)]
