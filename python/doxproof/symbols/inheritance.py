"""What a class inherits.

Doxygen 1.18 misses some or all members of a class template's base, and drops the template
parameters of those that it copies.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from doxproof.symbols.model import Symbol

if TYPE_CHECKING:
    from doxproof.symbols.library import Library


def inherited(library: Library, derived: Symbol) -> Iterator[Symbol]:
    """Yield the members of its public bases that no nearer member of the same name hides."""
    hidden = {derived.id: {member.name for member in library.members(derived)}}
    for nearer, base in _bases(library, derived):
        members = list(library.members(base))
        yield from (m for m in members if m.name not in hidden[nearer.id] and _passes_on(base, m))
        hidden[base.id] = hidden[nearer.id] | {member.name for member in members}


def copies(library: Library, derived: Symbol) -> list[Symbol]:
    """Return the members that Doxygen copied from a base: they have its member's place."""
    bases = (base for _, base in _bases(library, derived))
    places = {(m.file, m.line, m.name) for base in bases for m in library.members(base)}
    return [m for m in library.members(derived) if (m.file, m.line, m.name) in places]


def _bases(library: Library, derived: Symbol) -> Iterator[tuple[Symbol, Symbol]]:
    """Yield each public base once, nearest first, after the class that names it."""
    pending = [derived]
    for nearer in pending:
        for named in nearer.element.iterfind("basecompoundref[@prot='public']"):
            base = library.compounds.get(named.get("refid", ""))
            if base and base not in pending:
                pending.append(base)
                yield nearer, base


def _passes_on(base: Symbol, member: Symbol) -> bool:
    is_special = member.name.removeprefix("~") in (base.stem, "operator=", "")
    return member.access != "private" and member.kind != "friend" and not is_special
