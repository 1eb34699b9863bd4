"""Compile each module once for all the interpreters of a command.

The observer hides the bytecode of the project's modules, and a container often has none for its
packages. Here every source is still read, and its code is found by that source's content.
"""

from __future__ import annotations

import marshal
import os
import sys
from contextlib import suppress
from importlib.machinery import SourceFileLoader
from importlib.util import source_hash
from io import FileIO
from typing import Any

# An example may put a mock in the place of one of these.
_rename, _process = os.rename, os.getpid


def install(folder: str) -> None:
    compile_source = SourceFileLoader.source_to_code

    def compile_once(loader: Any, source: Any, *arguments: Any, **options: Any) -> Any:
        if not isinstance(source, bytes):
            return compile_source(loader, source, *arguments, **options)
        conditions = (arguments, options, sys.flags.optimize, sys.warnoptions)
        # The hash covers the version of Python too.
        file = f"{folder}/{source_hash(ascii(conditions).encode() + source).hex()}"
        with suppress(OSError, EOFError), FileIO(file) as stored:
            return marshal.loads(stored.read())
        code = compile_source(loader, source, *arguments, **options)
        draft = f"{file}.{_process()}"
        with suppress(OSError):
            with FileIO(draft, "x") as stored:
                stored.write(marshal.dumps(code))
            _rename(draft, file)
        return code

    SourceFileLoader.source_to_code = compile_once  # type: ignore[assignment, method-assign]
