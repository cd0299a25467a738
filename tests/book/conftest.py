"""The rendered site, served under a sub-path, and a Chromium that notes whatever goes wrong."""

import os
import re
import shutil
import threading
from contextlib import chdir
from datetime import date
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from book.campaign import DAY, campaign, record
from book.notebooks import ROOT
from playwright.sync_api import sync_playwright

from ballotbook.calendar import REPLAY_CYCLE
from ballotbook.election.run import run
from ballotbook.explorers import explorer, race_pages, what_if
from ballotbook.live.record import odds_of
from ballotbook.publish import edition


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


@pytest.fixture(scope="session")
def invented(tmp_path_factory):
    """The files of the race explorer and of 2028's what-if, on the day of `campaign`."""
    home, replay = tmp_path_factory.mktemp("invented"), edition.forecast(edition.day(REPLAY_CYCLE))
    with campaign(home), chdir(home):
        before, forecast = odds_of(run(date(2027, 10, 31), sims=1000)), run(DAY)
        record(date(2027, 10, 31), before)
        record(date(2027, 11, 1), before, days_late=9)
        record(date(2027, 11, 2), before, model="another")
        race_pages.write({2028: forecast, REPLAY_CYCLE: replay})
        what_if.write(forecast)
    return home / explorer.SITE_DATA


@pytest.fixture
def fixed_day(page, invented):
    """The tools show the `invented` day, so that no update can move what a test expects."""

    def serve(route):
        route.fulfill(path=invented / route.request.url.split("generated/site/")[1])

    page.route(re.compile("generated/site/(races/|what-if/2028)"), serve)
