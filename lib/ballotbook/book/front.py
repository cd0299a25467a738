"""The front page: who is favoured or, once there are results, who won."""

import textwrap
from datetime import date

import numpy as np
import pandas as pd

from ballotbook.book import feed, furniture, outlook, sharing, show, updates, verdicts
from ballotbook.calendar import REPLAY_CYCLE, cycle_of, has_results
from ballotbook.display import seats, standing, tables, words
from ballotbook.live.record import odds_of
from ballotbook.races.result import Forecast

type Card = dict[str, object]

TITLES = words.OFFICE_NAMES | {"governor": "Governors"}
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
        dateline = f"The elections of {cycle} · {verdict.status.rstrip('.')}"
        said = "A replay says" if verdict.is_replay else "We said"
        cards = result_cards(verdict.scored.chambers, "chapters/record.html#verdict", said)
        _show_top(day, dateline, verdict.headline, cards)
        news, links = f"{verdict.basis} {verdict.marks}", []
    else:
        dateline = f"The elections of {cycle} · Forecast as of {words.day(day)}"
        _show_top(day, dateline, standing.odds_headline(odds_of(forecast)), odds_cards(forecast))
        news = updates.summary(forecast)
        links = ["[What changed, and why](chapters/outlook.qmd#what-changed)"]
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
        cards.append(
            {
                "title": TITLES[office],
                "link": f"chapters/outlook.html#{office}",
                "call": standing.call(dem, rep),
                "figures": [words.out_of_100(dem), words.out_of_100(rep)],
                "unit": "wins in 100",
                "dots": hundred_dots([dem, max(1 - dem - rep, 0), rep]),
                "detail": f"Democrats get about {words.count(row['dem_seats'])} "
                f"{seats.SEAT_NAMES[office].split()[-1]}.",
            }
        )
    return cards


def result_cards(chambers: pd.DataFrame, link: str, said: str) -> list[Card]:
    """The first three offices of a scorecard's `chambers`."""
    rows = chambers.set_index("office").filter([*standing.GOALS, "governor"], axis="index").head(3)
    cards: list[Card] = []
    for office, row in rows.iterrows():
        dem, rep, uncalled = row[["actual_seats", "actual_rep_seats", "uncalled"]]
        chances = row["dem_control_prob"], row["rep_control_prob"]
        party = standing.PARTIES[int(chances[1] > chances[0])]
        detail = f"{said} Democrats would get about {row['dem_seats']}."
        cards.append(
            {
                "title": TITLES[office],
                "link": link,
                "call": f"{said}: {party}, {words.in_100(max(chances))}",
                "figures": [str(dem), str(rep)],
                "unit": "electors" if office == "president" else "seats",
                "dots": hundred_dots([dem, uncalled, rep]),
                "detail": f"{detail} Uncalled: {uncalled}." if uncalled else detail,
            }
        )
    return cards


def hundred_dots(parts: list[float]) -> list[int]:
    """Whole numbers in proportion that sum to 100, by largest remainder."""
    exact = 100 * np.array(parts) / sum(parts)
    dots = np.floor(exact).astype(int)
    dots[np.argsort(dots - exact)[: 100 - dots.sum()]] += 1
    return dots.tolist()
