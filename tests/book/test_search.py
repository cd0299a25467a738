"""Everything is found as people ask for it. Long lists are looped over inside the page."""

import json
import re

import pandas as pd
import pytest
from book.reader import PHONE, opened, tool
from playwright.sync_api import expect

from ballotbook.calendar import described_cycles
from ballotbook.display.maps import GEOGRAPHY
from ballotbook.history.people import surname
from ballotbook.paths import DATA
from ballotbook.sources.download import fetch

pytestmark = pytest.mark.book
RACES = {
    "ca-22": "California 22 (House)",
    "California's 22nd": "California 22 (House)",
    "22nd district of California": "California 22 (House)",
    "Virginia’s second congressional district": "Virginia 2 (House)",
    "Virginia 1": "Virginia 1 (House)",
    "IN-01": "Indiana 1 (House)",
    "Wyoming at-large": "Wyoming 1 (House)",
    "AK-AL": "Alaska 1 (House)",
    "U.S. Senate race in Texas": "Texas Senate",
    "Talarico vs Paxton": "Texas Senate",
    "ossoff": "Georgia Senate",
    "ohio gov": "Ohio governor",
    "twelfth district of North Carolina": "North Carolina 12 (House)",
    "who won the Texas Senate race": "Texas Senate",
    "Fla. governor results": "Florida governor",
    "Osoff": "Georgia Senate",
    "Pensylvania 7": "Pennsylvania 7 (House)",
    "Ossoff (D)": "Georgia Senate",
    "texas senate polls": "Texas Senate",
    "texas senate news": "Texas Senate",
    "Chuck Schumer": "New York Senate",
    "Maggie Hassan": "New Hampshire Senate",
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
    "Marricopa County": "Maricopa County, AZ",
    "Rocky Hill": "Connecticut, CT",
    "Newtown, CT": "Connecticut, CT",
    "LA county": "Los Angeles County, CA",
    "10001": "New York County, NY",
    "Austin, TX 78701-1234": "Travis County, TX",
}

# The queries whose entry is not among the likeliest matches.
NOT_FOUND = """async ([folder, cases]) => {
  const { findNames } = await import("../site/js/names.js");
  const missed = [];
  for (const [query, id] of cases) {
    const { matches } = await findNames(folder, query);
    if (!matches.some((m) => m.id === id && m.named === matches[0].named)) missed.push(query);
  }
  return missed;
}"""


def not_found(page, folder, queries, ids):
    page.goto("chapters/glossary.html")
    return page.evaluate(NOT_FOUND, [folder, list(map(list, zip(queries, ids, strict=True)))])


@pytest.mark.usefixtures("fixed_day")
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


@pytest.mark.usefixtures("fixed_day")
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
        expect(hits.filter(has_text=title)).not_to_have_count(0)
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
        "tossup": "Glossary and index: Toss-up",
        "margins of error": "Glossary and index: Margin of error",
        "calibratoin": "Glossary and index: Calibration",
        "brier score definition": "Glossary and index: Brier score",
        "Washington County": "Washington County",
    }.items():
        box.fill(query)
        expect(hits.first, query).to_contain_text(title)


def test_every_county_and_town_is_found(page, book):
    index = json.loads((book / "generated/site/counties/index.json").read_text("utf-8"))
    titles = pd.Series({entry["id"]: entry["cells"][0] for entry in index["lists"][0]["entries"]})
    places = pd.read_csv(GEOGRAPHY / "places.csv", dtype=str)
    towns = places["name"] + ", " + places["fips"].map(titles).str[-2:]
    assert len(towns) > 12_000
    assert not_found(page, "counties", [*titles, *towns], [*titles.index, *places["fips"]]) == []


@pytest.mark.sources
def test_all_of_connecticuts_towns_are_listed():
    offices = pd.read_excel(fetch("eavs_2014"), usecols=["State", "Jurisdiction"])
    towns = offices.query("State == 'CT'")["Jurisdiction"].str.removesuffix(" TOWN")
    places = pd.read_csv(GEOGRAPHY / "places.csv", dtype=str).query("fips == '09000'")
    assert len(towns) == 169 and set(towns) <= set(places["name"].str.upper())


def test_every_sitting_member_is_found_with_a_slip_or_by_another_first_name(page):
    files = (f"{y}/{name}.csv" for y in described_cycles() for name in ("races", "house_districts"))
    seats = pd.concat(pd.read_csv(DATA / file) for file in files).dropna(subset="incumbent")
    seats = seats.assign(name=seats["incumbent"].str.split("; ")).explode("name")
    assert len(seats) > 900
    names, ids = seats["name"].tolist(), seats["race_id"].tolist()
    assert not_found(page, "races", names, ids) == []
    assert not_found(page, "races", [f"{name} tonight" for name in names], ids) == []
    assert not_found(page, "races", [f"Zeb {surname(name)}" for name in names], ids) == []
    slips = [re.sub(r"(?<=\w{3})\w(?=\w\b)", "q", name, count=1) for name in names]
    assert not_found(page, "races", slips, ids) == []


def test_every_term_of_the_glossary_is_found_in_the_plural(page):
    page.goto("chapters/glossary.html")
    terms = page.locator("dt").all_inner_texts()
    plurals = [re.sub(r"(?<!s)(?= of |$)", "s", term, count=1) for term in terms]
    plurals = [re.sub(r"cys$", "cies", plural) for plural in plurals]
    first_found = """async (queries) => {
      const { findPassages } = await import("../site/js/passages.js");
      const answers = await Promise.all(queries.map(findPassages));
      return answers.map(({ matches }) => matches[0]?.title.replace("Glossary and index: ", ""));
    }"""
    assert len(terms) > 40 and page.evaluate(first_found, plurals) == terms


def test_american_spellings_find_the_books_own(page):
    box = tool(page, "glossary.html")
    for typed, printed in {
        "favored": "favour",
        "labeled": "labelled",
        "license": "licence",
    }.items():
        box.fill(typed)
        expect(page.locator(".found mark", has_text=printed).first).to_be_visible(timeout=20_000)
        expect(page.locator(".tool [role=status]")).to_be_empty()


@pytest.mark.parametrize("words", ["GHK simulator", "habit of leaning", "each bar the interval"])
def test_a_hit_lands_on_its_passage_and_marks_it(page, words):
    page.set_viewport_size(PHONE)
    tool(page, f"glossary.html?q={words}")
    expect(page.locator(".found a").first).to_be_focused()
    page.keyboard.press("Enter")
    passage = page.locator(".sought")
    expect(passage).to_contain_text(words.split()[-1])
    page.wait_for_load_state("networkidle")
    expect(passage).to_be_in_viewport(ratio=0.8)


def test_the_first_search_is_light(page):
    """Uncompressed, with the search's own scripts, and with a ZIP code, which costs the most."""
    sizes = {}
    page.on("requestfinished", lambda r: sizes.update({r.url: r.sizes()["responseBodySize"]}))
    tool(page, "glossary.html?q=10001")
    expect(page.locator(".found a").first).to_have_text("New York County, NY")
    fetched = [size for url, size in sizes.items() if re.search("/(generated|js|vendor)/", url)]
    assert 500_000 < sum(fetched) < 1_000_000


@pytest.mark.usefixtures("fixed_day")
def test_a_district_offers_its_race_for_president_too(page):
    tool(page, "races.html?q=Nebraska's 2nd district")
    expect(opened(page)).to_have_count(0)
    links = page.locator(".results tbody a")
    expect(links.first).to_be_focused()
    assert set(links.all_inner_texts()) == {"Nebraska 2 (House)", "Nebraska 2 (president)"}
    expect(page.locator(".other-years")).to_contain_text("Nebraska 2 (House)")


def test_a_guess_is_offered_as_one_and_not_opened(page):
    tool(page, "counties.html?q=Marricopa County")
    expect(page.locator(".tool [role=status]")).to_contain_text("Nothing matches exactly")
    expect(opened(page)).to_have_count(0)


def test_five_digits_are_a_zip_code_first_and_a_countys_code_second(page):
    tool(page, "counties.html").fill("04013")
    expect(page.locator(".results tbody td:first-child")).to_have_text(
        ["Cumberland County, MEIncludes ZIP code 04013", re.compile("^Maricopa.*county code")]
    )
