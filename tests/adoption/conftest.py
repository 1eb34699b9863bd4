"""Following links through a built site, as a browser does."""

import re
import subprocess
import sys
from urllib.parse import unquote, urljoin

import pytest


@pytest.fixture
def landing():
    def follow(site, address):
        """Return the page that an address ends on, or None if the page or the anchor is missing."""
        page, _, anchor = address.partition("#")
        if not (site / page).is_file():
            return None
        text = (site / page).read_text(encoding="utf-8")
        if redirect := re.search(r'http-equiv="refresh" content="0; url=([^"#]*)', text):
            return follow(site, f"{unquote(urljoin(page, redirect[1]))}#{anchor}")
        return page if not anchor or f'id="{anchor}"' in text else None

    return follow


@pytest.fixture
def command(tmp_path):
    def run(*arguments, cwd=tmp_path, module="doxproof", env=None):
        line = [sys.executable, "-m", module, *arguments]
        done = subprocess.run(line, cwd=cwd, env=env, capture_output=True, text=True)
        assert "Traceback" not in done.stderr, done.stderr
        return done.returncode, done.stdout + done.stderr

    return run
