"""The book through a cycle of invented news. Its words are checked against the files themselves."""

import re

import pandas as pd
import pytest
from lxml import html
from rehearsal import STAGES, Rehearsal

GOALS = {"president": "the presidency", "house": "the House", "senate": "the Senate"}
ADDRESS = "https://example.org/book"


def text(book, page, xpath="//main"):
    return " ".join(html.parse(book / page).xpath(xpath)[0].text_content().split())


def named(headline):
    """By office, the party that the headline puts last before it, or nothing after a semicolon."""
    found = {}
    for office, goal in GOALS.items():
        clause = next(part for part in headline.lower().split(";") if goal.lower() in part)
        parties = re.findall("democrats|republicans", clause.partition(goal.lower())[0])
        found[office] = parties[-1] if parties else ""
    return found


def check_forecast(cycle, book, day):
    odds = pd.read_csv(cycle.folder / f"published/{day}.csv", index_col="id").loc[list(GOALS)]
    wins = 100 * odds[["dem_win_prob", "rep_win_prob"]].set_axis(
        ["democrats", "republicans"], axis="columns"
    )
    favoured = wins.idxmax(axis="columns").where(wins.max(axis="columns") >= 59.5, "")
    headline = text(book, "index.html", "//p[@class='headline']")
    assert named(headline) == favoured.to_dict()
    assert f"as of {day.day} {day:%B %Y}" in text(book, "index.html", "//p[@class='dateline']")
    figures = html.parse(book / "index.html").xpath("(//div[@class='glances'])[1]//b/text()")
    printed = [int(figure.strip("<>")) for figure in figures]
    assert printed == pytest.approx(wins.to_numpy().ravel(), abs=1)
    assert headline in text(book, "chapters/outlook.html")
    assert headline in (book / "generated/feed.xml").read_text("utf-8")
    return favoured


def check_odd_year(cycle, book):
    check_forecast(cycle, book, STAGES["odd-year-results"][0])
    outlook = text(book, "chapters/outlook.html")
    assert outlook.count("Decided, on a provisional count") == 3 and "awaits a result" in outlook
    assert "new districts in Maryland" in outlook and "Maryland. Authorised" not in outlook
    assert "1 June 2027 (replay)" in text(book, "chapters/record.html")
    assert "trial heat" in text(book, "chapters/polls.html", "//section[@id='the-nation']")


def check_flood(cycle, book):
    assert check_forecast(cycle, book, STAGES["flood"][0])["president"] == "republicans"
    assert "odds have fallen" in text(book, "index.html", "//div[@class='latest']")
    assert "change of model" in text(book, "chapters/paths.html", "//figure[1]")
    assert f'content="{ADDRESS}/generated/share/odds.png"' in (book / "index.html").read_text()
    rows = html.parse(book / "chapters/outlook.html").xpath("(//table)[1]/tbody/tr")
    parts = pd.DataFrame([cell.text.replace("−", "-") for cell in row[1:]] for row in rows)
    parts = parts.astype(float)
    assert len(parts) > 3 and parts[:-1].sum().tolist() == pytest.approx(parts.iloc[-1].tolist())


def check_results(cycle, book):
    results = pd.read_csv(cycle.folder / "results.csv").query("winner_party == 'D'")
    electors = pd.read_csv(cycle.folder / "electors.csv").merge(results)["electors"].sum()
    house = results["race_id"].str.contains("house").sum()
    assert electors < 270 and house < 218
    winners = named(text(book, "index.html", "//p[@class='headline']"))
    assert winners["president"] == winners["house"] == "republicans"
    figures = html.parse(book / "index.html").xpath("(//div[@class='glances'])[1]//b/text()")
    assert list(map(int, figures[:4])) == [electors, 538 - electors, house, 435 - house]
    assert winners["senate"] == ("democrats" if int(figures[4]) > 50 else "republicans")
    verdict = text(book, "chapters/record.html")
    assert "published on 25 October 2028" in verdict and "Results are provisional." in verdict
    assert "The election is over" in text(book, "chapters/outlook.html")


def check_certified(cycle, book):
    assert "Results are certified" in text(book, "index.html", "//p[@class='dateline']")


# The stages that differ most, and what is built at each: the site, or only its front page.
CHECKS = {
    "odd-year-results": (check_odd_year, "--no-pdf"),
    "flood": (check_flood, "--no-pdf"),
    "results": (check_results, "--no-pdf"),
    "certified": (check_certified, "index.qmd"),
}


def test_the_book_lives_through_a_cycle_with_no_refit_and_no_edit(tmp_path):
    cycle = Rehearsal(tmp_path)
    (tmp_path / "_quarto.yml.local").write_text(f"book:\n  site-url: {ADDRESS}\n")
    for stage in STAGES:
        cycle.reach(stage)
        cycle.command("fit", "--check")
        if stage in CHECKS:
            check, built = CHECKS[stage]
            book = cycle.build(built)
            check(cycle, book)
            for page in [book / "index.html", *book.glob("chapters/*.html")]:
                prose = html.parse(page).xpath("//main//text()[not(ancestor::code)]")
                assert not re.search(r"\bnan\b|\?@|:::", " ".join(prose)), (stage, page.name)
