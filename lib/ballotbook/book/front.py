"""The front page: who is favoured or, once there are results, who won."""

import textwrap
from datetime import date

import numpy as np
import pandas as pd

from ballotbook.book import feed, furniture, outlook, sharing, show, updates, verdicts
from ballotbook.calendar import REPLAY_CYCLE, cycle_of, election_day, has_results
from ballotbook.display import standing, tables, words
from ballotbook.live.record import odds_of
from ballotbook.races.result import Forecast

type Card = dict[str, object]

VOTES = {"president": "popular_vote", "house": "house_vote"}
BLIND_VERDICT = f"[The verdict on {REPLAY_CYCLE}](chapters/scorecard.qmd)"
# The characters of a headline that fit across the preview.
HEADLINE_LINE = 44


def show_lead(forecast: Forecast) -> None:
    """All of a phone's first screen. Every page links to the masthead, feed and preview."""
    day, cycle = forecast.as_of, cycle_of(forecast.as_of)
    furniture.masthead(day)
    feed.write(day)
    if has_results(cycle):
        verdict = verdicts.verdict(cycle)
        dateline = f"The vote of {words.day(election_day(cycle))} · {verdict.status.rstrip('.')}"
        gave = "A replay gives" if verdict.is_replay else "We gave"
        cards = result_cards(verdict.scored.chambers, "chapters/record.html#verdict", gave)
        _show_top(day, dateline, verdict.headline, cards)
        news, links = f"{verdict.basis} {verdict.marks}", []
    else:
        dateline = f"The forecast for {cycle}, as of {words.day(day)}"
        _show_top(day, dateline, standing.odds_headline(odds_of(forecast)), odds_cards(forecast))
        news = updates.summary(forecast)
        if forecast.polls.empty:
            news = (
                f"With no polls yet, this rests on past elections, above all the last two. {news}"
            )
        links = ["[What changed, and why](chapters/outlook.qmd#what-changed)"]
        if news.endswith(updates.FIRST):
            links = ["[The odds in full](chapters/outlook.qmd)"]
    for judged in verdicts.judged_cycles()[:1]:
        links.append(f"[The verdict on {judged}](chapters/record.qmd#verdict)")
    onward = " · ".join([*links, BLIND_VERDICT])
    show.markdown(f"::: latest\n{tables.escape(news)}\n\n{onward}\n:::")


def _show_top(day: date, dateline: str, headline: str, cards: list[Card]) -> None:
    furniture.headline(dateline, headline)
    furniture.cards(cards)
    lines = textwrap.wrap(headline, HEADLINE_LINE)
    image = sharing.Image("odds", day)
    preview = image.save("preview.svg", dateline=dateline, headline=lines, cards=cards)
    furniture.head(f"{headline}. {dateline}.", preview)


def show_main_chart(forecast: Forecast) -> None:
    cycle = cycle_of(forecast.as_of)
    if has_results(cycle):
        verdicts.show_seats(verdicts.verdict(cycle))
    else:
        outlook.show_map(forecast, outlook.offices(forecast)[0], is_shared=False)


def odds_cards(forecast: Forecast) -> list[Card]:
    cards: list[Card] = []
    for office in outlook.offices(forecast):
        row = forecast.chambers.set_index("office").loc[office]
        dem, rep = row["dem_control_prob"], row["rep_control_prob"]
        detail = f"About {words.count(row['dem_seats'])} {words.UNITS[office]} for Democrats"
        if office in VOTES:
            detail += f", on {words.percent(forecast.national[VOTES[office]].mean())} of the vote"
        cards.append(
            {
                "title": words.TITLES[office],
                "link": f"chapters/outlook.html#{office}",
                "call": standing.call(dem, rep),
                "figures": [words.short_odds(dem), words.short_odds(rep)],
                "unit": "wins in 100",
                "dots": hundred_dots([dem, max(1 - dem - rep, 0), rep]),
                "detail": detail,
            }
        )
    return cards


def result_cards(chambers: pd.DataFrame, link: str, gave: str) -> list[Card]:
    """The first three offices of a scorecard's `chambers`. `gave` says whose odds they were."""
    rows = chambers.set_index("office").filter([*standing.GOALS, "governor"], axis="index").head(3)
    cards: list[Card] = []
    for office, row in rows.iterrows():
        dem, rep, uncalled = row[["actual_seats", "actual_rep_seats", "uncalled"]]
        odds = f"{words.in_100(row['dem_control_prob'])}, and about {row['dem_seats']}"
        cards.append(
            {
                "title": words.TITLES[office],
                "link": link,
                "call": f"{uncalled} still uncalled" if uncalled else "All called",
                "figures": [str(dem), str(rep)],
                "unit": words.UNITS[office],
                "dots": hundred_dots([dem, uncalled, rep]),
                "detail": f"{gave} Democrats {odds} {words.UNITS[office]}",
            }
        )
    return cards


def hundred_dots(parts: list[float]) -> list[int]:
    """Whole numbers in proportion that sum to 100, by largest remainder."""
    exact = 100 * np.array(parts) / sum(parts)
    dots = np.floor(exact).astype(int)
    dots[np.argsort(dots - exact)[: 100 - dots.sum()]] += 1
    return dots.tolist()
