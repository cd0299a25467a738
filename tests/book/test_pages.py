"""What every page of the rendered book must do."""

import re
from urllib.parse import unquote, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from book.notebooks import ROOT
from playwright.sync_api import expect

from ballotbook.publish.edition import VERSION

pytestmark = pytest.mark.book
PAGES = [
    "index.html",
    *(f"chapters/{p.stem}.html" for p in sorted(ROOT.glob("chapters/[!_]*.qmd"))),
]
# The explorers answer these addresses themselves.
ENTRY = re.compile(r"\d{4}-\w+-[A-Z]{2}.*|\d{5}")


@pytest.mark.parametrize("path", PAGES)
def test_a_page_fits_a_phone_is_accessible_and_links_to_things_that_exist(page, site, book, path):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(path, wait_until="networkidle")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    expect(page.locator(".masthead")).to_contain_text(VERSION)
    expect(page.get_by_label("Search the book")).to_be_visible()
    assert "?@" not in page.inner_text("main"), "a cross-reference is unresolved"
    assert page.locator("td").get_by_text("nan", exact=True).count() == 0
    assert page.locator("main details > summary:only-child").count() == 0, "a fold holds nothing"

    found = Axe().run(page).response["violations"]
    serious = [f for f in found if f["impact"] in ("serious", "critical")]
    assert [(f["id"], f["nodes"][0]["html"][:200]) for f in serious] == []

    links = page.eval_on_selector_all("a[href], img", "all => all.map(e => e.href ?? e.src)")
    for link in {link for link in links if link.startswith("http://127.0.0.1")}:
        assert link.startswith(site)
        address = urlsplit(link.removeprefix(site))
        target = book / (unquote(address.path) or "index.html")
        assert target.is_file(), link
        if address.fragment and not ENTRY.fullmatch(address.fragment):
            assert f'id="{unquote(address.fragment)}"' in target.read_text("utf-8"), link


def test_equations_are_set_in_the_books_own_font(page):
    """Few machines have a font for mathematics, and without one its bars and brackets go astray."""
    page.goto("chapters/turnout.html")
    # A font is fetched only once its text is laid out, which on a busy machine can be late.
    expect(page.locator("math").first).to_be_visible()
    fonts = "document.fonts.ready.then(all => [...all].map(font => [font.family, font.status]))"
    assert ["STIX Two Math", "loaded"] in page.evaluate(fonts)


def test_on_a_phone_the_sources_need_no_scrolling(page):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto("chapters/data.html")
    tables = page.locator(".table-scroll:has(a[href^=https])")
    assert tables.evaluate_all("all => all.map(t => t.scrollWidth - t.clientWidth)") == [0, 0]


def test_the_front_page_is_light(page):
    """Uncompressed. A file counts once, since a reader's browser has a cache and this one none."""
    sizes = {}
    page.on("requestfinished", lambda r: sizes.update({r.url: r.sizes()["responseBodySize"]}))
    page.set_viewport_size({"width": 1100, "height": 12_000})  # so that every figure loads
    page.goto("index.html", wait_until="networkidle")
    assert 100_000 < sum(sizes.values()) <= 1_500_000


def test_text_figures_and_races_show_from_a_file_without_javascript(browser, book):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto((book / "index.html").as_uri())
        expect(page.locator("main")).to_contain_text("without sight of the results")
        figures = page.locator(".chart img:visible")
        assert figures.count() >= 2
        assert figures.evaluate_all("all => all.every(img => img.naturalWidth && img.alt)")
        page.goto((book / "chapters" / "every-race.html").as_uri())
        assert page.locator("tbody a.site-link").count() == 506


def test_the_pdf_is_built(book):
    assert (book / "ballot-book.pdf").read_bytes().startswith(b"%PDF")
