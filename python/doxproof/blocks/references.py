"""Read the cross-reference listing of nvcc's front end as a graph of what refers to what.

A line of the listing has a symbol's id, its name, a letter for what happened, a file, a line and
a column. It does not say in which instance of a template a reference was made. That is taken to be
the function that is being instantiated at that place. Where this is unclear the reference is left
out, since one false edge would tie a block to all that another block uses.
"""

from __future__ import annotations

import bisect
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from doxproof.blocks.units import BLOCK

_DECLARED, _DEFINED, _INSTANCE_DECLARED, _INSTANTIATED = b"d", b"D", b"t", b"T"
_BLOCK = BLOCK.encode()
# A file, and the number of declarations in it above some line.
_Stretch = tuple[bytes, int]


class References:
    def __init__(self, listing: Path) -> None:
        self._declared: dict[bytes, set[bytes]] = defaultdict(set)
        self._defined: dict[bytes, set[bytes]] = defaultdict(set)
        # The symbols that each file, and each instance of a function, refers to.
        self._uses: dict[bytes, set[bytes]] = defaultdict(set)
        # The lines of each file's functions, classes and members.
        self._starts: dict[bytes, list[int]] = defaultdict(list)
        self._instance_at: dict[_Stretch, bytes] = {}
        self._unfinished: dict[bytes, _Stretch] = {}
        # The instances of classes by the hash of their names, and the class of each member type.
        self._classes: dict[int, bytes] = {}
        self._class_of: dict[bytes, bytes] = {}
        self._has_instances: set[bytes] = set()
        # The header that the front end is in, and None once it has come to the blocks.
        self._header: bytes | None = b""
        with listing.open("rb") as lines:
            for line in lines:
                fields = line.split(b"\t")
                if len(fields) == 6:
                    self._read(fields[0], fields[1], fields[2], fields[3], int(fields[4]))

    def homes(self, symbol: bytes) -> set[str]:
        """Return the files that declare or define a symbol."""
        return _names(self._defined.get(symbol, set()) | self._declared.get(symbol, set()))

    def homes_for(self, file: str) -> set[frozenset[str]]:
        """Return, for each symbol that a file names itself, the files that have it."""
        homes = (frozenset(self.homes(symbol)) for symbol in self._uses.get(file.encode(), ()))
        return set(filter(None, homes))

    def definitions_for(self, file: str) -> list[set[str]]:
        """Return, for each symbol that a file names itself, the files that define it."""
        symbols = self._uses.get(file.encode(), set())
        return [_names(self._defined[symbol]) for symbol in symbols if symbol in self._defined]

    def users(self, roots: Mapping[str, int]) -> dict[bytes, int]:
        """Return the blocks that reach each symbol, given those that have each file."""
        users: dict[bytes, int] = defaultdict(int)
        for file, blocks in roots.items():
            users[file.encode()] = blocks
        pending = set(users)
        while pending:
            user = pending.pop()
            for symbol in self._uses.get(user, ()):
                if users[user] & ~users[symbol]:
                    users[symbol] |= users[user]
                    pending.add(symbol)
        # An instance keeps its arguments as its first user spelt them, perhaps as a member type of
        # a class that its other users have nothing to do with.
        for member, owner in self._class_of.items():
            users[member] &= users[owner]
        return users

    def _read(self, symbol: bytes, name: bytes, letter: bytes, file: bytes, line: int) -> None:
        if letter == _INSTANCE_DECLARED:
            self._declared[symbol].add(file)
        elif letter in (_DECLARED, _DEFINED):
            # A namespace is defined where it is first opened, and any later opening does as well.
            is_definition = letter == _DEFINED or symbol in self._defined
            (self._defined if is_definition else self._declared)[symbol].add(file)
            self._note_declaration(name, file, line)
            owner = self._classes.get(hash(name.rpartition(b"::")[0]))
            if owner and letter == _DEFINED:
                self._class_of[symbol] = owner
        elif file.startswith(_BLOCK):
            self._uses[file].add(symbol)
            self._header = None
        elif letter == _INSTANTIATED:
            self._defined[symbol].add(file)
            self._begin_instance(symbol, name, file, line)
        else:
            self._note_reference(symbol, file, line)

    def _note_declaration(self, name: bytes, file: bytes, line: int) -> None:
        if self._header is None:
            return
        self._header, starts = file, self._starts[file]
        # Parameters and local variables have no scope in their names.
        if b"::" in name and (not starts or line > starts[-1]):
            starts.append(line)

    def _begin_instance(self, symbol: bytes, name: bytes, file: bytes, line: int) -> None:
        self._has_instances.add(file)
        stretch = (file, bisect.bisect(self._starts[file], line))
        if name.endswith(b">"):
            self._classes[hash(name)] = symbol
            # Nothing marks where the instance of a class ends.
            self._instance_at.pop(stretch, None)
        else:
            self._instance_at[stretch], self._unfinished[symbol] = symbol, stretch

    def _note_reference(self, symbol: bytes, file: bytes, line: int) -> None:
        # The call that led to an instance is listed when that instance is complete.
        finished = self._unfinished.pop(symbol, None)
        if finished and self._instance_at.get(finished) == symbol:
            del self._instance_at[finished]
        if instance := self._instance_at.get((file, bisect.bisect(self._starts[file], line))):
            self._uses[instance].add(symbol)
        elif file == self._header and file not in self._has_instances:
            self._uses[file].add(symbol)


def _names(files: set[bytes]) -> set[str]:
    return {file.decode(errors="replace") for file in files}
