"""Sites served from a sub-path, and a browser that notes all that a reader must not meet."""

import functools
import os
import shutil
import subprocess
import sys
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from filelock import FileLock

PREFIX = "/some/path/"


class _Handler(SimpleHTTPRequestHandler):
    """Serves a folder below PREFIX only, with its 404.html, as GitHub Pages does."""

    def translate_path(self, path):
        inside = path.removeprefix(PREFIX) if path.startswith(PREFIX) else "outside"
        return super().translate_path(f"/{inside}")

    def do_GET(self):
        # A browser asks every host for this by itself.
        if self.path == "/favicon.ico":
            self.send_response(204)
            self.end_headers()
        else:
            super().do_GET()

    def send_error(self, code, *_):
        page = Path(self.directory, "404.html")
        self.send_response(code)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        if self.command == "GET" and page.exists():
            self.wfile.write(page.read_bytes())

    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def browser():
    found = next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        found = found or playwright.chromium.executable_path
        if not Path(found).exists():
            pytest.skip("needs Chromium")
        yield playwright.chromium.launch(executable_path=found)


@pytest.fixture
def visit(browser):
    """Open a page of a folder. The test fails on a console error or a request to another host."""
    faults, servers, contexts = [], [], []

    def open_page(folder, path, *, width=1280, scheme="light", misses=False):
        server = ThreadingHTTPServer(
            ("127.0.0.1", 0), functools.partial(_Handler, directory=folder)
        )
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        origin = f"http://127.0.0.1:{server.server_port}"
        context = browser.new_context(
            viewport={"width": width, "height": 800},
            color_scheme=scheme,
            permissions=["clipboard-read", "clipboard-write"],
        )
        servers.append(server)
        contexts.append(context)

        def refuse(route):
            faults.append(f"outside request: {route.request.url}")
            route.abort()

        def note(message):
            if message.type == "error" and not (misses and "404" in message.text):
                faults.append(f"{message.text} {message.location['url']}")

        context.route(lambda url: not url.startswith(f"{origin}/"), refuse)
        page = context.new_page()
        page.on("console", note)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(origin + PREFIX + path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    for server in servers:
        server.shutdown()
        server.server_close()
    assert faults == []


@pytest.fixture(scope="session")
def own_site(browser, tmp_path_factory):
    """This repository's site, built once for all of pytest's workers. No example is run."""
    base = tmp_path_factory.getbasetemp()
    site = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "own-site"
    docs = Path(__file__).parents[2] / "docs"
    with FileLock(site.with_suffix(".lock")):
        if not site.with_suffix(".built").exists():
            command = [sys.executable, "-m", "sphinx", "-q", "-j", "auto", docs, site]
            subprocess.run(command, check=True)
            site.with_suffix(".built").touch()
    return site
