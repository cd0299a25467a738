"""Search, links, maps and what-ifs, used as a reader uses them."""

import json
import re

import pytest
from playwright.sync_api import expect

from ballotbook.display import odds, words
from ballotbook.history.folder.results import folder_results
from ballotbook.publish import edition
from ballotbook.scorecard import verdict
from ballotbook.turnout.fits import past_turnout

pytestmark = pytest.mark.book
PHONE = {"width": 375, "height": 700}
RACES = {
    "ca-22": "California 22",
    "California's 22nd": "California 22",
    "22nd district of California": "California 22",
    "Virginia’s second congressional district": "Virginia 2",
    "Virginia 1": "Virginia 1",
    "IN-01": "Indiana 1",
    "Wyoming at-large": "Wyoming 1",
    "AK-AL": "Alaska 1",
    "U.S. Senate race in Texas": "Texas Senate",
    "Talarico vs Paxton": "Texas Senate",
    "ossoff": "Georgia Senate",
    "ohio gov": "Ohio governor",
    "twelfth district of North Carolina": "North Carolina 12",
    "who won the Texas Senate race": "Texas Senate",
    "Fla. governor results": "Florida governor",
}
COUNTIES = {
    "dona ana": "Doña Ana County, NM",
    "Anchorage": "Alaska, AK",
    "Hartford, Conn.": "Connecticut, CT",
    "Saint Louis County, Missouri": "St. Louis County, MO",
    "De Kalb GA": "DeKalb County, GA",
    "Prince Georges County": "Prince George's County, MD",
    "Washington D.C.": "District of Columbia, DC",
    "New Orleans": "Orleans Parish, LA",
    "Mt. Vernon NY": "Westchester County, NY",
    "Helena MT": "Lewis and Clark County, MT",
    "04013": "Maricopa County, AZ",
}


def tool(page, name):
    page.goto(f"chapters/{name}")
    page.wait_for_selector(".tool.ready")
    return page.locator(".tool [name=q]")


def opened(page):
    return page.locator(".entry h2")


@pytest.mark.parametrize(("name", "queries"), [("races", RACES), ("counties", COUNTIES)])
def test_things_are_found_as_people_name_them(page, name, queries):
    box = tool(page, f"{name}.html")
    for query, title in queries.items():
        box.fill(query)
        box.press("Enter")
        expect(opened(page), query).to_have_text(title)
        page.locator(".entry .back").click()
        expect(opened(page)).to_have_count(0)


def test_a_name_that_places_share_lists_them_and_a_merged_unit_says_why(page):
    tool(page, "counties.html?q=Juneau")
    expect(opened(page)).to_have_count(0)
    expect(page.locator(".results tbody")).to_contain_text("Juneau County, WI")
    expect(page.locator(".results tbody tr").first).to_contain_text("Includes Juneau")
    page.locator(".results tbody a").first.click()
    expect(page.locator(".entry")).to_contain_text("so it is kept whole")


def test_search_from_the_front_page_by_keyboard(page):
    page.goto("index.html")
    page.get_by_label("Find your race").fill("ossoff")
    page.keyboard.press("Enter")
    page.wait_for_selector(".tool.ready")
    expect(opened(page)).to_have_text("Georgia Senate")


def test_the_whole_book_is_searched_from_any_page(page):
    tool(page, "counties.html?q=cook")
    page.get_by_label("Search the book").fill("ranked choice")
    page.keyboard.press("Enter")
    hits = page.locator(".found a")
    expect(hits.first).to_contain_text("Ranked choice", timeout=20_000)
    for query, title in [("widest win", "The race that decides it"), ("Chicago", "Cook County")]:
        page.locator(".tool [name=q]").fill(query)
        expect(hits.filter(has_text=title)).to_have_count(1)
    hits.filter(has_text="Cook County").click()
    expect(opened(page)).to_have_text("Cook County, IL")


def test_the_search_reads_every_chapter_and_puts_a_term_first(page):
    box = tool(page, "glossary.html?q=half-life")
    hits = page.locator(".found a")
    expect(hits.first).to_contain_text("The race model", timeout=20_000)
    expect(page.locator(".tool [role=status]")).to_be_empty()
    for query, title in {
        "same-party finals": "The House: One-party seats",
        "R-hat": "R-hat",
        "incumbency": "Glossary and index: Incumbency",
        "model-labeled": "Model-labelled",
        "what is a toss-up": "Glossary and index: Toss-up",
    }.items():
        box.fill(query)
        expect(hits.first, query).to_contain_text(title)


def test_a_race_of_2028_leads_back_to_its_own_list(page):
    tool(page, "races.html#2028-president-PA")
    page.locator(".entry .back").click()
    expect(opened(page)).to_have_count(0)
    expect(page.locator("[name=year]")).to_have_value("2028")


def test_back_forward_and_reload_agree_with_the_address(page):
    box = tool(page, "races.html")
    for query in ("Talarico", "CA-22"):
        box.fill(query)
        page.locator(".results tbody a").first.click()
    expect(opened(page)).to_have_text("California 22")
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
    page.route("**/races/*OH.json", lambda route: route.fulfill(body="cut short"))
    page.evaluate("location.hash = '2026-governor-OH'")
    expect(page.locator(".entry")).to_contain_text("did not load")
    expect(page.locator(".entry")).not_to_contain_text("Texas")
    page.evaluate("location.hash = '2026-senate-ZZ'")
    expect(page.locator(".entry")).to_contain_text("Nothing has this address")


def test_the_list_sorts(page):
    page.goto("chapters/races.html")
    expect(page.locator(".explorer [role=status]")).to_contain_text("of 506")
    page.locator(".results th button").first.click()
    page.reload()
    expect(page.locator(".results tbody a").first).to_have_text("Alabama governor")


def test_a_deep_link_shows_the_whole_race(page):
    page.goto("chapters/races.html#2026-senate-TX")
    for part in ("80% interval", "for president becomes", "Adjusted", "Weight", "experts"):
        expect(page.locator(".entry")).to_contain_text(part)
    expect(page.locator(".entry .live svg")).to_have_count(3)


def test_a_race_shows_version_1_beside_the_replay(page):
    races = odds.with_favourite(verdict.released("races"))
    (texas,) = races.query("race_id == '2026-senate-TX'").itertuples()
    tool(page, "races.html#2026-senate-TX")
    expect(page.locator(".entry tr", has_text="Version 1")).to_contain_text(odds.label(texas))
    expect(page.locator(".entry tr", has_text="Replay")).to_contain_text("knowing the result")


def test_a_race_and_a_county_show_their_result(page):
    race = next(r for r in folder_results(2026).itertuples() if r.clean)
    tool(page, f"races.html#{race.race_id}")
    result = page.locator(".entry tr", has_text=re.compile("^Result"))
    expect(result).to_contain_text(
        f"{race.winner_party} won{words.margin(race.dem_share, digits=1)}"
    )
    tool(page, "counties.html#09000")
    expect(page.locator(".entry tbody tr").first).to_contain_text(re.compile(r"2026 result.*\d%"))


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
    expect(board(page)).to_have_count(4)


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
    tool(page, "races.html?q=ohio")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_be_focused()
    assert page.url.endswith("?q=ohio")


def test_a_map_gives_figures_on_hover_and_clicks_through(page):
    tool(page, "counties.html")
    page.locator(".chart").first.scroll_into_view_if_needed()
    county = page.locator("[data-tip*='#06071']").first
    county.hover()
    expect(page.locator(".tip")).to_contain_text("%")
    county.click()
    expect(opened(page)).to_have_text("San Bernardino County, CA")


def test_names_from_data_stay_text(page, book):
    index = json.loads((book / "generated/site/races/index.json").read_text("utf-8"))
    index["lists"][0]["entries"][0]["cells"][1] = name = "<img src=x> O'Brien & <b>Sons</b>"
    page.route("**/races/index.json", lambda route: route.fulfill(json=index))
    page.goto("chapters/races.html")
    expect(page.locator(".results tbody tr").first).to_contain_text(name)


def board(page):
    return page.locator(".board output b")


def test_a_what_if_starts_from_the_forecast_and_ignores_tracking(page):
    chambers = edition.forecast(edition.day(2026)).chambers.set_index("office")
    chances = chambers.loc[
        ["house", "senate", "governor"], ["dem_control_prob", "rep_control_prob"]
    ]
    tool(page, "what-if.html?utm_source=mail")
    expect(board(page)).to_have_text(chances.max(axis="columns").map(words.in_100).tolist())
    bars = page.locator(".spreads .mark-rect").first
    assert bars.bounding_box()["width"] > 100
    expect(page.locator(".board")).not_to_contain_text("not understood")


def test_a_what_if_agrees_with_the_printed_table_and_with_its_address(page):
    box = tool(page, "what-if.html")
    usual = board(page).all_inner_texts()
    printed = page.locator(".data-table tr", has_text="Democrats win").first.locator("td")
    box.fill(printed.first.inner_text().removeprefix("Democrats win "))
    page.locator(".calls .party-D").first.click()
    for move in (lambda: None, page.reload):
        move()
        expect(board(page).nth(1)).to_have_text(f"{printed.nth(3).inner_text()} in 100")
    page.go_back()
    expect(board(page)).to_have_text(usual)
    box.fill("Atlantis")
    expect(page.locator(".no-match")).to_contain_text("No contested race")
    page.get_by_role("button", name="Reset").click()
    expect(box).to_have_value("")


def test_a_what_if_answers_an_upset_and_declines_the_impossible(page):
    tool(page, "what-if.html?2026-senate-GA=R&house_vote=8")
    expect(board(page)).to_have_count(3)
    tool(page, "what-if.html?2026-senate-WY=D&2026-senate-MA=R&2026-house-NY-13=R")
    expect(page.locator(".board [role=status]")).to_contain_text("too rare")
    expect(page.locator(".board output").first).to_have_text("No odds")


def test_on_a_phone_nothing_covers_the_odds_or_the_focus(page):
    page.set_viewport_size(PHONE)
    tool(page, "what-if.html")
    page.locator(".calls button").last.focus()
    is_on_top = """node => {
      const {x, y} = node.getBoundingClientRect();
      return node.contains(document.elementFromPoint(x + 5, y + 5));
    }"""
    for _ in range(20):
        page.keyboard.press("Shift+Tab")
        assert page.locator(":focus").evaluate(is_on_top)
    assert board(page).first.evaluate(is_on_top)
    place = page.evaluate("scrollY")
    page.reload()
    page.wait_for_selector(".tool.ready")
    assert page.evaluate("scrollY") == pytest.approx(place, abs=50)
