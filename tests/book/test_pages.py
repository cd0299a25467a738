"""What every page of the rendered book must do."""

import json
import re
import shutil
import subprocess
from urllib.parse import unquote, urlsplit

import pypdf
import pytest
import yaml
from axe_playwright_python.sync_playwright import Axe
from book.notebooks import ROOT
from book.reader import PHONE
from lxml import html
from PIL import Image
from playwright.sync_api import expect

from ballotbook.paths import RELEASES
from ballotbook.publish.edition import VERSION
from ballotbook.publish.releases import altered_files

pytestmark = pytest.mark.book
PAGES = [
    "index.html",
    *(f"chapters/{p.stem}.html" for p in sorted(ROOT.glob("chapters/[!_]*.qmd"))),
]

OLD_ANCHORS = {
    "index.html": "the-forecast what-comes-next-2028 how-it-works how-good-it-is",
    "chapters/outlook.html": "how-little-can-be-known president house senate governors everything "
    "how-such-early-forecasts-have-done",
    "chapters/paths.html": "the-race-that-decides-it the-campaign-replayed",
    "chapters/scorecard.html": "seats-and-control races why-it-missed polls-and-fundamentals "
    "the-nation-then-the-neighbourhood which-races every-miss turnout against-other-forecasts "
    "version-2s-replay",
}

HIDDEN_COLUMNS = """async (frames) => {
  for (const fold of document.querySelectorAll("details")) fold.open = true;
  for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  return frames.filter((t) => t.scrollWidth > t.clientWidth).map((t) => t.innerText.slice(0, 80));
}"""
LOST_PASSAGES = """async ([site, path]) => {
  const { findPassage } = await import(`${site}site/js/landing.js`);
  const sections = await (await fetch(`${site}generated/site/passages.json`)).json();
  return sections.filter(({ page }) => page === path).flatMap(({ id, passages, rows }) =>
    [...passages, ...rows].filter((text) => !findPassage(text.slice(0, 60), id)));
}"""


@pytest.fixture(scope="module")
def entries(book):
    """By page: the addresses that its explorer answers."""
    found = {}
    for folder in ("races", "counties"):
        index = json.loads((book / f"generated/site/{folder}/index.json").read_text("utf-8"))
        ids = {entry["id"] for each in index["lists"] for entry in each["entries"]}
        found[f"chapters/{folder}.html"] = ids
    return found


def assert_resolves(link, book, entries):
    address = urlsplit(link)
    target, fragment = book / (unquote(address.path) or "index.html"), unquote(address.fragment)
    assert target.is_file(), link
    if fragment and fragment not in entries.get(address.path, ()):
        assert f'id="{fragment}"' in target.read_text("utf-8"), link


@pytest.mark.parametrize("path", PAGES)
def test_a_page_fits_a_phone_is_accessible_and_links_to_things_that_exist(
    page, site, book, entries, path
):
    page.set_viewport_size(PHONE)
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
        assert_resolves(link.removeprefix(site), book, entries)
    assert page.evaluate(LOST_PASSAGES, [site, path]) == []
    assert page.locator(".table-scroll").evaluate_all(HIDDEN_COLUMNS) == []


def test_every_mark_of_a_chart_links_to_something_that_exists(book, entries):
    figures = (path.read_text("utf-8") for path in book.glob("generated/figures/*.svg"))
    links = {link for svg in figures for link in re.findall(r'data-tip="[^"|]*\|([^"]*)', svg)}
    assert len(links) > 3500
    for link in links:
        assert_resolves(link, book, entries)


def test_no_two_downloads_are_saved_under_one_name_and_every_release_is_whole(page, book):
    saved = {}
    for path in ("chapters/data.html", "chapters/downloads.html"):
        page.goto(path)
        links = page.locator("td a.site-link")
        saved |= dict(links.evaluate_all("all => all.map(a => [a.pathname, a.download])"))
    assert all(saved.values()) and len(set(saved.values())) == len(saved)
    for manifest in RELEASES.glob("*/manifest.json"):
        served = book / "generated/releases" / manifest.parent.name
        assert altered_files(served) == []
        files = (path.relative_to(book) for path in served.rglob("*.*"))
        assert {f"/elections/{file}" for file in files} <= saved.keys()
    with page.expect_download() as started:
        page.locator("a[href$='v1/2026-11-02/races.csv']").click()
    assert started.value.suggested_filename == "ballot-book-v1-2026-11-02-races.csv"


@pytest.mark.parametrize("address", ["chapters/house.html", "index.html"])
def test_with_large_text_the_top_bar_and_the_odds_still_fit(page, address):
    page.set_viewport_size(PHONE)
    page.goto(address)
    page.add_style_tag(content="html { font-size: 200% !important }")
    ends = "all => all.map(node => node.getBoundingClientRect().right)"
    assert max(page.locator(".masthead *, .glance *").evaluate_all(ends)) <= PHONE["width"]


def test_equations_are_set_in_the_books_own_font(page):
    """Few machines have a font for mathematics, and without one its bars and brackets go astray."""
    page.goto("chapters/turnout.html")
    # A font is fetched only once its text is laid out, which on a busy machine can be late.
    expect(page.locator("math").first).to_be_visible()
    fonts = "document.fonts.ready.then(all => [...all].map(font => [font.family, font.status]))"
    assert ["STIX Two Math", "loaded"] in page.evaluate(fonts)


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
        assert page.locator("tbody a.site-link").count() > 435


def test_a_phones_first_screen_has_the_odds_the_news_and_the_way_to_the_verdict(page):
    page.set_viewport_size(PHONE)
    page.goto("index.html")
    for part in (".dateline", ".headline", ".glances >> nth=0", ".latest p >> nth=0"):
        expect(page.locator(part)).to_be_in_viewport()
    page.locator(".latest").get_by_role("link", name="The verdict on 2026").click()
    expect(page.locator("h1")).to_contain_text("The verdict on 2026")


def test_the_pdf_opens_with_the_sites_headline(page, book):
    page.goto("index.html")
    pages = pypdf.PdfReader(book / "ballot-book.pdf").pages[:5]
    text = " ".join(" ".join(page.extract_text() for page in pages).split())
    assert page.inner_text(".headline") in text and "It was not published in advance" in text


@pytest.mark.parametrize("path", PAGES)
def test_a_page_names_the_feed_and_has_a_preview(book, path):
    head = html.parse(book / path).find("head")
    (feed,) = head.xpath("link[@type='application/atom+xml']/@href")
    assert ((book / path).parent / feed).is_file()
    tags = {tag.get("property") or tag.get("name"): tag.get("content") for tag in head.iter("meta")}
    assert "Ballot Book" in tags["og:title"] and tags["description"]
    assert tags["og:image"].endswith("/generated/share/odds.png")


def test_the_images_keep_their_addresses(book):
    offices = [path.name.partition("-")[0] for path in book.glob("generated/share/*-seats.png")]
    assert {"house", "senate"} <= set(offices)
    names = [f"{office}-{kind}" for office in offices for kind in ("map", "tipping-points")]
    for name in [*names, "governor-map", "odds-over-time"]:
        assert Image.open(book / f"generated/share/{name}.png").width > 1200
    assert Image.open(book / "generated/share/odds.png").size == (1200, 630)


@pytest.mark.parametrize("path", OLD_ANCHORS)
def test_an_address_of_version_2_still_lands(book, entries, path):
    for anchor in OLD_ANCHORS[path].split():
        assert_resolves(f"{path}#{anchor}", book, entries)


def pdf_links(path):
    """Outward links' addresses. Typst refuses an inward link that leads nowhere."""
    marks = (a.get_object() for p in pypdf.PdfReader(path).pages for a in p.get("/Annots", []))
    return {mark["/A"]["/URI"] for mark in marks if "/URI" in mark.get("/A", {})}


def test_the_pdf_holds_no_dead_link(book):
    links = pdf_links(book / "ballot-book.pdf")
    assert len(links) > 100 and [link for link in links if not link.startswith("https://")] == []


@pytest.mark.parametrize("address", ["", "https://example.org/a_book"])
def test_the_pdf_links_to_the_site_only_if_it_has_an_address(tmp_path, address):
    config = yaml.safe_load((ROOT / "_quarto.yml").read_text("utf-8"))
    config["project"] = {"type": "book"}
    config["book"] = {"title": "Book", "chapters": ["index.qmd", "chapters/more.qmd"]}
    del config["bibliography"]
    shutil.copytree(ROOT / "site", tmp_path / "site")
    (tmp_path / "chapters").mkdir()
    texts = {
        "_quarto.yml": yaml.safe_dump(config),
        "index.qmd": "# Start {.unnumbered}\n\nRead [more](chapters/more.qmd).",
        "chapters/more.qmd": "# More {#sec-more .unnumbered}\n\n[Look](races.qmd){.site-link}.",
    }
    if address:  # as the workflow gives it
        texts["_quarto.yml.local"] = yaml.safe_dump({"book": {"site-url": address}})
    for name, text in texts.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    subprocess.run(["quarto", "render", "--to", "typst"], cwd=tmp_path, check=True)
    (pdf,) = tmp_path.glob("_book/*.pdf")
    assert pdf_links(pdf) == ({address, f"{address}/chapters/races.html"} if address else set())
    is_named = "chapters/races.html" in pypdf.PdfReader(pdf).pages[-1].extract_text()
    assert is_named != bool(address)
