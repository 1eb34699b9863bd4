"""``python -m doxproof``."""

from doxproof.cli import run

run()
