"""The rendered site, served under a sub-path, and a Chromium that notes whatever goes wrong."""

import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from book.notebooks import ROOT
from playwright.sync_api import sync_playwright


def unavailable(reason):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def book():
    if not (ROOT / "_book" / "index.html").exists():
        unavailable("the book is not rendered: run `make book`")
    return ROOT / "_book"


@pytest.fixture(scope="session")
def site(book, tmp_path_factory):
    home = tmp_path_factory.mktemp("server")
    (home / "elections").symlink_to(book)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=home)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/elections/"
        server.shutdown()


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not chromium:
        unavailable("the browser tests need `chromium` on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, site):
    """Fails its test on any console error, failed request or request that leaves the site."""
    faults = []

    def stay_on_the_site(route):
        if route.request.url.startswith(site):
            route.continue_()
        else:
            faults.append(route.request.url)
            route.abort()

    with browser.new_context(
        base_url=site, viewport={"width": 1100, "height": 900}, reduced_motion="reduce"
    ) as context:
        context.route("**/*", stay_on_the_site)
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("response", lambda response: response.status >= 400 and faults.append(response.url))
        yield page
    assert faults == []
