"""Find the blocks that would read otherwise without the includes of the others in their file.

A block has borrowed if it reaches a name, itself or through the templates that it instantiates,
that none of its own files declares. So it has if one of its headers finds a name before it that
it would not find with the block's own includes, in the block's own order.

A set of blocks is an integer here, with one bit for each.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from doxproof.blocks.completion import Completed
from doxproof.blocks.preprocessed import Order, Preprocessed
from doxproof.blocks.references import References
from doxproof.blocks.units import BLOCK
from doxproof.blocks.unlisted import Providers


class Lending:
    """Each method returns, for each block, the files that it borrowed from."""

    def __init__(
        self, own: Sequence[Order], shared: Order, headers: Preprocessed, folders: tuple[str, ...]
    ) -> None:
        """``own`` has the order of each block's includes, and ``shared`` that of their file."""
        self._own, self._shared, self._headers = own, shared, headers
        # The compiler's own headers mean the same in any company.
        self._library = [file for file in shared.files if file.startswith(folders)]

    def before_compiling(self) -> list[set[str]]:
        """Find the macros and using-declarations that change a block's headers."""
        return self._to_headers(self._headers.unlisted_needs)

    def after_compiling(self, blocks: Sequence[Completed], listing: Path) -> list[set[str]]:
        """Find all else, with the cross-references of nvcc's front end."""
        headers, references = self._headers, References(listing)
        found = self._to_headers(lambda file: headers.needs(file, references.homes_for(file)))
        for number, homes in self._through_templates(references):
            found[number] |= homes
        for number, (block, own) in enumerate(zip(blocks, self._own, strict=True)):
            providers = headers.unlisted.providers("\n".join(piece.text for piece in block.body))
            # Headers often do with a declaration. A block that names a type likely needs all of it.
            for files in (*providers, *references.definitions_for(f"{BLOCK}{number}")):
                if not own.has(files):
                    found[number] |= files & self._shared.files
        return found

    def _to_headers(self, needs: Callable[[str], list[Providers]]) -> list[set[str]]:
        found: list[set[str]] = [set() for _ in self._own]
        for file in self._library:
            for providers in needs(file):
                is_seen = self._shared.sees(file, providers)
                for lenders, own in zip(found, self._own, strict=True):
                    if file in own.files and own.sees(file, providers) != is_seen:
                        lenders |= providers
        return found

    def _through_templates(self, references: References) -> Iterator[tuple[int, set[str]]]:
        everything = self._shared.files
        lacking: dict[str, int] = defaultdict(int)
        for number, own in enumerate(self._own):
            for file in everything - own.files:
                lacking[file] |= 1 << number
        roots = {f"{BLOCK}{number}": 1 << number for number in range(len(self._own))}
        everyone = (1 << len(self._own)) - 1
        roots |= {file: everyone & ~lacking[file] for file in everything}
        for symbol, users in references.users(roots).items():
            homes = references.homes(symbol)
            for file in homes:
                users &= lacking.get(file, 0)
            for number in _members(users if homes else 0):
                yield number, homes


def _members(blocks: int) -> Iterator[int]:
    while blocks:
        yield (blocks & -blocks).bit_length() - 1
        blocks &= blocks - 1
