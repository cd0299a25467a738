"""The explorers and maps, used as a reader uses them."""

import io
import json
import re

import pypdf
import pytest
import shapely
from book.campaign import MARKUP
from book.reader import PHONE, opened, tool
from playwright.sync_api import expect
from shapely.geometry import shape

from ballotbook.display import odds, words
from ballotbook.display.maps import GEOGRAPHY
from ballotbook.history.folder.results import folder_results
from ballotbook.scorecard import verdict
from ballotbook.turnout.fits import past_turnout

pytestmark = [pytest.mark.book, pytest.mark.usefixtures("fixed_day")]


@pytest.mark.parametrize(
    ("link", "year", "title"),
    [
        ("", "2028", []),
        ("?group=senate&sort=-3", "2026", []),
        ("?year=2028&group=senate", "2028", []),
        ("?q=Ohio#2026-governor-OH", "2026", ["Ohio governor"]),
        ("?group=senate#2028-senate-MN-special", "2028", ["Minnesota Senate (special)"]),
    ],
)
def test_the_live_cycle_leads_and_an_older_link_lands_where_it_did(page, link, year, title):
    tool(page, f"races.html{link}")
    expect(page.locator("[name=year]")).to_have_value(year)
    expect(opened(page)).to_have_text(title)


def test_a_past_race_leads_back_to_its_own_list(page):
    tool(page, "races.html#2026-senate-TX")
    page.locator(".entry .back").click()
    expect(opened(page)).to_have_count(0)
    expect(page.locator("[name=year]")).to_have_value("2026")


def test_back_forward_and_reload_agree_with_the_address(page):
    box = tool(page, "races.html?year=2026")
    for query in ("Talarico", "CA-22"):
        box.fill(query)
        page.locator(".results tbody a").first.click()
    expect(opened(page)).to_have_text("California 22 (House)")
    for move, title, query in [
        (page.go_back, ["Texas Senate"], "CA-22"),
        (page.go_back, [], "Talarico"),
        (page.reload, [], "Talarico"),
        (page.go_forward, ["Texas Senate"], "CA-22"),
    ]:
        move()
        expect(box).to_have_value(query)
        expect(opened(page)).to_have_text(title)


def test_the_open_entry_comes_into_view_when_it_is_tapped_again(page):
    tool(page, "races.html?q=Talarico")
    page.locator(".results tbody a").first.click()
    expect(opened(page)).to_be_in_viewport()


def test_an_unknown_address_and_a_failed_load_are_reported(page):
    tool(page, "races.html#2026-senate-TX")
    page.route("**/pages/*OH.json", lambda route: route.fulfill(body="cut short"))
    page.evaluate("location.hash = '2026-governor-OH'")
    expect(page.locator(".entry")).to_contain_text("did not load")
    expect(page.locator(".entry")).not_to_contain_text("Texas")
    page.evaluate("location.hash = '2026-senate-ZZ'")
    expect(page.locator(".entry")).to_contain_text("Nothing has this address")


def test_the_list_sorts(page):
    page.goto("chapters/races.html")
    expect(page.locator(".explorer [role=status]")).to_contain_text("of 542")
    page.locator(".results th button").first.click()
    page.reload()
    expect(page.locator(".results tbody a").first).to_have_text("Alabama (president)")


def test_a_deep_link_shows_the_whole_race(page):
    page.goto("chapters/races.html#2026-senate-TX")
    for part in ("80% interval", "for president becomes", "Adjusted", "Weight", "experts"):
        expect(page.locator(".entry")).to_contain_text(part)
    expect(page.locator(".entry .live svg")).to_have_count(4)


def test_a_race_shows_version_1_beside_the_replay(page):
    races = odds.with_favourite(verdict.released("races"))
    (texas,) = races.query("race_id == '2026-senate-TX'").itertuples()
    tool(page, "races.html#2026-senate-TX")
    expect(page.locator(".entry tr", has_text="First forecast")).to_contain_text(odds.label(texas))
    expect(page.locator(".entry tr", has_text="Replay")).to_contain_text("knowing the result")


def test_a_race_and_a_county_show_their_result(page):
    race = next(r for r in folder_results(2026).itertuples() if r.clean)
    tool(page, f"races.html#{race.race_id}")
    result = page.locator(".entry tr", has_text=re.compile("^Result"))
    expect(result).to_contain_text(
        f"{race.winner_party} won{words.margin(race.dem_share, digits=1)}"
    )
    tool(page, "counties.html#09000")
    expect(page.locator(".entry tr", has_text="2026 result")).to_contain_text(re.compile(r"\d%"))


def test_2028_is_served_by_the_same_tools(page):
    tool(page, "races.html?q=president+maine+2")
    expect(opened(page)).to_have_text("Maine 2 (president)")
    expect(page.locator(".entry")).to_contain_text("worth 1 elector.")
    expect(page.locator("[name=year]")).to_have_value("2028")
    tool(page, "counties.html#04013")
    expect(page.locator(".entry")).to_contain_text("2028 forecast")
    tool(page, "what-if.html?2028-president-PA=R")
    expect(page.locator(".board [data-office=president]")).to_contain_text("Republicans")
    page.get_by_role("button", name="Reset").click()
    page.reload()
    expect(page.locator(".board output b")).to_have_count(4)


def test_a_county_marks_its_doubtful_turnout_and_has_a_legend(page):
    fips = past_turnout().query("doubtful and year > 2000")["fips"].iloc[0]
    tool(page, f"counties.html#{fips}")
    expect(page.locator(".entry")).to_contain_text(re.compile(r"%\*?†.*† Doubtful"))
    expect(page.locator(".entry .role-legend")).to_contain_text("Presidential")


def test_a_map_zooms_on_a_phone(page):
    page.set_viewport_size(PHONE)
    tool(page, "counties.html")
    page.locator(".chart").first.scroll_into_view_if_needed()
    county = page.locator(".narrow [data-tip*='#04013']").first
    before = county.bounding_box()["width"]
    page.get_by_role("button", name="Zoom in").first.click()
    assert county.bounding_box()["width"] > 2.5 * before
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_a_map_without_links_zooms_too_and_names_its_districts(page):
    page.goto("chapters/rivals.html")
    page.locator(".chart").first.scroll_into_view_if_needed()
    expect(page.locator(".wide .zoom-frame [data-tip^='Texas 15;']")).to_have_count(1)


def test_the_first_key_press_offers_to_skip_the_menus(page):
    tool(page, "races.html?year=2028")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_be_focused()
    assert page.url.endswith("?year=2028")


def test_a_map_gives_figures_on_hover_and_clicks_through(page):
    tool(page, "counties.html")
    page.locator(".chart").first.scroll_into_view_if_needed()
    county = page.locator("[data-tip*='#06071']").first
    county.hover()
    expect(page.locator(".tip")).to_contain_text("%")
    county.click()
    expect(opened(page)).to_have_text("San Bernardino County, CA")


def test_news_stays_text_and_only_a_web_address_is_a_link(page):
    tool(page, "races.html#2028-senate-WI")
    expect(page.locator(".news")).to_contain_text(MARKUP)
    expect(page.locator(".news a")).to_have_count(0)
    tool(page, "races.html#2028-senate-GA")
    expect(page.locator(".news a")).to_have_attribute("href", "https://www.example.org/story")


def test_a_race_draws_its_record_and_its_counties(page):
    tool(page, "races.html#2028-senate-NC")
    trend = page.locator(".entry figure", has_text="The odds for")
    expect(trend.locator(".role-legend-label")).to_have_text(["As published", "Worked out later"])
    expect(trend.locator(".mark-rule.role-mark line")).to_have_count(1)
    counties = page.locator(".entry figure", has_text="The race in each county")
    shapes = counties.locator(".mark-shape").last.locator("path")
    expect(shapes).to_have_count(100)
    fills = "all => all.map(shape => shape.getAttribute('fill'))"
    forecast = shapes.evaluate_all(fills)
    page.get_by_role("button", name="In a tie").click()
    assert shapes.evaluate_all(fills) != forecast
    page.get_by_role("button", name="Where the votes are").click()
    expect(counties.locator(".mark-symbol.role-mark path")).to_have_count(100)


def test_the_table_for_election_night_prints_alone_and_whole(page):
    page.add_init_script("print = () => {}")
    tool(page, "races.html#2028-president-PA")
    expect(page.locator(".sheet tbody tr:visible")).to_have_count(10)
    page.get_by_role("button", name="Print this table").click()
    text = " ".join(sheet.extract_text() for sheet in pypdf.PdfReader(io.BytesIO(page.pdf())).pages)
    counties = re.findall(r"([A-Z]\w+)\sCounty\s", text)
    assert text.startswith("Pennsylvania (president)") and "Counted" in text
    assert (counties[0], counties[-1]) == ("Adams", "York") and text.count(" votes") > 67
    assert "Search" not in text and "becomes" not in text
    expect(page.locator(".sheet tbody tr").first).not_to_contain_text("Adams")


def test_a_county_gives_the_figures_of_its_races_pages(page):
    page.unroute_all()
    tool(page, "counties.html#42003")
    row = page.locator(".sheet tr", has_text="Pennsylvania (president)")
    figures = row.locator("td").all_inner_texts()[1:]
    row.get_by_role("link").click()
    row = page.locator(".sheet tr", has_text="Allegheny")
    expect(row.locator("td:not(:first-child)")).to_have_text(figures, use_inner_text=True)


def test_names_from_data_stay_text(page, invented):
    index = json.loads((invented / "races/index.json").read_text("utf-8"))
    index["lists"][0]["entries"][0]["cells"][1] = name = MARKUP
    page.route("**/races/index.json", lambda route: route.fulfill(json=index))
    page.goto("chapters/races.html")
    expect(page.locator(".results tbody tr").first).to_contain_text(name)


def test_every_race_names_its_winner_or_holder_and_links_to_races_that_exist(book):
    files = (book / "generated/site/races/pages").glob("*.json")
    pages = {k: v for path in files for k, v in json.loads(path.read_text("utf-8")).items()}
    assert len(pages) > 1000
    assert [
        k for k, v in pages.items() if re.match(r"2026.* The \w+ won", f"{k} {v['summary']}")
    ] == []
    assert [k for k, v in pages.items() if "\n holds the seat" in v["summary"]] == []
    assert pages["2026-house-CA-04"]["summary"].startswith("Eric Jones (D) won.")
    links = {(key, other[1:]) for key, its in pages.items() for _, other in its["related"]}
    assert links == {(other, key) for key, other in links}
    assert {(k, k.replace("2026", "2028")) for k in pages if k.startswith("2026-house")} <= links


def test_a_seat_leads_to_its_other_years_and_only_a_replay_is_headed_as_one(page):
    warning = page.locator(".tool .replay:visible")
    tool(page, "races.html?year=2026#2026-house-NE-02")
    expect(warning).to_have_count(1)
    page.get_by_role("link", name="2028 Nebraska 2 (president)").click()
    expect(opened(page)).to_have_text("Nebraska 2 (president)")
    expect(page.locator("[name=year]")).to_have_value("2028")
    expect(warning).to_have_count(0)
    page.locator("[name=year]").select_option("2026")
    expect(opened(page)).to_have_count(0)
    expect(warning).to_have_count(1)
    tool(page, "what-if.html?year=2028")
    expect(warning).to_have_count(0)


def test_a_share_of_a_first_round_says_so(page):
    tool(page, "races.html?q=Louisiana+governor")
    expect(page.locator(".entry th", has_text="First-round share")).to_be_visible()
    expect(page.locator(".results tbody")).to_contain_text("The lead is the first round’s")


def test_showing_more_moves_the_focus_to_the_first_new_row(page):
    tool(page, "races.html?group=senate")
    page.get_by_role("button", name="Show more").click()
    expect(page.locator(".results tbody a").nth(20)).to_be_focused()


# Scrolls each shape's innermost point into view, and asks what a tap there would reach.
MISSED_TAPS = """(frame, centres) => {
  const svg = frame.querySelector("svg"), scale = (svg.viewBox.baseVal.width - 4) / 975;
  frame.scrollIntoView({ block: "center", behavior: "instant" });
  const shapes = [...svg.querySelectorAll("[data-tip]")];
  const missed = shapes.filter((shape) => {
    const [x, y] = centres[shape.dataset.tip.split("#")[1]];
    const onScreen = () => new DOMPoint(x * scale, y * scale).matrixTransform(shape.getScreenCTM());
    const box = frame.getBoundingClientRect(), before = onScreen();
    frame.scrollBy(before.x - box.x - box.width / 2, before.y - box.y - box.height / 2);
    const point = onScreen();
    return document.elementFromPoint(point.x, point.y) !== shape;
  });
  return [shapes.length, missed.map((shape) => shape.dataset.tip.split(";")[0])];
}"""


@pytest.mark.parametrize("size", [PHONE, {"width": 1280, "height": 900}])
def test_a_tap_on_the_centre_of_any_county_selects_it(page, size):
    outlines = json.loads((GEOGRAPHY / "counties.json").read_text("utf-8"))
    circles = shapely.maximum_inscribed_circle([shape(each) for each in outlines.values()], 0.02)
    centres = {fips: radius.coords[0] for fips, radius in zip(outlines, circles, strict=True)}
    page.set_viewport_size(size)
    tool(page, "counties.html")
    page.locator(".chart").first.scroll_into_view_if_needed()
    for _ in range(3):
        page.get_by_role("button", name="Zoom in").first.click()
    frame = page.locator(".zoomed")
    assert frame.evaluate(MISSED_TAPS, centres) == [len(outlines), []]
    expect(frame.locator("path[stroke]").last).to_have_css("vector-effect", "non-scaling-stroke")
