"""The what-if, used as a reader uses it."""

import re

import pytest
from book.reader import PHONE, tool
from playwright.sync_api import expect

from ballotbook.calendar import default_day
from ballotbook.display import words
from ballotbook.display.words import TITLES
from ballotbook.publish import edition

pytestmark = pytest.mark.book
on_a_fixed_day = pytest.mark.usefixtures("fixed_day")


def board(page):
    return page.locator(".board output b")


def test_a_what_if_starts_from_the_live_forecast_and_ignores_tracking(page):
    chambers = edition.forecast(default_day()).chambers.set_index("office")
    chances = chambers.filter(TITLES, axis="index").filter(regex="control_prob|neither_prob")
    tool(page, "what-if.html?utm_source=mail")
    expect(board(page)).to_have_text(chances.max(axis="columns").map(words.in_100).tolist())
    bars = page.locator(".spreads .mark-rect").first
    assert bars.bounding_box()["width"] > 100
    expect(page.locator(".board")).not_to_contain_text("not understood")


def test_a_what_if_agrees_with_the_printed_table_and_with_its_address(page):
    box = tool(page, "what-if.html")
    usual = board(page).all_inner_texts()
    printed = page.locator(
        ".data-table tr", has_text=re.compile("Democrats win.* Senate")
    ).first.locator("td")
    name = printed.first.inner_text().removeprefix("Democrats win ")
    box.fill(name)
    row = page.locator(".calls li", has=page.get_by_role("link", name=name, exact=True))
    row.locator(".party-D").click()
    chance = printed.last.inner_text()
    senate = page.locator(".board [data-office=senate] .odds-bar .party-D")
    for move in (lambda: None, page.reload):
        move()
        expect(row.locator(".party-D")).to_contain_text("Wins")
        assert words.out_of_100(float(senate.evaluate("bar => bar.style.flexGrow"))) == chance
    page.go_back()
    expect(board(page)).to_have_text(usual)
    box.fill("Atlantis")
    expect(page.locator(".listed")).to_contain_text("No contested race")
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


@on_a_fixed_day
def test_a_tie_for_president_is_named_and_each_party_has_its_electors(page):
    calls = dict.fromkeys(["PA", "MI", "WI", "NH", "MN", "VA", "NM", "ME"], "D")
    calls |= dict.fromkeys(["NE-02", "ME-02", "AZ", "GA", "NC", "NV", "TX", "FL", "OH"], "R")
    tool(page, "what-if.html?" + "&".join(f"2028-president-{k}={v}" for k, v in calls.items()))
    card = page.locator(".board [data-office=president] output")
    expect(card).to_have_text(re.compile(r"in 100Tie.*D\s269, R\s269electors"))
    expect(page.locator(".calls li", has_text="Pennsylvania")).to_contain_text("19 electors")
    page.locator(".calls li").last.scroll_into_view_if_needed()
    expect(card.locator(".totals")).to_be_in_viewport()


@on_a_fixed_day
def test_a_state_lists_its_statewide_races_first_and_the_office_narrows_them(page):
    tool(page, "what-if.html?year=2028").fill("California")
    names = page.locator(".calls a")
    expect(page.locator(".listed")).to_have_text("Showing 12 of 54")
    assert set(names.all_inner_texts()[:2]) == {"California (president)", "California Senate"}
    page.get_by_role("button", name="Show more").click()
    expect(names).to_have_count(54)
    page.locator("[name=office]").select_option("senate")
    expect(names).to_have_text(["California Senate"])


def test_arrowing_through_a_menu_is_one_step_back_and_reset_keeps_the_focus(page):
    tool(page, "what-if.html")
    menu, before = page.locator("[name=house_vote]"), page.evaluate("history.length")
    for _ in range(4):
        menu.press("ArrowDown")
    assert "house_vote" in page.url and page.evaluate("history.length") == before + 1
    reset = page.get_by_role("button", name="Reset")
    reset.press("Enter")
    expect(menu).to_have_value("")
    expect(reset).to_be_disabled()
    expect(reset).to_be_focused()


@on_a_fixed_day
@pytest.mark.parametrize(
    ("link", "year", "chosen"),
    [
        ("", "2028", 0),
        ("?house_vote=8", "2026", 0),
        ("?turnout=high&office=house", "2026", 0),
        ("?2026-senate-GA=D", "2026", 1),
        ("?2027-governor-LA=R&house_vote=8", "2028", 1),
        ("?2028-senate-MN-special=D&year=2028", "2028", 1),
    ],
)
def test_an_older_link_opens_the_year_that_it_did(page, link, year, chosen):
    tool(page, f"what-if.html{link}")
    expect(page.locator(".years [aria-current]")).to_contain_text(year)
    expect(page.locator(".call[aria-pressed=true]")).to_have_count(chosen)
    expect(page.locator(".board")).not_to_contain_text("left out")
    expect(page.locator(".tool .replay")).to_be_visible(visible=year == "2026")


@on_a_fixed_day
def test_a_choice_names_its_year_and_one_of_a_decided_race_is_left_out(page):
    tool(page, "what-if.html")
    page.locator("[name=turnout]").select_option("high")
    page.reload()
    expect(page.locator(".years [aria-current]")).to_contain_text("2028")
    for link in ("2027-governor-KY=R", "black=lots", "college=101"):
        tool(page, f"what-if.html?{link}")
        expect(page.locator(".board")).to_contain_text("is left out")


@on_a_fixed_day
def test_a_swing_moves_the_odds_and_the_link_keeps_it(page):
    tool(page, "what-if.html")
    usual, slider = board(page).all_inner_texts(), page.get_by_role("slider", name="Hispanic")
    slider.fill("-25")
    swung = board(page).all_inner_texts()
    assert swung != usual and "hispanic=-25" in page.url
    page.reload()
    expect(board(page)).to_have_text(swung)
    expect(slider).to_have_value("-25")
    expect(page.locator(".swings")).to_contain_text("25 to the Republicans")
    expect(page.locator(".board")).to_contain_text("not a forecast")
    slider.fill("0")
    expect(board(page)).to_have_text(usual)
    assert "hispanic" not in page.url
