"""Tell which headers may bear on some code through what nvcc's cross-references do not list.

Those are macros, using-declarations and using-directives. All that counts is whether the code
mentions the name, so the answer errs towards too many, which only costs time.
"""

from __future__ import annotations

import functools
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from doxproof.blocks.usings import Using

# Files of which any one does the same for the code.
Providers = frozenset[str]

_WORD = re.compile(r"\w+")
_NAME = re.compile(r"(?<![.\w])(?<!->)\w+(?:::\w+)*")
_NOT_CODE = re.compile(r"""//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"|'\\?"'|#\s*include.*""")


class Unlisted:
    def __init__(
        self, macros: Mapping[str, Mapping[str | None, set[str]]], usings: Mapping[Using, set[str]]
    ) -> None:
        # An #undef of what nothing defines changes nothing.
        self._macros = {name: bodies for name, bodies in macros.items() if bodies.keys() != {None}}
        self._usings: dict[str, dict[Using, Providers]] = defaultdict(dict)
        for using, files in usings.items():
            self._usings[using.name][using] = frozenset(files)
        self._expansion = functools.cache(self._words_after_expanding)

    def providers(self, code: str, is_header: bool = False) -> set[Providers]:
        code = _NOT_CODE.sub(" ", code)
        written = set(_WORD.findall(code))
        words = written.union(*map(self._expansion, written & self._macros.keys()))
        found = set(self._of_macros(words))
        for directive, files in self._usings[""].items():
            if words.issuperset(directive.namespace[-1:]):
                found.add(files)
        for qualified in set(_NAME.findall(code)):
            *scope, name = qualified.split("::")
            for using, files in self._usings.get(name, {}).items():
                # After "using std::max", code that writes std::max has no need of that line.
                if "".join(scope[-1:]) == using.source:
                    continue
                # A header has most short names somewhere, so there the namespace must fit too.
                if tuple(scope) == using.namespace or not is_header:
                    found.add(files)
        return found

    def _of_macros(self, words: set[str]) -> Iterable[Providers]:
        for name in words & self._macros.keys():
            yield from map(frozenset, self._macros[name].values())

    def _words_after_expanding(self, macro: str) -> set[str]:
        words: set[str] = set()
        pending = [macro]
        while pending:
            bodies = " ".join(filter(None, self._macros.get(pending.pop(), ())))
            new = set(_WORD.findall(bodies)) - words
            words |= new
            pending += new
        return words
