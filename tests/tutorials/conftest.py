"""Lets tests import the tutorials' modules, as their programs do."""

import sys
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"
sys.path += [str(EXAMPLES / "inference"), str(EXAMPLES / "mamba")]
